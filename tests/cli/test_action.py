"""Runs the scripts of `action.yml` as GitHub's runner would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from packaging.utils import canonicalize_name

ACTION_FILE = Path(__file__).parents[2] / "action.yml"
ACTION = yaml.safe_load(ACTION_FILE.read_text())
CONSTRAINTS = "action-constraints.txt"
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
EXPRESSION = re.compile(r"\$\{\{ (.*?) \}\}")
SHELL_SYNTAX = "$(touch ran) `touch ran` '\""


@pytest.fixture
def run_step(tmp_path):
    def run(name, cwd, inputs=None, pull_request=None, env=None):
        defaults = {key: spec["default"] for key, spec in ACTION["inputs"].items()}
        context = {f"inputs.{key}": value for key, value in (defaults | (inputs or {})).items()}
        context |= {f"github.event.pull_request.{k}": v for k, v in (pull_request or {}).items()}
        context["steps.install.outputs.refute"] = str(Path(sys.executable).with_name("refute"))
        context["steps.python.outputs.python-path"] = sys.executable
        step = STEPS[name]
        given = {
            key: EXPRESSION.sub(lambda match: context.get(match[1], ""), value)
            for key, value in step["env"].items()
        }
        return subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=cwd,
            env=os.environ
            | given
            | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
            | (env or {}),
            capture_output=True,
            text=True,
        )

    return run


def test_the_action_fits_githubs_schema():
    command = ["-m", "check_jsonschema", "--builtin-schema", "github-actions", ACTION_FILE]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_nothing_is_spliced_into_a_script_and_each_input_is_used():
    assert not [name for name, step in STEPS.items() if "${{" in step.get("run", "")]
    assert set(re.findall(r"inputs\.([\w-]+)", str(STEPS))) == set(ACTION["inputs"])


def test_the_install_step_hands_on_a_working_command(run_step, tmp_path):
    runner = {"RUNNER_TEMP": tmp_path / "runner temp", "GITHUB_OUTPUT": tmp_path / "output"}
    env = {"GITHUB_ACTION_PATH": ACTION_FILE.parent, **runner}
    done = run_step("install", tmp_path, env=env)
    assert done.returncode == 0, done.stderr
    command = (tmp_path / "output").read_text().strip().removeprefix("refute=")
    assert subprocess.check_output([command, "explain", "ATTR"]).startswith(b"# ATTR")
    installed = {
        canonicalize_name(path.name.partition("-")[0])
        for path in runner["RUNNER_TEMP"].glob("refute/lib/*/site-packages/*.dist-info")
    }
    pinned = re.findall(r"(?m)^[\w-]+(?===)", ACTION_FILE.with_name(CONSTRAINTS).read_text())
    assert installed - set(pinned) <= {"refute", "pip", "setuptools"}, f"remake {CONSTRAINTS}"


def test_a_python_that_cannot_find_its_library_is_told_where_it_is(run_step, tmp_path):
    """The stand-in starts only with the variable, and installs nothing."""
    python = tmp_path / "cache/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(
        f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = {tmp_path}/cache/lib ] || exit 127\n'
        '[ "$3" != venv ] || { mkdir -p "$4/bin"; cp "$0" "$4/bin"; }\n'
    )
    python.chmod(0o755)
    env = {"PYTHON": python, "RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "output"}
    assert run_step("install", tmp_path, env=env | {"LD_LIBRARY_PATH": ""}).returncode == 0
    assert f"libraries={tmp_path}/cache/lib\n" in (tmp_path / "output").read_text()


def test_diff_names_broken_callers_and_not_what_the_base_gained_meanwhile(
    project, commit, git, run_step
):
    root = project({"lib.py": "def f(): ...\n", "app.py": "import lib\nlib.f()\n"})
    stale_base = commit(root)
    git(root, "switch", "-qc", "pr")
    head = commit(project({"lib.py": "def g(): ...\n"}))
    git(root, "switch", "-q", "main")
    commit(project({"others.py": "import json\njson.absent\n"}))
    git(root, "merge", "-q", "--no-edit", "pr")
    done = run_step("check", root, {"diff": "true"}, {"base.sha": stale_base, "head.sha": head})
    assert re.findall(r"(?m)^::error file=(.*?),", done.stdout) == ["app.py"]
    assert "`f` was renamed in lib.py:1" in done.stdout


def test_the_check_annotates_the_changed_lines_of_the_given_paths(project, commit, run_step):
    folder = f"my {SHELL_SYNTAX}"
    old = "import json\ndef a(): json.old\n"
    root = project({f"{folder}/a.py": old, "src/b.py": ""})
    base = commit(root)
    new = old + "def b(): json.new\n"
    commit(project({f"{folder}/a.py": new, "src/b.py": "import absent_package", "c.py": new}))
    inputs = {"paths": f"{folder}\nsrc\n", "diff": "true", "strict": "true", "run": "false"}
    done = run_step("check", root, inputs, {"base.sha": base})
    assert done.returncode == 1
    errors = re.findall(r"^::error file=(.*?),line=(\d+)", done.stdout, re.MULTILINE)
    assert errors == [(f"{folder}/a.py", "3"), ("src/b.py", "1")]
    assert not (root / "ran").exists()


def test_without_an_environment_the_jobs_python_is_asked(project, environment, run_step, tmp_path):
    environment(tmp_path / "toolcache")("only_here")
    root = project({"a.py": "import only_here\nonly_here.absent\n"})
    assert "refute ATTR" not in run_step("check", root).stdout
    job = {"VIRTUAL_ENV": "", "PATH": f"{tmp_path}/toolcache/bin:{os.environ['PATH']}"}
    assert "refute ATTR" in run_step("check", root, env=job).stdout


@pytest.mark.parametrize(("body", "passes"), [("Raises the limit.", True), ("Added tests.", False)])
def test_the_gate_judges_the_description(project, commit, run_step, tmp_path, body, passes):
    root = project({"a.py": "LIMIT = 1\n"})
    base, head = commit(root), commit(project({"a.py": "LIMIT = 2\n"}))
    pull_request = {"base.sha": base, "head.sha": head, "title": SHELL_SYNTAX, "body": body}
    done = run_step("gate", root, pull_request=pull_request)
    assert (done.returncode == 0, done.stderr) == (passes, "")
    assert passes or "Added tests" in (tmp_path / "summary").read_text()
    assert not (root / "ran").exists()


def test_the_comment_goes_through_gh_with_the_token(project, commit, run_step, tmp_path):
    gh = tmp_path / "bin/gh"
    gh.parent.mkdir()
    gh.write_text(
        "#!/usr/bin/env bash\n"
        'echo "$GH_HOST $GH_ENTERPRISE_TOKEN $GH_TOKEN $* $(cat)" >> "$0.log"\n'
        'echo "[]"\n'
    )
    gh.chmod(0o755)
    root = project({"a.py": "LIMIT = 1\n"})
    base, head = commit(root), commit(project({"a.py": "LIMIT = 2\n"}))
    pull_request = {"base.sha": base, "head.sha": head, "title": "Added tests"}
    inputs = {"comment": "true", "token": "made-up-token", "fail-on": "never"}
    env = {"PATH": f"{gh.parent}:{os.environ['PATH']}", "GITHUB_REF": "refs/pull/7/merge"}
    env["GITHUB_SERVER_URL"] = "https://git.example.invalid"
    done = run_step("gate", root, inputs, pull_request, env)
    assert (done.returncode, done.stderr) == (0, "")
    posted = gh.with_suffix(".log").read_text().splitlines()[-1]
    assert posted.startswith("git.example.invalid made-up-token made-up-token api ")
    assert (" api --method POST repos/{owner}/{repo}/issues/7/") in posted
    assert "Added tests" in posted
