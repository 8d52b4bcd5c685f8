"""Checks names and packages, in open documents and closed files."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from refute.finding import RefuteError
from refute.lsp.tasks import Caller, holding
from refute.project.files import PYTHON, is_excluded, walk
from refute.session.results import FileReport
from refute.syntax.text import Unreadable

if TYPE_CHECKING:
    from refute.session.session import Checker

T = TypeVar("T")
TURN_SECONDS = 0.2


def check(checker: "Checker", path: Path, text: str | None) -> FileReport | None:
    """None while a package is slow to import, so that other files can take their turn.

    `text` is given for what no other file can import: a notebook or an untitled buffer.
    """
    from refute.environment.oracle import StillImporting

    try:
        if text is None:
            report = checker.check(path, TURN_SECONDS)
        else:
            report = checker.check_text(path, text, TURN_SECONDS)
    except StillImporting:
        return None
    return _with_packages(checker, report, False, text)


def check_online(checker: "Checker", _: Caller, path: Path, text: str) -> FileReport:
    from refute.session.packages import Packages, names_packages

    if names_packages(path):
        with holding(checker, path, text):
            return Packages(checker, online=True).check(path)
    return _with_packages(checker, checker.check_text(path, text), True, text)


def _with_packages(
    checker: "Checker", report: FileReport, online: bool, text: str | None = None
) -> FileReport:
    if not any(item.missing for item in report.not_checked):
        return report
    from refute.session.packages import Packages

    return Packages(checker, online).refine(report, text)


def look_again(checker: "Checker") -> tuple[bool, set[Path]]:
    """Whether the disk has changed, and the files whose reports may have."""
    return checker.refresh(), checker.stale()


def rest(checker: "Checker") -> None:
    checker.rest()


def refreshed(checker: "Checker", caller: Caller, task: Callable[..., T], *args: object) -> T:
    """Runs a task on a checker that may have lain idle."""
    checker.refresh()
    return task(checker, caller, *args)


def list_files(checker: "Checker", folder: Path, folders: Sequence[Path]) -> frozenset[str]:
    """The folder's own Python files. As text, since a large set of paths is slow to send."""
    project = checker.project(folder)
    nested = tuple(f"{other}{os.sep}" for other in folders if folder in other.parents)
    found = walk(folder, PYTHON, project.settings.exclude, project.root)
    return frozenset(name for name in map(str, found) if not name.startswith(nested))


def check_closed(checker: "Checker", caller: Caller, names: Sequence[str], online: bool) -> None:
    """Sends each file's report, with its text if there is anything to show in it."""
    wanted = []
    for path in map(Path, names):
        try:
            project = checker.project(path)
        except RefuteError as error:
            caller.send((FileReport(path, unreadable=str(error)), ""))
            continue
        if is_excluded(path, project.settings.exclude, project.root):
            caller.send((FileReport(path), ""))
        else:
            wanted.append(path)
    # One process leaves the other cores to the user, and remembers what each report rests on.
    for report in checker.check_many(wanted, parallel=False):
        if caller.gone.is_set():
            return
        text = ""
        if report.findings or report.not_checked or report.unreadable_at:
            with contextlib.suppress(Unreadable):
                text = checker.source(report.path).text
        caller.send((_with_packages(checker, report, online), text))
