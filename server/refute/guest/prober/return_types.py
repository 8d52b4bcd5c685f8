"""Whether a value fits a hint. In any doubt it does."""

from __future__ import annotations

import collections
import operator
from collections.abc import Iterable, Mapping
from typing import Any

from .hints import LITERAL, UNION, Hint, keys_of

# Iterating over anything else might use it up, or never end.
PLAIN_CONTAINERS = (list, tuple, set, frozenset, collections.deque)
ACCEPTED = {float: (int,), complex: (int, float), bytes: (bytearray, memoryview)}
# Numbers from libraries, such as NumPy's, stand in for the builtin ones.
STAND_INS = {int: "__index__", float: "__float__", bool: "dtype"}
COMPARISONS = {"gt": operator.gt, "ge": operator.ge, "lt": operator.lt, "le": operator.le}


def misfit(value: Any, hint: Hint) -> list[Any]:
    """The part of `value` that does not fit, as a list of one; empty if all of it fits."""
    origin = hint.origin
    if value is NotImplemented:
        return []
    if not _within(value, hint):
        return [value]
    if origin is UNION:
        found = [misfit(value, option) for option in hint.args]
        deeper = [each for each in found if each and each[0] is not value]
        return [*deeper, [value]][0] if all(found) else []
    if origin is LITERAL:
        return [] if any(value == each for each in hint.values) else [value]
    if not isinstance(origin, type) or _is_structural(origin):
        return []
    keys = keys_of(origin)
    if keys is not None:
        if not isinstance(value, dict) or any(not (k in value or keys[k].optional) for k in keys):
            return [value]
        return _first((value[key], keys[key]) for key in keys if key in value)
    if not _is_instance(value, origin):
        return [value]
    if origin is tuple and not hint.variadic:
        return _first(zip(value, hint.args)) if len(value) == len(hint.args) else [value]
    if not hint.args or origin.__module__ not in ("builtins", "collections", "collections.abc"):
        return []
    if isinstance(value, dict) and issubclass(origin, Mapping):
        return _first(pair for item in value.items() for pair in zip(item, hint.args))
    if isinstance(value, PLAIN_CONTAINERS):
        return _first((item, hint.args[0]) for item in value)
    return []


def _first(pairs: Iterable[tuple[Any, Hint]]) -> list[Any]:
    return next(filter(None, (misfit(value, hint) for value, hint in pairs)), [])


def _is_structural(origin: type) -> bool:
    """A protocol, or the likes of `TextIO`, which real objects fit without inheriting from it."""
    return getattr(origin, "_is_protocol", False) or origin.__module__.startswith("typing")


def _is_instance(value: Any, origin: type) -> bool:
    if isinstance(value, (origin, *ACCEPTED.get(origin, ()))):
        return True
    if type(value).__module__ == "builtins":
        return False
    # A module that is run twice, as in an import cycle, has two copies of each class.
    twin = any(base.__qualname__ == origin.__qualname__ for base in type(value).__mro__)
    return twin or (origin in STAND_INS and hasattr(value, STAND_INS[origin]))


def _within(value: Any, hint: Hint) -> bool:
    limits = hint.limits
    if type(value) is int:
        return all(COMPARISONS[name](value, limits[name]) for name in limits.keys() & COMPARISONS)
    if isinstance(value, (str, *PLAIN_CONTAINERS)):
        return bool(limits.get("min_length", 0) <= len(value) <= limits.get("max_length", 2**62))
    return True
