"""What a running command gets from its front end: a checker, progress and cancellation."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.finding import RefuteError

if TYPE_CHECKING:
    from refute.session.session import Checker


class Step(NamedTuple):
    done: int
    total: int


@dataclass
class Job:
    open_checker: "Callable[[], Checker]"
    send: Callable[[object], None] = lambda item: None
    """Hands the front end a `Step`, or a part of the result that is ready."""
    cancel: threading.Event = field(default_factory=threading.Event)
    """Set when nobody waits for the result any more."""

    @cached_property
    def checker(self) -> "Checker":
        return self.open_checker()

    def progress(self, done: int, total: int) -> None:
        """Also ends a cancelled job, so an engine that reports progress needs no `cancel`."""
        if self.cancel.is_set():
            raise RefuteError("cancelled")
        self.send(Step(done, total))

    @contextmanager
    def holding(self, path: Path, text: str) -> Iterator[None]:
        """Has the checker read `text` at `path` for a while."""
        before = self.checker.unsaved.get(path)
        self.checker.set_text(path, text)
        try:
            yield
        finally:
            self.checker.drop_text(path) if before is None else self.checker.set_text(path, before)
