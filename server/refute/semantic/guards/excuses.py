"""Whether the author has allowed for a failure, by a `try` or a test of the environment."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from refute.semantic.answers import Unknown, Varies, reason
from refute.semantic.guards import catchers, environment_tests, nesting, outcomes, unrun_code
from refute.semantic.guards.environment_tests import INSPECTORS, LIBRARY, OBJECT, PYTHON
from refute.semantic.inference import call_sites, namespaces
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import Function
from refute.syntax import terms as t
from refute.syntax.summary import CallSite, Guard, ImportSite, NameSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

CAUGHT = reason("caught", "a handler is there for its error, or tries another way")
ATTEMPTED = reason("attempted", "it is only attempted, as code for several versions or classes is")
CAUGHT_BY_RUNNER = reason("caught-by-runner", "a decorator or context manager catches its error")
ELSEWHERE = reason("elsewhere", "the code is for another platform, version or environment")
NEVER_RUNS = reason("never-runs", "the code stands under a condition that never holds here")
ONLY_READ = reason("only-read", "the function that it is handed to reads its code, as a query")
ENVIRONMENT_TEST = reason("environment-test", "a test of the environment stands before it")
GUARDED_CALLERS = reason("guarded-callers", "every call of its function is guarded")
STRATEGY = reason("strategy", "its function is one of several that are tried in turn")
DEEPEST_CALLER = 3


class Failure(NamedTuple):
    error: str
    varies: Varies
    is_own: bool = False
    """It is about the project's own names, which no other version of a library would mend."""
    exists_elsewhere: bool = False
    """Another version of Python is known to have the name."""
    name: str = ""
    """The attribute or keyword that is missing."""


def excuse(at: Frame, guard: int, failure: Failure) -> Unknown | None:
    found = _excuse(at, at.scope, guard, failure, [])
    if not found and failure.varies and not failure.is_own and _is_imported_elsewhere(at, failure):
        return ELSEWHERE
    return found


def is_asked_for_error(scope: Scope, call: t.Ref) -> bool:
    """Whether the call gives a future, of which the code asks what it raised."""
    terms = scope.unit.terms
    holders = {
        call,
        *(ref for ref, term in enumerate(terms) if type(term) is t.Held and term.value == call),
    }
    return any(
        type(term) is t.Attribute and term.name == "exception" and term.receiver in holders
        for term in terms
    )


def is_for_other_signature(at: Frame, call: CallSite) -> bool:
    """Whether the code has found out that the callee, or an override, takes other arguments."""
    if not call.name:
        return False
    scope, terms = at.scope, at.scope.unit.terms
    tests = [guard.test for where, guard in nesting.chain(scope, call.guard) if where is scope]
    parts = [terms[ref] for test in tests for ref in t.sources(terms, test)]
    if _looks_into(at, parts, call.name) or _is_second_attempt(scope, call):
        return True
    # What it found may be kept in an attribute or a variable, or be given by a function.
    flags = {part.name for part in parts if isinstance(part, t.Attribute | t.Name)}
    scopes = at.read_uses(at.file, call.name).scope.walk(call.name) if flags else ()
    return any(
        _inspects(unit.terms, unit.terms, call.name) and not flags.isdisjoint(_given_by(each))
        for each in scopes
        for unit in [at.visit(each, TRUSTING).scope.unit]
    )


def _given_by(scope: Scope) -> list[str]:
    own = [scope.function.name] if scope.is_function else scope.unit.bound
    return [*own, *(store.name for store in scope.unit.stores)]


def _looks_into(at: Frame, parts: list[t.Term], name: str) -> bool:
    """Whether a condition reads the callee's code or signature, itself or by a helper."""
    terms = at.terms
    if _inspects(terms, parts, name):
        return True
    calls = [c for c in parts if type(c) is t.Call and name in _last_names(terms, c.arguments)]
    helpers = [each for c in calls for each in at.value(c.callee) if type(each) is Function]
    bodies = [at.visit(each.scope, TRUSTING).terms for each in helpers]
    return any(_inspects(body, body, "") for body in bodies)


def _inspects(terms: list[t.Term], parts: list[t.Term], name: str) -> bool:
    """Any function at all, if `name` is empty."""
    calls = [c for c in parts if type(c) is t.Call and t.last_name(terms, c.callee) in INSPECTORS]
    codes = [each.receiver for each in parts if type(each) is t.Attribute and each[1] == "__code__"]
    names = _last_names(terms, (*codes, *(ref for each in calls for ref in each.arguments)))
    return name in names if name else bool(names)


def _last_names(terms: list[t.Term], refs: tuple[t.Ref, ...]) -> list[str]:
    return [t.last_name(terms, ref) for ref in refs]


def _is_second_attempt(scope: Scope, call: CallSite) -> bool:
    """Whether it stands in a handler, and repeats a call whose arguments may have been refused."""
    chain = nesting.chain(scope, call.guard)
    if not any(each.elsewhere and each.test == t.UNKNOWN for _, each in chain):
        return False
    earlier = [s for s in scope.unit.sites if type(s) is CallSite and s.term < call.term]
    tried = [site.guard for site in earlier if site.name == call.name]
    return any(nesting.is_caught(scope, guard, "TypeError", False) for guard in tried)


def is_hidden(scope: Scope, guard: int) -> bool:
    """Whether a catch-all in the same function swallows the error."""
    return any(each.hides for where, each in nesting.chain(scope, guard) if where is scope)


def _excuse(
    at: Frame, scope: Scope, guard: int, failure: Failure, callees: list[Scope]
) -> Unknown | None:
    if nesting.is_caught(scope, guard, failure.error, by_catch_all=not callees):
        return CAUGHT
    for where, each in nesting.chain(scope, guard):
        if found := _by_guard(at, where, each, failure, is_direct=not callees):
            return found
    if not scope.is_function or scope in callees or len(callees) >= DEEPEST_CALLER:
        return None
    if catchers.decorator_catches(at, scope, failure.error):
        return CAUGHT_BY_RUNNER
    if failure.varies and _is_skipped(at, scope, failure):
        return ENVIRONMENT_TEST
    if failure.varies is Varies.NEVER and not callees and is_hidden(scope, guard):
        return None  # the error never gets as far as a caller's handler
    assert scope.parent
    calls = at.read_whole(scope.file).calls(call_sites.call_name(scope))
    calls = [each for each in calls if _can_name(each[0], scope)] or calls
    callers = [(caller, site.guard) for caller, site in calls]
    if not callers and not failure.is_own and _is_tried_in_turn(at, scope):
        return STRATEGY
    if not callers and not failure.is_own:
        callers = _handing_on(scope)
    if not callers and (alias := scope.parent.unit.conditional.get(scope.body.definition)):
        # It is chosen, under another name, in a branch for one environment.
        callers = [(scope.parent, alias)]
    are_guarded = all(_excuse(at, *each, failure, [*callees, scope]) for each in callers)
    return GUARDED_CALLERS if callers and are_guarded else None


def _can_name(caller: Scope, function: Scope) -> bool:
    """Outside the function that defines it, an inner function's name stands for another."""
    home, around = function.parent, caller
    while home and home.is_function and around is not home:
        if around.parent is None:
            return False
        around = around.parent
    return True


def _handing_on(function: Scope) -> list[tuple[Scope, int]]:
    """The places in other functions of its file that name it, as to register it."""
    name = function.function.name
    scopes = function.file.scope.walk(name) if not namespaces.method_kind(function) else ()
    sites = ((scope, site) for scope in scopes for site in scope.unit.sites)
    return [(scope, s.guard) for scope, s in sites if type(s) is NameSite and s.name == name]


def _by_guard(
    at: Frame, where: Scope, guard: Guard, failure: Failure, is_direct: bool
) -> Unknown | None:
    error, varies = failure.error, failure.varies
    if not failure.is_own and nesting.tolerates(guard, error, by_catch_all=is_direct):
        return ATTEMPTED
    if guard.hides and failure.exists_elsewhere:
        return ATTEMPTED
    # A lambda runs somewhere else, which may be inside any `try` of its scope.
    tries = where.unit.guards if guard.is_lambda else ()
    if any(error in each.catches or (each.hides and not failure.is_own) for each in tries):
        return CAUGHT
    if guard.runner > 0 and catchers.catches(at.visit(where, TRUSTING), guard.runner, error):
        return CAUGHT_BY_RUNNER
    taker = guard.runner if guard.is_lambda else guard.taker
    if taker > 0 and is_direct and unrun_code.is_only_read(at.visit(where, TRUSTING), taker):
        return ONLY_READ
    if guard.test <= 0:
        return ELSEWHERE if guard.elsewhere and varies else None
    subjects = environment_tests.subjects(at, where, guard.test) if varies else set()
    if subjects and outcomes.outcome(at, where, guard.test) is guard.holds:
        return None  # the test lets the code run here
    if guard.elsewhere:
        return ELSEWHERE if not subjects or _bear_on(subjects, failure) else None
    if outcomes.is_never(at, where, guard):
        return NEVER_RUNS
    is_asked = failure.name and environment_tests.asks_for(at, where, guard.test, failure.name)
    return ENVIRONMENT_TEST if _bear_on(subjects, failure) or is_asked else None


def _is_imported_elsewhere(at: Frame, failure: Failure) -> bool:
    """Whether the project imports this module, but only in code for another environment."""
    world, word, found = at.file.world, at.file.module.rpartition(".")[2], False
    # One file at a time, since the first plain import settles it.
    for path in sorted(world.mentions(at, word) - {at.file.path}):
        scope = at.visit(at.read_uses(world.file(path), word).scope, TRUSTING).scope
        imports = (site for site in scope.unit.sites if type(site) is ImportSite)
        for site in (s for s in imports if word in (*s.module.split("."), *dict(s.names))):
            if not (found := _is_for_another(at, scope, site.guard, failure)):
                return False
    return found


def _is_for_another(at: Frame, scope: Scope, guard: int, failure: Failure) -> bool:
    subjects = environment_tests.around(at, scope, guard)
    is_ruled_out = any(each.elsewhere and each.test > 0 for _, each in nesting.chain(scope, guard))
    if (is_ruled_out or failure.exists_elsewhere) and _bear_on(subjects - {LIBRARY}, failure):
        return True
    return outcomes.is_unused_handler(at, scope, guard)


def _bear_on(subjects: set[str], failure: Failure) -> bool:
    """What a portable part of Python has depends on nothing but which Python it is."""
    if failure.varies is not Varies.BY_VERSION:
        return bool(subjects)
    return PYTHON in subjects or (OBJECT in subjects and failure.exists_elsewhere)


def _is_skipped(at: Frame, function: Scope, failure: Failure) -> bool:
    """Whether a decorator of it, or of its class, rests on a test of the environment."""
    scope: Scope | None = function
    while scope and scope.parent and scope.definition:
        outer = at.visit(scope.parent, TRUSTING)
        for ref in scope.definition.decorators:
            term = outer.terms[ref]
            makers = outer.value(term.callee if type(term) is t.Call else ref)
            # Outside tests such a decorator often asks about the user, or the request.
            makers = () if failure.is_own and not at.file.is_test else makers
            own = [f.scope for f in makers if type(f) is Function and not f.scope.file.is_library]
            bodies = [at.visit(inner, TRUSTING).scope for each in own for inner in each.walk()]
            tests = [(body, guard.test) for body in bodies for guard in body.unit.guards]
            # A mark that is kept in a variable is followed to the call that made it.
            tests += [(scope.parent, ref)] * (
                bool(own) or type(term) in (t.Name, t.Held, t.Imported)
            )
            if any(_bear_on(environment_tests.subjects(at, *each), failure) for each in tests):
                return True
        scope = scope.parent if scope.parent.is_class else None
    return False


def _is_tried_in_turn(at: Frame, function: Scope) -> bool:
    """Whether a loop in its file calls it, among other functions, inside a `try`."""
    for scope in at.read_uses(function.file, "try").scope.walk():
        unit = scope.unit
        if not any(guard.is_try for guard in unit.guards):
            continue
        for site in (each for each in unit.sites if type(each) is CallSite):
            callee = t.operands(unit.terms[site.term])[0]
            around = [guard for _, guard in nesting.chain(scope, site.guard)]
            is_tried = any(guard.hides or guard.may_catch_false_name for guard in around)
            if is_tried and type(unit.terms[callee]) is t.Item:
                options = at.visit(scope, TRUSTING).value(callee)
                if any(type(each) is Function and each.scope is function for each in options):
                    return True
    return False
