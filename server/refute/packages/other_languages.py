"""Joins the rules for JavaScript, Rust and Go to their manifests and their registries."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from refute.packages.go import GoPackages
from refute.packages.javascript import NodePackages, NodeRepository
from refute.packages.repository import RepositoryFiles
from refute.packages.rust import RustPackages
from refute.packages.verdicts import Verdict, settle
from refute.project.manifests.cargo import cargo_project
from refute.project.manifests.go import go_project
from refute.project.manifests.node import node_project
from refute.project.manifests.reading import existing, folders_above
from refute.syntax import languages

if TYPE_CHECKING:
    from refute.environment.registries.registry import Registry


class OtherLanguages:
    def __init__(self, online: bool) -> None:
        self._online = online
        self._repository = cache(RepositoryFiles)
        self._node_repository = cache(NodeRepository)
        self._npm = cache(_npm)
        self._cargo = cache(_cargo)
        self._go_proxy = cache(_go_proxy)
        self._node = cache(self._node_packages)
        self._rust = cache(self._rust_packages)
        self._go = cache(self._go_packages)

    def imports(self, path: Path, text: str) -> list[Verdict]:
        tree, folders = languages.parse(path, text), tuple(folders_above(path))
        if tree.language == "go":
            mentions = self._go(folders).mentions(path, tree)
        elif tree.language == "rust":
            mentions = self._rust(folders).mentions(tree)
        else:
            mentions = self._node(folders).mentions(path, tree)
        return settle(list(mentions), self._online)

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


def _npm(folder: Path) -> Registry:
    from refute.environment.registries.npm import Npm

    return Npm(folder)


def _cargo(name: str, settings: tuple[str, ...]) -> Registry:
    from refute.environment.registries.cargo import Cargo

    return Cargo(name, settings)


def _go_proxy() -> Registry:
    from refute.environment.registries.go import GoProxy

    return GoProxy()
