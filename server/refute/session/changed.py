"""`--diff REF`: keeps a check to what has changed since the branch left REF."""

import ast
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from refute.examples.results import Contracts, Status
from refute.finding import Finding, Kind, Span
from refute.project.files import is_notebook
from refute.project.git import WORKTREE, Change, Repository
from refute.session.results import FileReport
from refute.session.session import Checker
from refute.session.summary import gravest
from refute.syntax.text import Source, Unreadable

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class ChangedLines:
    """The changes in each repository that holds one of `paths`. Uncommitted work counts."""

    def __init__(self, checker: Checker, ref: str, paths: Iterable[Path]) -> None:
        self._checker = checker
        folders = {next(filter(os.path.isdir, (path, *path.parents))) for path in paths}
        repositories = {repository.root: repository for repository in map(Repository, folders)}
        self._changes = {
            root / change.path: change
            for root, repository in repositories.items()
            for change in repository.changes(repository.merge_base(ref), WORKTREE)
        }

    def concerns(self, path: Path) -> bool:
        """A missing path is kept, so that it is reported and does not pass as unchanged."""
        return self._change(path) is not None or not os.path.lexists(path)

    def narrow(self, report: FileReport) -> FileReport:
        change = self._change(report.path)
        # A notebook's diff is of its JSON, whose lines are not those of its cells.
        if not change or report.unreadable or is_notebook(report.path):
            return report
        return _narrowed(report, change, self._checker.source(report.path))

    def _change(self, path: Path) -> Change | None:
        return self._changes.get(Path(os.path.realpath(path)))


def _narrowed(report: FileReport, change: Change, source: Source) -> FileReport:
    """The report of the changed lines. All others count as not checked."""

    def changed(span: Span) -> bool:
        return change.touches(span.line, span.end_line)

    written = {number for number, text in enumerate(source.lines, 1) if text.strip()}
    kept = written if change.status == "untracked" else written & change.added.keys()
    return replace(
        report,
        lines=len(kept),
        findings=tuple(f for f in report.findings if changed(_reach(f, source))),
        not_checked=tuple(item for item in report.not_checked if changed(item.span)),
        undecided_lines=tuple(sorted({*report.undecided_lines, *(written - kept)})),
        contracts=report.contracts and _narrowed_examples(report.contracts, change, source),
    )


def _reach(finding: Finding, source: Source) -> Span:
    """What must change for a finding to count: for ARITY, any line of the call."""
    if finding.kind is not Kind.ARITY:
        return finding.span
    callee_end = (finding.span.end_line, finding.span.end_column)
    for node in _nodes(source):
        if isinstance(node, ast.Call):
            callee = source.span(node.func)
            if (callee.end_line, callee.end_column) == callee_end:
                return replace(finding.span, end_line=source.span(node).end_line)
    return finding.span


def _narrowed_examples(contracts: Contracts, change: Change, source: Source) -> Contracts:
    """An example counts when anything changed in the definition that states it."""
    if not contracts.outcomes:
        return contracts
    definitions = [source.span(node) for node in _nodes(source) if isinstance(node, DEFINITIONS)]

    def changed(example: Span) -> bool:
        around = [span for span in definitions if span.line <= example.line <= span.end_line]
        if not around:
            return True
        return change.touches(max(around).line, max(around).end_line)

    outcomes = tuple(outcome for outcome in contracts.outcomes if changed(outcome.span))
    if not outcomes:
        return Contracts(Status.SKIPPED, reason="no example belongs to the changed code")
    statuses = {outcome.status for outcome in outcomes}
    return replace(
        contracts,
        status=gravest(statuses),
        examples=len(outcomes),
        outcomes=outcomes,
        findings=tuple(finding for finding in contracts.findings if changed(finding.span)),
    )


def _nodes(source: Source) -> Iterable[ast.AST]:
    try:
        return ast.walk(source.tree)
    except Unreadable:
        return ()
