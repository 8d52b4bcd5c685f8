"""A project as a check sees it: its root, settings, interpreter and import path."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from refute.environment.discovery import Interpreters, Requirements, may_decide, script_requirements
from refute.finding import RefuteError
from refute.project.cache import file_stamp
from refute.project.files import PYTHON
from refute.project.interpreters import Interpreter
from refute.project.projects import is_project_root, project_root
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

    def __init__(self, python: str | None, base: Path | None, typed: bool = True) -> None:
        """An editor's `python` is not `typed`: it may come from the checkout's own settings."""
        self._python = python
        self._typed = typed and bool(python)
        self._base = base
        self._interpreters = Interpreters()
        self._settings: dict[Path, Settings] = {}
        self._marked: set[Path] = set()
        """The roots that have a marker, and so hold all that lies below them."""
        self._scripts: dict[Path, tuple[object, Requirements | None]] = {}
        self._by_script: dict[tuple[Path, Requirements], Project] = {}
        self.by_folder: dict[Path, Project] = {}

    def of(self, folder: Path) -> Project:
        if folder not in self.by_folder:
            self.by_folder[folder] = self._find(folder)
        return self.by_folder[folder]

    def of_file(self, path: Path, unsaved: str | None) -> Project:
        """Its folder's, but that a script with inline metadata has an interpreter of its own."""
        project = self.of(path.parent)
        if self._python or project.settings.python or path.suffix not in ("", *PYTHON):
            return project
        state = file_stamp(path) if unsaved is None else unsaved
        if path not in self._scripts or self._scripts[path][0] != state:
            self._scripts[path] = state, script_requirements(path, unsaved)
        script = self._scripts[path][1]
        return self._of_script(path.parent, script) if script else project

    def _of_script(self, folder: Path, script: Requirements) -> Project:
        if (folder, script) not in self._by_script:
            interpreter = self._interpreters.for_script(folder, script)
            self._by_script[folder, script] = replace(self.of(folder), interpreter=interpreter)
        return self._by_script[folder, script]

    def refresh(self) -> set[Project]:
        """Finds each folder's project again, and gives those that no longer hold."""
        before, self.by_folder, self._settings = self.by_folder, {}, {}
        scripts, self._by_script, self._marked = self._by_script, {}, set()
        self._interpreters.look_again()
        for folder in before:
            # The next check of that folder reports the error.
            with contextlib.suppress(RefuteError):
                self.of(folder)
        gone = {old for folder, old in before.items() if self.by_folder.get(folder) != old}
        for (folder, script), old in scripts.items():
            if folder not in self.by_folder or self._of_script(folder, script) != old:
                gone.add(old)
        return gone

    def _find(self, folder: Path) -> Project:
        above = self.by_folder.get(folder.parent)
        if above and above.root in self._marked and not may_decide(folder):
            return above
        root = project_root(next(f for f in (folder, *folder.parents) if f.is_dir()))
        if root not in self._settings:
            self._settings[root] = load_settings(root)
            self._marked |= {root} if is_project_root(root) else set()
        settings = self._settings[root]
        named, base = (self._python, self._base) if self._python else (settings.python, root)
        interpreter = self._interpreters.choose(folder, named, base, self._typed)
        holders = [root / name for name in SOURCE_FOLDERS]
        roots = [
            *(root / name for name in settings.source_roots),
            package_parent(root),
            *(holder for holder in holders if holder.is_dir() and package_parent(holder) == holder),
        ]
        return Project(root, settings, interpreter, tuple(dict.fromkeys(roots)))
