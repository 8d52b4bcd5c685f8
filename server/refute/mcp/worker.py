"""Runs the tools' work on one thread, beside the one checker whose oracle stays warm."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from refute.finding import RefuteError
from refute.session.session import Checker

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Job:
    checker: Checker
    cancel: threading.Event
    """Set when the client no longer waits for the result."""
    progress: Progress

    def progress_or_stop(self, done: int, total: int) -> None:
        """For an engine that takes no `cancel`."""
        if self.cancel.is_set():
            raise RefuteError("cancelled")
        self.progress(done, total)


class Worker:
    def __init__(self, new_checker: Callable[[], Checker]) -> None:
        self._new_checker = new_checker
        self._checker = new_checker()
        self._thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._checker.close()

    async def run(self, context: Context, work: Callable[[Job], Result]) -> Result:
        loop, cancel = asyncio.get_running_loop(), threading.Event()

        def progress(done: int, total: int) -> None:
            asyncio.run_coroutine_threadsafe(context.report_progress(done, total), loop)

        try:
            return await loop.run_in_executor(self._thread, self._do, work, cancel, progress)
        finally:
            cancel.set()

    def _do(
        self, work: Callable[[Job], Result], cancel: threading.Event, progress: Progress
    ) -> Result:
        try:
            # The agent edits files and installs packages between calls.
            self._checker.refresh()
            return work(Job(self._checker, cancel, progress))
        except RefuteError as error:
            raise ToolError(str(error)) from error
        except Exception as error:
            logging.getLogger(__name__).exception("a tool failed")
            # What it has kept may be the cause, and would fail every later call too.
            self._checker.close()
            self._checker = self._new_checker()
            raise ToolError(f"nothing was checked: internal error: {error!r}") from error
