"""Finds the files that a change can reach, by following the words that it changed."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from refute.changes.definitions import Definition, Form, Spread
from refute.changes.edits import Edit, FileVersion, home_of, is_special, module_name
from refute.project.files import is_notebook
from refute.syntax.word_roles import words_of

STAR_IMPORT = re.compile(rb"import\s+\*")
FROM_IMPORT = re.compile(r"from\s+([\w.]+)\s*import\b\s*(\((?:#.*|[^)#])*+|(?:\\\r?\n|.)*+)")
IMPORTED = re.compile(r"\w+|\*")

Reached = dict[Path, list[Edit]]
"""The edits that reach each file, the nearest first. `word` is what that file knows each by."""


class Reach:
    def __init__(self, files: Iterable[Path], text: Callable[[Path], FileVersion]) -> None:
        self._text = text
        self._words = {path: words_of(_plain(text(path))) for path in files}
        self._having = cache(self._search)
        self._users = cache(self._find_users)
        self._imports = cache(self._find_imports)

    def of_names(self, edits: Iterable[Edit]) -> Reached:
        """Where a name may have become false: direct uses, and uses of a value that changed."""
        return self._follow(edit for edit in edits if not edit.is_data)

    def of_behaviour(self, edits: Iterable[Edit]) -> Reached:
        """Where a run may now go differently: all that leads to changed code."""
        return self._follow(replace(edit, spread=Spread.RUNS) for edit in edits)

    def defining(self, names: Iterable[str]) -> set[Path]:
        found = set()
        for name in names:
            header = re.compile(rb"(?:def|class) +%s\b" % re.escape(name.encode()))
            found |= {p for p in self._having(name) if header.search(self._text(p).content)}
        return found

    def _follow(self, edits: Iterable[Edit]) -> Reached:
        reached, pending = defaultdict[Path, list[Edit]](list), deque(edits)
        seen = {_key(edit) for edit in pending}
        while pending:
            edit = pending.popleft()
            users = [path for path in self._having(edit.word) if self._sees(path, edit)]
            for path in users:
                reached[path].append(edit)
            for onward in self._handed_on(edit, users):
                if _key(onward) not in seen:
                    seen.add(_key(onward))
                    pending.append(onward)
        return dict(reached)

    def _handed_on(self, edit: Edit, users: Iterable[Path]) -> Iterator[Edit]:
        """The other names under which the edit shows."""
        if edit.module:
            for path in self._having("*"):
                if "*" in self._imported(path, edit.module):
                    yield replace(edit, module=path)
        for path in users if edit.module or edit.spread > Spread.NONE else ():
            for each in self._users(path, edit.spread).get(edit.word, ()):
                if each.form is Form.IMPORT:
                    if edit.module:
                        yield replace(edit, word=each.name, module=home_of(each, path))
                elif edit.spread is Spread.NONE or not _means(edit, each):
                    continue
                elif not is_special(each.name):
                    yield replace(
                        edit, word=each.name, module=home_of(each, path), is_member=each.is_member
                    )
                elif each.owner:
                    yield replace(edit, word=each.owner, module=path, is_member=False)

    def _find_users(self, path: Path, spread: Spread) -> dict[str, list[Definition]]:
        """The file's definitions, by each word that they depend on."""
        users = defaultdict[str, list[Definition]](list)
        for each in self._text(path).definitions:
            if spread > Spread.NONE or each.form is Form.IMPORT:
                for word in {word.removeprefix(".") for word in each.depends_on(spread)}:
                    users[word].append(each)
        return users

    def _sees(self, path: Path, edit: Edit) -> bool:
        """Whether the word, which the file has, may be the one that was edited."""
        if edit.is_member:
            use = rb"(?:[.:'\"]|def )%s\b|\b%s\s*=" % ((re.escape(edit.word.encode()),) * 2)
            return bool(re.search(use, self._text(path).content))
        if edit.module is None or edit.module == path:
            return True
        if not {edit.word, "*"}.isdisjoint(self._imported(path, edit.module)):
            return True
        module, word = (
            re.escape(os.fsencode(each)) for each in (module_name(edit.module), edit.word)
        )
        if module not in self._words[path]:
            return False
        # As an attribute of the module or of an alias, or in a string.
        text = self._text(path).content
        is_aliased = re.search(rb"%s\s+as\s|%s['\"]\s*\)" % (module, module), text)
        before = rb"\." if is_aliased else rb"%s[.:]" % module
        return bool(re.search(rb"(?:%s|['\"])%s\b" % (before, word), text))

    def _imported(self, path: Path, module: Path) -> set[str]:
        """What the file takes with `from` from any module of that name."""
        imports = self._imports(path)
        is_package = module.stem == "__init__" and path.is_relative_to(module.parent)
        return imports.get(module_name(module), set()) | (
            imports.get("", set()) if is_package else set()
        )

    def _find_imports(self, path: Path) -> dict[str, set[str]]:
        imports = defaultdict[str, set[str]](set)
        text = _plain(self._text(path)).decode(errors="replace")
        for module, names in FROM_IMPORT.findall(text):
            imports[module.rpartition(".")[2]].update(IMPORTED.findall(names))
        return imports

    def _search(self, word: str) -> Sequence[Path]:
        if word == "*":
            return [path for path in self._words if STAR_IMPORT.search(self._text(path).content)]
        encoded = word.encode(errors="replace")
        return [path for path, words in self._words.items() if encoded in words]


def _plain(text: FileVersion) -> bytes:
    """In a notebook's JSON, the first word of a line follows a backslash and an `n`."""
    return text.content.replace(b"\\n", b"\n") if is_notebook(text.path) else text.content


def _key(edit: Edit) -> object:
    return edit.word, edit.module, edit.is_member, edit.spread


def _means(edit: Edit, user: Definition) -> bool:
    """A member is used after a dot. A fixture, which also needs no import, is used bare."""
    return not edit.is_member or f".{edit.word}" in user.depends_on(edit.spread)
