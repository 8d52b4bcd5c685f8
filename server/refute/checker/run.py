"""A whole check of files and folders, as the CLI, the board and agents ask for it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from refute.checker.packages import SUFFIXES, Packages, names_packages
from refute.checker.results import FileReport
from refute.checker.session import Checker
from refute.checker.summary import Results
from refute.contracts.results import Contracts, Status
from refute.source.text import Source, Unreadable
from refute.workspace.files import NOTEBOOK, PYTHON, is_excluded, walk
from refute.workspace.projects import project_root
from refute.workspace.settings import load_settings

SOURCES = (*PYTHON, NOTEBOOK)


@dataclass(frozen=True)
class Options:
    """The user's choices. Where one is None, each file's project decides."""

    run: bool | None = None
    timeout: float | None = None
    memory: int | None = None
    strict: bool | None = None
    online: bool = False
    diff: str | None = None
    """A git ref: keep to the lines that have changed since."""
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

    named = [Path(os.path.abspath(path)) for path in paths]
    files = list(dict.fromkeys(_files(checker, named, options, unlisted)))
    if options.diff is None:
        checked = _check_files(checker, files, options)
    else:
        from refute.checker.changed import ChangedLines

        changed = ChangedLines(checker, options.diff, named)
        files = [file for file in files if changed.concerns(file)]
        checked = map(changed.narrow, _check_files(checker, files, options))
    on_progress(0, len(files))
    for done, report in enumerate(checked, 1):
        reports.append(report)
        on_progress(done, len(files))
    reports.sort(key=lambda report: report.path)
    strict = frozenset(r.path for r in reports if r.not_checked and _is_strict(checker, r, options))
    return Results(tuple(reports), cache(partial(_cells, checker)), strict)


def _check_files(checker: Checker, files: list[Path], options: Options) -> Iterator[FileReport]:
    packages = Packages(checker, options.online)
    python = []
    for path in files:
        if path.suffix == NOTEBOOK:
            from refute.checker.notebooks import check_notebook

            unrun = Contracts(Status.SKIPPED, reason="examples in notebooks are not run")
            yield replace(packages.refine(check_notebook(checker, path)), contracts=unrun)
        elif names_packages(path):
            yield packages.check(path)
        else:
            python.append(path)
    for report in checker.check_many(python):
        yield replace(packages.refine(report), contracts=_contracts(checker, report, options))


def _contracts(checker: Checker, report: FileReport, options: Options) -> Contracts | None:
    if report.unreadable:
        return None
    if options.run is False:
        return Contracts(Status.SKIPPED, reason="not run, as asked")
    if options.run is None and not checker.project(report.path).settings.run:
        return Contracts(Status.SKIPPED, reason="not run, as the `run` setting asks")
    from refute.checker.examples import run_examples

    return run_examples(checker, report.path, timeout=options.timeout, memory=options.memory)


def _files(
    checker: Checker,
    paths: Iterable[Path],
    options: Options,
    unlisted: Callable[[Path, OSError], None],
) -> Iterator[Path]:
    for path in paths:
        if os.path.isdir(path):
            root = project_root(path)
            # Offline, the files that only name packages can give no finding.
            suffixes = SOURCES + SUFFIXES if options.online else SOURCES
            for file in walk(path, suffixes, load_settings(root).exclude, root, unlisted):
                wanted = file.suffix in SOURCES or names_packages(file)
                if wanted and not _excluded(checker, file, unless_in=root):
                    yield file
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


def _cells(checker: Checker, path: Path) -> dict[int, Sequence[str]]:
    try:
        if path.suffix == NOTEBOOK:
            from refute.source.notebook import read_notebook

            cells = enumerate(read_notebook(path).cells, 1)
            return {number: Source(cell.text).lines for number, cell in cells if cell.is_python}
        return {0: checker.source(path).lines}
    except Unreadable:
        return {}
