"""The suite's four commands, for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from refute.output.style import Style, count, printable, shown
from refute.output.suite_wording import (
    audit_summary,
    clones_summary,
    last_mutation_summary,
    mutation_summary,
)
from refute.suite.clones import Clones
from refute.suite.files import Unchecked
from refute.suite.lint import Audit
from refute.suite.mutation.results import Mutation, Outcome
from refute.suite.score import BASELINE_FILE, Score
from refute.suite.smells import Smell, SmellKind

MOST_ROWS = 10
MOST_NAMES = 3
DIFF_LINES = 4
DIFF_WIDTH = 160


def audit_lines(audit: Audit, failing: Collection[SmellKind], style: Style) -> Iterator[str]:
    """What fails the run comes last, where it stays in view."""
    order = list(reversed(SmellKind))
    fails = {kind: not kind.named_by.isdisjoint(failing) for kind in SmellKind}
    listed = list(audit.smells)
    orphans = [smell for smell in listed if smell.kind is SmellKind.ORPHAN_SOURCE]
    if len(orphans) > MOST_ROWS and not fails[SmellKind.ORPHAN_SOURCE]:
        listed = [smell for smell in listed if smell.kind is not SmellKind.ORPHAN_SOURCE]
        yield from _orphans_by_file(audit.root, orphans, style)
    for smell in sorted(listed, key=lambda s: (fails[s.kind], order.index(s.kind))):
        paint = style.bad if fails[smell.kind] else style.unsure
        place = f"{shown(audit.root / smell.path)}:{smell.span.line}:{smell.span.column}"
        message = printable(smell.message)
        yield f"{style.dim(place)} {paint(smell.kind)} {style.bold(smell.test)}: {message}"
    yield from _unchecked(audit.root, audit.unchecked, style)
    if audit.smells or audit.unchecked:
        yield ""
    yield style.bold(audit_summary(audit))


def _orphans_by_file(root: Path, orphans: list[Smell], style: Style) -> Iterator[str]:
    files = Counter(smell.path for smell in orphans)
    for path, number in files.most_common(MOST_ROWS):
        names = [smell.test for smell in orphans if smell.path == path][:MOST_NAMES]
        more = f" and {number - len(names):,} more" if number > len(names) else ""
        place, kind = style.dim(shown(root / path)), style.unsure(SmellKind.ORPHAN_SOURCE)
        yield f"{place} {kind} no test reaches {printable(', '.join(names))}{more}"
    yield style.dim(
        f"No test reaches {count(len(orphans), 'public symbol')} in {count(len(files), 'file')}; "
        "`--fail-on orphan-source` or `--json` lists each one."
    )


def score_lines(score: Score, minimum: float | None, style: Style) -> Iterator[str]:
    audit = score.audit
    paint = {"A": style.good, "B": style.good, "C": style.unsure}.get(score.band, style.bad)
    yield paint(f"{score.value}/100 ({score.band})") + " for test smells"
    if not audit.tests_total:
        yield "  no tests found"
    for deduction in score.deductions if audit.tests_total else ():
        noun = "public symbol" if deduction.kind is SmellKind.ORPHAN_SOURCE else "test"
        share = f"{deduction.count:,} of {count(deduction.total, noun)}"
        lost = f"{-deduction.points or 0:5.1f} of {deduction.weight:<2}"
        row = f"  {lost}  {deduction.kind:<14} {share}"
        yield row if deduction.count else style.dim(row)
    if audit.smells:
        yield style.dim("`refute testlint` lists them.")
    yield "The score comes from reading the tests. It does not tell whether they catch bugs."
    if audit.last_mutation:
        yield style.bold(f"Mutation: {printable(last_mutation_summary(audit.last_mutation))}.")
    elif audit.tests_total:
        yield "`refute mutate` measures that, and its result is then shown here."
    yield from _unchecked(audit.root, audit.unchecked, style)
    if score.regressions:
        yield style.bad(f"Worse than {BASELINE_FILE}:")
        yield from (f"  {regression}" for regression in score.regressions)
    elif score.baseline:
        yield f"No worse than {BASELINE_FILE} ({score.baseline.score}/100)."
    if minimum is not None and score.value < minimum:
        yield style.bad(f"Below the minimum of {minimum:g}.")


def clones_lines(clones: Clones, style: Style, with_tests: bool = False) -> Iterator[str]:
    folded = [cluster for cluster in clones.clusters if cluster.in_tests and not with_tests]
    for cluster in clones.clusters[: len(clones.clusters) - len(folded)]:
        renamed = ", renamed" if cluster.renamed else ""
        yield style.bold(f"{cluster.lines} lines in {len(cluster.sites)} places{renamed}")
        for site in cluster.sites:
            yield f"  {printable(shown(clones.root / site.path))}:{site.line}-{site.end_line}"
        yield ""
    if folded:
        files = count(len({site.path for each in folded for site in each.sites}), "test file")
        yield style.dim(f"Not shown: {count(len(folded), 'cluster')} in {files}; use `--tests`.")
    yield from _unchecked(clones.root, clones.unchecked, style)
    yield style.bold(clones_summary(clones))


def mutation_lines(mutation: Mutation, style: Style) -> Iterator[str]:
    for outcome in mutation.survivors:
        yield from _survivor(mutation.root, outcome, style)
    yield from _unchecked(mutation.root, mutation.unchecked, style)
    yield from (style.dim(f"note: {note}") for note in mutation.notes)
    noticed = "" if mutation.score is None else f" ({int(mutation.score * 100 + 1e-9)}% noticed)"
    yield style.bold(mutation_summary(mutation) + noticed)


def _survivor(root: Path, outcome: Outcome, style: Style) -> Iterator[str]:
    mutant = outcome.mutant
    place = f"{shown(root / mutant.path)}:{mutant.span.line}:{mutant.span.column}"
    yield f"{style.dim(place)} {style.unsure('survived')} {printable(outcome.message)}"
    *before, after = textwrap.dedent("\n".join([*mutant.before, *mutant.after])).split("\n")
    if len(before) > DIFF_LINES:
        before[DIFF_LINES - 1 :] = ["    ..."]
    start = max(mutant.span.column - DIFF_WIDTH + 40, 0)
    yield from (style.bad(f"  - {_cut(line, start)}") for line in before)
    yield style.good(f"  + {_cut(after, start)}")
    yield ""


def _cut(line: str, start: int) -> str:
    end = start + DIFF_WIDTH
    before, after = "..." if start else "", "..." if len(line) > end else ""
    return before + line[start:end].expandtabs(4) + after


def _unchecked(root: Path, unchecked: tuple[Unchecked, ...], style: Style) -> Iterator[str]:
    for entry in unchecked:
        place = style.dim(shown(root / entry.path))
        yield f"{place} {style.unsure('not checked')} {printable(entry.reason)}"
