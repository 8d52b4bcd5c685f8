"""What a check says of one file."""

from dataclasses import dataclass
from pathlib import Path

from refute.examples.results import Contracts, Status
from refute.finding import Finding, Kind, NotChecked, Span
from refute.project.interpreters import Interpreter


@dataclass(frozen=True)
class FileReport:
    path: Path
    interpreter: Interpreter | None = None
    language: str = "python"
    unreadable: str = ""
    """Why the file could not be checked; empty when it was. A syntax error is a finding too."""
    unreadable_at: Span | None = None
    lines: int = 0
    """Non-blank lines."""
    findings: tuple[Finding, ...] = ()
    not_checked: tuple[NotChecked, ...] = ()
    decided: int = 0
    total: int = 0
    undecided_lines: tuple[int, ...] = ()
    """Lines that hold a name which was neither upheld nor refuted."""
    undecided_in_cells: tuple[tuple[int, int], ...] = ()
    """The same for a notebook, as (cell, line)."""
    contracts: Contracts | None = None

    @property
    def is_unreadable_by_finding(self) -> bool:
        """Whether a finding says why it is unreadable. A cell with one is not unreadable."""
        return bool(self.unreadable) and any(
            each.kind == Kind.SYNTAX and not each.cell for each in self.findings
        )

    def could_have(self, kind: str, online: bool) -> bool:
        """Whether the check that made it was able to find that kind."""
        if kind == Kind.CONTRACT:
            unrun = (Status.SKIPPED, Status.UNCHECKED)
            return bool(self.contracts and self.contracts.status not in unrun)
        if self.unreadable:
            return any(finding.kind == kind for finding in self.findings)
        return online or kind != Kind.PACKAGE

    @property
    def rate(self) -> float:
        """Findings per 100 non-blank lines."""
        return round(100 * len(self.findings) / self.lines, 2) if self.lines else 0.0
