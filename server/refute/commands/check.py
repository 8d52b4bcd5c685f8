"""`refute check`: finds made-up names, and examples that do not hold."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from refute.changes.baseline import without_baseline
from refute.commands import options
from refute.commands.command import Command, Option, UsageError, View
from refute.commands.job import Job
from refute.commands.listing import ListingCommand
from refute.commands.why import Why
from refute.finding import RefuteError
from refute.output import terminal, wording
from refute.output.check_rows import finding_row, gaps
from refute.output.json import Json, file_json
from refute.output.rows import Row
from refute.output.style import shown
from refute.project.files import is_notebook
from refute.session.results import FileReport
from refute.session.run import Options, check_paths
from refute.session.summary import Results, all_findings
from refute.syntax.text import MAX_BYTES, Unreadable, decode

STDIN = "-"
REPORTS = ("md", "html", "both")


@dataclass(frozen=True, kw_only=True)
class Check(ListingCommand[Results]):
    ACTIVITY = "checking"
    EPILOG = (
        "Exit status: 0 nothing found; 1 findings; "
        "2 could not run, or found nothing but could not check some file."
    )

    paths: Annotated[
        Sequence[str],
        options.paths_option(
            "files and folders, or - for standard input (default: the working folder)"
        ),
    ] = ()
    python: options.Python = None
    run_examples: options.RunExamples = None
    timeout: options.Timeout = None
    memory: options.Memory = None
    online: options.Online = False
    strict: Annotated[
        bool | None, Option("whether an import or example that was not checked fails the run")
    ] = None
    diff: Annotated[
        str | None,
        options.since_option("only what the change since this git ref broke, in any file"),
    ] = None
    staged: Annotated[bool, Option("only what the staged change breaks")] = False
    pre_commit: Annotated[
        bool, Option("only what the commit or push that pre-commit is running for breaks")
    ] = False
    baseline: Annotated[
        bool | None, Option("whether to leave out what `refute baseline` recorded (default: yes)")
    ] = None
    fix: Annotated[bool, Option("apply the fixes that surely keep the author's meaning")] = False
    dry_run: Annotated[bool, Option("with --fix: write nothing, and print a patch")] = False
    why: Annotated[
        str | None, Option("only tell how each name on that line was judged", "FILE:LINE")
    ] = None
    force_exclude: Annotated[bool, Option("apply `exclude` to named files too")] = False
    stdin_filename: Annotated[
        str | None, Option("the file that standard input stands for", "PATH")
    ] = None
    report: Annotated[
        str | None,
        Option(
            "also write FILE.refute.md (the default) or .html beside each file",
            "|".join(REPORTS),
            bare=REPORTS[0],
        ),
    ] = None
    out: Annotated[Path | None, Option("write the reports under this folder instead", "FOLDER")] = (
        None
    )

    def __post_init__(self) -> None:
        if self.report and self.report not in REPORTS:
            # In `--report app.py`, the word after the flag is a path.
            if not (os.path.lexists(self.report) or Path(self.report).suffix):
                choices = ", ".join(REPORTS)
                raise UsageError(f"--report takes {choices} or nothing, not {self.report!r}")
            object.__setattr__(self, "paths", [*self.paths, self.report])
            object.__setattr__(self, "report", REPORTS[0])
        if self.out and not self.report:
            raise UsageError("--out is the folder for --report; redirect other output with >")
        if (self.diff is not None) + self.staged + self.pre_commit > 1:
            raise UsageError("give only one of --diff, --staged and --pre-commit")
        if self.dry_run and not self.fix:
            raise UsageError("--dry-run goes with --fix")
        if STDIN not in self.paths:
            if self.stdin_filename:
                raise UsageError("--stdin-filename needs - as the path")
        elif len(self.paths) > 1:
            raise UsageError("give either - or paths, not both")
        elif self.fix:
            raise UsageError("--fix changes saved files, so it cannot take standard input")
        elif self._is_of_change:
            raise UsageError("a change is of saved files, so it cannot come from standard input")
        elif is_notebook(Path(self.stdin_filename or "")):
            raise UsageError("a notebook cannot be read from standard input; name its file")
        elif self.report and not self.stdin_filename:
            raise UsageError("a report of standard input needs --stdin-filename for its name")

    @property
    def _is_of_change(self) -> bool:
        return self.diff is not None or self.staged or self.pre_commit

    def chosen(self) -> Command[Any]:
        if self.dry_run:
            from refute.commands.fix import Patch

            return Patch(check=replace(self, run_examples=False)._check, python=self.python)
        return self if self.why is None else Why.at(self.why, self.python)

    def run(self, job: Job) -> Results:
        if self.fix:
            from refute.commands.fix import write_fixes

            if write_fixes(job, replace(self, run_examples=False)._check(job)):
                job.checker.refresh()
        return self._check(job)

    def _check(self, job: Job) -> Results:
        paths = options.expanded(self.paths or ["."])
        if STDIN in self.paths:
            paths = [Path(os.path.abspath(self.stdin_filename or "<stdin>"))]
            try:
                job.checker.set_text(paths[0], decode(sys.stdin.buffer.read(MAX_BYTES + 1)))
            except Unreadable as error:
                return Results((FileReport(paths[0], unreadable=str(error)),), cells=lambda _: {})
        chosen = Options(
            run=self.run_examples,
            timeout=self.timeout,
            memory=self.memory,
            strict=self.strict,
            online=self.online,
            force_exclude=self.force_exclude or self.pre_commit,
        )
        if self._is_of_change and (results := self._of_change(job, paths, chosen)):
            return results
        results = check_paths(job.checker, paths, chosen, job.progress)
        if not (results.reports or chosen.force_exclude):
            raise RefuteError(f"no Python file to check in {', '.join(map(str, paths))}")
        return results if self.baseline is False else without_baseline(results)

    def _of_change(self, job: Job, paths: list[Path], chosen: Options) -> Results | None:
        """None if pre-commit wants whole files checked, as with `--all-files`."""
        from refute.changes import check, pre_commit, versions
        from refute.project.git import INDEX

        if self.pre_commit:
            if not (change := pre_commit.current_change(paths if self.paths else [])):
                return None
            changes, paths = [change], [change.new.root]
        elif self.diff is None:
            changes = versions.changes_since("HEAD", paths, INDEX)
        else:
            changes = versions.changes_since(self.diff, paths)
        use_baseline = self.baseline is not False
        return check.check_changes(job.checker, changes, paths, chosen, job.progress, use_baseline)

    def exit_status(self, result: Results) -> int:
        return result.exit_status

    def left_out(self, result: Results) -> str:
        return wording.left_out(result)

    def summary(self, result: Results) -> str:
        summary = wording.verdict(result)
        if result.totals.files:
            summary += f" {wording.coverage(result.totals)}."
            if not result.totals.findings:
                summary += f" {wording.CAVEAT}"
        elif result.reports:
            summary = f"{summary.removesuffix('.')}: {result.reports[0].unreadable}."
        return summary

    def conclusion(self, result: Results) -> str:
        return wording.conclusion(result)

    def as_json(self, result: Results) -> Json:
        return {shown(report.path): file_json(report) for report in result.reports}

    def as_rows(self, result: Results) -> Iterator[Row]:
        for report in result.reports:
            yield from (finding_row(report.path, finding) for finding in all_findings(report))
            yield from gaps(result, report)

    def as_text(self, result: Results, view: View) -> str:
        return terminal.render(result, view.style, view.quiet)

    def publish(self, result: Results, view: View) -> None:
        if self.report:
            from refute.commands.reports import write_reports

            write_reports(result, self.report, self.out, view.quiet)
