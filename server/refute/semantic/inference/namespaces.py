"""Which class holds a name: in its body, or by what its methods assign to `self`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.inference import (
    hierarchy,
    type_forms,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    NEVER,
    NONE,
    Instance,
    Type,
    Value,
)
from refute.syntax import terms as t
from refute.syntax.terms import last_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope
if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

NOT_IMPLEMENTED = ("types.NotImplementedType", "builtins.NotImplementedType")


def receivers(values: Type) -> Type:
    """Without None and sentinels, which working code rules out in ways that are not followed."""
    if len(values) == 1:
        return NEVER if _is_placeholder(values[0]) else values
    return tuple([value for value in values if not _is_placeholder(value)])


def _is_placeholder(value: Value) -> bool:
    if type(value) is Instance:
        name = value.cls.qualified
        return name in NOT_IMPLEMENTED or (value.exact and name == "builtins.object")
    return value is NONE or value is type_forms.ELLIPSIS


def holder_of(at: Frame, order: list[Class], name: str) -> Class | None:
    """The first class that has `name` in its own namespace."""
    for cls in order:
        if type(cls) is LiveClass:
            if name in cls.table["members"]:
                return cls
        elif name in hierarchy.home(at, cls).scope.unit.final:
            return cls
    return None


def is_set_by_library(at: Frame, value: Value, name: str) -> bool:
    """Whether assigning runs a library's own code, whose getter then says what is there."""
    holder = type(value) is Instance and holder_of(at, hierarchy.mro(at, value.cls), name)
    if type(holder) is not LiveClass or not at.env.installed.has(holder.package):
        return False
    entry = holder.table["members"][name]
    is_descriptor = entry["kind"] == "descriptor" and entry.get("path", [""])[0] != "types"
    library = at.env.library(holder.package) if name == "__setitem__" else None
    return is_descriptor or bool(library and library.converts_items)


def states(at: Frame, cls: SourceClass, name: str) -> bool:
    unit = hierarchy.home(at, cls).scope.unit
    return name in unit.final or name in unit.fields


def after(order: list[hierarchy.Listed], cls: Class | None) -> list[hierarchy.Listed]:
    if cls is None:
        return order
    for place, each in enumerate(order):
        if each is cls or (cls.package and each.qualified == cls.qualified) or each is cls.live:
            return order[place + 1 :]
    return []


def self_stores(at: Frame, cls: SourceClass, name: str) -> list[tuple[Scope, t.Ref]]:
    """What the methods of `cls` itself assign to this attribute of their receiver."""
    frame = hierarchy.home(at, cls)
    if name not in cls.scope.body.stored:
        return []
    return frame.remember(("stores", name), [], _self_stores, frame, name)


def _self_stores(frame: Frame, name: str) -> list[tuple[Scope, t.Ref]]:
    found = []
    for scope in frame.scope.storing(name):
        frame.visit(scope)
        stores = [store for store in scope.unit.stores if store.name == name]
        found += [(scope, s.value) for s in stores if is_receiver(scope, s.receiver, frame.scope)]
    return found


def is_receiver(scope: Scope, ref: t.Ref, cls: Scope) -> bool:
    """Whether a term is the `self` or `cls` of a method of the class `cls`."""
    match scope.unit.terms[ref]:
        case t.Argument(0):
            return scope.parent is cls and scope.function.parameters[0].kind <= t.EITHER
        case t.Name(name):
            method = scope
            while method.parent and method.parent is not cls and name not in method.unit.bound:
                method = method.parent
            first = method.function.parameters[:1] if method.is_function else ()
            return method.parent is cls and [p.name for p in first] == [name]
        case t.Merge(options):
            return any(is_receiver(scope, option, cls) for option in options if option < ref)
        case t.Suspected(inner):
            return is_receiver(scope, inner, cls)
        case t.Narrowed(inner) | t.Tested(inner) | t.NotNone(inner) | t.Loop(inner):
            return is_receiver(scope, inner, cls)
        case t.Held("self"):
            return scope.parent is cls
    return False


IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")


def method_kind(scope: Scope) -> str:
    """`instance`, `class`, or empty for a function that gets no receiver."""
    if scope.parent is None or not scope.parent.is_class:
        return ""
    definition, terms = scope.function, scope.parent.unit.terms
    names = {last_name(terms, decorator) for decorator in definition.decorators}
    if "staticmethod" in names and definition.name != "__new__":
        return ""
    is_class_method = "classmethod" in names or definition.name in IMPLICIT_CLASS_METHODS
    return "class" if is_class_method else "instance"
