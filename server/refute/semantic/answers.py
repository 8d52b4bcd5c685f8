"""The three answers: held, refuted, or unknown for a reason."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from refute.finding import Kind, Mismatch, Rewrite, Suggestion

if TYPE_CHECKING:
    from refute.semantic.inference.values import Type


class Held:
    """The code does what it claims to."""

    __slots__ = ()


HELD = Held()


@dataclass(frozen=True, slots=True)
class Unknown:
    """Neither held nor refuted. Each is a constant that `reason` made."""

    key: str
    text: str
    """Completes "Not decided, because …"."""


REASONS: dict[str, Unknown] = {}


def reason(key: str, text: str) -> Unknown:
    """Declares a reason to keep quiet. A test demands a fixture for each."""
    assert key not in REASONS, key
    REASONS[key] = Unknown(key, text)
    return REASONS[key]


class Where(NamedTuple):
    """A part of a site. It holds no position, so it outlasts an edit that moves the site."""

    path: tuple[str | int, ...] = ()
    """Fields and indexes in the syntax tree, from the site's own node."""
    text: str = ""
    """A piece of the string that stands there."""
    occurrence: int = 0
    """How often that piece comes earlier in the string."""

    def then(self, *steps: str | int) -> Where:
        return tuple.__new__(Where, (self.path + steps, "", 0))  # twice as quick as `Where(…)`


class Varies(IntEnum):
    """How much a failure can depend on the environment, and so which tests can guard it."""

    NEVER = 0
    """It is about the project's own code."""
    BY_VERSION = 1
    """It is about a part of Python that is the same on every platform."""
    ANYHOW = 2


@dataclass(slots=True)
class Refuted:
    """A rule's accusation. It becomes a finding if no guard or second look withdraws it."""

    where: Where
    detail: str
    evidence: tuple[str, ...] = ()
    suggest: Callable[[], Iterable[Suggestion]] = tuple
    """Called only for a finding that stands, since suggestions cost much."""
    about: Type = ()
    """The values that prove it. They give the finding its owner, its package and its basis."""
    raises: tuple[str, ...] | None = None
    """The errors, where they are not those of the rule."""
    varies: Varies | None = None
    """Where `about` does not tell."""
    owner: str = ""
    package: str = ""
    signature: str = ""
    mismatch: Mismatch | None = None
    name: str = ""
    """The attribute or keyword that is missing."""
    changed_in: str = ""
    """The version of Python, such as `3.12`, that added or removed the name."""
    rewrites: tuple[Rewrite, ...] = ()


@dataclass(frozen=True, slots=True)
class Unavailable:
    """An import that could not be checked. Users see it listed, with its reason."""

    name: str
    reason: str
    missing: bool
    """Its top-level package was found nowhere, as opposed to failing on import."""


Verdict = Held | Refuted | Unknown | Unavailable


@dataclass(slots=True)
class Refusal:
    """Why a callee does not take a call's arguments."""

    kind: Kind
    problem: str
    """Follows the callee's name, as in `takes no keyword x`."""
    keyword: str = ""
    mismatch: Mismatch | None = None
    accepted: Sequence[str] = ()
    """The keywords that could be meant."""
    needed: Sequence[str] = ()
    """Those of them that the call must still give."""
    callee: str = ""
    signature: str = ""
    package: str = ""
    evidence: tuple[str, ...] = ()
    is_unknown_keyword: bool = False
    is_direct: bool = True
    """The callee's own parameters refuse it, and not code that it hands the arguments to."""
    is_own: bool = False
    """Those parameters are written in the project, whatever library the class derives from."""
    is_type_error: bool = True
    """False if the callee checks its arguments itself, and may raise anything."""
    taker: str = ""
    """The function that forwarded keywords finally reach."""
    through: tuple[str, ...] = ()
    """The attributes that were called to hand the arguments on."""


Answer = Held | Refusal | Unknown
"""Whether a callee takes some arguments."""
