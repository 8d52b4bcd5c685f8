"""The source files of the repository under audit."""

import ast
import contextlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TypeVar

from refute.finding import RefuteError
from refute.project.files import walk
from refute.project.git import Repository
from refute.project.settings import load_settings
from refute.suite import layout
from refute.syntax.nodes import imported_names
from refute.syntax.text import Unreadable, parse, read_text

# Hears of (done, total), and may raise to cancel the work.
Progress = Callable[[int, int], None]
Result = TypeVar("Result")
TEST_TOOLS = re.compile(r"^(?:import|from) (?:pytest|unittest|django\.test)\b", re.MULTILINE)


class Cancelled(RefuteError):
    def __init__(self) -> None:
        super().__init__("cancelled")


@dataclass(frozen=True, order=True)
class Unchecked:
    path: str
    reason: str


class Files:
    """Paths are relative to `root`, with forward slashes."""

    def __init__(self, root: Path, suffixes: tuple[str, ...] = layout.SUFFIXES) -> None:
        if not root.is_dir():
            raise RefuteError(f"{root} is not a folder")
        self.root = Path(os.path.realpath(root))
        self.settings = load_settings(self.root)
        self.read = layout.disk_reader(self.root)
        self._unchecked: dict[str, str] = {}
        found = walk(self.root, suffixes, self.settings.exclude, unreadable=self._closed)
        # A link is another name for a file that is either listed already or not the project's.
        paths = (self._relative(path) for path in found if not path.is_symlink())
        self.paths = sorted(path for path in paths if not layout.is_foreign(path))

    @property
    def unchecked(self) -> tuple[Unchecked, ...]:
        return tuple(Unchecked(*entry) for entry in sorted(self._unchecked.items()))

    def is_test_code(self, path: str) -> bool:
        return layout.is_test_code(path) and path not in self.misnamed

    def is_production(self, path: str) -> bool:
        return layout.is_production(path) or path in self.misnamed

    @cached_property
    def misnamed(self) -> set[str]:
        """Production modules that are named like tests, as `ab_test.py` is.

        Either other production code imports them, or they hold no tests.
        """
        python = [path for path in self.paths if path.endswith(".py")]
        named = [p for p in python if layout.is_test_code(p) and not layout.is_among_tests(p)]
        texts = {path: self.read(path) or "" for path in named if not layout.is_aside(path)}
        stems = {
            p: PurePosixPath(p).stem for p, text in texts.items() if not TEST_TOOLS.search(text)
        }
        imported: set[str] = set()
        for text in map(self.read, filter(layout.is_production, python)) if stems else ():
            if text and any(stem in text for stem in stems.values()):
                with contextlib.suppress(Unreadable):
                    names = imported_names(ast.walk(parse(text))).values()
                    imported.update(part for name in names for part in name.split("."))
        return {p for p in stems if stems[p] in imported or self._lacks_tests(p, texts[p])}

    def _lacks_tests(self, path: str, text: str) -> bool:
        from refute.suite.judge import Judge  # It loads the semantic model.

        with contextlib.suppress(Unreadable):
            return path.endswith("_test.py") and not Judge(self.read).tests(path, text)
        return False

    def each(
        self,
        paths: Sequence[str],
        work: Callable[[str, str], Result],
        on_progress: Progress | None = None,
    ) -> dict[str, Result]:
        """Calls `work(path, text)` for each file, and notes those that are unreadable."""
        results = {}
        for done, path in enumerate(paths, 1):
            try:
                results[path] = work(path, read_text(self.root / path))
            except Unreadable as error:
                self._unchecked[path] = str(error)
            if on_progress:
                on_progress(done, len(paths))
        return results

    def _relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _closed(self, folder: Path, error: OSError) -> None:
        self._unchecked[self._relative(folder)] = (error.strerror or str(error)).lower()


def lies_within(path: Path, places: Sequence[Path]) -> bool:
    """No places stand for the whole project."""
    return not places or any(path.is_relative_to(place) for place in places)


def repository_prefix(repository: Repository, root: Path) -> str:
    """What git's paths start with when `root` is a folder within the repository."""
    return "".join(f"{part}/" for part in root.relative_to(repository.root.resolve()).parts)
