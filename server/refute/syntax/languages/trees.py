"""Parses a file with tree-sitter, and walks the result."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from refute.finding import Span
from refute.syntax.text import MAX_BYTES, Unreadable

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# By suffix: the language, and the function of its grammar's package that gives the grammar.
GRAMMARS = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    ".tsx": ("typescript", "language_tsx"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
}
SUFFIXES = tuple(GRAMMARS)


@dataclass(frozen=True)
class Tree:
    """tree-sitter always gives a tree; `root.has_error` tells that part of it is a guess."""

    language: str
    data: bytes
    root: Node

    def span(self, node: Node) -> Span:
        start = self._column(node.start_byte, node.start_point[1])
        end = self._column(node.end_byte, node.end_point[1])
        return Span(line(node), start, last_line(node), end)

    def _column(self, offset: int, bytes_into_line: int) -> int:
        return len(self.data[offset - bytes_into_line : offset].decode(errors="replace")) + 1


def language_of(path: str | os.PathLike[str]) -> str | None:
    """`javascript`, `typescript`, `go` or `rust`; None for any other file, Python's too."""
    grammar = GRAMMARS.get(os.path.splitext(path)[1])
    return grammar[0] if grammar else None


def parse(path: str | os.PathLike[str], content: str | bytes) -> Tree:
    """Raises Unreadable for another language, a file past the limit, or a missing grammar."""
    grammar = GRAMMARS.get(os.path.splitext(path)[1])
    if grammar is None:
        raise Unreadable("not JavaScript, TypeScript, Go or Rust")
    data = content.encode(errors="replace") if isinstance(content, str) else content
    data = data.removeprefix(b"\xef\xbb\xbf")
    if len(data) > MAX_BYTES:
        raise Unreadable(f"larger than the limit of {MAX_BYTES // 2**20} MB")
    try:
        from tree_sitter import Parser

        parser = Parser(_language(*grammar))
        root = parser.parse(data).root_node
        if root.has_error and grammar[0] == "typescript":
            root = parser.parse(_without_unknown_types(data)).root_node
        return Tree(grammar[0], data, root)
    except ImportError as error:
        raise Unreadable(
            f"reading {grammar[0]} needs the package `{error.name}`: install refute and set "
            "`refute.path`, since the VS Code extension's own server lacks it"
        ) from error


def _without_unknown_types(data: bytes) -> bytes:
    """Blanks valid TypeScript that the grammar rejects, and keeps every position.

    That is an imported type, as in `f<typeof import("./a")>()`, and the `type` of `export type *`.
    """
    imported = rb"(?<=typeof )import\([^()]*\)|\bimport\([^()]*\)(?=\.[A-Z])"
    data = re.sub(imported, lambda found: b"T" + re.sub(rb"\S", b" ", found[0][1:]), data)
    return re.sub(rb"(?<=\bexport )type(?= \*)", b"    ", data)


@cache
def _language(name: str, function: str) -> Language:
    from tree_sitter import Language

    return Language(getattr(importlib.import_module(f"tree_sitter_{name}"), function)())


def descendants(node: Node, *types: str, skip: Container[str] = ()) -> Iterator[Node]:
    """Named nodes below `node` in source order: all, or those of `types`.

    A node whose type is in `skip` is not entered, though it may itself be yielded.
    """
    pending = node.named_children[::-1]
    while pending:
        current = pending.pop()
        if not types or current.type in types:
            yield current
        if current.type not in skip:
            pending += current.named_children[::-1]


def ancestors(node: Node) -> Iterator[Node]:
    """The nodes around `node`, nearest first."""
    while parent := node.parent:
        yield parent
        node = parent


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, field: str) -> str:
    return text(node.child_by_field_name(field))


def line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    return node.end_point[0] + 1
