"""The project index: which of a project's files mention a word, and what its folders hold."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from refute.project.cache import file_stamp
from refute.project.files import PYTHON, walk
from refute.project.projects import is_project_root
from refute.syntax.import_lines import ImportLines
from refute.syntax.modules import folder_names
from refute.syntax.reads import Node, invalidate
from refute.syntax.summary import Edit
from refute.syntax.text import MAX_BYTES
from refute.syntax.word_roles import (
    BEFORE_PATTERN,
    SEARCHES_BEFORE_SPLITTING,
    FileWords,
    Role,
    may_be_stored,
    words_in_role,
    words_of,
)

FOLDER, FILES, LEADS_TO = "folder:", "files:", "leads to:"


def about_word(question: str) -> tuple[Role, str] | None:
    """None for a question about which files there are, or how they import each other."""
    kind, colon, word = question.partition(":")
    return None if kind + colon in (FOLDER, FILES, LEADS_TO) else (Role(kind + colon), word)


def _may_change(edit: Edit | None, role: Role, word: str) -> bool:
    if edit is None or role is Role.MATCHING or word in edit.lines:
        return True
    # A base may go by another name.
    signs = {Role.BASE: ["class "], Role.MAKER: ["type(", "new_class("]}.get(role, [])
    return any(sign in edit.function for sign in signs)


class Fact(Node):
    __slots__ = ("about", "answer")

    def __init__(self, owner: str, answer: frozenset[str]) -> None:
        super().__init__(owner)
        self.about = about_word(owner)
        self.answer = answer


class Index:
    """Each answer is a node, which is invalidated when the answer changes."""

    def __init__(self, root: Path, unsaved: Mapping[str, str]) -> None:
        self.root = root
        self.facts: dict[str, Fact] = {}
        self._unsaved = unsaved
        self._stamps: dict[str, tuple[int, ...]] | None = None
        self._texts: dict[str, bytes] = {}
        self._inverted: dict[bytes, list[str]] | None = None
        self._roles: dict[Role, dict[str, frozenset[str] | None]] = {role: {} for role in Role}
        self._changed: dict[str, FileWords] = {}
        """The files whose text is no longer what was first read."""
        self._searched: dict[bytes, list[str]] = {}
        self._matched: dict[str, list[str]] = {}
        """Of the files that have not changed, so that an edit searches only its own."""
        self._known: dict[str, frozenset[str]] = {}
        self._has_answered = False
        """About a word, so that it must follow edits."""
        self._import_lines = ImportLines(str(root), self.text, lambda f: self.answer(FOLDER + f))

    def start_from(
        self, answers: Mapping[str, frozenset[str]], stamps: dict[str, tuple[int, ...]]
    ) -> None:
        """Takes over a store's answers, which hold for the files with these stamps."""
        listings = FOLDER, FILES
        self._known = {q: found for q, found in answers.items() if not q.startswith(listings)}
        self._stamps, self._has_answered = stamps, True

    def mentions(self, reader: Node, word: str, role: Role = Role.ANY) -> frozenset[str]:
        return self._read(reader, role + word)

    def matches(self, reader: Node, word: str, pattern: str) -> frozenset[str]:
        return self._read(reader, Role.MATCHING + word + BEFORE_PATTERN + pattern)

    def listing(self, reader: Node, folder: str) -> frozenset[str]:
        return self._read(reader, FOLDER + folder)

    def files(self, reader: Node) -> frozenset[str]:
        return self._read(reader, FILES)

    def leads_to(self, reader: Node, start: str, goal: str) -> bool:
        """Whether outermost imports, also inside a `try`, lead from one file to the other."""
        return bool(self._read(reader, f"{LEADS_TO}{start}\0{goal}"))

    def answer(self, question: str) -> frozenset[str]:
        if question in self._known:
            return self._known[question]
        if question.startswith(LEADS_TO):
            start, goal = question.removeprefix(LEADS_TO).split("\0")
            return frozenset([goal] if goal in self._import_lines.reached(start) else [])
        if about := about_word(question):
            return self._using(*about)
        if question == FILES:
            return frozenset(self.stamps).union(filter(self._is_unsaved_module, self._unsaved))
        folder = question.removeprefix(FOLDER)
        inside = os.path.join(folder, "")
        below = [path[len(inside) :] for path in self._unsaved if path.startswith(inside)]
        names = folder_names(folder).union(path.partition(os.sep)[0] for path in below)
        return frozenset(name for name in names if name != "__pycache__" and name[0] != ".")

    @property
    def stamps(self) -> dict[str, tuple[int, ...]]:
        if self._stamps is None:
            self._stamps = self._walk()
        return self._stamps

    def text_changed(self, path: str, existed: bool = True, edit: Edit | None = None) -> None:
        """A file was edited; without `existed`, it may also have come or gone."""
        had_known, self._known = bool(self._known), {}
        if self._import_lines.take_edit(path) or not existed or had_known:
            self._list_again()
        if self._has_answered and (path in self.stamps or self._holds(path)):
            self._note_words(path, edit)

    def refresh(self) -> bool:
        """Looks at the disk again. True if a file that the index covers has changed."""
        before, self._stamps = self._stamps, None
        changed = {path for path, _ in before.items() ^ self.stamps.items()} if before else set()
        for path in changed if self._has_answered else ():
            self._note_words(path)
        return self._list_again() or bool(changed)

    def forget_readers(self) -> None:
        for fact in self.facts.values():
            fact.readers.clear()

    def _note_words(self, path: str, edit: Edit | None = None) -> None:
        self._known = {}
        is_there = path in self.stamps or self._is_unsaved_module(path)
        file_words = self._changed[path] = FileWords(self.text(path) if is_there else b"")
        for question, fact in list(self.facts.items()):
            if fact.about and not _may_change(edit, *fact.about):
                continue  # even if it has no reader: the edited function will ask again
            if not fact.readers:
                del self.facts[question]
            elif fact.about:
                is_same = file_words.finds(*fact.about) == (path in fact.answer)
                invalidate([] if is_same else [self.facts.pop(question)])

    def _list_again(self) -> bool:
        self._import_lines.refresh()
        listings = {question: fact for question, fact in self.facts.items() if not fact.about}
        outdated = [q for q, fact in listings.items() if self.answer(q) != fact.answer]
        invalidate([self.facts.pop(question) for question in outdated])
        return bool(outdated)

    def _read(self, reader: Node, question: str) -> frozenset[str]:
        if (fact := self.facts.get(question)) is None:
            fact = self.facts[question] = Fact(question, self.answer(question))
        reader.read(fact)
        return fact.answer

    def _holds(self, path: str) -> bool:
        return path.endswith(PYTHON) and path.startswith(os.path.join(self.root, ""))

    def _is_unsaved_module(self, path: str) -> bool:
        return path in self._unsaved and self._holds(path) and not os.path.exists(path)

    def _walk(self) -> dict[str, tuple[int, ...]]:
        if is_project_root(self.root):
            paths = list(walk(self.root))
        else:
            # A loose script may lie in a home folder, of which only packages can be its own.
            entries = [self.root / name for name in sorted(folder_names(str(self.root)))]
            paths = [entry for entry in entries if entry.name.endswith(PYTHON)]
            packages = [entry for entry in entries if os.path.isfile(entry / "__init__.py")]
            paths += [path for package in packages for path in walk(package)]
        return {path: file_stamp(path) for path in map(str, paths)}

    def has_file(self, path: str) -> bool:
        return path in self._unsaved or os.path.isfile(path)

    def text(self, path: str) -> bytes:
        if path in self._unsaved:
            return self._unsaved[path].encode(errors="replace")
        try:
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    return file.read(MAX_BYTES)
        except OSError:
            pass
        return b""

    def _using(self, role: Role, wanted: str) -> frozenset[str]:
        word, _, pattern = wanted.partition(BEFORE_PATTERN)
        having = self._matched.get(wanted) if role is Role.MATCHING else None
        candidates = self._having(word.encode(errors="surrogatepass")) if having is None else having
        found = [path for path in candidates if path not in self._changed]
        if role is Role.MATCHING:
            if having is None:
                encoded = pattern.encode(errors="surrogatepass")
                found = [path for path in found if re.search(encoded, self.text(path))]
                self._matched[wanted] = found
        elif role is not Role.ANY:
            known = self._roles[role]
            if role is Role.STORED and self._texts:
                found = [path for path in found if may_be_stored(self._texts[path], word)]
            for path in [path for path in found if path not in known]:
                known[path] = words_in_role(self._texts.get(path) or self.text(path), role)
            found = [path for path in found if (words := known[path]) is None or word in words]
        changed = [
            path for path, file_words in self._changed.items() if file_words.finds(role, wanted)
        ]
        return frozenset(found + changed)

    def _having(self, word: bytes) -> list[str]:
        if word in self._searched:
            return self._searched[word]
        if not self._searched:
            self._texts = {path: self.text(path) for path in self.answer(FILES)}
        self._has_answered = True
        if len(self._searched) >= SEARCHES_BEFORE_SPLITTING and self._inverted is None:
            self._inverted = defaultdict(list)
            while self._texts:
                path, text = self._texts.popitem()
                for each in words_of(text):
                    self._inverted[each].append(path)
        if self._inverted is not None:
            return self._inverted.get(word, [])
        escaped = re.escape(word)
        whole = re.compile(rb"%s(?![\w\x80-\xff])(?<![\w\x80-\xff]%s)" % (escaped, escaped))
        found = [path for path, text in self._texts.items() if word in text and whole.search(text)]
        return self._searched.setdefault(word, found)
