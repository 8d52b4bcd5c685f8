"""pytest's collection settings, from the file that pytest itself would read."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

# In pytest's order of preference: each file, and where its settings may be.
SOURCES = {
    "pytest.toml": ("pytest",),
    ".pytest.toml": ("pytest",),
    "pytest.ini": ("pytest",),
    ".pytest.ini": ("pytest",),
    "pyproject.toml": ("tool.pytest.ini_options", "tool.pytest"),
    "tox.ini": ("pytest",),
    "setup.cfg": ("tool:pytest",),
}
IGNORE_OPTION = re.compile(r"--ignore(?:-glob)?[= ]['\"]?([^\s'\"]+)")


@dataclass(frozen=True)
class PytestConfig:
    folder: str = ""
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_classes: tuple[str, ...] = ("Test",)
    python_functions: tuple[str, ...] = ("test",)
    testpaths: tuple[str, ...] = ()
    norecursedirs: tuple[str, ...] = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "venv")
    addopts: tuple[str, ...] = ()
    asyncio_mode: tuple[str, ...] = ()
    doctest_optionflags: tuple[str, ...] = ("ELLIPSIS",)
    doctest_plus: tuple[str, ...] = ()

    def starts_above(self, path: str) -> bool:
        file = PurePosixPath(path).relative_to(self.folder)
        return any(is_below(file, start) for start in self.testpaths)

    def searches(self, path: str) -> bool:
        """Whether a plain `pytest` comes across this file."""
        file = PurePosixPath(path).relative_to(self.folder)
        starts = [start for start in self.testpaths or ["."] if is_below(file, start)]
        if not starts or any(
            is_below(file, ignored) for ignored in IGNORE_OPTION.findall(" ".join(self.addopts))
        ):
            return False
        depth = len(PurePosixPath(starts[0]).parts)
        entered = [folder for folder in file.parents if len(folder.parts) > depth]
        return not any(
            folder.match(pattern) for folder in entered for pattern in _globs(self.norecursedirs)
        )

    def is_test_module(self, path: str) -> bool:
        return any(PurePosixPath(path).match(pattern) for pattern in _globs(self.python_files))

    def is_test_class(self, name: str) -> bool:
        return _named(name, self.python_classes)

    def is_test_function(self, name: str) -> bool:
        return _named(name, self.python_functions)


def is_below(file: PurePosixPath, pattern: str) -> bool:
    pattern = posixpath.normpath(pattern)
    return any(fnmatchcase(str(place), pattern) for place in (file, *file.parents))


def _globs(patterns: tuple[str, ...]) -> list[str]:
    return [pattern for pattern in patterns if PurePosixPath(pattern).parts]


def _named(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def config_in(folder: str, read: Callable[[str], str | None]) -> PytestConfig | None:
    """The settings that `folder` itself holds."""
    for name, places in SOURCES.items():
        text = read(posixpath.join(folder, name))
        if text is None:
            continue
        tables = (_table(name, text, place) for place in places)
        table = next((table for table in tables if table is not None), None)
        if table is not None:
            known = {field.name for field in fields(PytestConfig)} - {"folder"}
            return PytestConfig(folder, **{key: _words(table[key]) for key in known & set(table)})
    return None


@lru_cache(16)
def _table(name: str, text: str, place: str) -> dict[str, Any] | None:
    import configparser
    import tomllib

    try:
        if not name.endswith(".toml"):
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(text)
            return dict(parser[place])
        table = tomllib.loads(text)
        for key in place.split("."):
            table = table[key]
        return dict(table)
    except (configparser.Error, KeyError, TypeError, ValueError):
        return None


def _words(value: object) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else tuple(str(value).split())
