"""A function by itself, as text: what a glance tells of it, and its tree."""

import ast
import re

from refute.source.lowering.forwarding import Function
from refute.source.text import Unreadable, parse

# Each of these matches too much, and never too little.
ASSIGNED = re.compile(r"\.(\w++)(?= *+(?:: *+[^\s#]|(?:[,\]](?:[^=\n(\\]|\\\n)*+)?=(?!=)))")
IN_BRACKETS = re.compile(r"\) *+=(?!=)")
BY_STATEMENT = re.compile(r" (?:as|for) \(?(?:\w++, *+)*+\w++\.\w")
TELLING_WORDS: tuple[str, ...] = ("yield", "setattr", "update_wrapper", "vars(", "globals(")
TELLING_WORDS += ("__dict__", "__class__ =", "__bases__ =")


def shows_outside(text: str) -> bool:
    """Whether more than the attributes that ASSIGNED finds may matter to the scopes around it."""
    if any(word in text for word in TELLING_WORDS):
        return True
    return bool(IN_BRACKETS.search(text) or BY_STATEMENT.search(text))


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
