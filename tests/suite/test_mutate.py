"""A line that ends in `# survives` or `# hangs` says so of its mutants; the others are killed."""

import json
import os
import shutil
import subprocess
import sys
import threading
from importlib.metadata import distribution

import pytest

from processes_support import has_file, wait_until
from refute.finding import RefuteError
from refute.suite.files import Cancelled
from refute.suite.mutation import Options, mutate

SHOP = """import functools
RATE = 2
UNUSED = 5  # survives
def price(n, extra=0):
    return n * RATE + extra
def logged(n):
    note = n + 1  # survives
    return n
def never(n):
    return n  # survives
def count_down(n):
    while n:
        n -= ONE  # hangs
ONE = len("1")
def scaler(by):
    return lambda n: n * by
triple = scaler(3)
@functools.cache
def decorated():
    return 7
_kept = []
def remembered():
    if not _kept:
        _kept.append(8)
    return _kept
def for_fixture():
    return 9
def in_subprocess():
    return 10
def in_fork():
    return 11
def clean(path):
    if path.name == "scratch":
        path.unlink()
"""
TESTS = """import os, pathlib, subprocess, sys, pytest, shop
def test_clean():
    shop.clean(pathlib.Path("data.txt"))
    assert pathlib.Path("data.txt").exists()
def test_data():
    assert shop.logged(pathlib.Path("data.txt").stat().st_size) == 4
def test_price(): assert (shop.price(3), shop.price(3, 1), shop.triple(2)) == (6, 7, 6)
def test_count_down(): shop.count_down(2)
def test_fills_the_caches(): shop.decorated(), shop.remembered()
def test_reads_the_caches(): assert (shop.decorated(), shop.remembered()) == (7, [8])
@pytest.fixture(scope="module")
def shared(): return shop.for_fixture()
def test_first_user(shared): pass
def test_middle_user(shared): assert shared == 9
def test_last_user(shared): pass
def test_subprocess():
    code = "import shop; assert shop.in_subprocess() == 10"
    subprocess.run([sys.executable, "-c", code], check=True)
def test_fork():
    if not (child := os.fork()):
        os._exit(shop.in_fork() != 11)
    assert os.waitpid(child, 0)[1] == 0
"""
SMALL = {
    "shop.py": "def add(a, b):\n    c = a + b\n    d = a * b  # survives\n    return c\n",
    "tests/test_shop.py": "import shop\ndef test_add(): assert shop.add(1, 2) == 3",
}


def assert_as_marked(mutation):
    assert mutation.outcomes
    marks = {"# survives": "survived", "# hangs": "timeout"}
    for outcome in mutation.outcomes:
        line = outcome.mutant.before[0]
        expected = next((marks[mark] for mark in marks if line.endswith(mark)), "killed")
        assert outcome.status == expected, (line, outcome.message)


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def test_no_way_of_depending_on_code_is_missed(project, interpreter):
    root = project({"shop.py": SHOP, "test_shop.py": TESTS, "data.txt": "data"})
    before = contents(root)
    mutation = mutate(root, options=Options(interpreter))
    assert_as_marked(mutation)
    assert mutation.notes == ()
    assert all(o.killed_by for o in mutation.outcomes if o.status != "survived")
    assert contents(root) == before


def test_only_the_tests_that_reach_a_mutant_decide_it(project, interpreter):
    other = "import shop\ndef test_other(): assert shop.__name__ == 'shop'"
    seen = []
    root = project({**SMALL, "tests/test_a.py": other})
    mutation = mutate(root, [root / "shop.py"], Options(interpreter), lambda *at: seen.append(at))
    assert [(o.killed_by, o.tests_reaching) for o in mutation.outcomes] == [
        ("tests/test_shop.py::test_add", 1),
        ("", 1),
        ("tests/test_shop.py::test_add", 1),
    ]
    assert seen[-1] == (3, 3)


def test_tests_that_depend_on_their_order_neither_kill_nor_spare_wrongly(project, interpreter):
    shop = "state = {}\ndef prepare():\n    state['n'] = 1\ndef use():\n    x = 2  # survives\n"
    tests = """import shop
def test_first(): shop.prepare()
def test_second():
    shop.use()
    assert shop.state["n"] == 1
"""
    root = project({"shop.py": shop, "test_shop.py": tests})
    assert_as_marked(mutate(root, options=Options(interpreter)))


def test_a_file_that_no_test_imports_survives_whatever_its_name(project, interpreter):
    # pytest itself runs a `config/__init__.py`.
    root = project({**SMALL, "app/__init__.py": "", "app/config/__init__.py": "A = 1  # survives"})
    assert_as_marked(mutate(root, options=Options(interpreter)))


def test_a_script_that_tests_run_without_importing_it(project, interpreter):
    script = "def size():\n    return 3\nUNUSED = 1  # survives"
    tests = "import runpy\ndef test_it(): assert runpy.run_path('script.py')['size']() == 3"
    root = project({"script.py": script, "test_it.py": tests})
    assert_as_marked(mutate(root, options=Options(interpreter)))


def test_the_newest_python(project, tool, make_environment, tmp_path):
    newest = make_environment(tmp_path / "newest", tool("python3.14"))
    mutation = mutate(project(SMALL), options=Options(newest))
    assert_as_marked(mutation)
    assert [outcome.tests_reaching for outcome in mutation.outcomes] == [1, 1, 1]


def test_unittest_in_an_environment_without_pytest(project, other_python, refute):
    tests = """import unittest, shop
class Shop(unittest.TestCase):
    def test_add(self): self.assertEqual(shop.add(1, 2), 3)
"""
    root = project({**SMALL, "tests/test_shop.py": tests})
    done = refute("mutiny", "--python", other_python, "--json", "--fail-on-survived", cwd=root)
    report = json.loads(done.stdout)
    assert (done.returncode, report["score"]) == (1, pytest.approx(2 / 3))
    assert [(r["path"], r["line"], r["mutation"], r["status"]) for r in report["results"]] == [
        ("shop.py", 2, "`+` → `-`", "killed"),
        ("shop.py", 3, "`*` → `/`", "survived"),
        ("shop.py", 4, "return value dropped", "killed"),
    ]


HOOK = """import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, {file!r})
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("install", ["path", "hook", "copied"])
def test_the_copy_is_imported_however_the_project_is_installed(project, make_environment, install):
    folder = "code/other_name" if install == "hook" else "code/shop"
    tests = SMALL["tests/test_shop.py"]
    root = project({f"{folder}/__init__.py": SMALL["shop.py"], "tests/test_shop.py": tests})
    site = make_environment(root / ".venv").site_paths[0]
    if install == "copied":
        shutil.copytree(root / folder, site / "shop")
    else:
        (site / "hook.py").write_text(HOOK.format(file=str(root / folder / "__init__.py")))
        (site / "shop.pth").write_text("import hook" if install == "hook" else str(root / "code"))
    assert_as_marked(mutate(root))


def test_a_project_that_pytest_itself_imports(project, interpreter):
    tests = "import iniconfig\ndef test_it(): assert iniconfig.extra.SIZE == 3"
    root = project({"test_it.py": tests})
    shutil.copytree(distribution("iniconfig").locate_file("iniconfig"), root / "iniconfig")
    with (root / "iniconfig/__init__.py").open("a") as file:
        file.write("\nfrom . import extra\n")
    project({"iniconfig/extra.py": "SIZE = 3\nOTHER = 4  # survives"})
    assert_as_marked(mutate(root, [root / "iniconfig/extra.py"], Options(interpreter)))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("python -c 'print(\"broken\"); exit(1)'", "(?s)must pass before.*status 1.*broken"),
        ("no-such-program", "must pass before"),
        ("python -c pass", "without running any of the project's code"),
        ("python -c 'import runpy; runpy.run_path(\"{root}/shop.py\")'", "not the copy of shop.py"),
        ("pytest && echo", "not given to a shell"),
        ("pytest 'a", "no closing quotation"),
        (" ", "is empty"),
    ],
)
def test_a_command_that_could_prove_nothing_is_refused(project, interpreter, command, said):
    root = project(SMALL)
    with pytest.raises(RefuteError, match=said):
        mutate(root, options=Options(interpreter, command.format(root=root)))


def test_only_changed_lines_in_the_encoding_of_their_file(project, commit, interpreter):
    shop = "# coding: latin-1\r\nA = 1\r\nB = ('é', 2)\r\n"
    commit(project({"shop.py": shop.encode("latin-1")}))
    root = project({"shop.py": shop.replace("2)", "3)  # survives").encode("latin-1")})
    command = "NAME=é python -c 'import os, shop; assert shop.B[0] == os.environ[\"NAME\"]'"
    mutation = mutate(root, options=Options(interpreter, command, base="main"))
    assert_as_marked(mutation)
    assert [outcome.mutant.description for outcome in mutation.outcomes] == ["`3` → `4`"]


# Passes unmutated. On a mutant it leaves word in its copy, and waits to be stopped.
STALLS = """python -c 'import shop, time
if shop.add(1, 2) != 3: open("stalled", "w"), time.sleep(300)'"""


def test_cancelling_leaves_nothing_behind(project, interpreter, tmp_path, monkeypatch):
    scratch, cancel = tmp_path / "scratch", threading.Event()
    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))

    def cancel_once_stalled(*_):
        if has_file(scratch, "stalled"):
            cancel.set()

    with pytest.raises(Cancelled):
        mutate(project(SMALL), (), Options(interpreter, STALLS, 300), cancel_once_stalled, cancel)
    assert list(scratch.iterdir()) == []


def test_being_killed_leaves_the_tree_untouched(project, interpreter, tmp_path):
    root, scratch = project(SMALL), tmp_path / "scratch"
    scratch.mkdir()
    before = contents(root)
    words = ["mutate", "--python", interpreter.executable, "--test-cmd", STALLS, "--timeout", "300"]
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "refute", *words], cwd=root, env=environment
    ) as run:
        try:
            wait_until(lambda: has_file(scratch, "stalled"))
        finally:
            run.kill()
    assert contents(root) == before
