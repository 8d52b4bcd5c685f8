"""Whether a value has the special method that an operator or a statement needs.

Python looks for one on the value's class alone, so `__getattr__` cannot supply it.
"""

from __future__ import annotations

from refute.semantic.annotated_mocks import may_be_mock
from refute.semantic.answers import HELD, Held, Unknown
from refute.semantic.attributes.presence import NO_MEMBER_TABLE, OPEN_CLASS, UNKNOWN_BASE
from refute.semantic.exemptions.assignments import ASSIGNED, computes_itself, is_computed
from refute.semantic.exemptions.order import SUBCLASS
from refute.semantic.inference import (
    class_making,
    hierarchy,
    namespaces,
    openness,
    outside_stores,
    overrides,
)
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import SCEPTICAL, Frame
from refute.semantic.inference.values import (
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Type,
    Value,
)
from refute.semantic.unknown_values import UNKNOWN_VALUE

Support = Held | Unknown | None
"""None if it surely has none of the methods."""


def support(at: Frame, values: Type, names: tuple[str, ...]) -> Support:
    answers = [_of_value(at, value, names) for value in values] or [UNKNOWN_VALUE]
    if any(answers):
        return HELD if HELD in answers else next(filter(None, answers))
    objects = [each for each in values if type(each) is Instance and at.mode == SCEPTICAL]
    if any(may_be_mock(at, each) for each in objects):
        return OPEN_CLASS
    if any(_subclass_may_have(at, each, name) for each in objects for name in names):
        return SUBCLASS
    is_added = any(_is_assigned_to_class(at, each, name) for each in objects for name in names)
    return ASSIGNED if is_added else None


def _subclass_may_have(at: Frame, value: Instance, name: str) -> bool:
    cls = value.cls
    if value.exact:
        return False
    below = overrides.project_subclasses(at, cls, name)
    if any(_of_instance(at, Instance(each), (name,)) for each in below):
        return True
    if not cls.package:
        # A mixin, which has no constructor, may count on subclasses in other projects.
        order = hierarchy.mro(at, cls)[:-1]
        is_whole = namespaces.holder_of(at, order, "__init__") or any(
            type(each) is SourceClass and each.definition.decorators for each in order
        )
        return not below and not is_whole
    if cls.package == "builtins":
        return cls.name == "object" or hierarchy.inherits(at, cls, "builtins.BaseException")
    others = overrides.library_subclasses(at, cls)
    return others is None or any(_of_instance(at, Instance(each), (name,)) for each in others)


def _is_assigned_to_class(at: Frame, value: Instance, name: str) -> bool:
    target = ClassObject(value.cls)
    if not outside_stores.takes_attributes(at, target):
        return False
    stores = outside_stores.stores(at, name)
    is_written = any(outside_stores.reached(at, frame, store, target) for frame, store in stores)
    return is_written or computes_itself(at, value.cls, name) or is_computed(at, target, name, True)


def _of_value(at: Frame, value: Value, names: tuple[str, ...]) -> Support:
    if type(value) is Instance:
        return _of_instance(at, value, names)
    if type(value) not in (Module, ClassObject, Function, LiveFunction):
        return NO_MEMBER_TABLE
    if "__call__" in names and type(value) is not Module:
        return HELD
    if type(value) is ClassObject:
        return _of_class_object(at, value, names)
    if type(value) is Module:
        return None if _is_plain_module(at, value) else NO_MEMBER_TABLE
    if type(value) is LiveFunction:
        return None if value.entry["type"][0] in ("types", "builtins") else NO_MEMBER_TABLE
    assert type(value) is Function
    is_wrapped = value.has_wrapper and not value.manages
    is_plain = not (is_wrapped or value.is_loose or value.scope.file.is_library)
    return None if is_plain else NO_MEMBER_TABLE


def _is_plain_module(at: Frame, module: Module) -> bool:
    """A module can put another object in its own place, or change its own class."""
    if module.file:
        unit = at.visit(module.file.scope).scope.unit
        is_changed = any(not store.name for store in unit.stores)
        return not (is_changed or module.file.is_stub or at.notes(module.file).alters_imports)
    table = at.env.oracle.module(module.name) if module.is_live else {}
    return "members" in table and not table["serves"]


def _of_instance(at: Frame, value: Instance, names: tuple[str, ...]) -> Support:
    cls, order = value.cls, hierarchy.mro(at, value.cls)
    if any(namespaces.holder_of(at, order, name) for name in names):
        return HELD
    # A descriptor without `__get__` leaves the attribute to what it has stored.
    if namespaces.holder_of(at, order, "__set__"):
        return UNKNOWN_VALUE
    if value.proxy and _of_instance(at, Instance(value.proxy), names):
        return OPEN_CLASS
    # Each mock has a class of its own.
    if any(each.qualified.startswith("unittest.mock.") for each in order):
        return OPEN_CLASS
    if not value.exact and outside_stores.is_abstract(at, cls):
        return SUBCLASS
    return _beyond_namespaces(at, cls, names)


def _beyond_namespaces(at: Frame, cls: Class, names: tuple[str, ...]) -> Support:
    if not hierarchy.is_complete(hierarchy.mro(at, cls)):
        return UNKNOWN_BASE
    for stated in hierarchy.static_mro(at, cls):
        unit = hierarchy.home(at, stated).scope.unit
        if any(
            name in unit.bound or name in unit.fields or name in unit.elsewhere for name in names
        ):
            return HELD
    return OPEN_CLASS if openness.of_class_object(at, cls) else None


def _of_class_object(at: Frame, value: ClassObject, names: tuple[str, ...]) -> Support:
    cls, metaclass = value.cls, class_making.metaclass(at, value.cls)
    if type(cls) is not SourceClass or cls.package or value.is_alias or not value.exact:
        return NO_MEMBER_TABLE
    if "__getitem__" in names and "__iter__" not in names and _is_generic(at, cls):
        return HELD
    if metaclass is None or openness.made_openness(at, cls):
        return UNKNOWN_BASE
    return _of_instance(at, Instance(metaclass), names)


def _is_generic(at: Frame, cls: SourceClass) -> bool:
    order = hierarchy.mro(at, cls)
    own = [hierarchy.bases(at, each) for each in order if type(each) is SourceClass]
    is_declared = any(bases.forms or bases.variables for bases in own)
    return is_declared or namespaces.holder_of(at, order, "__class_getitem__") is not None
