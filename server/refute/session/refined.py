"""Keeps between runs what was made of missing imports, while the repository stays as it was."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from refute.environment.installed import installation_stamp
from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.project.manifests.reading import folders_above
from refute.session.results import FileReport

if TYPE_CHECKING:
    from refute.session.session import Checker


class Refined:
    """For a checker that has looked at no repository yet, and holds no unsaved text."""

    def __init__(
        self, checker: Checker, named: Sequence[Path], refine: Callable[[FileReport], FileReport]
    ) -> None:
        self._checker, self._refine = checker, refine
        self._entry = entry_path("refined", named)
        self._installed = cache(installation_stamp)
        self._tops: dict[Path, Path] = {}
        self._stored: dict[Path, tuple[object, FileReport]] = {}
        self._has_grown = False
        repositories, stored = load_entry(self._entry) or ({}, {})
        if not any(each.has_changed() for each in repositories.values()):
            checker.repositories |= repositories
            self._stored = stored

    def of(self, report: FileReport) -> FileReport:
        path, project = report.path, self._checker.project(report.path)
        if path.parent not in self._tops:
            self._tops[path.parent] = folders_above(path)[-1]
        around = self._tops[path.parent], project.settings.ignore
        grounds = report, file_stamp(path), self._installed(project.interpreter), around
        if path not in self._stored or self._stored[path][0] != grounds:
            self._stored[path], self._has_grown = (grounds, self._refine(report)), True
        return self._stored[path][1]

    def save(self) -> None:
        if self._has_grown:
            known = self._checker.repositories.items()
            store_entry(self._entry, ({top: each.outline() for top, each in known}, self._stored))
