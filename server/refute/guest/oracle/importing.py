"""Imports dependencies, and nothing of the user's own."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import django_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNCONFIGURED_DJANGO = ("ImproperlyConfigured", "AppRegistryNotReady")
ALL_INSTALLED = "*"

_sought: set[str] = set()


class _Gatekeeper:
    """Refuses what an import hook would serve from outside the installed packages."""

    def __init__(self, allowed: tuple[str, ...]) -> None:
        self.allowed = allowed

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.rpartition(".")[2] == "__main__":
            raise ImportError(f"{name} is a program, and importing it would run it")
        if name.startswith(__name__.partition(".")[0]):
            return None
        _sought.add(name.partition(".")[0])
        if path is not None and all(os.fspath(p).startswith(self.allowed) for p in path):
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec: ModuleSpec | None = getattr(finder, "find_spec", _nothing)(name, path, target)
            if spec is not None:
                if spec.has_location and not str(spec.origin).startswith(self.allowed):
                    raise ImportError(f"{name} is an editable install, which is never imported")
                return spec
        return None


def _nothing(*_: object) -> None:
    return None


def keep_out(source_trees: list[str]) -> None:
    sys.path[:] = [p for p in sys.path if p and os.path.realpath(p) not in source_trees]
    # In a linked environment, some packages load their parts by their real paths.
    places = (*sys.path, *map(os.path.realpath, sys.path))
    sys.meta_path.insert(0, _Gatekeeper(tuple(os.path.join(p, "") for p in places)))
    sys.argv[:] = [""]

    def note_listing(event: str, arguments: tuple[Any, ...]) -> None:
        """A library that looks for plugins lists the folders of the import path itself."""
        is_listing = event == "os.listdir" or event == "os.scandir"
        is_of_path = is_listing and str(arguments[0]) in places
        if is_of_path and sys._getframe(1).f_code.co_name != "_fill_cache":  # as `import` does
            _sought.add(ALL_INSTALLED)

    sys.addaudithook(note_listing)


def load(name: str) -> ModuleType:
    if name.partition(".")[0] == "django":
        django_settings.configure()
    try:
        return importlib.import_module(name)
    except Exception as error:
        if type(error).__name__ not in UNCONFIGURED_DJANGO or not django_settings.configure():
            raise
    return importlib.import_module(name)


def loaded() -> list[str]:
    """The top-level packages that have been imported or looked for."""
    names = [name for name in list(sys.modules) if isinstance(name, str)]
    return sorted(_sought.union(name.partition(".")[0] for name in names))
