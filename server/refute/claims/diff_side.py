"""The files of one side of a change, read from git's objects and parsed on demand."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from refute.claims import paths
from refute.claims.claim import SOURCE_SUFFIXES
from refute.claims.code.languages import has_outline, may_define, outline_of
from refute.claims.code.outline import Definition, Outline, Role
from refute.claims.results import Evidence
from refute.project.git import Repository, Revision
from refute.syntax.text import LINE_BREAK, Unreadable, decode

if TYPE_CHECKING:
    from refute.semantic import Tree

COMMENT = re.compile(r"\s*(?://|#(?![\[!]|include|define|if)|/\*|\*(?:\s|/|$)|--\s|<!--)")
MAX_QUOTE = 160
MAX_FILES_PER_NAME = 120
SOURCE_PATTERNS = [f"*.{suffix}" for suffix in SOURCE_SUFFIXES.split()]


class TooCommon(Exception):
    """Following the name would take more files than one claim is worth."""


def whole_word(word: str) -> re.Pattern[str]:
    # The word comes first, since a leading look-behind is tried at every character.
    literal = re.escape(word)
    return re.compile(rf"{literal}(?<![\w$]{literal})(?![\w$])")


class Side:
    """The files of one commit, or of the index. What `sharing` has read is not read again."""

    def __init__(
        self, repository: Repository, at: Revision, label: str, sharing: "Side | None" = None
    ) -> None:
        self._repository, self.at, self.label = repository, at, label
        self._blobs: dict[str, bytes] = sharing._blobs if sharing else {}
        self._outlines: dict[tuple[str, str], Outline | None] = sharing._outlines if sharing else {}
        self.python: Tree | None = None
        """The semantic model of its Python files, once it has been needed."""
        self._texts: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}
        self._searches: dict[str, list[str]] = {}
        self._definitions: dict[str, list[Definition]] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        return self._repository.files(self.at)

    @cached_property
    def _index(self) -> dict[tuple[int, str], list[str]]:
        index = defaultdict(list)
        for path in self.files:
            for key in enumerate(posixpath.split(path)):
                index[key].append(path)
        return index

    def beside(self, folder: str) -> list[str]:
        return self._index.get((0, folder), [])

    def named(self, file_name: str) -> list[str]:
        return self._index.get((1, file_name), [])

    def load(self, wanted: Iterable[str]) -> None:
        """Reads many files with one call of git."""
        blobs = (self.files[path] for path in wanted if path in self.files)
        self._blobs |= self._repository.blobs(blob for blob in blobs if blob not in self._blobs)

    def content(self, path: str) -> bytes:
        self.load([path])
        return self._blobs[self.files[path]] if path in self.files else b""

    def text(self, path: str) -> str:
        if path not in self._texts:
            content = self.content(path)
            try:
                self._texts[path] = decode(content)
            except Unreadable:
                self._texts[path] = content.decode(json.detect_encoding(content), errors="replace")
        return self._texts[path]

    def read(self, path: str) -> str | None:
        return self.text(path) if path in self.files else None

    def outline(self, path: str) -> Outline | None:
        if path not in self.files or not has_outline(path):
            return None
        key = (path, self.files[path])
        if key not in self._outlines:
            self._outlines[key] = outline_of(path, self.content(path))
        return self._outlines[key]

    def outlines(self, wanted: Iterable[str]) -> Iterator[Outline]:
        wanted = [path for path in wanted if has_outline(path)]
        self.load(wanted)
        return filter(None, map(self.outline, wanted))

    def has(self, word: str) -> bool:
        """Whether any text file has it as a whole word."""
        return bool(self.containing(word) or self._repository.containing(self.at, [word]))

    def has_in_code(self, word: str) -> bool:
        """Whether any text file but for pages and records has it as a whole word."""
        found = self.containing(word) or self._repository.containing(self.at, [word])
        return not all(paths.is_docs(path) or paths.is_record(path) for path in found)

    def containing(self, word: str) -> list[str]:
        """The source files that have it as a whole word, but for vendored and generated ones."""
        self.look_for([word])
        return self._searches[word]

    def look_for(self, words: Iterable[str]) -> None:
        """Prepares `containing` for many words with one call of git."""
        asked = [word for word in words if word not in self._searches]
        if not asked:
            return
        found = self._repository.containing(self.at, asked, SOURCE_PATTERNS)
        found = [path for path in found if not paths.is_foreign(path)]
        if len(asked) == 1:
            self._searches[asked[0]] = found
            return
        self.load(found)
        for word in asked:
            has_word = whole_word(word).search
            self._searches[word] = [path for path in found if has_word(self.text(path))]

    def definitions(self, name: str, within: Iterable[str] | None = None) -> list[Definition]:
        """What is defined under this name, in the whole repository or in some files."""
        if within is None:
            if name not in self._definitions:
                self._definitions[name] = self.definitions(name, self.containing(name))
            return self._definitions[name]
        wanted = list(filter(has_outline, within))
        self.load(wanted)
        likely = [path for path in wanted if may_define(path, self.text(path), name)]
        if len(likely) > MAX_FILES_PER_NAME:
            raise TooCommon(name)
        found = (each for outline in self.outlines(likely) for each in outline.definitions)
        return [each for each in found if each.name == name and each.role is not Role.IMPORT]

    def is_prose(self, line: Evidence) -> bool:
        """Whether a line is documentation or a comment."""
        if paths.is_docs(line.path):
            return True
        is_parsed = (line.path, self.files.get(line.path)) in self._outlines
        outline = self.outline(line.path) if is_parsed or self._may_be_in_prose(line) else None
        return line.line in outline.prose if outline else bool(COMMENT.match(line.text))

    def _may_be_in_prose(self, line: Evidence) -> bool:
        """Whether a docstring or block comment may be open there. It spares most parsing."""
        if not has_outline(line.path):
            return False
        above = "\n".join(self.lines(line.path)[: line.line - 1])
        if not line.path.endswith((".py", ".pyi")):
            return above.rfind("/*") > above.rfind("*/") or line.text.startswith("*")
        is_open = above.count('"""') % 2 or above.count("'''") % 2
        return bool(is_open or re.match(r"""r?["']""", line.text))

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = LINE_BREAK.split(self.text(path))
        return self._lines[path]

    def quote(self, path: str, line: int) -> Evidence:
        lines = self.lines(path)
        text = lines[line - 1] if 0 < line <= len(lines) else ""
        return Evidence(path, line, text.strip()[:MAX_QUOTE], self.label)

    def cite(self, definitions: Iterable[Definition]) -> list[Evidence]:
        return [self.quote(found.path, found.line) for found in definitions]

    def search(self, word: str, within: Iterable[str]) -> Iterator[Evidence]:
        """The lines of these files that have the word."""
        pattern, within = whole_word(word), list(within)
        self.load(within)
        for path in within:
            for number, text in enumerate(self.lines(path), 1):
                if word in text and pattern.search(text):
                    yield Evidence(path, number, text.strip()[:MAX_QUOTE], self.label)
