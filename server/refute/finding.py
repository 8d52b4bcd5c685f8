"""The vocabulary that every engine and every front end shares."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class RefuteError(Exception):
    """refute cannot do what was asked. The message tells the user why, and what to change."""


class Kind(StrEnum):
    """The kinds that code outside their own rule has to name. A rule may bring any other."""

    PACKAGE = "PACKAGE"
    DEPENDENCY = "DEPENDENCY"
    MODPATH = "MODPATH"
    IMPORT = "IMPORT"
    ATTR = "ATTR"
    KWARG = "KWARG"
    ARITY = "ARITY"
    SYNTAX = "SYNTAX"
    CONTRACT = "CONTRACT"
    CRASH = "CRASH"
    RETURN = "RETURN"
    HANG = "HANG"
    PROPERTY = "PROPERTY"


CATEGORIES: dict[str, str] = {
    **dict.fromkeys((Kind.PACKAGE, Kind.DEPENDENCY), "invention"),
    **dict.fromkeys((Kind.KWARG, Kind.ARITY), "malformation"),
    **dict.fromkeys(
        (Kind.CONTRACT, Kind.CRASH, Kind.RETURN, Kind.HANG, Kind.PROPERTY), "contradiction"
    ),
}
ACTIONS = {"malformation": "fix the call", "contradiction": "decide which is wrong"}


def category(kind: str) -> str:
    return CATEGORIES.get(kind, "misattribution")


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """Lines and columns count from 1, columns in characters; `end_column` is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def moved(self, lines: int) -> "Span":
        return Span(self.line + lines, self.column, self.end_line + lines, self.end_column)


@dataclass(frozen=True, slots=True)
class Edit:
    span: Span
    text: str


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A real name to use instead. `module` is set when it lives in another module."""

    name: str
    module: str = ""
    doc: str = ""
    is_sure: bool = field(default=False, compare=False)
    """It does the same job, so it may be put in without anyone looking."""
    is_hint: bool = field(default=False, compare=False)
    """It is used in another way, so it cannot just take the false name's place."""
    statement: str = field(default="", compare=False)
    """The import that gives an undefined name this meaning."""

    @property
    def shown(self) -> str:
        return self.statement or str(self)

    def __str__(self) -> str:
        return f"{self.module}.{self.name}" if self.module else self.name


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Two forms of an expression, as `edits/patterns.py` reads them."""

    false: str
    real: str
    is_sure: bool


@dataclass(frozen=True, slots=True)
class Mismatch:
    """How a call's positional and required arguments miss the real signature."""

    missing: tuple[str, ...] = ()
    missing_positional_only: int = 0
    surplus: int = 0
    keyword_only: tuple[str, ...] = ()
    """Keyword-only parameters left free, in order; the surplus may be meant for them."""


@dataclass(frozen=True, slots=True)
class Cause:
    """The part of a change that brought a finding about."""

    what: str
    """Such as "`total` was renamed"."""
    path: Path
    line: int = 0
    """0 for a whole file. For what was removed, the line that it stood on."""
    new_name: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """One refuted claim. The span covers just the false name; for ARITY, the callee's name."""

    kind: str
    span: Span
    token: str
    detail: str
    evidence: tuple[str, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    edits: tuple[Edit, ...] = ()
    owner: str = ""
    package: str = ""
    """The owner's distribution and version, such as `rich 15.0.0`."""
    signature: str = ""
    mismatch: Mismatch | None = None
    function: str = ""
    repro: str = ""
    cell: int = 0
    """In a notebook, the cell that the span is relative to, counted from 1."""
    cause: Cause | None = None
    rewrites: tuple[Rewrite, ...] = ()
    missing: bool = False
    """It is of a package that is not installed, so the package index can tell more."""

    @property
    def action(self) -> str:
        if self.kind == Kind.DEPENDENCY:
            return "declare it, or rewrite"
        return ACTIONS.get(category(self.kind), "rewrite")


@dataclass(frozen=True, slots=True)
class NotChecked:
    """An import that could be neither upheld nor refuted, and the true reason."""

    span: Span
    name: str
    reason: str
    missing: bool = False
    """Its top-level package was found nowhere, as opposed to failing on import."""
    guarded: bool = False
    """The author expects that it may be absent: it stands under a `try` or a test."""
    cell: int = 0
    install: tuple[str, Path] | None = None
    """For a declared package: the command that installs it, and the folder to run that in."""
