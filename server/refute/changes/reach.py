"""Finds the files that a change can reach, by following the words that it changed."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from refute.changes.definitions import Definition, Form
from refute.changes.edits import MODULES, Edit, Text, home_of, is_special, module_name
from refute.syntax.word_roles import words_of

STAR_IMPORT = re.compile(rb"import\s+\*")

Reached = dict[Path, list[Edit]]
"""The edits that reach each file, the nearest first. `word` is what that file knows each by."""


class Reach:
    def __init__(self, files: Iterable[Path], text: Callable[[Path], Text]) -> None:
        self._text = text
        self._words = {path: words_of(text(path).content) for path in files}
        self._having = cache(self._search)

    def of_names(self, edits: Iterable[Edit]) -> Reached:
        """Where a name may have become false: direct uses, and uses of a value that changed."""
        return self._follow((e for e in edits if not e.is_data), lambda each: each.value_words)

    def of_behaviour(self, edits: Iterable[Edit]) -> Reached:
        """Where a run may now go differently: all that leads to changed code."""
        return self._follow((replace(e, changes_value=True) for e in edits), lambda d: d.words)

    def defining(self, names: Iterable[str]) -> set[Path]:
        found = set()
        for name in names:
            header = re.compile(rb"(?:def|class) +%s\b" % re.escape(name.encode()))
            found |= {p for p in self._having(name) if header.search(self._text(p).content)}
        return found

    def _follow(
        self, edits: Iterable[Edit], depends_on: Callable[[Definition], set[str]]
    ) -> Reached:
        reached, pending = defaultdict[Path, list[Edit]](list), deque(edits)
        seen = {_key(edit) for edit in pending}
        while pending:
            edit = pending.popleft()
            for path in self._having(edit.word):
                if self._can_import(path, edit.module):
                    reached[path].append(edit)
            for onward in self._handed_on(edit, depends_on):
                if _key(onward) not in seen:
                    seen.add(_key(onward))
                    pending.append(onward)
        return dict(reached)

    def _handed_on(
        self, edit: Edit, depends_on: Callable[[Definition], set[str]]
    ) -> Iterator[Edit]:
        """The other names under which the edit shows."""
        for path in self._having(module_name(edit.module)) if edit.module else ():
            if STAR_IMPORT.search(self._text(path).content):
                yield replace(edit, module=path)
        if not (edit.module or edit.changes_value):
            return
        for path in self._having(edit.word):
            if path.suffix not in MODULES or not self._can_import(path, edit.module):
                continue
            for each in self._text(path).definitions:
                if each.form is Form.IMPORT and edit.module and edit.word in each.words:
                    yield replace(edit, word=each.name, module=home_of(each, path))
                elif edit.changes_value and edit.word in depends_on(each):
                    if not is_special(each.name):
                        yield replace(edit, word=each.name, module=home_of(each, path))
                    elif each.owner:
                        yield replace(edit, word=each.owner, module=path)

    def _can_import(self, path: Path, module: Path | None) -> bool:
        return (
            module is None
            or module == path
            or module_name(module).encode() in self._words[path]
            or (module.stem == "__init__" and path.is_relative_to(module.parent))
        )

    def _search(self, word: str) -> Sequence[Path]:
        encoded = word.encode(errors="replace")
        return [path for path, words in self._words.items() if encoded in words]


def _key(edit: Edit) -> object:
    return edit.word, edit.module, edit.changes_value
