"""Settles one mutant by the quickest run that can be trusted."""

from typing import Any

from refute.suite.mutation.coverage import SLOWDOWN, SPARE_SECONDS, Coverage, Selection
from refute.suite.mutation.mutants import Mutant
from refute.suite.mutation.results import Outcome, Status
from refute.suite.mutation.worker import Worker

STATUSES = {"passed": Status.SURVIVED, "failed": Status.KILLED, "timeout": Status.TIMEOUT}


class Trials:
    """Shared by all workers. `timeout` is the user's, and replaces the limits that are derived."""

    def __init__(self, coverage: Coverage | None, suite_seconds: float, timeout: float | None):
        self._coverage, self._timeout = coverage, timeout
        self._whole_seconds = timeout or SPARE_SECONDS + SLOWDOWN * suite_seconds
        self._controls: dict[tuple[bool, Selection], bool] = {}

    def settle(self, worker: Worker, mutant: Mutant) -> Outcome:
        coverage = self._coverage
        if coverage and (outcome := self._in_forks(worker, mutant, coverage)):
            return outcome
        finished = worker.run_whole(mutant, self._whole_seconds)
        if finished.timed_out:
            return Outcome(mutant, Status.TIMEOUT)
        return Outcome(mutant, Status.SURVIVED if finished.returncode == 0 else Status.KILLED)

    def _in_forks(self, worker: Worker, mutant: Mutant, coverage: Coverage) -> Outcome | None:
        chosen, in_order = coverage.select(mutant), Selection(coverage.tests, everything=True)
        if not chosen.tests:
            return Outcome(mutant, Status.SURVIVED, tests_reaching=0)
        for warm in (False,) if chosen.at_import else (True, False):
            for selection in (chosen, in_order):
                answer = self._ask(worker, coverage, warm, mutant, selection)
                status, test = STATUSES.get(answer["outcome"]), answer["test"]
                if status is Status.SURVIVED:
                    return Outcome(mutant, status, tests_reaching=chosen.reaching)
                if status is None:
                    break
                # A failure counts only if the test passes there without the mutant.
                if selection is in_order:
                    control = in_order
                elif test in coverage.distrusted:
                    continue
                else:
                    control = Selection((test,) if test else ())
                if self._passes(worker, coverage, warm, control):
                    return Outcome(mutant, status, test, chosen.reaching)
        return None

    def _passes(self, worker: Worker, coverage: Coverage, warm: bool, control: Selection) -> bool:
        if (warm, control) not in self._controls:
            answer = self._ask(worker, coverage, warm, None, control)
            self._controls[warm, control] = answer["outcome"] == "passed"
        return self._controls[warm, control]

    def _ask(
        self,
        worker: Worker,
        coverage: Coverage,
        warm: bool,
        mutant: Mutant | None,
        selection: Selection,
    ) -> Any:
        def cpu(test: str) -> float | None:
            return None if self._timeout else coverage.cpu_limit(test)

        swap = None
        if mutant and warm and mutant.path in coverage.imported_files:
            swap = str(worker.copy.root / mutant.path), mutant.span.line
        return worker.ask(
            warm,
            mutant,
            self._timeout or coverage.wall_limit(selection.tests),
            tests=[(test, cpu(test)) for test in selection.tests],
            rest=selection.everything,
            collection_cpu=cpu(""),
            swap=swap,
        )
