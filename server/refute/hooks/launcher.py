"""How an agent starts this refute, from a shell in which no environment is activated."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from refute.project.files import ENVIRONMENT_MARKERS

PLAIN_ON_WINDOWS = re.compile(r"[\w.:~+-]*")


def launcher() -> list[str]:
    if found := shutil.which("refute"):
        prefix = Path(found).parent.parent
        if not any((prefix / marker).exists() for marker in ENVIRONMENT_MARKERS):
            return ["refute"]
    script = shutil.which("refute", path=os.path.dirname(sys.executable))
    return [script] if script else [sys.executable, "-P", "-m", "refute"]


def within(root: Path) -> list[str] | None:
    """With a relative path, if it lies in the project. Windows' shells share no way to say that."""
    program, *arguments = launcher()
    if sys.platform == "win32" or not Path(program).is_relative_to(root):
        return None
    return [Path(program).relative_to(root).as_posix(), *arguments]


def shell_command(root: Path | None = None, name_of_root: str | None = None) -> str:
    """`name_of_root` is how that shell can name the project's root, if it can."""
    if root and name_of_root and (relative := within(root)):
        return f"{name_of_root}/{shlex.join(relative)}"
    return windows_command(launcher()) if sys.platform == "win32" else shlex.join(launcher())


def windows_command(words: Sequence[str]) -> str:
    """One that cmd, PowerShell and Git Bash all run: PowerShell takes a leading quote for text."""
    program, *arguments = words
    parts = re.split(r"[/\\]", program)
    quoted = [part if PLAIN_ON_WINDOWS.fullmatch(part) else f'"{part}"' for part in parts]
    return " ".join(["/".join(quoted), *arguments])
