"""The type of an attribute as one class and its bases define it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import (
    call_sites,
    class_making,
    contents,
    enums,
    generics,
    hierarchy,
    live_values,
    namespaces,
    openness,
    outside_stores,
    record_classes,
    type_forms,
)
from refute.semantic.inference.arguments import Arguments
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    REPLACED,
    UNKNOWN,
    Basis,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Property,
    Type,
    Value,
    join,
    known,
    unspecific,
    without_contents,
)
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

Receiver = Instance | ClassObject


def lookup(at: Frame, value: Receiver, name: str, skipped: Class | None = None) -> Type:
    """The attribute as this very class has it, starting after `skipped` for `super()`."""
    order = namespaces.after(hierarchy.mro(at, value.cls), skipped)
    holder = namespaces.holder_of(at, order, name)
    if not value.cls.package and _hidden_by_unknown_base(at, order, holder):
        return UNKNOWN
    if name in ("__init__", "__new__") and _is_written_for_it(at, order, holder):
        return UNKNOWN
    if type(holder) is LiveClass:
        if holder.package == "enum" and name in ("name", "value") and type(value) is Instance:
            return enums.attribute(at, value.cls, name)
        entry = holder.table["members"][name]
        if entry["kind"] in ("function", "class"):
            found = _bound(at, live_values.value_of(at, entry, holder, name), value)
            if entry["kind"] == "class" and value.is_self and at.file.is_library:
                # A subclass may name another class there, which the library then makes.
                found = tuple(
                    replace(v, exact=False) if type(v) is ClassObject else v for v in found
                )
            own = [cls for cls in order if type(cls) is SourceClass]
            return join([found, *_stored(at, own, name)]) if own and not skipped else found
    if holder is None and type(value) is ClassObject and (found := _of_metaclass(at, value, name)):
        return found
    stated = namespaces.after(hierarchy.static_mro(at, value.cls), skipped and skipped.static)
    found = _stated(at, value, stated, name)
    if type(holder) is LiveClass:
        return _checked_against(at, holder, name, found)
    # In a union, a class that lacks the attribute adds nothing to what it may be.
    is_absent = holder is None and type(value) is Instance and bool(order)
    return found or (NEVER if is_absent and not openness.of_instances(at, value.cls) else UNKNOWN)


def _is_written_for_it(at: Frame, order: list[Class], holder: Class | None) -> bool:
    """Whether a class before `holder` may get a constructor that its body does not show."""
    before = [
        cls for cls in order[: order.index(holder) if holder else None] if type(cls) is SourceClass
    ]
    return any(
        record_classes.record_of(at, cls) or class_making.other_decorators(at, cls)
        for cls in before
    )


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
        actual = live_values.value_of(at, entry, holder, name)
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
    metaclass = class_making.metaclass(at, value.cls)
    if metaclass is None or not namespaces.holder_of(at, hierarchy.mro(at, metaclass), name):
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
        stores = namespaces.self_stores(at, cls, name) if not cls.scope.file.is_stub else []
        places = [(cls.scope, unit.fields[name])] if name in unit.fields else []
        for scope, ref in places + stores:
            if type(term := scope.unit.terms[ref]) is t.Declared:
                found = _annotated(at, value, cls, scope, term, name)
                if ANY in found and name not in unit.fields and not cls.package:
                    found = call_sites.behind_any(found, _assigned(at, order, name))
                if at.is_sceptical:
                    if any(
                        call_sites.is_mock(at.visit(s, TRUSTING), _value(s, r))
                        for s, r in places + stores
                    ):
                        return REPLACED
                    default = _stored_value(at.in_mode(TRUSTING), scope, term.value)
                    is_field = type(scope.unit.terms[max(term.value, t.UNKNOWN)]) is t.Call
                    actual = join(_stored(at.in_mode(TRUSTING), order, name))
                    actual = known(actual if is_field else join([actual, default]))
                    if not cls.package:
                        found = contents.of_attribute(at, found, cls.scope, name)
                        actual = (*actual, *_given_for_field(at, cls, name))
                    found = join([found, call_sites.other_than(at, found, actual)])
                return join([found, level, *stored]) if level and not _is_data(level) else found
        stored += [
            _of_chosen_class(at, value, cls, scope, ref) or _stored_value(at, scope, ref)
            for scope, ref in stores
        ]
    if stored and class_making.converts(at, value.cls):
        return UNKNOWN
    found = join([level or NEVER, *stored])
    if at.is_sceptical and _is_data(found) and outside_stores.may_be_replaced(at, value, name):
        return REPLACED
    return found


def _given_for_field(at: Frame, cls: SourceClass, name: str) -> Type:
    """What the project passes to a dataclass or the like, which stores it unchecked."""
    if not record_classes.record_of(at, cls):
        return NEVER
    names = [each[0] for each in record_classes.parameters(at, cls) or ()]
    found: list[Value] = []
    for caller, call in call_sites.constructions(at, cls):
        given = dict(zip(names, call.arguments, strict=False)) | dict(call.keywords)
        found += known(at.visit(caller).value(given.get(name, t.UNKNOWN)))
    return tuple(map(unspecific, found))


def _of_chosen_class(
    at: Frame, value: Receiver, cls: SourceClass, scope: Scope, ref: t.Ref
) -> Type:
    """For a library's `self.client = self.client_class()`, where a subclass names another class."""
    call = scope.unit.terms[ref]
    maker = scope.unit.terms[call.callee] if cls.package and type(call) is t.Call else None
    if type(maker) is not t.Attribute or not namespaces.is_receiver(scope, maker[0], cls.scope):
        return NEVER
    holder = namespaces.holder_of(at, hierarchy.mro(at, value.cls), maker.name)
    is_chosen = holder is not None and holder.qualified != cls.qualified
    chosen = lookup(at, value, maker.name) if is_chosen else NEVER
    made = [Instance(each.cls, exact=False) for each in chosen if type(each) is ClassObject]
    return tuple(made) if len(made) == len(chosen) else NEVER


def _value(scope: Scope, ref: t.Ref) -> t.Ref:
    return term.value if type(term := scope.unit.terms[ref]) is t.Declared else ref


def _is_data(values: Type) -> bool:
    return all(value is NONE or type(value) in (Instance, ClassObject) for value in values)


def _annotated(
    at: Frame, value: Receiver, cls: SourceClass, scope: Scope, term: t.Declared, name: str
) -> Type:
    frame = at.visit(scope)
    if type_forms.is_bare(frame, term):
        return _class_level(at, value, cls, frame.value(term.value), name)
    made = frame.terms[max(term.value, t.UNKNOWN)]
    if type(made) is t.Call and "converter" in dict(made.keywords):
        return UNKNOWN  # the annotation may be that of what it converts
    instance = value if type(value) is Instance else Instance(value.cls, value.exact)
    solution = (generics.seen_as(at, instance, cls) or {}) | {"Self": (unspecific(instance),)}
    basis = Basis(f"{cls.name}.{name}")
    found = type_forms.instances(at, frame.value(term.annotation), solution, basis)
    if scope is not cls.scope:
        return found
    if cls.package and term.value == t.NOTHING and _is_served_mapping(at, cls, name, found):
        return UNKNOWN
    if term.value != t.NOTHING and not scope.file.is_stub:
        # A descriptor is often annotated as what it gives, which holds only for instances.
        written = frame.value(term.value) if type(value) is ClassObject else NEVER
        if known(written) != written or any(_has(at, each, "__get__") for each in written):
            return UNKNOWN
    if type(value) is ClassObject and openness.has_own_machinery(at, value.cls):
        return UNKNOWN  # an ORM puts a column in the place of a field
    return join([_described(at, each, value) for each in found])


def _is_served_mapping(at: Frame, cls: SourceClass, name: str, stated: Type) -> bool:
    """A wrapper of JSON wraps what is nested too, though its annotations call that a `dict`."""
    if not any(type(v) is Instance and v.cls.qualified == "builtins.dict" for v in stated):
        return False
    order = hierarchy.mro(at, cls.live or cls)
    is_wrapper = all(namespaces.holder_of(at, order, x) for x in ("__getattr__", "__getitem__"))
    is_wrapper = is_wrapper and not namespaces.self_stores(at, cls, name)
    return is_wrapper and openness.of_instances(at, order[0]) is openness.Openness.OPEN


def _class_level(at: Frame, value: Receiver, cls: SourceClass, found: Type, name: str) -> Type:
    if not all(type(each) in (Function, LiveFunction, Property) for each in found):
        is_reserved = name[0] == "_" and (name[-1] == "_" or "__" in name)
        if not is_reserved and hierarchy.inherits(at, cls, "enum.Enum"):
            return (Instance(cls),)
        if value.is_self and any(map(_is_any_class, found)):
            return UNKNOWN  # `model = object` holds the place of a subclass's choice
        if value.is_self and all(type(each) is Instance and each.items == () for each in found):
            return at.env.instance("tuple")  # so does `()`
        if not cls.package and openness.has_own_machinery(at, value.cls):
            return UNKNOWN
    return _bound(at, without_contents(tuple(map(unspecific, found))), value)


def _is_any_class(value: Value) -> bool:
    return type(value) is ClassObject and value.cls.qualified == "builtins.object"


def _is_data_descriptor(at: Frame, values: Type) -> bool:
    return any(type(value) is Property or _has(at, value, "__set__") for value in values)


def _has(at: Frame, value: Value, method: str) -> bool:
    if type(value) is not Instance or value.cls.package in ("builtins", "typing", "collections"):
        return False
    if namespaces.holder_of(at, hierarchy.mro(at, value.cls), method):
        return True
    return any(namespaces.states(at, cls, method) for cls in hierarchy.static_mro(at, value.cls))


def _bound(at: Frame, values: Type, receiver: Receiver) -> Type:
    return join([_bind(at, value, receiver) for value in values])


def _bind(at: Frame, value: Value, receiver: Receiver) -> Type:
    if type(value) is Function or type(value) is LiveFunction:
        if value.receiver is not None or not value.binds:
            return (value,)
        is_instance = type(receiver) is Instance
        if value.binds == "class":
            return (value.bound_to(type_forms.class_of(receiver) if is_instance else receiver),)
        return (value.bound_to(receiver) if is_instance else value,)
    if type(value) is Property:
        if type(receiver) is not Instance:
            return UNKNOWN
        return at.each(value.getter, Frame.result, Arguments.of((receiver,))) or UNKNOWN
    return _described(at, value, receiver)


def _described(at: Frame, value: Value, receiver: Receiver) -> Type:
    """What a descriptor gives; any other value as it is."""
    if type(value) is Instance and value.cls.name in ("property", "classmethod", "staticmethod"):
        return UNKNOWN
    if not _has(at, value, "__get__"):
        if type(receiver) is Instance and _has(at, value, "__set__"):
            return UNKNOWN  # what it was given is read back from the instance's own dictionary
        if type(value) is not Instance or value.cls.package:
            return (value,)
        return (value,) if hierarchy.is_complete(hierarchy.mro(at, value.cls)) else UNKNOWN
    if type(receiver) is Instance:
        arguments = Arguments.of((receiver,), (type_forms.class_of(receiver),))
    else:
        arguments = Arguments.of((NONE,), (receiver,))
    return at.method_result(value, "__get__", arguments) or UNKNOWN


def _stored(at: Frame, order: list[SourceClass], name: str) -> list[Type]:
    stores = [
        store for cls in order if not cls.package for store in namespaces.self_stores(at, cls, name)
    ]
    return [_stored_value(at, scope, ref) for scope, ref in stores]


def _assigned(at: Frame, order: list[SourceClass], name: str) -> Type:
    """What methods assign, whatever they annotate it as."""
    stores = [store for cls in order for store in namespaces.self_stores(at, cls, name)]
    written = [(scope, _value(scope, ref)) for scope, ref in stores]
    return join([_stored_value(at, scope, ref) for scope, ref in written if ref != t.NOTHING])


def _stored_value(at: Frame, scope: Scope, ref: t.Ref) -> Type:
    return without_contents(tuple(map(unspecific, at.visit(scope).value(ref))))
