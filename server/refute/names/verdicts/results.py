"""The verdicts on one scope. They hold no positions, so they outlast an edit that moves it."""

from dataclasses import dataclass, field

from refute.finding import Finding


@dataclass(frozen=True, slots=True)
class Part:
    """One name of a site: a module's segment, an imported name, or a keyword."""

    site: int
    segment: int | None = None
    imported: int | None = None
    keyword: int | None = None


@dataclass(frozen=True, slots=True)
class Unchecked:
    part: Part
    name: str
    reason: str
    missing: bool
    guarded: bool


@dataclass(slots=True)
class Verdicts:
    total: int = 0
    refuted: list[tuple[Part, Finding]] = field(default_factory=list)
    """Each finding still lacks its span and token."""
    unchecked: list[Unchecked] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)
    """A site's number, once for each of its names that was neither upheld nor refuted."""
