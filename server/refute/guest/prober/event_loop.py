"""An event loop on which sleeping takes no time, so that a drawn delay is not taken for a hang."""

from __future__ import annotations

import asyncio
import selectors
from typing import Any


class _Impatient(selectors.SelectSelector):
    skipped = 0.0

    def select(self, timeout: float | None = None) -> Any:
        self.skipped += timeout or 0
        return super().select(timeout and 0)


class Loop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._impatient = _Impatient()
        super().__init__(self._impatient)

    def drop_tasks(self) -> None:
        """What one call left running must not go on in the next."""
        for task in asyncio.all_tasks(self):
            task.cancel()

    def time(self) -> float:
        return super().time() + self._impatient.skipped
