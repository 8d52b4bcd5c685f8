"""`check --diff` and `--staged`: a finding is new if the base did not have it, in any file."""

import json
import os
import shutil

import pytest

from refute.changes.check import check_changes
from refute.changes.versions import changes_since
from refute.session.run import Options
from refute.session.session import Checker

FAULTY = "import json\njson.absent\n"
SHOP = """\
class Cart:
    def __init__(self, owner=None):
        self.owner = owner

    def total(self, tax=0):
        return tax


class Receipt:
    def show(self):
        return 1


def fresh():
    cart = Cart()
    return cart


def rate():
    return 2
"""
USERS = {
    "shop.py": SHOP,
    "method.py": "from shop import Cart\nCart().total()\nCart().old_fault\n",
    "keyword_.py": "import shop\nshop.Cart().total(tax=1)\n",
    "heir.py": "from shop import Cart\nclass Basket(Cart): ...\n",
    "made.py": "from heir import Basket\nBasket(owner=1)\n",
    "middle.py": "import shop\ndef current():\n    found = shop.fresh()\n    return found\n",
    "far.py": "from middle import current\ncart = current()\ncart.owner\n",
    "star.py": "from shop import *\n",
    "through_star.py": "from star import rate\n",
    "bystander.py": "class Other:\n    def total(self): ...\nOther().total()\nOther().old_fault\n",
}
RENAMED = "`total` was renamed in shop.py:5 (now `amount`)"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("def total", "def amount", {"method.py:2": RENAMED, "keyword_.py:2": RENAMED}),
        (
            "tax",
            "vat",
            {
                "keyword_.py:2": "the parameter `tax` of `total` was renamed in shop.py:5 "
                "(now `vat`)"
            },
        ),
        (
            "self, owner=None):\n        self.owner = owner",
            "self):\n        self.owner = None",
            {"made.py:2": "the signature of `Cart.__init__` was changed in shop.py:2"},
        ),
        (
            "def fresh",
            "async def fresh",
            {"far.py:3": "the signature of `fresh` was changed in shop.py:14"},
        ),
        ("cart = Cart()", "cart = Receipt()", {"far.py:3": "`fresh` was changed in shop.py:14"}),
        (
            "def rate():\n    return 2\n",
            "",
            {"through_star.py:1": "`rate` was removed in shop.py:19"},
        ),
        ("class Cart", "# A comment moves every line.\nclass Cart", {}),
    ],
)
def test_what_an_edit_breaks_elsewhere_is_found_with_its_cause(
    project, commit, found, old, new, expected
):
    commit(project(USERS))
    project({"shop.py": SHOP.replace(old, new)})
    assert found("--diff", "main", "--no-run") == expected


def test_only_what_the_change_can_reach_is_checked(project, commit, run):
    commit(project(USERS))
    project({"shop.py": SHOP.replace("def show", "def render")})
    assert "reached" not in run("check", "--diff", "main")[1]
    project({"shop.py": SHOP.replace("def total", "def amount")})
    output = run("check", "--diff", "main")[1]
    assert "reached  3 unchanged files" in output
    assert f"= cause: {RENAMED}" in output
    assert output.endswith("2 findings; 2 findings from before the change left out.\n")
    [result, _] = json.loads(run("check", "--diff=main", "--format=sarif")[1])["runs"][0]["results"]
    assert result["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 5}


def test_old_findings_stay_old_wherever_they_go(project, commit, found):
    body = "import json\ndef a():\n    json.one\ndef b():\n    json.two(1)\n    return json.three\n"
    root = project({"app.py": body, "moves.py": FAULTY, "mended.py": FAULTY + "def (\n"})
    commit(root)
    (root / "moves.py").unlink()
    project(
        {
            "app.py": "import json\ndef b():\n    json.two(\n        2,\n    )\n"
            "    return json.three\ndef c():\n    return json.three\n",
            "split.py": "import json\nclass A:\n    def renamed(self):\n        json.one\n",
            "pkg/moved.py": FAULTY.replace("\n", "\r\n"),
            "mended.py": FAULTY,
        }
    )
    assert found("--diff", "HEAD") == {"app.py:8": "three"}


def test_a_module_that_moved_breaks_its_importers(project, commit, git, found):
    root = project({"pkg/__init__.py": "", "pkg/util.py": "X = 1\n", "app.py": "import pkg.util\n"})
    commit(root)
    git(root, "mv", "pkg/util.py", "pkg/tools.py")
    assert found("--diff", "HEAD") == {"app.py:1": "`util` was moved, and is now in pkg/tools.py"}
    assert found("--diff", "HEAD", "pkg") == {}


def test_an_example_counts_when_what_it_calls_has_changed(project, commit, found):
    stated = 'def double(x):\n    """\n    >>> double(2)\n    4\n    >>> 1\n    2\n    """\n'
    app = f"from middle import factor\n{stated}    if factor() == 2:\n        return 4\n"
    middle = "import rates\ndef factor():\n    return rates.rate()\n"
    commit(project({"app.py": app, "middle.py": middle, "rates.py": "def rate():\n    return 2\n"}))
    project({"rates.py": "def rate():\n    return 3\n"})
    assert found("--diff", "HEAD") == {"app.py:4": "`rate` was changed in rates.py:1"}


def test_the_base_has_its_own_editables_and_the_generated_modules(
    project, commit, environment, found
):
    app = "import built, shared\nbuilt.Made().old_fault\nshared.helper()\n"
    root = project(
        {
            ".gitignore": "built.py\n",
            "app/pyproject.toml": "",
            "app/built.py": "class Made: ...\n",
            "app/main.py": app,
            "other/src/shared.py": "def helper(): ...\n",
        }
    )
    commit(root)
    site = environment(root / ".venv")("nothing")
    (site / "other.pth").write_text(str(root / "other/src"))
    project({"other/src/shared.py": "def aide(): ...\n"})
    assert list(found("--diff", "HEAD", "--no-run")) == ["app/main.py:3"]


def test_a_change_inside_a_submodule_counts(project, commit, git, found, tmp_path):
    (inner := tmp_path / "inner").mkdir()
    (inner / "lib.py").write_text(FAULTY)
    commit(inner)
    root = project({})
    commit(root)
    git(root, "-c", "protocol.file.allow=always", "submodule", "-q", "add", str(inner), "sub")
    commit(root)
    project({"sub/lib.py": FAULTY + "json.uncommitted\n"})
    assert found("--diff", "HEAD") == {"sub/lib.py:3": "uncommitted"}
    commit(root / "sub")
    assert found("--diff", "HEAD") == {"sub/lib.py:3": "uncommitted"}


def test_staged_judges_the_index_and_nothing_is_touched(project, commit, git, found, run):
    root = project({"lib.py": "def f(): ...\n", "app.py": "import lib\nlib.f()\nlib.old\n"})
    commit(root)
    git(project({"lib.py": "def g(): ...\n"}), "add", "lib.py")
    project({"app.py": "import lib\nlib.g()\n", "draft.py": FAULTY})
    os.utime(root / "pyproject.toml", (1, 1))

    def state():
        return {path: path.stat().st_ctime_ns for path in root.rglob("*")}

    before = state()
    assert found("--staged") == {"app.py:2": "`f` was renamed in lib.py:1 (now `g`)"}
    assert "lib.f()" in run("check", "--staged")[1]
    assert found("--diff", "HEAD") == {"draft.py:2": "absent"}
    assert state() == before


def test_before_the_first_commit_everything_is_new(project, git, found):
    git(project({"app.py": FAULTY}), "init", "--quiet")
    assert found("--diff", "HEAD") == {"app.py:2": "absent"}


def test_only_a_notebooks_new_findings_count(project, commit, found):
    def notebook(*cells):
        return {
            "n.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": c} for c in cells]})
        }

    commit(project(notebook(FAULTY)))
    project(notebook("import json\n\n\njson.later", FAULTY))
    assert found("--diff", "HEAD") == {"n.ipynb:4": "later"}


def test_a_linked_worktree_is_neither_walked_nor_misread_in_a_hook(
    project, commit, git, found, monkeypatch
):
    root = project({"src/a.py": FAULTY})
    commit(root)
    git(root, "worktree", "add", "-q", ".claude/worktrees/w")
    assert list(found()) == ["src/a.py:2"]
    monkeypatch.chdir(linked := root / ".claude/worktrees/w")
    monkeypatch.setenv("GIT_DIR", str(root / ".git/worktrees/w"))
    shutil.copy(root / "src/a.py", linked / "src/b.py")
    assert list(found("--diff", "HEAD", "src/a.py", "src/b.py")) == ["src/b.py:2"]


def test_text_that_is_not_saved_is_part_of_the_change(project, commit):
    root = project({"a.py": FAULTY})
    commit(root)
    with Checker() as checker:
        checker.set_text(root / "a.py", FAULTY + "json.typed\n")
        results = check_changes(checker, changes_since("HEAD", [root]), [root], Options(run=False))
    assert [finding.token for finding in results.reports[0].findings] == ["json.typed"]


@pytest.mark.parametrize(
    ("manifest", "form"),
    [
        ("requirements.txt", "Plots=={}\nrows==1\n"),
        ("pyproject.toml", '[project]\nname = "a"\ndependencies = ["plots>={}", "rows"]\n'),
        ("pyproject.toml", '[tool.poetry.dependencies]\nplots = {{version = "^{}"}}\n'),
        ("uv.lock", '[[package]]\nname = "plots"\nversion = "{}"\n'),
        ("Pipfile.lock", '{{"default": {{"plots": {{"version": "=={}"}}}}}}'),
    ],
)
def test_what_an_upgrade_may_have_broken_is_new(
    project, commit, environment, found, manifest, form
):
    code = "import json, plots, rows\nplots.line\nfrom plots import bar\nrows.absent, json.absent\n"
    root = project({"app.py": code, manifest: form.format("1.0"), ".gitignore": ".venv\n"})
    install = environment(root / ".venv")
    install("plots", version="2.0")
    install("rows")
    commit(root)
    project({manifest: form.format("2.0")})
    cause = f"the version of `plots` was changed in {manifest}"
    assert found("--diff", "HEAD") == {"app.py:2": cause, "app.py:3": cause}


def test_the_summary_fits_a_change_with_no_line_to_count(project, commit, run):
    commit(project({"a.py": FAULTY}))
    assert run("check", "--diff", "HEAD") == (0, "The change touches no code to check.\n")
    project({"b.py": "def f(:"})
    assert run("check", "b.py")[1].endswith("\n1 finding; 1 file could not be checked.\n")
