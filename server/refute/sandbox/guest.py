"""A conversation in JSON with one of the `guest` modules, run in the project's interpreter."""

import contextlib
import json
import math
import queue
import threading
import time
from pathlib import Path
from typing import IO, Any, Self

from refute.sandbox.policy import Policy
from refute.sandbox.run import CANCEL_POLL_SECONDS, GUEST_FOLDER, start
from refute.sandbox.watched import MB

MAX_MESSAGE_MB = 256
PIPE_BYTES = 2**16


class GuestLost(Exception):
    """The guest is gone. `reason` is a predicate, such as `timed out after 5 s`."""

    def __init__(self, reason: str, timed_out: bool = False, output: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.timed_out = timed_out
        self.output = output
        """The end of what it printed."""


class Guest:
    """Runs `serve(channel)` of the module `guest/<name>`. Starting and sending never block."""

    def __init__(self, name: str, policy: Policy, *, cwd: Path | None = None) -> None:
        # Under -S no `.pth` file runs, or prints, before the channel is safe.
        argv = (policy.interpreter.executable, "-S", GUEST_FOLDER / "boot.py", name)
        self._run = start(argv, policy, cwd=cwd, is_guest=True)
        self._lost: GuestLost | None = None
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[bytearray | GuestLost] = queue.SimpleQueue()
        # Threads, because Windows cannot wait on a pipe with a deadline.
        process = self._run.process
        for work, pipe in ((self._write, process.stdin), (self._read, process.stdout)):
            threading.Thread(target=work, args=(pipe,), daemon=True).start()

    def send(self, message: object) -> None:
        """If the guest is gone, the next `receive` says so."""
        self._outbox.put(json.dumps(message).encode() + b"\n")

    def receive(self, timeout: float | None = None, cancel: threading.Event | None = None) -> Any:
        """The next message. A guest that misses the deadline, or is cancelled, is ended."""
        if not self._lost:
            try:
                arrived = self._next(math.inf if timeout is None else timeout, cancel)
                if not isinstance(arrived, GuestLost):
                    return json.loads(arrived)
                self._lost = arrived
            except ValueError:
                self._lost = self._loss("wrote on refute's channel")
            self.close()
        raise GuestLost(self._lost.reason, self._lost.timed_out, self._lost.output)

    def close(self) -> None:
        """Ends the guest and all that it started. Safe from any thread, and more than once."""
        self._run.close()
        self._outbox.put(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _next(self, timeout: float, cancel: threading.Event | None) -> bytearray | GuestLost:
        deadline = time.monotonic() + timeout
        while not (cancel and cancel.is_set()):
            left = max(deadline - time.monotonic(), 0)
            try:
                return self._inbox.get(timeout=min(left, CANCEL_POLL_SECONDS))
            except queue.Empty:
                if not left:
                    return self._loss(f"timed out after {timeout:g} s", timed_out=True)
        return self._loss("was cancelled")

    def _loss(self, reason: str, timed_out: bool = False) -> GuestLost:
        return GuestLost(reason, timed_out, self._run.output(PIPE_BYTES))

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while message := self._outbox.get():
                rest = memoryview(message)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read(self, pipe: IO[bytes]) -> None:
        line = bytearray()
        with pipe:
            while chunk := pipe.read(PIPE_BYTES):
                *ends, rest = chunk.split(b"\n")
                for end in ends:
                    self._inbox.put(line + end)
                    line.clear()
                line += rest
                if len(line) > MAX_MESSAGE_MB * MB:
                    self._inbox.put(self._loss(f"answered with more than {MAX_MESSAGE_MB} MB"))
                    return
        ending = self._run.wait()
        self._inbox.put(self._loss(ending.reason, ending.timed_out))
