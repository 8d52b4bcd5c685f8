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
NAMED_FUNCTION = re.compile(r"`[~.\w]*?\.([a-z_]+)(?:\(\))?`")
HELPER_DEPTH = 3
# These style whatever they are given, or pick a class by name.
UNDECIDABLE = {"setp", "subplot", "axes", "add_subplot", "add_axes", "subplot2grid", "inset_axes"}
UNDECIDABLE |= {"twinx", "twiny", "savefig", "print_figure", "rc", "show", "tick_params", "grid"}


def keywords(owner: Path, name: str) -> dict[str, Any]:
    """More keywords than `owner.name` takes, never fewer; nothing if that cannot be told."""
    found = _keywords(follow(owner), name, set())
    if found:
        # The current Axes may be three-dimensional, and each kind of axis takes its units.
        solid = importlib.import_module("mpl_toolkits.mplot3d").Axes3D
        codes = _reached(vars(solid).get(name), solid, 1, set())
        special = [word for code, _ in codes for word in _spelled(code)]
        special += _keywords(solid, name, set()).get("accepted", []) if name in vars(solid) else []
        special += [f"{axis}units" for axis in ("x", "y", "z", "r", "theta")]
        found.update(special=special, accepted=found["accepted"] + special)
    return found


def _keywords(holder: Any, name: str, seen: set[str]) -> dict[str, Any]:
    function = getattr(holder, name)
    innermost = inspect.unwrap(function).__code__
    if not innermost.co_flags & inspect.CO_VARKEYWORDS:
        return _behind_decorators(function)
    if name in UNDECIDABLE or name in seen:
        return {}
    doc = inspect.getdoc(holder if name == "__init__" else function) or ""
    doc += "\n\n" + (inspect.getdoc(function) or "") * (name == "__init__")
    about = " ".join(ABOUT_KEYWORDS.findall(doc))
    by_name = {cls.__name__: cls for cls in _artists(_artist())}
    artists: list[Any] = [by_name[n] for n in NAMED_CLASS.findall(about) if n in by_name]
    if is_class(holder) and name in ("__init__", "set") and issubclass(holder, _artist()):
        artists.insert(0, holder)
    if is_class(holder) or name == "figure":
        artists = artists or [by_name[n] for n in innermost.co_names if n in by_name]
    onward = [_keywords(*each, seen | {name}) for each in _named_functions(about, innermost)]
    if not artists and not (onward and all(onward)):
        return {}
    accepted = _understood(function, holder, artists, by_name)
    accepted |= {word for each in onward for word in each.get("accepted", ())}
    # A keyword that is passed on in ways not followed here is still documented.
    accepted |= set(re.findall(r"[a-z_]\w*", about))
    accepted |= {w for head in re.findall(r"^([\w, ]+) :", doc, re.M) for w in head.split(", ")}
    if not artists:
        return {**onward[0], "accepted": sorted(accepted)}
    offered = [n[4:] for n in dir(artists[0]) if n.startswith("set_")]
    offered += [
        *_parameters(innermost),
        *_parameters(inspect.unwrap(vars(artists[0]).get("__init__", function)).__code__),
    ]
    return {"artist": artists[0].__name__, "accepted": sorted(accepted), "offered": offered}


def _behind_decorators(function: Any) -> dict[str, Any]:
    offered = list(inspect.signature(function).parameters)
    accepted = set(offered)
    while function is not None:
        accepted |= set(_parameters(function.__code__))
        # A decorator that renames a parameter keeps the old name in its closure.
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        accepted |= {each for each in cells if isinstance(each, str)}
        function = getattr(function, "__wrapped__", None)
    return {"artist": "", "accepted": sorted(accepted), "offered": offered}


def _named_functions(about: str, code: types.CodeType) -> Iterator[tuple[Any, str]]:
    """Those that the keywords are said to go to, and that the code does call."""
    pyplot = importlib.import_module("matplotlib.pyplot")
    for name in dict.fromkeys(NAMED_FUNCTION.findall(about)):
        holder = pyplot if name == "figure" else pyplot.Axes
        if name in code.co_names and callable(getattr(holder, name, None)):
            yield holder, name


def _understood(
    function: Any, holder: Any, artists: list[Any], by_name: dict[str, Any]
) -> set[str]:
    codes = list(_reached(function, holder, HELPER_DEPTH, set()))
    used = {by_name[n] for code, _ in codes for n in code.co_names if n in by_name}
    # A docstring may name a base, such as Patch, for the subclass that is really made.
    made = used | {below for cls in artists if cls is not holder for below in _artists(cls)}
    for cls in {*artists, *made}:
        constructors = [vars(base).get("__init__") for base in cls.__mro__]
        codes += [found for each in constructors for found in _reached(each, cls, 0, set())]
    settable = {n[4:] for cls in {*artists, *made} for n in dir(cls) if n.startswith("set_")}
    spelled = {word for code, _ in codes for word in _spelled(code)}
    return settable | spelled | {word for _, tables in codes for each in tables for word in each}


def _parameters(code: types.CodeType) -> tuple[str, ...]:
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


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
    yield from _parameters(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _spelled(constant)
        for text in constant if isinstance(constant, (tuple, frozenset)) else [constant]:
            if isinstance(text, str) and text.isidentifier():
                yield text
