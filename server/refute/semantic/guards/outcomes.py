"""How a test of a constant, or of what is installed, comes out in the project's environment."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from refute.semantic.guards import nesting
from refute.semantic.guards.environment_tests import Place, bindings
from refute.semantic.inference import hierarchy, modules, namespaces, outside_stores
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import NONE, ClassObject, Instance, Module, Type, literal
from refute.syntax import terms as t
from refute.syntax.summary import Guard, ImportSite, Unit

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

DEEPEST = 6
EMPTY = (t.Constant("", "str"), t.Constant(False, "bool"), t.Constant(0, "int"), t.Display("tuple"))


def is_never(at: Frame, scope: Scope, guard: Guard) -> bool:
    """Whether the guard keeps its code from running here, or tests TYPE_CHECKING."""
    is_static = guard.test > 0 and t.last_name(scope.unit.terms, guard.test) == "TYPE_CHECKING"
    return is_static or outcome(at, scope, guard.test) is (not guard.holds)


def outcome(at: Frame, scope: Scope, ref: t.Ref, depth: int = 0) -> bool | None:
    """None unless constants, imports that succeed or the names of a library's module decide it."""
    if ref <= 0 or depth > DEEPEST:
        return None
    frame = at.visit(scope, TRUSTING)
    places: list[Place] = []
    match term := frame.terms[ref]:
        case t.Constant(int(value)):  # None is a place that other code fills, and no flag
            return bool(value)
        case t.Truth((operand,), "Not"):
            inner = outcome(at, scope, operand, depth + 1)
            return None if inner is None else not inner
        case t.Truth((left, right), "Is" | "IsNot" as test) if frame.value(right) == (NONE,):
            return test == "IsNot" if outcome(at, scope, left, depth + 1) else None
        case t.Call(callee, (owner, name)) if t.last_name(frame.terms, callee) == "hasattr":
            return literal(frame.value(name)) in _members(at, frame.value(owner)) or None
        case t.Imported() if _members(at, frame.value(ref)):
            return True
        case t.Merge(options):
            # One flag may settle an `and`, or an `or`, whose first part is marked as not None.
            settles = type(frame.terms[options[0]]) is t.NotNone
            flags = [each for each in options if each not in scope.unit.conditional]
            flags = [each for each in flags if type(frame.terms[each]) is not t.Constant]
            if any(outcome(at, scope, each, depth + 1) is settles for each in flags):
                return settles
            places = [(scope, each) for each in options]
        case t.NotNone(inner_ref) | t.Held(_, inner_ref):
            places = [(scope, inner_ref)]
        case t.Attribute(owner, name) if _is_left_empty(frame, frame.value(owner), name):
            return False
        case t.Name() | t.Imported() | t.Attribute():
            places = list(bindings(at, scope, term))
    places = [
        (s, r) for s, r in places if not is_unused_handler(at, s, s.unit.conditional.get(r, 0))
    ]
    found = {outcome(at, *each, depth + 1) for each in places}
    return found.pop() if len(found) == 1 else None


def _is_left_empty(at: Frame, owners: Type, name: str) -> bool:
    """Whether a class has `""`, `()` or False there, for other projects' subclasses to replace."""
    owner = only(owners)
    if not isinstance(owner, Instance | ClassObject) or not owner.is_self:
        return False
    holder = namespaces.holder_of(at, hierarchy.mro(at, owner.cls), name)
    if type(holder) is not SourceClass or holder.package:
        return False
    unit = hierarchy.home(at, holder).scope.unit
    if name in unit.fields or _written(unit, unit.final[name]) not in EMPTY:
        return False
    below = hierarchy.subclasses(at, holder)
    is_replaced = any(namespaces.states(at, each, name) for each in below)
    return not is_replaced and not outside_stores.stores(at, name)


def _written(unit: Unit, ref: t.Ref) -> t.Term:
    return unit.terms[term.value] if type(term := unit.terms[ref]) is t.Held else term


def _members(at: Frame, values: Type) -> Collection[str]:
    """Those of a library's module that the interpreter has imported."""
    module = only(values)
    if type(module) is not Module or not module.is_live:
        return ()
    return at.env.oracle.module(module.name).get("members", ())


def is_unused_handler(at: Frame, scope: Scope, number: int) -> bool:
    """Whether the guard is a handler of a `try` that only imports, and does so with success."""
    imports = nesting.imports_tried(scope, number) if scope.unit.guards[number].elsewhere else []
    return bool(imports) and all(_succeeds(at.visit(scope, TRUSTING), each) for each in imports)


def _succeeds(frame: Frame, site: ImportSite) -> bool:
    def members(module: str) -> Collection[str]:
        return _members(frame, modules.resolve(frame, frame.file, module))

    found = members(site.module)
    return bool(found) and all(n in found or members(f"{site.module}.{n}") for n, _ in site.names)
