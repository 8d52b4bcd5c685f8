"""An annotation is a diagnostic, or a result that only hover and the lenses show."""

from dataclasses import dataclass, replace
from pathlib import Path

from lsprotocol.types import DiagnosticSeverity as Severity

from refute.edits.text import Editable
from refute.finding import Finding, NotChecked, Span
from refute.lsp.tasks.basis import Basis
from refute.project.interpreters import Interpreter
from refute.session.results import FileReport

NOT_CHECKED = "NOT_CHECKED"
TOP = Span(1, 1, 2, 1)


@dataclass(frozen=True)
class Annotation:
    span: Span
    code: str
    message: str
    severity: Severity | None
    """None for what only hover shows."""
    finding: Finding | None = None
    unchecked: NotChecked | None = None
    asked: Interpreter | None = None
    function: str = ""
    related: tuple[tuple[Path, int, str], ...] = ()
    """Other places, as a file, a line and a message."""
    stale: bool = False
    basis: Basis | None = None
    """What the run that made it rested on."""
    must_precede: str = ""
    """Text that must still follow the span for the annotation to stay."""

    @property
    def text(self) -> str:
        if self.stale:
            return f"{self.message} (stale: the code or its environment has changed since this run)"
        return self.message

    @property
    def awaits_index(self) -> bool:
        """Whether it is a missing import, of which the package index can tell more."""
        item = self.unchecked
        return (
            self.finding.missing
            if self.finding
            else bool(item and item.missing and not item.guarded)
        )

    def touches(self, span: Span) -> bool:
        mine = self.span
        starts_in_time = (mine.line, mine.column) <= (span.end_line, span.end_column)
        return starts_in_time and (span.line, span.column) <= (mine.end_line, mine.end_column)

    def anchored(self, source: Editable) -> "Annotation":
        """Made to go once the rest of its line, or an example's stated output, is edited."""
        edits = self.finding.edits if self.finding else ()
        last = max([self.span.end_line, *(edit.span.end_line for edit in edits)])
        return replace(
            self, must_precede=source.text[source.offsets(self.span)[1] : source.offset(last + 1)]
        )

    def at(self, span: Span) -> "Annotation":
        return replace(self, span=span, finding=self.finding and replace(self.finding, span=span))


def finding_annotation(finding: Finding, asked: Interpreter | None) -> Annotation:
    message = finding.detail
    if finding.suggestions:
        message += f"; did you mean `{finding.suggestions[0].shown}`?"
    if finding.repro not in message:
        message += f"\n{finding.repro}"
    return Annotation(
        finding.span,
        str(finding.kind),
        message,
        Severity.Error,
        finding,
        asked=asked,
        function=finding.function,
    )


def not_checked_annotation(span: Span, what: str, reason: str) -> Annotation:
    return Annotation(span, NOT_CHECKED, f"{what} was not checked: {reason}", Severity.Information)


def report_annotations(report: FileReport) -> list[Annotation]:
    annotations = [finding_annotation(finding, report.interpreter) for finding in report.findings]
    for item in report.not_checked:
        annotation = not_checked_annotation(item.span, f"`{item.name}`", item.reason)
        annotations.append(replace(annotation, unchecked=item, asked=report.interpreter))
    if report.unreadable and not report.findings:
        annotations.append(
            not_checked_annotation(report.unreadable_at or TOP, "This file", report.unreadable)
        )
    return annotations
