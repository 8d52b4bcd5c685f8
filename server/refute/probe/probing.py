"""Probes one function: picks its trials, runs them, and says what came of it."""

import ast
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from refute.examples.results import Status
from refute.finding import Finding, RefuteError
from refute.probe.catalogue import Inverse, Raises
from refute.probe.executor import End, Executor, Freedom, Halt
from refute.probe.findings import finding_of
from refute.probe.inputs.recording import Recipes
from refute.probe.requests import Request
from refute.probe.results import FunctionProbe
from refute.probe.search import Search
from refute.probe.specification import Specification, Unbuildable, specification
from refute.probe.targets import Target
from refute.probe.trials import Failure, InverseTrial, RaiseTrial, Trial, described

DRAWS = 250
SEEDED_DRAWS = 100
FURTHER_DRAWS = 500
"""For a function of which some line has not run yet."""
RAISING_DRAWS = 40


class Prober:
    """Probes one function, once."""

    def __init__(
        self,
        target: Target,
        executor: Executor,
        requests: Sequence[Request],
        seed: int,
        freedom: Freedom,
        calls: Sequence[Recipes],
    ) -> None:
        self._target, self._executor, self._requests = target, executor, requests
        self._seed, self._freedom, self._calls = f"{seed} {target.name}", freedom, calls
        self._searches: list[Search] = []

    def probe(self) -> FunctionProbe:
        try:
            spec = specification(self._target, self._executor, self._requests, self._calls)
            if finding := self._first_finding(spec):
                return self._result(Status.VIOLATED, finding=finding)
        except Unbuildable as halt:
            return FunctionProbe(self._target.name, self._target.span, Status.SKIPPED, 0, str(halt))
        except Halt as halt:
            return self._result(Status.UNCHECKED, str(halt))
        except RefuteError:
            raise
        except Exception as error:  # one odd function must not cost the others their verdicts
            return self._result(Status.UNCHECKED, f"internal error, please report it: {error!r}")
        if reason := self._why_out_of_reach():
            return self._result(Status.SKIPPED, reason)
        reason = self._why_no_verdict(spec)
        return self._result(Status.UNCHECKED if reason else Status.OK, reason)

    def _first_finding(self, spec: Specification) -> Finding | None:
        deadline = time.monotonic() + self._executor.timeout
        for trial in self._trials(spec):
            search = Search(trial, self._executor, self._seed, self._freedom, deadline)
            self._searches.append(search)
            for look in self._rounds(search) if search.replay_known_calls() else ():
                if failure := look():
                    repro = trial.speller.with_imports(failure.call)
                    return finding_of(self._target, failure, repro)
                if search.doubt:
                    break
        return None

    def _trials(self, spec: Specification) -> Iterator[Trial]:
        # These come first, because "raises IndexError, where ValueError is promised" says more.
        yield from (RaiseTrial(spec, each) for each in spec.promises if isinstance(each, Raises))
        yield Trial(spec)
        for promise in spec.promises:
            if isinstance(promise, Inverse):
                inner, outer = self._beside(spec, promise.inner), self._beside(spec, promise.outer)
                if inner and outer and InverseTrial.fits(inner, outer):
                    yield InverseTrial(inner, outer, promise)

    def _rounds(self, search: Search) -> Iterator[Callable[[], Failure | None]]:
        if isinstance(search.trial, RaiseTrial):
            yield partial(search.run, RAISING_DRAWS)
            return
        has_seeds = any(vars(search.seeds).values())
        yield partial(search.run, DRAWS)
        yield from [partial(search.run, SEEDED_DRAWS, True)] * has_seeds
        yield search.vary
        for favours_seeds in (has_seeds, False):
            unreached = self._unreached(search)
            # What other code has not run mostly depends on its surroundings, not on the draws.
            if type(search.trial) is Trial and unreached and not self._target.impurity:
                yield partial(search.run, FURTHER_DRAWS, favours_seeds)
            if self._unreached(search) == unreached:
                return

    def _beside(self, spec: Specification, name: str) -> Specification | None:
        other = self._target.sibling(name)
        if other is None:
            return spec
        if other.obstacle or other.impurity:
            return None
        try:
            return specification(other, self._executor)
        except Unbuildable:
            return None

    def _unreached(self, search: Search) -> int:
        """How many of its statements have not run."""
        reached = {line for outcome in search.outcomes.values() for line in outcome.reached}
        return sum(reached.isdisjoint(lines) for lines in _statement_lines(self._target.node))

    def _why_out_of_reach(self) -> str:
        """Why calls that depend on the world showed too little of a function that was not named."""
        main = self._main
        if self._freedom is Freedom.SANDBOX or any(each.doubt for each in self._searches):
            return ""
        outcomes = main.outcomes.values()
        stops = [each.message for each in outcomes if each.end == End.IO]
        is_mostly_stopped = 2 * len(stops) > len(outcomes)
        stopped = stops[0] if stops and (is_mostly_stopped or not self._target.impurity) else ""
        ran = {line for each in outcomes if main.returns(each) for line in each.reached}
        statements = list(_statement_lines(self._target.node))
        missed = sum(map(ran.isdisjoint, statements))
        if ran and 2 * missed <= len(statements):
            return ""
        impurity = self._target.impurity
        return stopped or (impurity and f"{impurity}, and no call that returned ran most of it")

    @property
    def _main(self) -> Search:
        return next(search for search in self._searches if type(search.trial) is Trial)

    def _why_no_verdict(self, spec: Specification) -> str:
        if doubt := next((search.doubt for search in self._searches if search.doubt), ""):
            return doubt
        main = self._main
        outcomes = {outcome.end: outcome for outcome in reversed(main.outcomes.values())}
        if any(map(main.returns, main.outcomes.values())):
            tested = {promise for search in self._searches for promise in search.trial.tested}
            untested = [promise.name for promise in spec.requested if promise not in tested]
            return f"no call put `{untested[0]}` to the test" if untested else ""
        if End.RAISED in outcomes:
            return f"it refused every input, as with {described(outcomes[End.RAISED])}"
        if End.RETURNED in outcomes:
            return "its decorator never ran it"
        if End.LOST in outcomes:
            return f"its process {outcomes[End.LOST].message}"
        if End.UNBUILT in outcomes:
            return f"cannot build its arguments: {' '.join(outcomes[End.UNBUILT].message.split())}"
        return "no call finished in time" if outcomes else "no input met its preconditions"

    def _result(
        self, status: Status, reason: str = "", finding: Finding | None = None
    ) -> FunctionProbe:
        ends = {call: o.end for search in self._searches for call, o in search.outcomes.items()}
        ran = [end for end in ends.values() if end != End.UNBUILT]
        tested = {promise.name for search in self._searches for promise in search.trial.tested}
        return FunctionProbe(
            self._target.name,
            self._target.span,
            status,
            len(ran),
            reason,
            finding,
            tuple(sorted(tested)),
            unfinished=sum(end not in (End.RETURNED, End.RAISED) for end in ran),
        )


def _statement_lines(node: ast.AST) -> Iterator[range]:
    """Of the statements that do work. A guard's `raise` may be out of reach of any meant input."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return | ast.Assign | ast.AugAssign) or (
            isinstance(child, ast.Expr) and not isinstance(child.value, ast.Constant)
        ):
            yield range(child.lineno, (child.end_lineno or child.lineno) + 1)
        elif not isinstance(child, ast.expr | ast.ExceptHandler):
            yield from _statement_lines(child)
