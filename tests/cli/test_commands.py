"""The commands take the same flags for the same things."""

import json
import subprocess
import sys

import pytest

from refute.cli.main import COMMANDS, main
from refute.suite.files import Files
from refute.suite.mutation.targets import find_mutants

LISTING = ("check", "probe", "claims", "gate", "testlint", "score", "mutate", "clones")
COPIED = "def f(x):\n" + "".join(f"    x = x * {n} + len(str(x))\n" for n in range(8))
FILES = {
    "app/a.py": COPIED,
    "app/b.py": COPIED,
    "app/c.py": "def g():\n    return 1\n",
    "tests/test_bad.py": "def test_bad():\n    assert True\n",
    "tests/test_good.py": "from app.c import g\n\ndef test_good():\n    assert g() == 1\n",
}


@pytest.fixture
def run(project, monkeypatch, capsys):
    monkeypatch.chdir(project(FILES))

    def run(*argv):
        try:
            status = main(list(argv))
        except SystemExit as stop:
            status = stop.code
        return status, capsys.readouterr().out

    return run


def test_the_help_leads_with_check_and_lists_every_command(run):
    listed = [line.split()[0] for line in run("--help")[1].splitlines() if line.startswith("  ")]
    assert (listed[0], listed) == ("check", list(COMMANDS))
    assert (run("help"), run("help", "check")) == (run("--help"), run("check", "--help"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_with_json_has_all_the_output_flags(run, name):
    status, text = run(name, "--help")
    flags = {flag in text for flag in ("--json", "--format", "--quiet")}
    silent = name in ("explain", "server", "mcp", "hook", "init", "clean")
    assert (status, flags) == (0, {not silent})


def test_the_suites_commands_keep_to_the_paths(run):
    def said(*argv):
        return json.loads(run(*argv, "--format", "json")[1])

    assert run("testlint", "tests/test_good.py")[0] == 0
    assert run("testlint", "tests/test_good.py", "-q") == (0, "")
    assert run("testlint", "tests")[0] == 1
    assert run("testlint", "tests/test_gone.py")[0] == 2
    assert said("testlint", ".") == said("testlint")
    assert said("score", ".") == said("score", "--repo", ".")
    assert said("score", "tests/test_good.py")["score"] == 100 > said("score")["score"]
    assert run("score", "tests", "--save-baseline")[0] == 2
    assert len(said("clones", "app/a.py")["clusters"][0]["sites"]) == 2
    assert said("clones", "app/c.py")["clusters"] == []


@pytest.mark.parametrize("name", LISTING)
def test_a_command_that_lists_places_takes_paths_and_every_format(run, name):
    text = run(name, "--help")[1]
    assert "[PATH ...]" in text
    assert "{terminal,concise,json,markdown,github,sarif}" in text


def test_a_module_that_is_only_named_like_a_test_is_source_to_every_command(run, project):
    project({"app/ab_test.py": COPIED, "app/xy_test.py": COPIED, "app/a.py": "", "app/b.py": ""})
    [cluster] = json.loads(run("clones", "--json")[1])["clusters"]
    assert not cluster["in_tests"]
    mutants = find_mutants(Files(project({})), [], None)
    assert {mutant.path for mutant in mutants} == {"app/ab_test.py", "app/xy_test.py", "app/c.py"}


def test_markdown_lists_the_rows_under_the_summary(run):
    heading, _, row = run("testlint", "tests", "--format=markdown")[1].splitlines()
    assert heading == "### refute: 2 tests: 1 vacuous"
    assert row.startswith("- `tests/test_bad.py:2:5` **vacuous** test\\_bad: `assert True`")


def test_the_gate_keeps_to_the_paths_and_points_at_its_evidence(run, project, commit):
    commit(root := project({}))
    commit(project({"app/c.py": "def h():\n    return 1\n", "other/d.py": ""}))
    (root / "said.md").write_text("Renamed `g` to `h`, and updated all call sites.")
    gate = ("gate", "--desc", "said.md", "--base", "HEAD~", "--format=concise")
    status, text = run(*gate)
    assert (status, text.split()[:2]) == (2, ["tests/test_good.py:1:1:", "contradicted"])
    assert run(*gate, ".") == run(*gate, "tests/test_good.py") == (status, text)
    status, text = run(*gate, "other")
    assert (status, text.endswith("left out 2 claims about other paths\n")) == (0, True)
    assert run(*gate, "absent")[0] == 3


def test_the_baseline_says_what_it_recorded_as_json(run, project):
    project({"app/d.py": "import json\njson.absent\n"})
    recorded = json.loads(run("baseline", "--json")[1])
    assert (recorded["path"], recorded["added"]) == (".refute-findings.jsonl", 1)
    assert run("baseline", "-q") == (0, "")


def test_a_command_loads_no_other_engine(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n")
    program = (
        "import sys; from refute.cli.main import main; main(['check', '-q']);"
        "print([m for m in ('claims', 'suite', 'probe', 'lsp') if f'refute.{m}' in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"[]\n"
