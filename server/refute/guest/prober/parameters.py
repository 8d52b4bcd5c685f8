"""A function's parameters as JSON, from which refute can draw arguments."""

from __future__ import annotations

import collections
import collections.abc as abc
import dataclasses
import enum
import inspect
import os
import pathlib
import sys
import typing
from typing import Any, Callable

from .hints import (
    ANY,
    LITERAL,
    MOCK,
    UNION,
    UNKNOWN,
    VARIABLE,
    Hint,
    annotate,
    keys_of,
    namespace_of,
    parse,
    signature,
)
from .preparing import preparers
from .request_handlers import handler_shape, is_handler
from .spelling import Names

Json = dict[str, Any]
SCALARS = {bool: "bool", int: "int", float: "float", str: "str", bytes: "bytes", type(None): "none"}
# What to pass for a protocol of the standard library.
STAND_INS: dict[Any, type] = {
    typing.SupportsInt: int,
    typing.SupportsIndex: int,
    abc.Hashable: int,
    typing.SupportsFloat: float,
    os.PathLike: pathlib.Path,
}
# By name, so that none of these modules is imported for nothing.
LIBRARY_SCALARS = {
    "datetime": ("date", "datetime", "time", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "uuid": ("UUID",),
    "pathlib": ("Path", "PurePath", "PurePosixPath"),
}
CONTAINERS: dict[Any, str] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Collection], "list"),
    **dict.fromkeys([abc.Iterable, abc.Reversible, abc.Iterator, collections.deque], "list"),
    **dict.fromkeys([abc.Generator, abc.AsyncIterator, abc.AsyncGenerator], "list"),
    **dict.fromkeys([dict, abc.Mapping, abc.MutableMapping], "dict"),
    **dict.fromkeys([collections.OrderedDict, collections.Counter], "dict"),
    **dict.fromkeys([set, abc.Set, abc.MutableSet], "set"),
    frozenset: "frozenset",
    tuple: "tuple",
}
# What turns a list or dict into the real thing.
CONVERTERS: dict[Any, tuple[str, str]] = {
    abc.Iterator: ("builtins", "iter"),
    collections.deque: ("collections", "deque"),
    collections.OrderedDict: ("collections", "OrderedDict"),
    collections.Counter: ("collections", "Counter"),
}
RESULTS_ONLY = (abc.Generator, abc.AsyncIterator, abc.AsyncGenerator)
DEEPEST_OBJECT = 3
MOST_COLUMNS = 12
MOST_CLASSES = 4
COLUMN = "[1.0, 4.0, 2.0]"


class Describer:
    def __init__(self, names: Names, is_project_file: Callable[[str], bool]) -> None:
        self._names = names
        self._is_project_file = is_project_file
        self.constants: list[str] = []
        """The literals of the function that is being described."""

    def parameters(
        self, owner: Any, within: tuple[type, ...] = (), implied: dict[str, Hint] | None = None
    ) -> list[Json]:
        """Of a function, or of a class that is being built inside the classes `within`.

        `implied` holds the hints that a framework's decorators give.
        """
        names = namespace_of(owner)
        described = []
        for parameter in signature(owner).parameters.values():
            hint = parse(parameter.annotation, names)
            # A model checks its own constraints, so a value that breaks one is never built.
            hint.opaque = hint.opaque and not hasattr(owner, "model_fields")
            default = parameter.default
            if _is_marker(default) and inspect.isfunction(owner):
                # The framework would replace it, so a direct call has to pass a value.
                hint, default = annotate(hint, [default]), parameter.empty
            if within and type(default) in (int, float) and default > 0 and not hint.limits:
                hint.limits["gt"] = 0  # nobody sets an object's rate, size or time-out to nothing
            is_needed = default is parameter.empty and not parameter.kind.name.startswith("VAR")
            if (within or implied) and is_needed and parameter.annotation is parameter.empty:
                # A mock will do for what builds an argument, and for a framework's context.
                hint = (implied or {}).get(parameter.name, Hint(MOCK))
            shape = self.shape(hint, within, is_outermost=True)
            if is_needed and hint.origin is UNKNOWN and not hint.opaque:
                shape = {**self.shape(_guess(names), within, is_outermost=True), "is_guessed": True}
            described.append(
                {
                    "name": parameter.name,
                    "passing": parameter.kind.name.lower(),
                    "optional": default is not parameter.empty,
                    "default": default if type(default) in (int, float) else None,
                    "shown_default": repr(default) if type(default) in SCALARS else "",
                    "notes": hint.notes,
                    "shape": shape,
                }
            )
        return described

    def receiver(self, owner: type) -> Json:
        shape = self.shape(Hint(owner))
        shape = shape["items"][0] if shape["kind"] == "union" else shape
        return _unbuildable(owner) if shape["kind"] == "mock" else shape

    def steps(self, owner: type, method: Any) -> list[Json]:
        return [self._step(owner, *each) for each in preparers(owner, method).items()]

    def _step(self, owner: type, name: str, method: Any) -> Json:
        """A call of a method of `it`, as if that built an object."""
        fields = self.parameters(method, (owner,))[1:]
        call = {"kind": "object", "maker": f"it.{name}", "fields": fields, "doc": _own_doc(method)}
        if not inspect.iscoroutinefunction(method):
            return call
        awaited = {"name": "main", "passing": "positional_only", "optional": False, "shape": call}
        return {"kind": "object", "maker": f"{self._names.of('asyncio')}.run", "fields": [awaited]}

    def result(self, hint: Hint) -> Json:
        if hint.origin is ANY:
            return {"kind": ANY}
        if hint.origin in RESULTS_ONLY:
            hint = dataclasses.replace(hint, origin=list)
        return self.shape(hint, (object,) * DEEPEST_OBJECT, is_outermost=True)

    def shape(self, hint: Hint, within: tuple[type, ...] = (), is_outermost: bool = False) -> Json:
        limits = hint.limits
        if hint.opaque or any(type(limit) not in (int, float) for limit in limits.values()):
            return _unknown("its `Annotated` constraint cannot be read")
        return {**self._bare_shape(hint, within, is_outermost), "limits": limits}

    def _bare_shape(self, hint: Hint, within: tuple[type, ...], is_outermost: bool) -> Json:
        origin = hint.origin
        if origin is UNION:
            return {
                "kind": "union",
                "items": [
                    self.shape(each, within, is_outermost and each.origin is ANY)
                    for each in hint.args
                ],
            }
        if origin is LITERAL:
            return self._choice(hint.values)
        if origin is VARIABLE and hint.args:
            # One type throughout, or two arguments of the same variable could disagree.
            first = hint.args[0]
            return self.shape(first.args[0] if first.origin is UNION else first, within)
        if origin is MOCK:
            return self._mock()
        if origin is ANY and is_outermost:
            return {**self._mock(), "kind": ANY}  # It may be data, or an object with methods.
        if origin in (ANY, VARIABLE):
            return {"kind": origin}
        if not isinstance(origin, type):
            return _unknown("its hint cannot be resolved")
        origin = STAND_INS.get(origin, origin)
        if origin in SCALARS:
            return {"kind": SCALARS[origin]}
        if origin is type:
            return self._class_of(hint.args[0] if hint.args else Hint(ANY))
        if origin.__name__ == "Callable":
            return self._mock()
        if origin.__module__ == "builtins" and issubclass(origin, BaseException):
            return {
                "kind": "choice",
                "choices": [f"{origin.__name__}({text})" for text in ("", "'a'")],
            }
        library = origin.__module__.partition(".")[0]
        if origin.__name__ in LIBRARY_SCALARS.get(library, ()):
            kind = "path" if library == "pathlib" else origin.__name__.lower()
            return {"kind": kind, "maker": self._names.of(library, origin.__name__)}
        is_makeable = origin not in RESULTS_ONLY and (is_outermost or origin not in CONVERTERS)
        if origin in CONTAINERS and is_makeable:
            return self._container(hint, within)
        try:
            return self._instance(origin, within)
        except (ValueError, TypeError, AttributeError, ImportError, NameError):
            return self._mock_of(origin)

    def _class_of(self, hint: Hint) -> Json:
        """For `type[Model]`: the project's classes of that kind, else a mock."""
        while hint.origin in (VARIABLE, UNION) and hint.args:
            hint = hint.args[0]
        family = [hint.origin] if isinstance(hint.origin, type) else []
        for each in family:
            family += type.__subclasses__(each)
        own = [each for each in family if self._is_own(each) and not inspect.isabstract(each)]
        names = [self._names.of(c.__module__, c.__qualname__) for c in own[:MOST_CLASSES]]
        # A base often leaves it to its subclasses to supply what the function reads.
        return {"kind": "choice", "choices": names, "is_guessed": True} if names else self._mock()

    def _mock_of(self, origin: type) -> Json:
        """An array or a frame is what a function works on, so a mock of one would test nothing."""
        if origin.__name__ in ("DataFrame", "Series", "ndarray"):
            return {"kind": "choice", "choices": self._arrays(origin), "is_guessed": True}
        is_data = hasattr(origin, "__array__") or origin.__module__ in ("builtins", abc.__name__)
        return _unbuildable(origin) if is_data else self._mock()

    def _arrays(self, origin: type) -> list[str]:
        """A frame has a column for each word that the function mentions."""
        if origin.__name__ == "ndarray":
            maker = self._names.of("numpy", "array")
            return [f"{maker}({COLUMN})", f"{maker}([{COLUMN}] * 3)"]
        maker = self._names.of(origin.__module__.partition(".")[0], origin.__name__)
        words = [each for each in self.constants if each[1:-1].replace(" ", "_").isidentifier()]
        columns = f"dict.fromkeys([{', '.join(words[:MOST_COLUMNS]) or repr('a')}], {COLUMN})"
        return [f"{maker}({COLUMN if origin.__name__ == 'Series' else columns})"]

    def _mock(self) -> Json:
        return {"kind": "mock", "maker": self._names.of("unittest.mock", "MagicMock")}

    def _container(self, hint: Hint, within: tuple[type, ...]) -> Json:
        kind = CONTAINERS[hint.origin]
        items = [self.shape(each, within) for each in hint.args]
        if kind == "tuple" and not hint.variadic:
            return {"kind": "fixed", "items": items}
        if hint.origin is collections.Counter:
            items = [*(items or [{"kind": "str"}]), {"kind": "int", "limits": {"ge": 1}}]
        items = items or [{"kind": "str"}] * (kind == "dict") + [{"kind": ANY}]
        converter = CONVERTERS.get(hint.origin)
        maker = self._names.of(*converter) if converter else ""
        return {"kind": kind, "items": items, "maker": maker}

    def _choice(self, values: Any) -> Json:
        def spelled(value: Any) -> str:
            if not isinstance(value, enum.Enum):
                return repr(value)
            owner = self._names.of(type(value).__module__, type(value).__qualname__)
            return (
                f"{owner}.{value.name}" if value.name.isidentifier() else f"{owner}[{value.name!r}]"
            )

        choices = [spelled(value) for value in values]
        return {"kind": "choice", "choices": choices} if choices else _unknown("it has no values")

    def _instance(self, origin: type, within: tuple[type, ...]) -> Json:
        if issubclass(origin, enum.Enum):
            return self._choice(list(origin))
        if len(within) >= DEEPEST_OBJECT:
            return {"kind": "end"}
        keys = keys_of(origin)
        if keys is not None:
            inside = (*within, origin)
            fields = [
                {"name": key, "optional": hint.optional, "shape": self.shape(hint, inside)}
                for key, hint in keys.items()
            ]
            return {"kind": "record", "fields": fields, "doc": _own_doc(origin)}
        if not self._is_buildable(origin):
            return self._mock_of(origin)
        if is_handler(origin):
            return handler_shape(origin, self._names)
        built: Json = {
            "kind": "object",
            "maker": self._names.of(origin.__module__, origin.__qualname__),
            "fields": self.parameters(origin, (*within, origin)),
            "doc": "\n\n".join(map(_own_doc, [origin, vars(origin).get("__init__")])),
        }
        # A row of an ORM is built empty, so a mock gets further.
        passing = [each["passing"] for each in built["fields"]]
        is_protocol = any(getattr(base, "_is_protocol", False) for base in origin.__mro__)
        built["is_guessed"] = passing == ["var_positional", "var_keyword"] and not is_protocol
        is_hollow = built["is_guessed"] or passing == ["var_keyword"]
        return {"kind": "union", "items": [built, self._mock()]} if is_hollow else built

    def _is_buildable(self, origin: type) -> bool:
        """A library's class with no arguments, such as an empty DataFrame, is no meant input."""
        if inspect.isabstract(origin) or getattr(origin, "_is_protocol", False):
            return False
        marks = ("__dataclass_fields__", "__attrs_attrs__", "model_fields", "_fields")
        if any(hasattr(origin, mark) for mark in marks):
            return True
        return self._is_own(origin)

    def _is_own(self, origin: type) -> bool:
        file = getattr(sys.modules.get(origin.__module__), "__file__", None)
        return bool(file and self._is_project_file(file)) and "<" not in origin.__qualname__


def _guess(names: dict[str, Any]) -> Hint:
    """For a parameter that has no hint, in a module with these names."""
    options, pandas = [Hint(ANY), Hint(list, [Hint(int)])], sys.modules.get("pandas")
    if pandas and any(each is pandas for each in names.values()):
        options.append(Hint(pandas.DataFrame))
    return Hint(UNION, options)


def _is_marker(default: Any) -> bool:
    """Such as FastAPI's `Query(1)`, Typer's `Option(1)` or pydantic's `Field(1)`."""
    return type(default).__module__.partition(".")[0] in ("fastapi", "typer", "pydantic")


def _own_doc(owner: Any) -> str:
    """Not the signature that `dataclass` and `NamedTuple` put there, nor a generated note."""
    doc = owner and owner.__doc__
    if not isinstance(doc, str) or doc.startswith((f"{owner.__name__}(", "Method generated")):
        return ""
    return inspect.cleandoc(doc)


def _unbuildable(origin: type) -> Json:
    return _unknown(f"`{origin.__name__}` is not a class that refute can build")


def _unknown(reason: str) -> Json:
    return {"kind": "unknown", "reason": reason}
