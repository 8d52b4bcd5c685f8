"""When work happens: an edit's own check at once, and all else once typing pauses."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
PAUSE = 0.3
POLL = 1.0
RETRY = 0.02
IDLE_PER_BUSY = 20
"""Polling a huge workspace slows down, so that it takes no more than this share of a core."""

_running: set["asyncio.Task[object]"] = set()


def spawn(work: Coroutine[Any, Any, object]) -> "asyncio.Task[object]":
    task = asyncio.ensure_future(_logged(work))
    _running.add(task)  # the loop keeps only a weak reference
    task.add_done_callback(_running.discard)
    return task


async def _logged(work: Awaitable[T]) -> T | None:
    try:
        return await work
    except Exception:
        logging.getLogger("refute").exception("internal error")
        return None


class FileQueue:
    """Does a job for one file at a time. Requests for a file that is waiting are merged."""

    def __init__(self, job: Callable[[Path], Awaitable[bool]]) -> None:
        """A job that gives False cannot finish yet, and is tried again after the others."""
        self._job = job
        self._postponed: set[Path] = set()
        self._waiting: deque[Path] = deque()
        self._idle = asyncio.Event()
        self._idle.set()

    def add(self, path: Path, urgent: bool = True) -> None:
        if urgent:
            with contextlib.suppress(ValueError):
                self._waiting.remove(path)
            self._waiting.appendleft(path)
        elif path not in self._waiting:
            self._waiting.append(path)
        if self._idle.is_set():
            self._idle.clear()
            spawn(self._drain())

    async def done(self, path: Path | None = None) -> None:
        """Waits for all jobs but the postponed ones, and for that of `path` in any case."""
        await self._idle.wait()
        while path in self._postponed:
            await asyncio.sleep(RETRY)
            await self._idle.wait()

    async def _drain(self) -> None:
        while self._waiting:
            path = self._waiting.popleft()
            if await _logged(self._job(path)) is False:
                self._postponed.add(path)
            else:
                self._postponed.discard(path)
        self._idle.set()
        if self._postponed:
            asyncio.get_running_loop().call_later(RETRY, self._resume)

    def _resume(self) -> None:
        for path in self._postponed:
            self.add(path, urgent=False)


class Scheduler:
    """Repeats work for ever, but never while the user types."""

    def __init__(self) -> None:
        self._held_until = 0.0
        self._alarms: list[asyncio.Event] = []

    def hold(self, seconds: float = PAUSE) -> None:
        self._held_until = time.monotonic() + seconds
        self.wake()

    def wake(self) -> None:
        for alarm in self._alarms:
            alarm.set()

    @property
    def is_typing(self) -> bool:
        return time.monotonic() < self._held_until

    async def paused(self) -> None:
        while self.is_typing:
            await asyncio.sleep(min(self._held_until - time.monotonic(), PAUSE))

    def repeat(self, work: Callable[[], Awaitable[bool | None]]) -> None:
        """`work` gives True if it got something done. Other rounds come less often if costly."""
        spawn(self._repeat(work))

    async def _repeat(self, work: Callable[[], Awaitable[bool | None]]) -> None:
        alarm = asyncio.Event()
        self._alarms.append(alarm)
        costs = deque([0.0], maxlen=3)  # of looking; one slow round may be the machine's doing
        await asyncio.sleep(PAUSE)  # the files that the editor starts with go first
        while True:
            await self.paused()
            alarm.clear()
            start = time.monotonic()
            if not await _logged(work()):
                costs.append(time.monotonic() - start)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(alarm.wait(), max(POLL, IDLE_PER_BUSY * min(costs)))
