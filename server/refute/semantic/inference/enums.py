"""The `name` and the `value` of an enum's member."""

from __future__ import annotations

from refute.semantic.inference import hierarchy
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import NONE, UNKNOWN, Function, Instance, Property, Type

PLAIN = ({"builtins.str"}, {"builtins.int"})


def attribute(at: Frame, cls: Class, name: str) -> Type:
    # A flag with no bit set has no name.
    return (*at.env.instance("str"), NONE) if name == "name" else _value(at, cls)


def _value(at: Frame, cls: Class) -> Type:
    """Known if the project writes out each one, and nothing converts them."""
    if type(cls) is not SourceClass or cls.package or cls.definition.decorators:
        return UNKNOWN
    frame, order = at.visit(cls.scope), hierarchy.mro(at, cls)
    unit = frame.scope.unit
    if unit.is_dynamic or not {"__new__", "__init__"}.isdisjoint(unit.final):
        return UNKNOWN
    values = [v for v in frame.values(unit.final.values()) if type(v) not in (Function, Property)]
    kinds = {each.cls.qualified if type(each) is Instance else "" for each in values}
    mixed_in = {each.qualified for each in order[1:-1] if each.package != "enum"}
    if kinds not in PLAIN or not mixed_in <= kinds or not hierarchy.is_complete(order):
        return UNKNOWN
    return at.env.instance(kinds.pop().removeprefix("builtins."))
