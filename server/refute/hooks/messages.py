"""What the hook says. It stops an agent once for each fault, so it cannot make a loop."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from refute.hooks.conversation import Memory
from refute.hooks.launcher import shell_command
from refute.output import wording
from refute.output.check_rows import finding_row, gaps
from refute.output.style import count, printable
from refute.session.summary import Results, all_findings

if TYPE_CHECKING:
    from refute.claims.results import JudgedClaim

# Claude Code cuts a hook's text at 10,000 characters.
MAX_ROWS, MAX_ROW_LENGTH = 20, 440
# Findings per 100 lines above which the author is guessing at an API. One slip is not that.
GUESSING_RATE, GUESSING_COUNT = 3, 3

FIX = "Fix these before you go on. If one is wrong, tell the user why; do not hide it."
GUESSING = "That is more than 3 per 100 lines: stop patching, and read the real API."
CORRECT = "Do what your message claims, or tell the user what you really did."
NOT_A_PASS = "Not checked is not a pass. Ask the user before you install an undeclared package."

Rows = dict[str, object]
"""Each row, with what its fault is known by: an edit above a finding changes the row."""


class Notice:
    def __init__(self, memory: Memory, results: Results, left_out: int) -> None:
        self._memory = memory
        # The agent has no use for the number of old findings, and might go after them.
        self._results = replace(results, old=0)
        self._faults: Rows = dict(self._findings())
        self._claims: Rows = {}
        self._unchecked = list(self._new_gaps())
        if left_out:
            self.add_gap(f"NOT CHECKED {count(left_out, 'file')} that changed earlier.")

    def add_gap(self, row: str) -> None:
        if self._memory.is_first(row):
            self._unchecked.insert(0, row)

    def add_claims(self, claims: Iterable["JudgedClaim"]) -> None:
        for claim in claims:
            row = f'Your message says "{claim.text}", but {claim.explanation}.'
            self._claims[row] = (claim.kind, claim.target)

    @property
    def is_empty(self) -> bool:
        return not (self._faults or self._claims or self._unchecked)

    def has_news(self, occasion: str) -> bool:
        keys = [*self._faults.values(), *self._claims.values()]
        news = [self._memory.is_first(occasion, each) for each in keys]
        return any(news)

    def text(self, advise: bool = True) -> str:
        rows = [_clipped(row) for row in (*self._claims, *self._faults, *self._unchecked)]
        if more := len(rows[MAX_ROWS:]):
            rows[MAX_ROWS:] = [f"... and {more} more: run `{shell_command()} check --diff HEAD`."]
        if advise:
            advice = {
                FIX: self._faults,
                GUESSING: self._is_guessing(),
                CORRECT: self._claims,
                NOT_A_PASS: self._unchecked,
            }
            rows += [sentence for sentence, applies in advice.items() if applies]
        headline = wording.conclusion(self._results)
        if not (self._faults or self._unchecked):
            headline = f"The diff disproves {count(len(self._claims), 'claim')}."
        return "\n".join([f"refute: {_clipped(headline)}", *rows])

    def _findings(self) -> Iterator[tuple[str, object]]:
        for report in self._results.reports:
            for finding in all_findings(report):
                signature = f" The signature is `{finding.signature}`." if finding.signature else ""
                key = (report.path.resolve(), finding.kind, finding.token)
                yield finding_row(report.path, finding).as_line() + signature, key

    def _new_gaps(self) -> Iterator[str]:
        """What could not be checked, and has not been mentioned yet."""
        for report in self._results.reports:
            unguarded = tuple(item for item in report.not_checked if not item.guarded)
            for gap in gaps(self._results, replace(report, not_checked=unguarded)):
                if self._memory.is_first(report.path, gap.text):
                    yield gap.as_line()

    def _is_guessing(self) -> bool:
        """Callers that a change broke are no guesses."""
        for report in self._results.reports:
            guesses = sum(not finding.cause for finding in report.findings)
            if guesses >= GUESSING_COUNT and 100 * guesses > GUESSING_RATE * report.lines > 0:
                return True
        return False


def _clipped(row: str) -> str:
    """Marked, so that half a signature is not taken for all of it."""
    row = printable(row)
    return row if len(row) <= MAX_ROW_LENGTH else f"{row[:MAX_ROW_LENGTH]}... (cut short)"
