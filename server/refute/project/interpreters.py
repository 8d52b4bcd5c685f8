"""Finds the interpreter that owns a file, and learns its layout without running its packages."""

import ast
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from refute.finding import RefuteError
from refute.project.cache import file_stamp

OLDEST = (3, 9)
ENVIRONMENT_NAMES = (".venv", "venv", ".env")
EXECUTABLES = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
PROBE_SECONDS = 20
# Runs under -S, so that no `.pth` file executes outside the sandbox.
PROBE = """
import os, site, sys
env, shared = os.path.dirname(os.path.dirname(sys.executable)), True
try:
    with open(os.path.join(env, "pyvenv.cfg"), "rb") as config:
        shared = b"include-system-site-packages=true" in config.read().lower().replace(b" ", b"")
except (IOError, OSError):
    env = sys.prefix
base = getattr(sys, "base_prefix", sys.prefix)
sys.prefix = env
sites = site.getsitepackages([env])
if shared:
    sys.prefix = base
    sites += [site.getusersitepackages()] + site.getsitepackages([base])
print(ascii((sys.executable, sys.version_info[:3], sys.platform, env, base, sys.path, sites)))
"""


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    version: tuple[int, int, int]
    platform: str
    prefix: Path
    base_prefix: Path
    stdlib_paths: tuple[Path, ...]
    site_paths: tuple[Path, ...]
    origin: str = ""
    """How it was chosen, such as `found above the file`."""
    notes: tuple[str, ...] = ()
    """What was passed over on the way to it, and why."""

    @property
    def label(self) -> str:
        return f"Python {'.'.join(map(str, self.version))}"


class Interpreters:
    """Chooses interpreters, asking each executable only once."""

    def __init__(self) -> None:
        self._probed: dict[object, Interpreter | str] = {}

    def choose(
        self, start: Path, named: str | None = None, base: Path | None = None
    ) -> Interpreter:
        """The interpreter for files in the folder `start`. `named` is relative to `base`."""
        if named:
            found = self._probe(_named_executable(named, base or Path.cwd()))
            if isinstance(found, str):
                raise RefuteError(f"the interpreter `{named}` cannot be used: {found}")
            return replace(found, origin="refute's own" if named == "self" else "named")
        notes: list[str] = []
        for executable, origin in _candidates(start):
            found = self._probe(executable)
            if not isinstance(found, str):
                return replace(found, origin=origin, notes=tuple(notes))
            notes.append(f"{executable} ({origin}) was passed over: {found}")
        raise RefuteError("; ".join(notes))

    def _probe(self, executable: Path) -> Interpreter | str:
        # An environment may be made, or made again, while refute runs.
        prefix = executable.parent.parent
        key = executable, file_stamp(executable), file_stamp(prefix / "pyvenv.cfg")
        known = self._probed.get(key)
        if known is None or (isinstance(known, Interpreter) and not known.site_paths):
            known = self._probed[key] = _ask(executable)
        return known


def _named_executable(named: str, base: Path) -> Path:
    if named == "self":
        return Path(sys.executable)
    # Not resolved: a virtual environment's executable is a link out of the environment.
    path = Path(os.path.abspath(base / os.path.expanduser(named)))
    if path.is_dir():
        return _executable_in(path)
    if not path.exists():
        import shutil

        return Path(shutil.which(named) or path)
    return path


def _executable_in(environment: Path) -> Path:
    paths = [environment / name for name in EXECUTABLES]
    return next((path for path in paths if os.path.lexists(path)), paths[0])


def _candidates(start: Path) -> Iterator[tuple[Path, str]]:
    for folder in (start, *start.parents):
        for name in ENVIRONMENT_NAMES:
            executable = _executable_in(folder / name)
            if os.path.lexists(executable) or os.path.exists(folder / name / "pyvenv.cfg"):
                yield executable, "found above the file"
    if virtual := _activated_virtual_environment():
        yield _executable_in(virtual), "activated, from VIRTUAL_ENV"
    if conda := os.environ.get("CONDA_PREFIX"):
        yield _executable_in(Path(conda)), "activated, from CONDA_PREFIX"
    yield Path(sys.executable), "refute's own"


def _activated_virtual_environment() -> Path | None:
    if not os.environ.get("VIRTUAL_ENV"):
        return None
    named = Path(os.environ["VIRTUAL_ENV"])
    if not named.name.startswith("py_env-"):
        return named
    # pre-commit has activated its hook's environment over the user's, which is still on PATH.
    on_path = (Path(folder).parent for folder in os.get_exec_path() if folder)
    return next((e for e in on_path if e != named and os.path.exists(e / "pyvenv.cfg")), None)


def _ask(executable: Path) -> Interpreter | str:
    """The interpreter, or why it does not work."""
    try:
        done = subprocess.run(
            [executable, "-I", "-S", "-c", PROBE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PROBE_SECONDS,
        )
    except OSError as error:
        return f"{error.strerror}: {executable}"
    except subprocess.TimeoutExpired:
        return f"it did not answer in {PROBE_SECONDS} s"
    try:
        real, version, platform, prefix, base, stdlib, sites = ast.literal_eval(
            done.stdout.decode()
        )
    except (ValueError, SyntaxError, TypeError):
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return f"it did not answer as Python 3 does (exit status {done.returncode}) {said}".strip()
    if version < OLDEST:
        return f"it is Python {version[0]}.{version[1]}, and refute checks code for 3.9 and later"
    return Interpreter(
        Path(real), version, platform, Path(prefix), Path(base), _folders(stdlib), _folders(sites)
    )


def _folders(paths: list[str]) -> tuple[Path, ...]:
    return tuple(Path(path) for path in dict.fromkeys(paths) if os.path.isdir(path))
