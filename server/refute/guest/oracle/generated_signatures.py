"""Reads the signature that pybind11 or nanobind writes at the top of a function's docstring."""

from __future__ import annotations

import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POSITIONAL_ONLY, EITHER, STAR, KEYWORD_ONLY, DOUBLE_STAR = range(5)
NANOBIND = ("nb_func", "nb_method")
SIGNATURE = re.compile(r"(\w+)\((.*)\) -> (.+)")
INNERMOST = re.compile(r"""'[^']*'|"[^"]*"|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>""")
PARAMETER = re.compile(r"(\*{0,2})(\w*)(:[^=]*)?(=.*)?")


def read(function: Any) -> tuple[list[list[Any]] | None, Any]:
    """Its parameters, and what it is said to return. Neither if it has several overloads."""
    record = type(getattr(function, "__self__", None)).__name__
    if type(function).__name__ not in NANOBIND and not record.startswith(("PyCapsule", "pybind11")):
        return None, None
    first, _, rest = (function.__doc__ or "").partition("\n")
    match = SIGNATURE.fullmatch(first)
    if not match or match[1] != function.__name__ or f"{match[1]}(" in rest.partition("\n\n")[0]:
        return None, None
    module, _, name = match[3].rpartition(".")
    return _parameters(match[2]), getattr(sys.modules.get(module), "__dict__", {}).get(name)


def _parameters(text: str) -> list[list[Any]] | None:
    while INNERMOST.search(text):
        text = INNERMOST.sub("", text)
    found: list[list[Any]] = []
    kind = EITHER
    for piece in filter(None, map(str.strip, text.split(","))):
        if piece == "/":
            found = [[name, POSITIONAL_ONLY, default] for name, _, default in found]
            continue
        match = PARAMETER.fullmatch(piece)
        # A generated signature gives every type. One that is written by hand may be wrong.
        if not match or not (match[1] or match[3] or piece == "self"):
            return None
        stars, name, _, default = match.groups()
        if name:
            found.append([name, (kind, STAR, DOUBLE_STAR)[len(stars)], default and "..."])
        kind = KEYWORD_ONLY if stars else kind
    return found
