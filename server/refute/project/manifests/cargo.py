"""What `Cargo.toml`, `Cargo.lock` and cargo's configuration say of a crate's dependencies."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refute.project.manifests.reading import (
    BadManifest,
    Table,
    existing,
    items,
    parse_toml,
    read_manifest,
    strings,
    table,
)

DEFAULT_REGISTRY = "crates-io"
SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
# The rest of a project's configuration can name programs for cargo to run.
ADDRESS_SETTINGS = (
    ("source", "replace-with"),
    ("source", "registry"),
    ("registries", "index"),
)


@dataclass(frozen=True)
class Dependency:
    package: str
    registry: str | None
    """None where it comes from a path or a repository."""


@dataclass
class CargoProject:
    """Crates are keyed as Rust spells them, with underscores."""

    dependencies: dict[str, Dependency] = field(default_factory=dict)
    own: set[str] = field(default_factory=set)
    locked: set[str] = field(default_factory=set)
    settings: list[str] = field(default_factory=list)
    """Where the project's registries are, as values for `cargo --config`."""
    unread: dict[Path, str] = field(default_factory=dict)


def cargo_project(folders: Sequence[Path]) -> CargoProject:
    project = CargoProject()

    def documents(*names: str) -> Iterator[Table]:
        for path in existing(folders[::-1], *names):
            try:
                yield parse_toml(read_manifest(path))
            except BadManifest as error:
                project.unread[path] = str(error)

    patched: set[str] = set()
    for manifest in documents("Cargo.toml"):
        for owner in ("package", "lib"):
            project.own.update(map(_spelled, strings(table(manifest, owner).get("name"))))
        patched.update(name for patch in table(manifest, "patch").values() for name in table(patch))
        owners = [table(manifest, "workspace"), manifest, *table(manifest, "target").values()]
        for listed in (table(owner, section) for owner in owners for section in SECTIONS):
            for name, details in listed.items():
                if not (table(details).get("workspace") and _spelled(name) in project.dependencies):
                    project.dependencies[_spelled(name)] = _dependency(name, details, patched)
    for lock in documents("Cargo.lock"):
        packages = items(lock.get("package"))
        project.locked.update(name for p in packages for name in strings(table(p).get("name")))
    for configuration in documents(".cargo/config", ".cargo/config.toml"):
        project.settings += [
            f"{group}.{json.dumps(name)}.{key}={json.dumps(value)}"
            for group, key in ADDRESS_SETTINGS
            for name, entry in table(configuration, group).items()
            for value in strings(table(entry).get(key))
        ]
    return project


def _dependency(name: str, details: object, patched: set[str]) -> Dependency:
    said = table(details)
    package = str(said.get("package", name))
    elsewhere = package in patched or not said.keys().isdisjoint({"path", "git", "workspace"})
    return Dependency(package, None if elsewhere else str(said.get("registry", DEFAULT_REGISTRY)))


def _spelled(name: str) -> str:
    return name.replace("-", "_")
