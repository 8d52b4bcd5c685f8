"""A file as lines of tokens, without layout, comments, docstrings or imports."""

import keyword
import tokenize
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from refute.syntax import languages
from refute.syntax.text import Source

PUNCTUATION = frozenset("()[]{},;:")
LAYOUT = frozenset({tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT})
PREAMBLE = frozenset(
    {"import_statement", "import_declaration", "use_declaration", "package_clause"}
)


class Token(NamedTuple):
    line: int
    end_line: int
    text: str
    is_name: bool


class Line(NamedTuple):
    number: int
    end: int
    words: tuple[str, ...]
    shape: tuple[str, ...]
    """The words, with each name left blank."""
    names: tuple[str, ...]


def code_lines(path: str, text: str) -> list[Line]:
    """Raises Unreadable."""
    tokens = _python(text) if path.endswith(".py") else _other(path, text)
    lines = []
    for number, group in groupby(tokens, lambda token: token.line):
        row = list(group)
        words = tuple(token.text for token in row)
        if not PUNCTUATION.issuperset(words):
            shape = tuple("" if token.is_name else token.text for token in row)
            names = tuple(token.text for token in row if token.is_name)
            lines.append(Line(number, row[-1].end_line, words, shape, names))
    return lines


def _python(text: str) -> Iterator[Token]:
    statement: list[tokenize.TokenInfo] = []
    for token in Source(text).tokens():
        if token.type == tokenize.NEWLINE:
            is_prose = all(part.type == tokenize.STRING for part in statement)
            if not (is_prose or statement[0].string in ("import", "from")):
                yield from map(_python_token, statement)
            statement = []
        elif token.type not in LAYOUT:
            statement.append(token)


def _python_token(token: tokenize.TokenInfo) -> Token:
    is_name = token.type == tokenize.NAME and not keyword.iskeyword(token.string)
    return Token(token.start[0], token.end[0], token.string, is_name)


def _other(path: str, text: str) -> Iterator[Token]:
    pending = languages.parse(path, text.replace("\r\n", "\n")).root.children[::-1]
    while pending:
        node = pending.pop()
        if node.type in PREAMBLE or "comment" in node.type:
            continue
        if node.child_count:
            pending += node.children[::-1]
        elif word := languages.text(node).strip():
            yield Token(
                languages.line(node), languages.last_line(node), word, "identifier" in node.type
            )
