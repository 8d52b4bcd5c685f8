"""How much of a large file is judged at a time, so that an editor never waits for all of it."""

from enum import Enum, auto

from refute.checking.judging import Verdicts, is_judged, verdicts_of
from refute.environment.oracle import StillWorking
from refute.semantic.inference.frames import Frame
from refute.syntax.summary import Unit

SITES_PER_TURN = 3000
"""About as many as 5,000 lines have."""


class Pace(Enum):
    AT_ONCE = auto()
    IN_TURNS = auto()
    """Raises `StillWorking` after each turn. What was judged is kept."""
    EDIT_FIRST = auto()
    """The same, but a finding in the edited code is given without waiting for the rest."""


def paced(
    frames: list[Frame], earlier: dict[Unit, Verdicts], pace: Pace
) -> tuple[list[Verdicts], bool]:
    """The verdicts of each frame, and whether some of them are only the `earlier` ones."""
    due = [frame for frame in frames if not is_judged(frame)]
    if pace is Pace.AT_ONCE or sum(map(_size, due)) <= SITES_PER_TURN:
        return list(map(verdicts_of, frames)), False
    edited = [frame for frame in due if frame.scope.unit not in earlier]
    is_hurried = pace is Pace.EDIT_FIRST and len(edited) < len(due)
    fresh = [verdicts_of(frame) for frame in edited if is_hurried]
    if any(each.refuted for each in fresh):
        return [verdicts_of(f) if is_judged(f) else earlier[f.scope.unit] for f in frames], True
    left = SITES_PER_TURN
    for frame in due:
        if left > 0:
            verdicts_of(frame)
            left -= _size(frame)
    raise StillWorking("the file is still being checked")


def _size(frame: Frame) -> int:
    return len(frame.scope.unit.sites) + 1
