"""Whether a value has an attribute, as far as its own class or module shows."""

from __future__ import annotations

import re
from enum import Enum

from refute.names import libraries
from refute.names.inference import (
    hierarchy,
    live,
    members,
    modules,
    outside,
    overrides,
    records,
    traits,
)
from refute.names.inference.classes import Class, LiveClass, SourceClass
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import (
    ANY,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Property,
    Special,
    Super,
    Value,
)
from refute.names.verdicts import additions, served
from refute.syntax import terms as t
from refute.syntax.modules import submodule_names


class Presence(Enum):
    PRESENT = 1
    UNSURE = 2
    ABSENT = 3


PRESENT, UNSURE, ABSENT = Presence
PROPERTIES = (("builtins", "property"), ("functools", "cached_property"))
MODULE_ATTRIBUTES = {"__name__", "__file__", "__doc__", "__path__", "__spec__", "__package__"}
MODULE_ATTRIBUTES |= {"__loader__", "__cached__", "__builtins__", "__annotations__", "__class__"}
# Modules that a build, a code generator or each developer adds, and that a clone lacks.
GENERATED = re.compile(r"^_|(^|_)(version|local|secrets?|private|generated|pb2|grpc|ui|rc)($|_)")


def presence(at: Frame, value: Value, name: str, is_called: bool = False) -> Presence:
    if type(value) is Module:
        return _in_module(at, value, name)
    if type(value) is Instance:
        found = _in_instance(at, value, name, is_called)
    elif type(value) is ClassObject:
        found = _in_class(at, value, name, is_called)
    elif type(value) is Property:
        found = _in_property(at, value, name)
    elif type(value) is Super:
        found = _in_super(at, value, name)
    elif type(value) is Function or type(value) is LiveFunction:
        found = _in_function(at, value, name)
    else:
        names = value.names(at) if isinstance(value, Special) else None
        found = UNSURE if names is None else PRESENT if name in names else ABSENT
    # The interpreter and many libraries add special names as they go.
    return UNSURE if found is ABSENT and name[:2] == "__" == name[-2:] else found


def _in_property(at: Frame, value: Property, name: str) -> Presence:
    kinds = [at.env.live_class(*path) for path in PROPERTIES]
    if any(members.holder_of(at, hierarchy.mro(at, cls), name) for cls in kinds):
        return PRESENT
    is_own = all(type(each) is Function and not each.scope.file.is_library for each in value.getter)
    # A `cached_property` gives each of its instances these two.
    return ABSENT if is_own and name not in ("attrname", "func") else UNSURE


def _in_module(at: Frame, module: Module, name: str) -> Presence:
    if module.file:
        return _in_own_module(at, module, name)
    if not module.is_live:
        return PRESENT if modules.submodule(at, module, name) else UNSURE
    table = at.env.oracle.module(module.name)
    if name in table.get("members", ()) or modules.submodule(at, module, name):
        return PRESENT
    if "members" not in table or module.name in ("builtins", "__main__"):
        return UNSURE
    if name in MODULE_ATTRIBUTES or module.folders or (table["folders"] and not table["file"]):
        return UNSURE
    entry = live.entry_of(at, module.name, name)
    if entry is None or entry["kind"] == "absent":
        return ABSENT
    return UNSURE if entry["kind"] == "unknown" else PRESENT


def _in_own_module(at: Frame, module: Module, name: str) -> Presence:
    assert module.file
    unit = at.visit(module.file.scope).scope.unit
    if name in unit.final or name in unit.rebound or name in MODULE_ATTRIBUTES:
        return PRESENT
    if modules.submodule(at, module, name):
        return PRESENT
    if unit.is_dynamic or at.notes(module.file).alters_imports:
        return UNSURE
    if "__getattr__" in unit.bound and served.may_serve(at, module.file, name):
        return UNSURE
    if module.file.is_stub or name in unit.elsewhere or name in unit.bound:
        return UNSURE
    if starred := modules.exported(at, module.file, name):
        return UNSURE if ANY in starred else PRESENT
    return UNSURE if module.folders and may_be_generated(at, module, name) else ABSENT


def may_be_generated(at: Frame, package: Module, name: str) -> bool:
    listing = at.file.world.listing(at)
    has_template = any(n.startswith(f"{name}.") for f in package.folders for n in listing(f))
    return has_template or (GENERATED.search(name) is not None and name[-2:] != "__")


def _in_instance(at: Frame, value: Instance, name: str, is_called: bool) -> Presence:
    order = hierarchy.mro(at, value.cls)
    if members.holder_of(at, order, name):
        return PRESENT
    if not order:
        stated = hierarchy.static_mro(at, value.cls)
        return PRESENT if any(members.states(at, cls, name) for cls in stated) else UNSURE
    found = _beyond_namespaces(at, value.cls, order, name)
    if found is not ABSENT:
        return found
    if value.proxy and members.holder_of(at, hierarchy.mro(at, value.proxy), name):
        return PRESENT
    return _by_openness(traits.openness(at, value.cls), is_called)


def _by_openness(openness: Openness, is_called: bool) -> Presence:
    is_open = openness is Openness.OPEN or (openness is Openness.DATA and not is_called)
    return UNSURE if is_open else ABSENT


def _beyond_namespaces(at: Frame, cls: Class, order: list[Class], name: str) -> Presence:
    """Fields, slots, what methods assign, and what stubs add."""
    own = [each for each in order if type(each) is SourceClass]
    if own and hierarchy.has_form(at, cls, "TypedDict"):
        return ABSENT
    if any(members.self_stores(at, each, name) for each in own):
        return PRESENT
    for stated in hierarchy.static_mro(at, cls):
        if members.states(at, stated, name):
            is_newer = additions.predates(stated.scope.file) and stated.live in order
            if not is_newer or name in stated.scope.unit.fields:
                return PRESENT
    for each in order:
        source = each.source if type(each) is LiveClass else each
        if type(each) is LiveClass and name in each.table["annotated"]:
            return PRESENT
        if type(source) is not SourceClass:
            continue
        unit = source.scope.unit
        if each.package and name in source.scope.body.stored and any(source.scope.stores(name)):
            return PRESENT if members.self_stores(at, source, name) else UNSURE
        if name in unit.elsewhere or name in unit.bound:
            return UNSURE
        if not each.package and name in (slots(at, source) or ()):
            return UNSURE
    return ABSENT


def slots(at: Frame, cls: SourceClass) -> list[str] | None:
    """The names in a `__slots__` that is written out, with one empty name; else None."""
    unit = hierarchy.home(at, cls).scope.unit
    term = unit.terms[unit.final.get("__slots__", t.UNKNOWN)]
    while type(term) is t.Held or type(term) is t.Declared:
        term = unit.terms[term.value]
    if type(term) is t.Display and term.type in ("tuple", "list", "set"):
        items = [unit.terms[ref] for ref in term.items]
    else:
        items = [term]
    names = [item.value for item in items if type(item) is t.Constant]
    return ["", *map(str, names)] if len(names) == len(items) else None


def _in_class(at: Frame, value: ClassObject, name: str, is_called: bool) -> Presence:
    cls, order = value.cls, hierarchy.mro(at, value.cls)
    metaclass = traits.metaclass(at, cls)
    above = hierarchy.mro(at, metaclass) if metaclass else []
    if members.holder_of(at, order, name) or members.holder_of(at, above, name):
        return PRESENT
    if not metaclass or value.is_alias or not hierarchy.is_complete(order):
        return UNSURE
    if hierarchy.inherits(at, cls, "builtins.type") or not hierarchy.is_complete(above):
        return UNSURE
    # Until 3.12 an Enum's metaclass serves its members.
    server = members.holder_of(at, above, "__getattr__")
    if server and server.package != "enum" and not libraries.knows_metaclass(server):
        return UNSURE
    if _beyond_namespaces(at, metaclass, above, name) is not ABSENT:
        return UNSURE
    if _beyond_namespaces(at, cls, order, name) is not ABSENT:
        return UNSURE
    return _by_openness(traits.class_openness(at, cls), is_called)


def _in_super(at: Frame, value: Super, name: str) -> Presence:
    order = members.after(hierarchy.mro(at, value.receiver.cls), value.after)
    if members.holder_of(at, order, name):
        return PRESENT
    if traits.made_openness(at, value.receiver.cls) is not Openness.CLOSED or not order:
        return UNSURE
    if _beyond_namespaces(at, order[0], order, name) is not ABSENT:
        return UNSURE
    return UNSURE if overrides.mixed_in(at, value) else ABSENT


def _in_function(at: Frame, value: Function | LiveFunction, name: str) -> Presence:
    if isinstance(value, LiveFunction):
        if name in value.entry.get("attributes", ()):
            return PRESENT
        cls = at.env.live_class(*value.entry["type"])
        is_plain = cls.package in ("types", "builtins", "functools")
        # A named tuple's field may hide `count` or `index`.
        is_plain &= value.qualified not in ("builtins.tuple.count", "builtins.tuple.index")
    else:
        cls = at.env.live_class("types", "FunctionType")
        is_plain = not value.has_wrapper and not value.scope.file.is_stub
    if members.holder_of(at, hierarchy.mro(at, cls), name):
        return PRESENT
    return ABSENT if is_plain else UNSURE


def can_be_assigned(at: Frame, value: Value, name: str) -> Presence:
    """ABSENT only for an instance that has no `__dict__`, and no slot of this name."""
    order = hierarchy.mro(at, value.cls) if type(value) is Instance else []
    if type(value) is not Instance or not hierarchy.is_complete(order):
        return UNSURE
    for cls in order:
        if type(cls) is LiveClass:
            if cls.table["has_dict"]:
                return UNSURE
        elif type(cls) is SourceClass and not records.has_slots(at, cls):
            names = slots(at, cls)
            if names is None or "__dict__" in names:
                return UNSURE
            if name in names or outside.spelling(name) in names:
                return PRESENT
    own = [cls for cls in order if type(cls) is SourceClass]
    if members.holder_of(at, order, name) or any(members.states(at, cls, name) for cls in own):
        return PRESENT
    setter = members.holder_of(at, order, "__setattr__")
    is_plain = setter is not None and setter.package == "builtins" and value.cls.package != "types"
    return ABSENT if is_plain and traits.made_openness(at, value.cls) is Openness.CLOSED else UNSURE


def names(at: Frame, value: Value, private: bool = False) -> list[str]:
    """The attributes that are known to be there; an instance's private ones only if asked."""
    if type(value) is Module:
        listing = at.file.world.listing(at)
        found = submodule_names(value.folders, listing)
        if value.file:
            return [*at.visit(value.file.scope).scope.unit.final, *found]
        table = at.env.oracle.module(value.name) if value.is_live else {}
        found += submodule_names(table.get("folders", ()), at.env.listing)
        return [*table.get("members", ()), *(table.get("all") or ()), *found]
    if type(value) is Super:
        order = members.after(hierarchy.mro(at, value.receiver.cls), value.after)
        return [name for cls in order for name in _own_names(at, cls)]
    if type(value) is Instance or type(value) is ClassObject:
        order = [*hierarchy.mro(at, value.cls)]
        if hierarchy.has_form(at, value.cls, "TypedDict"):
            order = order[-2:]
        order += [c for c in hierarchy.static_mro(at, value.cls) if c.name == "NamedTuple"]
        found = [name for cls in order for name in _own_names(at, cls)]
        for cls in order if type(value) is Instance else ():
            found += _instance_names(at, cls, set(found), private)
        return found
    return (value.names(at) or []) if isinstance(value, Special) else []


def _own_names(at: Frame, cls: Class) -> list[str]:
    if type(cls) is LiveClass:
        return list(cls.table["members"])
    return list(hierarchy.home(at, cls).scope.unit.final)


def _instance_names(at: Frame, cls: Class, known: set[str], private: bool) -> list[str]:
    """Each name costs a look into the methods that assign it, so needless ones are left out."""
    source = cls.source if type(cls) is LiveClass else cls
    if type(source) is not SourceClass:
        return []
    stored = [n for n in sorted(source.scope.body.stored - known) if n and (private or n[0] != "_")]
    fields = hierarchy.home(at, source).scope.unit.fields
    return [*fields, *(name for name in stored if members.self_stores(at, source, name))]
