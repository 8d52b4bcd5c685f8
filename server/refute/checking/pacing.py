"""How much of a large file is judged at a time, so that an editor never waits for all of it."""

from enum import Enum, auto
from typing import NamedTuple

from refute.checking.judging import Judge, Verdicts, site_numbers
from refute.environment.oracle import StillWorking
from refute.semantic.inference.files import Scope
from refute.semantic.inference.frames import JUDGING, Frame, frame_of
from refute.syntax.summary import Unit

SITES_PER_TURN = 3000
"""About as many as 5,000 lines have."""
SITES_PER_PART = 8
Earlier = dict[tuple[Unit, range], Verdicts]


class Pace(Enum):
    AT_ONCE = auto()
    IN_TURNS = auto()
    """Raises `StillWorking` after each turn. What was judged is kept."""
    EDIT_FIRST = auto()
    """The same, but a finding in the edited code is given without waiting for the rest."""


class Part(NamedTuple):
    """Sites that are judged together, and undone together."""

    frame: Frame
    numbers: range

    @property
    def key(self) -> tuple[Unit, range]:
        return self.frame.scope.unit, self.numbers

    @property
    def is_judged(self) -> bool:
        return Part in self.frame.memo

    def verdicts(self) -> Verdicts:
        if not self.is_judged:
            self.frame.memo[Part] = Judge(self.frame).verdicts(self.numbers)
        found: Verdicts = self.frame.memo[Part]
        return found


def parts_of(scope: Scope, pace: Pace) -> list[Part]:
    """A module's own code rests on many of its functions, so an editor has it in small parts."""
    numbers = site_numbers(scope)
    if scope.parent or pace is Pace.AT_ONCE:
        return [Part(frame_of(scope, JUDGING), numbers)]
    return [
        Part(frame_of(scope, JUDGING + 1 + start), numbers[start : start + SITES_PER_PART])
        for start in numbers[::SITES_PER_PART]
    ]


def paced(parts: list[Part], earlier: Earlier, pace: Pace) -> tuple[list[Verdicts], bool]:
    """The verdicts of each part, and whether some of them are only the `earlier` ones."""
    due = [part for part in parts if not part.is_judged]
    if pace is Pace.AT_ONCE or sum(len(part.numbers) for part in due) <= SITES_PER_TURN:
        return [part.verdicts() for part in parts], False
    edited = [part for part in due if part.key not in earlier]
    is_hurried = pace is Pace.EDIT_FIRST and len(edited) < len(due)
    fresh = [part.verdicts() for part in edited if is_hurried]
    if any(each.refuted for each in fresh):
        return [part.verdicts() if part.is_judged else earlier[part.key] for part in parts], True
    left = SITES_PER_TURN
    for part in due:
        if left > 0:
            part.verdicts()
            left -= len(part.numbers)
    raise StillWorking("the file is still being checked")
