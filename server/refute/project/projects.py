"""Which project and which checkout a file belongs to. Neither is ever the whole home folder."""

import contextlib
import os
import re
from pathlib import Path

MARKERS = ("pyproject.toml", "refute.toml", "setup.py", "setup.cfg", ".git")
BUILDS = re.compile(rb"setuptools|distutils|^\s*(?:\w+\.)?setup\(\s*(?:\w+ *=|\*\*)", re.MULTILINE)
LONGEST_SCRIPT = 2**20


def project_root(path: Path) -> Path:
    """The nearest folder at or above `path` with a marker, else the folder of its package."""
    start = path if path.is_dir() else path.parent
    for folder in (start, *start.parents):
        if is_project_root(folder):
            return folder
    while _is_in_package(start) and start.parent != start:
        start = start.parent
    return start


def _is_in_package(folder: Path) -> bool:
    """A package's subfolder often lacks an `__init__.py` of its own."""
    is_below_one = (folder.parent / "__init__.py").is_file() and not holds_home(
        folder.parent.parent
    )
    return is_below_one or (folder / "__init__.py").is_file()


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
    if not os.path.exists(folder / marker):
        return False
    return marker != "setup.py" or _builds_a_package(folder / marker)


def _builds_a_package(script: Path) -> bool:
    """Many a `setup.py` is one of a package's modules, or a script that sets an application up."""
    if os.path.exists(script.with_name("__init__.py")) or not os.path.isfile(script):
        return False
    with contextlib.suppress(OSError), open(script, "rb") as file:
        return bool(BUILDS.search(file.read(LONGEST_SCRIPT)))
    return True
