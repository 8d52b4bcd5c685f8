"""Probes one function: picks its trials, runs them, and says what came of it."""

import ast
import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from refute.examples.results import Status
from refute.finding import Finding, RefuteError
from refute.probe.catalogue import Inverse, Raises
from refute.probe.executor import Answers, End, Executor, Freedom, Halt, Outcome
from refute.probe.findings import finding_of
from refute.probe.inputs.known_calls import Usage
from refute.probe.requests import Request
from refute.probe.results import FunctionProbe
from refute.probe.search import Enough, Search
from refute.probe.specification import Specification, Unbuildable, specification
from refute.probe.steering import steered
from refute.probe.targets import Target
from refute.probe.trials import Failure, InverseTrial, RaiseTrial, Trial, described
from refute.probe.values import parts
from refute.sandbox import level_in_force
from refute.syntax.nodes import last_name

FIRST_DRAWS = 50
DRAWS = 200
SEEDED_DRAWS = 100
FURTHER_DRAWS = 500
"""For a function of which some line has not run yet."""
RAISING_DRAWS = 40
STEERED_DRAWS = 25
STEERING_CALLS = 150
COMPUTING = (
    ast.Call,
    ast.BinOp,
    ast.Compare,
    ast.Subscript,
    ast.Attribute,
    ast.AugAssign,
    ast.JoinedStr,
)
LOGGING = frozenset({"print", "debug", "info", "warning", "error", "exception"})


class Prober:
    """Probes one function, once."""

    def __init__(
        self,
        target: Target,
        executor: Executor,
        requests: Sequence[Request],
        seed: int,
        freedom: Freedom,
        usage: Usage,
    ) -> None:
        self._target, self._executor, self._requests = target, executor, requests
        self._seed, self._freedom, self._usage = f"{seed} {target.name}", freedom, usage
        self._searches: list[Search] = []
        self._slip = ""

    def probe(self) -> FunctionProbe:
        try:
            spec = specification(self._target, self._executor, self._requests, self._usage)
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
        is_settled = self._has_run_enough() or any(search.doubt for search in self._searches)
        if not is_settled and self._freedom is not Freedom.NONE and level_in_force().has_loopback:
            with contextlib.suppress(Enough):
                yield from self._steered_searches(spec)

    def _steered_searches(self, spec: Specification) -> Iterator[Search]:
        """From the call that got furthest, with mocks for what held it up."""
        if all(each.end != End.RETURNED and not each.reached for each in self._outcomes):
            yield self._main[0].answered(())
        calls = [(search, call) for search in self._main for call in search.outcomes]
        if not any(each.reached for each in self._outcomes):
            return
        start, call = max(calls, key=lambda pair: _promise_of(*pair))
        made: dict[Answers, Search] = {}

        def run(answers: Answers) -> Outcome:
            if len(made) == STEERING_CALLS or self._has_run_enough() or self._slip:
                raise Enough("")
            made[answers] = start.answered(answers, start.arguments[call])
            outcome = made[answers].outcomes[call]
            # To mock the line of a real fault would hide it.
            if outcome.slip and not _slips_on_a_stand_in(spec, outcome):
                self._slip = f"line {outcome.first_raised} raises {outcome.slip}"
            return outcome

        for answers, outcome in steered(self._target, spec.signature, run):
            is_new = self._target.statements_run(outcome) - self._statements_run()
            if self._target.returned(outcome) and is_new and not self._slip:
                yield made[answers]

    @property
    def _main(self) -> list[Search]:
        """On the inputs that it is meant for."""
        return [search for search in self._searches if type(search.trial) is Trial]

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
        if search.answers is not None:
            yield partial(search.run, STEERED_DRAWS)
            return
        has_seeds = any(vars(search.seeds).values())
        yield partial(search.run, FIRST_DRAWS)
        # What such code does mostly depends on its surroundings, not on the draws.
        is_surrounded = any(each.is_mocked or each.files for each in search.outcomes.values())
        ends = {(each.end, each.message) for each in search.outcomes.values()}
        if len(ends) == 1 and ends.pop()[0] == End.UNBUILT:
            return  # Its arguments cannot be built, whatever is drawn.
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
        return [outcome for search in self._main for outcome in search.outcomes.values()]

    def _statements_run(self, by_any_call: bool = False) -> set[range]:
        """By the calls that then returned."""
        counted = (each for each in self._outcomes if by_any_call or self._target.returned(each))
        return self._target.statements_run(*counted)

    def _statements_missed(self, by_any_call: bool = False) -> int:
        return len(self._target.statements) - len(self._statements_run(by_any_call))

    def _has_run_enough(self) -> bool:
        has_returned = any(map(self._target.returned, self._outcomes))
        return has_returned and 2 * self._statements_missed() <= len(self._target.statements)

    def _is_all_mocks(self) -> bool:
        """Whether each statement that computes something used a mock, in each call."""
        target, returned = self._target, list(filter(self._target.returned, self._outcomes))
        work = {lines for lines in self._statements_run() if _computes(target.statements[lines])}
        return any(each.on_mocks for each in returned) and not any(
            set(each.on_mocks).isdisjoint(lines)
            for each in returned
            for lines in work & target.statements_run(each)
        )

    def _verdict(self, spec: Specification) -> tuple[Status, str]:
        """For a function with no finding."""
        if doubt := next((search.doubt for search in self._searches if search.doubt), ""):
            return Status.UNCHECKED, doubt
        if self._slip:
            return Status.UNCHECKED, self._slip
        if self._has_run_enough() and not self._is_all_mocks():
            tested = {promise for search in self._searches for promise in search.trial.tested}
            if untested := [each.name for each in spec.requested if each not in tested]:
                return Status.UNCHECKED, f"no call put `{untested[0]}` to the test"
            return Status.OK, ""
        plain = [o for each in self._main if each.answers is None for o in each.outcomes.values()]
        stops = [each.message for each in plain if each.end == End.IO]
        if 2 * len(stops) > len(plain):
            return Status.SKIPPED, stops[0]
        if not any(map(self._target.returned, plain)):
            return Status.UNCHECKED, _why_none_returned(plain)
        if self._has_run_enough():
            return Status.UNCHECKED, "all that it computed rested on mocks"
        total, ran = len(self._target.statements), len(self._statements_run())
        return Status.UNCHECKED, f"the calls that returned ran {ran} of its {total} statements"

    def _result(
        self, status: Status, reason: str = "", finding: Finding | None = None
    ) -> FunctionProbe:
        ends = {call: o.end for search in self._searches for call, o in search.outcomes.items()}
        ran = {call for call, end in ends.items() if end != End.UNBUILT}
        finished = {call for call, end in ends.items() if end in (End.RETURNED, End.RAISED)}
        finished -= {call for search in self._searches for call in search.set_aside}
        tested = {promise.name for search in self._searches for promise in search.trial.tested}
        returned = list(filter(self._target.returned, self._outcomes))
        stand_ins = {kind for each in returned for kind in each.stand_ins}
        for search in self._main if returned else ():
            used = {"types": search.trial.spec.signature.guessed, "state": search.answers}
            stand_ins.update(kind for kind in used if used[kind])
        return FunctionProbe(
            self._target.name,
            self._target.span,
            status,
            len(ran),
            reason,
            finding,
            tuple(sorted(tested)),
            unfinished=len(ran - finished),
            stand_ins=tuple(sorted(stand_ins)),
            statements=len(self._target.statements),
            statements_run=len(self._statements_run()),
        )


def _promise_of(search: Search, call: str) -> tuple[int, bool, int]:
    """How good a start a call is: it got far, has nothing empty in it, and is short."""
    is_full = all(parts(list(search.arguments[call].values()) or [True]))
    return len(search.trial.spec.target.statements_run(search.outcomes[call])), is_full, -len(call)


def _slips_on_a_stand_in(spec: Specification, outcome: Outcome) -> bool:
    """A guessed type may lack an attribute, and a mock gives `f(*items)` only one item."""
    if outcome.slip.startswith("AttributeError"):
        return bool(spec.signature.guessed)
    failed = (s for lines, s in spec.target.statements.items() if outcome.first_raised in lines)
    nodes = (node for each in failed for node in ast.walk(each))
    return outcome.is_mocked and any(isinstance(node, ast.Starred) for node in nodes)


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


def _computes(statement: ast.stmt) -> bool:
    """Whether it does more than to name a value, or to log."""
    if isinstance(statement, ast.Expr) and last_name(statement.value) in LOGGING:
        return False
    return any(isinstance(node, COMPUTING) for node in ast.walk(statement))
