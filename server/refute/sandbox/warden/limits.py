"""When to look at a run, and whether it is past a limit."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .orders import Orders

# About the fastest that a process fills memory; it sets how often a limit needs a look.
BYTES_PER_SECOND = 8 * 2**30
SHORTEST_PAUSE, LONGEST_PAUSE = 0.02, 0.5
OUTPUT = 2
CANNOT_START = 127


class Meter:
    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._deadline = time.monotonic() + (orders["wall_seconds"] or float("inf"))

    def pause(self) -> float:
        pause = min(
            max(self._orders["memory_bytes"] / BYTES_PER_SECOND, SHORTEST_PAUSE), LONGEST_PAUSE
        )
        return max(0, min(pause, self._deadline - time.monotonic()))

    def exceeded(self, processes: int, cpu_seconds: float, memory_bytes: int) -> str:
        """The name of a limit that the run is past, if any."""
        orders = self._orders
        past = {
            "processes": processes > orders["processes"],
            "memory": memory_bytes > orders["memory_bytes"],
            "output": os.fstat(OUTPUT).st_size > orders["output_bytes"],
            "wall": time.monotonic() >= self._deadline,
            "cpu": cpu_seconds > (orders["cpu_seconds"] or float("inf")),
        }
        return next((name for name in past if past[name]), "")
