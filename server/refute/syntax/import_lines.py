"""Which of a project's files lead to which by their outermost imports, read without parsing.

It only picks the few imports for which a cycle is worth working out.
"""

import os
import re
from collections.abc import Callable

from refute.project.cache import file_stamp
from refute.syntax.modules import SOURCE_FOLDERS, locate

STATEMENT = re.compile(
    rb"^(?:from +([.\w]+) +import *(\([^)]*|(?:\\\r?\n|.)*)|import +(.*))", re.MULTILINE
)
TRIED = re.compile(rb"\ntry:.*(?:\n(?:[ \t\r].*)?)*")
INDENT = re.compile(rb"\n[ \t]+")
DOTTED = re.compile(rb"[.\w]+")


def imported_names(text: bytes) -> frozenset[str]:
    """`from a import b` gives `a` and `a.b`."""
    found = set[bytes]()
    text = TRIED.sub(lambda block: INDENT.sub(b"\n", block[0]), b"\n" + text)
    for module, names, plain in STATEMENT.findall(text):
        found.update(DOTTED.findall(plain or module))
        start = module if module.endswith(b".") else module + b"."
        found.update(start + name for name in DOTTED.findall(names))
    return frozenset(name.decode() for name in found)


class ImportLines:
    def __init__(
        self, root: str, text: Callable[[str], bytes], listing: Callable[[str], frozenset[str]]
    ) -> None:
        self._root, self._text, self._list = root, text, listing
        self._listings: dict[str, frozenset[str]] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._names: dict[str, frozenset[str]] = {}
        self._targets: dict[str, set[str]] = {}
        self._reached: dict[str, set[str]] = {}
        self._found: dict[tuple[str, str], list[str]] = {}

    def take_edit(self, path: str) -> bool:
        """True if that may have changed an answer."""
        is_changed = path in self._names and imported_names(self._text(path)) != self._names[path]
        if is_changed:
            self._forget()
        return is_changed

    def refresh(self) -> None:
        for path in [path for path, stamp in self._stamps.items() if file_stamp(path) != stamp]:
            self._stamps[path] = file_stamp(path)
            self.take_edit(path)
        if any(self._list(folder) != names for folder, names in self._listings.items()):
            self._forget()

    def _forget(self) -> None:
        self._listings, self._stamps, self._names = {}, {}, {}
        self._targets, self._reached, self._found = {}, {}, {}

    def _listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def reached(self, start: str) -> set[str]:
        if start not in self._reached:
            found, pending = set[str](), [start]
            for path in pending:
                if path in self._reached:
                    found |= self._reached[path]
                else:
                    pending += self._direct(path) - found
                    found |= self._direct(path)
            self._reached[start] = found
        return self._reached[start]

    def _direct(self, path: str) -> set[str]:
        if path not in self._targets:
            self._stamps[path] = file_stamp(path)
            names = self._names[path] = imported_names(self._text(path))
            folder = os.path.dirname(path)
            for name in [name for name in names if (folder, name) not in self._found]:
                self._found[folder, name] = self._files(folder, name)
            self._targets[path] = {file for name in names for file in self._found[folder, name]}
        return self._targets[path]

    def _files(self, home: str, name: str) -> list[str]:
        """The module and its packages, apart from those that began to run before one in `home`."""
        above = [home]
        while len(above[-1]) > len(self._root):
            above.append(os.path.dirname(above[-1]))
        steps, found = name.lstrip("."), list[str]()
        if dots := len(name) - len(steps):
            folders = above[dots - 1 : dots]
        else:
            folders = [each for each in above if "__init__.py" not in self._listing(each)]
            folders += [os.path.join(self._root, each) for each in ("", os.pardir, *SOURCE_FOLDERS)]
        for step in filter(None, steps.split(".")):
            location = locate(step, map(os.path.normpath, folders), self._listing)
            if location is None:
                break
            folders = list(location.folders)
            found += [location.file] if location.file else []
        begun = [os.path.join(folder, "__init__.py") for folder in above]
        return [each for each in found if each not in begun]
