"""What a check says of many files, and whether it passes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from refute.examples.results import Status
from refute.finding import Finding
from refute.project.interpreters import Interpreter
from refute.session.results import FileReport

NOTHING_FOUND, FOUND, COULD_NOT_CHECK = 0, 1, 2


def all_findings(report: FileReport) -> list[Finding]:
    """A file's findings and broken examples, in reading order."""
    broken = report.contracts.findings if report.contracts else ()
    return sorted((*report.findings, *broken), key=lambda finding: (finding.cell, finding.span))


def has_unchecked_examples(report: FileReport) -> bool:
    contracts = report.contracts
    return contracts is not None and any(
        each.status is Status.UNCHECKED for each in contracts.outcomes or [contracts]
    )


def has_gaps(report: FileReport) -> bool:
    return bool(report.not_checked) or has_unchecked_examples(report)


def is_cut_short(report: FileReport) -> bool:
    """Whether the file's own code kept its examples from being run."""
    return bool(report.contracts and report.contracts.cut_short) and has_unchecked_examples(report)


def interpreters(reports: Iterable[FileReport]) -> list[Interpreter]:
    return list(dict.fromkeys(report.interpreter for report in reports if report.interpreter))


def gravest(statuses: Collection[Status]) -> Status:
    """The status of several groups of examples taken together."""
    gravest_first = (Status.VIOLATED, Status.UNCHECKED, Status.OK)
    return next((status for status in gravest_first if status in statuses), Status.SKIPPED)


def per_hundred(number: int, lines: int) -> float:
    return round(100 * number / lines, 2) if lines else 0.0


@dataclass(frozen=True)
class Totals:
    files: int
    """The files that were checked, in whole or in part."""
    unreadable: int
    lines: int
    findings: int
    """Without the broken examples."""
    broken: int
    """Examples that did not hold."""
    held: int
    examples_not_checked: int
    decided: int
    names: int
    unchecked_imports: int
    """Distinct names."""

    @classmethod
    def of(cls, reports: Sequence[FileReport]) -> "Totals":
        # A notebook with one unreadable cell has names in its others.
        checked = [report for report in reports if not report.unreadable or report.total]
        contracts = [report.contracts for report in checked if report.contracts]
        outcomes = Counter(outcome.status for each in contracts for outcome in each.outcomes)
        for each in contracts:
            if each.status is Status.UNCHECKED and not each.outcomes:  # not even listed
                outcomes[Status.UNCHECKED] += max(each.examples, 1)
        return cls(
            files=len(checked),
            unreadable=sum(bool(report.unreadable) for report in reports),
            lines=sum(report.lines for report in checked),
            findings=sum(len(report.findings) for report in reports),
            broken=sum(len(each.findings) for each in contracts),
            held=outcomes[Status.OK],
            examples_not_checked=outcomes[Status.UNCHECKED],
            decided=sum(report.decided for report in checked),
            names=sum(report.total for report in checked),
            unchecked_imports=len({item.name for r in checked for item in r.not_checked}),
        )

    @property
    def rate(self) -> float:
        return per_hundred(self.findings, self.lines)

    @property
    def examples(self) -> int:
        return self.held + self.broken + self.examples_not_checked

    @property
    def whole(self) -> bool:
        """Whether something was checked, and no file, import or example was left out."""
        left_out = self.unreadable or self.unchecked_imports or self.examples_not_checked
        return bool(self.files) and not left_out


@dataclass(frozen=True)
class Results:
    reports: tuple[FileReport, ...]
    """In the order of their paths."""
    cells: Callable[[Path], Mapping[int, Sequence[str]]]
    """A file's lines as cell 0, or a notebook's code cells. Empty if they cannot be read."""
    strict: frozenset[Path] = frozenset()
    """The files that fail the run in strict mode, for an import or example left unchecked."""
    is_of_change: bool = False
    """Whether it holds only what a change brought about."""
    reached: int = 0
    """The unchanged files that were checked because the change can reach them."""
    old: int = 0
    """The findings that were left out, since the base or the baseline has them."""

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.reports)

    def lines(self, path: Path, cell: int = 0) -> Sequence[str]:
        return self.cells(path).get(cell, ())

    @cached_property
    def interpreter_problems(self) -> list[str]:
        """Why some project has no interpreter to ask, and how to mend it."""
        return list(dict.fromkeys(i.problem for i in interpreters(self.reports) if i.problem))

    @property
    def exit_status(self) -> int:
        if self.interpreter_problems:
            return COULD_NOT_CHECK
        if self.totals.findings or self.totals.broken or self.strict:
            return FOUND
        is_undone = self.totals.unreadable or any(map(is_cut_short, self.reports))
        return COULD_NOT_CHECK if is_undone else NOTHING_FOUND


def merged(parts: Sequence[Results]) -> Results:
    """The results of checks of different files, as one."""
    holders = {report.path: part for part in parts for report in part.reports}
    return Results(
        tuple(sorted((r for part in parts for r in part.reports), key=lambda r: r.path)),
        lambda path: holders[path].cells(path) if path in holders else {},
        frozenset().union(*(part.strict for part in parts)),
        reached=sum(part.reached for part in parts),
        old=sum(part.old for part in parts),
    )
