"""Finds the tables in which a library keeps its options, and the ways to put more into them."""

from __future__ import annotations

import dis
import inspect
import sys
import traceback
import types
from collections.abc import Iterator, Mapping
from typing import Any

from ..objects import is_class, own
from .outcomes import Outcome, is_own

LARGEST_TABLE = 5000
ADDING = {"update", "append", "add", "setdefault", "extend", "insert"}
STORE_ITEM = dis.opmap["STORE_SUBSCR"]


def words(rejection: Outcome) -> Iterator[str]:
    """The keys of the tables that the code on the way to the error has at hand."""
    for frame in _frames(rejection):
        for table in filter(_is_table, [*frame.f_locals.values(), *_lasting(frame).values()]):
            yield from (each for each in table if type(each) is str)


def ways_in(rejection: Outcome, option: str) -> list[str]:
    """The names of the lasting tables that hold the option, and of the functions that fill them."""
    frames, found = _frames(rejection), set[str]()
    for frame in frames:
        for name, table in _lasting(frame).items():
            if _is_registry(table, option):
                inner = getattr(table, "__dict__", {}).items()
                names = {name, *(key for key, each in inner if _is_registry(each, option))}
                modules = _modules(frame.f_globals.get("__name__", ""))
                names |= {key for space in modules for key, each in space.items() if each is table}
                owners = [type(table), type(frame.f_locals.get("self"))]
                spaces = [frame.f_globals, *(own(base) for cls in owners for base in cls.__mro__)]
                found |= names | _writers(names, spaces)
    return sorted(found - {frame.f_code.co_name for frame in frames} - {"__init__"})


def _writers(tables: set[str], spaces: list[Any]) -> set[str]:
    """Those that store into one of the tables, and those that call them."""
    spaces = spaces + [own(each) for each in spaces[0].values() if is_class(each)]
    members = [getattr(each, "__func__", each) for s in spaces for each in _callables(s)]
    codes = [inspect.unwrap(each).__code__ for each in members if type(each) is types.FunctionType]
    direct = {code.co_name for code in codes if _stores(code, tables)}
    return direct | {code.co_name for code in codes if not direct.isdisjoint(code.co_names)}


def _callables(space: Any) -> list[Any]:
    return [v for v in space.values() if type(v) in (types.FunctionType, classmethod, staticmethod)]


def _stores(code: types.CodeType, tables: set[str]) -> bool:
    adds = STORE_ITEM in code.co_code[::2] or not ADDING.isdisjoint(code.co_names)
    inner = (each for each in code.co_consts if type(each) is types.CodeType)
    is_own_store = adds and not tables.isdisjoint(code.co_names)
    return is_own_store or any(_stores(each, tables) for each in inner)


def _modules(name: str) -> list[dict[str, Any]]:
    """The namespaces of its package, where a table may have a public name."""
    top = name.partition(".")[0]
    modules = [each for key, each in sys.modules.items() if key.partition(".")[0] == top]
    return [getattr(each, "__dict__", {}) for each in modules]


def _frames(rejection: Outcome) -> list[types.FrameType]:
    steps = traceback.walk_tb(rejection.error.__traceback__ if rejection.error else None)
    return [frame for frame, _ in steps if not is_own(frame)]


def _lasting(frame: types.FrameType) -> dict[str, Any]:
    """What the frame's code may read of its receiver, its module, and the modules that it names."""
    names, receiver = frame.f_code.co_names, frame.f_locals.get("self", frame.f_locals.get("cls"))
    found = {name: frame.f_globals[name] for name in names if name in frame.f_globals}
    for owner in (*(each for each in found.values() if type(each) is types.ModuleType), receiver):
        held = {name: inspect.getattr_static(owner, name, None) for name in names}
        found.update({name: each for name, each in held.items() if _is_table(each)})
    return {**getattr(receiver, "__dict__", {}), **found}


def _is_table(value: Any) -> bool:
    is_container = issubclass(type(value), (Mapping, list, tuple, set, frozenset))
    return is_container and len(value) <= LARGEST_TABLE


def _is_registry(value: Any, option: str) -> bool:
    return _is_table(value) and not isinstance(value, (tuple, frozenset)) and option in value
