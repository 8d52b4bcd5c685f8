"""What a list holds that a function starts empty, and fills by `append` alone."""

from __future__ import annotations

from refute.semantic.inference import aliasing
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import UNKNOWN, Type, unspecific, without_contents
from refute.syntax import terms as t
from refute.syntax.summary import Unit

EMPTY = t.Display("list")
METHODS = frozenset({"append", "sort", "reverse", "pop", "count", "index", "copy", "clear"})
READERS = frozenset({"len", "sorted", "list", "enumerate", "zip", "print", "join", "sum"})


def sources(at: Frame, ref: t.Ref) -> tuple[set[t.Ref], list[t.Ref]]:
    """Where the value comes from, through branches and loops: empty lists, and all else."""
    terms, pending, empty, others = at.terms, [ref], set(), []
    for each in pending:
        term = terms[each]
        if type(term) in (t.Merge, t.Loop, t.NotNone):
            pending += [inner for inner in aliasing.inputs(term) if inner not in pending]
        elif type(term) is t.Held and terms[term.value] == EMPTY:
            empty.add(each)
        else:
            others.append(each)
    return empty, others


def items(at: Frame, empty: set[t.Ref]) -> Type:
    unit = at.scope.unit
    if not at.scope.is_function or unit.bodies:
        return UNKNOWN
    lists = aliasing.aliases(unit, empty)
    if _may_get_others(unit, lists):
        return UNKNOWN
    appends = [t.Attribute(ref, "append") for ref in lists]
    calls = [term for term in unit.terms if type(term) is t.Call and term.arguments]
    given = [call.arguments[0] for call in calls if unit.terms[call.callee] in appends]
    return without_contents(tuple(map(unspecific, at.values(given)))) or UNKNOWN


def _may_get_others(unit: Unit, lists: set[t.Ref]) -> bool:
    terms, names = unit.terms, aliasing.names_of(unit, lists)
    if not lists.isdisjoint([*aliasing.kept(unit), *(of for of, _ in aliasing.stored_into(unit))]):
        return True
    if any(type(term) is t.Name and term.late and term.name in names for term in terms):
        return True  # a lambda has it
    return not all(_only_appends(terms, user) for user in aliasing.users(unit, lists))


def _only_appends(terms: list[t.Term], user: t.Term) -> bool:
    if type(user) is t.Attribute:
        return user.name in METHODS
    if type(user) is t.Call:
        return t.last_name(terms, user.callee) in READERS
    return isinstance(user, t.Item | t.Index | t.Truth | t.Spread)
