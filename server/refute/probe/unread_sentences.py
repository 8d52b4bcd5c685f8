"""Decides whether a sentence that refute cannot read may account for a failure."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from refute.finding import Kind
from refute.probe.conditions import all_hold
from refute.probe.excuses import NOT_A_CONTAINER
from refute.probe.executor import End, Outcome
from refute.probe.trials import Failure, Trial
from refute.probe.values import Arguments


class Blame:
    """Varies one failing call with the values of the further arguments that `draw` gives."""

    def __init__(
        self,
        trial: Trial,
        failing: Arguments,
        draw: Callable[[], Sequence[Arguments]],
        run: Callable[[Arguments], Outcome],
    ) -> None:
        self._trial, self._failing, self._draw, self._run = trial, failing, draw, run

    @cached_property
    def _others(self) -> Sequence[Arguments]:
        return self._draw()

    def doubt(self, failure: Failure) -> str:
        """A sentence that may exclude the call; empty if none can."""
        doubts = list(self._trial.spec.doubts(self._failing, not _is_a_forgotten_case(failure)))
        if not doubts or self._is_wrong_for_any_input(failure):
            return ""
        return next((said.quoted for said, names in doubts if not self._play_no_part(names)), "")

    def _is_wrong_for_any_input(self, failure: Failure) -> bool:
        """No precondition makes it right to use an undefined name or to change an input.

        Nor does one explain a result that is of the wrong type each time that there is a result.
        """
        if failure.kind is Kind.RETURN and failure.outcome.misfit != "None":
            return not any(map(self._works, self._others))
        is_mutation = failure.promise is not None and failure.promise.name == "input-unchanged"
        return is_mutation or failure.outcome.types[:1] == ["NameError"]

    def _play_no_part(self, names: Collection[str]) -> bool:
        """Whatever they hold, the call still fails, while one with other arguments still works."""
        rest = {each.name for each in self._trial.spec.signature.parameters}.difference(names)
        if not rest or any(map(self._works, self._varied(self._failing, names))):
            return False
        working = next(filter(self._works, self._varied(self._failing, rest)), None)
        return working is not None and all(map(self._works, self._varied(working, names)))

    def _varied(self, arguments: Arguments, names: Collection[str]) -> Iterator[Arguments]:
        kept = {name: value for name, value in arguments.items() if name not in names}
        for other in self._others:
            varied = kept | {name: value for name, value in other.items() if name in names}
            if all_hold(self._trial.conditions, varied) and self._trial.accepts(varied):
                yield varied

    def _works(self, arguments: Arguments) -> bool:
        outcome = self._run(arguments)
        return outcome.end == End.RETURNED and not self._trial.judge(arguments, outcome)


def _is_a_forgotten_case(failure: Failure) -> bool:
    """Code that leans on a precondition fails in an operation, not for want of a branch."""
    outcome = failure.outcome
    met_none = "TypeError" in outcome.types and "NoneType" in outcome.message
    is_unchecked = NOT_A_CONTAINER.search(outcome.message) is not None
    return (
        is_unchecked
        or failure.kind is Kind.RETURN
        or "UnboundLocalError" in outcome.types
        or met_none
    )
