"""What the worker processes are asked to do. They do not load pygls, so nothing here may.

The server imports these modules too, to name their functions, so each loads its engine late.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from refute.session.session import Checker


class Step(NamedTuple):
    done: int
    total: int


@dataclass(frozen=True)
class Caller:
    """The server, as a long task sees it."""

    send: Callable[[object], None]
    gone: threading.Event

    def report(self, done: int, total: int) -> None:
        self.send(Step(done, total))


@contextlib.contextmanager
def holding(checker: "Checker", path: Path, text: str) -> Iterator[None]:
    """Has the checker read `text` at `path` for a while."""
    before = checker.unsaved.get(path)
    if before == text:
        yield
        return
    checker.set_text(path, text)
    try:
        yield
    finally:
        if before is None:
            checker.drop_text(path)
        else:
            checker.set_text(path, before)
