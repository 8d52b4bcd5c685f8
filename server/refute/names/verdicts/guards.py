"""Whether the author has allowed for a name's absence, by a `try` or a test of the environment."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.names.inference import passing
from refute.names.inference.frames import TRUSTING, Frame
from refute.names.verdicts import flags, runners
from refute.names.verdicts.variation import Varies
from refute.syntax.summary import ANY_ERROR, OTHER_ERROR, Guard

if TYPE_CHECKING:
    from refute.names.inference.files import Scope


def chain(scope: Scope, guard: int) -> Iterator[tuple[Scope, Guard]]:
    """Every guard around a place, from the nearest outwards."""
    current: Scope | None = scope
    while current is not None:
        while guard:
            yield current, current.unit.guards[guard]
            guard = current.unit.guards[guard].outer
        guard, current = current.body.guard, current.parent


def is_caught(scope: Scope, guard: int, error: str, by_catch_all: bool = True) -> bool:
    names = runners.names_of(error) | ({ANY_ERROR} if by_catch_all else set())
    return any(not names.isdisjoint(each.catches) for _, each in chain(scope, guard))


def is_unconditional(scope: Scope, guard: int, loops_too: bool = True) -> bool:
    """Whether a place is reached on every call that does not raise first."""
    own = [each for where, each in chain(scope, guard) if where is scope]
    return all(g.validated or (g.is_loop and loops_too) or g.catches == (OTHER_ERROR,) for g in own)


def excuses(at: Frame, guard: int, error: str, varies: Varies) -> bool:
    return _excuses(at, at.scope, guard, error, varies, [])


def _excuses(
    at: Frame, scope: Scope, guard: int, error: str, varies: Varies, callees: list[Scope]
) -> bool:
    # A catch-all around a whole program is not there for one name inside it.
    if is_caught(scope, guard, error, by_catch_all=not callees):
        return True
    for where, each in chain(scope, guard):
        # A lambda runs somewhere else, which may be inside any `try` of its scope.
        if each.is_lambda and any(error in other.catches for other in where.unit.guards):
            return True
        if each.runner > 0 and runners.catches(at.visit(where, TRUSTING), each.runner, error):
            return True
        is_platform = each.test > 0 and flags.is_about_platform(where, each.test)
        if is_platform and varies is Varies.BY_VERSION:
            continue
        if each.elsewhere and (varies or each.test > 0):
            return True
        if each.test > 0 and flags.is_never(at, where, each.test):
            return True
        if varies and each.test > 0 and flags.is_about_environment(at, where, each.test, set()):
            return True
    if not scope.is_function or scope in callees or len(callees) >= 3:
        return False
    if runners.decorator_catches(at, scope, error):
        return True
    callers = at.read_whole(scope.file).calls(passing.call_name(scope))
    if (
        not callers
        and scope.parent
        and (alias := scope.parent.unit.conditional.get(scope.body.definition))
    ):
        # It is chosen, under another name, in a branch for one environment.
        return _excuses(at, scope.parent, alias, error, varies, [*callees, scope])
    return bool(callers) and all(
        _excuses(at, caller, site.guard, error, varies, [*callees, scope])
        for caller, site in callers
    )
