"""Checks a notebook's cells as one script, and puts each result back in its cell."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from refute.finding import Finding, NotChecked, Span
from refute.session.results import FileReport
from refute.session.session import Checker
from refute.syntax.notebook import Notebook, read_notebook
from refute.syntax.text import Unreadable

Placed = TypeVar("Placed", Finding, NotChecked)


def check_notebook(checker: Checker, path: Path) -> FileReport:
    try:
        notebook = read_notebook(path)
    except Unreadable as error:
        return FileReport(path, unreadable=str(error))
    report = checker.check_text(path, notebook.script)
    undecided = (notebook.locate(Span(line, 1, line, 1)) for line in report.undecided_lines)
    return replace(
        report,
        findings=tuple(_in_cell(finding, notebook) for finding in report.findings),
        not_checked=tuple(_in_cell(item, notebook) for item in report.not_checked),
        unreadable=notebook.reworded(report.unreadable, report.unreadable_at),
        unreadable_at=None,
        undecided_lines=(),
        undecided_in_cells=tuple((cell, span.line) for cell, span in undecided),
    )


def _in_cell(item: Placed, notebook: Notebook) -> Placed:
    cell, span = notebook.locate(item.span)
    return replace(item, cell=cell, span=span)
