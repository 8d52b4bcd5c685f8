"""Checks the packages that a file names. Only with `online` does anything leave the machine."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import Finding, Kind, NotChecked
from refute.packages.verdicts import UNDECLARED
from refute.project.files import is_notebook
from refute.project.manifests.reading import BadManifest, read_manifest
from refute.project.manifests.requirements import is_requirements_file
from refute.session.results import FileReport
from refute.session.suppress import without_ignored
from refute.syntax import languages, notebook
from refute.syntax.ignores import is_silenced
from refute.syntax.text import Source, Unreadable

if TYPE_CHECKING:
    from refute.packages.lookup import PackageLookup
    from refute.packages.other_languages import OtherLanguages
    from refute.packages.verdicts import Verdict
    from refute.session.session import Checker

SUFFIXES = (".txt", ".in", "pyproject.toml", *languages.SUFFIXES)


def names_packages(path: Path) -> bool:
    """Whether it is a file for `Packages.check`."""
    return _language(path) is not None


def _language(path: Path) -> str | None:
    if path.name == "pyproject.toml":
        return "toml"
    return "requirements" if is_requirements_file(path) else languages.language_of(path)


def _saved_cells(path: Path) -> dict[int, Source]:
    """A notebook's cells as they were typed, since a `%pip install` may account for an import."""
    if is_notebook(path):
        with contextlib.suppress(Unreadable):
            cells = enumerate(notebook.read_notebook(path).cells, 1)
            return {number: Source(cell.text) for number, cell in cells}
    return {}


def _despite_ignores(
    item: NotChecked, verdict: Verdict, source: Source, ignored: Collection[str]
) -> Verdict:
    """A comment settles a missing import, under either name. The setting leaves it not checked."""
    line = "".join(source.lines[item.span.line - 1 : item.span.line])
    if is_silenced(Kind.PACKAGE, line) or is_silenced(Kind.DEPENDENCY, line):
        return None
    if isinstance(verdict, Finding) and verdict.kind is Kind.DEPENDENCY and verdict.kind in ignored:
        return replace(item, reason=UNDECLARED)
    return verdict


class Packages:
    """Remembers what it read and was told, so make a new one for each run."""

    def __init__(self, checker: Checker, online: bool = False) -> None:
        self._checker = checker
        self._online = online

    def refine(self, report: FileReport, text: str | None = None) -> FileReport:
        """Accuses each missing import that nothing accounts for, and explains the rest."""
        missing = [item for item in report.not_checked if item.missing]
        if not missing or report.interpreter is None:
            return report
        path, sources = report.path, _saved_cells(report.path)
        try:
            if text is not None or not sources:
                script = sources[0] = self._checker.source(path, text)
            else:
                script = self._checker.source(path, notebook.read_notebook(path).script)
        except Unreadable:
            return report
        typed = "\n".join(source.text for source in sources.values())
        verdicts = self._lookup.imports(path, script, typed, missing, report.interpreter)
        ignored = self._checker.project(path).settings.ignore
        settled = {
            item: _despite_ignores(item, verdict, sources.get(item.cell, Source("")), ignored)
            for item, verdict in zip(missing, verdicts, strict=True)
        }
        found = self._findings(settled.values(), path, sources)
        remaining = (settled.get(item, item) for item in report.not_checked)
        return replace(
            report,
            findings=tuple(sorted((*report.findings, *found), key=lambda f: (f.cell, f.span))),
            not_checked=tuple(item for item in remaining if isinstance(item, NotChecked)),
            decided=min(report.decided + len(found), report.total),
        )

    def check(self, path: Path) -> FileReport:
        """A requirements file, a `pyproject.toml`, or JavaScript, TypeScript, Rust or Go."""
        report = FileReport(path, language=_language(path) or "requirements")
        try:
            source = self._source(path)
            if languages.language_of(path):
                verdicts = self._other_languages.imports(path, source.text)
            else:
                report = replace(report, interpreter=self._checker.project(path).interpreter)
                assert report.interpreter is not None
                verdicts = self._lookup.requirements(path, source.text, report.interpreter)
        except (Unreadable, BadManifest) as error:
            return replace(report, unreadable=str(error))
        not_checked = tuple(verdict for verdict in verdicts if isinstance(verdict, NotChecked))
        return replace(
            report,
            lines=source.non_blank_lines,
            findings=self._findings(verdicts, path, {0: source}),
            not_checked=not_checked,
            decided=len(verdicts) - len(not_checked),
            total=len(verdicts),
            undecided_lines=tuple(sorted({item.span.line for item in not_checked})),
        )

    def _source(self, path: Path) -> Source:
        with contextlib.suppress(Unreadable):
            return self._checker.source(path)
        # These files may be in encodings that Python source may not.
        return Source(read_manifest(path))

    def _findings(
        self, verdicts: Iterable[Verdict], path: Path, sources: Mapping[int, Source]
    ) -> tuple[Finding, ...]:
        settings = self._checker.project(path).settings
        return tuple(
            verdict
            for verdict in verdicts
            if isinstance(verdict, Finding)
            and without_ignored([verdict], sources.get(verdict.cell, Source("")), settings)
        )

    @cached_property
    def _lookup(self) -> PackageLookup:
        from refute.packages.lookup import PackageLookup

        return PackageLookup(self._online, self._checker.repositories)

    @cached_property
    def _other_languages(self) -> OtherLanguages:
        from refute.packages.other_languages import OtherLanguages

        return OtherLanguages(self._online)
