"""`refute check --why`: tells how each name on one line was judged."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

from refute.commands.command import Command, UsageError, View
from refute.commands.job import Job
from refute.finding import RefuteError
from refute.output.json import Json
from refute.output.style import printable, shown
from refute.session.session import Explanation
from refute.syntax.text import Unreadable

OUTCOMES = {"held": "held", "refuted": "refuted:", "unknown": "not decided, because"}


@dataclass(frozen=True, kw_only=True)
class Why(Command[list[Explanation]]):
    path: Path
    line: int
    python: str | None = None

    @classmethod
    def at(cls, place: str, python: str | None) -> "Why":
        """`place` is FILE:LINE, or FILE:LINE:COLUMN as a finding is printed."""
        name, numbers = place.rstrip(":"), list[int]()
        while len(numbers) < 2 and (last := name.rpartition(":")[2]).isdecimal() and ":" in name:
            name, numbers = name.rpartition(":")[0], [int(last), *numbers]
        if not numbers:
            raise UsageError(f"--why takes FILE:LINE, not {place!r}")
        return cls(path=Path(os.path.abspath(name)), line=numbers[0], python=python)

    def run(self, job: Job) -> list[Explanation]:
        try:
            return job.checker.explain(self.path, {self.line})
        except Unreadable as error:
            raise RefuteError(f"cannot check {shown(self.path)}: {error}") from error

    def as_json(self, result: list[Explanation]) -> Json:
        return {"names": [asdict(each) for each in result]}

    def as_text(self, result: list[Explanation], view: View) -> str:
        lines = []
        for each in result:
            place = f"{shown(self.path)}:{each.span.line}:{each.span.column}:"
            lines.append(f"{place} {each.claim}: {OUTCOMES[each.outcome]} {each.why}".rstrip())
            lines += [f"  taken for {each.subject}"] * bool(each.subject)
        return "\n".join(map(printable, lines)) or "There is no name to check on that line."
