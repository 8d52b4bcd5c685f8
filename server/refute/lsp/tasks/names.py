"""Checks names and packages, in open documents and closed files."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from refute.commands.job import Job
from refute.finding import RefuteError
from refute.project.documents import DOCUMENTS, has_names
from refute.project.files import PYTHON, is_excluded, walk
from refute.session.results import FileReport
from refute.syntax.text import Unreadable

if TYPE_CHECKING:
    from refute.syntax.notebook import Notebook

TURN_SECONDS = 0.2
REPORTS_WORTH_A_NEW_PROCESS = 50


def check(job: Job, path: Path, text: str | None) -> FileReport | None:
    """None while a package is slow to import or a file is large, so that others get their turn.

    `text` is given for what no other file can import: an untitled buffer.
    """
    from refute.environment.oracle import StillWorking

    try:
        if text is None:
            report = job.checker.check(path, TURN_SECONDS)
        else:
            report = job.checker.check_text(path, text, TURN_SECONDS)
    except StillWorking:
        return None
    return _with_packages(job, report, False, text)


def check_cells(job: Job, path: Path, notebook: "Notebook") -> tuple[FileReport, str] | None:
    """Also gives the script that was checked, which lacks the cells that do not parse."""
    from refute.environment.oracle import StillWorking
    from refute.session.notebooks import check_script

    try:
        report, script, broken = check_script(job.checker, path, notebook, TURN_SECONDS)
    except StillWorking:
        return None
    report = _with_packages(job, report, False, script)
    return replace(report, not_checked=(*report.not_checked, *broken)), script


def check_saved(job: Job, path: Path) -> FileReport:
    return _with_packages(job, job.checker.check(path), False)


def check_online(job: Job, path: Path, text: str) -> FileReport:
    """Of the findings, it keeps only those that the package index has added."""
    from refute.session.packages import Packages, names_packages

    if names_packages(path):
        with job.holding(path, text):
            return Packages(job.checker, online=True).check(path)
    offline = replace(job.checker.check_text(path, text), findings=())
    return _with_packages(job, offline, True, text)


def _with_packages(
    job: Job, report: FileReport, online: bool, text: str | None = None
) -> FileReport:
    if not any(item.missing for item in report.not_checked):
        return report
    from refute.session.packages import Packages

    return Packages(job.checker, online).refine(report, text)


def look_again(job: Job) -> tuple[bool, set[Path]]:
    """Whether the disk has changed, and the files whose reports may have."""
    return job.checker.refresh(), job.checker.stale()


def rest(job: Job) -> bool:
    """True if a new process would go on from the stored reports with much less memory."""
    job.checker.rest()
    return job.checker.stored_in_memory >= REPORTS_WORTH_A_NEW_PROCESS


def list_files(job: Job, folder: Path, folders: Sequence[Path]) -> frozenset[str]:
    """The folder's own files to check. As text, since a large set of paths is slow to send."""
    project = job.checker.project(folder)
    nested = tuple(f"{other}{os.sep}" for other in folders if folder in other.parents)
    listed = walk(folder, PYTHON + DOCUMENTS, project.settings.exclude, project.root)
    found = (path for path in listed if path.suffix in PYTHON or has_names(path, project.root))
    return frozenset(name for name in map(str, found) if not name.startswith(nested))


def check_closed(job: Job, names: Sequence[str], online: bool) -> None:
    """Sends each file's report, with its text if there is anything to show in it."""
    wanted = []
    for path in map(Path, names):
        try:
            project = job.checker.project(path)
        except RefuteError as error:
            job.send((FileReport(path, unreadable=str(error)), ""))
            continue
        if is_excluded(path, project.settings.exclude, project.root):
            job.send((FileReport(path), ""))
        else:
            wanted.append(path)
    # One process leaves the other cores to the user, and remembers what each report rests on.
    for report in job.checker.check_many(wanted, parallel=False):
        if job.cancel.is_set():
            return
        text = ""
        if report.findings or report.not_checked or report.unreadable_at:
            with contextlib.suppress(Unreadable):
                text = job.checker.source(report.path).text
        job.send((_with_packages(job, report, online), text))
