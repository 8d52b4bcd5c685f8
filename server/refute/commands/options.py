"""The options that several commands share, so that one flag means one thing."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from refute.commands.command import Option


def positive_float(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"expected a number above 0, found {text!r}")


def positive_int(text: str) -> int:
    if not text.strip().isdecimal() or not int(text):
        raise ValueError(f"expected a whole number above 0, found {text!r}")
    return int(text)


def path_text(text: str) -> str:
    if not text:  # an unset shell variable must not come to mean everything here
        raise ValueError("a path is empty")
    return text


def expanded(typed: Sequence[str]) -> list[Path]:
    """Windows' shells and CI inputs hand a pattern over as it was typed."""
    paths = []
    for text in typed:
        if os.path.lexists(text):
            paths.append(text)
        else:
            import glob

            paths += glob.glob(text, recursive=True) or [text]
    return list(map(Path, paths))


def paths_option(help: str) -> Option:
    return Option(help, "PATH", positional=True, parse=path_text)


def since_option(help: str) -> Option:
    return Option(help, "REF", ("--diff", "--base"))


def timeout_option(timed: str, default: object) -> Option:
    help = f"the time that {timed} may take (default: {default})"
    return Option(help, "SECONDS", parse=positive_float)


def memory_option(user: str, default: int) -> Option:
    help = f"the resident memory that {user} may use (default: {default})"
    return Option(help, "MB", parse=positive_int)


# Where one of these is None, the project's settings decide.
Python = Annotated[
    str | None,
    Option(
        "the interpreter to ask: an executable, an environment folder, or `self` "
        "(default: the project's environment)",
        "PATH",
    ),
]
RunExamples = Annotated[
    bool | None,
    Option(
        "whether to run docstring examples, in the sandbox (default: where the kernel enforces it)",
        flags=["--run"],
    ),
]
Timeout = Annotated[float | None, timeout_option("a file's import, or one docstring,", 15)]
Memory = Annotated[int | None, memory_option("the project's code", 512)]
Online = Annotated[
    bool, Option("ask your package index whether the packages that are not installed exist")
]
TestCommand = Annotated[
    str | None,
    Option("what runs the tests (default: pytest if it is installed, else unittest)", "COMMAND"),
]
