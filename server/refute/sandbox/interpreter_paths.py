"""The paths that an interpreter needs in order to start, and to import its packages."""

import contextlib
import glob
import os
from collections.abc import Iterator
from pathlib import Path

from refute.project.editables import find_editables
from refute.project.interpreters import Interpreter
from refute.project.projects import holds_home, is_project_root
from refute.project.provenance import is_environment

LANDMARKS = ("lib*/python3*/os.py", "lib/pypy3*/os.py", "Lib/os.py")
STANDARD_PARTS = (
    *("pyvenv.cfg", "conda-meta", "bin", "lib", "lib64", "include", "ssl"),
    *("Scripts", "Lib", "DLLs", "Library"),
)


def interpreter_paths(interpreter: Interpreter) -> Iterator[Path | str]:
    """One that came with a checkout could name any folder as its own, or link to it."""
    is_trusted = not interpreter.shipped_in
    if os.path.isfile(interpreter.executable) and os.access(interpreter.executable, os.X_OK):
        yield interpreter.executable
    for prefix in {interpreter.prefix, interpreter.base_prefix}:
        yield from installation_paths(prefix, is_trusted)
    if is_trusted:
        yield from (*interpreter.stdlib_paths, *interpreter.site_paths)
        sources = set(map(str, find_editables(interpreter).roots))
        reached = (path for site in interpreter.site_paths for path in _reached_from(site))
        yield from (path for path in reached if os.path.realpath(path) not in sources)


def installation_paths(prefix: Path, is_trusted: bool) -> list[Path]:
    """Nothing, unless `prefix` is an installation of Python or an environment."""
    is_installation = is_environment(prefix) or any(
        glob.glob(landmark, root_dir=prefix) for landmark in LANDMARKS
    )
    if not is_installation:
        return []
    holds_more = holds_home(prefix) or prefix.name == ".local" or is_project_root(prefix)
    if is_trusted and not holds_more:
        return [prefix]
    parts = (prefix / name for name in STANDARD_PARTS)
    return [part for part in parts if part.resolve().parent == prefix.resolve()]


def _reached_from(site: Path) -> Iterator[str]:
    """The places outside `site` where its packages really lie."""
    try:
        entries = list(os.scandir(site))
    except OSError:
        return
    for entry in entries:
        if entry.is_symlink():
            yield entry.path
        elif entry.name.endswith(".pth"):
            with contextlib.suppress(OSError):
                lines = Path(entry.path).read_text("utf-8-sig", "replace").splitlines()
                yield from (os.path.join(site, line.rstrip()) for line in lines if line.strip())
        elif entry.name.endswith(".dist-info"):
            # An installer that links file by file keeps each distribution in one folder.
            with contextlib.suppress(OSError):
                metadata = os.readlink(os.path.join(entry.path, "METADATA"))
                yield os.path.dirname(os.path.dirname(os.path.join(entry.path, metadata)))
