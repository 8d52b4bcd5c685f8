"""`refute mutate`: finds changes to the code that the tests do not notice."""

import re
import signal
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from refute.commands import options
from refute.commands.command import Option, View
from refute.commands.job import Job
from refute.commands.options import positive_int
from refute.commands.project import ProjectCommand
from refute.environment.discovery import Interpreters
from refute.output.json import Json
from refute.output.rows import Row
from refute.output.suite_json import mutation_json
from refute.output.suite_terminal import mutation_lines
from refute.output.suite_wording import mutation_summary, unchecked_rows
from refute.suite.mutation import Mutation, Options, mutate


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError(f"expected I/N with I from 1 to N, found {text!r}")
    return int(found[1]), int(found[2])


@dataclass(frozen=True, kw_only=True)
class Mutate(ProjectCommand[Mutation]):
    ACTIVITY = "mutating"
    EPILOG = (
        "Exit status: 0 finished; 1 a mutant survived, with --fail-on-survived; "
        "2 could not run, the unmutated suite fails, or a file could not be read."
    )

    python: options.Python = None
    test_cmd: options.TestCommand = None
    base: Annotated[
        str | None, options.since_option("mutate only the lines changed since this git ref")
    ] = None
    max_mutants: Annotated[
        int | None, Option("try a fixed sample of N mutants", "N", parse=positive_int)
    ] = None
    shard: Annotated[tuple[int, int], Option("try part I of N", "I/N", parse=_shard)] = (1, 1)
    timeout: Annotated[
        float | None, options.timeout_option("the tests", "from how long they take unmutated")
    ] = None
    jobs: Annotated[int | None, Option("default: one for each core", "N", parse=positive_int)] = (
        None
    )
    memory: Annotated[int, options.memory_option("one job", Options.memory_mb)] = Options.memory_mb
    whole_suite: Annotated[bool, Option("run the whole test command for each mutant")] = False
    fail_on_survived: Annotated[bool, Option("fail if any mutant survives")] = False

    def run(self, job: Job) -> Mutation:
        named = Interpreters().choose(self.root, self.python, typed=True) if self.python else None
        chosen = Options(
            interpreter=named,
            test_command=self.test_cmd,
            timeout=self.timeout,
            base=self.base,
            max_mutants=self.max_mutants,
            shard=self.shard,
            jobs=self.jobs,
            memory_mb=self.memory,
            whole_suite=self.whole_suite,
        )
        # So that a CI job which is stopped removes its scratch copies too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        return mutate(self.root, self.within, chosen, job.progress, job.cancel)

    def exit_status(self, result: Mutation) -> int:
        if self.fail_on_survived and result.survivors:
            return 1
        return 2 if result.unchecked else 0

    def summary(self, result: Mutation) -> str:
        return "; ".join([mutation_summary(result), *result.notes])

    def as_json(self, result: Mutation) -> Json:
        return mutation_json(result)

    def as_rows(self, result: Mutation) -> Iterator[Row]:
        for each in result.survivors:
            path, span = result.root / each.mutant.path, each.mutant.span
            yield Row(path, span, "survived", each.message, self.fail_on_survived)
        yield from unchecked_rows(result.root, result.unchecked, True)

    def as_text(self, result: Mutation, view: View) -> str:
        return "\n".join(mutation_lines(result, view.style))
