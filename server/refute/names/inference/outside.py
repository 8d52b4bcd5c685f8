"""What the rest of the project does to a value: passes it, overrides it, or assigns to it.

Only a name that is about to be accused is worth these searches.
"""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from refute.names.inference import calls, hierarchy, members, scopes, traits
from refute.names.inference.arguments import Binding, bind, parameters_of, written
from refute.names.inference.classes import Class, SourceClass
from refute.names.inference.frames import SEARCHING, TRUSTING, Frame
from refute.names.inference.values import (
    ANY,
    NEVER,
    NONE,
    UNKNOWN,
    WIDEST_UNION,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Super,
    Type,
    Value,
    join,
    known,
)
from refute.source import terms as t
from refute.source.glance import REFLECTION, Role
from refute.source.summary import DYNAMIC, CallSite, Store

if TYPE_CHECKING:
    from refute.names.inference.files import File, Scope

MOST_LIBRARY_SUBCLASSES = 40
Written = tuple[Frame, Store]


def other_than(at: Frame, stated: Type, actual: Type, position: int | None = None) -> Type:
    """The values that an annotation does not allow for, with a parameter's arguments."""
    if position is not None:
        passed = [b.named[position]() for b in all_calls(at, at.scope) if position in b.named]
        actual = (*actual, *(value for each in passed for value in known(each)))
    return tuple(dict.fromkeys(value for value in actual if _adds(value, stated)))


def _adds(value: Value, stated: Type) -> bool:
    instances = [each for each in stated if type(each) is Instance]
    if type(value) is not Instance:
        return value is not NONE and value is not ANY and bool(instances)
    # A test's mock stands in for the annotated class, and shows nothing about it.
    return value.cls.package != "unittest" and not any(_covers(each, value) for each in instances)


def _covers(stated: Instance, value: Instance) -> bool:
    held = [
        (each, allowed)
        for arg, allowed in zip(value.args, stated.args, strict=False)
        for each in arg
    ]
    is_same = stated.cls.qualified == value.cls.qualified
    return is_same and not any(
        ANY not in allowed and _adds(each, allowed) for each, allowed in held
    )


def call_name(function: Scope) -> str:
    name, parent = function.function.name, function.parent
    is_constructor = name == "__init__" and parent and parent.definition
    return parent.definition.name if is_constructor else name  # type: ignore[union-attr]


def all_calls(at: Frame, function: Scope) -> list[Binding]:
    frame = at.visit(function, SEARCHING)
    return frame.remember("calls", [], _all_calls, frame)


def _all_calls(at: Frame) -> list[Binding]:
    name, found = call_name(at.scope), []
    for file in dict.fromkeys([at.file, *at.file.world.mentioning(at, name)]):
        for scope, site in at.read_whole(file).calls(name):
            if binding := call_binding(at.visit(scope, TRUSTING), site, at.scope):
                found.append(binding)
    return found


def call_binding(
    caller: Frame, site: CallSite, function: Scope, exactly: bool = False
) -> Binding | None:
    """The arguments with which a call may reach `function`; with `exactly`, surely does."""
    term = caller.terms[site.term]
    assert type(term) is t.Call
    callees = list(caller.value(term.callee))
    if exactly and (len(callees) != 1 or getattr(callees[0], "is_loose", False)):
        return None
    for made in [callee for callee in callees if type(callee) is ClassObject]:
        callees += members.lookup(caller, Instance(made.cls, made.exact), "__init__")
    for callee in callees:
        if type(callee) is Function and callee.scope is function:
            arguments = written(caller, term)
            arguments = arguments.after((callee.receiver,)) if callee.receiver else arguments
            parameters = parameters_of(calls.defining(caller, callee), function.function)
            return bind(parameters, arguments)
    return None


def stores(at: Frame, name: str) -> list[Written]:
    """Each assignment in the project to an attribute `name`."""
    return _with_own(at, at.file.world.search(at, _stores, name), _stores_in(at, [at.file], name))


def stores_from_outside(at: Frame, name: str) -> list[Written]:
    """Those that are not a method's to its own receiver."""
    own = _not_on_own_receiver(_stores_in(at, [at.file], name))
    return _with_own(at, at.file.world.search(at, _stores_from_outside, name), own)


def _with_own(at: Frame, found: list[Written], own: list[Written]) -> list[Written]:
    """The file under check may be one that the index does not cover."""
    return own + [each for each in found if each[0].file is not at.file] if own else found


def _stores(at: Frame, name: str) -> list[Written]:
    world = at.file.world
    if name == DYNAMIC:
        paths = frozenset().union(*(world.mentions(at, word, Role.REFLECTS) for word in REFLECTION))
    else:
        paths = world.mentions(at, spelling(name), Role.STORED)
    return _stores_in(at, world.read(at, paths), name)


def _stores_from_outside(at: Frame, name: str) -> list[Written]:
    return _not_on_own_receiver(at.file.world.search(at, _stores, name))


def _stores_in(at: Frame, files: list[File], name: str) -> list[Written]:
    found = [each for file in files for each in at.read_whole(file).stores(name)]
    return [(at.visit(scope, TRUSTING), store) for scope, store in found]


def _not_on_own_receiver(found: list[Written]) -> list[Written]:
    return [(frame, store) for frame, store in found if not is_on_own_receiver(frame.scope, store)]


def spelling(name: str) -> str:
    """A private name as it is written inside its class."""
    return name[name.index("__") :] if name[:1] == "_" and "__" in name[2:-2] else name


def may_be(at: Frame, receiver: Value, target: Value) -> bool:
    """Whether assigning an attribute of `receiver` could show on `target`."""
    if type(receiver) is Module:
        return type(target) is Module and _same_module(at, receiver, target)
    if type(receiver) in (Function, LiveFunction):
        return type(target) in (Function, LiveFunction)
    if not isinstance(receiver, Instance | ClassObject):
        return receiver is not NONE and takes_attributes(at, target)
    if _is_vague(at, receiver):
        return takes_attributes(at, target)
    if not isinstance(target, Instance | ClassObject):
        return type(target) is Module and receiver.cls.name in ("ModuleType", "module")
    if type(receiver) is Instance and type(target) is ClassObject:
        return hierarchy.inherits(at, receiver.cls, "builtins.type")
    if hierarchy.derives(at, target.cls, receiver.cls):
        return True
    return not target.exact and hierarchy.derives(at, receiver.cls, target.cls)


def reached(at: Frame, writer: Frame, store: Store, target: Value) -> Type:
    """Those of a store's possible receivers that may be `target`."""
    receivers = members.receivers(writer.value(store.receiver)) or UNKNOWN
    found = tuple(each for each in receivers if may_be(at, each, target))
    return found if _are_connected(at, writer.file, target) else _sure(at, found)


def _sure(at: Frame, receivers: Type) -> Type:
    vague = [r for r in receivers if isinstance(r, Instance | ClassObject) and _is_vague(at, r)]
    return tuple(each for each in known(receivers) if each not in vague)


def _is_vague(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether an object of any class at all may stand there."""
    if value.exact or value.is_self:
        return False
    return traits.openness(at, value.cls) is traits.Openness.OPEN or is_abstract(at, value.cls)


def _are_connected(at: Frame, writer: File, target: Value) -> bool:
    """Objects do not pass between two packages that know nothing of each other."""
    cls = target.cls if type(target) is Instance or type(target) is ClassObject else None
    files = [at.file, cls.scope.file] if type(cls) is SourceClass else [at.file]
    own, is_inside, _ = writer.module.partition(".")
    for file in files:
        top = file.module.partition(".")[0]
        if top == own or not (is_inside or writer.is_package) or "." not in file.module:
            return True
        if top in at.notes(writer).imports or own in at.notes(file).imports:
            return True
    return False


def _same_module(at: Frame, one: Module, other: Module) -> bool:
    if one.is_live and other.is_live:
        files = [at.env.oracle.module(each.name).get("file") for each in (one, other)]
        return one.name == other.name or (files[0] is not None and files[0] == files[1])
    return one.file is other.file and (one.file is not None or one.folders == other.folders)


def takes_attributes(at: Frame, value: Value) -> bool:
    if not isinstance(value, Instance | ClassObject) or not value.cls.package:
        return True
    live = value.cls.live
    if live is None or not live.table["is_compiled"]:
        return True
    if not value.exact and value.cls.package != "builtins":
        return True
    return type(value) is Instance and live.table["has_dict"]


def is_abstract(at: Frame, cls: Class) -> bool:
    """Whether it is an interface, which objects meet without deriving from it."""
    static = cls.static
    if static and "Protocol" in hierarchy.bases(at, static).forms:
        return True
    if not cls.package:
        return False
    return cls.live is None or cls.qualified.startswith(("typing.", "collections.abc.", "numbers."))


def sets_defaults(at: Frame, file: File) -> bool:
    """Whether a file gives functions their default values after it has defined them."""
    module = at.visit(file.scope, TRUSTING).scope.unit
    stored = [{store.name for store in module.stores}, *(body.stored for body in module.bodies)]
    return any("__defaults__" in names or "__kwdefaults__" in names for names in stored)


def is_patched(at: Frame, name: str) -> bool:
    """Whether this file, or a `conftest.py` above it, replaces such an attribute with a mock."""
    world = at.file.world
    if name in at.notes(at.file).patched:
        return True
    paths = world.mentions(at, name)
    above = [os.path.join(folder, "conftest.py") for folder in PurePath(at.file.path).parents]
    return any(name in at.notes(world.file(path)).patched for path in above if path in paths)


def assigned(at: Frame, target: Value, name: str, stated: Type = NEVER) -> Type:
    """What code outside its own class or module assigns to this attribute of `target`."""
    if not takes_attributes(at, target) or members.is_set_by_library(at, target, name):
        return NEVER
    if is_patched(at, name):
        return UNKNOWN
    is_annotated = bool(stated) and all(type(v) is not Instance or v.basis for v in stated)
    is_annotated = is_annotated and any(type(value) is Instance for value in stated)
    found = []
    for frame, store in stores_from_outside(at, name):
        receivers = reached(at, frame, store, target)
        # A decorator or metaclass that replaces a constructor is seen from the class's side.
        if _sure(at, receivers) if name == "__init__" else receivers:
            values = frame.value(store.value)
            found.append(other_than(at, stated, known(values)) if is_annotated else values)
    return join(found)


def is_on_own_receiver(scope: Scope, store: Store) -> bool:
    cls: Scope | None = scope
    while cls and not cls.is_class:
        cls = cls.parent
    if cls is None or not members.is_receiver(scope, store.receiver, cls):
        return False
    return scope.parent is not cls or scopes.method_kind(scope) != ""


def may_be_replaced(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    """Whether an attribute without annotation may be set in ways that name it nowhere."""
    if traits.assigns_computed_names(at, value.cls):
        return True
    packages = {cls.package for cls in hierarchy.mro(at, value.cls)} - {"", "builtins"}
    return any(name in at.env.survey(package).outside_stores for package in packages)


def project_subclasses(at: Frame, cls: Class, name: str) -> list[SourceClass]:
    """At least those that have a bearing on the attribute `name`."""
    if type(cls) is SourceClass and not cls.package:
        return hierarchy.subclasses(at, cls)
    found = [c for word in (name, "__getattr__") for c in at.file.world.search(at, _having, word)]
    return [each for each in dict.fromkeys(found) if hierarchy.derives(at, each, cls)]


def _having(at: Frame, name: str) -> list[SourceClass]:
    """The project's classes that define the attribute, and those that derive from them."""
    world, word, found = at.file.world, spelling(name), []
    paths = world.mentions(at, word, Role.BARE) | world.mentions(at, word, Role.STORED)
    for file in world.read(at, paths & world.mentions(at, "class")):
        for cls in hierarchy.classes_in(at, file):
            unit = cls.scope.unit
            if name in unit.bound or name in unit.fields or name in cls.scope.body.stored:
                found += [cls, *hierarchy.subclasses(at, cls)]
    return list(dict.fromkeys(found))


def library_subclasses(at: Frame, cls: Class, name: str = "") -> list[Class] | None:
    """Those in its own distribution, or just those that define `name`; None if too many."""
    survey = at.env.survey(cls.package)
    listed = [each for each in survey.subclasses(cls.name) if not name or each.has(name)]
    if len(listed) > MOST_LIBRARY_SUBCLASSES:
        return None
    found = [at.env.live_class(each.module, each.name).live for each in listed]
    return [each for each in dict.fromkeys(found) if each and hierarchy.derives(at, each, cls)]


def overriding(at: Frame, value: Instance | ClassObject, name: str) -> Type:
    """The attribute as subclasses have it."""
    if value.exact:
        return NEVER
    own = _overriders(at, value.cls, name)
    # Each override would be followed in turn, which deep in a chain of calls has no end.
    if len(own) > WIDEST_UNION or (own and at.depth > 1):
        return UNKNOWN
    trusting = at.in_mode(TRUSTING)
    others = [replace(value, cls=cls, args=(), is_self=False) for cls in own]
    found = [members.lookup(trusting, other, name) for other in others]
    if value.cls.package not in ("", "builtins") and not is_abstract(at, value.cls):
        below = library_subclasses(at, value.cls, name)
        if below is None:
            return UNKNOWN
        for cls in (c for c in below if members.holder_of(at, hierarchy.mro(at, c), name)):
            other = replace(value, cls=cls, args=(), is_self=False)
            found.append(tuple(map(_as_override, known(members.lookup(trusting, other, name)))))
    return join(found)


def _overriders(at: Frame, cls: Class, name: str) -> list[SourceClass]:
    """One of the project's subclasses for each other meaning that they give to `name`."""

    def search(frame: Frame) -> list[SourceClass]:
        found: dict[tuple[Class, ...], SourceClass] = {}
        inherited = set(hierarchy.mro(frame, cls))
        for each in project_subclasses(frame, cls, name):
            order = hierarchy.mro(frame, each)
            added = tuple(c for c in order if c not in inherited and _defines(frame, c, name))
            if added or not hierarchy.is_complete(order):
                found.setdefault(added, each)
        return list(found.values())

    is_own = type(cls) is SourceClass and not cls.scope.file.is_library
    scope = cls.scope if type(cls) is SourceClass and is_own else at.file.scope
    frame = at.visit(scope, SEARCHING)
    return frame.remember(("overriders", cls, name), [], search, frame)


def _defines(at: Frame, cls: Class, name: str) -> bool:
    if type(cls) is not SourceClass:
        return members.holder_of(at, [cls], name) is not None
    return members.states(at, cls, name) or bool(members.self_stores(at, cls, name))


def _as_override(value: Value) -> Value:
    return replace(value, overrides=True) if type(value) is LiveFunction else value


def cooperating(at: Frame, value: Super, name: str) -> Type:
    """What `super()` finds in subclasses that put other classes after this one."""
    found = []
    for cls in mixed_in(at, value):
        found.append(members.lookup(at, replace(value.receiver, cls=cls), name, value.after))
    return join(found)


def mixed_in(at: Frame, value: Super) -> list[SourceClass]:
    cls = value.after
    if type(cls) is not SourceClass or cls.package or value.receiver.exact:
        return []
    own = members.after(hierarchy.mro(at, cls), cls)
    below = hierarchy.subclasses(at, cls)
    return [each for each in below if members.after(hierarchy.mro(at, each), cls) != own]
