"""Tries each exemption in turn, the cheap ones first, since the others search the project."""

from __future__ import annotations

from refute.semantic import mentions
from refute.semantic.answers import Unknown, reason
from refute.semantic.attributes.presence import OPEN_CLASS, UNKNOWN_BASE, presence
from refute.semantic.exemptions import (
    assignments,
    class_makers,
    library_additions,
    subclasses,
    tests,
)
from refute.semantic.inference import extensions, hierarchy, namespaces, openness, outside_stores
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ClassObject,
    Instance,
    LiveFunction,
    Module,
    Super,
    Type,
    Value,
)
from refute.syntax import terms as t

SUBCLASS = reason("subclass", "it may be an instance of a subclass that has the name")
PROBED = reason("probed", "this file tests whether the object has the name")
ADDED_BY_LIBRARY = reason(
    "added-by-library", "a library adds the name later, or on another platform"
)
ADDED_BY_MAKER = reason(
    "added-by-maker", "the metaclass or a decorator of its class may add the name"
)
NAMED = reason("named", "its class takes computed names, and the project writes this one down")


def exemption(at: Frame, value: Value, name: str, is_called: bool) -> Unknown | None:
    if type(value) is Instance and not value.exact and subclasses.define(at, value.cls, name):
        return SUBCLASS
    if name in at.notes(at.file).probed and _is_probed(at, value, name):
        return PROBED
    if found := tests.by_mock(at, value, name):
        return found
    if extensions.may_add(at, value, name):
        return ADDED_BY_LIBRARY
    target = ClassObject(value.receiver.cls) if type(value) is Super else value
    if found := assignments.assigned(at, target, name, is_called):
        return found
    if type(value) is Module and value.is_live and library_additions.to_module(at, value, name):
        return ADDED_BY_LIBRARY
    if type(value) is LiveFunction and "code" in value.entry:
        return ADDED_BY_LIBRARY if library_additions.to_function(at, value, name) else None
    if type(value) is Super and subclasses.is_unused_mixin(at, value.after, name):
        return SUBCLASS
    if type(value) is Super and openness.made_openness(at, value.receiver.cls):
        return _of_object(at, ClassObject(value.receiver.cls), name, is_called)
    if type(value) is Instance or type(value) is ClassObject:
        return _of_object(at, value, name, is_called)
    return None


def _is_probed(at: Frame, value: Value, name: str) -> bool:
    """Unless each test for the name is seen to be about some other object."""
    file, subjects = at.read_whole(at.file), list[Type | None]()
    for scope, site in (*file.calls("hasattr"), *file.calls("getattr")):
        frame = at.visit(scope, TRUSTING)
        given = t.operands(frame.terms[site.term])[1:]
        if len(given) > 1 and frame.terms[given[1]] == t.Constant(name, "str"):
            is_apart = len(given) > 2 and _is_default_elsewhere(at, frame, given[2], value)
            subjects.append(None if is_apart else namespaces.receivers(frame.value(given[0])))
    return not subjects or any(
        not values or any(outside_stores.may_be_alike(at, each, value) for each in values)
        for values in subjects
        if values is not None
    )


def _is_default_elsewhere(at: Frame, asker: Frame, default: t.Ref, value: Value) -> bool:
    """Whether a `getattr` only supplies a default, in a function with no bearing on this one."""
    here, there = at.scope, asker.scope
    if not (here.is_function and there.is_function) or here in there.walk() or there in here.walk():
        return False
    for one, other in ((here, there), (there, here)):
        terms = one.unit.terms
        if any(t.last_name(terms, ref) == other.function.name for ref in range(len(terms))):
            return False
    # Of an object that both functions have, one may keep a flag that the other reads.
    is_shared = type(value) is not Instance or value.is_self
    given = asker.terms[default]
    return not is_shared or (type(given) is t.Constant and bool(given.value))


def _is_holder(at: Frame, value: Value) -> bool:
    """Whether its class has an empty body and no constructor, so that others must fill it."""
    if type(value) is not Instance or type(value.cls) is not SourceClass or value.cls.package:
        return False
    unit, order = hierarchy.home(at, value.cls).scope.unit, hierarchy.mro(at, value.cls)[:-1]
    is_plain = not any(each.package or hierarchy.home(at, each).scope.unit.fields for each in order)
    return is_plain and not unit.bound and not namespaces.holder_of(at, order, "__init__")


def _of_object(
    at: Frame, value: Instance | ClassObject, name: str, is_called: bool
) -> Unknown | None:
    cls = value.cls
    of = openness.of_instances if type(value) is Instance else openness.of_class_object
    # Only a class that stores its keywords can take a name from one.
    if (found := of(at, cls)) and mentions.is_named(at, name, found is openness.Openness.SPELLED):
        return NAMED
    if not is_called and _is_holder(at, value) and mentions.is_named_in(at, at.file, name, True):
        return NAMED
    if class_makers.may_add(at, cls, name):
        return ADDED_BY_MAKER
    is_added = library_additions.by_keyword(at, cls, name) or library_additions.by_factory(
        at, value
    )
    if is_added or library_additions.to_class(at, value, name):
        return ADDED_BY_LIBRARY
    if library_additions.by_absent_base(at, cls):
        return UNKNOWN_BASE
    if value.exact:
        return None
    if value.is_self and library_additions.is_counted_on(at, cls, name):
        return ADDED_BY_LIBRARY
    makers = mentions.matches(at, name, rf"\btype\([^()]*,\s*\([^()]*\b{cls.name}\b")
    if any(mentions.is_named_in(at, file, name) for file in makers):
        return SUBCLASS  # one that `type` makes, with the names of a dictionary
    if cls.qualified == "builtins.tuple" and (not is_called or name[0] == "_"):
        return SUBCLASS  # a named tuple that was made at run time

    # A dictionary that serves its keys as attributes gives data, and no methods.
    serves_data = is_called and cls.package in ("builtins", "collections", "typing")

    def lacks(other: Value) -> bool:
        found = presence(at, other, name, is_called)
        if found is OPEN_CLASS and serves_data:
            return not mentions.is_named(at, name)
        return not found and not exemption(at, other, name, is_called)

    return SUBCLASS if subclasses.may_have(at, value, name, lacks) else None
