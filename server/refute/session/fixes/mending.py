"""Applies, one by one, the fixes that surely keep the author's meaning."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.edits.text import Fix
from refute.finding import Finding
from refute.session.fixes.offers import editable, is_no_worse, mistake, proposals, recheck
from refute.session.results import FileReport
from refute.syntax.text import falling_back_on

if TYPE_CHECKING:
    from refute.session.session import Checker

MOST_REVEALED = 3
"""A mended value can bring the next fault to light, as in `text.trim().toUpperCase()`."""


class Mended(NamedTuple):
    text: str
    report: FileReport
    applied: tuple[Fix, ...] = ()


def mend(checker: "Checker", path: Path, text: str, wanted: Collection[Finding]) -> Mended:
    """Of the file's findings, only those that make the same mistake as a wanted one."""
    with falling_back_on(checker.parser(path)):
        start = Mended(text, recheck(checker, path, text))
        return _all_of(checker, start, set(map(mistake, wanted)), MOST_REVEALED)


def _all_of(checker: "Checker", state: Mended, wanted: set[tuple[str, str]], depth: int) -> Mended:
    # From the end, so that the findings still to come keep their order.
    passed = 0
    while passed < len(found := [f for f in state.report.findings if mistake(f) in wanted]):
        better = _one(checker, state, found[-1 - passed], depth)
        state, passed = better or state, passed + (better is None)
    return state


def _one(checker: "Checker", state: Mended, finding: Finding, depth: int) -> Mended | None:
    before = state.report
    if before.unreadable:
        return None
    source = editable(before.path, state.text)
    fix = next((f for f in proposals(source, finding, before.findings) if f.preferred), None)
    if fix is None:
        return None
    text = source.edited(fix.edits)
    after = Mended(text, recheck(checker, before.path, text), (*state.applied, fix))
    allowed = Counter(map(mistake, before.findings)) - Counter(map(mistake, fix.resolves))
    revealed = Counter(map(mistake, after.report.findings)) - allowed
    if revealed and depth and mistake(finding) not in revealed:
        after = _all_of(checker, after, set(revealed), depth - 1)
    return after if is_no_worse(before, after.report, fix) else None
