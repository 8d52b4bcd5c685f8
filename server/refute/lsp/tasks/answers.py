"""What a command says: its totals, and the rows that a results view lists."""

from pathlib import Path
from typing import Literal, NamedTuple

from refute.lsp.tasks.basis import Basis

Status = Literal["held", "refuted", "unchecked"]


class Row(NamedTuple):
    group: str
    status: Status | Literal["warning"]
    label: str
    detail: str = ""
    path: Path | None = None
    line: int = 1


class Answer(NamedTuple):
    status: Status
    totals: str
    """Short enough for a toast."""
    detail: str = ""
    """The first cause, for clients that do not list the rows."""
    rows: tuple[Row, ...] = ()
    basis: Basis = Basis()

    @property
    def summary(self) -> str:
        return f"{self.totals}. {self.detail}" if self.detail else self.totals


def verdict(refuted: int, complete: bool) -> Status:
    """`complete` says that something held, and that nothing was left unchecked."""
    return "refuted" if refuted else "held" if complete else "unchecked"
