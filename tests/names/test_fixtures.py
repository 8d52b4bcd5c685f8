"""Each fixture carries its verdicts as `# expect: KIND [suggestion]`. Any other finding fails.

`# quiet: REASON` says why a name on its line is not decided.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from refute.rules import all_rules
from refute.session.session import Checker

FOLDER = Path(__file__).parents[2] / "fixtures" / "names"
FIXTURES = sorted(path.name for path in FOLDER.glob("*.py"))
STANDARD = [name for name in FIXTURES if not name.startswith("with_")]
NEED_3_10 = {"matching.py", "classes.py"}
MARK = re.compile(r"# expect: (\w+) ?(\S*)")
QUIET = re.compile(r"# quiet: (\S+)")
BY_OWN_CHECK = {"ParamValidationError", "ValidationError", "ValueError"}
ERRORS = {
    "MODPATH": {"ModuleNotFoundError"},
    "ATTR": {"AttributeError", "AttributeRemovedError", "ValueError"},
    # matplotlib looks for a setter.
    "KWARG": {"TypeError", "AttributeError", "PydanticUserError", *BY_OWN_CHECK},
    "ARITY": {"TypeError", *BY_OWN_CHECK},
    "DOTTED": {"AttributeError", "ModuleNotFoundError", "ValueError"},
    "PATCH": {"AttributeError", "ModuleNotFoundError"},
    "MOCK": {"AttributeError", "TypeError"},
    "FORMAT": {"KeyError", "IndexError", "ValueError", "TypeError", "AttributeError"},
    "REGEX": {"error", "PatternError", "IndexError"},
    "NAME": {"NameError", "UnboundLocalError"},
    "AWAIT": {"TypeError", "AttributeError", "ValueError", "RuntimeError", "RuntimeWarning"},
    "PROTOCOL": {"TypeError", "ValueError"},
    "NONE": {"TypeError", "AttributeError"},
    "READONLY": {"AttributeError", "FrozenInstanceError"},
    "KEY": {"KeyError", "IndexError"},
    "VALUE": {"ValueError", "LookupError"},
    "TYPE": {"AttributeError", "TypeError"},
    "LOOKUP": {
        "FieldError",
        "FieldDoesNotExist",
        "AttributeError",
        "ValueError",
        "InvalidRequestError",
    },
    "ROUTE": {"NoReverseMatch", "BuildError", "NoMatchFound"},
    "IGNORED": {"KeyError"},  # from looking for the value afterwards
}


def marks(name, mark=MARK):
    lines = (FOLDER / name).read_text(encoding="utf-8").split("\n")
    return {n: found.groups() for n, line in enumerate(lines, 1) if (found := mark.search(line))}


def alone(name, folder):
    """A copy in a project of its own, so that no fixture excuses another's names."""
    (folder / "pyproject.toml").touch()
    return Path(shutil.copy(FOLDER / name, folder / f"fixture_{name}"))


def assert_verdicts(report, name, with_suggestions=True):
    expected = marks(name)
    assert not report.unreadable
    found = [(finding.span.line, finding.kind) for finding in report.findings]
    assert found == [(line, kind) for line, (kind, _) in expected.items()]
    for finding in report.findings if with_suggestions else ():
        if wanted := expected[finding.span.line][1]:
            assert wanted in map(str, finding.suggestions), finding


@pytest.fixture(scope="module")
def checker():
    with Checker("self") as made:
        yield made


@pytest.mark.parametrize("name", FIXTURES)
def test_findings_are_just_the_marked_lines(checker, name, tmp_path):
    path, quiet = alone(name, tmp_path), marks(name, QUIET)
    assert_verdicts(checker.check(path), name)
    reasons = {(each.span.line, each.reason) for each in checker.explain(path, quiet)}
    assert {(line, key) for line, (key,) in quiet.items()} <= reasons


@pytest.mark.parametrize("name", FIXTURES)
def test_marked_lines_really_raise_and_the_rest_runs(name, tmp_path):
    runner = Path(__file__).with_name("run_fixture.py")
    done = subprocess.run(
        [sys.executable, "-P", runner, FOLDER / name],
        cwd=tmp_path,
        env={**os.environ, "MPLBACKEND": "Agg"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    raised = json.loads(done.stdout.splitlines()[-1])
    for line, (kind, _) in marks(name).items():
        assert raised.get(str(line)) in ERRORS.get(kind, {all_rules()[kind].raises}), f"line {line}"


def test_older_and_newer_interpreters_give_the_same_verdicts(other_python, tmp_path):
    with Checker(str(other_python)) as checker:
        for name in STANDARD:
            if name not in NEED_3_10 or "3.9" not in other_python.name:
                (folder := tmp_path / name).mkdir()
                assert_verdicts(checker.check(alone(name, folder)), name, with_suggestions=False)
