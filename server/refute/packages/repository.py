"""The names that a repository itself holds, wherever its import path may point."""

import os
from functools import cached_property
from pathlib import Path

from refute.project.files import ENVIRONMENT_MARKERS, SKIPPED_FOLDERS

MAX_ENTRIES = 300_000


class RepositoryFiles:
    """Includes what git ignores, since generated code is imported too."""

    def __init__(self, top: Path) -> None:
        self.top = top

    @cached_property
    def paths(self) -> list[str]:
        return self._listed()

    def _listed(self) -> list[str]:
        found: list[str] = []
        for folder, folders, files in os.walk(self.top):
            if folder != str(self.top) and not ENVIRONMENT_MARKERS.isdisjoint(folders + files):
                folders.clear()
                continue
            folders[:] = sorted(set(folders) - SKIPPED_FOLDERS)
            found += [os.path.join(folder, name) for name in folders + sorted(files)]
            if len(found) > MAX_ENTRIES:
                break
        return found

    def holds(self, name: str) -> str:
        """Why `name` may be the project's own; empty when nothing here is called that."""
        if path := self._by_stem.get(_stem(name)):
            return f"the project has {os.path.relpath(path, self.top)}"
        return self.why_incomplete

    @property
    def why_incomplete(self) -> str:
        is_whole = len(self.paths) <= MAX_ENTRIES
        return "" if is_whole else f"{self.top} has too many files to rule out a local module"

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        stems = ((os.path.basename(path).partition(".")[0], path) for path in reversed(self.paths))
        return {_stem(stem): path for stem, path in stems if stem}


def _stem(name: str) -> str:
    return name.lower().replace("-", "_")
