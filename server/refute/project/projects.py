"""Which project and which checkout a file belongs to. Neither is ever the whole home folder."""

import contextlib
import os
from pathlib import Path

MARKERS = ("pyproject.toml", "refute.toml", "setup.py", "setup.cfg", ".git")


def project_root(path: Path) -> Path:
    """The nearest folder at or above `path` with a marker, else the folder of its package."""
    start = path if path.is_dir() else path.parent
    for folder in (start, *start.parents):
        if is_project_root(folder):
            return folder
    while (start / "__init__.py").is_file() and start.parent != start:
        start = start.parent
    return start


def is_project_root(folder: Path) -> bool:
    return any(_marks(folder, marker) for marker in MARKERS) and not holds_home(folder)


def repository_root(folder: Path) -> Path | None:
    """The top of the git repository around `folder`; for a submodule, of the one around that."""
    tops = [f for f in (folder, *folder.parents) if os.path.exists(f / ".git")]
    tops = [top for top in tops if not holds_home(top)]
    # A submodule, or a worktree inside its repository, has a file there and not a folder.
    return next((top for top in tops if os.path.isdir(top / ".git")), tops[0] if tops else None)


def checkout_root(folder: Path) -> Path:
    """The top of all that came along with `folder`: its repository, else its outermost project."""
    if top := repository_root(folder):
        return top
    marked = (each for each in reversed(folder.parents) if is_project_root(each))
    return next(marked, None) or project_root(folder)


def homes() -> set[str]:
    """Real paths: the one that the environment names, and the account's."""
    found = [os.path.expanduser("~")]
    with contextlib.suppress(ImportError, KeyError):
        import pwd

        found.append(pwd.getpwuid(os.getuid()).pw_dir)
    return {os.path.realpath(home) for home in found if os.path.isdir(home)}


def holds_home(folder: Path | str) -> bool:
    """Whether it is a home folder, or lies above one."""
    start = os.path.normcase(os.path.join(os.path.realpath(folder), ""))
    return any(os.path.normcase(os.path.join(home, "")).startswith(start) for home in homes())


def _marks(folder: Path, marker: str) -> bool:
    # A `setup.py` inside a package is one of its modules.
    if marker == "setup.py" and os.path.exists(folder / "__init__.py"):
        return False
    return os.path.exists(folder / marker)
