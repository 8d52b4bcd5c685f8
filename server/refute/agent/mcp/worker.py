"""Runs the tools' work on one thread, beside the one checker whose oracle stays warm."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from refute.checker.session import Checker
from refute.finding import RefuteError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    checker: Checker
    cancel: threading.Event
    """Set when the client no longer waits for the result."""
    progress: Callable[[int, int], None]

    def progress_or_stop(self, done: int, total: int) -> None:
        """For an engine that takes no `cancel`."""
        if self.cancel.is_set():
            raise CancelledError
        self.progress(done, total)


class Worker:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._thread = ThreadPoolExecutor(1)

    async def run(self, context: Context, work: Callable[[Job], Result]) -> Result:
        loop = asyncio.get_running_loop()

        def progress(done: int, total: int) -> None:
            asyncio.run_coroutine_threadsafe(context.report_progress(done, total), loop)

        def refreshed_work() -> Result:
            # The agent edits files and installs packages between calls.
            self._checker.refresh()
            return work(job)

        job = Job(self._checker, threading.Event(), progress)
        try:
            return await loop.run_in_executor(self._thread, refreshed_work)
        except RefuteError as error:
            raise ToolError(str(error)) from error
        except Exception as error:
            logging.getLogger(__name__).exception("a tool failed")
            raise ToolError(f"nothing was checked: internal error: {error!r}") from error
        finally:
            job.cancel.set()
