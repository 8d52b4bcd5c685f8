"""Maps a project's files to module names, and back."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

SOURCE_FOLDERS = ("src", "lib")
BUILT_SUFFIXES = (".so", ".pyd", ".pyx", ".pyc")


def module_name(path: PurePath, is_package: Callable[[PurePath], bool]) -> str:
    """The dotted name of `path`, which is relative to its project's root.

    A folder without `__init__.py` counts as a namespace package, unless it holds the source tree.
    """
    parts = list(path.with_suffix("").parts)
    folders = list(reversed(path.parents))[1:]
    packages = [depth for depth, folder in enumerate(folders) if is_package(folder)]
    holders = [depth + 1 for depth, folder in enumerate(folders) if folder.name in SOURCE_FOLDERS]
    start = min(packages[:1] + holders[:1], default=0)
    return ".".join(parts[start : -1 if parts[-1] == "__init__" else None])


def absolute_name(target: str, importer: str, importer_is_package: bool) -> str:
    """Resolves the leading dots of `..util.slug` as the module `importer` would."""
    rest = target.lstrip(".")
    if rest == target:
        return target
    parts = importer.split(".")
    keep = len(parts) - (len(target) - len(rest)) + importer_is_package
    return ".".join(filter(None, [*parts[: max(keep, 0)], rest]))


def package_parent(folder: Path) -> Path:
    """The folder that has to be on the import path for the files of `folder` to be imported."""
    while (folder / "__init__.py").is_file() and folder.parent != folder:
        folder = folder.parent
    return folder


class Location(NamedTuple):
    """Where a module lies. A namespace package and a built module have no `file`."""

    file: str | None
    folders: tuple[str, ...] = ()
    """Where its submodules are; empty unless it is a package."""

    @property
    def is_namespace(self) -> bool:
        return self.file is None and bool(self.folders)


def folder_names(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()


def locate(
    name: str,
    folders: Iterable[str],
    listing: Callable[[str], frozenset[str]] = folder_names,
    suffixes: tuple[str, ...] = (".py", ".pyi"),
) -> Location | None:
    """Finds the undotted `name` as the import system does, trying `suffixes` in order."""
    portions = []
    for folder in folders:
        names, below = listing(folder), os.path.join(folder, name)
        inner = listing(below) if name in names else frozenset()
        for suffix in suffixes:
            if f"__init__{suffix}" in inner:
                return Location(os.path.join(below, f"__init__{suffix}"), (below,))
        for suffix in suffixes:
            if name + suffix in names:
                return Location(below + suffix)
        if any(n.startswith(f"{name}.") and n.endswith(BUILT_SUFFIXES) for n in names):
            return Location(None)
        if inner:
            portions.append(below)
    return Location(None, tuple(portions)) if portions else None


def submodule_names(folders: Iterable[str], listing: Callable[[str], frozenset[str]]) -> list[str]:
    suffixes = (".py", ".pyi", *BUILT_SUFFIXES)
    names = {n for f in folders for n in listing(f) if "." not in n or n.endswith(suffixes)}
    stems = {name.partition(".")[0] for name in names}
    return sorted(stem for stem in stems if stem.isidentifier() and not stem.startswith("__"))
