"""`refute doctor`, and the choice of a level."""

import json
import os
import sys


def test_it_shows_what_is_in_force(refute, project, each_level):
    root = project({"refute.toml": "timeout = 3"})
    shown = refute("doctor", cwd=root)
    assert shown.returncode == 0
    for fact in (str(root), sys.executable, "timeout = 3", os.environ["REFUTE_CACHE_DIR"]):
        assert fact in shown.stdout
    assert f"\nsandbox      {each_level}: " in shown.stdout


def test_it_says_why_a_stronger_level_was_passed_over(refute, project, tmp_path):
    root = project({})
    facts = json.loads(refute("doctor", "--json", root, env={"PATH": str(tmp_path)}).stdout)
    assert facts["sandbox"]["passed_over"]["bubblewrap"] == "`bwrap` is not on PATH"
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    facts = json.loads(refute("doctor", "--json", root, env={"PATH": str(tmp_path)}).stdout)
    assert facts["sandbox"]["passed_over"]["bubblewrap"] == "no user namespaces"
    assert facts["problems"] == []


def test_it_lists_every_problem_and_goes_on(refute, project):
    shown = refute("doctor", project({"refute.toml": "timeot = 3"}), env={"REFUTE_SANDBOX": "no"})
    assert shown.returncode == 2
    for fact in ("did you mean `timeout`?", "the levels are bubblewrap", "\ncache "):
        assert fact in shown.stdout


def test_a_level_that_was_asked_for_is_never_weakened(refute, project, tmp_path):
    root = project({"m.py": '"""\n>>> 1\n1\n"""'})
    checked = refute("check", root, env={"PATH": str(tmp_path), "REFUTE_SANDBOX": "bubblewrap"})
    assert checked.returncode == 2
    assert "asks for bubblewrap, which does not work here" in checked.stderr
