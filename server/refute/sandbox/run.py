"""Starts a command under a policy."""

import contextlib
import json
import os
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from refute import guest
from refute.project.interpreters import Interpreter
from refute.sandbox.caches import caches_of
from refute.sandbox.environment import stripped_environment
from refute.sandbox.levels import Level, level_in_force
from refute.sandbox.policy import Policy
from refute.sandbox.view import build_view
from refute.sandbox.watched import CannotStart, RunFolder, Watched

GUEST_FOLDER = Path(guest.__file__).parent
CANCEL_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Finished:
    returncode: int | None
    """Negative for a signal; None when a limit or the caller stopped the command."""
    output: str
    """Standard output and standard error, as they were interleaved."""
    reason: str
    """How it ended, as a predicate: `exited with status 1`, `timed out after 5 s`."""
    timed_out: bool


def run_command(
    argv: Sequence[str | Path],
    policy: Policy,
    *,
    cwd: Path | None = None,
    timeout: float | None = None,
    cancel: threading.Event | None = None,
) -> Finished:
    """Runs any command to its end. One that cannot be started exits with status 127."""
    if timeout is not None:
        policy = replace(policy, limits=replace(policy.limits, wall_seconds=timeout))
    with start(argv, policy, cwd=cwd) as run:
        while cancel and run.process.poll() is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.process.wait(CANCEL_POLL_SECONDS)
            if cancel.is_set():
                run.stop()
        ending = run.wait()
        return Finished(ending.returncode, run.output(), ending.reason, ending.timed_out)


def start(
    argv: Sequence[str | Path], policy: Policy, *, cwd: Path | None = None, is_guest: bool = False
) -> Watched:
    import shutil

    level = level_in_force()
    interpreter = policy.interpreter
    if reason := refusal(interpreter):
        raise CannotStart(reason)
    bytecode, shared_bytecode, fonts, cache = caches_of(policy, is_guest)
    folder = RunFolder()
    with folder.preparing():
        caches = cache or folder.home / ".cache"
        environment = stripped_environment(
            policy, folder.home, caches, fonts or caches / "matplotlib"
        )
        program = shutil.which(argv[0], path=environment["PATH"]) or argv[0]
        view = build_view(
            policy,
            [GUEST_FOLDER, *filter(os.path.isfile, [program]), *filter(None, [shared_bytecode])],
            [*folder.writable, *policy.writable, *filter(None, (bytecode, fonts, cache))],
        )
        if view["blank"] and not level.has_mounts:  # it would fail on a `.env` that it may not read
            environment["PYTHON_DOTENV_DISABLED"] = "1"
        installed = (GUEST_FOLDER, *interpreter.stdlib_paths, *interpreter.site_paths)
        installed += tuple(path.resolve() for path in installed)
        # What the guest's side of the sandbox needs to know; see `guest/guard.py`.
        terms = {
            "view": view,
            "absent": level is Level.BUBBLEWRAP,
            "enforce": level.needs_hooks,
            "loopback": policy.loopback and level.has_loopback,
            "programs": level is not Level.HOOKS or not is_guest,
            "withheld": [name for name in os.environ if environment.get(name) != os.environ[name]],
            "bytecode": [str(each) for each in (bytecode, shared_bytecode) if bytecode and each],
            "installed": [os.path.join(path, "") for path in dict.fromkeys(installed)],
            "packages": bool(interpreter.site_paths),
        }
        terms_file = folder.home / ".refute-terms.json"
        terms_file.write_text(json.dumps(terms))
        environment["REFUTE_TERMS"] = str(terms_file)
        if level.needs_hooks and not is_guest:
            paths = (str(GUEST_FOLDER / "startup"), environment.get("PYTHONPATH"))
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return Watched(
        [str(program), *map(str, argv[1:])],
        folder,
        level,
        view,
        policy.limits,
        environment,
        cwd=cwd,
        loopback=policy.loopback,
        piped=is_guest,
    )


def refusal(interpreter: Interpreter) -> str:
    """Why it must not be started here; empty if it may be."""
    if interpreter.shipped_in and not level_in_force().is_enforced:
        return "it came with the checkout, and the kernel enforces no sandbox here"
    return interpreter.problem
