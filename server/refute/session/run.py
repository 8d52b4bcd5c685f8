"""A whole check of files and folders, as the CLI, the board and agents ask for it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from refute.examples.results import Contracts, Status
from refute.finding import RefuteError
from refute.project.documents import DOCUMENTS, PYPROJECT, has_names, is_document
from refute.project.files import NOTEBOOK, PYTHON, is_excluded, is_notebook, walk
from refute.project.projects import project_root
from refute.project.settings import load_settings
from refute.session.refined import Refined
from refute.session.results import FileReport
from refute.session.session import FEWEST_TO_STORE, INTERNAL_ERROR, Checker
from refute.session.summary import Results, has_gaps
from refute.syntax.text import Source, Unreadable

if TYPE_CHECKING:
    from refute.session.packages import Packages

SOURCES = (*PYTHON, NOTEBOOK)


@dataclass(frozen=True)
class Options:
    """The user's choices. Where one is None, each file's project decides."""

    run: bool | None = None
    timeout: float | None = None
    memory: int | None = None
    strict: bool | None = None
    online: bool = False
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
    files = files_to_check(checker, named, options, unlisted)
    on_progress(0, len(files))
    for done, report in enumerate(_Run(checker, options, named).reports(files), 1):
        reports.append(report)
        on_progress(done, len(files))
    reports.sort(key=lambda report: report.path)
    strict = frozenset(r.path for r in reports if has_gaps(r) and _is_strict(checker, r, options))
    # Renderers go file by file, so one file's lines are enough to keep.
    return Results(tuple(reports), lru_cache(1)(partial(_cells, checker)), strict)


def files_to_check(
    checker: Checker,
    paths: Iterable[Path],
    options: Options,
    unlisted: Callable[[Path, OSError], None] = lambda folder, error: None,
) -> list[Path]:
    named = [Path(os.path.abspath(path)) for path in paths]
    return list(dict.fromkeys(_files(checker, named, options, unlisted)))


def python_files(
    checker: Checker, paths: Iterable[Path], unlisted: Callable[[Path, OSError], None]
) -> list[Path]:
    """The named files, and the Python modules that a check would find below the named folders."""
    named = [Path(os.path.abspath(path)) for path in paths]
    found = dict.fromkeys(_files(checker, named, Options(), unlisted))
    return [path for path in found if path.suffix in PYTHON or path in named]


class _Run:
    """Gives each file to its engines, each of which is loaded only once a file needs it."""

    def __init__(self, checker: Checker, options: Options, named: Sequence[Path]) -> None:
        self._checker = checker
        self._named = named
        self._options = options
        self._kept: Refined | None = None

    def reports(self, files: Sequence[Path]) -> Iterator[FileReport]:
        checker, python = self._checker, []
        is_plain = not (self._options.online or checker.unsaved or checker.repositories)
        if is_plain and len(files) >= FEWEST_TO_STORE:
            self._kept = Refined(checker, self._named, lambda each: self._packages.refine(each))
        for path in files:
            if is_notebook(path):
                yield _contained(path, partial(self._notebook, path))
            elif path.name != PYPROJECT and _names_packages(path):
                yield _contained(path, partial(self._packages.check, path))
            else:
                python.append(path)
        for report in checker.check_many(python):
            yield _contained(report.path, partial(self._completed, report))
        if self._kept:
            self._kept.save()

    def _notebook(self, path: Path) -> FileReport:
        from refute.session.notebooks import check_notebook

        unrun = Contracts(Status.SKIPPED, reason="examples in notebooks are not run")
        return replace(self._refined(check_notebook(self._checker, path)), contracts=unrun)

    def _pyproject(self, own: FileReport) -> FileReport:
        """Its requirements count only where they were asked for, or can be judged."""
        path = own.path
        if not (self._options.online or path in self._named):
            return own
        listed = self._packages.check(path)
        return replace(
            listed,
            findings=tuple(sorted(own.findings + listed.findings, key=lambda each: each.span)),
            decided=own.decided + listed.decided,
            total=own.total + listed.total,
            undecided_lines=tuple(sorted({*own.undecided_lines, *listed.undecided_lines})),
        )

    def _completed(self, report: FileReport) -> FileReport:
        if report.path.name == PYPROJECT:
            return self._pyproject(report)
        if report.unreadable or is_document(report.path):
            return report
        return replace(self._refined(report), contracts=self._contracts(report.path))

    def _refined(self, report: FileReport) -> FileReport:
        if not any(item.missing for item in report.not_checked):
            return report
        return self._kept.of(report) if self._kept else self._packages.refine(report)

    def _contracts(self, path: Path) -> Contracts:
        options = self._options
        if options.run is False:
            return Contracts(Status.SKIPPED, reason="not run, as asked")
        if options.run is None and not self._checker.project(path).settings.run:
            return Contracts(Status.SKIPPED, reason="not run, as the `run` setting asks")
        from refute.session.examples import run_examples

        return run_examples(
            self._checker,
            path,
            asked=bool(options.run),
            timeout=options.timeout,
            memory=options.memory,
        )

    @cached_property
    def _packages(self) -> "Packages":
        from refute.session.packages import Packages

        return Packages(self._checker, self._options.online)


def _contained(path: Path, check: Callable[[], FileReport]) -> FileReport:
    """A fault of refute's own costs that one file, which then cannot pass."""
    try:
        return check()
    except RefuteError:
        raise
    except Exception as error:
        if os.environ.get("REFUTE_TRACEBACK"):
            raise
        return FileReport(path, unreadable=f"{INTERNAL_ERROR}: {type(error).__name__}: {error}")


def _files(
    checker: Checker,
    paths: Iterable[Path],
    options: Options,
    unlisted: Callable[[Path, OSError], None],
) -> Iterator[Path]:
    for path in paths:
        if os.path.isdir(path):
            root = project_root(path)
            exclude = load_settings(root).exclude
            for file in walk(path, _suffixes(options), exclude, root, unlisted):
                wanted = file.suffix in SOURCES or (options.online and _names_packages(file))
                wanted = wanted or has_names(file, checker.project(file).root)
                if wanted and not _excluded(checker, file, unless_in=root):
                    yield file
        elif not (options.force_exclude and _excluded(checker, path)):
            yield path


def _suffixes(options: Options) -> tuple[str, ...]:
    if not options.online:  # the files that only name packages could give no finding
        return SOURCES + DOCUMENTS
    from refute.session.packages import SUFFIXES

    return SOURCES + DOCUMENTS + SUFFIXES


def _names_packages(path: Path) -> bool:
    if path.suffix in SOURCES:
        return False
    from refute.session.packages import names_packages

    return names_packages(path)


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
        if is_notebook(path):
            from refute.syntax.notebook import read_notebook

            cells = enumerate(read_notebook(path).cells, 1)
            return {number: Source(cell.text).lines for number, cell in cells if cell.is_python}
        return {0: checker.source(path).lines}
    except Unreadable:
        return {}
