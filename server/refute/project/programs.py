"""Finds the user's own programs, and never one that merely lies in the working folder."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path


def path_folders() -> list[Path]:
    """A relative entry of PATH would lead into whichever checkout refute was started in."""
    return [Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder)]


def on_path(name: str) -> Iterator[Path]:
    """Each match on PATH. `shutil.which` would look in Windows' working folder first."""
    endings = os.environ.get("PATHEXT", ".EXE").split(";") if os.name == "nt" else []
    for folder in path_folders():
        for path in (*(folder / f"{name}{ending}" for ending in endings), folder / name):
            if os.path.isfile(path) and os.access(path, os.X_OK):
                yield path
                break


def program(name: str) -> str:
    """Raises FileNotFoundError, as starting it by its bare name would."""
    for path in on_path(name):
        return str(path)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
