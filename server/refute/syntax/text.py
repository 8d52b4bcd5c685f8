"""Turns a file into text, lines and a syntax tree, or says why it cannot."""

import ast
import contextlib
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Protocol

from refute.finding import RefuteError, Span
from refute.project.secrets import stray_link
from refute.syntax.tables import without_tables

MAX_BYTES = 4 * 2**20
# Not `str.splitlines`, which also breaks at form feeds and U+2028; `ast` and editors do not.
LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Unreadable(RefuteError):
    """A file that cannot be checked. The message names the cause, without the path."""

    def __init__(self, reason: str, span: Span | None = None, syntax: str = "") -> None:
        super().__init__(reason)
        self.span = span
        self.syntax = syntax
        """Python's own words, for a syntax error."""

    def __reduce__(self) -> tuple[object, ...]:
        return Unreadable, (str(self), self.span, self.syntax)


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("not a regular file")
        if reason := stray_link(path):
            raise Unreadable(reason)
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


class Fallback(Protocol):
    """Reads what refute's own Python objects to. See `syntax/newer.py`."""

    def parse(self, text: str, objection: Unreadable) -> ast.Module: ...

    def tokens(self, lines: list[str], objection: Unreadable) -> list[tokenize.TokenInfo]: ...


_FALLBACK: ContextVar[Fallback | None] = ContextVar("fallback", default=None)


@contextlib.contextmanager
def falling_back_on(fallback: Fallback | None) -> Iterator[None]:
    """Meanwhile, it is the default of `parse` and `Source` in this thread."""
    before = _FALLBACK.set(fallback)
    try:
        yield
    finally:
        _FALLBACK.reset(before)


def parse(text: str, fallback: Fallback | None = None) -> ast.Module:
    """The one way to parse a user's Python. Raises Unreadable."""
    try:
        return _own_parse(text)
    except Unreadable as objection:
        if objection.span and (fallback := fallback or _FALLBACK.get()):
            return fallback.parse(text, objection)
        raise


def is_python(text: str) -> bool:
    """To refute's own Python."""
    with contextlib.suppress(Unreadable):
        return bool(_own_parse(text))
    return False


def syntax_error(message: str, line: int | None, offset: int | None) -> Unreadable:
    line, column = line or 1, max(offset or 1, 1)
    span = Span(line, column, line, column + 1)
    return Unreadable(f"syntax error on line {line}: {message}", span, message)


def _own_parse(text: str) -> ast.Module:
    _refuse_if_large(len(text))
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(without_tables(text))
    except SyntaxError as error:
        raise syntax_error(error.msg, error.lineno, error.offset) from error
    except (RecursionError, MemoryError) as error:
        raise Unreadable("nested too deeply to parse") from error
    except ValueError as error:
        raise Unreadable(f"not Python source: {error}") from error


class Source:
    """Text with its lines and tree. Converts the byte columns of `ast` to characters."""

    def __init__(self, text: str, fallback: Fallback | None = None) -> None:
        self.text = text.removeprefix("\ufeff")
        self.fallback = fallback or _FALLBACK.get()

    @cached_property
    def lines(self) -> list[str]:
        return LINE_BREAK.split(self.text) if "\r" in self.text else self.text.split("\n")

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self.text, self.fallback)

    def tokens(self) -> list[tokenize.TokenInfo]:
        try:
            tokens = list(tokenize.generate_tokens((f"{line}\n" for line in self.lines).__next__))
        except (SyntaxError, tokenize.TokenError) as error:
            objection = Unreadable(f"syntax error: {error.args[0]}")
        else:
            # Python 3.11 does not raise on an f-string that goes on in the next line.
            stray = (t for t in tokens if t.type == tokenize.ERRORTOKEN and t.string in "'\"")
            if (quote := next(stray, None)) is None:
                return tokens
            objection = syntax_error("unterminated string literal", quote.start[0], None)
        if self.fallback:
            return self.fallback.tokens(self.lines, objection)
        raise objection

    @property
    def non_blank_lines(self) -> int:
        return len(self.lines) - self.lines.count("") - sum(map(str.isspace, self.lines))

    def column(self, line: int, byte_offset: int) -> int:
        text = self.lines[line - 1]
        if text.isascii():
            return byte_offset + 1
        return len(text.encode()[:byte_offset].decode(errors="ignore")) + 1

    def span(self, node: ast.expr | ast.stmt | ast.keyword | ast.alias | ast.arg) -> Span:
        end_line = node.end_lineno or node.lineno
        start = self.column(node.lineno, node.col_offset)
        return Span(node.lineno, start, end_line, self.column(end_line, node.end_col_offset or 0))
