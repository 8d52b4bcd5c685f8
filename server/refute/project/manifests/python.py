"""Everything that the manifests above a Python file declare."""

import ast
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from refute.project.manifests.indexes import Indexes, combined
from refute.project.manifests.pyproject import parse_hatch, parse_lock, parse_pixi, parse_pyproject
from refute.project.manifests.reading import BadManifest, read_manifest, table
from refute.project.manifests.requirements import (
    COMMENT,
    NAME,
    Manifest,
    Requirement,
    is_requirements_file,
    normalised,
    parse_requirements,
    requirement,
)

Parser = Callable[[str, Path], Manifest]
# An index that one of these puts in place of the public one holds for the whole project.
MAIN_MANIFESTS = (
    "pyproject.toml",
    "Pipfile",
    "pixi.toml",
    "hatch.toml",
    "requirements.txt",
    "requirements.in",
)


@dataclass
class Declared:
    """Distributions, by normalised name."""

    where: dict[str, Path] = field(default_factory=dict)
    direct: set[str] = field(default_factory=set)
    unnamed: set[str] = field(default_factory=set)
    """Those from a path or an address, whose name may say nothing of their modules."""
    for_running: set[str] = field(default_factory=set)
    locked: dict[str, Path] = field(default_factory=dict)
    own: set[str] = field(default_factory=set)
    indexes: Indexes = field(default_factory=Indexes)
    unread: dict[Path, str] = field(default_factory=dict)
    """Manifests that could not be read, and why."""
    _seen: set[Path] = field(default_factory=set)

    @property
    def files(self) -> set[Path]:
        """The manifests that were read or tried."""
        return self._seen | self.unread.keys()

    def add(self, path: Path, manifest: Manifest, rules: bool = True) -> None:
        """Only a manifest that `rules` may replace the user's index; the rest can add to it."""
        self._seen.add(path)
        self.own.add(normalised(manifest.own_name))
        for found in manifest.requirements:
            name = normalised(found.name)
            if not found.problem:
                self.where.setdefault(name, path)
            if not found.is_for_building:
                self.for_running.add(name)
            if found.direct:
                self.direct.add(name)
            if found.direct and not found.is_conda:
                self.unnamed.add(name)
            if manifest.locked:
                self.locked.setdefault(name, path)
        said = manifest.indexes
        if not rules or self.indexes.primary is not None:
            said = replace(said, primary=None, extra=(*said.extra, said.primary or ""))
        self.indexes = combined([self.indexes, said])
        for included in manifest.includes:
            self.read(Path(os.path.abspath(included)), parse_requirements, rules)

    def add_folders(self, folders: Sequence[Path]) -> None:
        for folder in folders:
            files = [*_listing(folder), *_listing(folder / "requirements")]
            known = [(path, parser) for path in files if (parser := parser_for(path))]
            for path, parser in sorted(known, key=lambda pair: pair[1] is parse_lock):
                self.read(path, parser, rules=path.name in MAIN_MANIFESTS)

    def read(self, path: Path, parser: Parser, rules: bool) -> None:
        if path in self._seen:
            return
        try:
            status = path.stat()
            self.add(path, _parsed(path, parser, status.st_mtime_ns, status.st_size), rules)
        except (OSError, ValueError):
            self.unread[path] = "no such file"
        except BadManifest as error:
            self.unread[path] = str(error)


@lru_cache(maxsize=256)
def _parsed(path: Path, parser: Parser, *_version: int) -> Manifest:
    """Kept between checks, because a lock file takes longer to parse than a keystroke may."""
    return parser(read_manifest(path), path.parent)


def _listing(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    except OSError:
        return []


def parser_for(path: Path) -> Parser | None:
    if re.fullmatch(r"(uv|poetry|pdm)\.lock|pylock(\..+)?\.toml", path.name):
        return parse_lock
    if is_requirements_file(path):
        return parse_requirements
    return {
        "pyproject.toml": parse_pyproject,
        "Pipfile": parse_pyproject,
        "pixi.toml": parse_pixi,
        "hatch.toml": parse_hatch,
        "Pipfile.lock": _parse_pipfile_lock,
        "setup.cfg": _parse_setup_cfg,
        "setup.py": _parse_setup_py,
        "environment.yml": _parse_conda,
        "environment.yaml": _parse_conda,
    }.get(path.name)


def _parse_pipfile_lock(text: str, folder: Path) -> Manifest:
    try:
        groups = table(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise BadManifest(f"not valid JSON: {error}") from error
    requirements = [
        Requirement(name, version=str(table(entry).get("version", "")))
        for group in groups
        if group != "_meta"
        for name, entry in table(groups, group).items()
    ]
    return Manifest(requirements, locked=True)


def _parse_setup_cfg(text: str, folder: Path) -> Manifest:
    import configparser

    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes="#")
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise BadManifest("not a valid INI file") from error
    lists = [
        value
        for section in parser.sections()
        for key, value in parser.items(section)
        if "require" in f"{section} {key}"
    ]
    return parse_requirements("\n".join(lists), folder)


def _parse_setup_py(text: str, folder: Path) -> Manifest:
    """The strings given to anything named like `install_requires`. The file is never run."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise BadManifest("not valid Python") from error

    def specifiers() -> Iterator[str]:
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword | ast.Assign):
                label = node.arg if isinstance(node, ast.keyword) else ast.unparse(node.targets[0])
                if re.search(r"(?i)requir|extras|deps", label or ""):
                    lists = (n for n in ast.walk(node.value) if isinstance(n, ast.List | ast.Tuple))
                    constants = (e for n in lists for e in n.elts if isinstance(e, ast.Constant))
                    yield from (c.value for c in constants if isinstance(c.value, str))

    return Manifest([requirement(specifier) for specifier in specifiers()])


def _parse_conda(text: str, folder: Path) -> Manifest:
    listed = re.split(r"(?m)^\w", COMMENT.sub("", text).partition("dependencies:")[2])[0]
    entry = rf"(?m)(?:^ *-|\s\[|,)\s*[\"']?(?:[\w-]+::)?({NAME.pattern})"
    names = [name for name in re.findall(entry, listed) if name not in ("python", "pip")]
    return Manifest([Requirement(name, direct=True, is_conda=True) for name in names])
