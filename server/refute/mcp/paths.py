"""The paths that a model gives."""

import os
from pathlib import Path

from refute.finding import RefuteError


def absolute(path: str) -> Path:
    if "\0" in path:
        raise RefuteError("a path cannot hold a null character")
    return Path(os.path.abspath(os.path.expanduser(path)))


def existing(path: str) -> Path:
    """A model cannot see the server's working folder, so the error names it."""
    if not os.path.exists(found := absolute(path)):
        raise RefuteError(f"there is no {path}; relative paths start from {Path.cwd()}")
    return found
