"""What is kept, in memory or on disk, always equals a fresh run."""

import contextlib
import json
import random
import shutil
import threading
from pathlib import Path

import pytest

from refute.environment.installed import Installed
from refute.environment.oracle import StillWorking
from refute.project.cache import cache_folder
from refute.session.session import Checker
from refute.session.warm_up import STUBS, warm_up
from refute.syntax.tables import without_tables

FIXTURES = Path(__file__).parents[2] / "fixtures" / "names"
LINES = ["import os; os.nope()", "x = [1]; x.push(2)", "return 'a'", "self.size = 1", "pass", "("]
LINES += ["yield 1", "# a remark", "", "global counter", "setattr(self, name, 1)", "'''"]
LINES += ["len(hal)", "os.getcwd(os)", "self.color = []", "hasattr(self, 'size')", "import json"]
MODULES = {f"user{n}.py": f"import tools\ntools.make().name{n % 2}\n" for n in range(30)}
TOOLS = "class Thing:\n    name0 = 1\n\n\ndef make():\n    return Thing()\n"


def fresh(path, text):
    with Checker("self") as checker:
        return checker.check_text(path, text)


@pytest.mark.parametrize("name", ["classes.py", "forwarding.py", "callers.py"])
def test_random_edits_of_one_text(project, name):
    draw, path = random.Random(name), project({}) / "app.py"
    lines = (FIXTURES / name).read_text().split("\n")
    with Checker("self") as checker:
        for _ in range(25):
            place = draw.choice([n for n, line in enumerate(lines) if line.startswith(" ")])
            indent = lines[place][: -len(lines[place].lstrip())]
            edited = list(lines)
            edited[place : place + draw.randint(0, 1)] = [indent + draw.choice(LINES)]
            checker.set_text(path, text := "\n".join(edited))
            report = checker.check(path)
            assert report == fresh(path, text)
            lines = lines if report.unreadable else edited


PROBING = "import os\ncount = 1\ndef probe():\n    {}\ndef use():\n    os.nope, count.upper\n"


@pytest.mark.parametrize("line", ["hasattr(os, 'nope')", "exec('count = \"\"')", "await os"])
def test_an_edit_of_a_saved_file_reaches_beyond_its_function(project, line):
    saved, edited = PROBING.format("exec('pass')"), PROBING.format(f"exec('pass'); {line}")
    path = project({"app.py": saved}) / "app.py"
    with Checker("self") as checker:
        reports = [checker.check_text(path, text) for text in (edited, saved, edited)]
    with Checker("self") as checker:
        assert reports[1] == checker.check(path)
    path.write_text(edited)
    with Checker("self") as checker:
        assert reports[0] == reports[2] == checker.check(path) != reports[1]


def test_warming_up_stores_what_a_first_check_reads(project, tmp_path, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "empty"))
    path = project({"app.py": "[].push(1)\n"}) / "app.py"
    with Checker("self") as checker:
        warm_up(Installed(checker.project(path).interpreter))
        for thread in threading.enumerate():
            if thread.name == "warm-up":
                thread.join()
        stored = {each: each.stat().st_ino for each in cache_folder().glob("*/*/*")}
        assert len(stored) > len(STUBS)
        assert [each.kind for each in checker.check(path).findings] == ["ATTR"]
    assert stored == {each: each.stat().st_ino for each in stored}


def run(root):
    with Checker("self") as checker:
        reports = list(checker.check_many(sorted(root.glob("*.py"))))
    return {report.path.name for report in reports if report.findings}, len(reports)


def test_stored_reports_follow_the_disk(project):
    root = project({**MODULES, "tools.py": TOOLS})
    odd = {f"user{n}.py" for n in range(1, 30, 2)}
    assert run(root) == run(root) == (odd, 31)
    (root / "patch.py").write_text("def tag(thing):\n    thing.name1 = 1\n")
    assert run(root) == (set(), 32)
    (root / "patch.py").unlink()
    assert run(root) == (odd, 31)
    (root / "tools.py").write_text(TOOLS.replace("name0", "name1"))
    assert run(root) == (MODULES.keys() - odd, 31)


EXTRAS = [
    "def tag(thing):\n    thing.name1 = 1\n",
    "def tag(thing):\n    return thing.name1\n",
    "import tools\nsetattr(tools.Thing, input(), 1)\n",
    "import tools, late\nclass Other(tools.Thing):\n    name1 = late.size\n",
    "import tools\ndef use(thing: tools.Thing):\n    return thing.name1\n",
]


def test_stored_reports_equal_a_fresh_run_whatever_happens(project, install):
    draw, root = random.Random(1), project({**MODULES, "tools.py": TOOLS})
    python, seen = str(install({})), set()
    for _ in range(12):
        first, second = (root / f"extra{n}.py" for n in draw.sample(range(3), 2))
        match draw.randrange(5):
            case 0 if first.exists():
                first.replace(draw.choice([second, second.with_suffix(".txt")]))
            case 1:
                install({"late.py": draw.choice(["size = 1", "# no size"])})
            case 2:
                (root / "tools.py").write_text(TOOLS.replace("name0", f"name{draw.randrange(2)}"))
            case _:
                first.write_text(draw.choice(EXTRAS))
        paths = sorted(root.glob("*.py"))
        with Checker(python) as storing, Checker(python) as plain:
            stored = sorted(storing.check_many(paths), key=lambda report: report.path)
            assert stored == list(map(plain.check, paths))
        seen.add(tuple(len(report.findings) for report in stored))
    assert len(seen) > 3, "the history is too dull to show anything"


def test_workers_that_start_afresh_lose_nothing(project):
    root = project({**MODULES, "tools.py": TOOLS})
    paths = sorted(root.glob("*.py"))
    with Checker("self", follows_edits=False) as checker:
        reports = []
        for path in paths:
            reports.append(checker.check(path))
            checker.start_afresh()
        [graph] = checker.graphs().values()
    assert sum(len(report.findings) for report in reports) == 15
    assert graph.resting_on(graph.parts_of(str(root / "tools.py"))) >= set(map(str, paths))


def test_a_file_that_changes_under_a_worker_is_read_again(project):
    root = project({"user.py": MODULES["user0.py"], "tools.py": TOOLS})
    with Checker("self", follows_edits=False) as checker:
        assert not checker.check(root / "user.py").findings
        (root / "tools.py").write_text(f"\n\n{TOOLS}\nmake().gone\n")
        assert [each.span.line for each in checker.check(root / "tools.py").findings] == [10]


def test_a_damaged_cache_changes_nothing(project, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "cache"))
    root = project({**MODULES, "tools.py": TOOLS})
    expected = run(root)
    entries = [path for path in cache_folder().rglob("*") if path.is_file()]
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9])
    assert entries
    assert run(root) == expected
    shutil.rmtree(cache_folder())
    cache_folder().write_text("a file stands where the folder should")
    assert run(root) == expected


def test_an_edit_makes_only_its_readers_stale(project):
    other = "import tools\ntools.Thing.name0\n"
    root = project({"user.py": MODULES["user0.py"], "other.py": other, "tools.py": TOOLS})
    with Checker("self") as checker:
        for name in ("user.py", "other.py"):
            assert not checker.check(root / name).findings
        checker.set_text(root / "tools.py", TOOLS.replace("Thing()", "[]"))
        assert checker.stale() == {root / "user.py"}
        assert checker.check(root / "user.py").findings


def test_an_install_is_noticed(project, install):
    python, root = install({}), project({"app.py": "import late\nlate.missing"})
    with Checker(str(python)) as checker:
        assert checker.check(root / "app.py").not_checked
        assert not checker.refresh()
        install({"late.py": ""})
        assert checker.refresh()
        assert checker.stale() == {root / "app.py"}
        assert [each.token for each in checker.check(root / "app.py").findings] == ["late.missing"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x = " + "[" * 300 + "]" * 300, "too many nested"),
        ("x = 1" + " + 1" * 20_000, "nested too deeply"),
        ("#" * 2**22 + "\n", "larger than the limit of 4 MB"),
    ],
    ids=["brackets", "operators", "size"],
)
def test_input_past_a_limit_is_refused(check, text, reason):
    assert reason in check({"app.py": text}).unreadable


def test_a_long_chain_of_assignments_is_survived(accused):
    assert accused({"app.py": "x = 1\n" + "x = x + 1\n" * 5000 + "x.a\n''.b"})[-1] == "ATTR b"


def test_calls_within_loops_within_calls_come_to_an_end(accused):
    step = """
def step{0}(rows, found):
    for row in rows:
        for cell in row:
            while cell:
                found = [step{1}(cell, found), step{1}(found, row)]
                row = found if cell else (row,)
                cell = step{1}(row, cell)
    return found
"""
    steps = "".join(step.format(n + 1, n) for n in range(6))
    text = f"def step0(rows, found):\n    return rows\n{steps}step6([[]], 2).size\n''.b"
    assert accused({"app.py": text})[-1] == "ATTR b"


@pytest.mark.parametrize(
    "table",
    [
        repr([(n, f"é{n}", [1.5, None]) for n in range(20_000)]),
        json.dumps({f"k{n}": {"sizes": [n, 2]} for n in range(20_000)}, indent=1),
        repr([1] * 50_000 + ["a"] * 50_000),
    ],
    ids=["rows", "dict", "mixed"],
)
def test_a_huge_table_is_skimmed_and_misplaces_nothing(check, table):
    text = f"import os\nTABLE = {table}; os.nope\n"
    text += "TABLE['k19999']\n" if table[0] == "{" else "TABLE[-1].count('a')\n"
    assert len(without_tables(text).replace(" ", "").replace("\n", "")) < len(table) / 10
    [finding] = check({"app.py": text}).findings
    assert text.split("\n")[finding.span.line - 1][finding.span.column - 1 :] == "nope"


def test_a_large_file_shows_the_edit_first_and_never_passes_too_soon(project):
    def in_turns(text):
        checker.set_text(path, text)
        for turns in range(1, 100):
            with contextlib.suppress(StillWorking):
                return turns, [each.token for each in checker.check(path, patience=60).findings]
        raise AssertionError("it never finished")

    path = project({}) / "app.py"
    filler = "".join(f"def f{n}():\n    return {'json.dumps(1), ' * 50}\n" for n in range(30))
    text = f"import json\ndef size(): ...\n{filler}def last():\n    return size()\n"
    with Checker("self") as checker:
        assert in_turns(text)[1] == []
        broken = text.replace("size():", "size(unit):")
        turns, tokens = in_turns(broken)
        assert turns > 1 and tokens == ["size"]
        assert in_turns(f"{text}json.nope\n") == (1, ["size", "json.nope"])
        assert checker.refresh() and checker.stale() == {path}
        assert in_turns(f"{text}json.nope\n")[1] == ["json.nope"]
