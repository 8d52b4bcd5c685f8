"""Verdicts, evidence, and the result of checking a description."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from refute.finding import Span

MAX_EVIDENCE = 10


class Verdict(StrEnum):
    """From the best to the worst."""

    CORROBORATED = "corroborated"
    UNVERIFIABLE = "unverifiable"
    CONTRADICTED = "contradicted"
    PANTS_ON_FIRE = "pants-on-fire"
    """It is said to be done, and demonstrably is not."""

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    @property
    def accuses(self) -> bool:
        return self in (Verdict.CONTRADICTED, Verdict.PANTS_ON_FIRE)


@dataclass(frozen=True)
class Evidence:
    """A place in the repository. `line` is 0 for a whole file."""

    path: str
    line: int = 0
    text: str = ""
    side: str = "head"
    """`base` for a line or file as it was before the change."""


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    explanation: str
    evidence: tuple[Evidence, ...] = ()
    broken: bool = False
    """The diff uses a name that nothing defines, whatever the sentence means by it."""
    total: bool = False
    """What is claimed is not there in any reading: no test at all, or a name that is nowhere."""
    external: bool = False
    """It comes from a plugin or a run of the tests."""


@dataclass(frozen=True)
class JudgedClaim:
    kind: str
    text: str
    span: Span
    """Where the claim stands in the description."""
    target: str
    detail: str
    verdict: Verdict
    explanation: str
    evidence: tuple[Evidence, ...] = ()
    commit: str = ""
    """The commit whose message makes the claim, when each message is judged on its own."""


@dataclass(frozen=True)
class Meta:
    base_ref: str
    head_ref: str
    base_sha: str
    head_sha: str
    """Empty for the index."""
    files_changed: int
    insertions: int
    deletions: int


@dataclass(frozen=True)
class Audit:
    root: str
    """The repository, which the paths of evidence are relative to."""
    meta: Meta
    claims: tuple[JudgedClaim, ...]
    notes: tuple[str, ...] = ()
    fail_on: str | None = None
    format: str | None = None
    """These two are what the base commit's settings ask of a command."""
    lacks_diff: bool = False
    """There was no change to hold a claim against."""

    @property
    def summary(self) -> dict[Verdict, int]:
        counts = Counter(claim.verdict for claim in self.claims)
        return {verdict: counts[verdict] for verdict in Verdict}

    @property
    def accusations(self) -> list[JudgedClaim]:
        return [claim for claim in self.claims if claim.verdict.accuses]


def _ruling(verdict: Verdict, explanation: str, evidence: Iterable[Evidence] = ()) -> Ruling:
    return Ruling(verdict, explanation, tuple(dict.fromkeys(evidence))[:MAX_EVIDENCE])


corroborated = partial(_ruling, Verdict.CORROBORATED)
unverifiable = partial(_ruling, Verdict.UNVERIFIABLE)
contradicted = partial(_ruling, Verdict.CONTRADICTED)
pants_on_fire = partial(_ruling, Verdict.PANTS_ON_FIRE)


def total(ruling: Ruling) -> Ruling:
    return replace(ruling, total=True)
