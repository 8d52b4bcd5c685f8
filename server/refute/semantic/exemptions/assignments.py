"""Whether some code in the project may give a value an attribute from outside."""

from __future__ import annotations

import re

from refute.semantic import mentions
from refute.semantic.answers import Unknown, reason
from refute.semantic.attributes.presence import presence
from refute.semantic.exemptions import indirect_stores
from refute.semantic.inference import (
    computed_names,
    extensions,
    hierarchy,
    modules,
    namespaces,
    openness,
    outside_stores,
    overrides,
)
from refute.semantic.inference.arguments import written
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.computed_names import ANY_NAME
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import ClassObject, Function, Instance, Module, Value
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
        if type(value) is Module and value.is_live and frame.file.is_test and not at.file.is_test:
            continue  # what a test adds to a library is not there when the program runs
        receivers = outside_stores.reached(at, frame, store, value)
        if receivers and (outside_stores.sure(at, receivers) or _fits(at, frame, store, value)):
            return ASSIGNED
    if is_computed(at, value, name, is_called):
        return COMPUTED
    if type(value) is Module and value.file and not value.file.is_library:
        is_filled = indirect_stores.is_filled_by_callee(at, value.file.scope, name)
        return COMPUTED if is_filled or is_starred_in(at, value.file, name) else None
    if type(value) is not Instance and type(value) is not ClassObject:
        return None
    if computes_itself(at, value.cls, name) or _is_filed_by_name(at, value, name):
        return COMPUTED
    is_restored = at.scope.qualified.endswith(".__setstate__") and DYNAMIC in at.scope.body.stored
    if is_restored and value.is_self and not is_called:
        return COMPUTED  # an older version may have pickled the name
    if name.startswith("_") and _is_kept_by_helper(at, value.cls, name):
        return KEPT_BY_HELPER
    if indirect_stores.may_add(at, value, name):
        return COMPUTED
    return PARSED_INTO if _is_parsed_into(at, value) else None


def is_starred_in(at: Frame, file: File, name: str) -> bool:
    """Whether a module from which it imports `*` may get the name from a `setattr`."""
    stars = at.visit(file.scope, TRUSTING).scope.unit.stars
    found = [each for star in stars for each in modules.resolve(at, file, star)]
    own = [each for each in found if type(each) is Module and each.file]
    return any(is_computed(at, each, name, is_called=True) for each in own)


def is_computed(at: Frame, value: Value, name: str, is_called: bool) -> bool:
    stores = outside_stores.stores_from_outside(at, DYNAMIC)
    return any(_may_compute(at, *each, value, name, is_called) for each in stores)


def _fits(at: Frame, writer: Frame, store: Store, value: Value) -> bool:
    """Whether the value has all that the writer always reads from its unknown receiver."""
    unit, guards = writer.scope.unit, writer.scope.unit.guards
    is_plain = store.key == t.UNKNOWN and store.value != t.UNKNOWN
    if is_plain and type(value) is Instance and extensions.refuses_store(at, value.cls, store.name):
        return False  # on this object, the assignment would raise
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
    given = only(writer.value(store.value)) if store.key == t.UNKNOWN else None
    if type(given) is ClassObject and not _class_may_have(at, given, name, is_called):
        return False  # `response.__class__ = cls` gives only the names of that class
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


def _becomes_other_class(at: Frame, writer: Frame, store: Store, name: str) -> bool:
    given = writer.value(store.value) if store.key == t.UNKNOWN else ()
    return any(type(v) is ClassObject and _class_may_have(at, v, name, True) for v in given)


def _class_may_have(at: Frame, given: ClassObject, name: str, is_called: bool) -> bool:
    below = [] if given.exact else overrides.project_subclasses(at, given.cls, name)
    return any(presence(at, Instance(cls), name, is_called) for cls in (given.cls, *below))


def _is_bag(at: Frame, value: Value) -> bool:
    """Whether its class is there only to be given attributes."""
    cls = value.cls if type(value) is Instance else None
    if type(cls) is not SourceClass or cls.package:
        return False
    unit = cls.scope.unit
    return not unit.bodies and not unit.fields and len(hierarchy.mro(at, cls)) <= 2


def computes_itself(at: Frame, cls: Class, name: str) -> bool:
    """Whether a method assigns it by a key that shows its names. Any other opens the class."""
    sources = [c.source if type(c) is LiveClass else c for c in hierarchy.mro(at, cls)]
    return any(
        computed_names.matches(computed_names.of_store(frame, store), name)
        or _is_registered(at, frame, name)
        or _becomes_other_class(at, frame, store, name)
        for source in sources
        if type(source) is SourceClass
        for frame, store in openness.computed_stores(at, source)
    )


def _is_filed_by_name(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    """Whether `setattr(it, made.__name__, made)` may get a subclass or a decorated function."""
    pattern = rf"@.*\s+(?:async )?def {name}\b|\bclass {name}\("
    if not any(outside_stores.may_meet(at, each) for each in mentions.matches(at, name, pattern)):
        return False
    live = value.cls.live if at.env.installed.has(value.cls.package) else None
    of_library = live.source.scope.file.stores(DYNAMIC) if live and live.source else []
    stores = [(at.visit(scope), store) for scope, store in of_library]
    for writer, store in stores + outside_stores.stores_from_outside(at, DYNAMIC):
        key = writer.terms[store.key]
        is_by_name = type(key) is t.Attribute and key.name == "__name__"
        # A descriptor keeps its result under its own name, which the class has already.
        is_by_name &= not writer.scope.qualified.endswith(".__get__")
        is_reached = is_by_name and outside_stores.reached(at, writer, store, value)
        if is_reached and _fits(at, writer, store, value):
            return True
    return False


def _is_registered(at: Frame, writer: Frame, name: str) -> bool:
    """Whether the project hands the name to a library's method that assigns computed ones."""
    if not writer.file.is_library or not writer.scope.is_function:
        return False
    return bool(
        mentions.matches(at, name, rf"""\.{writer.scope.function.name}\(\s*["']{name}["']""")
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


def _is_kept_by_helper(at: Frame, cls: Class, name: str) -> bool:
    """Whether a decorator or a descriptor may make the name, from its member's or from a string."""
    for each in (each for each in hierarchy.mro(at, cls) if not each.package):
        frame = hierarchy.home(at, each)
        for member, refs in frame.scope.unit.bound.items():
            makers = [v for ref in refs for m in _makers(frame.terms, ref) for v in frame.value(m)]
            if any(_stores_made_names(at, maker) for maker in makers) and (
                member.strip("_").lower() in name.lower() or mentions.is_named(at, name)
            ):
                return True
    return False


def _makers(terms: list[t.Term], ref: t.Ref) -> list[t.Ref]:
    """The decorators of a member, or what is called to make it."""
    match terms[max(ref, t.UNKNOWN)]:
        case t.Held(_, inner) | t.Declared(_, inner) | t.Decorated(inner):
            return _makers(terms, inner)
        case t.FunctionDef() as function:
            return [m for each in function.decorators for m in _makers(terms, each) or [each]]
        case t.Call(callee, arguments):
            return [callee, *(m for each in (callee, *arguments) for m in _makers(terms, each))]
    return []


def _stores_made_names(at: Frame, maker: Value) -> bool:
    if type(maker) is Function:
        return DYNAMIC in at.visit(maker.scope).scope.body.stored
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
