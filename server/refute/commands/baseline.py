"""`refute baseline`: records today's findings, so that later checks fail only on new ones."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

from refute.changes.baseline import baseline_for, baseline_text, read_baseline, without_baseline
from refute.changes.finding_identity import Identity, digest, identities, pair_off
from refute.commands import options
from refute.commands.command import Command, Option, View
from refute.commands.job import Job
from refute.commands.writing import write_file
from refute.finding import RefuteError
from refute.output.check_rows import gaps
from refute.output.json import Json
from refute.output.style import count, printable, shown
from refute.session.results import FileReport
from refute.session.run import Options, check_paths
from refute.session.summary import Results


class Recorded(NamedTuple):
    path: Path
    total: int
    added: int
    removed: int
    failing: int
    """Files that fail a check for what could not be checked, which no baseline excuses."""


@dataclass(frozen=True, kw_only=True)
class RecordBaseline(Command[Recorded]):
    FORMATS = ("terminal", "json")
    ACTIVITY = "checking"
    EPILOG = "Commit the file. `refute check --no-baseline` shows what it lists."

    paths: Annotated[
        Sequence[str], options.paths_option("files and folders (default: the working folder)")
    ] = ()
    prune: Annotated[bool, Option("only remove the findings that were fixed; add none")] = False
    python: options.Python = None
    run_examples: options.RunExamples = None
    timeout: options.Timeout = None
    memory: options.Memory = None
    online: options.Online = False

    def run(self, job: Job) -> Recorded:
        named = [Path(os.path.abspath(path)) for path in options.expanded(self.paths or ["."])]
        path = _one_baseline(named)
        before = read_baseline(path)
        chosen = Options(self.run_examples, self.timeout, self.memory, online=self.online)
        results = check_paths(job.checker, named, chosen, job.progress)
        if not results.reports:
            raise RefuteError(f"no Python file to check in {', '.join(map(shown, named))}")
        reports = {report.path: report for report in results.reports}
        unjudged = _behind_missing_imports(results)
        judged = [entry for entry in before if self._was_judged(entry, reports.get(entry.path))]
        judged = [entry for entry in judged if (entry.path, entry.code) not in unjudged]
        found = [each for each in identities(results) if baseline_for(each.path.parent) == path]
        still = pair_off(judged, found, lambda entry: True)
        entries = [*set(before) - set(judged), *(still if self.prune else found)]
        write_file(path, baseline_text(path, entries), announce=False, follow_link=False)
        left = without_baseline(results)
        failing = sum(any(gap.fails for gap in gaps(left, report)) for report in left.reports)
        added = 0 if self.prune else len(found) - len(still)
        return Recorded(path, len(entries), added, len(judged) - len(still), failing)

    def left_out(self, result: Recorded) -> str:
        return self.as_text(result, View()) if result.failing else ""

    def as_json(self, result: Recorded) -> Json:
        return {**result._asdict(), "path": shown(result.path)}

    def as_text(self, result: Recorded, view: View) -> str:
        text = (
            f"{shown(result.path)} lists {count(result.total, 'finding')}: "
            f"{result.added:,} added, {result.removed:,} removed."
        )
        if result.failing:
            text += (
                f" `refute check` still fails on {count(result.failing, 'file')} that it cannot "
                "check, and names the cause."
            )
        return printable(text)

    def _was_judged(self, entry: Identity, report: FileReport | None) -> bool:
        """An entry stays if this run could not have found it."""
        if report is None:
            return not os.path.lexists(entry.path)
        return report.could_have(entry.kind, self.online)


def _behind_missing_imports(results: Results) -> set[tuple[Path, str]]:
    """The undecided lines without a finding, in the files with an import that was not checked."""
    found = set()
    for report in (each for each in results.reports if each.not_checked):
        places = {(0, line) for line in report.undecided_lines}.union(report.undecided_in_cells)
        places -= {(each.cell, each.span.line) for each in report.findings}
        cells = results.cells(report.path)
        found |= {(report.path, digest(*cells.get(c, ())[n - 1 : n])) for c, n in places}
    return found


def _one_baseline(paths: Sequence[Path]) -> Path:
    for path in paths:
        if not os.path.lexists(path):
            raise RefuteError(f"{shown(path)}: no such file or directory")
    first, *others = sorted({baseline_for(p if p.is_dir() else p.parent) for p in paths})
    if others:
        raise RefuteError(f"{shown(first)} and {shown(others[0])} must be recorded one at a time")
    return first
