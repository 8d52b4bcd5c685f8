"""A progress bar on standard error, shown only on a terminal and only once a run is slow."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

PATIENCE_SECONDS = 0.7
REDRAW_SECONDS = 0.2
BAR_WIDTH = 24


@contextmanager
def progress(label: str, enabled: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). Print nothing until the block has ended."""
    bar = _Bar(label)
    if not (enabled and sys.stderr.isatty()):
        yield bar.update
        return
    try:
        with _repeating(bar.draw):
            yield bar.update
    finally:
        bar.erase()


class _Bar:
    def __init__(self, label: str) -> None:
        self._label, self._start = label, time.monotonic()
        self._done = self._total = self._width = 0

    def update(self, done: int, total: int) -> None:
        self._done, self._total = done, total

    def draw(self) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
        share = ""
        if self._total:
            filled = "#" * (BAR_WIDTH * self._done // self._total)
            share = f" [{filled:-<{BAR_WIDTH}}] {self._done}/{self._total}"
        self._show(f"{self._label}{share} {minutes}:{seconds:02}")

    def erase(self) -> None:
        if self._width:
            self._show("")

    def _show(self, line: str) -> None:
        with suppress(OSError):
            room = (os.get_terminal_size(2).columns or 80) - 1  # a line that wraps would stay
            os.write(2, f"{line:<{self._width}}"[:room].encode() + b"\r")
        self._width = len(line)


@contextmanager
def _repeating(work: Callable[[], None]) -> Iterator[None]:
    """By a signal where there is one, since a second thread would keep a check from forking."""
    if sys.platform == "win32":
        finished = threading.Event()

        def repeat() -> None:
            finished.wait(PATIENCE_SECONDS)
            while not finished.wait(REDRAW_SECONDS):
                work()

        thread = threading.Thread(target=repeat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()
    else:
        signal.signal(signal.SIGALRM, lambda *_: work())
        signal.setitimer(signal.ITIMER_REAL, PATIENCE_SECONDS, REDRAW_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
