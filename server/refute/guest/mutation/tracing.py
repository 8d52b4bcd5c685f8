"""Records which lines of the mutated files each test runs.

coverage.py is not used, because the project's interpreter need not have it.
"""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
import threading
from os import fstat, pread
from time import monotonic, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType
    from typing import Any

# Stands for every line of a file that ran where it could not be followed.
ANY_LINE = 0
# One of the two identifiers that `sys.monitoring` reserves for nobody.
TOOL = 4


class _Record:
    def __init__(self) -> None:
        self.lines: set[tuple[int, int]] = set()
        self.cpu = self.seconds = 0.0
        self.distrusted = False

    def plain(self) -> dict[str, Any]:
        return {**vars(self), "lines": list(self.lines)}


class Tracer:
    """Starts at once. Until the first test, what runs belongs to collection."""

    def __init__(self, files: list[str]) -> None:
        self._numbers: dict[str, int | None] = {file: n for n, file in enumerate(files)}
        self._count = len(files)
        self._record = self._collection = _Record()
        self._shared, self._tests = _Record(), dict[str, _Record]()
        self._clocks = process_time(), monotonic()
        # Each Python that a test starts lists the files that it runs here.
        self._log, os.environ["REFUTE_RUN_LOG"] = tempfile.mkstemp()
        self._log_read = 0
        sys.addaudithook(self._hear)
        self._monitoring = getattr(sys, "monitoring", None)
        if self._monitoring:
            self._monitoring.use_tool_id(TOOL, "refute")
            self._monitoring.register_callback(TOOL, self._monitoring.events.LINE, self._on_line)
            self._monitoring.set_events(TOOL, self._monitoring.events.LINE)
        self._listen()

    def begin(self, test: str) -> None:
        self._switch(self._tests.setdefault(test, _Record()))

    def distrust(self) -> None:
        self._record.distrusted = True

    @contextlib.contextmanager
    def shared(self) -> Iterator[None]:
        """What runs here has effects that later tests see."""
        previous = self._record
        self._switch(self._shared)
        try:
            yield
        finally:
            self._switch(previous)

    def finish(self) -> dict[str, Any]:
        self._switch(_Record())
        tests = {name: record.plain() for name, record in self._tests.items()}
        return {
            "collection": self._collection.plain(),
            "shared": self._shared.plain(),
            "tests": tests,
        }

    def _switch(self, record: _Record) -> None:
        old, (cpu, seconds) = self._record, self._clocks
        self._clocks = process_time(), monotonic()
        old.cpu += self._clocks[0] - cpu
        old.seconds += self._clocks[1] - seconds
        logged = pread(self._log, fstat(self._log).st_size - self._log_read, self._log_read)
        self._log_read += len(logged)
        for file in filter(None, logged.split(b"\0")):
            if (number := self._number(os.fsdecode(file))) is not None:
                old.lines.add((number, ANY_LINE))
        if not self._monitoring and sys.gettrace() != self._on_call:
            self._lose_track()
        self._record = record
        self._listen()

    def _listen(self) -> None:
        if self._monitoring:
            self._monitoring.restart_events()
        else:
            threading.settrace(self._on_call)
            sys.settrace(self._on_call)

    def _hear(self, event: str, _: object) -> None:
        if event in ("os.fork", "os.forkpty"):
            self._lose_track()

    def _lose_track(self) -> None:
        self._record.lines.update((number, ANY_LINE) for number in range(self._count))

    def _number(self, file: str) -> int | None:
        if file not in self._numbers:
            self._numbers[file] = None  # If looking it up should come back here.
            self._numbers[file] = self._numbers.get(os.path.realpath(file))
        return self._numbers[file]

    def _on_line(self, code: CodeType, line: int) -> object:
        if (number := self._number(code.co_filename)) is not None:
            self._record.lines.add((number, line))
        return self._monitoring and self._monitoring.DISABLE

    def _on_call(self, frame: FrameType, _event: str, _: object) -> Any:
        return None if self._number(frame.f_code.co_filename) is None else self._on_step

    def _on_step(self, frame: FrameType, _event: str, _: object) -> Any:
        if frame.f_lineno:
            self._record.lines.add((self._numbers[frame.f_code.co_filename] or 0, frame.f_lineno))
        return self._on_step
