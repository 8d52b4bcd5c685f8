"""Draws calls until one fails, shrinks it, and replays it in a fresh process."""

import time
from collections import Counter

from refute.contracts.probe.engine import smallest
from refute.contracts.probe.excuses import SMALL
from refute.contracts.probe.executor import End, Executor, Halt, Outcome
from refute.contracts.probe.seeds import seeds_of
from refute.contracts.probe.strategies import Strategies
from refute.contracts.probe.trials import Failure, Trial
from refute.contracts.probe.values import Arguments, magnitude
from refute.finding import Kind

STEPS = 20_000
"""The lines that one call may run while searching."""
CALL_SECONDS = 0.5
HANG_SECONDS = 1.5
"""The CPU time that confirms a hang: about a thousand times that of STEPS."""
PATIENCE = 20
"""Wall seconds for each CPU second, before a call that ignores signals loses its process."""
SHRINKING_CALLS = 400
# What an unfinished call costs. A search that has spent its ALLOWANCE keeps to small inputs, and
# stops at twice that.
COSTS = {End.LONG: 1, End.BUSY: 10, End.WAITING: 20, End.LOST: 20}
ALLOWANCE = 40


class TouchesWorld(Halt):
    """A function that looked pure is not."""


class Search:
    def __init__(
        self, trial: Trial, executor: Executor, seed: str, allows_io: bool, deadline: float
    ) -> None:
        self.trial = trial
        self._executor, self._seed = executor, seed
        self._allows_io, self._deadline = allows_io, deadline
        spec = trial.spec
        strategies = Strategies(seeds_of(spec.target, spec.signature))
        drawn = strategies.arguments(spec.signature.parameters, trial.conditions)
        self._strategy = drawn.filter(trial.accepts)
        self.outcomes: dict[str, Outcome] = {}
        """By call."""
        self.doubt = ""
        """Why a failure was seen and is not reported."""
        self._failures: dict[str, tuple[Arguments, Failure]] = {}
        self._spent = self._shrinking_calls = 0
        self._believes_hangs = True

    @property
    def ends(self) -> Counter[str]:
        return Counter(outcome.end for outcome in self.outcomes.values())

    def run(self, draws: int) -> Failure | None:
        """A failure that a fresh process has repeated."""
        while arguments := self._smallest_failing(draws):
            suspected = self._failures[self.trial.call(arguments[0])][1]
            if self.trial.spec.domain.unread and not _is_beyond_doubt(suspected):
                self.doubt = (
                    f"`{suspected.call}` {suspected.behaviour}, but refute cannot tell whether "
                    f'this excludes that input: "{self.trial.spec.domain.unread}"'
                )
                return None
            if failure := self._replayed(arguments[0], suspected):
                return failure
            if suspected.kind is not Kind.HANG:
                self.doubt = f"`{suspected.call}` {suspected.behaviour}, but not in a fresh process"
                return None
            # It is slow and no more, so other long runs prove nothing either.
            self._believes_hangs, self._shrinking_calls = False, 0
            self._failures.clear()
        return None

    def _smallest_failing(self, draws: int) -> list[Arguments]:
        """A list of one, or of none."""
        try:
            found = smallest(self._strategy, self._fails, draws, f"{self._seed} {draws}")
        except _Enough as enough:
            if not self._failures:
                if str(enough):
                    raise
                return []
            return [self._failures[min(self._failures, key=len)][0]]
        return [] if found is None else [found]

    def _fails(self, arguments: Arguments) -> bool:
        call = self.trial.call(arguments)
        if call not in self.outcomes:
            if self._failures:
                self._shrinking_calls += 1
            elif self._spent >= ALLOWANCE and magnitude(arguments) > SMALL // 2:
                return False
            self.outcomes[call] = self._outcome(arguments)
        outcome = self.outcomes[call]
        failure = self.trial.judge(arguments, outcome)
        if failure and outcome.deed:
            self.doubt = f"`{call}` fails after it tried to {outcome.deed}, which the sandbox stops"
        elif failure and (self._believes_hangs or failure.kind is not Kind.HANG):
            self._failures[call] = arguments, failure
        return call in self._failures

    def _outcome(self, arguments: Arguments) -> Outcome:
        if time.monotonic() > self._deadline:
            raise _Enough(f"ran out of its {self._executor.timeout:g} s")
        if self._spent >= 2 * ALLOWANCE or self._shrinking_calls > SHRINKING_CALLS:
            raise _Enough("")
        outcome = self._call(self._executor, arguments, STEPS, CALL_SECONDS)
        if outcome.end == End.IO:
            raise TouchesWorld(f"does I/O (`{outcome.message}`)")
        is_cheap_shrinking = self._failures and outcome.end == End.LONG
        self._spent += 0 if is_cheap_shrinking else COSTS.get(End(outcome.end), 0)
        return outcome

    def _call(self, executor: Executor, arguments: Arguments, steps: int, cpu: float) -> Outcome:
        limits = {"steps": steps, "seconds": cpu, "allows_io": self._allows_io}
        return executor.call({**self.trial.request(arguments), **limits}, cpu * PATIENCE)

    def _replayed(self, arguments: Arguments, suspected: Failure) -> Failure | None:
        is_hang = suspected.kind is Kind.HANG
        with self._executor.fresh() as executor:
            outcome = self._call(executor, arguments, 0 if is_hang else STEPS, HANG_SECONDS)
        if is_hang:
            # A loop that never ends may fill the memory before its time is up.
            is_stuck = outcome.end in (End.BUSY, End.WAITING) or _is_exhausted(outcome)
            return suspected if is_stuck else None
        again = self.trial.judge(arguments, outcome)
        return again if again and again.behaviour == suspected.behaviour else None


class _Enough(Halt):
    """The search has used up its time, or with no reason, its allowance of unfinished calls."""


def _is_exhausted(outcome: Outcome) -> bool:
    is_lost = outcome.end == End.LOST and (
        "memory" in outcome.message or "timed" in outcome.message
    )
    return is_lost or "MemoryError" in outcome.types


def _is_beyond_doubt(failure: Failure) -> bool:
    """No precondition makes it right to use a name that does not exist, or to change an input."""
    is_mutation = failure.promise is not None and failure.promise.name == "input-unchanged"
    return is_mutation or failure.outcome.types[:1] == ["NameError"]
