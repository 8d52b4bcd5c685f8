"""The built-ins and standard functions whose stubs cannot say what they give."""

from __future__ import annotations

import keyword
from collections.abc import Callable
from dataclasses import dataclass, replace

from refute.finding import Kind
from refute.names.inference import calls, forms, hierarchy, members, operators, outside, records
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.classes import SourceClass
from refute.names.inference.decorators import HARMLESS, MANAGERS
from refute.names.inference.frames import Frame, only
from refute.names.inference.values import (
    ANY,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Property,
    Special,
    Super,
    Type,
    Value,
    join,
    literal,
)
from refute.names.libraries.library import Library
from refute.names.verdicts import labels, signatures
from refute.syntax import terms as t

WITH_PARTIAL = "This counts the arguments that were given to `partial`."
REPLACERS = ("dataclasses.replace", "attr._make.evolve", "attr._funcs.evolve")
Handler = Callable[[Frame, Arguments], Type | None]


def _first(arguments: Arguments) -> Type:
    return arguments.get(0) or UNKNOWN


def _changed(arguments: Arguments, **changes: object) -> Type:
    functions = _first(arguments)
    return tuple(replace(f, **changes) if type(f) is Function else ANY for f in functions)  # type: ignore[arg-type]


@dataclass(unsafe_hash=True)
class Wrapping(Special):
    """A decorator that keeps a function's arguments and result, and adds attributes."""

    def result(self, at: Frame, arguments: Arguments) -> Type:
        return _changed(arguments, has_wrapper=True)


@dataclass(unsafe_hash=True)
class Partial(Special):
    callees: Type
    given: Arguments

    def _with(self, arguments: Arguments) -> Arguments:
        given = self.given
        return Arguments(
            given.positional + arguments.positional,
            given.keywords | arguments.keywords,
            arguments.spreads,
            given.unpacks or arguments.unpacks,
        )

    def result(self, at: Frame, arguments: Arguments) -> Type:
        return at.each(self.callees, calls.result, self._with(arguments))

    def refusal(self, at: Frame, arguments: Arguments) -> Refusal | bool:
        found = signatures.judge(at, self.callees, self._with(arguments))
        if not isinstance(found, Refusal) or found.keyword in arguments.keywords:
            return found
        return replace(found, mismatch=None, evidence=(*found.evidence, WITH_PARTIAL))


def _partial(at: Frame, arguments: Arguments) -> Type:
    if arguments.spreads or not arguments.positional:
        return UNKNOWN
    given = Arguments(arguments.positional[1:], arguments.keywords, False, arguments.unpacks)
    return (Partial(members.receivers(_first(arguments)), given),)


def _cache(at: Frame, arguments: Arguments) -> Type:
    is_applied = any(
        type(value) is not Instance for value in members.receivers(arguments.get(0) or ())
    )
    return _changed(arguments, has_wrapper=True) if is_applied else (Wrapping(),)


def _super(at: Frame, arguments: Arguments) -> Type:
    at, scope = at.real, at.scope
    if len(arguments.positional) == 2:
        start, receivers = only(arguments.positional[0]()), arguments.positional[1]()
        cls = start.cls if type(start) is ClassObject and start.exact else None
    elif scope.parent and scope.parent.is_class and scope.is_function and len(at.terms) > 1:
        cls = SourceClass.of(scope.parent)
        receivers = at.value(1) if type(at.terms[1]) is t.Argument else UNKNOWN
    else:
        return UNKNOWN
    receiver = only(receivers)
    if cls is None or not isinstance(receiver, Instance | ClassObject):
        return UNKNOWN
    # A class with no base that calls `super()` counts on being mixed with others.
    is_mixin = not receiver.exact and len(hierarchy.mro(at, cls)) <= 2
    if is_mixin and scope.is_function and scope.function.name != "__new__":
        return UNKNOWN
    return (Super(cls, receiver),) if hierarchy.derives(at, receiver.cls, cls) else UNKNOWN


def _type(at: Frame, arguments: Arguments) -> Type:
    is_asking = len(arguments.positional) == 1 and not arguments.spreads
    return tuple(map(forms.class_of, _first(arguments))) if is_asking else UNKNOWN


def _named_tuple(at: Frame, arguments: Arguments) -> Type:
    name, fields = (
        literal(_first(arguments)),
        _texts(at, arguments.get(1, "field_names") or UNKNOWN),
    )
    if (
        not isinstance(name, str)
        or not fields
        or arguments.keywords.keys() - {"defaults", "module"}
    ):
        return UNKNOWN
    if not all(word.isidentifier() and not keyword.iskeyword(word) for word in (name, *fields)):
        return UNKNOWN
    has_defaults = "defaults" in arguments.keywords or outside.sets_defaults(at, at.file)
    default = " = ..." if has_defaults else ""
    body = "".join(f"    {field}: Any{default}\n" for field in fields)
    file = at.env.made(
        f"from typing import Any, NamedTuple\nclass {name}(NamedTuple):\n{body}", "_"
    )
    return (ClassObject(SourceClass.of(file.scope.child(0))),)


def _texts(at: Frame, names: Type) -> list[str]:
    one = only(names)
    if type(one) is Instance and isinstance(one.literal, str):
        return one.literal.replace(",", " ").split()
    items = [literal(item) for item in one.items or ()] if type(one) is Instance else []
    return (
        [item for item in items if isinstance(item, str)]
        if all(isinstance(i, str) for i in items)
        else []
    )


def _gather(at: Frame, arguments: Arguments) -> Type:
    """Its stub says that it gives a tuple, so as to tell the items apart. It gives a list."""
    results = Instance(at.env.live_class("builtins", "list"))
    if not arguments.spreads and not arguments.keywords and not arguments.unpacks:
        awaitables = [members.receivers(each()) for each in arguments.positional]
        results.items = tuple(at.each(each, operators.result_of_await) for each in awaitables)
        results.args = (join(results.items) or UNKNOWN,)
    return (Instance(at.env.live_class("asyncio", "Future"), False, ((results,),)),)


def _managing(name: str) -> Handler:
    return lambda at, arguments: _changed(arguments, manages=MANAGERS[name], has_wrapper=True)


HANDLERS: dict[str, Handler] = {
    "super": _super,
    "type": _type,
    "property": lambda at, arguments: (Property(arguments.get(0, "fget") or UNKNOWN),),
    "cached_property": lambda at, arguments: (Property(_first(arguments)),),
    "staticmethod": lambda at, arguments: _changed(arguments, binds=""),
    "classmethod": lambda at, arguments: _changed(arguments, binds="class"),
    "wraps": lambda at, arguments: (Wrapping(),),
    "update_wrapper": lambda at, arguments: _changed(arguments, has_wrapper=True),
    "lru_cache": _cache,
    "cache": _cache,
    "partial": _partial,
    "namedtuple": _named_tuple,
    "gather": _gather,
    **{name: _managing(name) for name in MANAGERS},
    **dict.fromkeys(HARMLESS - {"deprecated"}, lambda at, arguments: _first(arguments)),
    **dict.fromkeys(
        (
            "getattr",
            "field",
            "make_dataclass",
            "singledispatch",
            "singledispatchmethod",
            "deprecated",
        ),
        lambda at, arguments: UNKNOWN,
    ),
    **dict.fromkeys(("partialmethod", "abstractproperty", "__import__"), lambda at, _: UNKNOWN),
}


def _name(callee: Value) -> str:
    if type(callee) is LiveFunction and isinstance(callee.holder, str):
        return callee.name
    return callee.cls.name if type(callee) is ClassObject and not callee.is_alias else ""


class Standard(Library):
    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        handler = HANDLERS.get(_name(callee))
        return handler(at, arguments) if handler else None

    def handed(self, at: Frame, callee: Value, keywords: tuple[str, ...]) -> Type | None:
        is_sub = type(callee) is LiveFunction and callee.name in ("sub", "subn")
        return (Instance(at.env.live_class("re", "Match")),) if is_sub else None

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not LiveFunction or callee.qualified not in REPLACERS:
            return None
        original = only(_first(arguments))
        if type(original) is not Instance or type(cls := original.cls) is not SourceClass:
            return None
        if cls.package or not records.writes_constructor(at, cls) or hierarchy.subclasses(at, cls):
            return None
        fields = [parameter[0] for parameter in records.parameters(at, cls) or ()]
        for name in arguments.keywords if fields else ():
            if name not in fields:
                problem = f"has no field `{name}` to replace"
                return Refusal(
                    Kind.KWARG, problem, name, accepted=fields, callee=labels.label(at, original)
                )
        return bool(fields)


LIBRARY = Standard()
