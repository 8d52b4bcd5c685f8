"""Tries each exemption in turn, the cheap ones first, since the others search the project."""

from __future__ import annotations

from refute.semantic import mentions
from refute.semantic.answers import Unknown, reason
from refute.semantic.attributes.presence import presence
from refute.semantic.exemptions import assignments, library_additions, subclasses
from refute.semantic.inference import extensions, openness, outside_stores
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ClassObject,
    Instance,
    LiveFunction,
    Module,
    Super,
    Value,
)

SUBCLASS = reason("subclass", "it may be an instance of a subclass that has the name")
PROBED = reason("probed", "this file tests whether the name exists")
PATCHED = reason("patched", "a test puts a mock of that name in place")
ASSIGNED = reason("assigned", "code outside its class or module assigns the name")
ADDED_BY_LIBRARY = reason(
    "added-by-library", "a library adds the name later, or on another platform"
)
SPELLED = reason("spelled", "its class assigns computed names, and the project spells this one")


def exemption(at: Frame, value: Value, name: str, is_called: bool) -> Unknown | None:
    if type(value) is Instance and not value.exact and subclasses.define(at, value.cls, name):
        return SUBCLASS
    if name in at.notes(at.file).probed:
        return PROBED
    if outside_stores.is_patched(at, name):
        return PATCHED
    if extensions.may_add(at, value, name):
        return ADDED_BY_LIBRARY
    target = ClassObject(value.receiver.cls) if type(value) is Super else value
    if assignments.is_assigned(at, target, name, is_called):
        return ASSIGNED
    if type(value) is Module and value.is_live and library_additions.to_module(at, value, name):
        return ADDED_BY_LIBRARY
    if type(value) is LiveFunction and "code" in value.entry:
        return ADDED_BY_LIBRARY if library_additions.to_function(at, value, name) else None
    if type(value) is Instance or type(value) is ClassObject:
        return _of_object(at, value, name, is_called)
    return None


def _of_object(
    at: Frame, value: Instance | ClassObject, name: str, is_called: bool
) -> Unknown | None:
    of = openness.of_instances if type(value) is Instance else openness.of_class_object
    if of(at, value.cls) and mentions.is_spelled(at, name):
        return SPELLED
    if name.startswith("_") and assignments.is_kept_by_helper(at, value.cls):
        return ASSIGNED
    if assignments.is_parsed_into(at, value):
        return ASSIGNED
    if assignments.library_may_name(at, value.cls, name):
        return ADDED_BY_LIBRARY
    if library_additions.to_class(at, value, name) or assignments.is_filled_by_library(at, value):
        return ADDED_BY_LIBRARY

    if (
        not value.exact
        and value.cls.qualified == "builtins.tuple"
        and (not is_called or name[0] == "_")
    ):
        return SUBCLASS  # a named tuple that was made at run time

    def lacks(other: Value) -> bool:
        return not presence(at, other, name, is_called) and not exemption(
            at, other, name, is_called
        )

    return SUBCLASS if not value.exact and subclasses.may_have(at, value, name, lacks) else None
