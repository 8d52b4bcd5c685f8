"""What a mutation run found."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from refute.finding import RefuteError
from refute.suite.files import Unchecked
from refute.suite.mutation.mutants import Mutant

# In the output of pytest, and of unittest.
FAILED = re.compile(
    r"^(?:FAILED|ERROR) (\S+\.py\S*)|^(?:FAIL|ERROR): \w+ \(([\w.]+)\)", re.MULTILINE
)


class SuiteFails(RefuteError):
    """The tests do not pass even before any change."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output
        self.tests = list(dict.fromkeys("".join(found) for found in FAILED.findall(output)))


class Status(StrEnum):
    KILLED = "killed"
    SURVIVED = "survived"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    status: Status
    killed_by: str = ""
    """The test that failed or ran out of time, where that is known."""
    tests_reaching: int | None = None
    """How many tests run the mutated statement; None where that is not known."""

    @property
    def message(self) -> str:
        """What to say of a survivor."""
        match self.tests_reaching:
            case None:
                rest = "no test fails"
            case 0:
                rest = "no test runs this line"
            case 1:
                rest = "the one test that runs this line still passes"
            case many:
                rest = f"the {many} tests that run this line still pass"
        return f"{self.mutant.description}: {rest}"


@dataclass(frozen=True)
class Mutation:
    root: Path
    test_command: tuple[str, ...]
    outcomes: tuple[Outcome, ...]
    mutants_found: int
    """Before sampling and sharding."""
    unchecked: tuple[Unchecked, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def survivors(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status is Status.SURVIVED]

    @property
    def score(self) -> float | None:
        """The share that the tests noticed, by failing or by running out of time."""
        return 1 - len(self.survivors) / len(self.outcomes) if self.outcomes else None
