"""`refute check --fix`: writes the sure fixes, or shows them as a patch."""

import difflib
import io
import os
import sys
import tokenize
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from refute.commands.command import Command, View
from refute.commands.job import Job
from refute.commands.writing import write_bytes
from refute.edits.text import Fix
from refute.finding import RefuteError
from refute.output.style import printable, shown
from refute.project.files import is_notebook
from refute.session.fixes.sure_fixes import apply_sure_fixes
from refute.session.summary import Results
from refute.syntax.text import decode


class Change(NamedTuple):
    path: Path
    before: bytes
    after: bytes
    applied: tuple[Fix, ...]


def changes(job: Job, results: Results) -> Iterator[Change]:
    for report in results.reports:
        if report.findings and not report.unreadable and not is_notebook(report.path):
            before = report.path.read_bytes()
            fixed = apply_sure_fixes(
                job.checker, report.path, text := decode(before), report.findings
            )
            encoding = tokenize.detect_encoding(io.BytesIO(before).readline)[0]
            # A few encodings write one character in several ways.
            if fixed.applied and text.encode(encoding) == before:
                yield Change(report.path, before, fixed.text.encode(encoding), fixed.applied)


def write_fixes(job: Job, results: Results) -> bool:
    """Whether any file was changed. Each is replaced whole, so an interruption leaves it intact."""
    is_changed = False
    for change in list(changes(job, results)):
        if not os.access(change.path, os.W_OK):
            _tell(f"{shown(change.path)}: not fixed, because the file is read-only")
        elif change.path.read_bytes() != change.before:
            raise RefuteError(f"{shown(change.path)} was changed meanwhile; run --fix again")
        else:
            write_bytes(change.path, change.after)
            is_changed = True
            for line, title in _final_lines(change.applied):
                _tell(f"fixed {shown(change.path)}:{line}: {title}")
    return is_changed


def _final_lines(applied: Sequence[Fix]) -> list[tuple[int, str]]:
    """Each fix's title, and its line once it and the later ones have added or removed others."""
    rows: list[tuple[int, str]] = []
    for fix in applied:
        rows.insert(0, (fix.resolves[0].span.line, fix.title))
        rows = [(line + _lines_added(fix, line), title) for line, title in rows]
    return sorted(rows, key=lambda row: row[0])


def _lines_added(fix: Fix, above: int) -> int:
    edits = (each for each in fix.edits if (each.span.end_line, each.span.end_column) <= (above, 1))
    return sum(each.text.count("\n") - (each.span.end_line - each.span.line) for each in edits)


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


@dataclass(frozen=True, kw_only=True)
class Patch(Command[tuple[Results, list[Change]]]):
    check: Callable[[Job], Results]
    python: str | None = None

    def run(self, job: Job) -> tuple[Results, list[Change]]:
        results = self.check(job)
        return results, list(changes(job, results))

    def exit_status(self, result: tuple[Results, list[Change]]) -> int:
        return result[0].exit_status

    def render(self, result: tuple[Results, list[Change]], view: View) -> str:
        return ""

    def publish(self, result: tuple[Results, list[Change]], view: View) -> None:
        """In the files' own bytes, so that `git apply` takes it; on a terminal, as plain text."""
        results, found = result
        patch = b"".join(line for change in found for line in _patch(change))
        if sys.stdout.isatty():
            for line in patch.decode(errors="replace").splitlines():
                print(printable(line))
        else:
            sys.stdout.buffer.write(patch)
            sys.stdout.flush()
        count, total = sum(len(change.applied) for change in found), results.totals.findings
        _tell(f"Nothing was written. Findings: {total}. Sure fixes: {count}.")


def _patch(change: Change) -> Iterator[bytes]:
    name = os.fsencode(Path(shown(change.path)).as_posix())
    old, new = (io.BytesIO(data).readlines() for data in (change.before, change.after))
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
