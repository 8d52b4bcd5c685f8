"""Follows one value through terms: to all that use it, and from all that store it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.inference import hierarchy, namespaces, openness, outside_stores
from refute.semantic.inference.aliasing import aliases, kept, names_of, users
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


def is_only_looked_at(scope: Scope, made: t.Ref) -> bool:
    """Whether a function puts it in a variable or a text, and at most tests or formats it."""
    unit = scope.unit
    refs = aliases(unit, {made})
    names, found = names_of(unit, refs), users(unit, refs)
    is_formatted = any(type(term) is t.Opaque for term in found)
    if not scope.is_function or not (names or is_formatted) or names & unit.mutated:
        return False
    used = {site.term for site in unit.sites if type(site) is UseSite}
    if not refs.isdisjoint([*kept(unit), *unit.returns, *used]):
        return False
    if any(type(x) is t.Name and x.name in names for each in scope.walk() for x in each.unit.terms):
        return False  # a closure has it
    if any(type(term) is t.Namespace for term in unit.terms):
        return False
    return all(type(term) is t.Opaque or t.is_comparison(term) for term in found)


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
