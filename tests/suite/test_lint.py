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
        ("no-assert", "test_weak", 5),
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
    assert found(project({"test_a.py": text})) == [("no-assert", "test_b", 2)]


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


def test_a_test_that_asserts_nothing_is_reported_unless_it_says_why(project):
    text = """import importlib, hypothesis, pytest
from contextlib import nullcontext as does_not_raise
from shop import total, validate
def test_call(): total([1])
def test_comparison_never_raises(): total([2]) == 3
def test_padded():
    total([3])
    assert True
def test_prints(): print("no errors", total([4]))
def test_empty_list_does_not_crash(): total([])
def test_comment():
    total([5])  # shouldn't raise
def test_docstring():
    "It runs without an error."
    total([6])
def test_idiom():
    with does_not_raise(): total([7])
def test_hash(): hash(total)
def test_refused():
    with pytest.raises(ValueError): validate(-1)
    with pytest.raises(ValueError): total(None)
def test_taken(): validate(1)
def test_imports(): importlib.import_module("shop")
@hypothesis.given(NUMBERS)
def test_fuzzed(items): total(items)
"""
    script = "it('sums', () => { total([1]) })\nit('does not throw', () => { total([]) })"
    smells = lint_suite(project({"test_a.py": text, "z.test.js": script})).smells
    assert {s.test: s.message.split(", so")[0] for s in smells if s.kind == "no-assert"} == {
        "test_call": "it asserts nothing",
        "test_comparison_never_raises": "`total([2]) == 3` lacks its `assert`",
        "test_padded": "`assert True` is always true",
        "test_prints": "it asserts nothing",
        "sums": "it asserts nothing",
    }


def test_a_function_is_tested_if_a_test_reaches_it_through_calls(project):
    files = {
        "shop/cart.py": """from . import prices
from .tax import rate as vat
def checkout(): return _sum() * vat()
def _sum(): return prices.net(KINDS)
def weigh(): pass
KINDS = {"bulk": weigh}
def refund(): return only_for_refunds()
def only_for_refunds(): "Not for checkout."
def main(): pass
if __name__ == "__main__": main()
""",
        "shop/prices.py": "def net(kinds): pass\ndef gross(): pass",
        "shop/tax.py": "def rate(): pass",
        "shop/web.py": "app = App()\n@app.get('/')\ndef home(): pass",
        "shop/admin.py": "site = App()\n@site.get('/')\ndef panel(): pass",
        "a.ts": "import { b as c } from './b'\nexport const a = () => c()",
        "b.ts": "export function b() {}\nexport function idle() {}",
        "c.go": "package c\nfunc Open() { Dial() }\nfunc Dial() {}\nfunc Shut() {}",
        "tests/test_a.py": "def test_a(): assert checkout(app, a, Open) == 1",
    }
    assert {name for _, name, _ in found(project(files))} == {
        *("refund", "only_for_refunds", "main", "gross", "panel", "idle", "Shut")
    }


def test_many_untested_functions_are_summed_up(project, refute):
    many = "".join(f"def f{n}(): pass\n" for n in range(30))
    root = project({"many.py": many, "test_a.py": "def test_a(): assert g() == 1"})
    assert refute("testlint", cwd=root).stdout.startswith(
        "many.py orphan-source no test reaches f0, f1, f2 and 27 more\n"
    )
    assert "many.py:30:5" in refute("testlint", "--fail-on", "all", cwd=root).stdout


def test_a_production_module_may_be_named_like_a_test(project):
    files = {
        "lab/ab_test.py": "def split(n): return n // 2\ndef unused(): pass",
        "lab/speed_test.py": "def test_link(): return len('a')",
        "lab/run.py": "from lab import speed_test",
        "lab/real_test.py": "def test_real(): assert True",
        "tests/test_a.py": "from lab.ab_test import split\ndef test_a(): assert split(2) == 1",
    }
    assert found(project(files)) == [
        ("orphan-source", "unused", 2),
        ("vacuous", "test_real", 1),
        ("orphan-source", "test_link", 1),
    ]


def test_vitest_s_imports_are_read_and_followed(project):
    text = """vi.mock("./a", async (original) => ({ ...(await original<typeof import("./a")>()) }))
it("loads", async () => {
  const { run } = await import("./a")
  const spy = vi.fn()
  run(spy)
  expect(spy).toHaveBeenCalled()
})
it("stays at home", () => { expect(Math.abs(-1)).toBe(1) })
"""
    audit = lint_suite(project({"a.test.ts": text}))
    assert audit.unchecked == ()
    assert [(s.kind, s.test) for s in audit.smells] == [("no-production", "stays at home")]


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
        ({"test_a.py": "def test_a(): f()"}, [], 0, "1 test: 1 no-assert"),
        ({"test_a.py": "def test_a(): f()"}, ["--fail-on", "sleep, weak-assert"], 1, "no-assert"),
        ({"shop.py": SHOP}, [], 2, "no tests found"),
        ({"test_a.py": "def test_a(): f()", "test_b.py": "("}, [], 2, "test_b.py not checked"),
        (FILES, ["shop.py"], 0, "no tests in these paths: 1 orphan-source"),
        (FILES, ["--format", "concise", "-q"], 1, "tests/test_shop.py:4:21: vacuous test_vacuous"),
        (FILES, ["--format", "github"], 1, "::error file=tests/test_shop.py,line=4,"),
        (FILES, ["--format", "github"], 1, "::warning file=shop.py,line=3,"),
        (FILES, ["--fail-on", "vacous"], 2, "no kind 'vacous'"),
        (FILES, ["--fail-on", "weakened"], 2, "needs --base"),
        (FILES, ["--repo", "nowhere"], 2, "nowhere is not a folder"),
    ],
)
def test_exit_status(project, refute, files, words, status, said):
    done = refute("testlint", *words, cwd=project(files))
    assert done.returncode == status
    assert said in done.stdout + done.stderr


def test_a_path_with_nothing_to_judge_is_no_pass(project, refute):
    root = project(FILES)
    for words in (["score", "shop.py"], ["clones", "pyproject.toml"]):
        assert refute(*words, cwd=root).returncode == 2
