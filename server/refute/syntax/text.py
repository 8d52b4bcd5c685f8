"""Turns a file into text, lines and a syntax tree, or says why it cannot."""

import ast
import io
import re
import tokenize
import warnings
from functools import cached_property
from pathlib import Path

from refute.finding import RefuteError, Span

MAX_BYTES = 4 * 2**20
# Not `str.splitlines`, which also breaks at form feeds and U+2028; `ast` and editors do not.
LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Unreadable(RefuteError):
    """A file that cannot be checked. The message names the cause, without the path."""

    def __init__(self, reason: str, span: Span | None = None) -> None:
        super().__init__(reason)
        self.span = span

    def __reduce__(self) -> tuple[object, ...]:
        return Unreadable, (str(self), self.span)


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("not a regular file")
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise Unreadable((error.strerror or str(error)).lower()) from error


def decode(data: bytes) -> str:
    """Python source as the interpreter would read it: by its BOM or coding cookie."""
    _refuse_if_large(len(data))
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unreadable("saved as UTF-16, which Python cannot read; save it as UTF-8")
    if b"\0" in data:
        raise Unreadable("a binary file: it holds null bytes")
    try:
        return data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeDecodeError, LookupError) as error:
        raise Unreadable(f"not UTF-8, and no coding comment that fits it ({error})") from error


def _refuse_if_large(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"larger than the limit of {MAX_BYTES // 2**20} MB")


def parse(text: str) -> ast.Module:
    _refuse_if_large(len(text))
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        line, column = error.lineno or 1, max(error.offset or 1, 1)
        span = Span(line, column, line, column + 1)
        raise Unreadable(f"syntax error on line {line}: {error.msg}", span) from error
    except (RecursionError, MemoryError) as error:
        raise Unreadable("nested too deeply to parse") from error
    except ValueError as error:
        raise Unreadable(f"not Python source: {error}") from error


class Source:
    """Text with its lines and tree. Converts the byte columns of `ast` to characters."""

    def __init__(self, text: str) -> None:
        self.text = text.removeprefix("\ufeff")

    @cached_property
    def lines(self) -> list[str]:
        return LINE_BREAK.split(self.text) if "\r" in self.text else self.text.split("\n")

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self.text)

    @property
    def non_blank_lines(self) -> int:
        return sum(1 for line in self.lines if line and not line.isspace())

    def column(self, line: int, byte_offset: int) -> int:
        text = self.lines[line - 1]
        if text.isascii():
            return byte_offset + 1
        return len(text.encode()[:byte_offset].decode(errors="ignore")) + 1

    def span(self, node: ast.expr | ast.stmt | ast.keyword | ast.alias | ast.arg) -> Span:
        end_line = node.end_lineno or node.lineno
        start = self.column(node.lineno, node.col_offset)
        return Span(node.lineno, start, end_line, self.column(end_line, node.end_col_offset or 0))
