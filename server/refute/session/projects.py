"""A project as a check sees it: its root, settings, interpreter and import path."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from refute.finding import RefuteError
from refute.project.interpreters import Interpreter, Interpreters
from refute.project.projects import project_root
from refute.project.settings import Settings, load_settings
from refute.syntax.modules import SOURCE_FOLDERS, package_parent


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings
    interpreter: Interpreter
    import_roots: tuple[Path, ...]
    """The folders that its own modules are imported from."""

    def __hash__(self) -> int:
        return hash(self.root)


class Projects:
    """Finds the project of each folder once."""

    def __init__(self, python: str | None, base: Path | None) -> None:
        self._python = python
        self._base = base
        self._interpreters = Interpreters()
        self._settings: dict[Path, Settings] = {}
        self.by_folder: dict[Path, Project] = {}

    def of(self, folder: Path) -> Project:
        if folder not in self.by_folder:
            self.by_folder[folder] = self._find(folder)
        return self.by_folder[folder]

    def refresh(self) -> set[Project]:
        """Finds each folder's project again, and gives those that no longer hold."""
        before, self.by_folder, self._settings = self.by_folder, {}, {}
        for folder in before:
            # The next check of that folder reports the error.
            with contextlib.suppress(RefuteError):
                self.of(folder)
        return {old for folder, old in before.items() if self.by_folder.get(folder) != old}

    def _find(self, folder: Path) -> Project:
        root = project_root(next(f for f in (folder, *folder.parents) if f.is_dir()))
        if root not in self._settings:
            self._settings[root] = load_settings(root)
        settings = self._settings[root]
        named, base = (self._python, self._base) if self._python else (settings.python, root)
        interpreter = self._interpreters.choose(folder, named, base)
        holders = [root / name for name in SOURCE_FOLDERS]
        roots = [
            *(root / name for name in settings.source_roots),
            package_parent(root),
            *(holder for holder in holders if holder.is_dir() and package_parent(holder) == holder),
        ]
        return Project(root, settings, interpreter, tuple(dict.fromkeys(roots)))
