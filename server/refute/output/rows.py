"""A result as one row for each place to look at, which the line-based formats all print."""

from pathlib import Path
from typing import NamedTuple

from refute.finding import Cause, Span
from refute.output import markdown, wording
from refute.output.style import printable

UNREADABLE = "UNREADABLE"


class Row(NamedTuple):
    path: Path
    span: Span | None
    label: str
    text: str
    fails: bool
    """Whether it keeps the run from passing."""
    cell: int = 0
    is_gap: bool = False
    """It tells of something that was not checked."""
    in_full: str = ""
    """Replaces `text` in the formats that have room for several lines."""
    cause: Cause | None = None

    @property
    def place(self) -> str:
        return wording.place(self.path, self.span, self.cell)

    def as_line(self) -> str:
        return printable(f"{self.place}: {self.label} {self.text}")

    def as_markdown(self) -> str:
        label = markdown.plain(self.label)
        return f"- {markdown.code(self.place)} **{label}** {markdown.sentence(self.text)}"


def unreadable(path: Path, reason: str, fails: bool = True, span: Span | None = None) -> Row:
    return Row(path, span, UNREADABLE, reason, fails, is_gap=True)
