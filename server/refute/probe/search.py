"""Draws calls until one fails, shrinks it, and replays it in a fresh process."""

import contextlib
import copy
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from refute.finding import Kind
from refute.probe.conditions import all_hold
from refute.probe.excuses import SMALL
from refute.probe.executor import Answers, End, Executor, Freedom, Halt, Outcome
from refute.probe.inputs.drawing import Strategy, drawn_values, smallest
from refute.probe.inputs.seeds import file_names, seeds_of
from refute.probe.inputs.shrinking import simpler_arguments
from refute.probe.inputs.strategies import Strategies
from refute.probe.inputs.tables import Tables
from refute.probe.inputs.variations import is_smaller, variations
from refute.probe.inputs.varied_calls import emptied, grown, takes_dicts, varied
from refute.probe.purity import IO
from refute.probe.shapes import RECEIVER
from refute.probe.trials import Failure, Trial
from refute.probe.unread_sentences import Blame
from refute.probe.values import Arguments, Built, Prepared, defaults_of, magnitude

STEPS = 20_000
"""The lines that one call may run while searching."""
CALL_SECONDS = 0.5
HANG_SECONDS = 1.5
"""The CPU time that confirms a hang: about a thousand times that of STEPS."""
PATIENCE = 20
"""Wall seconds for each CPU second, before a call that ignores signals loses its process."""
SHRINKING_CALLS = 250
BLAMING_DRAWS = 60
VARIED_CALLS = 300
SEARCH_SECONDS = 0.75
"""The CPU time for a search's calls; more once one has returned, and more to shrink a failure."""
CHARACTERS_PER_DRAW = 100
"""Large arguments are slow to draw, so fewer of them are drawn."""
# What an unfinished call costs. A search that has spent its ALLOWANCE keeps to small inputs, and
# stops at twice that.
COSTS = {End.LONG: 1, End.BUSY: 10, End.WAITING: 20, End.LOST: 20, End.IO: 4}
ALLOWANCE = 40


class Search:
    def __init__(
        self,
        trial: Trial,
        executor: Executor,
        seed: str,
        freedom: Freedom,
        deadline: float,
        is_furnished: bool = False,
    ) -> None:
        """If it `is_furnished`, a call gets the files it looks for, and a prepared receiver."""
        self.answers: Answers | None = None
        """With any, even none, a constructor goes on past what its surroundings make fail."""
        self.trial, self._returns = trial, trial.spec.target.returned
        self._executor, self._seed = executor, seed
        self._freedom, self._deadline = freedom, deadline
        self.seeds = seeds_of(trial.spec.target, trial.spec.signature, trial.spec.known_calls)
        if is_furnished:
            files, steps = file_names(trial.spec.target), trial.spec.signature.steps
            self.seeds = replace(self.seeds, files=files, steps=steps)
        self._fixed: Arguments = {}
        self._reset()

    def _reset(self) -> None:
        self.outcomes: dict[str, Outcome] = {}
        """By call."""
        self.arguments: dict[str, Arguments] = {}
        self.doubt = ""
        """Why a failure was seen and is not reported."""
        self.set_aside: dict[str, Arguments] = {}
        """The failing calls, of which a mock or a made-up file may be the cause."""
        self._returned: list[Arguments] = []
        self._working: list[Arguments] = []
        """The project's own calls that return here too."""
        self._failures: dict[str, tuple[Arguments, Failure]] = {}
        self._spent = self._shrinking_calls = self._characters_left = 0
        self._seconds = 0.0
        self._believes_hangs = self._is_minimal = True

    def replay_known_calls(self) -> bool:
        """Finds those that work, and tells whether every parameter then has a value to be given."""
        spec = self.trial.spec
        required = {each.name for each in spec.signature.parameters if not each.optional}
        observed = {each.name for each in spec.signature.parameters if each.is_observed}
        with contextlib.suppress(Enough):
            for known in spec.known_calls:
                for arguments in [known] if required <= known.keys() else self._completed(known):
                    if required <= arguments.keys() and self._returns(self._remembered(arguments)):
                        self._working.append(arguments)
                        break
        self._working.sort(key=lambda each: -len(self._remembered(each).reached))
        for best in self._working[:1]:
            self._fixed = {name: value for name, value in best.items() if name in observed}
        return bool(self._working) or not (required & observed)

    def answered(self, answers: Answers, arguments: Arguments | None = None) -> "Search":
        """A new search with these answers, which has made the call with these arguments."""
        other = copy.copy(self)
        other._reset()
        other.answers = answers
        if arguments is not None:
            other._remembered(arguments)
        return other

    def _completed(self, known: Arguments) -> list[Arguments]:
        return drawn_values(self._strategy(self._seed, False, known), 3, self._seed)

    def vary(self) -> Failure | None:
        """Varies the calls that worked, and adds the keys that the function looks for."""
        self._shrinking_calls, self._characters_left = 0, sys.maxsize
        calls = filter(self._is_meant, islice(self._varied(), VARIED_CALLS))
        try:
            found = next(filter(self._fails, calls), None)
            found = found and self._pruned(found)
        except Enough:
            found = self._shortest_failing()
        return None if found is None else self._confirmed(self._polished(found), self.vary)

    def _varied(self) -> Iterator[Arguments]:
        trial, signature = self.trial, self.trial.spec.signature
        yield from list(self.set_aside.values())  # A later call may have cleared their stand-ins.
        # A call that the project makes may break a promise, but its types are not in question.
        for arguments in self._working:
            failure = trial.judge(arguments, self._remembered(arguments))
            yield from [arguments] * bool(failure and failure.kind is Kind.PROPERTY)
        yield from varied(signature, self._working)
        if takes_dicts(signature):
            plain = self._returned[:1] or self._completed({})[:1]
            starts = [*self._working[:1], *(emptied(signature, each) for each in plain)]
            yield from grown(signature, starts, partial(self._outcome, notes_keys=True))

    def _pruned(self, arguments: Arguments) -> Arguments:
        """Without the keys and items that play no part in the failure."""
        parameters, call = self.trial.spec.signature.parameters, self.trial.call
        behaviour = self._failures[call(arguments)][1].behaviour
        for each in variations(parameters, arguments):
            is_candidate = is_smaller(each, arguments) and self._is_meant(each)
            if (
                is_candidate
                and self._fails(each)
                and self._failures[call(each)][1].behaviour == behaviour
            ):
                return self._pruned(each)
        return arguments

    def _is_meant(self, arguments: Arguments) -> bool:
        known = {**defaults_of(self.trial.spec.signature.parameters), **arguments}
        return all_hold(self.trial.conditions, known) and self.trial.accepts(arguments)

    def run(self, draws: int, favours_seeds: bool = False) -> Failure | None:
        """A failure that a fresh process has repeated."""
        arguments = self._smallest_failing(draws, favours_seeds)
        again = partial(self.run, draws, favours_seeds)
        return None if arguments is None else self._confirmed(arguments, again)

    def _confirmed(
        self, arguments: Arguments, again: Callable[[], Failure | None]
    ) -> Failure | None:
        suspected = self._failures[self.trial.call(arguments)][1]
        seen = f"`{suspected.call}` {suspected.behaviour}"
        if unread := self._unread(arguments, suspected):
            self.doubt = f'{seen}, but refute cannot tell whether this excludes it: "{unread}"'
        elif self.answers is not None:
            self.doubt = f"{seen}, but with mocks for parts of the code, which may rule that out"
        elif guessed := self._guess_at_fault(arguments, suspected):
            self.doubt = f"{seen}, but refute had to guess what `{guessed}` may be"
        elif name := self._given_by_no_caller(arguments, suspected):
            self.doubt = f"{seen}, but each of its callers gives `{name}` another, fixed value"
        elif name := self._counter_out_of_step(arguments):
            self.doubt = f"{seen}, but its methods may keep `{name}` in step with other counts"
        elif not self._has_control(suspected):
            self.doubt = f"{seen}, but no call worked, so its surroundings may be the cause"
        elif failure := self._replayed(arguments, suspected):
            return failure
        elif suspected.kind is Kind.HANG:
            # It is slow and no more, so other long runs prove nothing either.
            self._believes_hangs, self._shrinking_calls = False, 0
            self._failures.clear()
            return again()
        else:
            self.doubt = f"{seen}, but not in a fresh process"
        return None

    def _guess_at_fault(self, arguments: Arguments, suspected: Failure) -> str:
        """A guessed argument, unless a call with the same ones gets past the failing line."""
        names = self.trial.spec.signature.guessed
        guessed = {name: arguments[name] for name in names if name in arguments}
        if not guessed or suspected.outcome.types[:1] == ["NameError"]:
            return ""
        self._shrinking_calls = 0
        with contextlib.suppress(Enough):
            for other in self._returned[:BLAMING_DRAWS] if suspected.kind is Kind.CRASH else ():
                control = self._remembered({**other, **guessed})
                if self._returns(control) and _passes(control, suspected.outcome):
                    return ""
        return next(iter(guessed))

    def _given_by_no_caller(self, arguments: Arguments, suspected: Failure) -> str:
        """A parameter with whose usual constant the crash goes away."""
        spec, self._shrinking_calls = self.trial.spec, 0
        for name, value in spec.settled.items() if suspected.kind is Kind.CRASH else ():
            usual = {key: v for key, v in {**arguments, name: value}.items() if v is not ...}
            is_passed = any(
                name in call and call[name] == arguments.get(name) for call in spec.known_calls
            )
            with contextlib.suppress(Enough):
                if name in arguments and not is_passed and self._returns(self._remembered(usual)):
                    return name
        return ""

    def _counter_out_of_step(self, arguments: Arguments) -> str:
        """One of several counts that start from a default, which refute has set on its own."""
        receiver = arguments.get(RECEIVER)
        built = receiver.receiver if isinstance(receiver, Prepared) else receiver
        if not isinstance(built, Built):
            return ""
        counters = self.trial.spec.target.counters & {
            p.name for p in built.parameters if p.optional
        }
        return min(counters & built.arguments.keys(), default="") if len(counters) > 1 else ""

    def _has_control(self, suspected: Failure) -> bool:
        """Code that depends on more than its arguments is accused only if another call works."""
        target = self.trial.spec.target
        is_certain = suspected.kind is Kind.PROPERTY or suspected.outcome.types[:1] == ["NameError"]
        takes_input = bool(self.trial.spec.signature.parameters)
        is_certain |= suspected.kind is Kind.HANG
        if is_certain or (takes_input and not (target.impurity or target.is_wrapped)):
            return True
        self._shrinking_calls = 0
        with contextlib.suppress(Enough):
            others = drawn_values(self._strategy(self._seed, False), BLAMING_DRAWS, self._seed)
            for each in [*self._returned, *others]:
                outcome = self._remembered(each)
                is_alike = not target.impurity.startswith(IO) or _passes(outcome, suspected.outcome)
                if is_alike and self._returns(outcome) and not self.trial.judge(each, outcome):
                    return True
        return suspected.kind is Kind.RETURN and suspected.outcome.misfit != "None"

    def _unread(self, arguments: Arguments, suspected: Failure) -> str:
        """A sentence that refute cannot read, and that may exclude the failing call."""
        self._shrinking_calls = 0
        draw = partial(drawn_values, self._strategy(self._seed, False), BLAMING_DRAWS, self._seed)
        try:
            return Blame(self.trial, arguments, draw, self._remembered).doubt(suspected)
        except Enough:
            return next(self.trial.spec.doubts(arguments, with_unclear=True))[0].quoted

    def _strategy(self, seed: str, favours_seeds: bool, fixed: Arguments | None = None) -> Strategy:
        trial = self.trial
        strategies = Strategies(
            self.seeds, Tables(self.seeds, seed, favours_seeds), fixed or self._fixed
        )
        drawn = strategies.arguments(trial.spec.signature.parameters, trial.conditions)
        return drawn.filter(trial.accepts)

    def _remembered(self, arguments: Arguments) -> Outcome:
        call = self.trial.call(arguments)
        if call not in self.outcomes:
            self.outcomes[call], self.arguments[call] = self._outcome(arguments), arguments
            if self._returns(self.outcomes[call]):
                self._returned.append(arguments)
        return self.outcomes[call]

    def _smallest_failing(self, draws: int, favours_seeds: bool) -> Arguments | None:
        seed = f"{self._seed} {len(self.outcomes)}"
        self._characters_left = draws * CHARACTERS_PER_DRAW
        try:
            found = smallest(self._strategy(seed, favours_seeds), self._fails, draws, seed)
        except Enough as enough:
            if not self._failures and str(enough):
                raise
            found = self._shortest_failing()
        return None if found is None else self._polished(found)

    def _shortest_failing(self) -> Arguments | None:
        return self._failures[min(self._failures, key=len)][0] if self._failures else None

    def _polished(self, arguments: Arguments) -> Arguments:
        trial, self._shrinking_calls = self.trial, 0
        parameters = trial.spec.signature.parameters
        try:
            while True:
                simpler = simpler_arguments(parameters, trial.conditions, arguments)
                arguments = next(filter(self._fails, filter(trial.accepts, simpler)))
        except StopIteration:
            self._is_minimal = True
        except Enough:
            self._is_minimal = False
        return arguments

    def _fails(self, arguments: Arguments) -> bool:
        call = self.trial.call(arguments)
        self._characters_left -= len(call)
        if self._characters_left < 0 and not self._failures:
            raise Enough("")
        if call not in self.outcomes:
            if self._failures:
                self._shrinking_calls += 1
            elif self._spent >= ALLOWANCE and magnitude(arguments) > SMALL // 2:
                return False
        outcome = self._remembered(arguments)
        failure = self.trial.judge(arguments, outcome)
        if failure and outcome.deed:
            self.doubt = f"`{call}` fails after it tried to {outcome.deed}, which the sandbox stops"
        elif failure and self._may_be_due_to_stand_ins(failure):
            self.set_aside[call] = arguments
        elif failure and (self._believes_hangs or failure.kind is not Kind.HANG):
            self._failures[call] = arguments, failure
        return call in self._failures

    def _may_be_due_to_stand_ins(self, failure: Failure) -> bool:
        """Unless a call with other arguments, and the same files, got past the failing line."""
        failed = failure.outcome
        is_made_up = failed.is_mocked or failed.files or self.trial.spec.signature.guessed
        # A skipped `import *` leaves names unbound; nothing else that is made up does.
        if not failed.skipped and (not is_made_up or failed.types[:1] == ["NameError"]):
            return False
        return not any(
            self._returns(each) and _passes(each, failed) for each in self.outcomes.values()
        )

    def _outcome(self, arguments: Arguments, notes_keys: bool = False) -> Outcome:
        if time.monotonic() > self._deadline:
            raise Enough(f"ran out of its {self._executor.timeout:g} s")
        if self._spent >= 2 * ALLOWANCE or self._shrinking_calls > SHRINKING_CALLS:
            raise Enough("")
        if self._seconds > SEARCH_SECONDS * (5 if self._failures else 2 if self._returned else 1):
            raise Enough("")
        outcome = self._call(self._executor, arguments, STEPS, CALL_SECONDS, notes_keys=notes_keys)
        self._seconds += outcome.seconds if outcome.end != End.BUSY else 0
        is_cheap_shrinking = self._failures and outcome.end == End.LONG
        self._spent += 0 if is_cheap_shrinking else COSTS.get(End(outcome.end), 0)
        return outcome

    def _call(
        self,
        executor: Executor,
        arguments: Arguments,
        steps: int,
        cpu: float,
        **options: bool,
    ) -> Outcome:
        limits = {"steps": steps, "seconds": cpu, "io": self._freedom, "files": self.seeds.files}
        request = {**self.trial.request(arguments), **limits, "answers": self.answers, **options}
        return executor.call(request, cpu * PATIENCE)

    def _replayed(self, arguments: Arguments, suspected: Failure) -> Failure | None:
        is_hang = suspected.kind is Kind.HANG
        if is_hang and not self._is_minimal and magnitude(arguments) > SMALL:
            return None  # only the smallest long run tells endless from slow
        with self._executor.fresh() as executor:
            steps = 0 if is_hang else STEPS
            outcome = self._call(executor, arguments, steps, HANG_SECONDS, is_replay=True)
        if is_hang:
            # A loop that never ends may fill the memory before its time is up.
            is_stuck = outcome.end in (End.BUSY, End.WAITING) or _is_exhausted(outcome)
            return suspected if is_stuck else None
        again = self.trial.judge(arguments, outcome)
        return again if again and again.behaviour == suspected.behaviour else None


class Enough(Halt):
    """The search has used up its time, or with no reason, another of its allowances."""


def _passes(control: Outcome, failed: Outcome) -> bool:
    """Whether a call with the same files ran the lines at which the other one ended."""
    is_alike = control is not failed and control.files == failed.files
    return is_alike and {*failed.lines} <= {*control.reached}


def _is_exhausted(outcome: Outcome) -> bool:
    is_lost = outcome.end == End.LOST and (
        "memory" in outcome.message or "timed" in outcome.message
    )
    return is_lost or "MemoryError" in outcome.types
