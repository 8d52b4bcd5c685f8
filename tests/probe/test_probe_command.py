"""`refute probe`, as a user runs it."""

import json

import pytest

FIRST = "def first(xs: list[int]) -> int:\n    return xs[0]\n"
DOUBLE = "def double(n: int) -> int:\n    return 2 * n\n"


@pytest.fixture
def probe(refute):
    return lambda *words, cwd: refute("probe", "--timeout", 120, *words, cwd=cwd)


def test_json_is_the_same_for_the_same_seed_and_nothing_is_written(project, probe):
    root = project({"a.py": FIRST + DOUBLE, "empty.py": ""})
    done, again, other = (probe("--json", "--seed", n, cwd=root) for n in (7, 7, 8))
    assert (done.returncode, done.stdout) == (1, again.stdout)
    report = json.loads(done.stdout)["a.py"]
    (finding,) = report["findings"]
    assert [finding[key] for key in ("kind", "line", "function", "repro")] == [
        *("CRASH", 2, "first", "first([])")
    ]
    assert [each["status"] for each in report["functions"]] == ["VIOLATED", "OK"]
    assert report["functions"] != json.loads(other.stdout)["a.py"]["functions"]
    assert sorted(path.name for path in root.iterdir()) == ["a.py", "empty.py", "pyproject.toml"]


def test_the_terminal_shows_the_repro_and_what_was_not_probed(project, probe):
    done = probe(cwd=project({"a.py": FIRST + "def odd(x: memoryview):\n    return x\n"}))
    assert "a.py:2:12 CRASH `first([])` raises IndexError: list index out of range" in done.stdout
    assert "repro: first([])" in done.stdout
    assert "SKIPPED   odd" in done.stdout
    assert done.stdout.endswith("1 finding in 1 function; 1 not probed.\n")
    line = probe("--format", "concise", "-q", cwd=project({})).stdout
    assert line.startswith("a.py:2:12: CRASH") and line.endswith("[repro: first([])]\n")


def test_a_clean_run_says_whether_any_promise_was_tested(project, probe):
    root = project({"a.py": DOUBLE})
    assert "No promise was tested: only crashes, hangs" in probe("a.py", cwd=root).stdout
    said = probe("a.py", "--property", "within-bounds=..9999", cwd=root).stdout
    assert "Promises were tested in 1 function." in said


def test_exit_status(project, probe):
    root = project({"a.py": FIRST + DOUBLE, "b.py": "def (", "c.py": f"1 / 0\n{DOUBLE}"})
    assert probe("a.py", "--function", "double", cwd=root).returncode == 0
    for arguments, said in [
        (["b.py"], "syntax error on line 1"),
        (["c.py", "--quiet"], "importing the module raised ZeroDivisionError"),
        (["a.py", "c.py", "--function", "frist"], "did you mean `first`?"),
    ]:
        done = probe(*arguments, cwd=root)
        assert done.returncode == 2
        assert said in done.stdout + done.stderr
