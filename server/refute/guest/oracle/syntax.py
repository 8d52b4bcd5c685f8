"""Parses text whose syntax is newer than refute's own Python."""

from __future__ import annotations

import ast


def parse(text: str) -> dict[str, object]:
    try:
        return {"tree": _plain(ast.parse(text))}
    except SyntaxError as error:
        return {"error": [error.msg, error.lineno, error.offset]}


def _plain(node: object) -> object:
    if isinstance(node, ast.AST):
        names = (*node._fields, *node._attributes)
        return {"": type(node).__name__, **{n: _plain(getattr(node, n, None)) for n in names}}
    if isinstance(node, list):
        return [_plain(item) for item in node]
    if node is None or isinstance(node, (str, int)):
        return node
    return {"": "literal", "text": ast.unparse(ast.Constant(node))}  # type: ignore[arg-type]
