"""What lies in an interpreter's folders, as far as the disk alone tells."""

import contextlib
import os
import re
import zlib
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.project.editables import Editables, find_editables
from refute.project.interpreters import Interpreter

RECORDED_TOP = re.compile(r"^([A-Za-z_]\w*)(?:/|\.py,|\.[\w.-]*(?:so|pyd),)", re.MULTILINE)
REQUIRED = re.compile(r"^Requires-Dist: *([\w.-]+)", re.MULTILINE)
UNREAD_FOLDERS = ("__pycache__", "LC_MESSAGES", "tests")
ALL_INSTALLED = "*"
"""Stands among the packages that an answer rests on, if a library has listed them all."""
RUN_AT_START = re.compile(r".*\.(pth|egg-link)|(site|user)customize\.py")
CODE = (".py", ".pyi", ".so", ".pyd")


class Distribution(NamedTuple):
    label: str
    """Its name and version."""
    tops: tuple[str, ...]
    requires: frozenset[str] = frozenset()
    """The names of the distributions that it needs or can use."""

    @property
    def name(self) -> str:
        return _normal(self.label.partition(" ")[0])


class Installed:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        listed = _listed(interpreter)
        self.stamp = _stamp_with(interpreter, listed)
        at_start = [each for each in listed if RUN_AT_START.fullmatch(each[0])]
        self.bare_stamp = _stamp_with(interpreter, at_start)
        """The same without the packages, for what names those that it rests on."""
        self._beside: dict[str, list[object]] = {ALL_INSTALLED: [self.stamp]}
        for name, stamp in listed:
            self._beside.setdefault(name.partition(".")[0], []).append((name, stamp))
        self.used: dict[str, int] = {}
        """The stamp of each top-level package that an answer so far rests on."""

    def use(self, top: str) -> int:
        """Notes that an answer rests on this package's files, and gives their stamp."""
        if top not in self.used:
            self.used[top] = self._package_stamp(top)
        return self.used[top]

    def has_stamp(self, top: str, stamp: int) -> bool:
        """Looks at the files again. A first use of the package then need not."""
        now = self._package_stamp(top)
        self.used.setdefault(top, now)
        return now == stamp

    def _package_stamp(self, top: str) -> int:
        """Covers its folder, and such files as `six.py` and `numpy.libs`."""
        if not top or top not in self._beside:
            return 0
        return _digest([self._beside[top], _folder_stamps(self.interpreter, top)])

    def use_file(self, path: str) -> None:
        for site in self.interpreter.site_paths:
            if path.startswith(start := os.path.join(site, "")):
                self.use(path[len(start) :].partition(os.sep)[0].partition(".")[0])

    def has(self, top: str) -> bool:
        """Whether a site folder holds a top-level module of this name."""
        return top in self._tops

    def is_standard(self, top: str) -> bool:
        return top in self._standard

    def distribution(self, top: str) -> Distribution:
        if not self.has(top):
            return Distribution(self.interpreter.label, ())
        return self._distributions.get(top) or Distribution(top, (top,))

    def dependents(self, top: str) -> list[str]:
        """The top-level packages of the distributions that build on this one's."""
        name = self.distribution(top).name
        return sorted(other for other, each in self._distributions.items() if name in each.requires)

    def family(self, top: str) -> list[str]:
        """The other top-level packages named like this one, as `langchain_core` is."""
        stem = top.lstrip("_").partition("_")[0]
        return sorted(each for each in self._tops - {top} if each.partition("_")[0] == stem)

    def has_parts_of(self, top: str) -> bool:
        """Whether a distribution is named after a part of this package, as `backports.zstd` is."""
        for site in self.interpreter.site_paths:
            for record in site.glob(f"{top}[._]*.*-info"):
                part = re.split(r"[-_.]", record.name[len(top) + 1 :])[0]
                if any((site / top).glob(f"{part}*")):
                    return True
        return False

    @cached_property
    def editables(self) -> Editables:
        return find_editables(self.interpreter)

    @cached_property
    def typeshed(self) -> str:
        """The folder of the standard library's stubs, found without importing their package."""
        spec = find_spec("typeshed_client")
        assert spec and spec.origin
        return os.path.join(os.path.dirname(spec.origin), "typeshed")

    @cached_property
    def _tops(self) -> frozenset[str]:
        return _modules_in(self.interpreter.site_paths) - self._standard

    @cached_property
    def _standard(self) -> frozenset[str]:
        return _modules_in(self.interpreter.stdlib_paths) | {"sys", "builtins", "time", "itertools"}

    @cached_property
    def _distributions(self) -> dict[str, Distribution]:
        path = entry_path("facts", self.stamp, "distributions")
        found: dict[str, Distribution] | None = load_entry(path)
        if found is None:
            found = {}
            for site in self.interpreter.site_paths:
                for folder in sorted(site.glob("*.dist-info")):
                    distribution = _distribution(folder)
                    for top in distribution.tops:
                        # Of a folder that several share, no version can be told.
                        found[top] = Distribution(top, (top,)) if top in found else distribution
            store_entry(path, found)
        return found


def installation_stamp(interpreter: Interpreter) -> int:
    """Changes when a package is installed, upgraded or removed, or may load other libraries."""
    return _stamp_with(interpreter, _listed(interpreter))


def _stamp_with(interpreter: Interpreter, listed: object) -> int:
    seen: list[object] = [str(interpreter.executable), file_stamp(interpreter.executable)]
    seen += [interpreter.problem, list(map(str, interpreter.site_paths))]
    seen += sorted(pair for pair in os.environ.items() if pair[0].endswith("_LIBRARY_PATH"))
    return _digest([seen, listed])


def _listed(interpreter: Interpreter) -> list[tuple[str, object]]:
    seen: list[tuple[str, object]] = []
    for site in interpreter.site_paths:
        with contextlib.suppress(OSError):
            for name in sorted(set(os.listdir(site)) - {"__pycache__"}):
                # A package's folder has no dot in its name, and has a stamp of its own.
                seen.append((name, "." in name and file_stamp(os.path.join(site, name))))
    return seen


def _folder_stamps(interpreter: Interpreter, top: str) -> list[object]:
    """They change when a file in a package's folder is added or removed, or its code is edited."""
    seen: list[object] = []
    folders = [os.path.join(site, top) for site in interpreter.site_paths]
    for folder in folders:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for name, entry in sorted((entry.name, entry) for entry in entries):
                if name.endswith(CODE):
                    seen += name, file_stamp(entry.path)
                elif name not in UNREAD_FOLDERS:
                    seen.append(name)
                    if name.isidentifier() and entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
    return seen


def _digest(seen: object) -> int:
    text = repr(seen).encode(errors="replace")
    return zlib.crc32(text) << 32 | zlib.adler32(text)


def _modules_in(folders: tuple[Path, ...]) -> frozenset[str]:
    names = [name for folder in folders if folder.is_dir() for name in os.listdir(folder)]
    modules = [name for name in names if "." not in name or name.endswith((".py", ".so", ".pyd"))]
    return frozenset(name.partition(".")[0] for name in modules)


def _distribution(folder: Path) -> Distribution:
    tops = sorted(set(RECORDED_TOP.findall(_text(folder / "RECORD"))) - {"__pycache__"})
    requires = frozenset(map(_normal, REQUIRED.findall(_text(folder / "METADATA"))))
    name, _, version = folder.stem.rpartition("-")
    return Distribution(f"{name.replace('_', '-')} {version}", tuple(tops), requires)


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError:
        return ""


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
