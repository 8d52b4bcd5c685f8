"""Whether the author has allowed for a failure, by a `try` or a test of the environment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.answers import Unknown, Varies, reason
from refute.semantic.guards import catchers, environment_tests, nesting
from refute.semantic.inference import call_sites
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.syntax.summary import Guard

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

CAUGHT = reason("caught", "a handler is there for its error")
CAUGHT_BY_RUNNER = reason("caught-by-runner", "a decorator or context manager catches its error")
ELSEWHERE = reason("elsewhere", "the code is for another platform, version or environment")
NEVER_RUNS = reason("never-runs", "the code stands under a condition that never holds")
ENVIRONMENT_TEST = reason("environment-test", "a test of the environment stands before it")
GUARDED_CALLERS = reason("guarded-callers", "every call of its function is guarded")
DEEPEST_CALLER = 3


def excuse(at: Frame, guard: int, error: str, varies: Varies) -> Unknown | None:
    return _excuse(at, at.scope, guard, error, varies, [])


def _excuse(
    at: Frame, scope: Scope, guard: int, error: str, varies: Varies, callees: list[Scope]
) -> Unknown | None:
    # A catch-all around a whole program is not there for one name inside it.
    if nesting.is_caught(scope, guard, error, by_catch_all=not callees):
        return CAUGHT
    for where, each in nesting.chain(scope, guard):
        if found := _by_guard(at, where, each, error, varies):
            return found
    if not scope.is_function or scope in callees or len(callees) >= DEEPEST_CALLER:
        return None
    if catchers.decorator_catches(at, scope, error):
        return CAUGHT_BY_RUNNER
    assert scope.parent
    calls = at.read_whole(scope.file).calls(call_sites.call_name(scope))
    callers = [(caller, site.guard) for caller, site in calls]
    if not callers and (alias := scope.parent.unit.conditional.get(scope.body.definition)):
        # It is chosen, under another name, in a branch for one environment.
        callers = [(scope.parent, alias)]
    are_guarded = all(_excuse(at, *each, error, varies, [*callees, scope]) for each in callers)
    return GUARDED_CALLERS if callers and are_guarded else None


def _by_guard(at: Frame, where: Scope, guard: Guard, error: str, varies: Varies) -> Unknown | None:
    # A lambda runs somewhere else, which may be inside any `try` of its scope.
    if guard.is_lambda and any(error in other.catches for other in where.unit.guards):
        return CAUGHT
    if guard.runner > 0 and catchers.catches(at.visit(where, TRUSTING), guard.runner, error):
        return CAUGHT_BY_RUNNER
    if guard.test <= 0:
        return ELSEWHERE if guard.elsewhere and varies else None
    if varies is Varies.BY_VERSION and environment_tests.is_about_platform(where, guard.test):
        return None
    if guard.elsewhere:
        return ELSEWHERE
    if environment_tests.is_never(at, where, guard.test):
        return NEVER_RUNS
    is_tested = varies and environment_tests.is_about_environment(at, where, guard.test, set())
    return ENVIRONMENT_TEST if is_tested else None
