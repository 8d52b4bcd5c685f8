"""The values that a function's code mentions. Its branches turn on them, so they make good inputs.

Reading compiled code and live globals gives `24 * 60 * 60` as 86400, and tables however built.
"""

from __future__ import annotations

import enum
import inspect
import itertools
import re
import types
from collections.abc import Iterator
from typing import Any

MOST = 60
LONGEST_TEXT = 24
ITEMS_PER_TABLE = 16
HELPER_DEPTH = 2


def constants(function: Any, owner: type | None) -> list[str]:
    """Each as a literal, nearest first."""
    names = {**function.__globals__, **(vars(owner) if owner else {})}
    found = itertools.chain(_within(function, names, 0), _flat(function.__defaults__, 0))
    return list(dict.fromkeys(map(repr, found)))[:MOST]


def _within(function: Any, names: dict[str, Any], depth: int) -> Iterator[Any]:
    codes = [function.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, types.CodeType)]
        for each in code.co_consts:
            if not (isinstance(each, str) and (each == function.__doc__ or "<locals>" in each)):
                yield from _flat(each, 0)
    for name in (name for code in codes for name in code.co_names if name in names):
        value = getattr(names[name], "__func__", names[name])
        if not inspect.isfunction(value):
            yield from _flat(value, 0)
        elif depth < HELPER_DEPTH and value is not function:
            yield from _within(value, {**value.__globals__, **names}, depth + 1)


def _flat(value: Any, depth: int) -> Iterator[Any]:
    if isinstance(value, re.Pattern):
        value = value.pattern
    elif isinstance(value, enum.EnumMeta):
        members: Any = value
        value = [member.value for member in members]
    if type(value) in (int, float):
        if abs(value) <= 10**15:
            yield value
    elif type(value) in (str, bytes):
        yield value[:LONGEST_TEXT]
    elif type(value).__name__ == "Decimal" and value.is_finite():
        yield from _flat(float(value), depth)
    elif isinstance(value, (dict, list, tuple, set, frozenset)) and depth < 2:
        items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else value
        yield len(value)
        for item in itertools.islice(items, ITEMS_PER_TABLE):
            yield from _flat(item, depth + 1)
        if isinstance(value, dict):
            yield from _flat(list(itertools.islice(value.values(), ITEMS_PER_TABLE)), depth)
