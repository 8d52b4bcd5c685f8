"""The worker processes of one server, as its event loop uses them."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from refute.commands.job import Job, Step
from refute.commands.workers.process import Choice, Request, Worker, WorkerFailed
from refute.finding import RefuteError

P = ParamSpec("P")
T = TypeVar("T")
IDLE_SECONDS = 600


class Listener:
    """Hears a job's progress, and the parts of its result."""

    def __init__(
        self,
        on_progress: Callable[[int, int], object] = lambda done, total: None,
        on_part: Callable[[Any], object] = lambda part: None,
    ) -> None:
        self.on_progress, self.on_part = on_progress, on_part

    def __call__(self, item: object) -> None:
        if isinstance(item, Step):
            self.on_progress(*item)
        else:
            self.on_part(item)


NO_LISTENER = Listener()


class Queue:
    """One worker process, which does what it is asked in turn.

    A task is a module's function, so that the process can import it. It takes a `Job` first.
    """

    def __init__(self, worker: Worker, context: Callable[[Request], Request]) -> None:
        self.worker, self._context = worker, context
        self._thread = ThreadPoolExecutor(1)

    async def ask(
        self, choice: Choice, task: Callable[Concatenate[Job, P], T], *args: P.args, **_: P.kwargs
    ) -> T:
        result: T = await self.send(Request(choice, task, args), NO_LISTENER)
        return result

    async def send(self, request: Request, listener: Listener) -> Any:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._thread,
            self.worker.ask,
            self._context(request),
            lambda item: loop.call_soon_threadsafe(listener, item),
        )


class Pool:
    """`unsaved` gives the editor's texts, and `choices` the interpreters that are still in use."""

    def __init__(
        self,
        unsaved: Callable[[], Mapping[Path, str]] = dict,
        choices: Callable[[], frozenset[Choice]] = frozenset,
    ) -> None:
        self._unsaved, self._choices = unsaved, choices
        self._workers: set[Worker] = set()
        self._spare: tuple[Queue, asyncio.TimerHandle] | None = None
        self._working = 0

    @property
    def is_cold(self) -> bool:
        return not self._spare and not self._working

    def add(self, worker: Worker) -> Queue:
        """Adds a worker with its own queue, for work that builds on earlier checks."""
        self._workers.add(worker)
        return Queue(worker, self._in_context)

    async def run(
        self,
        choice: Choice,
        listener: Listener,
        task: Callable[Concatenate[Job, P], T],
        *args: P.args,
        **_: P.kwargs,
    ) -> T:
        """Runs a job in a process that does nothing else meanwhile. Cancelling ends the process."""
        queue = self._take_spare() or self.add(Worker(runs_jobs=True))
        self._working += 1
        is_sound = False
        try:
            result: T = await queue.send(Request(choice, task, args), listener)
            is_sound = True
        except RefuteError as error:
            # After an internal error, what the process has kept may fail every later job too.
            is_sound = not isinstance(error, WorkerFailed)
            raise
        finally:
            self._working -= 1
            self._keep(queue) if is_sound else self.retire(queue)
        return result

    def retire(self, queue: Queue) -> None:
        """Ends its process, and with it whatever that is doing."""
        closing = asyncio.get_running_loop().run_in_executor(None, queue.worker.close)
        closing.add_done_callback(lambda _: self._workers.discard(queue.worker))

    def close(self) -> None:
        for worker in self._workers:
            worker.release()
        for worker in self._workers:
            worker.close()

    def _in_context(self, request: Request) -> Request:
        choices = self._choices() | {request.choice}
        return request._replace(choices=choices, unsaved=self._unsaved())

    def _keep(self, queue: Queue) -> None:
        self._retire_spare()
        self._spare = queue, asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire_spare)

    def _take_spare(self) -> Queue | None:
        if self._spare is None:
            return None
        (queue, timer), self._spare = self._spare, None
        timer.cancel()
        return queue

    def _retire_spare(self) -> None:
        if queue := self._take_spare():
            self.retire(queue)
