"""The guards around a place, from the nearest outwards."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from refute.semantic.guards import catchers
from refute.syntax import terms as t
from refute.syntax.summary import ANY_ERROR, OTHER_ERROR, Guard, ImportSite, UseSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


def chain(scope: Scope, guard: int) -> Iterator[tuple[Scope, Guard]]:
    """Every guard around a place, from the nearest outwards."""
    current: Scope | None = scope
    while current is not None:
        while guard:
            yield current, current.unit.guards[guard]
            guard = current.unit.guards[guard].outer
        guard, current = current.body.guard, current.parent


def imports_tried(scope: Scope, number: int) -> list[ImportSite]:
    """For a `try` or one of its handlers: its imports, if it does nothing else but set flags."""
    guards, guard = scope.unit.guards, scope.unit.guards[number]
    if guard.elsewhere and guard.test == t.UNKNOWN:
        tries = (n for n in range(number) if guards[n].is_try and guards[n].outer == guard.outer)
        number = max(tries, default=0)
    if not guards[number].is_try or any(each.outer == number for each in guards):
        return []
    sites = [site for site in scope.unit.sites if site.guard == number]
    sites = [site for site in sites if type(site) is not UseSite or site.use != "assign"]
    imports = [site for site in sites if type(site) is ImportSite]
    return imports if len(imports) == len(sites) else []


def is_caught(scope: Scope, guard: int, error: str, by_catch_all: bool = True) -> bool:
    if error == OTHER_ERROR:
        return any(set(each.catches) - {ANY_ERROR} for _, each in chain(scope, guard))
    names = catchers.names_of(error) | ({ANY_ERROR} if by_catch_all else set())
    return any(not names.isdisjoint(each.catches) for _, each in chain(scope, guard))


def tolerates(guard: Guard, error: str, by_catch_all: bool) -> bool:
    names = catchers.names_of(error) | ({ANY_ERROR} if by_catch_all else set())
    return not names.isdisjoint(guard.tolerates)


def is_unconditional(
    scope: Scope, guard: int, for_each_call: bool = False, given: Container[t.Ref] = ()
) -> bool:
    """Whether a place is reached, and meant to work, in the calls that do not raise first.

    A loop may not run for one call, and a catch-all may be there for one, but hardly for all.
    A test of whether one of the parameters `given` is None or empty does not count.
    """
    own = [each for where, each in chain(scope, guard) if where is scope]
    own = [each for each in own if _tested_for_presence(scope.unit.terms, each.test) not in given]
    if for_each_call and any(each.is_loop or each.hides for each in own):
        return False
    return all(g.validated or g.is_loop or (g.is_try and not g.may_catch_false_name) for g in own)


def _tested_for_presence(terms: list[t.Term], test: t.Ref) -> t.Ref:
    match terms[test] if test > 0 else None:
        case t.Truth((inner,), "Not") | t.NotNone(inner):
            return _tested_for_presence(terms, inner)
        case t.Truth((inner, other), "Is" | "IsNot") if terms[other] == t.Constant(
            None, "NoneType"
        ):
            return _tested_for_presence(terms, inner)
    return test
