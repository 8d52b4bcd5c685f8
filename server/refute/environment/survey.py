"""A quick look over all the source of one distribution, for what no single class shows.

It matches text and does not parse, so it finds too much. Its use is to keep refute quiet.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from refute.environment.installed import Installed
from refute.project.cache import entry_path, load_entry, store_entry

LARGEST_FILE = 2**21
NOT_LIBRARY_CODE = {"test", "tests", "__pycache__", "site-packages", "dist-packages"}
NOT_LIBRARY_CODE |= {"idlelib", "lib2to3", "turtledemo", "pydoc_data", "ensurepip", "encodings"}
DEFINITION = re.compile(
    r"\n( *+)(?:class (\w+)(?:\[.*\])?(?:\(([^)]*)\))?|(?:async )?def (\w+)|(\w++) *+(?::|=(?!=)))"
)
STORE = re.compile(r"\.(\w++)(?:, [\w.]++)*+ *+(?::[^=\n]++)?=(?!=)")
# Each starts with a plain word, which is many times quicker to find than a choice of words.
REGISTERED = [
    *(
        re.compile(rf"""{callee}\((?:[\w.]+, *)?["'](\w+)""")
        for callee in ("setattr", r"register\w*", r"add_\w*method")
    ),
    re.compile(r"register_\w+_method\S*\s+(?:@.*\s+)*def (\w+)"),
]
LAST_NAME = re.compile(r"(\w+)(?:\[[^\]]*\]+)?\s*(?:,|$)")


class SurveyedClass(NamedTuple):
    module: str
    name: str
    bases: tuple[str, ...]
    members: str
    """The names that its body defines or assigns, each between spaces."""

    def has(self, name: str) -> bool:
        return f" {name} " in self.members


@dataclass
class Survey:
    classes: dict[str, list[SurveyedClass]] = field(default_factory=dict)
    derived: dict[str, list[str]] = field(default_factory=dict)
    """For each class name, the names of the classes that list it as a base."""
    outside_stores: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """For each attribute, the modules and files that assign it on anything but `self`."""
    exporters: dict[str, list[str]] = field(default_factory=dict)
    """For each top-level name, the modules that define it."""
    members: set[str] = field(default_factory=set)
    keywords: set[str] = field(default_factory=set)
    """The keywords that stand on a line of their own in a call."""
    _subclasses: dict[str, list[SurveyedClass]] = field(default_factory=dict)

    def subclasses(self, name: str) -> list[SurveyedClass]:
        if name not in self._subclasses:
            names = [name]
            for known in names:
                names += [n for n in dict.fromkeys(self.derived.get(known, ())) if n not in names]
            found = [cls for each in names for cls in self.classes.get(each, ())]
            self._subclasses[name] = [c for c in found if not set(c.bases).isdisjoint(names)]
        return self._subclasses[name]

    def inherits(self, cls: SurveyedClass, member: str, but_not_from: set[str]) -> bool:
        """Whether `cls`, or a class named like one of its ancestors, has `member`."""
        lineage = [cls]
        for each in lineage:
            names = set(each.bases) - but_not_from
            bases = [base for name in names for base in self.classes.get(name, ())]
            lineage += [base for base in bases if base not in lineage]
        return any(each.has(member) for each in lineage)

    def add(self, module: str, path: str, text: str) -> None:
        text = "\n" + text.replace("\t", "    ")
        found = list(DEFINITION.finditer(text))
        open_classes: list[tuple[re.Match[str], list[str]]] = []
        for match in found:
            depth, name = len(match[1]), match[2] or match[4] or match[5]
            while not match[5] and open_classes and depth <= len(open_classes[-1][0][1]):
                self._close(module, *open_classes.pop(), text, match.start())
            if open_classes and (not match[5] or depth <= len(open_classes[-1][0][1]) + 4):
                open_classes[-1][1].append(name)
            if depth == 0 and name[0] != "_" and module not in self.exporters.get(name, ()):
                self.exporters.setdefault(name, []).append(module)
            if match[5] and text[match.end(5)] == "=":
                self.keywords.add(name)
            if match[2]:
                open_classes.append((match, []))
        for header, names in open_classes:
            self._close(module, header, names, text, len(text))
        stores = [m[1] for m in STORE.finditer(text) if not text.endswith("self", 0, m.start())]
        for name in set(stores).union(*(pattern.findall(text) for pattern in REGISTERED)):
            self.outside_stores.setdefault(name, []).append((module, path))

    def _close(
        self, module: str, header: re.Match[str], names: list[str], text: str, end: int
    ) -> None:
        stored = STORE.finditer(text, header.end(), end)
        names += [m[1] for m in stored if text.endswith(("self", "cls"), 0, m.start())]
        bases = tuple(LAST_NAME.findall(header[3] or ""))
        members = f" {' '.join(set(names))} "
        self.classes.setdefault(header[2], []).append(
            SurveyedClass(module, header[2], bases, members)
        )
        self.members.update(names)
        for base in bases:
            self.derived.setdefault(base, []).append(header[2])


def survey_entry(installed: Installed, tops: tuple[str, ...]) -> Path:
    key = (
        (installed.bare_stamp, tops, *map(installed.use, tops))
        if tops
        else installed.interpreter.stdlib_paths
    )
    return entry_path("facts", "survey", key, installed.interpreter.version)


def survey(installed: Installed, tops: tuple[str, ...]) -> Survey:
    """Of the distribution with these top-level modules; with none, of the standard library."""
    path = survey_entry(installed, tops)
    found: Survey | None = load_entry(path)
    if found is None:
        found = Survey()
        for module, file in _files(installed, tops):
            try:
                with open(file, encoding="utf-8", errors="replace") as opened:
                    found.add(module, file, opened.read(LARGEST_FILE))
            except OSError:
                continue
        store_entry(path, found)
    return found


def _files(installed: Installed, tops: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    interpreter = installed.interpreter
    roots = interpreter.site_paths if tops else (*interpreter.stdlib_paths, installed.typeshed)
    for root in map(str, roots):
        for folder, below, names in os.walk(root, followlinks=False):
            if tops and folder == root:
                below[:] = [name for name in below if name in tops]
                names = [name for name in names if name.partition(".")[0] in tops]
            below[:] = sorted(name for name in below if name not in NOT_LIBRARY_CODE)
            for name in sorted(names):
                stem, suffix = os.path.splitext(name)
                if suffix in (".py", ".pyi"):
                    parts = [*folder[len(root) + 1 :].split(os.sep), stem]
                    module = ".".join(part for part in parts if part and part != "__init__")
                    yield module, os.path.join(folder, name)
