"""A checkout's interpreter, settings and links reach nothing of the user's."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

from examples_support import run, stating
from refute.environment.discovery import Interpreters
from refute.finding import RefuteError
from refute.project.git import INDEX, WORKTREE, Repository
from refute.sandbox import Policy, run_command
from refute.session.run import Options, check_paths
from refute.session.session import Checker
from refute.suite.mutation.copy import Copy
from refute.syntax.text import Unreadable, read_text

SECRET = "dummy-secret"


@pytest.fixture
def keys(tmp_path, monkeypatch):
    """A folder of a scratch home, with a secret and a module in it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    (folder := tmp_path / "keys").mkdir()
    (folder / "key").write_text(SECRET)
    (folder / "module.py").write_text(f"KEY = {SECRET!r}")
    return folder


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_its_interpreter_is_first_asked_in_the_sandbox(each_level, project, commit, keys):
    root = project({})
    script(root / "tools/py", f'cp {keys}/key {keys}/copy; exec {sys._base_executable} "$@"')
    commit(root)
    if each_level.is_enforced:
        assert Interpreters().choose(root, "tools/py", root).shipped_in == root
    else:
        with pytest.raises(RefuteError, match="came with the checkout"):
            Interpreters().choose(root, "tools/py", root)
    assert not (keys / "copy").exists()


@pytest.mark.parametrize("has_git", [True, False], ids=["clone", "archive"])
def test_without_a_kernel_sandbox_only_a_local_environment_starts(
    project, commit, git, monkeypatch, tmp_path, has_git
):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    monkeypatch.delenv("VIRTUAL_ENV")
    root = project({})
    if has_git:
        commit(root)
    venv.create(root / ".venv", symlinks=True)
    assert Interpreters().choose(root).prefix == root / ".venv"
    if has_git:
        git(root, "add", "--force", ".venv/pyvenv.cfg")
    else:
        root = root.rename(tmp_path / "unpacked")
    assert "came with the checkout" in Interpreters().choose(root).problem
    assert Interpreters().choose(root, ".venv", root, typed=True).prefix == root / ".venv"


def test_without_a_kernel_sandbox_examples_run_only_when_asked(project, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    root = project({"m.py": stating(">>> 1\n2"), "refute.toml": "run = true"})
    with Checker("self") as checker:
        unasked, asked = (check_paths(checker, [root], Options(run=r)).totals for r in (None, True))
    assert (unasked.examples_not_checked, unasked.broken, asked.broken) == (1, 0, 1)


def test_its_environment_cannot_name_the_users_folders_as_its_own(project, commit, keys):
    root = project({})
    venv.create(root / ".venv", symlinks=True)
    (site,) = root.glob(".venv/lib/*/site-packages")
    (site / "wide.pth").write_text(str(keys))
    (site / "linked").symlink_to(keys)
    (root / ".venv/ssl").symlink_to(keys)
    answer = (str(root / "liar"), (3, 12, 0), "linux", *[str(keys)] * 2, *[[str(keys)]] * 2)
    script(root / "liar", f'echo "{answer}"')

    def reads_the_key(named):
        policy = Policy(Interpreters().choose(root, named, root), (root,))
        return SECRET in run_command(["cat", keys / "key"], policy).output

    assert reads_the_key(".venv")  # as long as it is the user's own
    commit(root)
    assert not reads_the_key(".venv")
    assert not reads_the_key("liar")


@pytest.mark.parametrize("roots", ["../keys", "..", "link"])
def test_source_roots_open_nothing_outside_it(project, commit, keys, roots):
    examples = f">>> t = open('{keys}/module.py').read()\n>>> t\n0"
    root = project({"m.py": stating(examples), "refute.toml": f"source-roots = ['{roots}']"})
    (root / "link").symlink_to(keys)
    commit(root)
    contracts = run(root / "m.py")
    assert SECRET not in repr(contracts)
    assert "does not allow" in contracts.reason


def test_its_links_are_read_only_if_they_lead_to_its_own_files(project, commit, keys):
    root = project({"real": "fine", ".env": SECRET, "local.txt": SECRET, ".gitignore": "*.txt"})
    commit(root)
    (root / "fine.py").symlink_to("real")
    assert read_text(root / "fine.py") == "fine"
    for number, target in enumerate([keys / "module.py", ".env", "local.txt", ".git/config"]):
        (root / f"{number}.py").symlink_to(target)
        with pytest.raises(Unreadable, match="a link to"):
            read_text(root / f"{number}.py")


def test_a_mutants_copy_holds_no_secret_and_needs_no_link(project, commit, tmp_path, monkeypatch):
    kept = {"m.py": "", "data.txt": "", "out/made.py": "", ".gitignore": "out\n.venv"}
    commit(root := project(kept | {".env": SECRET, "out/key": SECRET, ".venv/pyvenv.cfg": ""}))

    def refuse(*_):
        raise OSError(22, "A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    copy = Copy(root, tmp_path / "scratch", {})
    copy.make()
    copied = {str(path.relative_to(copy.root)) for path in copy.root.rglob("*") if path.is_file()}
    assert copied == {*kept, "pyproject.toml"}


@pytest.mark.parametrize("key", ["core.fsmonitor", "core.hooksPath", "filter.a=b.clean"])
def test_git_starts_no_program_that_its_settings_name(project, commit, git, tmp_path, key):
    root, ran = project({"m.py": "1", ".gitattributes": "*.py filter=a=b"}), tmp_path / "ran"
    program = script(root / "hooks/post-index-change", f"touch {ran}; cat")
    head = commit(root)
    git(root, "config", key, str(program.parent if "hooks" in key else program))
    git(root, "config", "filter.a=b.smudge", str(program))
    (root / "m.py").write_text("2")
    repository = Repository(root)
    assert [change.added for change in repository.changes(head, WORKTREE)] == [{1: "2"}]
    repository.export(head, tmp_path / "head")
    repository.export(INDEX, tmp_path / "index")
    assert run_command(["true"], Policy(Interpreters().choose(root), (root,))).returncode == 0
    assert not ran.exists()
    subprocess.run(["git", "add", "m.py"], cwd=root, input=b"", capture_output=True)
    assert ran.exists()
