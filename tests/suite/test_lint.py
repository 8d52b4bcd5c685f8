import json

import pytest

from refute.suite.lint import lint_suite
from refute.suite.smells import file_smells

SHOP = """
def total(items): return sum(items)
def refund(order): return -order
def _private(): pass
"""
TESTS = """import time
from shop import total
def test_sound(): assert total([1]) == 1
def test_vacuous(): assert True
def test_weak(): total([1])
def test_again(): assert total([1]) == 1
def test_library(): assert time.gmtime(0).tm_year == 1970
def test_slow():
    time.sleep(1)
    assert total([2]) == 2
def test_half_dead():
    assert total([3]) == 3
    assert (total([4]) == 5, "wrong")
"""
FILES = {"shop.py": SHOP, "tests/test_shop.py": TESTS}


def found(root, base=None):
    return [(smell.kind, smell.test, smell.span.line) for smell in lint_suite(root, base).smells]


def test_each_smell_is_found_on_its_line(project):
    assert found(project(FILES)) == [
        ("orphan-source", "refund", 3),
        ("vacuous", "test_vacuous", 4),
        ("weak-assert", "test_weak", 5),
        ("duplicate", "test_again", 6),
        ("no-production", "test_library", 7),
        ("sleep", "test_slow", 9),
        ("weak-assert", "test_half_dead", 13),
    ]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_endings_and_a_byte_order_mark_change_nothing(project, newline):
    clean = found(project(FILES))
    saved = {path: "\ufeff" + text.replace("\n", newline) for path, text in FILES.items()}
    assert found(project(saved)) == clean


def test_unsaved_text_is_judged_with_the_helpers_on_disk(project):
    root = project({"tests/tools.py": "def same(a, b):\n    assert a == b"})
    text = "from tools import same\ndef test_a(): same(f(), 1)\ndef test_b(): assert 1"
    [smell] = file_smells(root, root / "tests/test_new.py", text)
    assert (smell.kind, smell.test, smell.span.line) == ("vacuous", "test_b", 3)
    assert file_smells(root, root / "shop.py", "def test_b(: not even parsed") == []


def test_a_comment_silences_the_kind_that_it_names(project):
    text = """def test_a(): pass  # refute: ignore
def test_b():
    f()  # refute: ignore[vacuous]
def test_c():  # refute: ignore[sleep, weak-assert]
    g()
"""
    assert found(project({"test_a.py": text})) == [("weak-assert", "test_b", 2)]


def test_what_only_looks_like_a_smell(project):
    text = """import unittest, shop
class Sums(unittest.TestCase):
    def assertTotal(self, n): self.assertEqual(shop.total([n]), n)
    def test_through_own_assertion(self): self.assertTotal(1)
class TestBase:
    def make(self): raise NotImplementedError
    def test_filled_in_by_an_heir(self): assert self.make().size == 0
class TestCart(TestBase):
    def make(self): return shop.Cart()
def test_error_raised_on_purpose():
    try:
        raise Exception("earlier")
    except Exception:
        pass
    assert shop.last_error() is None
"""
    audit = lint_suite(project({"test_a.py": text, "tests/sample.js": "print not_javascript"}))
    assert (audit.tests_total, audit.smells, audit.unchecked) == (3, (), ())


def test_the_same_code_under_other_fixtures_is_no_duplicate(project):
    test = "def test_a(cart): assert cart.size == 1"
    fixture = "import pytest\n@pytest.fixture\ndef cart(): return make()"
    files = {"a/test_a.py": test, "a/conftest.py": fixture, "b/conftest.py": fixture}
    assert found(project({**files, "b/test_b.py": test})) == []
    assert found(project({"a/test_c.py": test})) == [("duplicate", "test_a", 1)]


def test_public_symbols_of_each_language(project):
    root = project(
        {
            "listed.py": "__all__ = ['shown']\ndef shown(): pass\ndef hidden(): pass",
            "a.ts": "export function f() {}\nexport const g = () => 1, n = 2\nfunction h() {}",
            "a.go": "package a\nfunc Open() {}\nfunc shut() {}",
            "docs/conf.py": "def setup(app): pass",
            "a.test.ts": "it('works', () => { expect(g()).toBe(1) })",
        }
    )
    assert [name for _, name, _ in found(root)] == ["Open", "f", "shown"]


BEFORE = """import pytest
from shop import total
def test_removed(): assert total([1, 1]) == 2
def test_trimmed():
    assert total([1]) == 1
    assert total([2]) == 2
def test_skipped(): assert total([3]) == 3
def test_excused(): assert total([4]) == 4
def test_loosened(): assert total([5]) == 5
def test_old_name(): assert total([6]) == 6
def test_moved(): assert total([7]) == 7
def test_padding(): assert True
"""
AFTER = """import pytest
from shop import total
def test_trimmed():
    assert total([1]) == 1
@pytest.mark.skip
def test_skipped(): assert total([3]) == 3
@pytest.mark.xfail
def test_excused(): assert total([4]) == 4
def test_loosened(): assert total([5]) is not None
def test_new_name(): assert total([6]) == 6
"""


@pytest.mark.parametrize("folder", ["", "service/"])
def test_weakened_tests_but_not_renamed_or_moved_ones(project, commit, folder):
    gone = "def test_gone(): assert f() == 1"
    root = project({f"{folder}test_a.py": BEFORE, f"{folder}test_gone.py": gone})
    commit(root)
    moved = "from shop import total\ndef test_moved(): assert total([7]) == 7"
    project({f"{folder}test_a.py": AFTER, f"{folder}test_b.py": moved})
    (root / folder / "test_gone.py").unlink()
    smells = lint_suite(root / folder, "main").smells
    assert {s.test: s.message.partition(":")[0] for s in smells if s.kind == "weakened"} == {
        "test_removed": "it was removed",
        "test_gone": "it was removed",
        "test_trimmed": "its assertions went from 2 to 1",
        "test_skipped": "it is now always skipped",
        "test_excused": "a skip or an expected failure was added",
        "test_loosened": "it now checks less",
    }


def test_tests_that_no_longer_parse_are_not_called_removed(project, commit):
    commit(project({"test_a.py": BEFORE}))
    audit = lint_suite(project({"test_a.py": BEFORE + "("}), "main")
    assert (audit.smells, audit.missed_tests) == ((), True)


def test_json_is_all_that_is_printed(project, refute):
    done = refute("testlint", "--repo", project(FILES), "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    assert [report[k] for k in ("tests_total", "public_functions", "covered_functions")] == [
        7,
        2,
        1,
    ]
    assert report["issues"][1] == {
        "kind": "vacuous",
        "path": "tests/test_shop.py",
        "line": 4,
        "column": 21,
        "end_line": 4,
        "end_column": 32,
        "test": "test_vacuous",
        "message": "`assert True` is always true",
    }


@pytest.mark.parametrize(
    ("files", "words", "status", "said"),
    [
        (FILES, ["--fail-on", "none"], 0, "test_shop.py:4:21 vacuous test_vacuous"),
        ({"test_a.py": "def test_a(): f()"}, [], 0, "1 test: 1 weak-assert"),
        ({"test_a.py": "def test_a(): f()"}, ["--fail-on", "sleep, weak-assert"], 1, "weak-assert"),
        ({"shop.py": SHOP}, [], 2, "no tests found"),
        ({"test_a.py": "def test_a(): f()", "test_b.py": "("}, [], 2, "test_b.py not checked"),
        (FILES, ["--fail-on", "vacous"], 2, "no kind 'vacous'"),
        (FILES, ["--fail-on", "weakened"], 2, "needs --base"),
        (FILES, ["--repo", "nowhere"], 2, "nowhere is not a folder"),
    ],
)
def test_exit_status(project, refute, files, words, status, said):
    done = refute("testlint", *words, cwd=project(files))
    assert done.returncode == status
    assert said in done.stdout + done.stderr
