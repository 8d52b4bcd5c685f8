"""Reads the signature that pybind11, nanobind or Cython writes at the top of a docstring."""

from __future__ import annotations

import functools
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POSITIONAL_ONLY, EITHER, STAR, KEYWORD_ONLY, DOUBLE_STAR = range(5)
NANOBIND = ("nb_func", "nb_method")
SIGNATURE = re.compile(r"(?:\w+\.)?(\w+)\((.*)\)(?: -> (.+))?")
INNERMOST = re.compile(r"""'[^']*'|"[^"]*"|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>""")
PARAMETER = re.compile(r"(?:[\w.]+ +)*?(\*{0,2})(\w*)(:[^=]*)?( ?=.*)?")


def read(function: Any) -> tuple[list[list[Any]] | None, Any]:
    """Its parameters, and what it is said to return. Neither if it has several overloads."""
    record = type(getattr(function, "__self__", None)).__name__
    is_typed = type(function).__name__ in NANOBIND or record.startswith(("PyCapsule", "pybind11"))
    home = getattr(getattr(function, "__objclass__", function), "__module__", None)
    if not is_typed and not _has_cython_signatures(home):
        return None, None
    first, _, rest = (function.__doc__ or "").partition("\n")
    match = SIGNATURE.fullmatch(first)
    if not match or match[1] != function.__name__ or f"{match[1]}(" in rest.partition("\n\n")[0]:
        return None, None
    module, _, name = (match[3] or "").rpartition(".")
    return _parameters(match[2], is_typed), _namespace(module or home).get(name)


def _namespace(module: Any) -> dict[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})


@functools.cache
def _has_cython_signatures(module: str | None) -> bool:
    """Others are written by hand, and may be wrong. No one documents a method that Cython adds."""
    classes = [each for each in _namespace(module).values() if type(each) is type]
    own = [vars(each) for each in classes if each.__module__ == module]
    added = [each.get("__reduce_cython__") or each.get("__reduce__") for each in own]
    return any("__reduce_cython__(self" in (each.__doc__ or "") for each in added if each)


def _parameters(text: str, is_typed: bool) -> list[list[Any]] | None:
    while INNERMOST.search(text):
        text = INNERMOST.sub("", text)
    found: list[list[Any]] = []
    kind = EITHER
    for piece in filter(None, map(str.strip, text.split(","))):
        if piece == "/":
            found = [[name, POSITIONAL_ONLY, default] for name, _, default in found]
            continue
        match = PARAMETER.fullmatch(piece)
        # pybind11 and nanobind give every type. A signature that is written by hand may be wrong.
        if not match or (is_typed and not (match[1] or match[3] or piece == "self")):
            return None
        stars, name, _, default = match.groups()
        if name:
            found.append([name, (kind, STAR, DOUBLE_STAR)[len(stars)], default and "..."])
        kind = KEYWORD_ONLY if stars else kind
    return found
