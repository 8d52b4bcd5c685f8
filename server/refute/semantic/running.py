"""What surely runs when a function is called, and what a module has bound by then."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.guards import nesting
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import ClassObject, Function, Instance
from refute.syntax import terms as t
from refute.syntax.summary import CallSite, Site, Unit

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

DEEPEST_CALL = 3
LOOP_STARTERS = ("run", "run_until_complete")


def is_bound_later(unit: Unit, name: str, moment: t.Ref) -> bool:
    """Whether the scope binds the name only from that term on. Terms are made in order."""
    if min(unit.bound.get(name) or [t.NOTHING]) < moment:
        return False
    loops = (term for term in unit.terms if type(term) is t.Loop and term.start <= moment)
    return not any(t.last_name(unit.terms, loop.entry) == name for loop in loops)


def always_reached(scope: Scope) -> list[Site]:
    sites = scope.unit.sites
    guards = {site.guard for site in sites}
    passed = {each for each in guards if nesting.is_unconditional(scope, each, for_each_call=True)}
    return [site for site in sites if site.guard in passed]


def run_by(at: Frame, scope: Scope, call: t.Ref, depth: int = 1) -> Iterator[tuple[Scope, Site]]:
    """The sites that a call in `scope` always reaches, in the project's functions."""
    frame = at.visit(scope, TRUSTING)
    callee = only(frame.value(t.operands(frame.terms[call])[0]))
    if type(callee) is ClassObject and callee.exact and not callee.cls.package:
        callee = only(frame.member(Instance(callee.cls), "__init__"))
    if type(callee) is not Function or callee.is_loose or callee.scope.file.is_library:
        return
    definition = callee.definition
    if definition.is_generator or (definition.is_async and not _is_run_at_once(frame, call)):
        return
    for site in always_reached(at.visit(callee.scope, TRUSTING).scope):
        yield callee.scope, site
        if type(site) is CallSite and depth < DEEPEST_CALL:
            yield from run_by(at, callee.scope, site.term, depth + 1)


def _is_run_at_once(frame: Frame, call: t.Ref) -> bool:
    match frame.terms[call + 1 : call + 2]:
        case [t.Awaited(value)]:
            return value == call
        case [t.Call(callee, (value,))]:
            return value == call and t.last_name(frame.terms, callee) in LOOP_STARTERS
    return False
