"""Does one piece of work in a fork, under a deadline, and learns how far it got."""

from __future__ import annotations

import contextlib
import marshal
import os
import signal
import tempfile
import traceback
from os import _exit, getpid, write
from signal import ITIMER_PROF, setitimer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any, NoReturn


class Journal:
    """What the fork has done so far, kept in a file so that it outlasts a crash.

    The functions that it needs are bound at import, because tests patch `os` and `signal`.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._owner = descriptor, getpid()

    def begin(self, test: str, cpu_seconds: float | None) -> None:
        """Past `cpu_seconds` the kernel ends the fork, even within native code."""
        self._write({"test": test})
        setitimer(ITIMER_PROF, cpu_seconds or 0)

    def end(self, outcome: str, **more: object) -> NoReturn:
        self._write({"outcome": outcome, **more})
        _exit(0)

    def _write(self, entry: dict[str, Any]) -> None:
        if getpid() != self._owner:
            _exit(0)  # A test's own fork has found its way back here.
        write(self._descriptor, marshal.dumps(entry))


def in_fork(work: Callable[[Any, Journal], None], request: Any) -> dict[str, Any]:
    with tempfile.TemporaryFile(buffering=0) as file:
        child = os.fork()
        if child == 0:
            try:
                os.setpgid(0, 0)
                work(request, Journal(file.fileno()))
            except BaseException:
                traceback.print_exc()
            finally:
                _exit(1)
        timed_out = _wait(child, request["seconds"])
        return {"outcome": "timeout" if timed_out else "failed", "test": "", **_entries(file)}


def _wait(child: int, seconds: float) -> bool:
    """Ends the fork and all that it started, and tells whether it ran out of time."""
    late = False

    def stop(*_: object) -> None:
        nonlocal late
        late = True
        with contextlib.suppress(OSError):
            os.kill(child, signal.SIGKILL)

    previous = signal.signal(signal.SIGALRM, stop)
    setitimer(signal.ITIMER_REAL, seconds)
    status = os.waitpid(child, 0)[1]
    setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    return late or os.waitstatus_to_exitcode(status) == -signal.SIGPROF


def _entries(file: IO[bytes]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    with open(file.fileno(), "rb", closefd=False) as buffered, contextlib.suppress(EOFError):
        buffered.seek(0)
        while True:
            merged.update(marshal.load(buffered))
    return merged
