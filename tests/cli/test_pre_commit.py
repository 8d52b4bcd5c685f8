"""The hooks, as pre-commit installs and runs them: in an environment of their own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

CHECKOUT = Path(__file__).parents[2]
SHIPPED = [".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"]


def test_try_repo_catches_a_fault_in_a_project_with_its_own_environment(
    project, commit, environment, tmp_path
):
    hooks = tmp_path / "hooks"
    shutil.copytree(
        CHECKOUT / "server", hooks / "server", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in SHIPPED:
        shutil.copy(CHECKOUT / name, hooks)
    commit(hooks)
    faulty = "import only_here\nonly_here.absent()\n"
    root = project({"app.py": faulty, "old.py": faulty, "refute.toml": 'exclude = ["old.py"]'})
    commit(root)
    environment(root / ".venv")("only_here")
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "try-repo", hooks, "--all-files"],
        cwd=root,
        # pip reads "false" as "do not compile".
        env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home"), "PIP_NO_COMPILE": "false"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout
    assert "app.py:2:11 ATTR" in done.stdout
    assert "old.py" not in done.stdout


@pytest.mark.parametrize(("message", "passes"), [("Raise the limit", True), ("Added tests", False)])
def test_the_hooks_on_messages_run_as_declared(
    project, git, commit, refute, tmp_path, message, passes
):
    declared = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    arguments = {hook["id"]: hook["entry"].split()[1:] for hook in declared}
    root = project({"a.py": "LIMIT = 1\n"})
    commit(root)
    git(root, "switch", "--create", "work")
    git(project({"a.py": "LIMIT = 2\n"}), "add", "--all")
    (tmp_path / "message").write_text(message)
    done = refute(*arguments["refute-commitmsg"], tmp_path / "message", cwd=root)
    assert (done.returncode == 0) == passes
    assert passes or message in done.stdout
    commit(root, message)
    done = refute(*arguments["refute-gate"], cwd=root)
    assert (done.returncode == 0) == passes
    assert passes or message in done.stdout


@pytest.fixture
def installed(project, commit, git, tmp_path, monkeypatch):
    """A repository on `trunk` with a remote, whose git hooks run ours from this environment."""
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    for hook in hooks:
        hook |= {"language": "system", "entry": f"{sys.executable} -P -m {hook['entry']}"}
    config = {"exclude": "vendored", "repos": [{"repo": "local", "hooks": hooks}]}
    root = project({"lib.py": "def f(): ...\n", "app.py": "import lib\nlib.f()\nlib.old\n"})
    commit(project({".pre-commit-config.yaml": yaml.safe_dump(config)}))
    git(root, "branch", "--move", "trunk")
    git(tmp_path, "init", "--quiet", "--bare", "remote")
    git(root, "remote", "add", "origin", str(tmp_path / "remote"))
    git(root, "push", "--quiet", "origin", "trunk")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(root)
    return root


def outcome(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_a_commit_answers_for_what_it_breaks(installed, project, git):
    outcome(sys.executable, "-m", "pre_commit", "install")
    faulty = "import json\njson.absent\n"
    git(project({"vendored.py": faulty}), "add", "vendored.py")
    project({"lib.py": "def g(): ...\n", "untracked.py": faulty})
    status, output = outcome("git", "commit", "--all", "--message", "Rename")
    assert (status, re.findall(r"(?m)^(\S+) ATTR", output)) == (1, ["app.py:2:5"])


def test_a_push_is_judged_by_what_is_pushed_not_by_what_is_checked_out(
    installed, project, commit, git
):
    for branch, text, message in [
        ("false", "def g(): ...\n", "Added tests"),
        ("honest", "def f():\n    return 1\n", "Return a number"),
    ]:
        git(installed, "switch", "--quiet", "--create", branch, "trunk")
        commit(project({"lib.py": text}), message)
    git(installed, "commit", "--quiet", "--allow-empty", "-m", "amend! Return\n\nAdded tests")
    outcome(sys.executable, "-m", "pre_commit", "install", "--hook-type", "pre-push")
    status, output = outcome("git", "push", "origin", "false")
    assert (status, "Added tests" in output, "`f` was renamed" in output) == (1, True, True)
    git(installed, "switch", "--quiet", "false")
    status, output = outcome("git", "push", "origin", "honest")
    assert status == 0, output
