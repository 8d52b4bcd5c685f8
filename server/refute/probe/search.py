"""Draws calls until one fails, shrinks it, and replays it in a fresh process."""

import time
from functools import partial

from refute.finding import Kind
from refute.probe.excuses import SMALL
from refute.probe.executor import End, Executor, Halt, Outcome
from refute.probe.inputs.drawing import Strategy, drawn_values, smallest
from refute.probe.inputs.seeds import seeds_of
from refute.probe.inputs.shrinking import simpler_arguments
from refute.probe.inputs.strategies import Strategies
from refute.probe.inputs.tables import Tables
from refute.probe.trials import Failure, Trial
from refute.probe.unread_sentences import Blame
from refute.probe.values import Arguments, magnitude

STEPS = 20_000
"""The lines that one call may run while searching."""
CALL_SECONDS = 0.5
HANG_SECONDS = 1.5
"""The CPU time that confirms a hang: about a thousand times that of STEPS."""
PATIENCE = 20
"""Wall seconds for each CPU second, before a call that ignores signals loses its process."""
SHRINKING_CALLS = 250
BLAMING_DRAWS = 60
CHARACTERS_PER_DRAW = 100
"""Large arguments are slow to draw, so fewer of them are drawn."""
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
        self.seeds = seeds_of(trial.spec.target, trial.spec.signature)
        self.outcomes: dict[str, Outcome] = {}
        """By call."""
        self.doubt = ""
        """Why a failure was seen and is not reported."""
        self._failures: dict[str, tuple[Arguments, Failure]] = {}
        self._spent = self._shrinking_calls = self._characters_left = 0
        self._believes_hangs = self._is_minimal = True

    def run(self, draws: int, favours_seeds: bool = False) -> Failure | None:
        """A failure that a fresh process has repeated."""
        arguments = self._smallest_failing(draws, favours_seeds)
        if arguments is None:
            return None
        suspected = self._failures[self.trial.call(arguments)][1]
        seen = f"`{suspected.call}` {suspected.behaviour}"
        if unread := self._unread(arguments, suspected):
            self.doubt = f'{seen}, but refute cannot tell whether this excludes it: "{unread}"'
        elif failure := self._replayed(arguments, suspected):
            return failure
        elif suspected.kind is Kind.HANG:
            # It is slow and no more, so other long runs prove nothing either.
            self._believes_hangs, self._shrinking_calls = False, 0
            self._failures.clear()
            return self.run(draws, favours_seeds)
        else:
            self.doubt = f"{seen}, but not in a fresh process"
        return None

    def _unread(self, arguments: Arguments, suspected: Failure) -> str:
        """A sentence that refute cannot read, and that may exclude the failing call."""
        self._shrinking_calls = 0
        draw = partial(drawn_values, self._strategy(self._seed, False), BLAMING_DRAWS, self._seed)
        try:
            return Blame(self.trial, arguments, draw, self._remembered).doubt(suspected)
        except _Enough:
            return next(self.trial.spec.doubts(arguments, with_unclear=True))[0].quoted

    def _strategy(self, seed: str, favours_seeds: bool) -> Strategy:
        trial = self.trial
        strategies = Strategies(self.seeds, Tables(self.seeds, seed, favours_seeds))
        drawn = strategies.arguments(trial.spec.signature.parameters, trial.conditions)
        return drawn.filter(trial.accepts)

    def _remembered(self, arguments: Arguments) -> Outcome:
        call = self.trial.call(arguments)
        if call not in self.outcomes:
            self.outcomes[call] = self._outcome(arguments)
        return self.outcomes[call]

    def _smallest_failing(self, draws: int, favours_seeds: bool) -> Arguments | None:
        seed = f"{self._seed} {len(self.outcomes)}"
        self._characters_left = draws * CHARACTERS_PER_DRAW
        try:
            found = smallest(self._strategy(seed, favours_seeds), self._fails, draws, seed)
        except _Enough as enough:
            if not self._failures and str(enough):
                raise
            found = self._failures[min(self._failures, key=len)][0] if self._failures else None
        return None if found is None else self._polished(found)

    def _polished(self, arguments: Arguments) -> Arguments:
        trial, self._shrinking_calls = self.trial, 0
        parameters = trial.spec.signature.parameters
        try:
            while True:
                simpler = simpler_arguments(parameters, trial.conditions, arguments)
                arguments = next(filter(self._fails, filter(trial.accepts, simpler)))
        except StopIteration:
            self._is_minimal = True
        except _Enough:
            self._is_minimal = False
        return arguments

    def _fails(self, arguments: Arguments) -> bool:
        call = self.trial.call(arguments)
        self._characters_left -= len(call)
        if self._characters_left < 0 and not self._failures:
            raise _Enough("")
        if call not in self.outcomes:
            if self._failures:
                self._shrinking_calls += 1
            elif self._spent >= ALLOWANCE and magnitude(arguments) > SMALL // 2:
                return False
        outcome = self._remembered(arguments)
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
        if is_hang and not self._is_minimal and magnitude(arguments) > SMALL:
            return None  # only the smallest long run tells endless from slow
        with self._executor.fresh() as executor:
            outcome = self._call(executor, arguments, 0 if is_hang else STEPS, HANG_SECONDS)
        if is_hang:
            # A loop that never ends may fill the memory before its time is up.
            is_stuck = outcome.end in (End.BUSY, End.WAITING) or _is_exhausted(outcome)
            return suspected if is_stuck else None
        again = self.trial.judge(arguments, outcome)
        return again if again and again.behaviour == suspected.behaviour else None


class _Enough(Halt):
    """The search has used up its time, or with no reason, another of its allowances."""


def _is_exhausted(outcome: Outcome) -> bool:
    is_lost = outcome.end == End.LOST and (
        "memory" in outcome.message or "timed" in outcome.message
    )
    return is_lost or "MemoryError" in outcome.types
