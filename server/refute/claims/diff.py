"""Both sides of a change, read from git's objects, and the lines that differ."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from refute.claims import paths
from refute.claims.code import has_outline, may_define, outline_of
from refute.claims.code.outline import Definition, Outline, Role
from refute.claims.results import Evidence
from refute.source.text import LINE_BREAK
from refute.suite.judge import Judge
from refute.workspace.git import Change, Repository, Revision

COMMENT = re.compile(r"\s*(?://|#(?![\[!]|include|define|if)|/\*|\*(?:\s|/|$)|--\s|<!--)")
MAX_QUOTE = 160

Key = TypeVar("Key")
Value = TypeVar("Value")


def folded(text: str) -> str:
    """Makes `dry_run`, `dryRun`, `--dry-run` and `DRY_RUN` equal."""
    return text.lower().replace("_", "").replace("-", "")


def once(work: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Remembers what is worked out from a side or a diff, for as long as that lives."""
    results: WeakKeyDictionary[Key, Value] = WeakKeyDictionary()

    @wraps(work)
    def remembered(key: Key) -> Value:
        if key not in results:
            results[key] = work(key)
        return results[key]

    return remembered


def whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(word)}(?![\w$])")


class Side:
    """The files of one commit, or of the index."""

    def __init__(self, repository: Repository, at: Revision, label: str) -> None:
        self._repository, self.at, self.label = repository, at, label
        self._contents: dict[str, bytes] = {}
        self._outlines: dict[str, Outline | None] = {}
        self._lines: dict[str, list[str]] = {}
        self._searches: dict[str, list[str]] = {}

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
        blobs = {p: self.files[p] for p in wanted if p in self.files and p not in self._contents}
        contents = self._repository.blobs(blobs.values())
        self._contents |= {path: contents[blob] for path, blob in blobs.items()}

    def content(self, path: str) -> bytes:
        self.load([path])
        return self._contents.get(path, b"")

    def text(self, path: str) -> str:
        content = self.content(path)
        return content.decode(json.detect_encoding(content), errors="replace")

    def read(self, path: str) -> str | None:
        return self.text(path) if path in self.files else None

    def outline(self, path: str) -> Outline | None:
        if path not in self._outlines:
            readable = path in self.files and has_outline(path)
            self._outlines[path] = outline_of(path, self.content(path)) if readable else None
        return self._outlines[path]

    def outlines(self, wanted: Iterable[str]) -> Iterator[Outline]:
        wanted = [path for path in wanted if has_outline(path)]
        self.load(wanted)
        return filter(None, map(self.outline, wanted))

    def containing(self, word: str) -> list[str]:
        """The files that have it as a whole word, but for vendored and generated ones."""
        if word not in self._searches:
            found = self._repository.containing(self.at, [word], whole_words=True)
            self._searches[word] = [path for path in found if not paths.is_foreign(path)]
        return self._searches[word]

    def definitions(self, name: str, within: Iterable[str] | None = None) -> list[Definition]:
        """What is defined under this name, in the whole repository or in some files."""
        wanted = [
            p for p in (self.containing(name) if within is None else within) if has_outline(p)
        ]
        self.load(wanted)
        likely = [path for path in wanted if may_define(path, self.text(path), name)]
        found = (each for outline in self.outlines(likely) for each in outline.definitions)
        return [each for each in found if each.name == name and each.role is not Role.IMPORT]

    def is_prose(self, line: Evidence) -> bool:
        """Whether a line is documentation or a comment."""
        if paths.is_docs(line.path):
            return True
        if line.path not in self._outlines and not self._may_be_within_prose(line):
            return bool(COMMENT.match(line.text))
        outline = self.outline(line.path)
        return line.line in outline.prose if outline else bool(COMMENT.match(line.text))

    def _may_be_within_prose(self, line: Evidence) -> bool:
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


class Lines:
    """The lines that a change adds, or those that it removes."""

    def __init__(self, side: Side, by_path: dict[str, dict[int, str]]) -> None:
        self.side, self.by_path = side, by_path

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {path: folded("\n".join(lines.values())) for path, lines in self.by_path.items()}

    def where(
        self, test: Callable[[str], object] = str.strip, within: Iterable[str] | None = None
    ) -> list[Evidence]:
        return [
            Evidence(path, number, text.strip()[:MAX_QUOTE], self.side.label)
            for path in (self.by_path if within is None else within)
            for number, text in self.by_path.get(path, {}).items()
            if test(text)
        ]

    def resembling(self, word: str) -> list[Evidence]:
        """Those that have it in any spelling, even within a longer word."""
        key = folded(word)
        within = [path for path, text in self._folded.items() if key in text]
        return self.where(lambda text: key in folded(text), within)

    def having(self, word: str) -> list[Evidence]:
        """Those that have exactly this word."""
        within = [path for path, text in self._folded.items() if folded(word) in text]
        return self.where(whole_word(word).search, within)

    def code(self, lines: Iterable[Evidence]) -> list[Evidence]:
        """Those that are neither documentation, nor comments, nor records."""
        lines = list(lines)
        self.side.load({line.path for line in lines if has_outline(line.path)})
        return [
            line for line in lines if not (paths.is_record(line.path) or self.side.is_prose(line))
        ]


class Diff:
    def __init__(
        self, repository: Repository, old: str, new: Revision, exclude: Sequence[str] = ()
    ) -> None:
        self.repository = repository
        self.changes = repository.changes(old, new)
        self.old, self.new = Side(repository, old, "base"), Side(repository, new, "head")
        self.added = Lines(self.new, {c.path: c.added for c in self.changes})
        self.removed = Lines(self.old, {c.old_path: c.removed for c in self.changes})
        self.by_path = {change.path: change for change in self.changes}
        self.is_excluded = paths.matcher(exclude)
        """Whether the settings say that nothing in this file may count against a claim."""

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.new.read)

    @cached_property
    def production(self) -> list[Change]:
        """The changed source files that are neither tests nor examples."""
        found = [
            change
            for change in self.changes
            if paths.is_shipped(change.old_path) and not self.is_excluded(change.old_path)
        ]
        self.old.load(change.old_path for change in found)
        self.new.load(change.path for change in found)
        return found

    def gained(self, name: str) -> list[Definition]:
        """The definitions of this name that the head has and the base had not, in the same file."""
        within = {line.path for line in self.added.having(name)}
        before = self.old.definitions(name, (self.by_path[path].old_path for path in within))
        had = {(each.path, each.owner) for each in before}
        found = self.new.definitions(name, sorted(within))
        return [d for d in found if (self.by_path[d.path].old_path, d.owner) not in had]

    def lost(self, name: str) -> list[Definition]:
        """The definitions of this name that their file no longer has."""
        within = {line.path for line in self.removed.having(name)}
        now = {c.old_path: c.path for c in self.changes if c.old_path in within}
        has = {(each.path, each.owner) for each in self.new.definitions(name, now.values())}
        found = self.old.definitions(name, sorted(within))
        homes = {now[each.path] for each in found} & self.new.files.keys()
        unparsed = {path for path in homes if not self.new.outline(path)}
        return [
            d for d in found if (now[d.path], d.owner) not in has and now[d.path] not in unparsed
        ]

    def touches(self, path: str, lines: range) -> bool:
        """Whether these lines of the head differ from the base."""
        change = self.by_path.get(path)
        return bool(change and lines and change.touches(lines[0], lines[-1]))

    def mentions(self, word: str) -> bool:
        """Whether a changed line or the name of a changed file has it, in any spelling."""
        names = (folded(path) for change in self.changes for path in (change.path, change.old_path))
        in_names = any(folded(word) in name for name in names)
        return in_names or self.mentions_in_lines(word)

    def mentions_in_lines(self, word: str, within: Container[str] | None = None) -> bool:
        lines = self.added.resembling(word) + self.removed.resembling(word)
        return any(
            line.path in within if within else not paths.is_record(line.path) for line in lines
        )


def whole_files(changes: Iterable[Change]) -> list[Evidence]:
    return [
        Evidence(change.path, 0, change.status, "base" if change.status == "deleted" else "head")
        for change in changes
    ]
