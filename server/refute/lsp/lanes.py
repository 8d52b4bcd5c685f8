"""The server's side of a worker process, which the event loop can wait on."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from refute.lsp.worker import Choice, Request, Worker

if TYPE_CHECKING:
    from refute.lsp.server import Server
    from refute.session.session import Checker

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """A worker process, and the queue of what it has been asked."""

    def __init__(self, server: "Server", worker: Worker) -> None:
        self._server, self.worker = server, worker
        self._queue = ThreadPoolExecutor(1)
        server.workers.add(worker)

    async def ask(
        self,
        choice: Choice,
        task: "Callable[Concatenate[Checker, P], T]",
        *args: P.args,
        **_: P.kwargs,
    ) -> T:
        """Runs `task(checker, *args)` there. It must come from `refute.lsp.tasks`."""
        result: T = await self.stream(choice, task, args, None)
        return result

    async def stream(
        self,
        choice: Choice,
        task: Callable[..., Any],
        args: tuple[Any, ...],
        on_item: Callable[[Any], None] | None,
    ) -> Any:
        """With `on_item`, runs `task(checker, caller, *args)` and passes on what that sends."""
        server, loop = self._server, asyncio.get_running_loop()
        choices = server.folders.choices | {choice}
        request = Request(choice, task, args, choices, server.documents.unsaved(), bool(on_item))

        def hand_over(item: object) -> None:
            if on_item:
                loop.call_soon_threadsafe(on_item, item)

        return await loop.run_in_executor(self._queue, self.worker.ask, request, hand_over)

    def retire(self) -> None:
        """Ends the process, and with it whatever it is doing."""
        closing = asyncio.get_running_loop().run_in_executor(None, self.worker.close)
        closing.add_done_callback(lambda _: self._server.workers.discard(self.worker))
        self._queue.shutdown(wait=False)
