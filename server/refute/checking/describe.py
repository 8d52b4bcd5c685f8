"""Looks up what a dotted name really is."""

from __future__ import annotations

from dataclasses import replace

from refute.checking.results import Description
from refute.finding import RefuteError
from refute.semantic import HELD, labels
from refute.semantic.attributes import listing, presence
from refute.semantic.inference import (
    class_lookup,
    hierarchy,
    live_values,
    members,
    modules,
    record_classes,
)
from refute.semantic.inference.arguments import (
    defining,
    like,
    listed,
    overloads,
    parameters_of,
    shown,
)
from refute.semantic.inference.classes import LiveClass, SourceClass
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Value,
)
from refute.semantic.suggestions import ranking


def describe(file: File, dotted: str) -> Description:
    """As code in `file` would find it."""
    at = Frame(file.scope, TRUSTING)
    value = _find(at, dotted)
    inside = Instance(value.cls) if type(value) is ClassObject else value
    kinds = {Module: "module", ClassObject: "class", Function: "function", LiveFunction: "function"}
    names = sorted({name for name in listing.names(at, inside) if not name.startswith("_")})
    return Description(
        dotted,
        kinds.get(type(value), "value"),
        _signature(at, value, dotted.rpartition(".")[2]),
        _doc(at, value),
        labels.package(at, value),
        tuple(names),
    )


def _find(at: Frame, dotted: str) -> Value:
    first, *steps = dotted.split(".")
    if not all(step.isidentifier() for step in (first, *steps)):
        raise RefuteError(f"`{dotted}` is not a dotted name such as `json.dumps`")
    starts = modules.top_level(at, at.file, first)
    if not starts and first not in at.env.oracle.module("builtins").get("members", ()):
        raise RefuteError(f"`{first}` could not be checked: not installed")
    value: Value = starts[0] if starts else Module("builtins", is_live=True)
    for step in steps if starts else [first, *steps]:
        _refuse_if_broken(at, value)
        owner = Instance(value.cls) if type(value) is ClassObject else value
        if all(presence.presence(at, each, step, True) is None for each in (value, owner)):
            offers = [str(each) for each in ranking.for_attribute(at, (owner,), step, "")]
            hint = f"; the nearest real names are {listed(offers)}" if offers else ""
            raise RefuteError(f"`{labels.label(at, value)}` has no `{step}`{hint}")
        found = [
            v for each in (value, owner) for v in members.member(at, each, step) if v is not ANY
        ]
        if not found and presence.presence(at, owner, step) is not HELD:
            raise RefuteError(f"`{dotted}` could not be checked: `{step}` is made at run time")
        value = found[0] if found else ANY
    _refuse_if_broken(at, value)
    return value


def _refuse_if_broken(at: Frame, value: Value) -> None:
    is_live = type(value) is Module and value.is_live
    if is_live and (failure := at.env.oracle.module(labels.label(at, value)).get("failure")):
        raise RefuteError(f"`{labels.label(at, value)}` could not be checked: {failure}")


def _signature(at: Frame, value: Value, name: str) -> str:
    if type(value) is ClassObject:
        cls = value.cls
        if (
            type(cls) is SourceClass
            and not cls.package
            and record_classes.writes_constructor(at, cls)
        ):
            fields = record_classes.parameters(at, cls)
            return "" if fields is None else shown(name, fields)
        own = cls.live and cls.live.table["parameters"]
        if own:
            return shown(name, own)
        value = class_lookup.lookup(at, Instance(cls), "__init__")[0]
        if type(value) is LiveFunction and value.qualified.endswith("object.__init__"):
            new = class_lookup.lookup(at, ClassObject(cls), "__new__")[0]
            value = replace(new, receiver=ANY) if isinstance(new, Function | LiveFunction) else ANY
    if type(value) is LiveFunction:
        stated = live_values.declared(at, value)
        if (own := value.entry["parameters"]) and ("code" in value.entry or not stated):
            is_wrapper = "closure" in value.entry and bool(stated)
            if not is_wrapper:
                return shown(name, own, value.receiver is not None)
        value = like(stated[0], value) if stated else ANY
    if type(value) is not Function:
        return ""
    outer = defining(at, value)
    last = overloads(outer, value.definition)[-1] if value.scope.file.is_stub else value.definition
    return shown(name, parameters_of(outer, last), value.receiver is not None)


def _doc(at: Frame, value: Value) -> str:
    if type(value) is Module and value.is_live:
        return at.env.oracle.module(value.name).get("doc", "")
    if type(value) is LiveFunction:
        return value.entry["doc"]
    first = hierarchy.mro(at, value.cls)[:1] if type(value) is ClassObject else []
    return next((cls.table["doc"] for cls in first if type(cls) is LiveClass), "")
