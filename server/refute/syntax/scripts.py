"""The Python that a document stands for, with the way back to the document's own lines."""

from dataclasses import dataclass, field

from refute.finding import Span


@dataclass
class Script:
    lines: list[str] = field(default_factory=list)
    places: dict[int, tuple[int, int]] = field(default_factory=dict)
    """For each line that is meant to work: its line in the document, and how far it moves right."""
    defined: set[str] = field(default_factory=set)
    """The classes and functions that the document itself shows, often only in part."""
    abridged: set[int] = field(default_factory=set)
    """The lines of calls that leave arguments out."""
    listed: dict[int, str] = field(default_factory=dict)
    """The lines of blocks that give the definitions of a named file, each with its top folder."""

    def add(self, code: str, line: int = 0, shift: int = 0) -> None:
        self.lines.append(code)
        if line:
            self.places[len(self.lines)] = line, shift

    def locate(self, span: Span) -> Span | None:
        if span.line not in self.places or span.end_line not in self.places:
            return None
        (line, shift), (end_line, end_shift) = self.places[span.line], self.places[span.end_line]
        return Span(line, span.column + shift, end_line, span.end_column + end_shift)
