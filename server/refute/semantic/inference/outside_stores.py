"""What the rest of the project assigns to a value's attributes.

Only a name that is about to be accused is worth these searches.
"""

from __future__ import annotations

import os
from pathlib import PurePath
from typing import TYPE_CHECKING

from refute.semantic.inference import call_sites, hierarchy, namespaces, openness
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    NEVER,
    NONE,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Type,
    Value,
    join,
    known,
)
from refute.syntax.summary import DYNAMIC, Store
from refute.syntax.word_roles import REFLECTION, Role

if TYPE_CHECKING:
    from refute.semantic.inference.files import File, Scope

Written = tuple[Frame, Store]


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
    receivers = namespaces.receivers(writer.value(store.receiver)) or UNKNOWN
    found = tuple(each for each in receivers if may_be(at, each, target))
    return found if _are_connected(at, writer.file, target) else _sure(at, found)


def _sure(at: Frame, receivers: Type) -> Type:
    vague = [r for r in receivers if isinstance(r, Instance | ClassObject) and _is_vague(at, r)]
    return tuple(each for each in known(receivers) if each not in vague)


def _is_vague(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether an object of any class at all may stand there."""
    if value.exact or value.is_self:
        return False
    return openness.of_instances(at, value.cls) is openness.Openness.OPEN or is_abstract(
        at, value.cls
    )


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
    if not takes_attributes(at, target) or namespaces.is_set_by_library(at, target, name):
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
            found.append(
                call_sites.other_than(at, stated, known(values)) if is_annotated else values
            )
    return join(found)


def is_on_own_receiver(scope: Scope, store: Store) -> bool:
    cls: Scope | None = scope
    while cls and not cls.is_class:
        cls = cls.parent
    if cls is None or not namespaces.is_receiver(scope, store.receiver, cls):
        return False
    return scope.parent is not cls or namespaces.method_kind(scope) != ""


def may_be_replaced(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    """Whether an attribute without annotation may be set in ways that name it nowhere."""
    if openness.assigns_computed_names(at, value.cls):
        return True
    packages = {cls.package for cls in hierarchy.mro(at, value.cls)} - {"", "builtins"}
    return any(name in at.env.survey(package).outside_stores for package in packages)
