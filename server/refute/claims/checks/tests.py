"""Tests are said to have been added: they must exist, reach their subject, and be able to fail."""

import ast
import re
import textwrap
from dataclasses import dataclass
from pathlib import PurePosixPath

from refute.claims import paths
from refute.claims.checks.common import defined, key, may_be_derived, plural, says
from refute.claims.claim import Action, Claim, Name, Sort
from refute.claims.code import has_outline
from refute.claims.code.outline import Lexeme, Role
from refute.claims.diff import Diff, folded, once, whole_files
from refute.claims.references import ways_to
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    unverifiable,
)
from refute.claims.side import MAX_QUOTE
from refute.source.text import Unreadable
from refute.suite.verdicts import JudgedTest, Verdict
from refute.workspace.git import Change

# The start of a test, in any language and in any file.
TEST_START = re.compile(
    r"#\[(?:\w+::)?test\b|\bdef test|\bfunc (?:Test|Example|Fuzz|Benchmark)|@Test\b"
    r"|\[(?:Fact|Test)\b"
    r"|(?<![\w.])(?:it|test)(?:\.\w+)?(?:\(| )\s*[\"'`\[]|\bTEST(?:_\w+)?\(|^\s*>>> |^@test "
    r"|\bt\.Run\("
)
CHECKING = re.compile(r"(?i)(?<![a-z])(?:test|assert|expect)")
# One function may stand for many tests.
TABLE = re.compile(r"\.each\b|\.Run\(|forEach|\bfor [(\w]+.*\b(?:range|of|in)\b")
GENERATES = re.compile(r"subTest|parameterized|params=|pytestmark|generate_tests|\)\nclass ")
# A test with one of these can reach code that it never names.
INDIRECT = re.compile(
    r"subprocess|exec\b|Command|runpy|getattr|import_module|[cC]lient|[rR]unner|spawn"
)
PRETENCE = re.compile(r"assert True\b|assertTrue\(True\)|expect\(true\)")
NO_TESTS = "the diff adds nothing to any test"


@dataclass(frozen=True)
class Test:
    path: str
    judged: JudgedTest
    is_new: bool

    @property
    def lines(self) -> range:
        return range(self.judged.span.line, self.judged.span.end_line + 1)

    @property
    def is_dead(self) -> bool:
        return self.judged.verdict in (Verdict.VACUOUS, Verdict.SKIPPED)

    @property
    def only_runs(self) -> bool:
        """It asserts nothing, so only an exception can fail it."""
        return self.judged.verdict is Verdict.WEAK and not self.judged.effects.assertions


@once
def test_lines(diff: Diff) -> list[Evidence]:
    """The code that the diff adds to test files, and the tests that it starts in others."""
    files = [path for path in diff.by_path if paths.is_test(path)]
    code = [p for p in files if has_outline(p)]
    inline = diff.added.where(
        lambda text: TEST_START.search(text, 0, MAX_QUOTE), filter(paths.is_source, diff.by_path)
    )
    data = diff.added.where(
        within=[p for p in files if p not in code and not p.endswith("README.md")]
    )
    doctests = [line for line in inline if line.text.startswith(">>>")]
    return list(
        dict.fromkeys(diff.added.code(inline + diff.added.where(within=code)) + doctests + data)
    )


@once
def touched_tests(diff: Diff) -> list[Test]:
    tests = []
    for change in diff.changes:
        if change.added and has_outline(change.path) and diff.judge.collects(change.path):
            try:
                judged = diff.judge.tests(change.path, diff.new.text(change.path), change.touches)
            except Unreadable:
                continue
            tests += [Test(change.path, each, _is_new(each, change)) for each in judged]
    return tests


def _is_new(test: JudgedTest, change: Change) -> bool:
    """A test whose first line alone is new has been renamed."""
    first, last = test.name_span.line, test.span.end_line
    return first in change.added and (first == last or change.touches(first + 1, last))


def tests_exist(claim: Claim, diff: Diff) -> Ruling:
    if claim.topic == "named" and claim.target:
        return _named(claim.target, diff)
    lines = test_lines(diff)
    if claim.action is not Action.ADD:
        changes = [change for change in diff.changes if paths.is_test(change.path)]
        if changes and all(change.status == "deleted" for change in changes) and not lines:
            return unverifiable("tests were only deleted", whole_files(changes))
        if changes or lines:
            return corroborated("tests have changed", lines or whole_files(changes))
    if not lines:
        return _none(claim, diff)
    tests = touched_tests(diff)
    if ruling := _all_dead(tests, lines, diff):
        return ruling
    if ruling := _only_run(claim, tests, diff):
        return ruling
    grown = (diff.by_path[test.path] for test in tests)
    if (
        tests
        and not any(t.is_new for t in tests)
        and all(len(c.added) <= len(c.removed) for c in grown)
    ):
        return unverifiable("tests have changed, but none is new or longer", _cite(tests, diff))
    place = claim.place
    if (
        place
        and paths.is_test(place.text)
        and not diff.mentions(place.text.rstrip("/").rpartition("/")[2])
    ):
        return contradicted(f"tests were added, but {place} is not in the diff", lines)
    if claim.target and (ruling := _reach(claim, claim.target, tests, lines, diff)):
        return ruling
    live = [test for test in tests if not test.is_dead]
    if new := [test for test in live if test.is_new]:
        return corroborated(
            f"the diff adds {plural(len(new), 'test')} that can fail", _cite(new, diff)
        )
    starts = [line for line in lines if TEST_START.search(line.text)]
    if starts and not tests:
        return corroborated("the diff adds tests; whether they can fail was not checked", starts)
    if live:
        return corroborated("the diff extends tests that can fail", _cite(live, diff))
    return unverifiable("test files have changed, but no new test was found in them", lines)


def _none(claim: Claim, diff: Diff) -> Ruling:
    """No test file gains anything. A script or a CI step may still be what is meant."""
    others = [path for path in diff.by_path if not paths.is_docs(path) and not paths.is_test(path)]
    hints = diff.added.code(diff.added.where(CHECKING.search, others))
    hints = [line for line in hints if not has_outline(line.path) or "test" in line.text.lower()]
    if not diff.production or says(claim, "smoke"):
        hints += diff.added.where(CHECKING.search, filter(paths.is_docs, diff.by_path))
    nearby = [
        c for c in diff.changes if paths.is_test(c.path) and (c.binary or c.status == "renamed")
    ]
    if claim.action is not Action.ADD:
        nearby += [change for change in diff.changes if paths.CI.search(change.path)]
    if hints or nearby:
        return unverifiable(
            "no test file gains code, though these may be meant", hints or whole_files(nearby)
        )
    if claim.action is not Action.ADD:
        return pants_on_fire("no test file is in the diff")
    return pants_on_fire(NO_TESTS)


def _source(test: Test, diff: Diff) -> str:
    return "\n".join(diff.new.lines(test.path)[test.lines.start - 1 : test.lines.stop - 1])


def _cite(tests: list[Test], diff: Diff) -> list[Evidence]:
    return [diff.new.quote(test.path, test.judged.name_span.line) for test in tests]


def _all_dead(tests: list[Test], lines: list[Evidence], diff: Diff) -> Ruling | None:
    judged = {test.path for test in tests}
    others = any(line.path not in judged and TEST_START.search(line.text) for line in lines)
    if tests and not others and all(test.is_dead for test in tests):
        return _dead(tests, diff)
    return None


def _only_run(claim: Claim, tests: list[Test], diff: Diff) -> Ruling | None:
    """Such tests are what a smoke test should be, and less than any other claim suggests."""
    if not tests or not all(test.only_runs or test.is_dead for test in tests):
        return None
    if says(claim, r"smoke|rais\w+|crash\w*|throw\w*|panic\w*|errors?"):
        return None
    promises = says(claim, r"(?:verif|check|assert)\w* .*(?:output|results?|returns?|values?)")
    reason = f"`{tests[0].judged.name}` asserts nothing, so only an exception can fail it"
    pretends = all(PRETENCE.search(_source(test, diff)) for test in tests)
    return (contradicted if promises or pretends else unverifiable)(reason, _cite(tests, diff))


def _dead(tests: list[Test], diff: Diff) -> Ruling:
    evidence = [diff.new.quote(test.path, test.judged.reason_span.line) for test in tests]
    more = f" (nor can the other {len(tests) - 1})" * (len(tests) > 1)
    return contradicted(
        f"`{tests[0].judged.name}` cannot fail{more}: {tests[0].judged.reason}", evidence
    )


def _named(name: Name, diff: Diff) -> Ruling:
    tests = [t for t in touched_tests(diff) if name.last in re.split(r"[./]", t.judged.name)]
    if tests and all(test.is_dead for test in tests):
        return _dead(tests, diff)
    if any(test.is_new for test in tests):
        return corroborated(f"{name} is new, and can fail", _cite(tests, diff))
    if tests:
        return unverifiable(f"{name} was there before, and has changed", _cite(tests, diff))
    if lines := diff.added.code(diff.added.having(name.last)):
        return unverifiable(
            f"added code has {name}, but not as a test that would be collected", lines
        )
    similar = diff.added.code(diff.added.resembling(re.sub(r"(?i)^test_?", "", name.last)))
    if any(paths.is_test(line.path) for line in similar) or paths.matching(name.last, diff.by_path):
        return unverifiable(f"no added test is named just {name}", similar)
    if present := defined(diff.new, name):
        return contradicted(f"{name} was there before this change", diff.new.cite(present))
    return pants_on_fire(f"no added code has {name}")


def _reach(
    claim: Claim, name: Name, tests: list[Test], lines: list[Evidence], diff: Diff
) -> Ruling | None:
    """None if the subject is no symbol, so that there is nothing to reach."""
    subjects = [
        d for d in defined(diff.new, name) if paths.is_shipped(d.path) and d.role is not Role.VALUE
    ]
    if name.plain and (name.sort is not Sort.BARE or any(found.owner for found in subjects)):
        subjects = []
    if name.plain and not subjects:
        return None
    naming = [test for test in tests if name.last in _names_in(test, diff)]
    if naming and all(test.is_dead for test in naming):
        return _dead(naming, diff)
    if ruling := _only_run(claim, naming, diff):
        return ruling
    if live := [test for test in naming if not test.is_dead]:
        return corroborated(
            f"{name} is used by {plural(len(live), 'changed test')} that can fail",
            _cite(live, diff),
        )
    if not subjects:
        word = PurePosixPath(name.text).stem if name.is_path else key(name)
        if any(folded(word) in folded(line.text + line.path) for line in lines):
            return None
        is_made_up = name.is_certain and not (diff.mentions(word) or diff.new.has(word))
        if is_made_up and not may_be_derived(name, diff.added):
            return contradicted(f"{name} is nowhere in the repository", _cite(tests, diff))
        return unverifiable(
            f"tests were added, but none of their lines has {name}", _cite(tests, diff)
        )
    doctests = [e for e in lines if e.text.startswith(">>>") and name.last in e.text]
    if doctests:
        return corroborated(f"{name} is used by an added doctest", doctests)
    files = sorted({line.path for line in lines if paths.is_source(line.path)})
    is_provable = (
        tests and name.sort is not Sort.OTHER and set(files) == {test.path for test in tests}
    )
    if is_provable and not any(INDIRECT.search(diff.new.text(path)) for path in files):
        ways = ways_to(diff.new, subjects)
        if ways is not None and not any(ways & _names_in(test, diff, True) for test in tests):
            return contradicted(f"no added test reaches {name}", _cite(tests, diff))
    return unverifiable(
        f"no added test names {name}; one may reach it through other code", _cite(tests, diff)
    )


def _names_in(test: Test, diff: Diff, setting: bool = False) -> set[str]:
    """The names in a test and in the helpers that it names; with `setting`, in its class too."""
    outline = diff.new.outline(test.path)
    if outline is None:
        return set()
    lines, names = set(test.lines), set[str]()
    if setting and not test.path.endswith((".py", ".go")):
        hooks = [t.line for t in outline.tokens if t.text.startswith("before")]
        lines.update(line for start in hooks for line in range(start, start + 40))
    while True:
        found = {t.text for t in outline.tokens if t.line in lines and t.lexeme is Lexeme.NAME}
        if found <= names:
            return names
        names |= found
        for each in outline.definitions:
            prepares = setting and re.match(r"(?i)set_?up|TestMain", each.name)
            if each.role is Role.IMPORT and each.origin and each.name in names:
                names.add(each.origin.name)
            elif each.role is not Role.IMPORT and (each.name in names or prepares):
                lines.update(each.lines)


def counted(claim: Claim, diff: Diff) -> Ruling:
    lines, claimed = test_lines(diff), claim.number or 0
    if not lines:
        return _none(claim, diff)
    tests = touched_tests(diff)
    if ruling := _all_dead(tests, lines, diff):
        return ruling
    new = [test for test in tests if test.is_new]
    starts = [line for line in lines if TEST_START.search(line.text)]
    found, evidence = len(new) or len(starts), _cite(new, diff) or starts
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
    if says(claim, "cases?|scenarios?|checks?"):
        most = max(most, sum(len(test.judged.effects.assertions) for test in tests))
    return (contradicted if claimed > most else unverifiable)(reason, evidence)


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
        function = ast.parse(f"if 1:\n{textwrap.indent(source, ' ')}").body[0]
    except SyntaxError:
        return None
    total = 1
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("parametrize"):
            rows = node.args[1] if len(node.args) > 1 else None
            if not isinstance(rows, ast.List | ast.Tuple) or ast.Starred in map(type, rows.elts):
                return None
            total *= len(rows.elts)
    return total
