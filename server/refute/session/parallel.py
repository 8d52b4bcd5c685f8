"""Spreads a large check over all cores. Neighbouring files go to one worker, which shares work."""

from __future__ import annotations

import contextlib
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from refute.finding import RefuteError
from refute.session.results import FileReport

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

FILES_PER_WORKER = 12
MOST_WORKERS = 8
IN_FLIGHT = 2
# A worker starts afresh after this many lines, which bounds its memory.
LINES_PER_BATCH = 150_000
MOST_FILES_WITHOUT_WORKER = 200


class Checker(Protocol):
    """What a worker needs of `session.Checker`, which imports this module."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *_: object) -> None: ...
    def set_text(self, path: Path, text: str) -> None: ...
    def check(self, path: Path) -> FileReport: ...
    def start_afresh(self) -> None: ...
    def graphs(self) -> object: ...


def worth_starting(files: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    count = min(cores, files // FILES_PER_WORKER, MOST_WORKERS)
    return count if count > 1 or files > MOST_FILES_WITHOUT_WORKER else 0


def check_in_parallel(
    make: Callable[[], Checker],
    unsaved: Mapping[Path, str],
    paths: list[Path],
    count: int,
    on_graphs: Callable[[Any], object],
) -> Iterator[FileReport]:
    import multiprocessing

    # A fork starts at once, but is safe only while there is one thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
    shares: dict[Any, deque[Path]] = {}
    given: dict[Any, deque[Path]] = {}
    processes = []
    try:
        for number in range(count):
            ours, theirs = context.Pipe()
            shares[ours] = deque(
                paths[len(paths) * number // count : len(paths) * (number + 1) // count]
            )
            given[ours] = deque()
            inherited = list(shares) if can_fork else []
            process = context.Process(
                target=_work, args=(theirs, inherited, make, dict(unsaved)), daemon=True
            )
            process.start()
            processes.append(process)
            theirs.close()
        yield from _collect(shares, given, on_graphs)
    finally:
        for pipe in shares:
            pipe.close()
        for process in processes:
            process.join(0 if any(given.values()) else 5)
            process.terminate()
            process.join()


def _collect(
    shares: dict[Any, deque[Path]],
    given: dict[Any, deque[Path]],
    on_graphs: Callable[[Any], object],
) -> Iterator[FileReport]:
    from multiprocessing.connection import wait

    working = list(shares)
    for pipe in working * IN_FLIGHT:
        _hand_out(pipe, shares, given)
    while working:
        ready: list[Any] = wait(working)  # on Windows, these are of another class
        for pipe in ready:
            try:
                answer = pipe.recv()
            except (EOFError, OSError):
                raise RefuteError(
                    "a worker process ended early; if no error stands above, is memory short?"
                ) from None
            if isinstance(answer, RefuteError):
                raise answer
            if isinstance(answer, FileReport):
                given[pipe].popleft()
                _hand_out(pipe, shares, given)
                yield answer
            else:
                working.remove(pipe)
                on_graphs(answer)


def _hand_out(pipe: Any, shares: dict[Any, deque[Path]], given: dict[Any, deque[Path]]) -> None:
    longest = max(shares.values(), key=len)
    with contextlib.suppress(OSError):  # a dead worker is noticed when it is read
        if longest:
            given[pipe].append(shares[pipe].popleft() if shares[pipe] else longest.pop())
            pipe.send(given[pipe][-1])
        elif not given[pipe]:
            pipe.send(None)


def _work(
    pipe: Connection,
    inherited: list[Connection],
    make: Callable[[], Checker],
    unsaved: Mapping[Path, str],
) -> None:
    for other in inherited:
        other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Nearly all that a check makes lives until its batch ends, so collecting is wasted time.
    gc.disable()
    with contextlib.suppress(EOFError, OSError), make() as checker:
        for path, text in unsaved.items():
            checker.set_text(path, text)
        try:
            lines = 0
            while path := pipe.recv():
                if lines > LINES_PER_BATCH:
                    checker.start_afresh()
                    gc.collect()
                    lines = 0
                report = checker.check(path)
                lines += report.lines
                pipe.send(report)
            pipe.send(checker.graphs())
        except RefuteError as error:
            pipe.send(error)
        finally:
            # Nothing may cut short the ending of its guests.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
