"""How to make a live value again, as JSON; `probe/inputs/known_calls.py` reads it."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import inspect
import math
import os
import re
import sys
import tempfile
from types import FrameType
from typing import Any

Json = dict[str, Any]
MOST_PARTS = 120
LONGEST_TEXT = 1000
MOST_CONSTRUCTIONS = 20_000
CONTAINERS = (list, tuple, set, frozenset)
MOCKS = ("AsyncMock", "MagicMock", "Mock")


class Recipes:
    def __init__(self) -> None:
        self._constructed: dict[int, tuple[Any, Json | None]] = {}
        """By `id`: each object, kept so that its id stays its own, and how it was made."""
        self._parts_left = 0
        # A test's own folder is gone afterwards. The prober's working folder stands in for it.
        scratch = re.escape(os.path.realpath(tempfile.gettempdir()))
        self._test_folder = re.compile(rf"^{scratch}/(?:pytest/)?[^/.]+(?=/|$)")

    def note_construction(self, frame: FrameType) -> None:
        """Called on entering an `__init__`; the outermost one of an object counts."""
        given = _passed(frame)
        made = given.pop(next(iter(given), ""), None)
        if id(made) not in self._constructed and len(self._constructed) < MOST_CONSTRUCTIONS:
            self._constructed[id(made)] = made, None
            self._parts_left = MOST_PARTS
            with contextlib.suppress(Exception):
                declared = inspect.signature(type(made)).parameters
                for name, each in declared.items():
                    if each.kind is each.VAR_KEYWORD:
                        given.update(given.pop(name))
                    elif given[name] is each.default or given[name] == ():
                        del given[name]
                self._constructed[id(made)] = made, self._object(made, given)

    def arguments(self, frame: FrameType) -> Json:
        """A recipe for each argument of a call that has just begun; None where there is none."""
        recipes: Json = {}
        for name, value in _passed(frame).items():
            self._parts_left = MOST_PARTS
            try:
                recipes[name] = self._recipe(value)
            except Exception:  # reading an object's fields runs the project's code
                recipes[name] = None
        return recipes

    def _recipe(self, value: Any) -> Json:
        kind = type(value)
        self._parts_left -= 1
        if self._parts_left < 0:
            raise ValueError("too large")
        if kind is str:
            value = self._test_folder.sub(".", value)
        if kind in (str, bytes) and len(value) > LONGEST_TEXT:
            raise ValueError("too long")
        if (
            value is None
            or kind in (bool, int, str, bytes)
            or (kind is float and math.isfinite(value))
        ):
            return {"literal": repr(value)}
        if kind in CONTAINERS:
            items = sorted(value, key=repr) if kind in (set, frozenset) else value
            return {"container": kind.__name__, "items": list(map(self._recipe, items))}
        if kind is dict:
            return {"container": "dict", "items": list(map(self._recipe, value.items()))}
        return self._library_value(value) or self._project_value(value)

    def _library_value(self, value: Any) -> Json | None:
        kind = type(value)
        home, name = kind.__module__.partition(".")[0], kind.__name__
        if isinstance(value, enum.Enum):
            return {"class": _address(kind), "rest": f"[{value.name!r}]"}
        if home == "datetime" and hasattr(value, "isoformat"):
            return {"class": [home, name, ""], "moment": value.isoformat()}
        if home == "datetime" and name == "timedelta":
            rest = f"(seconds={value.total_seconds()})"
        elif home in ("decimal", "fractions", "uuid"):
            rest = f"({str(value)!r})"
        elif home == "pathlib":
            name, rest = "Path", f"({self._test_folder.sub('.', str(value))!r})"
        elif kind.__module__ == "unittest.mock" and name in MOCKS:
            home, rest = "unittest.mock", "()"
        else:
            return None
        return {"class": [home, name, ""], "rest": rest}

    def _project_value(self, value: Any) -> Json:
        kind: Any = type(value)
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(kind) if field.init]
        elif hasattr(kind, "model_fields"):
            names = sorted(value.model_fields_set)
        elif hasattr(kind, "_fields"):
            names = list(kind._fields)
        elif not any({"__init__", "__new__"} & {*vars(base)} for base in kind.__mro__[:-1]):
            names = []
        elif recipe := self._constructed[id(value)][1]:
            return recipe
        else:
            raise ValueError("made from something that cannot be made again")
        return self._object(value, {name: getattr(value, name) for name in names})

    def _object(self, value: Any, given: Json) -> Json:
        arguments = {name: self._recipe(each) for name, each in given.items()}
        return {"class": _address(type(value)), "arguments": arguments}


def _address(kind: type) -> list[str]:
    """Its module, its qualified name and its file."""
    if "<locals>" in kind.__qualname__:
        raise ValueError("a local class")
    return [kind.__module__, kind.__qualname__, sys.modules[kind.__module__].__file__ or ""]


def _passed(frame: FrameType) -> Json:
    given = inspect.getargvalues(frame)
    names = [*given.args, given.varargs, given.keywords]
    return {name: given.locals[name] for name in names if name in given.locals}
