"""How a test of what is installed comes out in the project's environment."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from refute.semantic.guards.environment_tests import Place, bindings
from refute.semantic.inference import modules
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import NONE, Module, Type, literal
from refute.syntax import terms as t
from refute.syntax.summary import ImportSite, UseSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

DEEPEST = 8


def outcome(at: Frame, scope: Scope, ref: t.Ref, depth: int = 0) -> bool | None:
    """None unless the imports that succeed here, or the names of a library's module, decide it."""
    if ref <= 0 or depth > DEEPEST:
        return None
    frame = at.visit(scope, TRUSTING)
    places: list[Place] = []
    match term := frame.terms[ref]:
        case t.Constant(value):
            return bool(value) if ref in scope.unit.conditional else None
        case t.Truth((operand,), "Not"):
            inner = outcome(at, scope, operand, depth + 1)
            return None if inner is None else not inner
        case t.Truth((left, right), "Is" | "IsNot" as test) if frame.value(right) == (NONE,):
            return test == "IsNot" if outcome(at, scope, left, depth + 1) else None
        case t.Call(callee, (owner, name)) if t.last_name(frame.terms, callee) == "hasattr":
            return literal(frame.value(name)) in _members(at, frame.value(owner)) or None
        case t.Imported() if _members(at, frame.value(ref)):
            return True
        case t.Merge(options):  # also `and` and `or`, which come out as all their parts do
            places = [(scope, each) for each in options]
        case t.NotNone(inner_ref) | t.Held(_, inner_ref):
            places = [(scope, inner_ref)]
        case t.Name() | t.Imported():
            places = list(bindings(at, scope, term))
    found = {outcome(at, *each, depth + 1) for each in places if not _is_unused_fallback(at, *each)}
    return found.pop() if len(found) == 1 else None


def _members(at: Frame, values: Type) -> Collection[str]:
    """Those of a library's module that the interpreter has imported."""
    module = only(values)
    if type(module) is not Module or not module.is_live:
        return ()
    return at.env.oracle.module(module.name).get("members", ())


def _is_unused_fallback(at: Frame, scope: Scope, ref: t.Ref) -> bool:
    """Whether it is bound in the handler of a `try` that only imports, and does so with success."""
    frame, guards = at.visit(scope, TRUSTING), scope.unit.guards
    number = scope.unit.conditional.get(ref, 0)
    handler = guards[number]
    if not handler.elsewhere or handler.test != t.UNKNOWN:
        return False
    tries = [n for n in range(number) if guards[n].is_try and guards[n].outer == handler.outer]
    if not tries or any(guard.outer == tries[-1] for guard in guards):
        return False
    sites = [site for site in scope.unit.sites if site.guard == tries[-1]]
    sites = [site for site in sites if type(site) is not UseSite or site.use != "assign"]
    return bool(sites) and all(
        type(site) is ImportSite and _succeeds(frame, site) for site in sites
    )


def _succeeds(frame: Frame, site: ImportSite) -> bool:
    def members(module: str) -> Collection[str]:
        return _members(frame, modules.resolve(frame, frame.file, module))

    found = members(site.module)
    return bool(found) and all(n in found or members(f"{site.module}.{n}") for n, _ in site.names)
