"""The built-ins and standard functions whose stubs cannot say what they give."""

from __future__ import annotations

import keyword
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from refute.semantic.inference import (
    extensions,
    hierarchy,
    namespaces,
    operators,
    outside_stores,
    type_forms,
)
from refute.semantic.inference.arguments import Arguments, Lazy
from refute.semantic.inference.class_making import HARMLESS, MANAGERS
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import (
    ANY,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Partial,
    Property,
    Special,
    Super,
    Type,
    Value,
    join,
    literal,
)
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.semantic.model import Model

PACKAGES = {"abc", "asyncio", "builtins", "collections", "contextlib", "dataclasses", "functools"}
PACKAGES |= {"typing", "typing_extensions"}
NOT_FOLLOWED = ["getattr", "field", "make_dataclass", "singledispatch", "singledispatchmethod"]
NOT_FOLLOWED += ["partialmethod", "abstractproperty", "__import__"]
Handler = Callable[[Frame, Arguments], Type | None]


def _first(arguments: Arguments) -> Type:
    return arguments.get(0) or UNKNOWN


def _changed(arguments: Arguments, **changes: object) -> Type:
    functions = _first(arguments)
    return tuple(replace(f, **changes) if type(f) is Function else ANY for f in functions)  # type: ignore[arg-type]


@dataclass(unsafe_hash=True)
class Wrapping(Special):
    """A decorator that keeps a function's arguments and result, and adds attributes."""

    def result(self, model: Model, arguments: Arguments) -> Type:
        return _changed(arguments, has_wrapper=True)


def _partial(at: Frame, arguments: Arguments) -> Type:
    may_change = any(type(term) is t.Attribute and term.name == "keywords" for term in at.terms)
    if arguments.spreads or not arguments.positional or may_change:
        return UNKNOWN
    given = Arguments(arguments.positional[1:], arguments.keywords, False, arguments.unpacks)
    return (Partial(namespaces.receivers(_first(arguments)), given),)


def _cache(at: Frame, arguments: Arguments) -> Type:
    is_applied = any(
        type(value) is not Instance for value in namespaces.receivers(arguments.get(0) or ())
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
    return tuple(map(type_forms.class_of, _first(arguments))) if is_asking else UNKNOWN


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
    has_defaults = "defaults" in arguments.keywords or outside_stores.sets_defaults(at, at.file)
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
    keeps_errors = arguments.get(-1, "return_exceptions") is not None
    errors = (Instance(at.env.live_class("builtins", "Exception"), False),) * keeps_errors

    def outcome(awaitable: Lazy) -> Type:
        found = at.each(namespaces.receivers(awaitable()), operators.result_of_await)
        return join([found or UNKNOWN, errors])

    if arguments.spread_item:
        results.args = (outcome(arguments.spread_item),)
    elif not arguments.spreads:
        results.items = tuple(map(outcome, arguments.positional))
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
    "deprecated": lambda at, arguments: (Wrapping(),),
    "update_wrapper": lambda at, arguments: _changed(arguments, has_wrapper=True),
    "lru_cache": _cache,
    "cache": _cache,
    "partial": _partial,
    "namedtuple": _named_tuple,
    "gather": _gather,
    **{name: _managing(name) for name in MANAGERS},
    **dict.fromkeys(HARMLESS - {"deprecated"}, lambda at, arguments: _first(arguments)),
    **dict.fromkeys(NOT_FOLLOWED, lambda at, arguments: UNKNOWN),
}


def result(at: Frame, callee: Value, arguments: Arguments) -> Type | None:
    """None for any other callee."""
    if type(callee) is LiveFunction and isinstance(callee.holder, str):
        name, package = callee.name, extensions.package_of(callee)
    elif type(callee) is ClassObject and not callee.is_alias:
        name, package = callee.cls.name, callee.cls.package
    else:
        return None
    return HANDLERS[name](at, arguments) if name in HANDLERS and package in PACKAGES else None
