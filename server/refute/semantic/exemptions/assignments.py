"""Whether some code in the project may give a value an attribute from outside."""

from __future__ import annotations

import re

from refute.semantic import mentions
from refute.semantic.answers import Unknown, reason
from refute.semantic.attributes.presence import presence
from refute.semantic.inference import (
    computed_names,
    hierarchy,
    namespaces,
    openness,
    outside_stores,
)
from refute.semantic.inference.arguments import written
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.computed_names import ANY_NAME
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import ClassObject, Function, Instance, Value
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC, AttributeSite, Store

ASSIGNED = reason("assigned", "code outside its class or module assigns the name")
COMPUTED = reason("computed", "a `setattr` or its like may assign this name to this object")
PARSED_INTO = reason("parsed-into", "argparse is given the object as its namespace")
KEPT_BY_HELPER = reason("kept-by-helper", "a decorator or descriptor keeps private state on it")
PARSERS = ("parse_args", "parse_known_args")


def assigned(at: Frame, value: Value, name: str, is_called: bool) -> Unknown | None:
    if not outside_stores.takes_attributes(at, value):
        return None
    for frame, store in outside_stores.stores(at, name):
        receivers = outside_stores.reached(at, frame, store, value)
        if receivers and (outside_stores.sure(at, receivers) or _fits(at, frame, store, value)):
            return ASSIGNED
    for frame, store in outside_stores.stores_from_outside(at, DYNAMIC):
        if _may_compute(at, frame, store, value, name, is_called):
            return COMPUTED
    if type(value) is not Instance and type(value) is not ClassObject:
        return None
    if _computes_itself(at, value.cls, name):
        return COMPUTED
    if name.startswith("_") and _is_kept_by_helper(at, value.cls):
        return KEPT_BY_HELPER
    return PARSED_INTO if _is_parsed_into(at, value) else None


def _fits(at: Frame, writer: Frame, store: Store, value: Value) -> bool:
    """Whether the value has all that the writer always reads from its unknown receiver."""
    unit, guards = writer.scope.unit, writer.scope.unit.guards
    part = unit.terms[store.receiver]
    if type(part) is t.Attribute and part.name == "return_value" and writer.file.is_test:
        return False  # a mock's
    # What the object itself holds, as in `shop.client.send = Mock()`, is another object.
    part = unit.terms[part.place] if type(part) is t.Assigned else part
    if (
        type(part) is t.Attribute
        and writer.file.is_test
        and writer.value(part.receiver) == (value,)
    ):
        return False
    around, guard = {0}, store.guard
    while guard:
        around.add(guard)
        guard = guards[guard].outer
    if any(guards[each].is_try for each in around):
        return True
    sites = [
        s for s in unit.sites if type(s) is AttributeSite and not s.stored and s.guard in around
    ]
    read = [unit.terms[site.term] for site in sites]
    names = {
        each.name for each in read if type(each) is t.Attribute and each.receiver == store.receiver
    }
    return all(presence(at, value, n) or outside_stores.stores_from_outside(at, n) for n in names)


def _may_compute(
    at: Frame, writer: Frame, store: Store, value: Value, name: str, is_called: bool
) -> bool:
    receivers = outside_stores.reached(at, writer, store, value)
    if not receivers or openness.copies_own_kind(writer, store):
        return False
    names = computed_names.of_store(writer, store)
    is_likely = computed_names.matches(names, name)
    if not is_likely and ANY_NAME not in names:
        return False
    sure = outside_stores.sure(at, receivers)
    if not sure:
        # The object is not known, so the writer itself must show the very name.
        is_shown = re.escape(name) in names or mentions.is_named_in(at, writer.file, name)
        is_bag = not is_called and _is_bag(at, value)
        return is_shown or (is_bag and not outside_stores.is_parameter(writer, store))
    if is_likely or any(type(each) is not Instance for each in sure):
        return True
    method = writer.scope.definition
    is_copy = method is not None and method.name in openness.COPIERS
    if is_copy and method and method.name not in ("__setstate__", "__setattr__"):
        return False
    is_builtin = all(type(each) is Instance and each.cls.package == "builtins" for each in sure)
    gives_data = not is_called or not computed_names.is_data(writer, store)
    return (gives_data and not is_copy and not is_builtin) or mentions.is_named(at, name)


def _is_bag(at: Frame, value: Value) -> bool:
    """Whether its class is there only to be given attributes."""
    cls = value.cls if type(value) is Instance else None
    if type(cls) is not SourceClass or cls.package:
        return False
    return not cls.scope.unit.bodies and len(hierarchy.mro(at, cls)) <= 2


def _computes_itself(at: Frame, cls: Class, name: str) -> bool:
    """Whether a method assigns it by a key that shows its names. Any other opens the class."""
    sources = [c.source if type(c) is LiveClass else c for c in hierarchy.mro(at, cls)]
    return any(
        computed_names.matches(computed_names.of_store(frame, store), name)
        for source in sources
        if type(source) is SourceClass
        for frame, store in openness.computed_stores(at, source)
    )


def _is_parsed_into(at: Frame, value: Instance | ClassObject) -> bool:
    if value.cls.package:
        return False
    world = at.file.world
    parsing = frozenset().union(*(world.mentions(at, name) for name in PARSERS))
    files = world.read(at, parsing & world.mentions(at, value.cls.name))
    for scope, site in (call for file in files for name in PARSERS for call in file.calls(name)):
        frame = at.visit(scope, TRUSTING)
        term = frame.terms[site.term]
        given = written(frame, term).get(1, "namespace") if type(term) is t.Call else None
        if any(outside_stores.may_be(at, each, value) for each in given or ()):
            return True
    return False


def _is_kept_by_helper(at: Frame, cls: Class) -> bool:
    """Whether a decorator or a descriptor may keep something on the instance, under a made name."""
    for each in (each for each in hierarchy.mro(at, cls) if not each.package):
        frame = hierarchy.home(at, each)
        refs = [ref for m in frame.terms if type(m) is t.FunctionDef for ref in m.decorators]
        refs += [ref for ref, term in enumerate(frame.terms) if type(term) is t.Call]
        makers = [call.callee if type(call := frame.terms[ref]) is t.Call else ref for ref in refs]
        if any(_stores_made_names(at, value) for ref in makers for value in frame.value(ref)):
            return True
    return False


def _stores_made_names(at: Frame, maker: Value) -> bool:
    if type(maker) is Function:
        return DYNAMIC in maker.scope.body.stored
    order = hierarchy.mro(at, maker.cls) if type(maker) is ClassObject else []
    sources = [each for each in order if type(each) is SourceClass]
    if not any(namespaces.holder_of(at, order, name) for name in ("__get__", "__set__")):
        return False
    for cls in sources:
        at.read_uses(cls.scope.file, DYNAMIC)
    stores = [each for cls in sources for each in cls.scope.stores(DYNAMIC)]
    # One that assigns just the name that it was given adds none.
    return any(
        type(scope.unit.terms[store.key]) is not t.Attribute or _builds_names(at, sources)
        for scope, store in stores
    )


def _builds_names(at: Frame, classes: list[SourceClass]) -> bool:
    """Whether one of them makes a string that starts with an underscore."""
    terms = [term for cls in classes for s in cls.scope.walk() for term in at.visit(s).terms]
    texts = [term.value for term in terms if type(term) is t.Constant]
    return any(isinstance(text, str) and text[:1] == "_" and text[-2:] != "__" for text in texts)
