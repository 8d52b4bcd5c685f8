"""Applies, one by one, the fixes that surely keep the author's meaning."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.edits.text import Fix
from refute.finding import Finding
from refute.session.fixes.proposals import (
    editable,
    is_no_worse,
    mistake,
    proposals,
    recheck,
    unexpected,
)
from refute.session.results import FileReport
from refute.syntax.text import falling_back_on

if TYPE_CHECKING:
    from refute.session.session import Checker

MOST_REVEALED = 3
"""A fixed value can bring the next fault to light, as in `text.trim().toUpperCase()`."""


class Fixed(NamedTuple):
    text: str
    report: FileReport
    applied: tuple[Fix, ...] = ()


def apply_sure_fixes(
    checker: "Checker", path: Path, text: str, wanted: Collection[Finding]
) -> Fixed:
    """Of the file's findings, only those that make the same mistake as a wanted one."""
    with falling_back_on(checker.parser(path)):
        start = Fixed(text, recheck(checker, path, text))
        return _fix_all(checker, start, set(map(mistake, wanted)), MOST_REVEALED)


def _fix_all(checker: "Checker", state: Fixed, wanted: set[tuple[str, str]], depth: int) -> Fixed:
    # From the end, so that the findings still to come keep their order.
    passed = 0
    while passed < len(found := [f for f in state.report.findings if mistake(f) in wanted]):
        better = _fix_one(checker, state, found[-1 - passed], depth)
        state, passed = better or state, passed + (better is None)
    return state


def _fix_one(checker: "Checker", state: Fixed, finding: Finding, depth: int) -> Fixed | None:
    before = state.report
    if before.unreadable:
        return None
    source = editable(before.path, state.text)
    fix = next((f for f in proposals(source, finding, before.findings) if f.preferred), None)
    if fix is None:
        return None
    text = source.edited(fix.edits)
    after = Fixed(text, recheck(checker, before.path, text), (*state.applied, fix))
    revealed = unexpected(before, after.report, fix)
    if revealed and depth and mistake(finding) not in revealed:
        after = _fix_all(checker, after, set(revealed), depth - 1)
    return after if is_no_worse(before, after.report, fix) else None
