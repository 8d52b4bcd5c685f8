"""The reasons to keep quiet about an attribute that a value's own class or module lacks."""

from __future__ import annotations

from refute.names import libraries
from refute.names.inference import outside, traits
from refute.names.inference.frames import Frame
from refute.names.inference.values import (
    ClassObject,
    Instance,
    LiveFunction,
    Module,
    Super,
    Value,
)
from refute.names.verdicts import additions, assignments, subclasses
from refute.names.verdicts.mentions import is_spelled


def is_in_doubt(at: Frame, value: Value, name: str, is_called: bool) -> bool:
    # The commonest reason goes first, since the others search the whole project.
    if type(value) is Instance and not value.exact and subclasses.define(at, value.cls, name):
        return True
    if name in at.notes(at.file).probed or outside.is_patched(at, name):
        return True
    if libraries.doubts(at, value, name):
        return True
    if type(value) is Super:
        return assignments.is_assigned(at, ClassObject(value.receiver.cls), name, is_called)
    if assignments.is_assigned(at, value, name, is_called):
        return True
    if type(value) is Module:
        return value.is_live and additions.to_module(at, value, name)
    if type(value) is LiveFunction:
        return "code" in value.entry and additions.to_function(at, value, name)
    if type(value) is not Instance and type(value) is not ClassObject:
        return False
    of = traits.openness if type(value) is Instance else traits.class_openness
    if of(at, value.cls) and is_spelled(at, name):
        return True
    if name.startswith("_") and assignments.is_kept_by_helper(at, value.cls):
        return True
    if assignments.is_parsed_into(at, value) or assignments.library_may_name(at, value.cls, name):
        return True
    if additions.to_class(at, value, name) or assignments.is_filled_by_library(at, value):
        return True
    return not value.exact and subclasses.may_have(at, value, name, is_called)
