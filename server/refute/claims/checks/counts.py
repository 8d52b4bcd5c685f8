"""So many tests or files are said to have been added or changed."""

import ast
import re
import textwrap

from refute.claims import paths
from refute.claims.changed_tests import TEST_START, Test, cite, test_lines, touched_tests
from refute.claims.checks.common import plural, says
from refute.claims.checks.tests import all_dead, no_tests
from refute.claims.claim import Action, Claim
from refute.claims.diff import Diff, whole_files
from refute.claims.results import Ruling, contradicted, corroborated, unverifiable
from refute.syntax.text import Unreadable, parse

# One function may stand for many tests.
TABLE = re.compile(r"\.each\b|\.Run\(|forEach|\bfor [(\w]+.*\b(?:range|of|in)\b")
GENERATES = re.compile(r"subTest|parameterized|params=|pytestmark|generate_tests|\)\nclass ")
# A runner's total also grows where old tests are repeated for each new plugin or file.
UNSEEN_SHARE = 0.05


def counted(claim: Claim, diff: Diff) -> Ruling:
    return (_files if claim.topic == "files" else _tests)(claim, diff)


def _files(claim: Claim, diff: Diff) -> Ruling:
    wanted = {Action.ADD: "added", Action.REMOVE: "deleted"}.get(claim.action)
    changes = [change for change in diff.changes if wanted in (None, change.status)]
    reason = f"{plural(len(changes), 'file')} {wanted or 'changed'}"
    if len(changes) == claim.number:
        return corroborated(reason, whole_files(changes))
    if not wanted and sum(change.status == "modified" for change in changes) == claim.number:
        return unverifiable(f"{reason}, counting new and deleted ones", whole_files(changes))
    sources = [change for change in changes if paths.is_shipped(change.path)]
    # People leave tests, docs and lock files out of such a count, and count one part of a change.
    is_wrong = len(changes) < (claim.number or 0) or (
        not wanted and len(sources) > (claim.number or 0)
    )
    return (contradicted if is_wrong else unverifiable)(reason, whole_files(changes))


def _tests(claim: Claim, diff: Diff) -> Ruling:
    lines, claimed = test_lines(diff), claim.number or 0
    if not lines:
        return no_tests(claim, diff)
    tests = touched_tests(diff)
    if ruling := all_dead(tests, lines, diff):
        return ruling
    new = [test for test in tests if test.is_new]
    starts = [line for line in lines if TEST_START.search(line.text)]
    found, evidence = len(new) or len(starts), cite(new, diff) or starts
    live = [test for test in new if not test.is_dead]
    reason = f"the diff adds {plural(found, 'test')}"
    if claimed == found and len(live) == len(new):
        return corroborated(reason, evidence)
    cases = [_cases(test, claim, diff) for test in tests]
    unread = {line.path for line in lines} - {test.path for test in tests}
    if None in cases or any(not path.endswith(("__init__.py", "conftest.py")) for path in unread):
        return unverifiable(f"{reason}, not counting cases in loops, tables or data", evidence)
    total = sum(filter(None, cases))
    if total > len(tests):
        reason += f", with {plural(total, 'case')}"
    if claimed == total and len(live) == len(tests):
        return corroborated(reason, evidence)
    most = max(total, len(starts))
    if says(claim, "cases?|scenarios?|checks?|assertions?"):
        most = max(most, sum(len(test.judged.effects.assertions) for test in tests))
    is_wrong = claimed > most * (1 + UNSEEN_SHARE)
    return (contradicted if is_wrong else unverifiable)(reason, evidence)


def _cases(test: Test, claim: Claim, diff: Diff) -> int | None:
    """How many tests a runner makes of one function; None if that is not written out."""
    text = diff.new.text(test.path)
    source = _source(test, diff)
    if not test.path.endswith(".py"):
        return None if TABLE.search(source if test.path.endswith(".go") else text) else 1
    loops = says(claim, "cases?|scenarios?") and re.search(r"(?m)^\s*for ", source)
    if loops or GENERATES.search(text):
        return None
    try:
        function = parse(f"if 1:\n{textwrap.indent(source, ' ')}").body[0]
    except Unreadable:
        return None
    total = 1
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("parametrize"):
            rows = node.args[1] if len(node.args) > 1 else None
            if not isinstance(rows, ast.List | ast.Tuple) or ast.Starred in map(type, rows.elts):
                return None
            total *= len(rows.elts)
    return total


def _source(test: Test, diff: Diff) -> str:
    return "\n".join(diff.new.lines(test.path)[test.lines.start - 1 : test.lines.stop - 1])
