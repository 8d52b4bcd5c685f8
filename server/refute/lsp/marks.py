"""What the server has to say about a place in a document, and how that follows an edit."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

from lsprotocol.types import DiagnosticSeverity as Severity

from refute.finding import Finding, NotChecked, Span
from refute.project.interpreters import Interpreter
from refute.session.fixes.edits import Editable
from refute.session.results import FileReport

NOT_CHECKED = "NOT_CHECKED"
TOP = Span(1, 1, 2, 1)
MOST_LINES_COMPARED = 400


@dataclass(frozen=True)
class Mark:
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
    sequel: str = ""
    """Text that must still follow the span for the mark to stay."""

    @property
    def text(self) -> str:
        if self.stale:
            return f"{self.message} (stale: the code has changed since this run)"
        return self.message

    def touches(self, span: Span) -> bool:
        mine = self.span
        starts_in_time = (mine.line, mine.column) <= (span.end_line, span.end_column)
        return starts_in_time and (span.line, span.column) <= (mine.end_line, mine.end_column)

    def anchored(self, source: Editable) -> "Mark":
        """Made to go once the rest of its line, or an example's stated output, is edited."""
        edits = self.finding.edits if self.finding else ()
        last = max([self.span.end_line, *(edit.span.end_line for edit in edits)])
        return replace(
            self, sequel=source.text[source.offsets(self.span)[1] : source.offset(last + 1)]
        )

    def at(self, span: Span) -> "Mark":
        return replace(self, span=span, finding=self.finding and replace(self.finding, span=span))


def finding_mark(finding: Finding, asked: Interpreter | None) -> Mark:
    message = finding.detail
    if finding.suggestions:
        message += f"; did you mean `{finding.suggestions[0]}`?"
    if finding.repro not in message:
        message += f"\n{finding.repro}"
    return Mark(
        finding.span,
        finding.kind.value,
        message,
        Severity.Error,
        finding,
        asked=asked,
        function=finding.function,
    )


def not_checked_mark(span: Span, what: str, reason: str) -> Mark:
    return Mark(span, NOT_CHECKED, f"{what} was not checked: {reason}", Severity.Information)


def report_marks(report: FileReport) -> list[Mark]:
    marks = [finding_mark(finding, report.interpreter) for finding in report.findings]
    for item in report.not_checked:
        mark = not_checked_mark(item.span, f"`{item.name}`", item.reason)
        marks.append(replace(mark, unchecked=item, asked=report.interpreter))
    if report.unreadable:
        marks.append(not_checked_mark(report.unreadable_at or TOP, "This file", report.unreadable))
    return marks


def carried(marks: Iterable[Mark], old: Editable, new: Editable) -> list[Mark]:
    """The marks whose text is still there, in its new place."""
    marks = list(marks)
    if not marks or old.text == new.text:
        return marks
    move = _mover(old, new)
    moved = ((mark, move(mark.span)) for mark in marks)
    return [
        mark if span == mark.span else mark.at(span)
        for mark, span in moved
        if span and new.text.startswith(mark.sequel, new.offsets(span)[1])
    ]


def _mover(old: Editable, new: Editable) -> Callable[[Span], Span | None]:
    blocks = _blocks(old.lines, new.lines)

    def move(span: Span) -> Span | None:
        for equal, first, end, new_first, new_end in blocks:
            if first < span.line <= end:
                if equal:
                    moved = span.moved(new_first - first)
                else:
                    was = old.offset(first + 1), old.offset(end + 1)
                    now = new.offset(new_first + 1), new.offset(new_end + 1)
                    moved = within(span, was, now)
                return moved if new.written(moved) == old.written(span) else None
        return None

    def within(span: Span, was: tuple[int, int], now: tuple[int, int]) -> Span:
        start, end = old.offsets(span)
        unchanged = _common(old.text[slice(*was)], new.text[slice(*now)])
        shift = now[0] - was[0] if end <= was[0] + unchanged else now[1] - was[1]
        return new.between(max(start + shift, 0), max(end + shift, 0))

    return move


def _blocks(old: list[str], new: list[str]) -> list[tuple[bool, int, int, int, int]]:
    """Runs of old lines and their successors: whether they are equal, and their indices."""
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    blocks = [(True, 0, head, 0, head), (True, old_end, len(old), new_end, len(new))]
    if max(old_end, new_end) - head > MOST_LINES_COMPARED:
        return [*blocks, (False, head, old_end, head, new_end)]
    for tag, a, b, c, d in SequenceMatcher(
        None, old[head:old_end], new[head:new_end]
    ).get_opcodes():
        blocks.append((tag == "equal", head + a, head + b, head + c, head + d))
    return blocks


def _common(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
