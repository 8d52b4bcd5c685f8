"""A progress bar on standard error, shown only on a terminal and only once a run is slow."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 0.7
REDRAW_SECONDS = 0.1


@contextmanager
def progress(label: str, enabled: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). Print nothing until the block has ended."""
    done, total = 0, 0
    finished = threading.Event()

    def update(new_done: int, new_total: int) -> None:
        nonlocal done, total
        done, total = new_done, new_total

    def draw() -> None:
        if finished.wait(PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        with Progress(
            label,
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=Console(stderr=True, no_color=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task = bar.add_task(label, total=None)
            while not finished.wait(REDRAW_SECONDS):
                bar.update(task, completed=done, total=total or None, refresh=True)

    if not (enabled and sys.stderr.isatty()):
        yield update
        return
    painter = threading.Thread(target=draw, daemon=True)
    painter.start()
    try:
        yield update
    finally:
        finished.set()
        painter.join()
