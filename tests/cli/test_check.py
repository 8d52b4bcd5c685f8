"""What `refute check` looks at, and how it exits."""

import json
import sys

import pytest

from refute.examples.results import Contracts, Status
from refute.session.run import Options, check_paths
from refute.session.session import Checker

FAULTY = "import json\njson.serialise(1)\n"
CLEAN = "import json\njson.dumps(1)\n"
UNINSTALLED = "import absent_package  # pip install absent-package\n"
DOUBLE = 'def double(n):\n    """\n    >>> double(2)\n    {}\n    """\n    {}\n'


def kinds(result):
    return [finding["kind"] for finding in result["findings"]]


def test_each_kind_of_made_up_name_is_found(project, check_json):
    faults = {
        "attr.py": FAULTY,
        "arity.py": "import math\nmath.sqrt(2, 3)\n",
        "kwarg.py": 'import re\nre.sub("a", "b", "c", greedy=True)\n',
        "modpath.py": "from json.fast import load\n",
        "import_.py": "from json import parse\n",
        "attr_.py": "from rich.console import Console\nConsole().table()\n",
    }
    status, files = check_json(project(faults))
    assert status == 1
    assert {name: kinds(files[name]) for name in files} == {
        name: [name.removesuffix(".py").rstrip("_").upper()] for name in faults
    }
    assert files["attr_.py"]["findings"][0]["package"].startswith("rich ")


def test_the_json_has_the_promised_fields(project, check_json):
    _, files = check_json(project({"app.py": f"{UNINSTALLED}\n{FAULTY}"}), "app.py")
    result = files["app.py"]
    expected = {"language": "python", "status": "checked", "lines": 3, "rate": 33.33}
    expected |= {"python": sys.executable, "unchecked_imports": ["absent_package"]}
    assert expected.items() <= result.items()
    assert 0 < result["names"]["decided"] < result["names"]["total"]
    expected = {"kind": "ATTR", "line": 4, "column": 6, "end_line": 4, "end_column": 15}
    expected |= {"token": "json.serialise", "action": "rewrite"}
    assert expected.items() <= result["findings"][0].items()
    assert {"detail", "suggestions"} <= result["findings"][0].keys()
    assert {"line": 1, "name": "absent_package"}.items() <= result["not_checked"][0].items()
    assert "installed" in result["not_checked"][0]["reason"]
    expected = {"status": "NO_CONTRACT", "examples": 0, "findings": []}
    assert expected.items() <= result["contracts"].items()


@pytest.mark.parametrize(
    ("files", "args", "status"),
    [
        ({"a.py": CLEAN}, [], 0),
        ({"a.py": CLEAN, "b.py": "def ("}, [], 1),
        ({"a.py": CLEAN, "b.py": "\0"}, [], 2),
        ({"a.py": FAULTY, "b.py": "def ("}, [], 1),
        ({"a.py": UNINSTALLED}, [], 0),
        ({"a.py": "import absent_package"}, [], 1),
        ({"a.py": UNINSTALLED}, ["--strict"], 1),
        ({"a.py": f"try:\n  {UNINSTALLED}except ImportError:\n  pass\n"}, ["--strict"], 1),
        ({"a.py": UNINSTALLED, "refute.toml": "strict = true"}, [], 1),
        ({"a.py": UNINSTALLED, "refute.toml": "strict = true"}, ["--no-strict"], 0),
        ({"a.py": FAULTY, "refute.toml": 'ignore = ["ATTR"]'}, [], 0),
        ({"a.py": FAULTY.rstrip() + "  # refute: ignore[ATTR]"}, [], 0),
        ({"a.py": FAULTY.rstrip() + "  # refute: ignore[KWARG]"}, [], 1),
        ({"a.py": '""">>> input()"""'}, ["--strict"], 1),
        ({"a.py": '""">>> input()"""'}, [], 0),
        ({"a.py": '""">>> 1\n1"""\n1 / 0'}, [], 2),
    ],
)
def test_the_exit_status(project, refute, files, args, status):
    done = refute("check", *args, cwd=project(files))
    assert (done.returncode, done.stderr) == (status, "")


@pytest.mark.parametrize(
    ("files", "args", "said"),
    [
        ({}, [], "no Python file to check in ."),
        ({"a.py": CLEAN}, ["--python", "no/such/python"], "`no/such/python` cannot be used"),
        ({"a.py": CLEAN, "refute.toml": "strikt = true"}, [], "did you mean `strict`?"),
        ({"a.py": CLEAN}, ["--timeout", "0"], "above 0"),
        ({"a.py": CLEAN}, ["--memory", "1GB"], "whole number"),
        ({"a.py": CLEAN}, ["--out", "reports"], "--out is the folder for --report"),
        ({"a.py": CLEAN}, ["--report", "pdf"], "md, html, both"),
        ({"a.py": CLEAN}, [""], "a path is empty"),
        ({"a.py": CLEAN}, ["-", "a.py"], "either - or paths"),
        ({"a.py": CLEAN}, ["--diff", "main"], "not a git repository"),
    ],
)
def test_a_run_that_cannot_start_says_why(project, refute, files, args, said):
    done = refute("check", *args, cwd=project(files))
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_each_project_leaves_out_its_own_files(project, check_json):
    left_out = ["old/a.py", "ignored.py", "._app.py", "env/lib/a.py", "inner/generated/a.py"]
    root = project(
        dict.fromkeys([*left_out, "app.py", "inner/old.py", "generated/a.py"], FAULTY)
        | {".gitignore": "ignored.py", "env/pyvenv.cfg": "", "refute.toml": 'exclude = ["old/"]'}
        | {"inner/refute.toml": 'exclude = ["generated"]'}
    )
    assert list(check_json(root, ".", "app.py")[1]) == ["app.py", "generated/a.py", "inner/old.py"]
    assert list(check_json(root, "old/a.py", "ignored.py")[1]) == ["ignored.py", "old/a.py"]
    assert check_json(root, "old/a.py", "--force-exclude") == (0, {})


def test_a_pattern_that_no_shell_expanded_still_names_its_files(project, check_json):
    root = project(dict.fromkeys(["a.py", "[a].py", "src/b.py", "src/deep/c.py"], ""))
    assert list(check_json(root, "src/**/*.py", "[a].py")[1]) == [
        "[a].py",
        "src/b.py",
        "src/deep/c.py",
    ]
    assert check_json(root, "lib/*.py")[0] == 2


@pytest.mark.parametrize(("typed", "meant"), [("chek", "check"), ("a.py", "check a.py")])
def test_a_mistyped_command_gets_a_hint(project, refute, typed, meant):
    done = refute(typed, cwd=project({"a.py": ""}))
    assert (done.returncode, f"did you mean `refute {meant}`?" in done.stderr) == (2, True)


def test_a_fault_in_refute_costs_one_file(project, monkeypatch):
    def faulty(checker, path, **limits):
        return {"b.py": Contracts(Status.NO_CONTRACT)}[path.name]

    monkeypatch.setattr("refute.session.examples.run_examples", faulty)
    monkeypatch.delenv("REFUTE_TRACEBACK", raising=False)
    with Checker() as checker:
        results = check_paths(checker, [project({"a.py": "", "b.py": ""})], Options())
    reasons = [report.unreadable for report in results.reports]
    assert reasons == ["internal error, please report it: KeyError: 'a.py'", ""]
    assert results.exit_status == 2


def test_standard_input_is_checked_as_part_of_a_project(project, check_json):
    root = project({"pkg/__init__.py": "", "pkg/util.py": "def slug(): ...", "pkg/a.py": CLEAN})
    assert kinds(check_json(root, "-", input=FAULTY)[1]["<stdin>"]) == ["ATTR"]
    _, files = check_json(root, "-", "--stdin-filename=pkg/a.py", input="from .util import slugs")
    assert kinds(files["pkg/a.py"]) == ["IMPORT"]


def test_the_environment_beside_the_file_is_asked(project, environment, check_json):
    root = project({"app.py": "import only_here\nonly_here.present\nonly_here.absent\n"})
    environment(root / ".venv")("only_here", "present = 1\n")
    result = check_json(root)[1]["app.py"]
    assert (result["python"], kinds(result)) == (".venv/bin/python", ["ATTR"])
    result = check_json(root, "--python", "self")[1]["app.py"]
    assert (kinds(result), result["unchecked_imports"]) == (["DEPENDENCY"], [])


def test_each_status_of_examples_is_reported(project, check_json):
    root = project(
        {
            "ok.py": DOUBLE.format(4, "return 2 * n"),
            "violated.py": DOUBLE.format(5, "return 2 * n"),
            "unchecked.py": UNINSTALLED + DOUBLE.format(4, "return 2 * n"),
            "no_contract.py": "def double(n):\n    return 2 * n\n",
        }
    )
    status, files = check_json(root)
    assert status == 1
    for name, result in files.items():
        assert result["contracts"]["status"] == name.removesuffix(".py").upper()
    (broken,) = files["violated.py"]["contracts"]["findings"]
    assert (broken["kind"], broken["line"]) == ("CONTRACT", 3)
    assert "absent_package" in files["unchecked.py"]["contracts"]["error"]
    assert files["no_contract.py"]["contracts"]["unstated"] == ["double"]


@pytest.mark.parametrize(
    ("settings", "args", "status"),
    [
        ("", ["--no-run"], "SKIPPED"),
        ("run = false", [], "SKIPPED"),
        ("run = false", ["--run"], "VIOLATED"),
    ],
)
def test_flags_come_before_settings(project, check_json, settings, args, status):
    root = project({"a.py": DOUBLE.format(5, "return 2 * n"), "refute.toml": settings})
    assert check_json(root, *args)[1]["a.py"]["contracts"]["status"] == status


@pytest.mark.parametrize(
    ("body", "args", "said"),
    [
        ("__import__('time').sleep(30)", ["--timeout", "0.5"], "0.5 s"),
        ("b = b'x' * 200_000_000; __import__('time').sleep(10)", ["--memory", "64"], "64 MB"),
    ],
)
def test_an_example_past_a_limit_is_not_checked(project, check_json, body, args, said):
    status, files = check_json(project({"a.py": DOUBLE.format(4, body)}), *args)
    contracts = files["a.py"]["contracts"]
    assert (status, contracts["status"]) == (0, "UNCHECKED")
    assert said in contracts["error"]


@pytest.mark.parametrize("name", ["n.ipynb", "N.IPYNB"])
def test_a_notebook_is_checked_cell_by_cell(project, refute, name):
    cells = [("markdown", "# Title"), ("code", "%ls\nimport json"), ("code", "\njson.serialise(1)")]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    root = project({name: json.dumps(notebook)})
    done = refute("check", name, "--report", cwd=root)
    assert f"{name}:cell 3:2:6 ATTR" in done.stdout
    assert "2 | json.serialise(1)" in done.stdout
    assert "X [1] 2 | json.serialise(1)" in (root / f"{name}.refute.md").read_text()


def test_only_online_asks_the_index_and_looks_at_manifests(project, check_json, registry):
    registry.publish("published-package")
    imports = "import absent_package\nimport published_package\n"
    root = project({"a.py": imports, "requirements.txt": "absent-package\n", "notes.txt": "hello"})
    status, files = check_json(root)
    assert (status, list(files), registry.requests) == (1, ["a.py"], [])
    status, files = check_json(root, "--online")
    assert status == 1
    assert {name: kinds(result) for name, result in files.items()} == {
        "a.py": ["PACKAGE", "DEPENDENCY"],
        "pyproject.toml": [],
        "requirements.txt": ["PACKAGE"],
    }
    assert files["a.py"]["findings"][1]["evidence"] == ["`published-package` is published"]
