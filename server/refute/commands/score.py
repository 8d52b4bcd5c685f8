"""`refute score`: grades a test suite from 0 to 100."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from refute.commands.command import Option, UsageError, View
from refute.commands.job import Job
from refute.commands.project import ProjectCommand
from refute.commands.writing import write_file
from refute.finding import RefuteError
from refute.output.json import Json
from refute.output.rows import Row
from refute.output.suite_json import score_json
from refute.output.suite_terminal import score_lines
from refute.output.suite_wording import score_summary, unchecked_rows
from refute.suite.lint import lint_suite
from refute.suite.score import BASELINE_FILE, Score, score_suite


def _mark(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 100:
        raise ValueError(f"expected a whole number from 0 to 100, found {text!r}")
    return int(text)


@dataclass(frozen=True, kw_only=True)
class ScoreTests(ProjectCommand[Score]):
    EPILOG = (
        "Exit status: 0 passed; 1 below --min, or worse than the baseline; "
        "2 could not run, or could not read a file."
    )

    min: Annotated[int | None, Option("fail if the score is below N", "N", parse=_mark)] = None
    save_baseline: Annotated[
        bool, Option(f"write {BASELINE_FILE}; once it exists, a run that is worse fails")
    ] = False
    ignore_baseline: Annotated[
        bool,
        Option("do not compare with the baseline", flags=("--no-baseline", "--ignore-baseline")),
    ] = False

    def run(self, job: Job) -> Score:
        if not self.within:
            compares = not (self.save_baseline or self.ignore_baseline)
            return score_suite(self.root, compares, job.progress)
        if self.save_baseline:
            raise UsageError("the baseline is of the whole project, so give no path to save it")
        audit = lint_suite(self.root, None, job.progress, self.within)
        if audit.tests_elsewhere and not audit.tests_total:
            raise RefuteError("these paths hold none of the project's tests; name its tests too")
        return Score(audit)

    def exit_status(self, result: Score) -> int:
        if result.regressions or result.value < (self.min or 0):
            return 1
        return 2 if result.audit.unchecked else 0

    def summary(self, result: Score) -> str:
        return score_summary(result)

    def as_json(self, result: Score) -> Json:
        return score_json(result)

    def as_rows(self, result: Score) -> Iterator[Row]:
        root = result.audit.root
        for regression in result.regressions:
            yield Row(root / BASELINE_FILE, None, "score", f"worse: {regression}", True)
        if result.value < (self.min or 0):
            yield Row(root, None, "score", f"{result.value} is below {self.min}", True)
        yield from unchecked_rows(root, result.audit.unchecked, True)

    def as_text(self, result: Score, view: View) -> str:
        return "\n".join(score_lines(result, self.min, view.style))

    def publish(self, result: Score, view: View) -> None:
        if self.save_baseline:
            if result.audit.unchecked:
                raise RefuteError("the baseline was not saved, because a file was not checked")
            path = result.audit.root / BASELINE_FILE
            write_file(path, result.as_baseline(), not view.quiet, follow_link=False)
