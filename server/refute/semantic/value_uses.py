"""Follows one value through the terms of its scope, to all that use it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.syntax import terms as t
from refute.syntax.summary import Unit, UseSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

SAME_VALUE = (t.Held, t.NotNone, t.Merge, t.Loop, t.Declared, t.Starred, t.Tested, t.Narrowed)


def aliases(unit: Unit, refs: set[t.Ref]) -> set[t.Ref]:
    """A loop's variable comes before the terms that it may be, so this goes round until it ends."""
    terms = enumerate(unit.terms)
    same = [(ref, inputs(term)) for ref, term in terms if isinstance(term, SAME_VALUE)]
    same += [(ref, term[:1]) for ref, term in enumerate(unit.terms) if type(term) is t.Assigned]
    while more := {ref for ref, parts in same if ref not in refs and not refs.isdisjoint(parts)}:
        refs = refs | more
    return refs


def names_of(unit: Unit, refs: set[t.Ref]) -> set[str]:
    return {name for name, values in unit.bound.items() if not refs.isdisjoint(values)}


def inputs(term: t.Term) -> tuple[t.Ref, ...]:
    match term:
        case t.FunctionDef(parameters=parameters):
            return tuple(each.default for each in parameters)
        case t.Loop(one, other) | t.Assigned(one, other) | t.Suspected(one, other):
            return one, other
        case t.Namespace(one) | t.Awaited(one) | t.Entered(one) | t.Spread(one):
            return (one,)
    return t.operands(term)


def users(unit: Unit, refs: set[t.Ref]) -> list[t.Term]:
    """The terms that are made of it, apart from those that are the same value."""
    others = (term for ref, term in enumerate(unit.terms) if ref not in refs)
    return [term for term in others if not refs.isdisjoint(inputs(term))]


def kept(unit: Unit) -> set[t.Ref]:
    """What the scope assigns to an attribute or an outer name, or yields."""
    outer = (ref for values in unit.outer_stores.values() for ref in values)
    return {*(store.value for store in unit.stores), *unit.yields, *outer}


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
