"""Finds the keywords that could mean something to a function that styles artists."""

from __future__ import annotations

import importlib
import inspect
import re
import types
from collections.abc import Iterator
from typing import Any

from ..objects import Path, follow, is_class

ABOUT_KEYWORDS = re.compile(r"^ *\*\*\w+.*?(?=^ *\w[\w ]*\n *---|\Z)", re.DOTALL | re.MULTILINE)
NAMED_CLASS = re.compile(r"`[~.\w]*?\b([A-Z]\w+)`")
HELPER_DEPTH = 3


def keywords(owner: Path, name: str) -> dict[str, Any]:
    """More keywords than `owner.name` takes, never fewer; no artists if that cannot be told."""
    holder = follow(owner)
    function = getattr(holder, name)
    doc = inspect.getdoc(holder if name == "__init__" else function) or ""
    codes = list(_reached(function, holder, HELPER_DEPTH, set()))
    by_name = {cls.__name__: cls for cls in _artists(_artist())}
    named = [n for part in ABOUT_KEYWORDS.findall(doc) for n in NAMED_CLASS.findall(part)]
    artists = [by_name[n] for n in named if n in by_name]
    if is_class(holder) and name in ("__init__", "set") and issubclass(holder, _artist()):
        artists.insert(0, holder)
    used = [by_name[n] for code, _ in codes for n in code.co_names if n in by_name]
    own_code = inspect.unwrap(function).__code__
    artists = artists or [by_name[n] for n in own_code.co_names if n in by_name]
    for cls in {*artists, *used}:
        constructors = [vars(base).get("__init__") for base in cls.__mro__]
        codes += [found for each in constructors for found in _reached(each, cls, 0, set())]
    settable = {n[4:] for cls in {*artists, *used} for n in dir(cls) if n.startswith("set_")}
    spelled = {word for code, _ in codes for word in _spelled(code)}
    tabled = {word for _, tables in codes for table in tables for word in table}
    # A keyword that is passed on in ways not followed here is still documented.
    documented = set(re.findall(r"[a-z_]\w*", " ".join(ABOUT_KEYWORDS.findall(doc))))
    documented |= {w for head in re.findall(r"^([\w, ]+) :", doc, re.M) for w in head.split(", ")}
    return {
        "artists": list(dict.fromkeys(cls.__name__ for cls in artists)),
        "accepted": sorted(settable | spelled | tabled | documented),
        "properties": sorted(n[4:] for cls in artists[:1] for n in dir(cls) if n[:4] == "set_"),
    }


def _artist() -> Any:
    # Loaded first, so that the classes found do not depend on earlier questions.
    importlib.import_module("matplotlib.pyplot")
    return importlib.import_module("matplotlib.artist").Artist


def _artists(cls: Any) -> Iterator[type]:
    if cls.__module__.startswith("matplotlib."):
        yield cls
        for subclass in cls.__subclasses__():
            yield from _artists(subclass)


def _reached(
    function: Any, holder: Any, depth: int, seen: set[object]
) -> Iterator[tuple[types.CodeType, list[list[str]]]]:
    """The code of `function`, of what it wraps, and of the helpers that could get its keywords."""
    function = getattr(function, "__func__", function)
    if not isinstance(function, types.FunctionType) or function in seen:
        return
    seen.add(function)
    code, spaces = function.__code__, [function.__globals__]
    used = [function.__globals__.get(name) for name in code.co_names]
    spaces += [vars(value) for value in used if isinstance(value, types.ModuleType)]
    spaces += [vars(base) for base in getattr(holder, "__mro__", ())]
    values = [space[name] for space in spaces for name in code.co_names if name in space]
    tables = [value for value in values if type(value) in (list, tuple, set, frozenset, dict)]
    yield code, [[word for word in table if isinstance(word, str)] for table in tables]
    yield from _reached(getattr(function, "__wrapped__", None), holder, depth, seen)
    for value in values if depth else ():
        helper = value.__init__ if is_class(value) else value
        if _takes_keywords(helper) or (is_class(value) and not issubclass(value, _artist())):
            yield from _reached(helper, value if is_class(value) else holder, depth - 1, seen)
    if depth:
        for value in values:
            yield from _reached(value, holder, 0, seen)


def _takes_keywords(function: Any) -> bool:
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + 2] if code else ()
    return any("kw" in name for name in names)


def _spelled(code: types.CodeType) -> Iterator[str]:
    yield from code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _spelled(constant)
        for text in constant if isinstance(constant, (tuple, frozenset)) else [constant]:
            if isinstance(text, str) and text.isidentifier():
                yield text
