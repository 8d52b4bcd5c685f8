"""A function by itself, as text."""

import ast

from refute.syntax.lowering.forwarding import Function
from refute.syntax.text import Unreadable, parse
from refute.syntax.word_roles import REFLECTION

TELLING_WORDS = ("yield", "globals(", *REFLECTION.values())


def shows_outside(text: str) -> bool:
    """Whether more than its assignments to attributes may matter to the scopes around it."""
    return any(word in text for word in TELLING_WORDS)


def function_in(lines: list[str], to_last_line: bool = True) -> Function | None:
    """The one function in these lines, parsed as if they began on line 2."""
    is_indented = bool(lines) and lines[0][:1].isspace()
    try:
        body = parse("\n".join(["if 1:" * is_indented, *lines, ""])).body
    except Unreadable:
        return None
    if is_indented and len(body) == 1 and isinstance(body[0], ast.If) and not body[0].orelse:
        body = body[0].body
    if len(body) != 1 or not isinstance(body[0], ast.FunctionDef | ast.AsyncFunctionDef):
        return None
    return body[0] if body[0].end_lineno == len(lines) + 1 or not to_last_line else None
