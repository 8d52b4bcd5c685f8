"""`refute baseline`, and checks that follow it."""

import pytest

from refute.changes.baseline import FILE

FAULTY = "import json\ndef load():\n    json.absent\n"


def test_only_new_findings_fail_whatever_moves(project, run, found):
    root = project({"a.py": FAULTY, "pkg/b.py": FAULTY.replace("absent", "lacking")})
    assert run("baseline") == (0, f"{FILE} lists 2 findings: 2 added, 0 removed.\n")
    assert run("check")[1].count("No new findings; 2 findings in the baseline") == 1
    assert len(found("--no-baseline")) == 2
    (root / "pkg/b.py").rename(root / "pkg/c.py")
    project({"a.py": "def other():\n    json.absent\n" + FAULTY, "copy.py": FAULTY})
    assert found("pkg/c.py") == {}
    assert found() == {"a.py:2": "absent", "copy.py:3": "absent"}
    assert found("copy.py") == {"copy.py:3": "absent"}


def test_recording_keeps_what_it_did_not_look_at_and_pruning_adds_nothing(project, run, found):
    example = '"""\n>>> 1\n2\n"""\n'
    root = project({"a.py": FAULTY, "b.py": FAULTY, "gone.py": FAULTY, "example.py": example})
    run("baseline")
    (root / "gone.py").unlink()
    project({"a.py": "import os\nos.newer\n"})
    assert "2 findings: 0 added, 2 removed" in run("baseline", "--prune", "--no-run")[1]
    assert found() == {"a.py:2": "newer"}
    assert "3 findings: 1 added, 0 removed" in run("baseline", "a.py")[1]


def test_pruning_keeps_a_finding_whose_import_cannot_be_checked_now(project, run):
    project({"tools.py": "", "a.py": "import json, tools\ntools.fetch()\njson.absent\n"})
    run("baseline")
    root = project({"requirements.txt": "tools\n", "a.py": "import tools\ntools.fetch()\n"})
    (root / "tools.py").unlink()
    assert "1 finding: 0 added, 1 removed" in run("baseline", "--prune")[1]


def test_an_old_syntax_error_is_recorded_once_and_fails_only_a_change_to_its_file(
    project, commit, run
):
    commit(project({"old.py": "print 1\n", "a.py": ""}))
    run("baseline")
    assert run("baseline") == (0, f"{FILE} lists 1 finding: 0 added, 0 removed.\n")
    assert run("check")[0] == 0
    project({"old.py": "print 1\nx = 2\n"})
    assert run("check", "--diff", "HEAD")[0] == 2


def test_two_branches_baselines_merge(project, commit, git, run, found):
    root = project(dict.fromkeys(["a.py", "m.py", "z.py"], FAULTY))
    run("baseline")
    commit(root)
    for branch, name in [("one", "a.py"), ("two", "z.py")]:
        git(root, "switch", "-qc", branch, "main")
        project({name: "", "m.py": "\n" + FAULTY})
        run("baseline")
        commit(root)
    git(root, "merge", "-q", "--no-edit", "one")
    assert (root / FILE).read_text().count("\n") == 2
    (root / FILE).write_bytes(b"\xef\xbb\xbf" + (root / FILE).read_bytes().replace(b"\n", b"\r\n"))
    assert found() == {}


def test_an_entry_and_the_base_do_not_excuse_two_findings_between_them(project, commit, run, found):
    root = project({"a.py": FAULTY})
    run("baseline")
    commit(root)
    project({"a.py": FAULTY + "    json.absent\n"})
    assert len(found("--diff", "HEAD")) == 1
    run("baseline")
    assert found("--diff", "HEAD") == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"refute-findings": 2}', "has version 2; upgrade refute"),
        ("<<<<<<< HEAD", ":1 has a merge conflict"),
        ("\n{", ":2 is not JSON"),
        ('{"path": 1, "kind": "ATTR"}', "is not a finding"),
        ('{"path": "../a.py", "kind": "ATTR"}', "outside its folder"),
    ],
)
def test_a_damaged_baseline_is_named_and_kept(project, run, text, cause):
    root = project({"a.py": FAULTY, FILE: text})
    for command in ("check", "baseline"):
        status, output = run(command, "--no-run")
        assert (status, cause in output) == (2, True)
    assert (root / FILE).read_text() == text
