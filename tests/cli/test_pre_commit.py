"""The hooks, as pre-commit installs and runs them: in an environment of their own."""

import os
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
