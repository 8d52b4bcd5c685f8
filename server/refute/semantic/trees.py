"""A model of files that need not be on disk, such as a git tree. It asks no interpreter."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from refute.environment.installed import Installed
from refute.environment.oracle import Oracle
from refute.project.interpreters import Interpreter
from refute.semantic.definitions import Definition
from refute.semantic.inference.environment import Environment
from refute.semantic.inference.files import File, unreadable
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.world import World
from refute.semantic.model import Model
from refute.syntax.index import Index
from refute.syntax.modules import SOURCE_FOLDERS
from refute.syntax.summary import Summary
from refute.syntax.text import Source

ROOT = os.path.abspath(os.path.join(os.sep, "<tree>"))
ROOTS = (ROOT, *(os.path.join(ROOT, folder) for folder in SOURCE_FOLDERS))
# What classes and functions are made of. refute's own process can describe these.
LANGUAGE = {"abc", "builtins", "collections", "contextlib", "dataclasses", "enum", "functools"}
LANGUAGE |= {"types", "typing"}


class Tree:
    """Paths are relative, with `/`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.model = Model(Frame(File(world, _placed("_.py"), "_", unreadable()).scope, TRUSTING))
        """For questions about the whole tree."""

    def module(self, path: str) -> Definition:
        """One that cannot be read or parsed may hold anything."""
        return Definition(self.model, self._world.file(_placed(path)).scope)

    def path(self, definition: Definition) -> str:
        return self.relative(definition.path)

    def relative(self, path: str) -> str:
        """For a path that the model gives."""
        return Path(os.path.relpath(path, ROOT)).as_posix()


def model_of_tree(
    paths: Iterable[str],
    read: Callable[[str], str | None],
    parsed: Callable[[str], Source] = Source,
) -> Tree:
    """A file is read only when a question needs it. All about libraries is unknown.

    `parsed` is for a caller that needs the syntax trees too.
    """
    env, placed = _environment(), _Placed(paths, read)

    def summary_of(path: str) -> Summary:
        if path not in placed:
            return unreadable()
        source = parsed(placed[path])
        _ = source.tree  # Newer syntax goes to the caller's interpreter, since a tree has none.
        return env.summaries.of_text(path, source)

    return Tree(World(env, Index(Path(ROOT), placed), ROOTS, summary_of))


def _placed(path: str) -> str:
    return os.path.normpath(os.path.join(ROOT, path))


class _Placed(Mapping[str, str]):
    def __init__(self, paths: Iterable[str], read: Callable[[str], str | None]) -> None:
        self._read = read
        self._names = {_placed(name): name for name in paths}

    def __getitem__(self, path: str) -> str:
        return self._read(self._names[path]) or ""

    def __contains__(self, path: object) -> bool:
        return path in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class _StandardLibrary(Installed):
    def is_standard(self, top: str) -> bool:
        """A project that imports `test` means its own folder."""
        return top != "test" and super().is_standard(top)


class _LanguageOracle(Oracle):
    def ask(self, module: str, *question: Any) -> Any:
        if module.partition(".")[0] not in LANGUAGE:
            return {"failure": "not asked"}
        from refute.guest.oracle import answer

        if question not in self._answers:
            # Its answers are read as they come from another process, with lists for tuples.
            try:
                found = answer(*json.loads(json.dumps(question)))
            except Exception as error:  # Such as for a class that only a stub has.
                found = {"failure": repr(error)}
            self._answers[question] = json.loads(json.dumps(found))
        return self._answers[question]


@cache
def _environment() -> Environment:
    import sysconfig

    standard, prefix = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    own = Interpreter(
        Path(sys.executable), sys.version_info[:3], sys.platform, prefix, prefix, (standard,), ()
    )
    return Environment(_LanguageOracle(_StandardLibrary(own)), lambda package: None, Model)
