"""Long work gets a process of its own: it delays no squiggle, and ending that cancels it."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from refute.lsp.lanes import Lane
from refute.lsp.progress import Report
from refute.lsp.server import Server
from refute.lsp.tasks import Caller, Step
from refute.lsp.tasks.names import refreshed
from refute.lsp.worker import Worker

if TYPE_CHECKING:
    from refute.session.session import Checker

P = ParamSpec("P")
T = TypeVar("T")
IDLE_SECONDS = 600


class Jobs:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._spare: tuple[Lane, asyncio.TimerHandle] | None = None
        self._working = 0

    @property
    def is_cold(self) -> bool:
        return not self._spare and not self._working

    async def run(
        self,
        path: Path,
        report: Report,
        task: "Callable[Concatenate[Checker, Caller, P], T]",
        *args: P.args,
        **_: P.kwargs,
    ) -> T:
        """Runs `task(checker, caller, *args)` with the interpreter chosen for `path`."""
        result: T = await self.stream(path, report, task, args, lambda item: None)
        return result

    async def stream(
        self,
        path: Path,
        report: Report,
        task: Callable[..., Any],
        args: tuple[Any, ...],
        on_item: Callable[[Any], None],
    ) -> Any:
        def take(item: object) -> None:
            if isinstance(item, Step):
                report(*item)
            else:
                on_item(item)

        lane = self._take_spare() or Lane(self._server, Worker(tidies=True))
        self._working += 1
        try:
            result = await lane.stream(self._server.choice(path), refreshed, (task, *args), take)
        except BaseException:
            lane.retire()
            raise
        finally:
            self._working -= 1
        self._retire_spare()
        self._spare = lane, asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire_spare)
        return result

    def _take_spare(self) -> Lane | None:
        if self._spare is None:
            return None
        (lane, timer), self._spare = self._spare, None
        timer.cancel()
        return lane

    def _retire_spare(self) -> None:
        if lane := self._take_spare():
            lane.retire()
