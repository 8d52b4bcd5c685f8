"""What a dotted path in a string leads to, as in `patch("a.b.c")` or an entry point `a.b:c`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from refute.finding import Suggestion
from refute.semantic import absence, imports, mentions
from refute.semantic.answers import HELD, Held, Refuted, Unknown, Where, reason
from refute.semantic.guards import nesting
from refute.semantic.inference import modules, namespaces
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import UNKNOWN, Module, Type, Value, join
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.semantic.expressions import Expression

NOT_A_PATH = reason("no-path", "the string is computed, or is no dotted path")
NOT_IMPORTABLE = reason("path-not-importable", "the path's module is not installed, or fails")
PATH = re.compile(r"\s*\w+(?:\.\w+)*(?:\s*:\s*\w+(?:\.\w+)*)?\s*")
FOR_TYPE_CHECKERS = "It is imported only under `TYPE_CHECKING`, so it is not there at run time."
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
    """As `getattr` finds it, to which an import for type checkers gives nothing."""
    found = absence.member(at, owners, name, False)
    if isinstance(found, absence.Absent):
        return found.refuted(Where())
    if found is HELD and all(_is_for_type_checkers(at, owner, name) for owner in owners):
        refuted = absence.Absent(at, owners, name).refuted(Where(), "", (FOR_TYPE_CHECKERS,))
        return replace(refuted, suggest=_without(refuted.suggest, name))
    return found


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
        values = join([at.each(owners, Frame.member, name), tuple(filter(None, below))])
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


def _is_for_type_checkers(at: Frame, owner: Value, name: str) -> bool:
    file = owner.file if type(owner) is Module else None
    if type(owner) is not Module or not file or file.is_stub or modules.submodule(at, owner, name):
        return False
    unit = at.visit(file.scope, TRUSTING).scope.unit
    if name in unit.rebound or "__getattr__" in unit.bound or unit.stars or unit.is_dynamic:
        return False

    def is_never_bound(ref: t.Ref) -> bool:
        guards = nesting.chain(file.scope, unit.conditional.get(ref, 0))
        return any(
            g.holds and t.last_name(unit.terms, g.test) == "TYPE_CHECKING" for _, g in guards
        )

    is_bound = name in unit.bound and not at.notes(file).writes_globals
    return is_bound and all(map(is_never_bound, unit.bound[name]))


def _without(
    suggest: Callable[[], Iterable[Suggestion]], name: str
) -> Callable[[], list[Suggestion]]:
    return lambda: [each for each in suggest() if str(each) != name]
