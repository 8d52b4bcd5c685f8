"""A whole file with a mark on each line, which the Markdown and HTML reports both show."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from refute.examples.results import Status
from refute.finding import Finding, Span
from refute.output import wording
from refute.output.style import count, some
from refute.session.results import FileReport
from refute.session.summary import Results, all_findings

FUNCTIONS_NAMED = 12
DOCSTRING_QUOTES = ('"""', "'''")


class Mark(Enum):
    REFUTED = "X", "refuted"
    NOT_CHECKED = "?", "not checked, in whole or in part"
    HELD = "+", "an example that held"
    QUIET = ".", "nothing to refute was found"

    def __init__(self, sign: str, meaning: str) -> None:
        self.sign, self.meaning = sign, meaning


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    mark: Mark
    findings: dict[int, Finding]
    """Those that start on this line, by their number in the report."""


def listing(results: Results, report: FileReport) -> dict[int, list[Line]]:
    """The marked lines of each cell. A plain file is cell 0."""
    starting: dict[tuple[int, int], dict[int, Finding]] = {}
    for number, finding in enumerate(all_findings(report), 1):
        starting.setdefault((finding.cell, finding.span.line), {})[number] = finding
    marks = dict(_marks(report))
    cells: dict[int, list[Line]] = {}
    for cell, texts in results.cells(report.path).items():
        shown = texts[:-1] if texts and not texts[-1] else texts
        cells[cell] = []
        in_unrun_example = False
        for n, text in enumerate(shown, 1):
            mark = marks.get((cell, n))
            if text.lstrip().startswith(">>>"):  # one with no outcome did not run
                in_unrun_example = mark in (None, Mark.NOT_CHECKED)
            elif not text.strip() or text.lstrip().startswith(DOCSTRING_QUOTES):
                in_unrun_example = False
            mark = mark or _unmarked(report, text, in_unrun_example)
            cells[cell].append(Line(n, text, mark, starting.get((cell, n), {})))
    return cells


def facts(results: Results) -> list[tuple[str, str]]:
    """The head of the report of one file, as (label, text)."""
    (report,) = results.reports
    rows = []
    if interpreter := report.interpreter:
        rows += [("Asked", wording.asked(interpreter))]
        rows += [("Note", note) for note in interpreter.notes]
    if not report.unreadable:
        size = count(report.lines, "non-blank line")
        rows.append(("Checked", f"{size}; {wording.coverage(results.totals)}"))
    if contracts := report.contracts:
        said = wording.examples(results.totals) or contracts.reason or "no `>>>` example is stated"
        rows.append(("Examples", f"`{contracts.status}`: {said}"))
        if contracts.unstated:
            names = [f"`{name}`" for name in contracts.unstated]
            rows.append(("No example", some(names, FUNCTIONS_NAMED)))
    return rows


def _marks(report: FileReport) -> Iterator[tuple[tuple[int, int], Mark]]:
    """Where two marks fall on one line, the later says more."""

    def over(span: Span, cell: int, mark: Mark) -> Iterator[tuple[tuple[int, int], Mark]]:
        return (((cell, line), mark) for line in range(span.line, span.end_line + 1))

    yield from (((0, line), Mark.NOT_CHECKED) for line in report.undecided_lines)
    yield from ((place, Mark.NOT_CHECKED) for place in report.undecided_in_cells)
    for outcome in report.contracts.outcomes if report.contracts else ():
        yield from over(
            outcome.span, 0, Mark.HELD if outcome.status is Status.OK else Mark.NOT_CHECKED
        )
    for item in report.not_checked:
        yield from over(item.span, item.cell, Mark.NOT_CHECKED)
    for finding in all_findings(report):
        yield from over(finding.span, finding.cell, Mark.REFUTED)


def _unmarked(report: FileReport, text: str, in_unrun_example: bool) -> Mark:
    # Outside Python only package names are checked.
    unseen = report.unreadable or report.language != "python" or in_unrun_example
    return Mark.NOT_CHECKED if unseen and text.strip() else Mark.QUIET
