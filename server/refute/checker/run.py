"""A whole check of files and folders, as the CLI, the board and agents ask for it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from refute.checker.results import FileReport
from refute.checker.session import Checker
from refute.checker.summary import Results
from refute.source.text import Unreadable
from refute.workspace.files import PYTHON, is_excluded, walk
from refute.workspace.projects import project_root
from refute.workspace.settings import load_settings


@dataclass(frozen=True)
class Options:
    """The user's choices. Where one is None, each file's project decides."""

    run: bool | None = None
    timeout: float | None = None
    memory: int | None = None
    strict: bool | None = None
    force_exclude: bool = False
    """Whether the `exclude` setting also applies to files that were named."""


def check_paths(
    checker: Checker,
    paths: Iterable[Path],
    options: Options,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Results:
    """Checks files, unsaved ones too, and all that lies below folders."""
    reports: list[FileReport] = []

    def unlisted(folder: Path, error: OSError) -> None:
        reports.append(FileReport(folder, unreadable=(error.strerror or str(error)).lower()))

    files = list(dict.fromkeys(_files(checker, paths, options, unlisted)))
    on_progress(0, len(files))
    for done, report in enumerate(checker.check_many(files), 1):
        reports.append(report)
        on_progress(done, len(files))
    reports.sort(key=lambda report: report.path)
    strict = frozenset(r.path for r in reports if r.not_checked and _is_strict(checker, r, options))
    return Results(tuple(reports), cache(partial(_lines, checker)), strict)


def _files(
    checker: Checker,
    paths: Iterable[Path],
    options: Options,
    unlisted: Callable[[Path, OSError], None],
) -> Iterator[Path]:
    for named in paths:
        path = Path(os.path.abspath(named))
        if os.path.isdir(path):
            root = project_root(path)
            found = walk(path, PYTHON, load_settings(root).exclude, root, unlisted)
            yield from (file for file in found if not _excluded(checker, file, unless_in=root))
        elif not (options.force_exclude and _excluded(checker, path)):
            yield path


def _excluded(checker: Checker, path: Path, unless_in: Path | None = None) -> bool:
    """Whether the file's own project excludes it. A walk has applied only the outermost's."""
    project = checker.project(path)
    return project.root != unless_in and is_excluded(path, project.settings.exclude, project.root)


def _is_strict(checker: Checker, report: FileReport, options: Options) -> bool:
    return (
        checker.project(report.path).settings.strict if options.strict is None else options.strict
    )


def _lines(checker: Checker, path: Path, cell: int) -> Sequence[str]:
    try:
        return checker.source(path).lines
    except Unreadable:
        return ()
