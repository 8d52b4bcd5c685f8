"""What an attribute of a value is. Whether it exists at all is for the verdicts to say."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from refute.names import libraries
from refute.names.inference import (
    calls,
    evaluate,
    forms,
    generics,
    hierarchy,
    live,
    modules,
    outside,
    overrides,
    passing,
    records,
    traits,
)
from refute.names.inference.arguments import Arguments
from refute.names.inference.classes import Class, LiveClass, SourceClass
from refute.names.inference.frames import SCEPTICAL, TRUSTING, Frame
from refute.names.inference.values import (
    NEVER,
    NONE,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Packed,
    Property,
    Special,
    Super,
    Type,
    Value,
    join,
    known,
    unspecific,
    without_contents,
)
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.names.inference.files import Scope

Receiver = Instance | ClassObject
PLACEHOLDERS = ("builtins.object", "types.NotImplementedType", "builtins.NotImplementedType")


def receivers(values: Type) -> Type:
    """Without None and sentinels, which working code rules out in ways that are not followed."""
    if len(values) == 1:
        return NEVER if _is_placeholder(values[0]) else values
    return tuple([value for value in values if not _is_placeholder(value)])


def _is_placeholder(value: Value) -> bool:
    if type(value) is Instance:
        return value.exact and value.cls.qualified in PLACEHOLDERS
    return value is NONE or value is forms.ELLIPSIS


def member(at: Frame, value: Value, name: str) -> Type:
    if type(value) is Module:
        return modules.member(at, value, name)
    if type(value) is Instance or type(value) is ClassObject:
        if name == "__class__":
            return (forms.class_of(value),)
        if name == "__annotations__":
            return at.env.instance("dict")
        found = libraries.member(at, value, name)
        found = lookup(at, value, name) if found is None else found
        if at.mode == SCEPTICAL:
            found = join([found, overrides.overriding(at, value, name)])
        if at.doubts:
            found = join([found, outside.assigned(at, value, name, found)])
        return found
    if type(value) is Super:
        found = lookup(at, value.receiver, name, value.after)
        return join([found, overrides.cooperating(at, value, name)]) if at.doubts else found
    if isinstance(value, Special):
        return value.member(at, name)
    if name in ("__name__", "__qualname__") and type(value) is not Packed:
        return at.env.instance("str")
    return UNKNOWN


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
    return is_descriptor or (name == "__setitem__" and holder.package == "pandas")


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


def lookup(at: Frame, value: Receiver, name: str, skipped: Class | None = None) -> Type:
    """The attribute as this very class has it, starting after `skipped` for `super()`."""
    order = after(hierarchy.mro(at, value.cls), skipped)
    holder = holder_of(at, order, name)
    if not value.cls.package and _hidden_by_unknown_base(at, order, holder):
        return UNKNOWN
    if name in ("__init__", "__new__") and _is_written_for_it(at, order, holder):
        return UNKNOWN
    if type(holder) is LiveClass:
        entry = holder.table["members"][name]
        if entry["kind"] in ("function", "class"):
            found = _bound(at, live.value_of(at, entry, holder, name), value)
            own = [cls for cls in order if type(cls) is SourceClass]
            return join([found, *_stored(at, own, name)]) if own and not skipped else found
    if holder is None and type(value) is ClassObject and (found := _of_metaclass(at, value, name)):
        return found
    stated = after(hierarchy.static_mro(at, value.cls), skipped and skipped.static)
    found = _stated(at, value, stated, name)
    if type(holder) is LiveClass:
        return _checked_against(at, holder, name, found)
    # In a union, a class that lacks the attribute adds nothing to what it may be.
    is_absent = holder is None and type(value) is Instance and bool(order)
    return found or (NEVER if is_absent and not traits.openness(at, value.cls) else UNKNOWN)


def _is_written_for_it(at: Frame, order: list[Class], holder: Class | None) -> bool:
    """Whether a class before `holder` may get a constructor that its body does not show."""
    before = [
        cls for cls in order[: order.index(holder) if holder else None] if type(cls) is SourceClass
    ]
    return any(records.record_of(at, cls) or traits.other_decorators(at, cls) for cls in before)


def _hidden_by_unknown_base(at: Frame, order: list[Class], holder: Class | None) -> bool:
    if hierarchy.is_complete(order):
        return False
    before = order[: order.index(holder)] if holder else None
    return before is None or any(
        type(cls) is SourceClass and not hierarchy.is_complete(hierarchy.mro(at, cls))
        for cls in before
    )


def _checked_against(at: Frame, holder: LiveClass, name: str, found: Type) -> Type:
    entry = holder.table["members"][name]
    if entry["kind"] == "value" and not any(type(v) is Instance and v.basis for v in found):
        actual = live.value_of(at, entry, holder, name)
        is_member = type(actual[0]) is Instance and actual[0].cls.live is holder
        return actual if is_member else join([found, actual]) if found else UNKNOWN
    if entry.get("path") == ["enum", "property"] and holder.package != "enum":
        # Python 3.11 keeps each member of an Enum behind a descriptor.
        return (Instance(holder),) if name.isupper() else UNKNOWN
    if any(type(each) is Function for each in found):
        # The source shows a function, but a decorator has made something else of it.
        return UNKNOWN
    return found or UNKNOWN


def _of_metaclass(at: Frame, value: ClassObject, name: str) -> Type:
    metaclass = traits.metaclass(at, value.cls)
    if metaclass is None or not holder_of(at, hierarchy.mro(at, metaclass), name):
        return NEVER
    found = lookup(at, Instance(metaclass, value.exact), name)
    functions = (Function, LiveFunction)
    return tuple(
        replace(v, receiver=value)
        if isinstance(v, functions) and type(v.receiver) is Instance
        else v
        for v in found
    )


def _stated(at: Frame, value: Receiver, order: list[SourceClass], name: str) -> Type:
    level: Type | None = None
    stored: list[Type] = []
    for cls in order:
        frame = at.visit(cls.scope)
        unit = frame.scope.unit
        if level is None and name in unit.final and name not in unit.fields:
            level = _class_level(at, value, cls, frame.value(unit.final[name]), name)
            if _is_data_descriptor(at, frame.value(unit.final[name])):
                return level
        stores = self_stores(at, cls, name) if not cls.scope.file.is_stub else []
        places = [(cls.scope, unit.fields[name])] if name in unit.fields else []
        for scope, ref in places + stores:
            if type(term := scope.unit.terms[ref]) is t.Declared:
                found = _annotated(at, value, cls, scope, term, name)
                if at.doubts:
                    actual = known(join(_stored(at.in_mode(TRUSTING), order, name)))
                    found = join([found, passing.other_than(at, found, actual)])
                return join([found, level, *stored]) if level and not _is_data(level) else found
        stored += [_stored_value(at, scope, ref) for scope, ref in stores]
    if stored and traits.converts(at, value.cls):
        return UNKNOWN
    found = join([level or NEVER, *stored])
    if at.doubts and _is_data(found) and outside.may_be_replaced(at, value, name):
        return UNKNOWN
    return found


def _is_data(values: Type) -> bool:
    return all(value is NONE or type(value) in (Instance, ClassObject) for value in values)


def _annotated(
    at: Frame, value: Receiver, cls: SourceClass, scope: Scope, term: t.Declared, name: str
) -> Type:
    frame = at.visit(scope)
    if evaluate.is_bare(frame, term):
        return _class_level(at, value, cls, frame.value(term.value), name)
    made = frame.terms[max(term.value, t.UNKNOWN)]
    if type(made) is t.Call and "converter" in dict(made.keywords):
        return UNKNOWN  # the annotation may be that of what it converts
    instance = value if type(value) is Instance else Instance(value.cls, value.exact)
    solution = (generics.seen_as(at, instance, cls) or {}) | {"Self": (unspecific(instance),)}
    basis = f"the annotation of `{cls.name}.{name}`"
    found = forms.instances(at, frame.value(term.annotation), solution, basis)
    if scope is not cls.scope:
        return found
    if term.value != t.NOTHING and not scope.file.is_stub:
        # A descriptor is often annotated as what it gives, which holds only for instances.
        written = frame.value(term.value) if type(value) is ClassObject else NEVER
        if known(written) != written or any(_has(at, each, "__get__") for each in written):
            return UNKNOWN
    elif type(value) is ClassObject and traits.has_own_machinery(at, value.cls):
        return UNKNOWN
    return join([_described(at, each, value) for each in found])


def _class_level(at: Frame, value: Receiver, cls: SourceClass, found: Type, name: str) -> Type:
    if not all(type(each) in (Function, LiveFunction, Property) for each in found):
        if name[0] != "_" and hierarchy.inherits(at, cls, "enum.Enum"):
            return (Instance(cls),)
        if not cls.package and traits.has_own_machinery(at, value.cls):
            return UNKNOWN
    return _bound(at, without_contents(tuple(map(unspecific, found))), value)


def _is_data_descriptor(at: Frame, values: Type) -> bool:
    return any(type(value) is Property or _has(at, value, "__set__") for value in values)


def _has(at: Frame, value: Value, method: str) -> bool:
    if type(value) is not Instance or value.cls.package in ("builtins", "typing", "collections"):
        return False
    if holder_of(at, hierarchy.mro(at, value.cls), method):
        return True
    return any(states(at, cls, method) for cls in hierarchy.static_mro(at, value.cls))


def _bound(at: Frame, values: Type, receiver: Receiver) -> Type:
    return join([_bind(at, value, receiver) for value in values])


def _bind(at: Frame, value: Value, receiver: Receiver) -> Type:
    if type(value) is Function or type(value) is LiveFunction:
        if value.receiver is not None or not value.binds:
            return (value,)
        is_instance = type(receiver) is Instance
        if value.binds == "class":
            return (value.bound_to(forms.class_of(receiver) if is_instance else receiver),)
        return (value.bound_to(receiver) if is_instance else value,)
    if type(value) is Property:
        if type(receiver) is not Instance:
            return UNKNOWN
        return at.each(value.getter, calls.result, Arguments.of((receiver,))) or UNKNOWN
    return _described(at, value, receiver)


def _described(at: Frame, value: Value, receiver: Receiver) -> Type:
    """What a descriptor gives; any other value as it is."""
    if type(value) is Instance and value.cls.name in ("property", "classmethod", "staticmethod"):
        return UNKNOWN
    if not _has(at, value, "__get__"):
        if type(value) is not Instance or value.cls.package:
            return (value,)
        return (value,) if hierarchy.is_complete(hierarchy.mro(at, value.cls)) else UNKNOWN
    if type(receiver) is Instance:
        arguments = Arguments.of((receiver,), (forms.class_of(receiver),))
    else:
        arguments = Arguments.of((NONE,), (receiver,))
    return calls.method_result(at, value, "__get__", arguments) or UNKNOWN


def _stored(at: Frame, order: list[SourceClass], name: str) -> list[Type]:
    stores = [store for cls in order if not cls.package for store in self_stores(at, cls, name)]
    return [_stored_value(at, scope, ref) for scope, ref in stores]


def _stored_value(at: Frame, scope: Scope, ref: t.Ref) -> Type:
    return without_contents(tuple(map(unspecific, at.visit(scope).value(ref))))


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
