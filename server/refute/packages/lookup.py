"""Joins each language's rules to its manifests and its registry, sharing them between files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import NotChecked
from refute.packages.go import GoPackages
from refute.packages.javascript import NodePackages, NodeRepository
from refute.packages.python import PythonPackages
from refute.packages.python_repository import PythonRepository
from refute.packages.repository import RepositoryFiles
from refute.packages.rust import RustPackages
from refute.packages.verdicts import Verdict, settle
from refute.project.interpreters import Interpreter
from refute.project.manifests.cargo import cargo_project
from refute.project.manifests.go import go_project
from refute.project.manifests.indexes import Indexes, combined, users_indexes
from refute.project.manifests.node import node_project
from refute.project.manifests.pyproject import parse_pyproject, parse_script, script_metadata
from refute.project.manifests.python import Declared
from refute.project.manifests.reading import BadManifest, existing, folders_above
from refute.project.manifests.requirements import parse_requirements
from refute.syntax import languages
from refute.syntax.text import Source

if TYPE_CHECKING:
    from refute.environment.registries.python import PythonIndex
    from refute.environment.registries.registry import Registry


class PackageLookup:
    def __init__(self, online: bool, repositories: dict[Path, PythonRepository]) -> None:
        """`repositories` may last from one check to the next, and is added to."""
        self._online = online
        self._repository = cache(RepositoryFiles)
        self._repositories = repositories
        self._of_place: dict[tuple[Path, Interpreter], PythonPackages] = {}
        self._node_repository = cache(NodeRepository)
        self._index = cache(_python_index)
        self._npm = cache(_npm)
        self._cargo = cache(_cargo)
        self._go_proxy = cache(_go_proxy)
        self._node = cache(self._node_packages)
        self._rust = cache(self._rust_packages)
        self._go = cache(self._go_packages)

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

    def other_language(self, path: Path, text: str) -> list[Verdict]:
        tree, folders = languages.parse(path, text), tuple(folders_above(path))
        if tree.language == "go":
            mentions = self._go(folders).mentions(path, tree)
        elif tree.language == "rust":
            mentions = self._rust(folders).mentions(tree)
        else:
            mentions = self._node(folders).mentions(path, tree)
        return settle(list(mentions), self._online)

    def _python(self, path: Path, declared: Declared, interpreter: Interpreter) -> PythonPackages:
        folders = folders_above(path)
        declared.add_folders(folders)

        @cache
        def index() -> PythonIndex:
            users = users_indexes(folders, interpreter.prefix)
            return self._index(combined([declared.indexes, users]))

        repository = self._repositories.setdefault(folders[-1], PythonRepository(folders[-1]))
        repository.readers.add(str(path))
        repository.watch(set(declared.where.values()) - {path})
        return PythonPackages(declared, interpreter, repository, index)

    def _node_packages(self, folders: Sequence[Path]) -> NodePackages:
        home = next(existing(folders, ".npmrc"), folders[-1] / ".npmrc").parent
        repository = self._node_repository(folders[-1])
        return NodePackages(node_project(folders), repository, lambda: self._npm(home))

    def _rust_packages(self, folders: Sequence[Path]) -> RustPackages:
        project, repository = cargo_project(folders), self._repository(folders[-1])
        return RustPackages(
            project, repository, lambda name: self._cargo(name, (*project.settings,))
        )

    def _go_packages(self, folders: Sequence[Path]) -> GoPackages:
        return GoPackages(go_project(folders), self._go_proxy)


# Each registry is imported on first use, so that an offline check loads no HTTP client.


def _python_index(indexes: Indexes) -> PythonIndex:
    from refute.environment.registries.python import PythonIndex

    return PythonIndex(indexes)


def _npm(folder: Path) -> Registry:
    from refute.environment.registries.npm import Npm

    return Npm(folder)


def _cargo(name: str, settings: tuple[str, ...]) -> Registry:
    from refute.environment.registries.cargo import Cargo

    return Cargo(name, settings)


def _go_proxy() -> Registry:
    from refute.environment.registries.go import GoProxy

    return GoProxy()
