"""Whether a value has an attribute, as far as its own class or module shows."""

from __future__ import annotations

import re
from pathlib import Path

from refute.semantic import mentions
from refute.semantic.answers import HELD, Held, Unknown, reason
from refute.semantic.attributes import module_getattr
from refute.semantic.inference import (
    class_making,
    extensions,
    hierarchy,
    library_definitions,
    live_values,
    modules,
    namespaces,
    openness,
    overrides,
    record_classes,
    type_forms,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.openness import Openness
from refute.semantic.inference.values import (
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

Presence = Held | Unknown | None
"""None if it is absent."""
SPECIAL_NAME = reason("special-name", "the interpreter and libraries add special names as they go")
NO_MEMBER_TABLE = reason("no-member-table", "nothing lists all the names that it has")
SERVED_BY_MODULE = reason("module-getattr", "its module has a `__getattr__` that may serve it")
DYNAMIC_MODULE = reason("dynamic-module", "its module binds names that the source does not show")
BOUND_ELSEWHERE = reason(
    "bound-elsewhere", "it is bound on another platform or version, or deleted"
)
MAY_BE_GENERATED = reason("generated", "a build may generate a module of that name")
UNKNOWN_BASE = reason("unknown-base", "a base or the metaclass of its class is not known")
OPEN_CLASS = reason("open-class", "its class serves or assigns names that are computed")
NAMED_BY_DATA = reason("named-by-data", "its class takes attribute names from data")
OF_INSTANCES = reason("of-instances", "the class lacks it, but its instances or metaclass have it")
MIXED_IN = reason("mixed-in", "a subclass puts other classes after this one")
WRAPPED_FUNCTION = reason("wrapped-function", "a decorator may have given the function attributes")
PROPERTIES = (("builtins", "property"), ("functools", "cached_property"))
MODULE_ATTRIBUTES = {"__name__", "__file__", "__doc__", "__path__", "__spec__", "__package__"}
MODULE_ATTRIBUTES |= {"__loader__", "__cached__", "__builtins__", "__annotations__", "__class__"}
# Modules that a build, a code generator or each developer adds, and that a clone lacks.
GENERATED = re.compile(r"(^|_)(version|local|secrets?|private|generated|pb2|grpc|ui|rc)($|_)")
NATIVE_BUILDS = {"setup.py", "build.py", "Cargo.toml", "meson.build", "CMakeLists.txt"}
BUILD_SETTINGS = ("pyproject.toml", "setup.cfg", "Makefile", ".gitignore")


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
        names = value.names(at.model) if isinstance(value, Special) else None
        found = NO_MEMBER_TABLE if names is None else HELD if name in names else None
    if found is None and isinstance(value, Instance | ClassObject):
        found = HELD if name in extensions.given_names(at, value) else None
    return SPECIAL_NAME if found is None and name[:2] == "__" == name[-2:] else found


def _in_property(at: Frame, value: Property, name: str) -> Presence:
    kinds = [at.env.live_class(*path) for path in PROPERTIES]
    if any(namespaces.holder_of(at, hierarchy.mro(at, cls), name) for cls in kinds):
        return HELD
    is_own = all(type(each) is Function and not each.scope.file.is_library for each in value.getter)
    # A `cached_property` gives each of its instances these two.
    return None if is_own and name not in ("attrname", "func") else WRAPPED_FUNCTION


def _in_module(at: Frame, module: Module, name: str) -> Presence:
    if module.file:
        return _in_own_module(at, module, name)
    if not module.is_live:
        return HELD if modules.submodule(at, module, name) else NO_MEMBER_TABLE
    table = at.env.oracle.module(module.name)
    if name in table.get("members", ()) or modules.submodule(at, module, name):
        return HELD
    if "members" not in table or module.name in ("builtins", "__main__"):
        return NO_MEMBER_TABLE
    if name in MODULE_ATTRIBUTES or module.folders or (table["folders"] and not table["file"]):
        return NO_MEMBER_TABLE
    entry = live_values.entry_of(at, module.name, name)
    if entry is None or entry["kind"] == "absent":
        return None
    return SERVED_BY_MODULE if entry["kind"] == "unknown" else HELD


def _in_own_module(at: Frame, module: Module, name: str) -> Presence:
    assert module.file
    unit = at.visit(module.file.scope).scope.unit
    if name in unit.final or name in unit.rebound or name in MODULE_ATTRIBUTES:
        return HELD
    if modules.submodule(at, module, name):
        return HELD
    if unit.is_dynamic or at.notes(module.file).alters_imports:
        return DYNAMIC_MODULE
    if "__getattr__" in unit.bound and module_getattr.may_serve(at, module.file, name):
        return SERVED_BY_MODULE
    if module.file.is_stub:
        return NO_MEMBER_TABLE
    if name in unit.elsewhere or name in unit.bound:
        return BOUND_ELSEWHERE
    if starred := modules.exported(at, module.file, name):
        return DYNAMIC_MODULE if ANY in starred else HELD
    return MAY_BE_GENERATED if module.folders and may_be_generated(at, module, name) else None


def may_be_generated(at: Frame, package: Module, name: str) -> bool:
    listing = at.file.world.listing(at)
    has_template = any(n.startswith(f"{name}.") for f in package.folders for n in listing(f))
    if has_template or name[-2:] == "__":
        return has_template
    return GENERATED.search(name) is not None or (name[0] == "_" and _may_be_built(at, name))


def _may_be_built(at: Frame, name: str) -> bool:
    """Whether the project compiles code, or a file of its build has the name."""
    world, listing = at.file.world, at.file.world.listing(at)
    if world.index is None or mentions.matches(at, name, rf"""["'./]{name}["'.]"""):
        return True
    folders = [each for each in Path(at.file.path).parents if each.is_relative_to(world.index.root)]
    if any(not NATIVE_BUILDS.isdisjoint(listing(str(each))) for each in folders):
        return True
    texts = (world.text(at.node, str(f / each)) or "" for f in folders for each in BUILD_SETTINGS)
    return any(name in text for text in texts)


def _in_instance(at: Frame, value: Instance, name: str, is_called: bool) -> Presence:
    order = hierarchy.mro(at, value.cls)
    if namespaces.holder_of(at, order, name):
        return HELD
    if not order:
        stated = hierarchy.static_mro(at, value.cls)
        return HELD if any(namespaces.states(at, cls, name) for cls in stated) else NO_MEMBER_TABLE
    found = _beyond_namespaces(at, value.cls, order, name)
    if found is not None:
        return found
    if value.proxy and namespaces.holder_of(at, hierarchy.mro(at, value.proxy), name):
        return HELD
    if not hierarchy.is_complete(order):
        return UNKNOWN_BASE
    if _stands_for_others(at, value.cls, order):
        return OPEN_CLASS
    return _by_openness(openness.of_instances(at, value.cls), is_called)


def _stands_for_others(at: Frame, cls: Class, order: list[Class]) -> bool:
    """Whether it sets no object up, and its metaclass decides what counts as an instance."""
    if namespaces.holder_of(at, order[:-1], "__init__"):
        return False
    metaclass = class_making.metaclass(at, cls)
    above = hierarchy.mro(at, metaclass) if metaclass else []
    judge = namespaces.holder_of(at, above, "__instancecheck__")
    return judge is not None and judge.package not in ("builtins", "abc", *type_forms.MODULES)


def _by_openness(found: Openness, is_called: bool) -> Presence:
    if found is Openness.OPEN:
        return OPEN_CLASS
    return NAMED_BY_DATA if found is Openness.DATA and not is_called else None


def _beyond_namespaces(at: Frame, cls: Class, order: list[Class], name: str) -> Presence:
    """Fields, slots, what methods assign, and what stubs add."""
    own = [each for each in order if type(each) is SourceClass]
    if own and hierarchy.has_form(at, cls, "TypedDict"):
        return None
    if any(namespaces.self_stores(at, each, name) for each in own):
        return HELD
    for stated in hierarchy.static_mro(at, cls):
        if namespaces.states(at, stated, name):
            is_newer = library_definitions.predates(stated.scope.file) and stated.live in order
            if not is_newer or name in stated.scope.unit.fields:
                return HELD
    for each in order:
        source = each.source if type(each) is LiveClass else each
        if type(each) is LiveClass and name in each.table["annotated"]:
            return HELD
        if type(source) is not SourceClass:
            continue
        unit = source.scope.unit
        if each.package and name in source.scope.body.stored and any(source.scope.stores(name)):
            return HELD if namespaces.self_stores(at, source, name) else OPEN_CLASS
        if name in unit.elsewhere or name in unit.bound:
            return BOUND_ELSEWHERE
        if not each.package and name in (record_classes.slots(at, source) or ()):
            return HELD
    return None


def _in_class(at: Frame, value: ClassObject, name: str, is_called: bool) -> Presence:
    cls, order = value.cls, hierarchy.mro(at, value.cls)
    metaclass = class_making.metaclass(at, cls)
    above = hierarchy.mro(at, metaclass) if metaclass else []
    if namespaces.holder_of(at, order, name) or namespaces.holder_of(at, above, name):
        return HELD
    if not metaclass or value.is_alias or not hierarchy.is_complete(order):
        return UNKNOWN_BASE
    if hierarchy.inherits(at, cls, "builtins.type") or not hierarchy.is_complete(above):
        return UNKNOWN_BASE
    # Until 3.12 an Enum's metaclass serves its members.
    server = namespaces.holder_of(at, above, "__getattr__")
    if server and server.package != "enum" and not extensions.knows_metaclass(at, server):
        return OPEN_CLASS
    if _beyond_namespaces(at, metaclass, above, name) is not None:
        return OF_INSTANCES
    if _beyond_namespaces(at, cls, order, name) is not None:
        return OF_INSTANCES
    return _by_openness(openness.of_class_object(at, cls), is_called)


def _in_super(at: Frame, value: Super, name: str) -> Presence:
    order = namespaces.after(hierarchy.mro(at, value.receiver.cls), value.after)
    if namespaces.holder_of(at, order, name):
        return HELD
    if openness.made_openness(at, value.receiver.cls) > Openness.SPELLED or not order:
        return UNKNOWN_BASE
    if _beyond_namespaces(at, order[0], order, name) is not None:
        return OF_INSTANCES
    return MIXED_IN if overrides.mixed_in(at, value) else None


def _in_function(at: Frame, value: Function | LiveFunction, name: str) -> Presence:
    if isinstance(value, LiveFunction):
        if name in value.entry.get("attributes", ()):
            return HELD
        cls = at.env.live_class(*value.entry["type"])
        is_plain = cls.package in ("types", "builtins", "functools")
        # A named tuple's field may hide `count` or `index`.
        is_plain &= value.qualified not in ("builtins.tuple.count", "builtins.tuple.index")
    else:
        cls = at.env.live_class("types", "FunctionType")
        is_plain = not value.has_wrapper and not value.scope.file.is_stub
    if namespaces.holder_of(at, hierarchy.mro(at, cls), name):
        return HELD
    return None if is_plain else WRAPPED_FUNCTION
