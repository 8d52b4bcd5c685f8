import json

import pytest

from refute.finding import RefuteError
from refute.suite.mutation import Options, mutate
from refute.suite.score import BASELINE_FILE, score_suite

FILES = {
    "shop.py": "def total(items): pass\ndef refund(order): pass",
    "test_shop.py": """from shop import total
def test_a(): assert total([1]) == 1
def test_b(): assert total([1]) == 1
def test_c(): total([2])
def test_d(): assert True
def test_e(): assert sorted(range(2)) == [0, 1]
""",
}


def test_every_deduction_is_counted(project, refute):
    report = json.loads(refute("score", "--json", cwd=project(FILES)).stdout)
    assert {entry["kind"]: entry["points"] for entry in report["deductions"]} == {
        "vacuous": 8,
        "orphan-source": 15,
        "duplicate": 3,
        "no-assert": 2,
        "weak-assert": 0,
        "no-production": 1,
    }
    assert (report["score"], report["band"]) == (71, "B")
    assert report["breakdown"]["coverage_by_reference"] == 0.5


def test_no_tests_score_nothing(project):
    score = score_suite(project({"shop.py": "x = 1"}))
    assert (score.value, score.band) == (0, "D")


def test_the_minimum(project, refute):
    root = project(FILES)
    assert [refute("score", "--min", n, cwd=root).returncode for n in (71, 72)] == [0, 1]


def test_the_baseline_is_a_ratchet(project, refute):
    root = project(FILES)
    assert refute("score", "--save-baseline", cwd=root).returncode == 0
    assert score_suite(root).regressions == []
    project({"test_more.py": "def test_f(): pass"})
    worse = refute("score", cwd=root)
    assert worse.returncode == 1
    assert "vacuous: 1 → 2" in worse.stdout
    assert refute("score", "--ignore-baseline", cwd=root).returncode == 0


def test_a_baseline_of_format_1_keeps_opening(project):
    stored = '\ufeff{"version": 1, "score": 90, "counts": {"vacuous": 0, "unheard-of": 1}}\r\n'
    root = project({**FILES, BASELINE_FILE: stored})
    assert score_suite(root).regressions == ["vacuous: 0 → 1", "score: 90 → 71"]


def test_a_baseline_from_before_no_assert_holds_an_unchanged_project_and_no_worse_one(project):
    counts = {"vacuous": 1, "weak-assert": 1, "duplicate": 1, "orphan-source": 1}
    stored = json.dumps({"version": 1, "score": 71, "counts": counts})
    root = project({**FILES, BASELINE_FILE: stored, "ab_test.py": "def split(): pass"})
    assert score_suite(root).regressions == []
    project({"test_more.py": "def test_f(): total([3])"})
    assert score_suite(root).regressions == ["weak-assert: 1 → 2"]


def test_the_last_mutation_result_stands_beside_the_score(project, interpreter, refute):
    test = "from shop import big\ndef test_big(): assert big(9)"
    root = project({"shop.py": "def big(n):\n    return n > 1", "test_shop.py": test})
    assert "`refute mutate` measures that" in refute("score", cwd=root).stdout
    mutate(root, options=Options(interpreter, jobs=1))
    said = "the tests last noticed 1 of 3 mutants (33%) in shop.py"
    assert f"Mutation: {said}." in refute("score", cwd=root).stdout
    project({"test_shop.py": test + " is True"})
    assert score_suite(root).audit.last_mutation.stale


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ("[]", "does not hold"),
        ('{"version": 1, "score": 9, "counts": {"vacuous": "1"}}', "does not hold"),
        ('{"version": 2}', "a later refute"),
    ],
)
def test_a_damaged_baseline_is_not_a_pass(project, stored, said):
    with pytest.raises(RefuteError, match=said):
        score_suite(project({**FILES, BASELINE_FILE: stored}))


def test_no_baseline_is_saved_from_part_of_a_suite(project, refute):
    root = project({**FILES, "test_broken.py": "("})
    assert refute("score", "--save-baseline", cwd=root).returncode == 2
    assert not (root / BASELINE_FILE).exists()
