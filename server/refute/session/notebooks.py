"""Checks a notebook's cells as one script, and puts each result back in its cell."""

import keyword
import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from refute.finding import Finding, NotChecked, Span
from refute.session.results import FileReport
from refute.session.session import Checker, Project
from refute.session.suppress import without_ignored
from refute.session.syntax_errors import syntax_findings
from refute.syntax.notebook import Notebook, read_notebook
from refute.syntax.text import Source, Unreadable

LINE_END = 10_000
LINE_NUMBER = re.compile(r"(?<=line )\d+")
# IPython may run these though Python cannot: any magic without its `%` in a cell of one line,
# an indented cell, a call escape, and a pasted prompt.
IPYTHON_MAY_RUN = re.compile(
    rf"\A\s*(?!(?:{'|'.join(keyword.kwlist)})\b)\w+[ \t]+[^\s=].*\s*\Z"
    r"|\A(?:\s*\n)?[ \t]+\S|^[ \t]*(?:[/,;]\w|In \[\d*\]:|>>>)",
    re.MULTILINE,
)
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
    """The report, the script that it is of, and the cells that were left out without a finding.

    The script lacks each cell that does not parse.
    """
    report = checker.check_text(path, notebook.script, patience)
    if report.unreadable_at is None:
        return report, notebook.script, []
    broken = {}
    for cell in range(1, len(notebook.cells) + 1):
        source = checker.source(path, notebook.script_of(cell))
        try:
            source.tree  # noqa: B018
        except Unreadable as error:
            broken[cell] = _verdict(checker.project(path), notebook, cell, source, error)
    script = notebook.script_without(broken)
    report = checker.check_text(path, script, patience)
    found = [*report.findings, *(each for each in broken.values() if isinstance(each, Finding))]
    report = replace(report, findings=tuple(sorted(found, key=lambda each: each.span)))
    return report, script, [each for each in broken.values() if isinstance(each, NotChecked)]


def _verdict(
    project: Project, notebook: Notebook, cell: int, source: Source, error: Unreadable
) -> Finding | NotChecked:
    """Of a cell that does not parse. `source` is the script with only that cell."""
    lines, python = notebook.code_of(cell), project.interpreter.label

    def in_cell(text: str) -> str:
        return LINE_NUMBER.sub(lambda n: f"{int(n[0]) - lines.start - 1} of cell {cell}", text)

    line = min(max(error.span.line if error.span else 0, lines.start + 2), lines.stop)
    typed = notebook.cells[cell - 1].text
    # A line that was rewritten from a magic is refute's own text.
    if source.lines[line - 1] in typed and not IPYTHON_MAY_RUN.search(typed):
        found = syntax_findings(error, source, python)
        for finding in without_ignored(found, source, project.settings):
            evidence = (f"{python} refuses the cell, so none of it runs.",)
            return replace(finding, detail=in_cell(finding.detail), evidence=evidence)
    return NotChecked(Span(line, 1, line, LINE_END), f"cell {cell}", in_cell(str(error)))


def _in_cell(item: Placed, notebook: Notebook) -> Placed:
    cell, span = notebook.locate(item.span)
    return replace(item, cell=cell, span=span)
