"""What running a file's examples showed."""

from dataclasses import dataclass
from enum import StrEnum

from refute.finding import Finding, Span


class Status(StrEnum):
    OK = "OK"
    VIOLATED = "VIOLATED"
    UNCHECKED = "UNCHECKED"
    SKIPPED = "SKIPPED"
    NO_CONTRACT = "NO_CONTRACT"


@dataclass(frozen=True)
class Outcome:
    """One `>>>` example. `function` is the qualified name of its docstring's owner."""

    function: str
    span: Span
    status: Status
    detail: str = ""


@dataclass(frozen=True)
class Contracts:
    status: Status
    examples: int = 0
    findings: tuple[Finding, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    reason: str = ""
    unstated: tuple[str, ...] = ()
    """The functions that state no example."""
    cut_short: str = ""
    """Why the examples were not run, where the file's own code is the cause. It fails a check."""
    sandbox: str = ""
    """The level of containment that was in force."""
    loaded: tuple[str, ...] | None = None
    """The files that the run imported or opened, installed ones aside. None if not known."""
