"""Judges tests, grades a suite, and mutates a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.commands.job import Job
from refute.finding import Span
from refute.lsp.tasks import basis
from refute.lsp.tasks.answers import Answer, Row, verdict
from refute.output.style import count, some
from refute.project.projects import project_root
from refute.suite.layout import is_test_code

if TYPE_CHECKING:
    from refute.suite.files import Unchecked
    from refute.suite.mutation.results import SuiteFails

TESTS_NAMED = 2
CANNOT_FAIL = ("vacuous", "no-assert")
HEADINGS = {
    "vacuous": "Tests that cannot fail",
    "no-assert": "Tests that assert nothing",
    "weak-assert": "Tests with weak assertions",
    "duplicate": "Tests that repeat another",
    "no-production": "Tests that reach none of your code",
    "sleep": "Tests that sleep",
    "orphan-source": "Code that no test reaches",
}


class Remark(NamedTuple):
    span: Span
    code: str
    message: str


def smells(job: Job, path: Path, text: str) -> list[Remark] | None:
    """None if the text does not parse."""
    from refute.suite.smells import file_smells
    from refute.syntax.text import Unreadable

    try:
        found = file_smells(project_root(path), path, text)
    except Unreadable:
        return None
    return [Remark(smell.span, smell.kind.value, smell.message) for smell in found]


def smells_below(job: Job, folder: Path) -> tuple[dict[Path, list[Remark]], list[str]]:
    """Those of each saved file, and why each test file in another language was not read."""
    from refute.commands.testlint import LintTests

    audit = LintTests(repo=folder).run(job)
    found: dict[Path, list[Remark]] = {}
    for smell in audit.smells:
        remark = Remark(smell.span, smell.kind.value, smell.message)
        found.setdefault(folder / smell.path, []).append(remark)
    unread = (each for each in audit.unchecked if is_test_code(each.path))
    return found, [f"{e.path}: {e.reason}" for e in unread if not e.path.endswith(".py")]


def score(job: Job, path: Path) -> Answer:
    from refute.commands.score import ScoreTests

    root, before = project_root(path), basis.of_project(job, path, is_saved=True)
    graded = ScoreTests(repo=root).run(job)
    audit, worse = graded.audit, graded.regressions
    points = {each.kind: f" (-{each.points:.0f} points)" for each in graded.deductions}
    rows = [Row("Worse than the baseline", "refuted", regression) for regression in worse]
    causes = [f"Worse than the baseline: {', '.join(worse)}"] if worse else []
    for kind, number in audit.counts.items():
        heading = HEADINGS.get(kind, kind)
        group, is_grave = heading + points.get(kind, ""), kind in CANNOT_FAIL
        causes += [f"{heading}: {number:,}"] if number else []
        rows += (
            Row(
                group,
                "refuted" if is_grave else "warning",
                s.test,
                s.message,
                root / s.path,
                s.span.line,
            )
            for s in audit.smells
            if s.kind == kind
        )
    totals = f"{graded.value}/100 ({graded.band}) for {count(audit.tests_total, 'test')}"
    faults = sum(smell.kind in CANNOT_FAIL for smell in audit.smells) + len(worse)
    return Answer(
        verdict(faults, audit.tests_total > 0 and not audit.unchecked),
        totals + _left_out(audit.unchecked),
        ". ".join(causes),
        (*rows, *_unchecked_rows(root, audit.unchecked)),
        basis.Basis(before.files),
    )


def mutate(job: Job, path: Path, test_command: str | None) -> tuple[Answer, list[Remark]]:
    from refute.commands.mutate import Mutate
    from refute.output.suite_wording import mutation_summary
    from refute.suite.mutation.results import SuiteFails

    project, before = job.checker.project(path), basis.of_project(job, path, is_saved=True)
    python = str(project.interpreter.executable)
    command = Mutate(paths=[str(path)], repo=project.root, python=python, test_cmd=test_command)
    try:
        run = command.run(job)
    except SuiteFails as failure:
        return _failing_suite(failure, project.root)._replace(basis=before), []
    remarks = [Remark(left.mutant.span, "survived", left.message) for left in run.survivors]
    group = "Changes that no test noticed"
    rows = [Row(group, "warning", each.message, "", path, each.span.line) for each in remarks]
    rows += (Row("Notes", "unchecked", note) for note in run.notes)
    rows += _unchecked_rows(project.root, run.unchecked)
    status = verdict(len(remarks), bool(run.outcomes) and not run.unchecked)
    totals = f"{path.name}: {mutation_summary(run)}"
    return Answer(status, totals, "; ".join(run.notes), tuple(rows), before), remarks


def _failing_suite(failure: "SuiteFails", root: Path) -> Answer:
    failed = some([f"`{test}`" for test in failure.tests], TESTS_NAMED) or "the test command"
    totals = (
        f"nothing was mutated, because {failed} failed. Make the tests pass, or choose others "
        "with the setting `refute.testCommand`"
    )
    group = "Failed before any change, in a sandbox with no network or environment variables"
    rows = [Row(group, "refuted", test, "", *_place(root, test)) for test in failure.tests]
    return Answer("unchecked", totals, f"\n{failure.output}", tuple(rows))


def _place(root: Path, test: str) -> tuple[Path | None, int]:
    """Of `file.py::Class::test[case]`, as pytest names it, or unittest's `module.Class.test`."""
    from refute.syntax.text import Source, Unreadable, read_text

    file, *names = test.partition("[")[0].split("::")
    if not file.endswith(".py"):
        *modules, _, name = ["", "", *file.split(".")]
        file, names = "/".join(filter(None, modules)) + ".py", [name]
    try:
        lines = Source(read_text(root / file)).lines
    except Unreadable:
        return None, 1
    heads = (n for n, line in enumerate(lines, 1) if names and f"def {names[-1]}(" in line)
    return root / file, next(heads, 1)


def _left_out(unchecked: tuple["Unchecked", ...]) -> str:
    return f"; {count(len(unchecked), 'file')} not checked" if unchecked else ""


def _unchecked_rows(root: Path, unchecked: Iterable["Unchecked"]) -> Iterator[Row]:
    return (Row("Not checked", "unchecked", e.reason, "", root / e.path) for e in unchecked)
