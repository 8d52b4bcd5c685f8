"""What the rest of the project assigns to a value's attributes.

Only a name that is about to be accused is worth these searches.
"""

from __future__ import annotations

import os
from pathlib import PurePath
from typing import TYPE_CHECKING

from refute.semantic.inference import call_sites, class_making, hierarchy, namespaces, openness
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    REPLACED,
    UNKNOWN,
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
    literal,
    replacing,
)
from refute.syntax import terms as t
from refute.syntax.reads import ASSIGNED
from refute.syntax.summary import CREATED, DYNAMIC, Store
from refute.syntax.word_roles import REFLECTION, Role

if TYPE_CHECKING:
    from refute.semantic.inference.files import File, Scope

DEEPEST_CALLER = 5
OWN_MODULE = ["modules", "__name__"]
MODULE_TYPES = ("types.ModuleType", "builtins.module")
GIVE_MODULES = ("import_module", "__import__", "getmodule", "reload")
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
    return _stores_in(at, world.read(at, paths, ASSIGNED + name), name)


def _stores_from_outside(at: Frame, name: str) -> list[Written]:
    return _not_on_own_receiver(at.file.world.search(at, _stores, name))


def _stores_in(at: Frame, files: list[File], name: str) -> list[Written]:
    found = [each for file in files for each in at.stores_in(file, name)]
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
    if isinstance(receiver, Function | LiveFunction):
        return (
            isinstance(target, Function | LiveFunction) and target.qualified == receiver.qualified
        )
    if not isinstance(receiver, Instance | ClassObject):
        return receiver is not NONE and takes_attributes(at, target)
    if _is_vague(at, receiver):
        return takes_attributes(at, target)
    if not isinstance(target, Instance | ClassObject):
        return False
    if type(receiver) is Instance and type(target) is ClassObject:
        return hierarchy.inherits(at, receiver.cls, "builtins.type")
    if hierarchy.derives(at, target.cls, receiver.cls):
        return True
    return not target.exact and hierarchy.derives(at, receiver.cls, target.cls)


def may_be_alike(at: Frame, one: Value, other: Value) -> bool:
    """Whether the two may be one object, or a class and its instance."""
    if not isinstance(one, Instance | ClassObject) or not isinstance(other, Instance | ClassObject):
        return one is ANY or type(other) is Super or may_be(at, one, other)
    is_related = hierarchy.derives(at, one.cls, other.cls) or hierarchy.derives(
        at, other.cls, one.cls
    )
    return is_related or _is_vague(at, one)


def reached(at: Frame, writer: Frame, store: Store, target: Value) -> Type:
    """Those of a store's possible receivers that may be `target`."""
    found = tuple(each for each in _receivers(writer, store.receiver) if may_be(at, each, target))
    if not found or found == sure(at, found):
        return found
    cls = target.cls if type(target) is Instance or type(target) is ClassObject else None
    homes = [cls.scope.file] if type(cls) is SourceClass and not cls.package else []
    meets = may_meet(at, writer.file, *homes)
    if type(target) is Module:
        meets = meets and _may_be_module(writer, store.receiver, target)
    return found if meets else sure(at, found)


def _receivers(frame: Frame, ref: t.Ref, depth: int = 0) -> Type:
    """Where inference knows nothing, the calls of the function or the class that is called tell."""
    term = frame.terms[ref]
    if type(term) is t.Index and [t.last_name(frame.terms, each) for each in term] == OWN_MODULE:
        return (Module(frame.file.module, frame.file),)
    values = tuple(map(_as_object, namespaces.receivers(frame.value(ref))))
    if (values and ANY not in values) or depth > DEEPEST_CALLER:
        return values or UNKNOWN
    if type(term) is t.Argument and (places := call_sites.passed(frame, term.position)):
        given = [(caller, each) for caller, each in places if caller.value(each) != (NONE,)]
        return join([_receivers(caller, each, depth + 1) for caller, each in given]) or UNKNOWN
    outer = frame.scope.parent
    if type(term) is t.Name and outer and outer.is_function and term.name in outer.unit.bound:
        maker = frame.visit(outer, TRUSTING)
        return join([_receivers(maker, each, depth + 1) for each in outer.unit.bound[term.name]])
    if type(term) is t.Call and type(made := only(frame.value(term.callee))) is ClassObject:
        is_library = made.cls.package not in ("", "builtins")
        return (Instance(made.cls),) if is_library else UNKNOWN
    if isinstance(term, t.Held | t.NotNone | t.Tested | t.Suspected | t.Loop | t.Merge):
        is_rebound = type(term) is t.Loop and type(frame.terms[term.entry]) is not t.Argument
        return (
            UNKNOWN
            if is_rebound
            else join([_receivers(frame, each, depth + 1) for each in t.operands(term)])
        )
    return UNKNOWN


def _as_object(value: Value) -> Value:
    if type(value) is Super:
        return value.receiver
    if type(value) is Instance and value.cls.qualified in MODULE_TYPES and not value.exact:
        return ANY
    return (
        value
        if isinstance(value, Instance | ClassObject | Module | Function | LiveFunction)
        else ANY
    )


def is_parameter(writer: Frame, store: Store) -> bool:
    ref = store.receiver
    while isinstance(term := writer.terms[ref], t.NotNone | t.Tested | t.Loop | t.Merge):
        ref = t.operands(term)[0]
    return type(term) is t.Argument


def _may_be_module(writer: Frame, ref: t.Ref, target: Module) -> bool:
    """Whether an unknown receiver was got in one of the ways that give a module."""
    pending = [ref]
    seen = {ref}
    while pending:
        term = writer.terms[pending.pop()]
        if type(term) is t.Index and t.last_name(writer.terms, term.receiver) == "modules":
            return _may_name(writer, term.key, target)
        if type(term) is t.Call and t.last_name(writer.terms, term.callee) in GIVE_MODULES:
            return not term.arguments or _may_name(writer, term.arguments[0], target)
        if type(term) is t.Imported or (type(term) is t.Name and _is_imported(writer, term.name)):
            return t.last_name(writer.terms, ref) == target.name.rpartition(".")[2]
        pending += set(t.operands(term)[:2]) - seen
        seen.update(pending)
    return False


def _may_name(writer: Frame, ref: t.Ref, module: Module) -> bool:
    text = literal(writer.value(ref))
    return not isinstance(text, str) or module.name.endswith(text.lstrip("."))


def _is_imported(writer: Frame, name: str) -> bool:
    unit = writer.visit(writer.file.scope, TRUSTING).scope.unit
    return any(
        type(unit.terms[ref]) in (t.Imported, t.Index, t.Held) for ref in unit.bound.get(name, ())
    )


def sure(at: Frame, receivers: Type) -> Type:
    vague = [r for r in receivers if isinstance(r, Instance | ClassObject) and _is_vague(at, r)]
    return tuple(each for each in known(receivers) if each not in vague)


def _is_vague(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether an object of any class at all may stand there, or behind it as behind a proxy."""
    if value.exact or value.is_self:
        return False
    is_open = openness.of_instances(at, value.cls) is openness.Openness.OPEN
    return (is_open and class_making.converts(at, value.cls)) or is_abstract(at, value.cls)


def may_meet(at: Frame, writer: File, *others: File) -> bool:
    """Whether what `writer` does can be what makes the frame's code work.

    Not if it is only a test of that code, or if their packages know nothing of each other.
    """
    if writer.is_test and not at.file.is_test:
        return False
    own, is_inside, _ = writer.module.partition(".")
    for file in (at.file, *others):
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
    return any(at.stores_in(file, name) for name in ("__defaults__", "__kwdefaults__"))


def is_patched(at: Frame, name: str, is_created: bool = False) -> bool:
    """Whether this file, or a `conftest.py` above it, replaces such an attribute with a mock."""
    world = at.file.world
    name = CREATED + name if is_created else name
    if name in at.notes(at.file).patched:
        return True
    paths = world.mentions(at, name.removeprefix(CREATED))
    above = [os.path.join(folder, "conftest.py") for folder in PurePath(at.file.path).parents]
    return any(name in at.notes(world.file(path)).patched for path in above if path in paths)


def assigned(
    at: Frame, target: Value, name: str, stated: Type = NEVER, is_early: bool = False
) -> Type:
    """What code outside its own class or module assigns to this attribute of `target`.

    No patch reaches a name that is bound `is_early`: by a test's own module, as it is imported.
    """
    if not takes_attributes(at, target) or namespaces.is_set_by_library(at, target, name):
        return NEVER
    if not is_early and is_patched(at, name):
        return REPLACED
    is_annotated = bool(stated) and all(type(v) is not Instance or v.basis for v in stated)
    is_annotated = is_annotated and any(type(value) is Instance for value in stated)
    found = []
    for frame, store in stores_from_outside(at, name):
        is_stand_in = frame.file.is_test and not at.file.is_test
        receivers = NEVER if is_stand_in else reached(at, frame, store, target)
        # A decorator or metaclass that replaces a constructor is seen from the class's side.
        if sure(at, receivers) if name == "__init__" else receivers:
            values = frame.value(store.value)
            # A value that is not known, put on an object that is not known, shows nothing.
            values = values if sure(at, receivers) or frame.file.is_test else known(values)
            found.append(
                call_sites.other_than(at, stated, known(values)) if is_annotated else values
            )
    return replacing(join(found))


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
