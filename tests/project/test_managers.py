"""Each tool makes an environment, with nothing to download, and refute finds that very one."""

import os
import subprocess
import sys
import venv

import pytest

from refute.environment.discovery import Interpreters
from refute.session.run import Options, check_paths
from refute.session.session import Checker

PYPROJECT = """
[project]
name = "My.Shop"
version = "1"
requires-python = ">=3.9"
[tool.poetry]
package-mode = false
[tool.hatch.envs.default]
skip-install = true
"""
SCRIPT = """\
# /// script
# requires-python = ">=3.14"
# dependencies = {}
# ///
import itertools
itertools.batched
itertools.made_up
"""
PYTHON = sys._base_executable


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("VIRTUAL_ENV", "XDG_", "UV_", "POETRY_", "HATCH_", "PDM_", "WORKON_")):
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("UV_OFFLINE", "VIRTUALENV_NO_SEED", "VIRTUALENV_NO_PERIODIC_UPDATE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("PDM_CHECK_UPDATE", "0")


@pytest.mark.parametrize(
    ("name", "arguments", "variables", "origin"),
    [
        ("poetry", ["env", "use", PYTHON], {}, "Poetry's"),
        ("pipenv", ["--python", PYTHON], {}, "pipenv's"),
        ("hatch", ["env", "create"], {"HATCH_PYTHON": PYTHON}, "Hatch's"),
        ("pdm", ["use", "-f", PYTHON], {"PDM_VENV_IN_PROJECT": "0"}, "PDM's"),
        ("uv", ["venv", "-p", PYTHON], {"UV_PROJECT_ENVIRONMENT": "../u"}, "from UV_PROJECT_"),
    ],
    ids=["poetry", "pipenv", "hatch", "pdm", "uv"],
)
def test_a_tools_environment(
    project, tool, tmp_path, monkeypatch, name, arguments, variables, origin
):
    root = project({"pyproject.toml": PYPROJECT, "shop/app.py": ""})
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    subprocess.run([tool(name), *arguments], cwd=root, check=True)
    [made] = tmp_path.rglob("pyvenv.cfg")
    found = Interpreters().choose(root / "shop")
    assert (found.prefix, found.origin[: len(origin)]) == (made.parent, origin)
    assert not found.prefix.is_relative_to(root)


def accused(path):
    with Checker() as checker:
        results = check_paths(checker, [path], Options())
    reports = results.reports
    return results, [finding.token for report in reports for finding in report.findings]


def test_a_script_has_an_interpreter_of_its_own(project, tool, monkeypatch):
    root = project({"my_job.py": SCRIPT.format([]), "other.py": SCRIPT.format(["absent"])})
    venv.create(root / ".venv", symlinks=True)
    newest = tool("python3.14")
    subprocess.run([tool("uv"), "sync", "-p", newest, "--script", root / "my_job.py"], check=True)
    monkeypatch.setenv("PATH", f"{newest.parent}:{os.environ['PATH']}")
    results, tokens = accused(root)
    synced, other = (report.interpreter for report in results.reports)
    assert [token.rpartition(".")[2] for token in tokens] == ["made_up"] * 2
    assert (synced.origin, other.site_paths) == ("uv's, for the script", ())


def test_with_no_interpreter_that_fits_only_own_names_are_checked(project):
    code = (
        "import itertools, undeclared\nfrom lib import absent, pay\nitertools.new\n(1).new\npay(1)"
    )
    files = {"app.py": code, "stated.py": '"""\n>>> 1\n2\n"""', "lib.py": "def pay(): ..."}
    root = project({"pyproject.toml": '[project]\nrequires-python = ">=3.99"', **files})
    results, tokens = accused(root)
    assert [token.rpartition(".")[2] for token in tokens] == ["absent", "pay"]
    assert results.exit_status == 2


def test_a_package_that_loads_itself_by_its_real_path_in_a_linked_environment(
    project, environment, tmp_path
):
    site = environment(tmp_path / "elsewhere")("viewer_core")
    (site / "viewer").mkdir()
    (site / "viewer/part.py").write_text("REAL = 1")
    (site / "viewer/__init__.py").write_text(
        "import os, sys\nsys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))\n"
        "from part import REAL"
    )
    root = project({"app.py": "import viewer\nviewer.REAL\nviewer.made_up"})
    (root / ".venv").symlink_to(tmp_path / "elsewhere")
    results, tokens = accused(root)
    assert (len(tokens), results.reports[0].not_checked) == (1, ())
