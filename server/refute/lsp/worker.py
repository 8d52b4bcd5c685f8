"""Runs checkers in a child process, so that no check holds up the protocol or another check.

Both ends are refute, so they exchange pickles. The child ends when its input does.
"""

import contextlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from refute.finding import RefuteError

BOOT = "import sys; sys.path[:] = sys.argv[3:]; import refute.lsp.tasks.child as c; c.serve()"
SECONDS_TO_END = 5


class Choice(NamedTuple):
    """The editor's choice of interpreter, and the folder that it is relative to."""

    python: str | None = None
    base: Path | None = None


class Request(NamedTuple):
    """Asks for `task(checker, *args)`, in the world that the editor shows."""

    choice: Choice
    task: Callable[..., Any]
    args: tuple[Any, ...]
    choices: frozenset[Choice]
    unsaved: Mapping[Path, str | None]
    streams: bool = False
    """Whether the task takes a `Caller` after the checker."""


class Worker:
    """The parent's end. One thread at a time may `ask`; any may `release` or `close`."""

    def __init__(self, niceness: int = 0, tidies: bool = False) -> None:
        """`tidies` gives it time, when it is released, to remove what its task has made."""
        self.losses = 0
        """How often the process has died, and with it all knowledge of what is stale."""
        self._niceness, self._tidies = niceness, tidies
        self._process: subprocess.Popen[bytes] | None = None
        self._told: Mapping[Path, str | None] = {}
        self._closed = False
        self._starting = threading.Lock()

    def start(self, preload: Sequence[str] = ()) -> "subprocess.Popen[bytes]":
        """`preload` names modules for a new process to import before its first request."""
        if self._process and self._process.poll() is not None:
            self._lose()
        with self._starting:
            if self._closed:
                raise RefuteError("the server is shutting down")
            if self._process is None:
                flags = "-IS" if sys.flags.no_site else "-I"
                arguments = [str(self._niceness), " ".join(preload), *sys.path]
                self._process = subprocess.Popen(
                    [sys.executable, flags, "-c", BOOT, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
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
            raise RefuteError("the checking process ended unexpectedly") from error
        if reply[0] == "error":
            raise RefuteError(reply[1])
        return reply[1]

    def release(self) -> None:
        """Tells the process to end for good, whatever it is doing."""
        with self._starting:
            self._closed = True
        if (process := self._process) and not self._tidies:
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


def _end_input(process: "subprocess.Popen[bytes] | None") -> None:
    if process and process.stdin:
        with contextlib.suppress(OSError):
            process.stdin.close()
