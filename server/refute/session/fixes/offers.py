"""Which fixes a finding gets, and the check that each must pass before it is offered."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from refute.finding import Edit, Finding, Kind
from refute.session.fixes import calls, docstrings
from refute.session.fixes.edits import Editable, Fix
from refute.session.fixes.rewrites import is_imported, rewritten
from refute.session.results import FileReport
from refute.syntax.text import Unreadable

if TYPE_CHECKING:
    from refute.session.session import Checker

SUGGESTIONS = 3
ALIKE = 0.75
IGNORE_LIST = re.compile(r"#\s*refute:\s*ignore\[[^\]]*")


def proposals(source: Editable, finding: Finding, others: Sequence[Finding]) -> Iterator[Fix]:
    """Unverified fixes, the likeliest first. `others` holds all of the file's findings."""
    alike = sorted((f for f in others if _mistake(f) == _mistake(finding)), key=lambda f: f.span)
    yield from (fix for fix in _remedies(source, finding, alike) if fix.edits)


def _mistake(finding: Finding) -> tuple[Kind, str]:
    return finding.kind, finding.detail


def _remedies(source: Editable, finding: Finding, alike: list[Finding]) -> Iterator[Fix]:
    if finding.kind is Kind.ARITY:
        yield from calls.arity_fixes(source, finding)
    elif finding.kind is Kind.CONTRACT:
        yield Fix("Accept the actual output", finding.edits)
    elif finding.repro:
        yield from docstrings.add_repro(source, finding)
    elif finding.kind not in (Kind.PACKAGE, Kind.DEPENDENCY):
        yield from _renames(source, finding, alike)
    if finding.kind is Kind.KWARG:
        title = f"Fix the call: drop `{source.written(finding.span)}`"
        yield Fix(title, calls.drop_keyword(source, finding), (finding,))


def _renames(source: Editable, finding: Finding, alike: list[Finding]) -> Iterator[Fix]:
    false = source.written(finding.span)
    for rank, real in enumerate(finding.suggestions[:SUGGESTIONS]):
        if finding.kind is Kind.KWARG:
            title = f"Fix the call: rename `{false}` to `{real}`"
        elif real.module and (finding.kind is Kind.IMPORT or is_imported(source, finding, real)):
            title = f"Rewrite: import `{real.name}` from `{real.module}`"
        else:
            title = f"Rewrite: `{false}` to `{real}`"
        preferred = rank == 0 and _is_a_slip(false, real.name)
        yield Fix(title, rewritten(source, [finding], real), (finding,), preferred)
        if rank == 0 and len(alike) > 1:
            everywhere = f"{title} in all {len(alike)} places"
            yield Fix(everywhere, rewritten(source, alike, real), tuple(alike))


def _is_a_slip(false: str, real: str) -> bool:
    """An editor applies a preferred fix unseen, so that must not be a guess at what was meant."""
    is_alike = SequenceMatcher(None, false.lower(), real.lower()).ratio() >= ALIKE
    return is_alike and false.startswith("_") == real.startswith("_")


def holds(checker: "Checker", before: FileReport, text: str, fix: Fix) -> bool:
    """Whether the edited text parses, and has lost the fix's findings and gained nothing."""
    after = checker.check_text(before.path, Editable(text).edited(fix.edits))
    allowed = Counter(map(_mistake, before.findings))
    allowed.subtract(map(_mistake, fix.resolves))
    return (
        not after.unreadable
        and Counter(map(_mistake, after.findings)) <= allowed
        # A name that moves to a module which cannot be checked is hidden, not mended.
        and len(after.not_checked) <= len(before.not_checked)
    )


def ignoring(source: Editable, line: int, kind: str) -> Fix | None:
    """The comment that silences a kind of finding, unless the line cannot take one."""
    edit: Edit = source.append(line, f"  # refute: ignore[{kind}]")
    if listed := IGNORE_LIST.search(source.lines[line - 1]):
        edit = source.insert(source.offset(line) + listed.end(), f", {kind}")
    after = Editable(source.edited([edit]))
    in_example = source.lines[line - 1].lstrip().startswith((">>> ", "... "))
    try:
        if ast.dump(after.tree) != ast.dump(source.tree) and not in_example:
            return None
    except Unreadable:
        return None
    return Fix(f"Ignore {kind} on this line", (edit,))
