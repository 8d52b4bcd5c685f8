"""The command that runs the project's tests."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from refute.finding import RefuteError
from refute.project.interpreters import Interpreter

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
SHELL_WORDS = frozenset({"&&", "||", "|", ";", ">", ">>", "<", "2>&1"})
# They would try to update the environment, which is read-only in the sandbox.
LAUNCHERS = frozenset({"uv", "poetry", "pdm", "pipenv"})


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    environment: dict[str, str] = field(default_factory=dict)

    def pytest_arguments(self, interpreter: Interpreter) -> list[str] | None:
        """None unless the command is pytest, run by the project's interpreter."""
        is_pytest = self.argv[:3] == (str(interpreter.executable), "-m", "pytest")
        return list(self.argv[3:]) if is_pytest else None


def choose_command(given: str | None, root: Path, interpreter: Interpreter) -> Command:
    python = str(interpreter.executable)
    has_pytest = any((site / "pytest").is_dir() for site in interpreter.site_paths)
    if given is None:
        if has_pytest:
            return Command((python, "-m", "pytest", "-x", "-q"))
        # Discovery enters only packages.
        folders = (root / name for name in ("tests", "test") if (root / name).is_dir())
        start = [f"-s{each.name}" for each in folders if not (each / "__init__.py").exists()]
        return Command((python, "-m", "unittest", "discover", "-f", *start[:1]))
    words, environment = _words(given), {}
    while words and (assignment := ASSIGNMENT.fullmatch(words[0])):
        environment[assignment[1]] = assignment[2]
        del words[0]
    if len(words) > 2 and words[0] in LAUNCHERS and words[1] == "run" and words[2][:1] != "-":
        del words[:2]
    if not words:
        raise RefuteError("the test command is empty")
    program = Path(words[0])
    # A bare name would be looked up in the interpreter's folder first.
    if words[0] == program.name or (root / program).parent == interpreter.executable.parent:
        if program.stem in ("python", "python3", interpreter.executable.name):
            words[0] = python
        elif program.stem == "pytest" and has_pytest:
            words[:1] = [python, "-m", "pytest"]
    return Command(tuple(words), environment)


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError as error:
        raise RefuteError(f"cannot read the test command: {str(error).lower()}") from error
    if found := SHELL_WORDS.intersection(words):
        raise RefuteError(
            f"the test command is not given to a shell, so `{min(found)}` would not work; "
            "write `sh -c '...'`"
        )
    return words
