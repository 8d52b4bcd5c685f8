"""The `Claim` that the grammar finds and the checks rule on, and the names in it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from refute.finding import Span

SOURCE_SUFFIXES = (
    "py pyi pyw js jsx mjs cjs ts tsx mts cts go rs rb java kt scala c h cc cpp hpp cs php swift "
    "sh bash zsh ps1 lua vue svelte ex exs zig dart"
)
OTHER_SUFFIXES = (
    "md mdx rst txt adoc json jsonc jsonl toml yaml yml ini cfg conf lock mod sum xml html css "
    "scss sql csv proto ipynb png svg jpg gif pdf nix tf example db log snap tmpl bat gradle"
)
FILE_NAME = re.compile(
    rf".*\.(?:{'|'.join((SOURCE_SUFFIXES + ' ' + OTHER_SUFFIXES).split())})|\.[a-z][\w.-]+"
    r"|(?:Docker|Make|[Jj]ust|Gem|Pip|Proc)file(?:\.\w+)?|LICENSE|CODEOWNERS"
)
# Products, and places outside a repository.
NO_FILE = re.compile(
    r"[A-Z]\w*\.js|[A-Z]+\.py|(?:node|next|vue|nuxt|express|three|d3)\.js|[~/$].*|.*[{}<>,].*"
)
IDENTIFIER = re.compile(r"[^\W\d][\w$]*(?:(?:\.|::|#)[^\W\d][\w$]*)*")
TEST_NAME = re.compile(r"test_\w+|Test[A-Z_]\w*")


class Kind(StrEnum):
    """The built-in kinds. A plugin may add others, so a claim's kind is any string."""

    RENAME = "rename"
    CALL_SITES = "call-sites"
    TESTS_EXIST = "tests-exist"
    NO_BREAKING = "no-breaking"
    DOCS_UPDATED = "docs-updated"
    REMOVED_CODE = "removed-code"
    REFACTOR = "refactor"
    NEW_SYMBOL = "new-symbol"
    SYMBOL_CHANGED = "symbol-changed"
    MOVED = "moved"
    REPLACED = "replaced"
    VALUE = "value"
    FILE_TOUCHED = "file-touched"
    DEPENDENCY = "dependency"
    VERSION = "version"
    COUNT = "count"
    SCOPE = "scope"
    SUMMARY = "summary"
    ISSUE_REF = "issue-ref"
    TESTS_PASS = "tests-pass"
    PERFORMANCE = "performance"
    EDGE_CASES = "edge-cases"
    THREAD_SAFETY = "thread-safety"
    SECURITY = "security"
    BRAVADO = "bravado"


class Action(StrEnum):
    ADD = "added"
    REMOVE = "removed"
    CHANGE = "changed"
    FIX = "fixed"
    RENAME = "renamed"
    MOVE = "moved"
    EXTRACT = "extracted"
    REPLACE = "replaced"
    SET = "set"
    DOCUMENT = "documented"
    COVER = "covered"
    KEEP = "unchanged"
    MENTION = "mentioned"
    """The sentence only names it. Such a claim is reported only if there is no such thing."""
    OTHER = "other"


class Sort(StrEnum):
    """What the sentence calls a thing."""

    BARE = "bare"
    """Just the name."""
    DEFINITION = "definition"
    MEMBER = "member"
    """A field, option, setting or command, which code may spell as a string or in another case."""
    PARAMETER = "parameter"
    FILE = "file"
    DEPENDENCY = "dependency"
    TESTS = "tests"
    DOCS = "docs"
    CALLERS = "callers"
    VERSION = "version"
    OTHER = "other"
    """The name only describes something else: "a `close()` call", "`gzip` support"."""


@dataclass(frozen=True)
class Name:
    text: str
    sort: Sort = Sort.BARE
    marked: bool = False
    """The author set it off as code, with backticks or a call's parentheses."""
    plain: bool = False
    """It may be an English word, and so counts only if the repository knows it."""

    def __str__(self) -> str:
        return f"`{self.text}`"

    @property
    def last(self) -> str:
        return self._parts[-1]

    @property
    def owner(self) -> str:
        return self._parts[-2] if len(self._parts) > 1 else ""

    @property
    def _parts(self) -> list[str]:
        return re.split(r"\.|::|#", self.text) if self.is_identifier else [self.text]

    @property
    def is_identifier(self) -> bool:
        return bool(IDENTIFIER.fullmatch(self.text))

    @property
    def is_flag(self) -> bool:
        return bool(re.fullmatch(r"--?[a-zA-Z][\w-]*", self.text))

    @property
    def is_path(self) -> bool:
        if "://" in self.text or (
            " " in self.text and self.sort is not Sort.FILE and "/" not in self.text.split()[0]
        ):
            return False
        return bool(FILE_NAME.fullmatch(self.text.rpartition("/")[2])) or "/" in self.text[1:]

    @property
    def file_name(self) -> str:
        """The last part of the path of one file; empty for any other name."""
        last = self.text.rpartition("/")[2]
        return last if FILE_NAME.fullmatch(last) and not NO_FILE.fullmatch(self.text) else ""

    @property
    def is_certain(self) -> bool:
        """Whether it must be code. `GitHub` and `macOS` are shaped like code, and are not."""
        if self.plain or self.sort is Sort.OTHER or not (self.is_identifier or self.is_flag):
            return False
        return self.marked or self.is_flag or "_" in self.text or self.sort is Sort.DEFINITION


@dataclass(frozen=True)
class Claim:
    kind: str
    text: str = ""
    span: Span = Span(1, 1, 1, 1)  # noqa: RUF009
    action: Action = Action.OTHER
    target: Name | None = None
    to: Name | None = None
    """The new name, place or value."""
    origin: Name | None = None
    """The old place or value."""
    place: Name | None = None
    """The class, function or file that the target is said to be in."""
    topic: str = ""
    """Which docs, which scope, or what is counted."""
    number: int | None = None
    emphatic: bool = False
    """It says "new" of an addition, "unused" of a removal, or "only" of a count."""
    qualified: bool = False
    """It goes on to say where or when, in words that the grammar cannot tie to the code."""
    may_be_old: bool = False
    """Its words, such as "exposes" and "the new", would fit a thing that was there before."""
    may_be_own: bool = False
    """It says "package" or "library", which may be the project's own and no dependency."""
    vague_place: str = ""
    """The words that say where, if they name no code: "to the deploy settings"."""
    indirect: bool = False
    """The file is not the verb's object, so the change may be to lines that refer to it."""
    in_passing: bool = False
    """No verb says that anything was done to it."""
    listed: bool = False
    """It stands in an item of a list."""
    body: str = ""
    """For a summary, all that follows the title. For a file, the words that stand with its name."""
    names: tuple[Name, ...] = ()
    """For a summary: the code and the files that the description names."""
    doubt: str = ""
    """Why the sentence may not be about this diff, and so is not accused on its own."""
    context_doubt: str = ""
    """The same, for a reason that lies in the text around it."""
    stated: bool = False
    """Written as `- [KIND] text`, so it is reported even if nothing can be made of it."""

    @property
    def files(self) -> list[Name]:
        """The files whose presence in the diff its own check looks at."""
        is_about_files = self.kind in (Kind.FILE_TOUCHED, Kind.MOVED, Kind.DOCS_UPDATED)
        names = (self.target, self.to, self.place) if is_about_files else ()
        return [name for name in names if name]

    @property
    def is_implied(self) -> bool:
        """No sentence states it, so it is reported only if it is accused."""
        return (self.kind == Kind.SUMMARY or self.action is Action.MENTION) and not self.stated

    @property
    def detail(self) -> str:
        named = self.to or self.place or self.origin
        return named.text if named else self.topic if self.number is None else str(self.number)
