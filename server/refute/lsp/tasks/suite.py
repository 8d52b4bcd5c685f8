"""Judges a file's tests, grades a suite, and mutates a file."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.finding import Span
from refute.lsp.tasks import Caller
from refute.project.projects import project_root

if TYPE_CHECKING:
    from refute.session.session import Checker


class Remark(NamedTuple):
    span: Span
    code: str
    message: str


class Result(NamedTuple):
    faults: int
    complete: bool
    summary: str
    remarks: tuple[Remark, ...] = ()


def smells(checker: "Checker", path: Path, text: str) -> list[Remark] | None:
    """None if the text does not parse."""
    from refute.suite.smells import file_smells
    from refute.syntax.text import Unreadable, falling_back_on

    try:
        with falling_back_on(checker.parser(path)):
            found = file_smells(project_root(path), path, text)
    except Unreadable:
        return None
    return [Remark(smell.span, smell.kind.value, smell.message) for smell in found]


def score(_: "Checker", caller: Caller, path: Path) -> Result:
    from refute.output.suite_wording import score_summary
    from refute.suite.score import score_suite
    from refute.suite.smells import SmellKind

    graded = score_suite(project_root(path), on_progress=caller.report, cancel=caller.gone)
    audit, worse = graded.audit, graded.regressions
    summary = score_summary(graded)
    if worse:
        summary += f"; worse than the baseline: {', '.join(worse)}"
    faults = audit.counts[SmellKind.VACUOUS] + len(worse)
    return Result(faults, audit.tests_total > 0 and not audit.unchecked, summary)


def mutate(checker: "Checker", caller: Caller, path: Path) -> Result:
    from refute.output.suite_wording import mutation_summary
    from refute.suite import mutation

    project = checker.project(path)
    options = mutation.Options(interpreter=project.interpreter)
    run = mutation.mutate(project.root, [path], options, caller.report, caller.gone)
    remarks = tuple(Remark(left.mutant.span, "survived", left.message) for left in run.survivors)
    summary = "; ".join([mutation_summary(run), *run.notes])
    return Result(len(remarks), bool(run.outcomes) and not run.unchecked, summary, remarks)
