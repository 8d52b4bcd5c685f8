"""What probing showed."""

from dataclasses import dataclass
from pathlib import Path

from refute.examples.results import Status
from refute.finding import Finding, Span
from refute.project.interpreters import Interpreter


@dataclass(frozen=True)
class FunctionProbe:
    """OK: nothing failed on the inputs that ran. VIOLATED: there is a finding.

    SKIPPED: it was never tried. UNCHECKED: it was tried, and there is no verdict.
    """

    function: str
    """The qualified name."""
    span: Span
    """Of the name in its `def`."""
    status: Status
    inputs: int = 0
    """How many different inputs ran."""
    reason: str = ""
    """Why it is SKIPPED or UNCHECKED."""
    finding: Finding | None = None
    properties: tuple[str, ...] = ()
    """The catalogue checks that were put to the test."""
    unfinished: int = 0
    """How many of the inputs took too long, or too much memory, to give a result, or failed where
    a stand-in may be the cause."""
    stand_ins: tuple[str, ...] = ()
    """What was made up for the calls that returned: `files`, `imports`, `mocks`, `settings`,
    `state` or `types`."""
    statements: int = 0
    statements_run: int = 0
    """By calls that returned."""

    @property
    def summary(self) -> str:
        """One line for a lens, a log or a table."""
        inputs = f"{self.inputs:,} input{'s' * (self.inputs != 1)}"
        if self.finding:
            return f"found a failing input after trying {inputs}"
        if self.status is Status.OK:
            tested = ", ".join(self.properties)
            checked = f"; promises tested: {tested}" if tested else "; no promise was tested"
            unfinished = f", of which {self.unfinished} did not finish" * bool(self.unfinished)
            made_up = f", with made-up {' and '.join(self.stand_ins)}" * bool(self.stand_ins)
            ran = f"; ran {self.statements_run} of {self.statements} statements"
            ran *= self.statements_run < self.statements
            return f"nothing failed in {inputs}{unfinished}{made_up}{ran}{checked}"
        if self.inputs and self.status is Status.UNCHECKED:
            return f"no verdict after {inputs}: {self.reason}"
        return self.reason


@dataclass(frozen=True)
class FileProbe:
    path: Path
    interpreter: Interpreter | None = None
    functions: tuple[FunctionProbe, ...] = ()
    unreadable: str = ""
    """Why the file could not be read; empty when it was."""
    seed: int = 0
    sandbox: str = ""
    """The level of containment that was in force; empty if nothing ran."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(probe.finding for probe in self.functions if probe.finding)
