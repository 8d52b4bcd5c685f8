"""A fix, and the arithmetic of positions that every fix needs."""

import ast
import io
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from refute.finding import Edit, Finding, Span
from refute.syntax.text import LINE_BREAK, Source


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    resolves: tuple[Finding, ...] = ()
    preferred: bool = False
    """It surely keeps the author's meaning, so `--fix` and editors apply it unseen."""


class Editable(Source):
    """Source whose places can also be given as offsets into its text."""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_BREAK.finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        found = LINE_BREAK.search(self.text)
        return found[0] if found else "\n"

    def offset(self, line: int, column: int = 1) -> int:
        """A place past the end of its line, or of the text, means that end."""
        if line > len(self.lines):
            return len(self.text)
        return self._line_starts[line - 1] + min(column - 1, len(self.lines[line - 1]))

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def extent(
        self, node: ast.expr | ast.stmt | ast.keyword | ast.alias | ast.arg
    ) -> tuple[int, int]:
        return self.offsets(self.span(node))

    def between(self, start: int, end: int) -> Span:
        return Span(*self._place(start), *self._place(end))

    def _place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def written(self, span: Span) -> str:
        return self.text[slice(*self.offsets(span))]

    def covers(self, node: ast.expr | ast.stmt | ast.arg, span: Span) -> bool:
        (start, end), (first, last) = self.offsets(self.span(node)), self.offsets(span)
        return start <= first and last <= end

    def nodes_around(self, span: Span) -> list[ast.expr | ast.stmt | ast.arg]:
        """The nodes that cover the span, from the outermost."""
        nodes = (n for n in ast.walk(self.tree) if isinstance(n, ast.expr | ast.stmt | ast.arg))
        return [n for n in nodes if n.lineno <= span.line and self.covers(n, span)]

    def indent(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def replace(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.between(start, end), text.replace("\n", self.newline))

    def insert(self, offset: int, text: str) -> Edit:
        return self.replace(offset, offset, text)

    def append(self, line: int, text: str) -> Edit:
        return self.insert(self.offset(line) + len(self.lines[line - 1]), text)

    def edits_to(self, text: str) -> tuple[Edit, ...]:
        """Of whole lines, and only those that differ, so that cursors and marks stay."""
        old, new = (io.StringIO(each, newline="").readlines() for each in (self.text, text))
        return tuple(
            Edit(
                self.between(self.offset(first + 1), self.offset(last + 1)), "".join(new[start:end])
            )
            for change, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes()
            if change != "equal"
        )

    def edited(self, edits: Iterable[Edit]) -> str:
        parts, done = [], 0
        for edit in sorted(edits, key=lambda edit: edit.span):
            start, end = self.offsets(edit.span)
            parts += [self.text[done:start], edit.text]
            done = end
        return "".join(parts) + self.text[done:]
