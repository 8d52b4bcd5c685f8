"""Finds the tables in which a library keeps its options, and the ways to put more into them."""

from __future__ import annotations

import contextlib
import dis
import inspect
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ..objects import is_class, own
from .outcomes import NONSENSE, Outcome, is_own

LARGEST_TABLE = 5000
ADDING = {"update", "append", "add", "setdefault", "extend", "insert"}
STORE_ITEM = dis.opmap["STORE_SUBSCR"]
PLAIN = (dict, list, set)
FUNCTIONS = (types.FunctionType, classmethod, staticmethod, property)
Frames = dict[tuple[types.CodeType, bool], types.FrameType]
"""One for each function, and one more if it was handed the word."""


def words(rejection: Outcome) -> Iterator[str]:
    """The keys of the tables that the code on the way to the error has at hand."""
    for frame in _frames(rejection):
        yield from words_at(frame)


def words_at(frame: types.FrameType) -> Iterator[str]:
    return _keys([*frame.f_locals.values(), *_lasting(frame).values()])


def fixed_words(frames: Frames) -> set[str]:
    """Those that the code spells out, or keeps in tables that belong to no one object."""
    found = set[str]()
    for frame in frames.values():
        receiver, constants = frame.f_locals.get("self"), frame.f_code.co_consts
        of_object = () if is_class(receiver) else getattr(receiver, "__dict__", ())
        tables = [each for name, each in _lasting(frame).items() if name not in of_object]
        found.update(_keys([constants, *constants, *tables]))
    return found


def _keys(values: list[Any]) -> Iterator[str]:
    return (each for table in filter(_is_table, values) for each in table if type(each) is str)


def ways_in(
    attempt: Callable[[str], Outcome], rejection: Outcome, frames: Frames, options: list[str]
) -> list[str]:
    """The names of the lasting tables that decide on the word, and of what fills or gives them."""
    # What was handed the word, and yet let it be rejected, registers nothing.
    rejecting = {code.co_name for code, has_word in frames if has_word}
    rejecting |= {frame.f_code.co_name for frame in _frames(rejection)}
    places = [
        (table, name, frame)
        for frame in frames.values()
        for name, table in _lasting(frame).items()
        if _is_registry(table, options)
        or (frame.f_code.co_name in rejecting and _may_list_words(table, name, frame.f_code))
    ]
    plain = {id(table): table for table, _, _ in places if isinstance(table, PLAIN)}
    deciding = _deciding(list(plain.values()), attempt, rejection)
    found = set[str]()
    for table, name, frame in places:
        # Where no trial tells, any table that holds an option may be the one.
        is_untold = id(table) not in plain or not deciding
        if id(table) in deciding or (is_untold and _is_registry(table, options)):
            inner = getattr(table, "__dict__", {}).items()
            names = {name, *(key for key, each in inner if _is_registry(each, options))}
            found |= _ways_to(names, table, frame, rejecting)
    return sorted(found - rejecting - {"__init__"})


def watched(attempt: Callable[[str], Outcome], word: str) -> tuple[Outcome, Frames]:
    """A frame of each function that runs, since a helper has returned by the time of the error."""
    frames = {}

    def note(frame: types.FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_flags & inspect.CO_NEWLOCALS and not is_own(frame):
            texts = (each.lower() for each in frame.f_locals.values() if type(each) is str)
            frames[frame.f_code, word.lower() in texts] = frame

    sys.setprofile(note)
    try:
        return attempt(word), frames
    finally:
        sys.setprofile(None)


def _deciding(tables: list[Any], attempt: Callable[[str], Outcome], rejection: Outcome) -> set[int]:
    """The identities of those that let a word in. All are tried at once, and then by halves."""
    # A new word, for the library may remember its answers.
    word = f"{NONSENSE}{len(tables)}x{id(tables[0])}" if tables else ""
    with _holding(tables, word):
        if not tables or attempt(word).place == rejection.place:
            return set()
        if len(tables) == 1:
            return {id(tables[0])} if attempt(f"un{word}").place == rejection.place else set()
    return set().union(*(_deciding(tables[start::2], attempt, rejection) for start in (0, 1)))


@contextlib.contextmanager
def _holding(tables: list[Any], word: str) -> Iterator[None]:
    def put_in(table: Any, items: Any) -> None:
        Outcome(partial(table.extend if isinstance(table, list) else table.update, items))

    # A subclass may copy, or refuse a change, in its own way.
    before = [dict(dict.items(each)) if isinstance(each, dict) else list(each) for each in tables]
    for table in tables:
        like_others = next(iter(table.values()), word) if isinstance(table, dict) else None
        put_in(table, dict.fromkeys([word, word.upper()], like_others))
    try:
        yield
    finally:
        for table, items in zip(tables, before):
            Outcome(table.clear)
            put_in(table, items)


def _ways_to(names: set[str], table: Any, frame: types.FrameType, rejecting: set[str]) -> set[str]:
    """Its names, what gives it or stores into it, and what calls those that store."""
    home, package = frame.f_globals, _modules(frame.f_globals.get("__name__", ""))
    classes = [each for each in home.values() if is_class(each)]
    held_as = {f"{c.__name__}.{key}" for c in classes for key, v in own(c).items() if v is table}
    names |= {key for space in package for key, each in space.items() if each is table}
    held = {id(table), id(sys.modules.get(home.get("__name__", ""), table))}
    spaces = [home, *(space for space in package if not held.isdisjoint(map(id, space.values())))]
    classes += [*type(table).__mro__, *type(frame.f_locals.get("self")).__mro__]
    codes = [code for space in (*spaces, *map(own, classes)) for code in _codes(space)]
    names |= {code.co_name for code in codes if _gives(code, names)}
    storing = {code.co_name for code in codes if _stores(code, names)} - rejecting - {"__init__"}
    calling = {code.co_name for code in codes if not storing.isdisjoint(code.co_names)}
    return names | held_as | storing | calling


def _codes(space: Any) -> Iterator[types.CodeType]:
    for member in (each for each in space.values() if type(each) in FUNCTIONS):
        function: Any = (
            member.fget if type(member) is property else getattr(member, "__func__", member)
        )
        if code := getattr(inspect.unwrap(function), "__code__", None):
            yield code


def _gives(code: types.CodeType, tables: set[str]) -> bool:
    steps = [] if tables.isdisjoint(_names(code)) else list(dis.get_instructions(code))
    given = (step for step, after in zip(steps, steps[1:]) if after.opname == "RETURN_VALUE")
    return any(type(step.argval) is str and step.argval in tables for step in given)


def _names(code: types.CodeType) -> tuple[str, ...]:
    return code.co_names + code.co_freevars


def _stores(code: types.CodeType, tables: set[str]) -> bool:
    adds = STORE_ITEM in code.co_code[::2] or not ADDING.isdisjoint(code.co_names)
    inner = (each for each in code.co_consts if type(each) is types.CodeType)
    is_own_store = adds and not tables.isdisjoint(_names(code))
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
    """What its code may read of its receiver, closure and module, and of the objects there."""
    names, receiver = frame.f_code.co_names, frame.f_locals.get("self", frame.f_locals.get("cls"))
    found = {name: frame.f_globals[name] for name in names if name in frame.f_globals}
    found.update({name: frame.f_locals.get(name) for name in frame.f_code.co_freevars})
    for owner in (*(each for each in found.values() if type(each) not in FUNCTIONS), receiver):
        held = {name: inspect.getattr_static(owner, name, None) for name in names}
        found.update({name: each for name, each in held.items() if _is_table(each)})
    return {**getattr(receiver, "__dict__", {}), **found}


def _is_table(value: Any) -> bool:
    is_container = issubclass(type(value), (Mapping, list, tuple, set, frozenset))
    return is_container and len(value) <= LARGEST_TABLE


def _may_list_words(value: Any, name: str, reader: types.CodeType) -> bool:
    is_read = isinstance(value, PLAIN) and _is_table(value) and name in _names(reader)
    return is_read and all(type(each) is str for each in value)


def _is_registry(value: Any, options: list[str]) -> bool:
    is_mutable = _is_table(value) and not isinstance(value, (tuple, frozenset))
    return is_mutable and bool(Outcome(lambda: any(each in value for each in options)).value)
