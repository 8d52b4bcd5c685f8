"""Parses, compiles and tokenizes text for which refute's own Python is the wrong version."""

from __future__ import annotations

import ast
import tokenize

# An older `ast.unparse` cannot write these, so their code travels with them.
SENT_WITH_CODE = ("JoinedStr", "TemplateStr", "TypeAlias")


def parse(text: str) -> dict[str, object]:
    try:
        return {"tree": _plain(ast.parse(text))}
    except SyntaxError as error:
        return {"error": [error.msg, error.lineno, error.offset]}


def compiled(text: str) -> dict[str, object]:
    try:
        compile(text, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"error": [error.msg, error.lineno, error.offset]}
    return {}


def tokens(lines: list[str]) -> dict[str, object]:
    """Each as [type, text, start, end]. An f-string or t-string is one STRING, as it used to be."""
    found, opened = [], []
    try:
        for token in tokenize.generate_tokens((f"{line}\n" for line in lines).__next__):
            kind = tokenize.tok_name[token.type]
            if kind.endswith("STRING_START"):
                opened.append(token.start)
            elif kind.endswith("STRING_END"):
                start = opened.pop()
                if not opened:
                    found.append(["STRING", _between(lines, start, token.end), start, token.end])
            elif not opened:
                found.append([kind, token.string, token.start, token.end])
    except (SyntaxError, tokenize.TokenError) as error:
        return {"error": [error.args[0], None, None]}
    return {"tokens": found}


def _between(lines: list[str], start: tuple[int, int], end: tuple[int, int]) -> str:
    return "\n".join([*lines[start[0] - 1 : end[0] - 1], lines[end[0] - 1][: end[1]]])[start[1] :]


def _plain(node: object) -> object:
    if isinstance(node, ast.AST):
        kind = type(node).__name__
        plain = {n: _plain(getattr(node, n, None)) for n in (*node._fields, *node._attributes)}
        code = {"code": ast.unparse(node)} if kind in SENT_WITH_CODE else {}
        return {"": kind, **plain, **code}
    if isinstance(node, list):
        return [_plain(item) for item in node]
    if node is None or isinstance(node, (str, int)):
        return node
    return {"": "literal", "text": ast.unparse(ast.Constant(node))}  # type: ignore[arg-type]
