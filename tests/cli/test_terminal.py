"""What people read."""

import contextlib
import glob
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refute.finding import Span
from refute.output.excerpt import excerpt
from refute.output.style import Style

EXAMPLE = Path(__file__).parents[2] / "fixtures/example"
FAULTY = "import json, absent_package\njson.serialise(1)\n"


def test_a_finding_shows_its_place_owner_and_action(project, refute):
    root = project({"app.py": "from rich.console import Console\n\nConsole().prnt('hi')\n"})
    head, source, underline, *rest = refute("check", cwd=root).stdout.splitlines()
    assert head.startswith("app.py:3:11 ATTR ")
    assert source == "   3 | Console().prnt('hi')"
    assert underline == "     |           ^^^^"
    said = "\n".join(rest)
    assert "`rich.console.Console`, from rich " in said
    assert "rewrite: did you mean `print`" in said
    assert f"at {sys.executable} (activated, from VIRTUAL_ENV)" in said
    assert "names decided" in said
    assert rest[-1] == "1 finding (50 per 100 lines)."


def test_the_readme_shows_what_its_example_gives(refute):
    shown = refute("check", "--run", "--format=concise", "app.py", cwd=EXAMPLE).stdout
    *findings, _verdict = shown.splitlines()
    assert [line.split()[1] for line in findings] == ["CONTRACT", "REGEX", "ATTR", "MOCK"]
    readme = (EXAMPLE.parents[1] / "README.md").read_text(encoding="utf-8")
    assert "\n".join(line.partition(" [")[0] for line in findings) in readme


def test_a_clean_run_claims_no_more_than_it_knows(project, refute):
    files = dict.fromkeys(("a.py", "b.py"), "import absent_package\ndef f(): ...\n")
    shown = refute("check", cwd=project(files | {"requirements.txt": "absent-package"})).stdout
    assert shown.count("NOT CHECKED `absent_package`") == 1
    assert "(also b.py:1:8)" in shown
    assert shown.splitlines()[-1].startswith("No findings; 1 import not checked. That does")


def test_many_unchecked_examples_do_not_bury_the_verdict(project, refute):
    examples = "".join(f">>> undefined_{n}()\n1\n" for n in range(12))
    root = project({"a.py": f'"""\n{examples}"""'})
    shown = refute("check", cwd=root).stdout
    assert shown.count("UNCHECKED 1 example") == 8
    assert "and 4 more reasons" in shown
    assert "12 examples not checked" in shown.splitlines()[-1]
    assert refute("check", "--format=concise", cwd=root).stdout.count("UNCHECKED 1 example") == 12


def test_quiet_prints_only_what_fails_the_run(project, refute):
    root = project(
        {
            "faulty.py": FAULTY,
            "clean.py": "import absent_package\n",
            "requirements.txt": "absent-package",
        }
    )
    assert refute("check", "-q", "clean.py", cwd=root).stdout == (
        "No findings; 1 import not checked.\n"
    )
    shown = refute("check", "--quiet", cwd=root).stdout
    assert "ATTR" in shown
    assert "absent_package" not in shown
    assert "NOT CHECKED" in refute("check", "-q", "--strict", "clean.py", cwd=root).stdout


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check --format=concise",
        "check --format=github",
        "check --format=sarif",
        "board . --json",
    ],
)
def test_each_format_says_who_was_asked_and_who_was_passed_over(project, refute, command):
    shown = refute(*command.split(), cwd=project({"a.py": "1", ".venv/pyvenv.cfg": ""})).stdout
    assert "cannot be used" in shown
    assert "from VIRTUAL_ENV" in shown


def on_terminal(cwd, *args, env=None, interrupt_if=None):
    """What a command writes to a real terminal, which `interrupt_if` is shown as it grows."""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-P", "-m", "refute", *args]
    env = {**os.environ, "TERM": "xterm", **(env or {})}
    shown = b""
    with subprocess.Popen(command, cwd=cwd, env=env, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(screen, 4096):
                shown += chunk
                if interrupt_if and interrupt_if(shown):
                    process.send_signal(signal.SIGINT)
                    interrupt_if = None
    os.close(screen)
    return process.returncode, shown.decode()


@pytest.mark.parametrize(
    ("args", "env", "coloured"),
    [
        ([], {}, True),
        (["--no-color"], {}, False),
        (["--no-colour"], {}, False),
        ([], {"NO_COLOR": "1"}, False),
    ],
)
def test_colour_on_a_terminal(project, args, env, coloured):
    _, shown = on_terminal(project({"a.py": FAULTY}), "check", "-q", *args, env=env)
    assert "ATTR" in shown
    assert ("\x1b" in shown) == coloured


def test_a_slow_run_shows_progress_and_can_be_interrupted(project, tmp_path):
    root = project({"a.py": '"""\n>>> import time; open("begun", "w"); time.sleep(200)\n"""'})
    (scratch := tmp_path / "scratch").mkdir()

    def is_waiting(shown):
        """Earlier, Python might drop the interrupt, as it does in a finaliser."""
        return b"0/1" in shown and glob.glob(f"{scratch}/*/work/begun")

    env = {"TMPDIR": str(scratch)}
    status, shown = on_terminal(root, "check", "--timeout=200", env=env, interrupt_if=is_waiting)
    assert (status, list(scratch.iterdir())) == (130, [])
    assert "checking" in shown
    assert "Traceback" not in shown


def test_users_text_cannot_drive_the_terminal(project, refute):
    root = project({"\x1b[2Ja\n.py": "import json\njson.serialise('\x1b[31m\u202e')\n"})
    shown = refute("check", cwd=root).stdout
    assert r"\x1b[2Ja\n.py:2:6" in shown
    assert r"json.serialise('\x1b[31m\u202e')" in shown


@pytest.mark.parametrize(("before", "cells"), [("\t\tx = ", 4), ("'日本' + ", 9), ("a,\tb.", 8)])
def test_the_underline_counts_terminal_cells(before, cells):
    span = Span(1, len(before) + 1, 1, len(before) + 5)
    assert excerpt([f"{before}name()"], span, Style())[1] == f"     | {' ' * cells}^^^^"


@given(st.text("ab. ", max_size=300), st.text("ab. ", max_size=300))
def test_a_long_line_is_cut_around_the_name(before, after):
    span = Span(1, len(before) + 1, 1, len(before) + 5)
    source, underline = excerpt([f"{before}NAME{after}"], span, Style())
    assert source.index("NAME") == underline.index("^^^^")
    assert len(source) < 140


def test_a_clean_run_is_two_lines(project, refute):
    root = project({"a.py": "import json\ndef f(): ...", "b.py": '"""\n>>> 1\n1\n"""'})
    facts, verdict = refute("check", cwd=root).stdout.splitlines()
    assert facts.startswith("2 files, 1 of 1 name decided, 1 example held. Asked Python")
    assert verdict == "No findings. That does not show that the code is correct."


def test_a_missing_import_is_shown_as_its_statement(project, refute):
    root = project({"a.py": "math.sqrt(Path())\n"})
    shown = refute("check", "--no-run", "--format=concise", cwd=root).stdout
    assert "did you mean `import math`?" in shown
    assert "did you mean `from pathlib import Path`?" in shown
