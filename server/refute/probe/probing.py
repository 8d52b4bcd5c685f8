"""Probes one function: picks its trials, runs them, and says what came of it."""

import ast
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from refute.examples.results import Status
from refute.finding import Finding, RefuteError
from refute.probe.catalogue import Inverse, Raises
from refute.probe.executor import End, Executor, Freedom, Halt, Outcome
from refute.probe.findings import finding_of
from refute.probe.inputs.recording import Recipes
from refute.probe.requests import Request
from refute.probe.results import FunctionProbe
from refute.probe.search import Search
from refute.probe.specification import Specification, Unbuildable, specification
from refute.probe.targets import Target
from refute.probe.trials import Failure, InverseTrial, RaiseTrial, Trial, described
from refute.syntax.nodes import Function

FIRST_DRAWS = 50
DRAWS = 200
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
        self._statements = list(_statement_lines(target.node))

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
        return self._result(*self._verdict(spec))

    def _first_finding(self, spec: Specification) -> Finding | None:
        for search in self._each_search(spec):
            self._searches.append(search)
            for look in self._rounds(search) if search.replay_known_calls() else ():
                if failure := look():
                    repro = search.trial.speller.with_imports(failure.call)
                    return finding_of(self._target, failure, repro)
                if search.doubt:
                    break
        return None

    def _each_search(self, spec: Specification) -> Iterator[Search]:
        deadline = time.monotonic() + self._executor.timeout
        terms = (self._executor, self._seed, self._freedom, deadline)
        yield from (Search(trial, *terms) for trial in self._trials(spec))
        lacks_files = self._statements_missed() and any(o.misses_files for o in self._outcomes)
        if lacks_files or (spec.signature.steps and not self._has_run_enough()):
            yield Search(Trial(spec), *terms, is_furnished=True)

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
        yield partial(search.run, FIRST_DRAWS)
        # What such code does mostly depends on its surroundings, not on the draws.
        is_surrounded = any(each.is_mocked or each.files for each in search.outcomes.values())
        yield from [partial(search.run, DRAWS)] * (not is_surrounded)
        yield from [partial(search.run, SEEDED_DRAWS, True)] * has_seeds
        yield search.vary
        if type(search.trial) is not Trial or is_surrounded or self._target.impurity:
            return
        for favours_seeds in (has_seeds, False):
            missed = self._statements_missed(by_any_call=True)
            yield from [partial(search.run, FURTHER_DRAWS, favours_seeds)] * bool(missed)
            if self._statements_missed(by_any_call=True) == missed:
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

    @property
    def _outcomes(self) -> list[Outcome]:
        """Of the calls on the inputs that it is meant for."""
        main = (search for search in self._searches if type(search.trial) is Trial)
        return [outcome for search in main for outcome in search.outcomes.values()]

    def _statements_missed(self, by_any_call: bool = False) -> int:
        """How many no call ran that then returned."""
        counted = (each for each in self._outcomes if by_any_call or self._target.returned(each))
        ran = {line for each in counted for line in each.reached}
        return sum(map(ran.isdisjoint, self._statements))

    def _has_run_enough(self) -> bool:
        has_returned = any(map(self._target.returned, self._outcomes))
        return has_returned and 2 * self._statements_missed() <= len(self._statements)

    def _verdict(self, spec: Specification) -> tuple[Status, str]:
        """For a function with no finding."""
        if doubt := next((search.doubt for search in self._searches if search.doubt), ""):
            return Status.UNCHECKED, doubt
        if self._has_run_enough():
            tested = {promise for search in self._searches for promise in search.trial.tested}
            if untested := [each.name for each in spec.requested if each not in tested]:
                return Status.UNCHECKED, f"no call put `{untested[0]}` to the test"
            return Status.OK, ""
        stops = [each.message for each in self._outcomes if each.end == End.IO]
        if 2 * len(stops) > len(self._outcomes):
            return Status.SKIPPED, stops[0]
        if any(map(self._target.returned, self._outcomes)):
            total, missed = len(self._statements), self._statements_missed()
            return (
                Status.UNCHECKED,
                f"the calls that returned ran {total - missed} of its {total} statements",
            )
        return Status.UNCHECKED, _why_none_returned(self._outcomes)

    def _result(
        self, status: Status, reason: str = "", finding: Finding | None = None
    ) -> FunctionProbe:
        ends = {call: o.end for search in self._searches for call, o in search.outcomes.items()}
        ran = {call for call, end in ends.items() if end != End.UNBUILT}
        finished = {call for call, end in ends.items() if end in (End.RETURNED, End.RAISED)}
        finished -= {call for search in self._searches for call in search.set_aside}
        tested = {promise.name for search in self._searches for promise in search.trial.tested}
        returned = filter(self._target.returned, self._outcomes)
        return FunctionProbe(
            self._target.name,
            self._target.span,
            status,
            len(ran),
            reason,
            finding,
            tuple(sorted(tested)),
            unfinished=len(ran - finished),
            stand_ins=tuple(sorted({kind for each in returned for kind in each.stand_ins})),
            statements=len(self._statements),
            statements_run=len(self._statements) - self._statements_missed(),
        )


def _why_none_returned(outcomes: Sequence[Outcome]) -> str:
    ranked = sorted(outcomes, key=lambda each: -len(each.reached))
    furthest = {outcome.end: outcome for outcome in reversed(ranked)}
    if End.RAISED in furthest:
        return f"it refused every input, as with {described(furthest[End.RAISED])}"
    if End.RETURNED in furthest:
        return "its decorator never ran it"
    if End.LOST in furthest:
        return f"its process {furthest[End.LOST].message}"
    if End.UNBUILT in furthest:
        return f"cannot build its arguments: {' '.join(furthest[End.UNBUILT].message.split())}"
    return "no call finished in time" if furthest else "no input met its preconditions"


def _statement_lines(node: ast.AST) -> Iterator[range]:
    """Of the statements that do work. A guard's `raise` may be out of reach of any meant input."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return | ast.Assign | ast.AugAssign | Function) or (
            isinstance(child, ast.Expr) and not isinstance(child.value, ast.Constant)
        ):
            yield range(child.lineno, (child.end_lineno or child.lineno) + 1)
        elif not isinstance(child, ast.expr | ast.ExceptHandler):
            yield from _statement_lines(child)
