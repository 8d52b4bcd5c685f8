"""A worker process, as its parent sees it. No check then holds up a protocol or another check.

Both ends are refute, so they exchange pickles. The child ends when its input does.
"""

import contextlib
import gc
import importlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from refute.finding import RefuteError

CHILD = "refute.commands.workers.child"
BOOT = (
    "import sys; sys.path[:] = sys.argv[4:];"
    " import refute.project.own_bytecode as b; b.keep_own_bytecode();"
    f" import {CHILD} as c; c.serve(*sys.argv[1:4])"
)
OPEN_FILES = "/proc/self/fd"
SECONDS_TO_END = 5


class WorkerFailed(RefuteError):
    """The process died, or met an internal error."""


class Choice(NamedTuple):
    """The user's choice of interpreter, and the folder that it is relative to."""

    python: str | None = None
    base: Path | None = None
    typed: bool = False
    """An editor's choice is not: it may come from the checkout's own settings."""


class Request(NamedTuple):
    """Asks for `task(job, *args)`."""

    choice: Choice
    task: Callable[..., Any]
    args: tuple[Any, ...]
    choices: frozenset[Choice] = frozenset()
    """Those still in use. The process closes the checkers of all others."""
    unsaved: Mapping[Path, str | None] = {}


class Worker:
    """The parent's end. One thread at a time may `ask`; any may `release` or `close`."""

    def __init__(self, niceness: int = 0, runs_jobs: bool = False) -> None:
        """With `runs_jobs`, it looks at the disk before each task, and tidies when ended."""
        self.losses = 0
        """How often the process has died, and with it all knowledge of what is stale."""
        self._niceness, self._runs_jobs = niceness, runs_jobs
        self._process: subprocess.Popen[bytes] | None = None
        self._told: Mapping[Path, str | None] = {}
        self._closed = False
        self._starting = threading.Lock()

    def start(self, preload: Sequence[str] = (), forks: bool = False) -> "subprocess.Popen[bytes]":
        """`preload` names modules for a new process to import before its first request.

        A fork keeps all that has been imported. It is for a caller that has only one thread.
        """
        if self._process and self._process.poll() is not None:
            self._lose()
        with self._starting:
            if self._closed:
                raise RefuteError("the server is shutting down")
            if self._process is None:
                flags = "-IS" if sys.flags.no_site else "-I"
                arguments = [str(self._niceness), str(self._runs_jobs), " ".join(preload)]
                forks = forks and sys.platform == "linux" and os.path.isdir(OPEN_FILES)
                self._process = subprocess.Popen(
                    [sys.executable, flags, "-c", BOOT, *arguments, *sys.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    preexec_fn=partial(_serve_in_fork, arguments) if forks else None,
                    restore_signals=False,
                )
            return self._process

    def ask(self, request: Request, on_item: Callable[[Any], object]) -> Any:
        """The task's result. What it sends on the way goes to `on_item`."""
        process = self.start()
        assert process.stdin and process.stdout
        told, self._told = self._told, request.unsaved
        changes = {path: text for path, text in request.unsaved.items() if told.get(path) != text}
        changes |= dict.fromkeys(told.keys() - request.unsaved.keys())
        try:
            process.stdin.write(pickle.dumps(request._replace(unsaved=changes)))
            process.stdin.flush()
            while (reply := pickle.load(process.stdout))[0] == "item":
                on_item(reply[1])
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            self._lose()
            raise WorkerFailed("the checking process ended unexpectedly") from error
        if reply[0] == "error":
            raise reply[1]
        return reply[1]

    def release(self) -> None:
        """Tells the process to end for good, whatever it is doing."""
        with self._starting:
            self._closed = True
        if (process := self._process) and not self._runs_jobs:
            process.terminate()
        _end_input(process)

    def close(self) -> None:
        self.release()
        self._lose()

    def _lose(self) -> None:
        process, self._told = self._process, {}
        if process:
            _end_input(process)
            try:
                process.wait(SECONDS_TO_END)
            except subprocess.TimeoutExpired:
                process.kill()
            self._process = None
            self.losses += 1


def _serve_in_fork(arguments: list[str]) -> NoReturn:
    """Takes the place of the program that `Popen` is about to load."""
    try:
        # One of them is the pipe on which `Popen` waits for that.
        os.closerange(3, max(map(int, os.listdir(OPEN_FILES))) + 1)
        gc.disable()
        importlib.import_module(CHILD).serve(*arguments)
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _end_input(process: "subprocess.Popen[bytes] | None") -> None:
    if process and process.stdin:
        with contextlib.suppress(OSError):
            process.stdin.close()
