"""Checks a notebook's cells as one script, and puts each result back in its cell."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from refute.finding import Finding, NotChecked, Span
from refute.session.results import FileReport
from refute.session.session import Checker
from refute.syntax.notebook import Notebook, read_notebook
from refute.syntax.text import Unreadable

LINE_END = 10_000
Placed = TypeVar("Placed", Finding, NotChecked)


def check_notebook(checker: Checker, path: Path) -> FileReport:
    try:
        notebook = read_notebook(path)
    except Unreadable as error:
        return FileReport(path, unreadable=str(error))
    report, _, broken = check_script(checker, path, notebook)
    undecided = (notebook.locate(Span(line, 1, line, 1)) for line in report.undecided_lines)
    return replace(
        report,
        findings=tuple(_in_cell(finding, notebook) for finding in report.findings),
        not_checked=tuple(_in_cell(item, notebook) for item in report.not_checked),
        unreadable=report.unreadable or "; ".join(item.reason for item in broken),
        unreadable_at=None,
        undecided_lines=(),
        undecided_in_cells=tuple((cell, span.line) for cell, span in undecided),
    )


def check_script(
    checker: Checker, path: Path, notebook: Notebook, patience: float | None = None
) -> tuple[FileReport, str, list[NotChecked]]:
    """The report, the script that it is of, and the cells left out because they do not parse."""
    report = checker.check_text(path, notebook.script, patience)
    if report.unreadable_at is None:
        return report, notebook.script, []
    broken = {}
    for cell in range(1, len(notebook.cells) + 1):
        try:
            checker.source(path, notebook.script_of(cell)).tree  # noqa: B018
        except Unreadable as error:
            lines = notebook.code_of(cell)
            line = min(max(error.span.line if error.span else 0, lines.start + 2), lines.stop)
            inside = f"line {line - lines.start - 1} of cell {cell}"
            reason = re.sub(r"line \d+", inside, str(error), count=1)
            broken[cell] = NotChecked(Span(line, 1, line, LINE_END), f"cell {cell}", reason)
    script = notebook.script_without(broken)
    return checker.check_text(path, script, patience), script, list(broken.values())


def _in_cell(item: Placed, notebook: Notebook) -> Placed:
    cell, span = notebook.locate(item.span)
    return replace(item, cell=cell, span=span)
