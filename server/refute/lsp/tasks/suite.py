"""Judges a file's tests, grades a suite, and mutates a file."""

from pathlib import Path
from typing import NamedTuple

from refute.commands.job import Job
from refute.finding import Span
from refute.project.projects import project_root


class Remark(NamedTuple):
    span: Span
    code: str
    message: str


class Result(NamedTuple):
    faults: int
    complete: bool
    summary: str
    remarks: tuple[Remark, ...] = ()


def smells(job: Job, path: Path, text: str) -> list[Remark] | None:
    """None if the text does not parse."""
    from refute.suite.smells import file_smells
    from refute.syntax.text import Unreadable, falling_back_on

    try:
        with falling_back_on(job.checker.parser(path)):
            found = file_smells(project_root(path), path, text)
    except Unreadable:
        return None
    return [Remark(smell.span, smell.kind.value, smell.message) for smell in found]


def score(job: Job, path: Path) -> Result:
    from refute.commands.score import ScoreTests
    from refute.suite.smells import SmellKind

    command = ScoreTests(repo=project_root(path))
    graded = command.run(job)
    audit, worse = graded.audit, graded.regressions
    summary = command.summary(graded)
    if worse:
        summary += f"; worse than the baseline: {', '.join(worse)}"
    faults = audit.counts[SmellKind.VACUOUS] + len(worse)
    return Result(faults, audit.tests_total > 0 and not audit.unchecked, summary)


def mutate(job: Job, path: Path) -> Result:
    from refute.commands.mutate import Mutate

    project = job.checker.project(path)
    python = str(project.interpreter.executable)
    command = Mutate(paths=[str(path)], repo=project.root, python=python)
    run = command.run(job)
    remarks = tuple(Remark(left.mutant.span, "survived", left.message) for left in run.survivors)
    summary = command.summary(run)
    return Result(len(remarks), bool(run.outcomes) and not run.unchecked, summary, remarks)
