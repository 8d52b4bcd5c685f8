"""Tells the files that came with a checkout from those that were made on this machine."""

import contextlib
import os
import subprocess
from pathlib import Path

from refute.project.programs import on_path
from refute.project.projects import holds_home

# Listing files would start a file monitor, and a checkout can hold a bare repository's settings.
NO_PROGRAMS = ("-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit")
# git sets these for its hooks, and they would lead to another repository than the folder's.
REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS")
# The files in which the tool that made an environment notes where it did so.
CREATION_RECORDS = ("bin/activate", "Scripts/activate.bat", "conda-meta/history", "conda-meta/pixi")
PLACEHOLDERS = (".gitignore", ".gitkeep")


def git_files(folder: Path, *options: str) -> list[str] | None:
    """What `git ls-files` lists in `folder`; None if there is no git, or it refuses."""
    if not (git := next(on_path("git"), None)):
        return None
    environment = {name: value for name, value in os.environ.items() if name not in REDIRECTING}
    command = [str(git), *NO_PROGRAMS, "-C", str(folder), "ls-files", "-z", *options]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment)
    return None if done.returncode else os.fsdecode(done.stdout).split("\0")[:-1]


def came_with(checkout: Path, executable: Path) -> bool:
    """Whether the interpreter, or any part of its environment, is the checkout's."""
    top, environment = checkout.resolve(), environment_of(executable)
    whole = environment if environment and environment.resolve() != top else executable
    ways = [(whole, checkout), (whole.resolve(), top), (executable.resolve(), top)]
    inside = [path.relative_to(root) for path, root in ways if path.is_relative_to(root)]
    if not inside or holds_home(top):
        return False
    # On macOS and Windows, a tracked `.VENV` is also `.venv`.
    patterns = [f":(literal,icase){path.as_posix()}" for path in inside]
    is_repository = os.path.exists(top / ".git")
    tracked = git_files(top, "--recurse-submodules", "--", *patterns) if is_repository else None
    if tracked is None:
        return not (environment and _was_made_in(environment, checkout))
    return any(not path.endswith(PLACEHOLDERS) for path in tracked)


def environment_of(executable: Path) -> Path | None:
    """The virtual or conda environment that holds `executable`."""
    return next(filter(is_environment, executable.parents[:2]), None)


def is_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg") or os.path.isdir(folder / "conda-meta")


def _was_made_in(environment: Path, checkout: Path) -> bool:
    paths = (environment, environment.resolve(), os.path.join(checkout.resolve(), ""))
    places = [os.fsencode(str(path)) for path in paths]
    for name in CREATION_RECORDS:
        with contextlib.suppress(OSError):
            record = (environment / name).read_bytes()
            if any(place in record for place in places):
                return True
    return False
