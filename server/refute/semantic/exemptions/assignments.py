"""Whether some code in the project may give a value an attribute from outside."""

from __future__ import annotations

from refute.semantic.exemptions import library_additions
from refute.semantic.inference import (
    extensions,
    hierarchy,
    namespaces,
    openness,
    outside_stores,
)
from refute.semantic.inference.arguments import written
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame
from refute.semantic.inference.openness import Openness
from refute.semantic.inference.values import (
    ANY,
    ClassObject,
    Function,
    Instance,
    Module,
    Value,
    widened,
)
from refute.semantic.mentions import is_spelled
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC, Store
from refute.syntax.terms import last_name

PARSERS = ("parse_args", "parse_known_args")


def is_assigned(at: Frame, value: Value, name: str, is_called: bool) -> bool:
    if not outside_stores.takes_attributes(at, value):
        return False
    for frame, store in outside_stores.stores(at, name):
        if outside_stores.reached(at, frame, store, value):
            return True
    frame = at.visit(at.file.scope, SEARCHING)
    key = ("reflection", widened(value), is_called)
    reach = frame.remember(key, Openness.OPEN, _reach_of_reflection, frame, value, is_called)
    return reach is Openness.OPEN or (reach is Openness.SPELLED and is_spelled(at, name))


def _reach_of_reflection(at: Frame, value: Value, is_called: bool) -> Openness:
    """Which names `setattr` and its like, anywhere in the project, may give the value."""
    found = Openness.CLOSED
    for frame, store in outside_stores.stores_from_outside(at, DYNAMIC):
        if openness.copies_own_kind(frame, store):
            continue
        for receiver in outside_stores.reached(at, frame, store, value):
            found = Openness.SPELLED
            if _is_open_to(frame, store, receiver, value, is_called):
                return Openness.OPEN
    return found


def _is_open_to(
    writer: Frame, store: Store, receiver: Value, value: Value, is_called: bool
) -> bool:
    """Whether code that assigns computed names to `receiver` is surely meant for `value`."""
    if type(receiver) is Module or (type(receiver) is ClassObject and receiver.exact):
        return True
    if type(value) is Module:
        return value.file is writer.file and _may_name_itself(writer, store.receiver)
    if type(value) is not Instance and type(value) is not ClassObject:
        return type(receiver) is type(value)
    if type(receiver) is ClassObject or type(receiver) is Instance:
        method = writer.scope.definition
        is_related = hierarchy.derives(writer, value.cls, receiver.cls)
        is_related &= receiver.cls.package != "builtins"
        is_copy = method is not None and method.name in openness.COPIERS
        return is_related and not is_copy and (type(receiver) is ClassObject or not is_called)
    if type(value.cls) is not SourceClass or value.cls.package:
        return False
    is_bag = not value.cls.scope.unit.bodies and len(hierarchy.mro(writer, value.cls)) <= 2
    return is_bag or (value.exact and value.cls.scope.file is writer.file)


def _may_name_itself(writer: Frame, module: t.Ref) -> bool:
    """As `sys.modules[__name__]` does, and a variable called `module` may."""
    term = writer.terms[module]
    if type(term) is t.Index:
        return last_name(writer.terms, term.key) == "__name__"
    is_module = ANY not in writer.value(module) or writer.scope.parent is None
    return is_module or "mod" in library_additions.variable(writer.scope, module).lower()


def is_parsed_into(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether argparse is given the object as its namespace."""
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


def is_kept_by_helper(at: Frame, cls: Class) -> bool:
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
    bodies = [each.scope.body for each in order if type(each) is SourceClass]
    is_descriptor = any(namespaces.holder_of(at, order, name) for name in ("__get__", "__set__"))
    return is_descriptor and any(DYNAMIC in body.stored for body in bodies)


def is_filled_by_library(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether a library's class is a bare holder, or a factory gives it computed names."""
    live = value.cls.live if value.cls.package not in ("", "builtins") else None
    if not live or not live.source or not outside_stores.takes_attributes(at, value):
        return False
    if len(live.mro) <= 2 and all(name.startswith("__") for name in live.table["members"]):
        return "__init__" not in live.table["members"]
    return any(
        type(receiver) is Instance and receiver.exact and receiver.cls.live is live
        for scope, store in live.source.scope.file.scope.stores(DYNAMIC)
        if scope.parent and scope.parent.parent is None
        for receiver in at.visit(scope).value(store.receiver)
    )


def library_may_name(at: Frame, cls: Class, name: str) -> bool:
    """Whether a library passes the name to one of its own methods that assign any keyword."""
    if extensions.knows_reflection(at, cls) or not openness.assigns_computed_names(at, cls):
        return False
    packages = {each.package for each in hierarchy.mro(at, cls)} - {"", "builtins"}
    return any(name in at.env.survey(package).keywords for package in packages)
