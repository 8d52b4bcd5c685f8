"""Lists the attributes that a value is known to have."""

from __future__ import annotations

from refute.semantic.inference import (
    extensions,
    hierarchy,
    namespaces,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ClassObject,
    Instance,
    Module,
    Special,
    Super,
    Value,
)
from refute.syntax.modules import submodule_names


def names(at: Frame, value: Value, private: bool = False) -> list[str]:
    """The attributes that are known to be there; an instance's private ones only if asked."""
    if type(value) is Module:
        listing = at.file.world.listing(at)
        found = submodule_names(value.folders, listing)
        if value.file:
            return [*at.visit(at.read_whole(value.file).scope).scope.unit.final, *found]
        table = at.env.oracle.module(value.name) if value.is_live else {}
        found += submodule_names(table.get("folders", ()), at.env.listing)
        return [*table.get("members", ()), *(table.get("all") or ()), *found]
    if type(value) is Super:
        order = namespaces.after(hierarchy.mro(at, value.receiver.cls), value.after)
        return [name for cls in order for name in _own_names(at, cls)]
    if type(value) is Instance or type(value) is ClassObject:
        order = [*hierarchy.mro(at, value.cls)]
        if hierarchy.has_form(at, value.cls, "TypedDict"):
            order = order[-2:]
        order += [c for c in hierarchy.static_mro(at, value.cls) if c.name == "NamedTuple"]
        found = [name for cls in order for name in _own_names(at, cls)]
        for cls in order if type(value) is Instance else ():
            found += _instance_names(at, cls, set(found), private)
        return [*found, *extensions.given_names(at, value)]
    return (value.names(at.model) or []) if isinstance(value, Special) else []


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
    return [*fields, *(name for name in stored if namespaces.self_stores(at, source, name))]
