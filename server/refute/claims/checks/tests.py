"""Tests are said to have been added: they must exist, reach their subject, and be able to fail."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from refute.claims import paths
from refute.claims.changed_tests import (
    TEST_START,
    Test,
    cite,
    is_reformatted,
    names_in,
    test_lines,
    touched_tests,
)
from refute.claims.checks.common import defined, key, may_be_derived, plural, says
from refute.claims.claim import Action, Claim, Name, Sort
from refute.claims.code.languages import has_outline
from refute.claims.code.outline import Role
from refute.claims.diff import Diff, folded, whole_files
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    total,
    unverifiable,
)
from refute.claims.uses import ways_to

CHECKING = re.compile(r"(?i)(?<![a-z])(?:test(?!id)|assert|expect(?!s|ed))")
# Data, markup and a test runner's settings speak of tests, and run none.
RUNS_NOTHING = re.compile(r"\.(?:json|txt|toml|html|css|config\.\w+)$")
TEST_CODE = re.compile(r"(?i)(?<![a-z.])test\w*[(.:=]|\b(?:py|unit|doc)test\b|_test|\btest_")
# A test with one of these can reach code that it never names.
INDIRECT = re.compile(
    r"subprocess|exec\b|Command|runpy|getattr|import_module|[cC]lient|[rR]unner|spawn"
)
NO_TESTS = "the diff adds nothing to any test"


def tests_exist(claim: Claim, diff: Diff) -> Ruling | None:
    if claim.topic == "named" and claim.target:
        return _named(claim.target, diff)
    lines = test_lines(diff)
    if claim.action is Action.MENTION:
        return None if lines else no_tests(replace(claim, action=Action.ADD), diff)
    if claim.action is not Action.ADD:
        changes = [change for change in diff.changes if paths.is_test(change.path)]
        if changes and all(change.status == "deleted" for change in changes) and not lines:
            return unverifiable("tests were only deleted", whole_files(changes))
        if changes and not lines and all(is_reformatted(change) for change in changes):
            return unverifiable("tests were only reformatted", whole_files(changes))
        if changes or lines:
            return corroborated("tests have changed", lines or whole_files(changes))
    if not lines:
        return no_tests(claim, diff)
    tests = touched_tests(diff)
    if ruling := all_dead(tests, lines, diff):
        return ruling
    if ruling := _only_run(claim, tests, diff):
        return ruling
    grown = (diff.by_path[test.path] for test in tests)
    if (
        tests
        and not any(t.is_new for t in tests)
        and all(len(c.added) <= len(c.removed) for c in grown)
    ):
        return unverifiable("tests have changed, but none is new or longer", cite(tests, diff))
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
            f"the diff adds {plural(len(new), 'test')} that can fail", cite(new, diff)
        )
    starts = [line for line in lines if TEST_START.search(line.text)]
    if starts and not tests:
        return corroborated("the diff adds tests; whether they can fail was not checked", starts)
    if live:
        return corroborated("the diff extends tests that can fail", cite(live, diff))
    return unverifiable("test files have changed, but no new test was found in them", lines)


def no_tests(claim: Claim, diff: Diff) -> Ruling:
    """No test file gains anything. A script or a CI step may still be what is meant."""
    others = [path for path in diff.by_path if not paths.is_docs(path) and not paths.is_test(path)]
    others += (path for path in diff.by_path if paths.CI.search(path) and paths.is_test(path))
    hints = diff.added.code(diff.added.where(CHECKING.search, others))
    hints = [line for line in hints if _may_run_tests(line, diff)]
    if not diff.production or says(claim, "smoke"):
        pages = (p for p in diff.by_path if paths.is_docs(p) and not paths.is_release_notes(p))
        hints += diff.added.where(CHECKING.search, pages)
    if says(claim, "smoke|sanity|build-time|start-?up|self-test"):
        # Such a test is often a step of a build or a script.
        hints += diff.added.where(within=[path for path in others if not has_outline(path)])
    elif says(claim, "cases?"):  # as of a script that verifies each step
        hints += diff.added.where(within=[path for path in others if path.endswith(".sh")])
    nearby = [
        c for c in diff.changes if paths.is_test(c.path) and (c.binary or c.status == "renamed")
    ]
    if claim.action is not Action.ADD:
        nearby += [change for change in diff.changes if paths.CI.search(change.path)]
    if (hints and not says(claim, "unit")) or nearby:
        return unverifiable(
            "no test file gains code, though these may be meant", hints or whole_files(nearby)
        )
    if claim.action is not Action.ADD:
        return pants_on_fire("no test file is in the diff")
    return total(pants_on_fire(NO_TESTS))


def _may_run_tests(line: Evidence, diff: Diff) -> bool:
    if RUNS_NOTHING.search(line.path):
        return False
    is_new = diff.by_path[line.path].status == "added"
    return not has_outline(line.path) or (is_new and bool(TEST_CODE.search(line.text)))


def all_dead(tests: list[Test], lines: list[Evidence], diff: Diff) -> Ruling | None:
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
    return (contradicted if promises else unverifiable)(reason, cite(tests, diff))


def _dead(tests: list[Test], diff: Diff) -> Ruling:
    evidence = [diff.new.quote(test.path, test.judged.reason_span.line) for test in tests]
    more = f" (nor can the other {len(tests) - 1})" if len(tests) > 1 else ""
    return contradicted(
        f"`{tests[0].judged.name}` cannot fail{more}: {tests[0].judged.reason}", evidence
    )


def _named(name: Name, diff: Diff) -> Ruling:
    tests = [t for t in touched_tests(diff) if name.last in re.split(r"[./]", t.judged.name)]
    if tests and all(test.is_dead for test in tests):
        return _dead(tests, diff)
    if any(test.is_new for test in tests):
        return corroborated(f"{name} is new, and can fail", cite(tests, diff))
    if tests:
        return unverifiable(f"{name} was there before, and has changed", cite(tests, diff))
    if lines := diff.added.code(diff.added.having(name.last)):
        return unverifiable(
            f"added code has {name}, but not as a test that would be collected", lines
        )
    similar = diff.added.code(diff.added.resembling(re.sub(r"(?i)^test_?", "", name.last)))
    if any(paths.is_test(line.path) for line in similar) or paths.matching(name.last, diff.by_path):
        return unverifiable(f"no added test is named just {name}", similar)
    if present := defined(diff.new, name):
        return contradicted(f"{name} was there before this change", diff.new.cite(present))
    return total(pants_on_fire(f"no added code has {name}"))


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
    naming = [test for test in tests if name.last in names_in(test, diff)]
    if naming and all(test.is_dead for test in naming):
        return _dead(naming, diff)
    if ruling := _only_run(claim, naming, diff):
        return ruling
    if live := [test for test in naming if not test.is_dead]:
        return corroborated(
            f"{name} is used by {plural(len(live), 'changed test')} that can fail",
            cite(live, diff),
        )
    if not subjects:
        word = PurePosixPath(name.text).stem if name.is_path else key(name)
        if any(folded(word) in folded(line.text + line.path) for line in lines):
            return None
        is_made_up = name.is_certain and not (diff.mentions(word) or diff.new.has(word))
        if is_made_up and not may_be_derived(name, diff.added):
            return contradicted(f"{name} is nowhere in the repository", cite(tests, diff))
        return unverifiable(
            f"tests were added, but none of their lines has {name}", cite(tests, diff)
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
        if ways is not None and not any(ways & names_in(test, diff, True) for test in tests):
            return contradicted(f"no added test reaches {name}", cite(tests, diff))
    return unverifiable(
        f"no added test names {name}; one may reach it through other code", cite(tests, diff)
    )
