"""What an attribute of a value is. Whether it exists at all is for the verdicts to say."""

from __future__ import annotations

from refute.semantic.inference import (
    class_lookup,
    extensions,
    given_values,
    hierarchy,
    modules,
    outside_stores,
    overrides,
    rewrapping,
    type_forms,
)
from refute.semantic.inference.frames import SCEPTICAL, Frame
from refute.semantic.inference.values import (
    REPLACED,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    Module,
    Packed,
    Special,
    Super,
    Type,
    Value,
    join,
)

UPDATED = ("builtins.tuple", "builtins.int", "builtins.float")


def member(at: Frame, value: Value, name: str) -> Type:
    if type(value) is Module:
        return modules.member(at, value, name)
    if type(value) is Instance or type(value) is ClassObject:
        if name == "__class__":
            return (type_forms.class_of(value),)
        if name == "__annotations__":
            return at.env.instance("dict")
        if name in ("__new__", "__init__") and _is_class(at, value):
            return UNKNOWN  # the class's own come before those of its metaclass
        found = extensions.member(at, value, name)
        found = class_lookup.lookup(at, value, name) if found is None else found
        if at.mode == SCEPTICAL:
            found = join([found, overrides.overriding(at, value, name)])
        if at.is_sceptical:
            is_method = name[:2] != "__" and any(type(each) is Function for each in found)
            if is_method and rewrapping.is_rewrapped(at, value.cls):
                return REPLACED
            if rewrapping.is_written_by_maker(at, value.cls, name):
                return REPLACED
            found = join(
                [_after_updates(at, found, name), given_values.given(at, value, name, found)]
            )
            found = join([found, outside_stores.assigned(at, value, name, found)])
        return found
    if type(value) is Super:
        found = class_lookup.lookup(at, value.receiver, name, value.after)
        return join([found, overrides.cooperating(at, value, name)]) if at.is_sceptical else found
    if isinstance(value, Special):
        return value.member(at.model, name)
    if name in ("__name__", "__qualname__") and type(value) is not Packed:
        return at.env.instance("str")
    return UNKNOWN


def _is_class(at: Frame, value: Instance | ClassObject) -> bool:
    return type(value) is Instance and hierarchy.inherits(at, value.cls, "builtins.type")


def _after_updates(at: Frame, values: Type, name: str) -> Type:
    """No term shows that `+=` lengthens an attribute's tuple, or makes a vector of its 0."""
    world = at.file.world
    plain = [v for v in values if type(v) is Instance and v.exact and v.cls.qualified in UPDATED]
    if not plain or not world.index:
        return values
    if not world.index.matches(at.node, name, rf"\.{name} *[-+*/|]= *+(?!\d|len\()"):
        return values
    if any(each.cls.name != "tuple" for each in plain):
        return REPLACED
    return join([values, tuple(Instance(each.cls) for each in plain)])
