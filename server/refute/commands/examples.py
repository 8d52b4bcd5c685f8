"""Runs one file's examples, for editors and agents. On the command line, `check` runs them."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.commands.command import Command, Option
from refute.commands.job import Job, Step
from refute.examples.results import Contracts, Status
from refute.output import wording
from refute.output.json import Json, contracts_json
from refute.session.examples import run_examples
from refute.session.results import FileReport
from refute.session.summary import Totals
from refute.syntax.examples import find_docstrings, reachable
from refute.syntax.text import Unreadable


@dataclass(frozen=True, kw_only=True)
class RunExamples(Command[Contracts]):
    path: Annotated[Path, Option("a Python file", positional=True)]
    function: Annotated[str | None, Option("only this function, such as `Stack.push`")] = None

    def run(self, job: Job) -> Contracts:
        try:
            stated = find_docstrings(source := job.checker.source(self.path))
        except Unreadable:
            stated = []  # the run gives the reason
        else:
            owners = [each.owner for each in stated]
            if self.function and self.function not in [*owners, *dict(reachable(source.tree))]:
                from refute.session.probe import NoSuchFunction

                raise NoSuchFunction(self.function, owners)
        total = sum(len(each.examples) for each in stated if self.function in (None, each.owner))
        done = itertools.count(1)
        return run_examples(
            job.checker,
            self.path,
            function=self.function,
            on_outcome=lambda _: job.send(Step(next(done), total)),
            cancel=job.cancel,
        )

    def summary(self, result: Contracts) -> str:
        if result.status is Status.NO_CONTRACT:
            return "No example is stated, so nothing was tested."
        totals = Totals.of([FileReport(self.path, contracts=result)])
        tally = wording.examples(totals) or "not checked"
        return f"Examples: {tally} ({result.reason})." if result.reason else f"Examples: {tally}."

    def as_json(self, result: Contracts) -> Json:
        return contracts_json(result)
