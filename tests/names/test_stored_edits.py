"""After an edit, a new process checks again just the files that can tell the difference."""

import time

import pytest

from refute.cli.main import main
from refute.project.cache import file_stamp
from refute.session.engine import Engine
from refute.session.packages import Packages
from refute.session.run import Options, check_paths
from refute.session.session import Checker

TOOLS = """\
class Thing:
    size = 1

    def twin(self):
        return Thing()


class Other:
    pass


ROWS = {"id": 1}


def make():
    return Thing()


def show(thing: Thing):
    return thing


def idle():
    return 1
"""
FILES = {
    "tools.py": TOOLS,
    "relay.py": "from tools import *\n",
    "maker.py": "import tools\ntools.make().size\n",
    "twin.py": "import tools\ntools.Thing().twin().size\n",
    "other.py": "import tools\ntools.Other()\n",
    "late.py": "import relay\ndef go():\n    return relay.helper().size\n",
    "color.py": "import tools\ntools.Thing().color\n",
    "typo.py": "import tools\ntools.colect()\n",
    "cyclic.py": "from tools import Other\nSIZE = 1\n",
    "keyed.py": "import tools\ntools.ROWS['name']\n",
    "alone.py": "import json\njson.dumps({})\n",
}
ACCUSED = {"late", "color", "typo", "keyed"}


@pytest.mark.parametrize("is_saved", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "spared"),
    [
        ("def idle", "def extra():\n    return 2\n\n\ndef idle", "maker twin other relay"),
        ("def idle", "def helper():\n    return []\n\n\ndef idle", "maker twin other"),
        ("def idle", "def collect():\n    pass\n\n\ndef idle", "maker twin other"),
        ("def idle", "def paint(x):\n    x.color = 1\n\n\ndef idle", ""),
        ("def idle", "def __getattr__(name):\n    return 1\n\n\ndef idle", ""),
        ("class Thing", "import shutil\nclass Thing", "maker twin other"),
        ("class Thing", "from json import loads as helper\nclass Thing", "maker twin other"),
        ("class Thing", "from cyclic import SIZE\nclass Thing", "twin other"),
        ("def idle", "helper = 3\ndef idle", "maker twin other"),
        ("def idle", "class Third(Other):\n    color = 1\ndef idle", "maker twin"),
        ("def idle", "class helper:\n    size = 1\ndef idle", "maker twin other"),
        ("    pass", "    def paint(self):\n        self.color = 1", "maker twin"),
        ("        return Thing()", "        self.color = 1\n        return Thing()", "other"),
        ("return 1", "print(1); len(half_typ)", "maker twin other"),
        ("return 1", "ROWS.update(name=1)", ""),
        ("return 1", "make.__defaults__ = ()", "other"),
        ("return 1", "return 2", "maker twin other late"),
        ("return 1", "Thing.color = 1", ""),
        ("return 1", "return hasattr(make(), 'color')", "other"),
        ("\n    return Thing()", "\n    return Other()", "twin other"),
        ("        return Thing()", "        return Other()", "other"),
        ("    size = 1", "    color = 1", "other"),
        ("    pass", "    def __init__(self, needed): ...", "late"),
        ("class Thing", "# A remark.\nclass Thing", "other"),
        ("def make", "def made", ""),
        ("def make", "def make(", ""),
    ],
)
def test_only_who_can_tell_is_checked_again(project, monkeypatch, old, new, spared, is_saved):
    root = project(FILES)
    paths, checked, check = sorted(root.glob("*.py")), set(), Engine.check

    def stored(text):
        with Checker("self", follows_edits=False) as checker:
            if is_saved:
                (root / "tools.py").write_text(text)
            else:
                checker.set_text(root / "tools.py", text)
            return sorted(checker.check_many(paths), key=lambda report: report.path)

    def noting(engine, path, pace):
        checked.add(path)
        return check(engine, path, pace)

    first = stored(TOOLS)
    assert {report.path.stem for report in first if report.findings} == ACCUSED
    assert old in TOOLS
    monkeypatch.setattr(Engine, "check", noting)
    reports = stored(TOOLS.replace(old, new))
    assert checked.isdisjoint(str(root / f"{name}.py") for name in ["alone", *spared.split()])
    with Checker("self") as plain:
        plain.set_text(root / "tools.py", TOOLS.replace(old, new))
        assert reports == list(map(plain.check, paths))
    assert stored(TOOLS) == first


def test_the_same_unsaved_text_is_not_checked_again_nor_kept(project, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "cache"))
    root = project(FILES)

    def checked_afresh(*secrets):
        with Checker("self") as checker:
            for secret in secrets:
                checker.set_text(root / "tools.py", TOOLS.replace("return 1", f"return {secret!r}"))
                list(checker.check_many(root.glob("*.py")))
            return checker.stored_in_memory

    assert checked_afresh("hunter2") == len(FILES)
    assert checked_afresh("hunter2") == 0
    assert 0 < checked_afresh("hunter2", "hunter3") < len(FILES) / 2
    files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert not any(b"hunter" in path.read_bytes() for path in files)


def test_cleaning_removes_the_kept_texts(project, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "cache"))
    with Checker("self") as checker:
        list(checker.check_many(project(FILES).glob("*.py")))

    def copies():
        files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
        return [path for path in files if TOOLS.encode() in path.read_bytes()]

    assert copies()
    assert main(["clean"]) == 0
    assert not copies()


def test_one_more_link_to_a_shared_file_is_no_edit(tmp_path):
    cached, installed = tmp_path / "cached.py", tmp_path / "installed.py"
    cached.write_text("size = 1\n")
    installed.hardlink_to(cached)
    before = file_stamp(installed)
    time.sleep(0.02)  # the file system's clock is coarse
    (tmp_path / "elsewhere.py").hardlink_to(cached)
    assert file_stamp(installed) == before
    installed.write_text("size = 2\n")
    assert file_stamp(installed) != before


@pytest.mark.parametrize(
    "change",
    [
        {"requirements.txt": "zzz-absent\n"},
        {"more/extra.txt": "zzz-absent\n"},
        {"lib/zzz_absent.py": ""},
        {"conftest.py": "import sys\nsys.path.append('/nowhere/else')\n"},
        {"needs.py": "import zzz_absent  # refute: ignore[DEPENDENCY]\n"},
        {"pyproject.toml": "[tool.refute]\nignore = ['DEPENDENCY']\n"},
    ],
)
def test_a_missing_import_is_judged_again_when_the_repository_changes(project, monkeypatch, change):
    listed = {"requirements.txt": "-r more/extra.txt\n", "more/extra.txt": "", "conftest.py": "\n"}
    root = project(FILES | listed | {"needs.py": "import zzz_absent\n"})

    def kinds():
        with Checker("self") as checker:
            reports = check_paths(checker, [root], Options(run=False)).reports
        return [each.kind for r in reports if r.path.stem == "needs" for each in r.findings]

    assert kinds() == ["DEPENDENCY"]
    with monkeypatch.context() as patch:
        patch.delattr(Packages, "refine")
        assert kinds() == ["DEPENDENCY"]
    project(change)
    assert kinds() == []


def test_a_search_for_a_pattern_rests_only_on_the_files_that_have_it(project):
    root = project(FILES | {"uses.py": "print(limit)\n", "sets.py": "__builtins__\n"})

    def checked(text):
        (root / "sets.py").write_text(text)
        with Checker("self") as checker:
            reports = {each.path.stem: each for each in checker.check_many(root.glob("*.py"))}
            return len(reports["uses"].findings), checker.stored_in_memory

    assert checked("__builtins__\n")[0] == 1
    assert checked("__builtins__\n# A remark.\n") == (1, 1)
    assert checked("__builtins__['limit'] = 1\n") == (0, 2)


def test_a_search_for_assignments_rests_only_on_the_functions_that_assign(project):
    root = project(FILES | {"uses.py": "import tools\ntools.Thing().shade\n"})
    sets = "import tools\ndef ink(pen: tools.Other):\n    pen.shade = 1\ndef f(x: tools.Thing):\n"

    def checked(body):
        (root / "sets.py").write_text(f"{sets}    {body}\n")
        with Checker("self") as checker:
            reports = {each.path.stem: each for each in checker.check_many(root.glob("*.py"))}
            return len(reports["uses"].findings), checker.stored_in_memory

    assert checked("shade = 1")[0] == 1
    assert checked("shade = 2") == (1, 1)
    assert checked("x.shade = 2")[0] == 0
