"""Follows one value through terms: to all that use it, and from all that store it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from refute.semantic.inference import hierarchy, namespaces, openness, outside_stores
from refute.semantic.inference.aliasing import aliases, inputs, kept, names_of
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Instance, Value
from refute.syntax import terms as t
from refute.syntax.summary import Unit, UseSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


def all_stores(at: Frame, owner: Value | None, name: str) -> list[tuple[Scope, t.Ref]]:
    """What its classes' methods assign to an attribute; nothing unless that is all it gets."""
    if type(owner) is not Instance or type(owner.cls) is not SourceClass or owner.cls.package:
        return []
    below = hierarchy.subclasses(at, owner.cls) if at.is_sceptical else []
    family = [each for cls in (owner.cls, *below) for each in hierarchy.mro(at, cls)]
    own = [each for each in dict.fromkeys(family) if type(each) is SourceClass]
    if any(namespaces.states(at, each, name) for each in own):
        return []
    is_open = at.is_sceptical and outside_stores.stores_from_outside(at, name)
    if is_open or openness.of_instances(at, owner.cls):
        return []
    return [store for each in own for store in namespaces.self_stores(at, each, name)]


def is_tested(unit: Unit, value: t.Term) -> bool:
    refs = {ref for term in unit.terms if t.is_comparison(term) for ref in t.operands(term)}
    refs.update(guard.test for guard in unit.guards)
    return any(unit.terms[ref] == value for ref in refs if ref > 0)


class LocalUses(NamedTuple):
    """All that a function does with a value."""

    users: list[t.Ref]
    same: set[t.Ref]
    """The terms that may be the value."""
    needed: set[t.Ref]
    """Those of them of which a statement or an operator needs something."""
    is_returned: bool


def local_uses(scope: Scope, made: t.Ref) -> LocalUses | None:
    """None unless it is used, and only where the function's own terms show it."""
    unit = scope.unit
    refs = aliases(unit, {made})
    names, is_returned = names_of(unit, refs), not refs.isdisjoint(unit.returns)
    found = [n for n, x in enumerate(unit.terms) if n not in refs and refs.intersection(inputs(x))]
    if not scope.is_function or not (names or found or is_returned) or names & unit.mutated:
        return None
    if any(type(x) is t.Name and x.name in names for each in scope.walk() for x in each.unit.terms):
        return None  # a closure has it
    if not refs.isdisjoint(kept(unit)) or any(type(term) is t.Namespace for term in unit.terms):
        return None
    needed = {site.term for site in unit.sites if type(site) is UseSite}
    return LocalUses(found, refs, refs & needed, is_returned)


def before_loop(terms: list[t.Term], read: t.Attribute) -> t.Ref:
    """The receiver's first value, if a loop changes it only by calling this very method."""
    ref, loops = read.receiver, set[t.Ref]()

    def is_own_result(each: t.Ref) -> bool:
        match terms[each]:
            case t.Merge(options):
                return all(map(is_own_result, options))
            case t.Held(_, inner) | t.Call(inner):
                return is_own_result(inner)
            case t.Attribute(inner, read.name):
                return is_own_result(inner)
        return each in loops

    while type(loop := terms[ref]) is t.Loop:
        loops.add(ref)
        if not is_own_result(loop.again):
            break
        ref = loop.entry
    return ref
