"""Joins Python's rules to its manifests and its index, sharing them between files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import NotChecked
from refute.packages.python import PythonPackages
from refute.packages.python_repository import PythonRepository
from refute.packages.verdicts import Verdict, settle
from refute.project.interpreters import Interpreter
from refute.project.manifests.indexes import Indexes, combined, users_indexes
from refute.project.manifests.pyproject import parse_pyproject, parse_script, script_metadata
from refute.project.manifests.python import Declared
from refute.project.manifests.reading import BadManifest, folders_above
from refute.project.manifests.requirements import parse_requirements
from refute.syntax.text import Source

if TYPE_CHECKING:
    from refute.environment.registries.python import PythonIndex


class PackageLookup:
    def __init__(self, online: bool, repositories: dict[Path, PythonRepository]) -> None:
        """`repositories` may last from one check to the next, and is added to."""
        self._online = online
        self._repositories = repositories
        self._of_place: dict[tuple[Path, Interpreter], PythonPackages] = {}
        self._index = cache(_python_index)

    def imports(
        self,
        path: Path,
        source: Source,
        text: str,
        missing: Sequence[NotChecked],
        interpreter: Interpreter,
    ) -> list[Verdict]:
        """`source` is the file as Python, and `text` as it was typed."""
        declared = Declared()
        try:
            declared.add(path, parse_script(text, path.parent))
        except BadManifest as error:
            declared.unread[path] = f"its inline metadata is {error}"
        # Files in one folder share their manifests, unless one has its own inline.
        place = path.parent if script_metadata(text) is None else path
        if (packages := self._of_place.get((place, interpreter))) is None:
            packages = self._python(path, declared, interpreter)
            self._of_place[place, interpreter] = packages
        packages.repository.readers.add(str(path))
        mentions = [packages.of_import(item, path, source, text) for item in missing]
        verdicts = settle(mentions, self._online)
        return [
            replace(item, reason=verdict.reason, guarded=verdict.guarded, install=verdict.install)
            if isinstance(verdict, NotChecked)
            else verdict and replace(verdict, cell=item.cell)
            for item, verdict in zip(missing, verdicts, strict=True)
        ]

    def requirements(self, path: Path, text: str, interpreter: Interpreter) -> list[Verdict]:
        parse = parse_pyproject if path.suffix == ".toml" else parse_requirements
        manifest, declared = parse(text, path.parent), Declared()
        declared.add(path, manifest)
        packages = self._python(path, declared, interpreter)
        return settle(list(map(packages.of_requirement, manifest.requirements)), self._online)

    def _python(self, path: Path, declared: Declared, interpreter: Interpreter) -> PythonPackages:
        folders = folders_above(path)
        declared.add_folders(folders)

        @cache
        def index() -> PythonIndex:
            users = users_indexes(folders, interpreter.prefix)
            return self._index(combined([declared.indexes, users]))

        repository = self._repositories.setdefault(folders[-1], PythonRepository(folders[-1]))
        repository.readers.add(str(path))
        repository.watch(declared.files - {path})
        return PythonPackages(declared, interpreter, repository, index)


def _python_index(indexes: Indexes) -> PythonIndex:
    # Imported on first use, so that an offline check loads no HTTP client.
    from refute.environment.registries.python import PythonIndex

    return PythonIndex(indexes)
