"""What a dotted path in a string leads to, as in `patch("a.b.c")` or an entry point `a.b:c`."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from refute.semantic import absence, imports, mentions
from refute.semantic.answers import HELD, Held, Refuted, Unknown, Where, reason
from refute.semantic.attributes.presence import OF_INSTANCES
from refute.semantic.exemptions import assignments
from refute.semantic.guards import nesting
from refute.semantic.inference import (
    class_making,
    hierarchy,
    modules,
    namespaces,
    openness,
    outside_stores,
    record_classes,
)
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    REPLACED,
    UNKNOWN,
    ClassObject,
    Instance,
    Module,
    Type,
    Value,
    join,
)
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.semantic.expressions import Expression

NOT_A_PATH = reason("no-path", "the string is computed, or is no dotted path")
NOT_IMPORTABLE = reason("path-not-importable", "the path's module is not installed, or fails")
PATH = re.compile(r"\s*\w+(?:\.\w+)*(?:\s*:\s*\w+(?:\.\w+)*)?\s*")
FOR_TYPE_CHECKERS = "It is imported only under `TYPE_CHECKING`, so it is not there at run time."
ONLY_AS_SCRIPT = "It is bound only when the module is run as a script."
ONLY_INSTANCES = "Only its instances get it, when they are made."
NOT_A_MODULE = "`{}.{}` exists, but is not a module."


@dataclass
class BrokenPath:
    """The proof that one part of a path leads nowhere."""

    name: str
    start: int
    """Where that part stands in the path."""
    proof: Refuted

    def refuted(self, string: Expression, offset: int = 0) -> Refuted:
        """`offset` is where the path starts in the string."""
        return replace(self.proof, where=string.piece(self.name, offset + self.start))


def follow(at: Frame, path: str, attributes: int | None) -> Type | BrokenPath | Unknown:
    if not PATH.fullmatch(path):
        return NOT_A_PATH
    first, *parts = re.finditer(r"\w+", path)
    if ":" in path:
        attributes = sum(part.start() > path.index(":") for part in parts)
    found = _submodule(at, first[0], "")
    if not isinstance(found, tuple):
        return found if isinstance(found, Unknown) else NOT_IMPORTABLE
    for number, part in enumerate(parts):
        may_be_attribute = attributes is None or number >= len(parts) - attributes
        is_last = part is parts[-1]
        dotted = ".".join(each[0] for each in [first, *parts[: number + 1]])
        if may_be_attribute:
            step = _attribute(at, found, part[0], dotted, is_last)
        else:
            step = _submodule(at, dotted, parts[-1][0] if attributes and not is_last else "")
        if isinstance(step, Refuted):
            is_stood_in = at.is_sceptical and _is_stood_in(at, dotted, found)
            return imports.SERVED if is_stood_in else BrokenPath(part[0], part.start(), step)
        if isinstance(step, Unknown):
            return step
        found = step
    return found


def judge(
    at: Frame, string: Expression, attributes: int | None, prefix: str
) -> Held | Refuted | Unknown:
    found = follow(at, (string.text or "").removeprefix(prefix), attributes)
    if isinstance(found, BrokenPath):
        return found.refuted(string, len(prefix))
    return found if isinstance(found, Unknown) else HELD


def member(at: Frame, owners: Type, name: str) -> Held | Refuted | Unknown:
    """As `getattr` finds it, without what only type checkers, a script or instances get."""
    found = absence.member(at, owners, name, False)
    if isinstance(found, absence.Absent):
        return found.refuted(Where())
    if found is HELD and all(notes := [_why_not_imported(at, each, name) for each in owners]):
        note = notes[0]
    elif found is OF_INSTANCES and all(_is_of_instances(at, owner, name) for owner in owners):
        note = ONLY_INSTANCES
    else:
        return found
    proof = absence.Absent(at, owners, name)
    refuted = proof.refuted(Where(), "", (note,))
    own, similar = {name, *(f"{owner}.{name}" for owner in proof.owners)}, refuted.suggest
    return replace(refuted, suggest=lambda: [each for each in similar() if str(each) not in own])


def original(at: Frame, owner: Value, name: str) -> Type:
    """A patch makes a name's value unknown to a second look, but a definition is what it was."""
    if owner is ANY:
        return UNKNOWN
    found = at.member(owner, name)
    if at.is_sceptical and not {ANY, *REPLACED}.isdisjoint(found):
        stated = at.in_mode(TRUSTING).member(owner, name)
        is_only_declared = any(type(each) is Instance and not each.exact for each in stated)
        found = found if is_only_declared else stated
    return namespaces.receivers(found) or UNKNOWN


def _is_of_instances(at: Frame, owner: Value, name: str) -> bool:
    """Whether only the instances of a plain class of the project's get the attribute."""
    if type(owner) is not ClassObject or not owner.exact or openness.of_class_object(at, owner.cls):
        return False
    metaclass, order = class_making.metaclass(at, owner.cls), hierarchy.mro(at, owner.cls)
    if not metaclass or metaclass.name not in ("type", "ABCMeta"):
        return False
    own = [each for each in order if type(each) is SourceClass and not each.package]
    for cls in own:
        unit = cls.scope.unit
        if name in (*unit.bound, *unit.elsewhere, *(record_classes.slots(at, cls) or ())):
            return False
    if not any(name in c.scope.unit.fields or namespaces.self_stores(at, c, name) for c in own):
        return False
    receivers = [frame.value(store.receiver) for frame, store in outside_stores.stores(at, name)]
    return not any(type(each) is ClassObject for values in receivers for each in values)


def _submodule(at: Frame, dotted: str, wanted: str) -> Type | Refuted | Unknown:
    found = imports.find_module(at, dotted)
    if isinstance(found, list):
        return tuple(found)
    if not isinstance(found, imports.NoSubmodule):
        return found if isinstance(found, Unknown) else NOT_IMPORTABLE
    parent, name = found.parent.name, found.name
    return Refuted(
        Where(),
        f"`{parent}` has no submodule `{name}`",
        (NOT_A_MODULE.format(parent, name),) * found.is_attribute,
        lambda: found.similar([wanted] if wanted else []),
        (found.parent,),
        ("ImportError",),
    )


def _attribute(
    at: Frame, owners: Type, name: str, dotted: str, is_last: bool
) -> Type | Refuted | Unknown:
    """A package's attribute may hide its submodule, and importers differ in which they take."""
    found = member(at, owners, name)
    if found is HELD:
        below = [modules.submodule(at, each, name) for each in owners if type(each) is Module]
        values = join([at.each(owners, original, name), tuple(filter(None, below))])
        return namespaces.receivers(values) or UNKNOWN
    assert not isinstance(found, Held)
    if not all(_is_package(at, owner) for owner in owners):
        return found
    # Only an import can tell what a folder without `__init__.py` lacks.
    module = _submodule(at, dotted, "")
    if isinstance(module, tuple) or (isinstance(found, Refuted) and isinstance(module, Unknown)):
        return module
    is_bare = all(type(each) is Module and not each.file and not each.is_live for each in owners)
    if isinstance(module, Refuted) and (is_bare or (isinstance(found, Refuted) and not is_last)):
        return replace(module, raises=("ImportError", "AttributeError"))
    return found


def _is_package(at: Frame, value: Value) -> bool:
    if type(value) is not Module:
        return False
    return bool(
        value.folders or (value.is_live and at.env.oracle.module(value.name).get("folders"))
    )


def _is_stood_in(at: Frame, dotted: str, owners: Type) -> bool:
    """Whether a test may have put something else into `sys.modules` for a module on the path."""
    parts = dotted.split(".")
    names = {".".join(parts[:count]) for count in range(1, len(parts) + 1)}
    names |= {each.name for each in owners if type(each) is Module}
    key = f"""["'](?:{"|".join(map(re.escape, sorted(names)))})["']"""
    pattern = rf"modules(?:\[|\.setdefault\(|,)\s*{key}(?:\]\s*=|,)|modules\b[^()]*{key}\s*:"
    return bool(mentions.matches(at, "modules", pattern))


def _why_not_imported(at: Frame, owner: Value, name: str) -> str:
    """Why importing a module does not bind a name that its source does; empty if it may."""
    file = owner.file if type(owner) is Module else None
    if type(owner) is not Module or not file or file.is_stub or modules.submodule(at, owner, name):
        return ""
    unit = at.visit(file.scope, TRUSTING).scope.unit
    if name in unit.rebound or "__getattr__" in unit.bound or unit.stars or unit.is_dynamic:
        return ""

    def why(ref: t.Ref) -> str:
        if file is not at.file and any(first <= ref <= last for first, last in unit.as_script):
            return ONLY_AS_SCRIPT
        guards = nesting.chain(file.scope, unit.conditional.get(ref, 0))
        tests = [t.last_name(unit.terms, guard.test) for _, guard in guards if guard.holds]
        return FOR_TYPE_CHECKERS if "TYPE_CHECKING" in tests else ""

    reasons = list(map(why, unit.bound.get(name, ())))
    if not reasons or not all(reasons) or at.notes(file).writes_globals:
        return ""
    is_assigned = at.is_sceptical and assignments.assigned(at, owner, name, False)
    return "" if is_assigned else reasons[0]
