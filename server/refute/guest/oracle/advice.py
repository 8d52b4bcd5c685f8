"""Finds what a library's own text says of a name that it does not have."""

from __future__ import annotations

import os
import re

from . import importing
from .objects import Path, follow, is_class, layers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHANGE = re.compile(r"deprecat|rename|removed|replaced|instead|no longer|in favou?r", re.I)
FORMERLY = re.compile(r"(?:formerly|previously|renamed from|replaces)(?: [\w:]+){0,2}\W*$", re.I)
BEFORE, AFTER, MOST_PASSAGES = 120, 200, 4
NOT_LIBRARY_CODE = ("test", "tests", "__pycache__")
HEADING = re.compile(
    r"^ *(?:[:@]param +(?:\w+ )?|[-*] +)?[`*]*(\w+)[`*]*(?: \(.*\))? ?:(?!:)", re.M
)


def passages(package: str, name: str) -> dict[str, list[str]]:
    """The text after each mention of a change to the name, and the functions that once had it."""
    found: list[str] = []
    heirs: list[str] = []
    mention = re.compile(
        rf"""[`'".]{re.escape(name)}(?:\(\))?[`'"]|\b{re.escape(name)} (?:is|has|was) """
    )
    for path in _sources(package):
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read()
        for each in mention.finditer(text) if name in text else ():
            if FORMERLY.search(text, max(each.start() - BEFORE, 0), each.start()):
                heirs += re.findall(r"\b(?:def|class) (\w+)", text[: each.start()])[-1:]
            elif CHANGE.search(text, max(each.start() - BEFORE, 0), each.end() + BEFORE):
                found.append(text[each.end() : each.end() + AFTER].partition("\n\n")[0])
    return {"passages": found[:MOST_PASSAGES], "heirs": heirs[:MOST_PASSAGES]}


def _sources(package: str) -> list[str]:
    found = []
    for root in getattr(importing.load(package), "__path__", ()):
        for folder, below, names in os.walk(root):
            below[:] = sorted(name for name in below if name not in NOT_LIBRARY_CODE)
            found += [os.path.join(folder, n) for n in sorted(names) if n.endswith((".py", ".pyi"))]
    return found


def parameters_about(callee: Path, word: str) -> dict[str, list[str]]:
    """The parameters whose part of the docstring has the word."""
    has_word = re.compile(rf"\b{re.escape(word).replace('_', '[_ ]')}\b", re.I).search
    return {"names": [name for name, text in _described(follow(callee)) if has_word(text)]}


def parameters(callee: Path, keyword: str) -> dict[str, object]:
    """The start of each one's description, and those of a class that takes the keyword."""
    found = follow(callee)
    function = _function(found)
    known = getattr(function, "__globals__", {})

    def takes(name: str) -> bool:
        cls = known.get(name)
        code = getattr(_function(cls), "__code__", None) if is_class(cls) else None
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()
        return keyword in names

    stated = getattr(function, "__annotations__", {}).items()
    parts = [name for name, each in stated if any(map(takes, re.findall(r"\w+", str(each))))]
    return {"docs": {name: text[:AFTER] for name, text in _described(found)}, "parts": parts}


def _function(callee: Any) -> Any:
    return layers(callee.__init__ if is_class(callee) else callee)[-1]


def _described(callee: Any) -> list[tuple[str, str]]:
    text = f"{callee.__doc__}\n{callee.__init__.__doc__ if is_class(callee) else ''}"
    _, *parts = HEADING.split(text)
    return list(zip(parts[::2], parts[1::2]))


def quoted_words(callee: Path) -> dict[str, list[str]]:
    """Those in its docstring and annotations, which mostly are the options that it takes."""
    found = follow(callee)
    text = f"{found.__doc__} {[*getattr(found, '__annotations__', {}).values()]}"
    return {"words": sorted(set(re.findall(r"""['"]([\w+-]+(?: [\w+-]+)?)(?=['"])""", text)))}
