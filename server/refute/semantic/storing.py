"""Whether an attribute can be assigned to a value."""

from __future__ import annotations

from refute.semantic.exemptions import subclasses
from refute.semantic.inference import (
    hierarchy,
    namespaces,
    openness,
    outside_stores,
    record_classes,
)
from refute.semantic.inference.classes import LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.openness import Openness
from refute.semantic.inference.values import (
    Instance,
    Value,
)


def _has_no_room(at: Frame, value: Value, name: str) -> bool:
    """Whether it is an instance that has no `__dict__`, and no slot of this name."""
    order = hierarchy.mro(at, value.cls) if type(value) is Instance else []
    if type(value) is not Instance or not hierarchy.is_complete(order):
        return False
    for cls in order:
        if type(cls) is LiveClass:
            if cls.table["has_dict"]:
                return False
        elif type(cls) is SourceClass and not record_classes.has_slots(at, cls):
            names = record_classes.slots(at, cls)
            if names is None or "__dict__" in names:
                return False
            if name in names or outside_stores.spelling(name) in names:
                return False
    own = [cls for cls in order if type(cls) is SourceClass]
    if namespaces.holder_of(at, order, name) or any(
        namespaces.states(at, cls, name) for cls in own
    ):
        return False
    setter = namespaces.holder_of(at, order, "__setattr__")
    is_plain = setter is not None and setter.package == "builtins" and value.cls.package != "types"
    return is_plain and openness.made_openness(at, value.cls) is Openness.CLOSED


def is_refused(at: Frame, value: Value, name: str) -> bool:
    """Whether assigning the attribute fails; on a second look, for every subclass too."""
    if type(value) is not Instance or not _has_no_room(at, value, name):
        return False
    cls = value.cls
    if value.exact or not at.is_sceptical:
        return True
    if type(cls) is not SourceClass or cls.package or outside_stores.is_abstract(at, cls):
        return False
    below = hierarchy.subclasses(at, cls)
    # A mixin with empty `__slots__` assigns to slots that its subclasses will add.
    if record_classes.slots(at, cls) == [""] or (
        not below and subclasses.is_abstract_base(at, cls)
    ):
        return False
    return all(_has_no_room(at, Instance(each), name) for each in below)
