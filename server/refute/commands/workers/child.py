"""The worker process: it answers one request at a time, until its input ends."""

import contextlib
import gc
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from refute.commands.job import Job
from refute.commands.workers.process import Choice, Request, WorkerFailed
from refute.finding import RefuteError
from refute.session.session import Checker

SECONDS_TO_TIDY = 4
COLLECT_WHEN_IDLE = 50_000
COLLECT_WHEN_BUSY = 400_000
"""New objects. A check makes many and few cycles, so garbage is sought after the answer."""
YOUNG_COLLECTIONS = 20


class Checkers:
    """One checker per choice. Each sees all unsaved text."""

    def __init__(self) -> None:
        self._checkers: dict[Choice, Checker] = {}
        self._unsaved: dict[Path, str] = {}

    def prepared(self, request: Request) -> Checker:
        for unused in self._checkers.keys() - request.choices:
            self._checkers.pop(unused).close()
        for path, text in request.unsaved.items():
            self._tell(path, text)
        if request.choice not in self._checkers:
            checker = self._checkers[request.choice] = Checker(*request.choice)
            for path, text in self._unsaved.items():
                checker.set_text(path, text)
        return self._checkers[request.choice]

    def _tell(self, path: Path, text: str | None) -> None:
        if text is None:
            del self._unsaved[path]
            for checker in self._checkers.values():
                checker.drop_text(path)
        else:
            self._unsaved[path] = text
            for checker in self._checkers.values():
                checker.set_text(path, text)

    def close(self) -> None:
        for checker in list(self._checkers.values()):
            checker.close()


class Child:
    def __init__(self, runs_jobs: bool) -> None:
        self._runs_jobs = runs_jobs
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._checkers = Checkers()
        self._requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
        self._cancel = threading.Event()
        self._tidying = threading.Lock()
        """Held during a job, which may have scratch folders to remove when it is cancelled."""

    def run(self) -> None:
        threading.Thread(target=self._listen).start()
        self._write(*self._answer(self._requests.get()))
        gc.freeze()  # what the first answer has loaded is large, and stays
        while True:
            self._write(*self._answer(self._requests.get()))
            new, collections, _ = gc.get_count()
            if new > COLLECT_WHEN_IDLE:
                gc.collect(1 if collections >= YOUNG_COLLECTIONS else 0)

    def _answer(self, request: Request) -> tuple[str, Any]:
        try:
            checker = self._checkers.prepared(request)
            job = Job(lambda: checker, lambda item: self._write("item", item), self._cancel)
            if not self._runs_jobs:
                return "result", request.task(job, *request.args)
            with self._tidying:
                checker.refresh()
                return "result", request.task(job, *request.args)
        except RefuteError as error:
            return "error", RefuteError(str(error))
        except Exception as error:
            if not self._cancel.is_set():
                traceback.print_exc()
            return "error", WorkerFailed(f"an internal error of refute: {error!r}")

    def _write(self, kind: str, value: object) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._outgoing.write(pickle.dumps((kind, value)))
            self._outgoing.flush()

    def _listen(self) -> None:
        """On a thread of its own, so that it sees the server go even in the middle of a task."""
        try:
            while True:
                self._requests.put(pickle.load(self._incoming))
        except (EOFError, pickle.UnpicklingError):
            pass
        except Exception:
            traceback.print_exc()
        try:
            self._cancel.set()
            self._checkers.close()
            self._tidying.acquire(timeout=SECONDS_TO_TIDY)
        finally:
            os._exit(0)


def serve(niceness: str, runs_jobs: str, preload: str) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which children would inherit
    if sys.platform != "win32":
        os.nice(int(niceness))
    gc.set_threshold(COLLECT_WHEN_BUSY, YOUNG_COLLECTIONS, 100)
    for module in preload.split():
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    Child(runs_jobs=runs_jobs == "True").run()
