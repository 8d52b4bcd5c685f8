"""The terms of one scope that are the same value, and those that use it."""

from refute.syntax import terms as t
from refute.syntax.summary import Unit, UseSite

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


def stored_into(unit: Unit) -> list[tuple[t.Ref, ...]]:
    """The container and the key of each item that the scope assigns."""
    sites = (each for each in unit.sites if type(each) is UseSite and each.use == "subscript")
    return [t.operands(unit.terms[site.term]) for site in sites if site.detail]
