"""Both sides of a change, read from git's objects, and the lines that differ."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from refute.claims import paths
from refute.claims.code.languages import has_outline
from refute.claims.code.outline import Definition
from refute.claims.diff_side import MAX_QUOTE, Side, whole_word
from refute.claims.results import Evidence
from refute.project.git import Change, Repository, Revision
from refute.suite.judge import Judge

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


class Lines:
    """The lines that a change adds, or those that it removes."""

    def __init__(self, side: Side, by_path: dict[str, dict[int, str]]) -> None:
        self.side, self.by_path = side, by_path
        for path, lines in by_path.items():
            if path.endswith(".py") and "\ufffd" in "".join(lines.values()):
                # git's lines were read as UTF-8, and the file may declare another encoding.
                whole = side.text(path).split("\n")
                lines |= {number: text for number, text in enumerate(whole, 1) if number in lines}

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
        self.old = Side(repository, old, "base")
        self.new = Side(repository, new, "head", sharing=self.old)
        self.added = Lines(self.new, {c.path: c.added for c in self.changes})
        self.removed = Lines(self.old, {c.old_path: c.removed for c in self.changes})
        self.by_path = {change.path: change for change in self.changes}
        self.is_excluded = paths.matcher(exclude)
        """Whether the settings say that nothing in this file may count against a claim."""

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.new.read, lambda: self.new.files)

    @cached_property
    def moves_a_submodule(self) -> bool:
        return bool(self.added.where(lambda text: text.startswith("Subproject commit ")))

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
