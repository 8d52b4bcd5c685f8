"""The Pythons that belong to the machine: those on PATH, and those of version managers.

A manager's shim is never started. It would obey the checkout's files, and inside the sandbox it
could not see its own.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from refute.environment.discovery.managers import Place, holds_a_tool, uv_pythons
from refute.environment.discovery.requirements import text_at, toml_at
from refute.project.manifests.reading import strings, table
from refute.project.programs import on_path, path_folders

EXECUTABLES = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
TOOL_VERSIONS = re.compile(r"^python +([^#\n]+)", re.MULTILINE)
VERSIONED = re.compile(r"python3\.\d+(\.exe)?")
NUMBERS = re.compile(r"\d+")


def executable_in(environment: Path) -> Path:
    """Not resolved: a virtual environment's executable is a link out of the environment."""
    paths = [environment / name for name in EXECUTABLES]
    return next(filter(os.path.lexists, paths), paths[0])


def pinned(start: Path) -> tuple[list[str], str]:
    """The versions or environments that a version manager would use in `start`, and who says so."""
    if named := os.environ.get("PYENV_VERSION"):
        return named.split(":"), "PYENV_VERSION"
    for folder in (start, *start.parents):
        lines = text_at(folder / ".python-version").splitlines()
        stated = {
            ".python-version": [word for line in lines for word in line.partition("#")[0].split()],
            ".tool-versions": " ".join(
                TOOL_VERSIONS.findall(text_at(folder / ".tool-versions"))
            ).split(),
            **{
                name: strings(table(toml_at(folder / name), "tools").get("python"))
                for name in ("mise.toml", ".mise.toml", ".config/mise/config.toml")
            },
        }
        for name, versions in stated.items():
            if versions:
                return versions, name
    return [], ""


def of_the_machine(start: Path) -> Iterator[Place]:
    """What `python3` would mean in `start`, and then what it would if that were gone."""
    versions, source = pinned(start)
    for path in _installed_as(versions, _stores()):
        yield executable_in(path), f"named in {source}"
    for name in ("python3", "python"):
        for path in programs(name, start):
            if not holds_a_tool(path.parent.parent):
                yield path, f"the {name} on PATH"


def of_other_versions() -> Iterator[Path]:
    """Every other installation in sight, for a project that the `python3` on PATH does not fit."""
    for folder in path_folders():
        if folder.name != "shims" and not holds_a_tool(folder.parent):
            yield from (folder / n for n in _newest_first(folder) if VERSIONED.fullmatch(n))
    for store in _stores():
        names = (name for name in _newest_first(store) if name.startswith(("3.", "cpython-3.")))
        yield from (executable_in(store / name) for name in names)


def programs(name: str, start: Path) -> Iterator[Path]:
    """Each program of this name on PATH; for a shim, the one that it would start in `start`."""
    for path in on_path(name):
        if path.parent.name != "shims":
            yield path
            continue
        root = path.parent.parent
        versions = pinned(start)[0] or text_at(root / "version").split()
        for installation in _installed_as(versions, _stores_of(root)):
            program = executable_in(installation)
            program = program if name in ("python", "python3") else program.with_name(name)
            if os.path.exists(program):
                yield program


def _installed_as(versions: list[str], stores: list[Path]) -> Iterator[Path]:
    for version in versions:
        wanted = re.compile(rf"(cpython-)?{re.escape(version)}(\.\d+)*(-\w+-\w+-\w+)?")
        for store in stores:
            yield from (store / name for name in _newest_first(store) if wanted.fullmatch(name))


def _stores() -> list[Path]:
    """The folders in which pyenv, asdf, mise and uv keep one installation for each version."""
    roots = [folder.parent for folder in path_folders() if folder.name == "shims"]
    roots.append(Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")))
    return [*(store for root in dict.fromkeys(roots) for store in _stores_of(root)), uv_pythons()]


def _stores_of(root: Path) -> list[Path]:
    return [root / "versions", root / "installs/python"]


def _newest_first(folder: Path) -> list[str]:
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return sorted(names, key=lambda name: [*map(int, NUMBERS.findall(name))], reverse=True)
