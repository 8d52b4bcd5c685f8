"""Cuts a file's report down to what is new."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from refute.examples.results import Contracts, Status
from refute.finding import Finding
from refute.session.results import FileReport
from refute.session.summary import gravest


def keeping(
    report: FileReport, kept: Mapping[Finding, Finding], was_unrun: bool = False
) -> FileReport:
    """The report with only the findings in `kept`, each replaced by its value there.

    With `was_unrun`, the examples that could not be run are left out too.
    """
    findings = tuple(kept[finding] for finding in report.findings if finding in kept)
    left_out = {f.span.line for f in report.findings if f not in kept and not f.cell}
    return replace(
        report,
        findings=findings,
        # A report must not paint these lines as clean.
        undecided_lines=tuple(sorted({*report.undecided_lines, *left_out})),
        contracts=report.contracts and _keeping_examples(report.contracts, kept, was_unrun),
    )


def on_lines(report: FileReport, new: Set[int], lines: Sequence[str], gone: Set[str]) -> FileReport:
    """Counts only the `new` lines. An old import counts if its module is `gone`."""
    written = {number for number, text in enumerate(lines, 1) if text.strip()}
    return replace(
        report,
        lines=len(written & new),
        not_checked=tuple(
            item
            for item in report.not_checked
            if item.span.line in new or not gone.isdisjoint(item.name.split("."))
        ),
        undecided_lines=tuple(sorted({*report.undecided_lines, *(written - new)})),
    )


def new_lines(old: Sequence[str], new: Sequence[str]) -> frozenset[int]:
    """The numbers of the lines that were written or edited; a line that only moved is old."""
    end = 0
    while end < min(len(old), len(new)) and old[-1 - end] == new[-1 - end]:
        end += 1
    left = Counter(map(str.strip, old[: len(old) - end]))
    found = set()
    for number, line in enumerate(map(str.strip, new[: len(new) - end]), 1):
        left[line] -= 1
        if left[line] < 0:
            found.add(number)
    return frozenset(found)


def _keeping_examples(
    contracts: Contracts, kept: Mapping[Finding, Finding], was_unrun: bool
) -> Contracts:
    dropped = {finding.span for finding in contracts.findings if finding not in kept}
    findings = tuple(kept[finding] for finding in contracts.findings if finding in kept)
    if was_unrun:
        dropped |= {each.span for each in contracts.outcomes if each.status is Status.UNCHECKED}
    elif not dropped:
        return replace(contracts, findings=findings)
    outcomes = tuple(outcome for outcome in contracts.outcomes if outcome.span not in dropped)
    if not outcomes:
        return Contracts(Status.SKIPPED, reason="examples that were failing already are left out")
    status = gravest({outcome.status for outcome in outcomes})
    return replace(
        contracts, status=status, examples=len(outcomes), outcomes=outcomes, findings=findings
    )
