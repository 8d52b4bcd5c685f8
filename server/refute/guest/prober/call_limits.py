"""Follows one call. Stops it if it computes or waits for too long, or reaches for the world."""

from __future__ import annotations

import contextlib
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any, Callable

from .. import guard
from .mocks import Mock

IO_EVENTS = ("open", "os.", "socket.", "subprocess.", "shutil.", "sqlite3.")
# These would reach other processes, or outlive the call.
OUTWARD_EVENTS = {
    **dict.fromkeys(("os.kill", "os.killpg", "signal.pthread_kill"), "send a signal"),
    **dict.fromkeys(("os.fork", "os.forkpty", "webbrowser.open"), "start another program"),
    **dict.fromkeys(
        ("_thread.start_new_thread", "_thread.start_joinable_thread"), "start a thread"
    ),
    "builtins.input": "ask for input",
}
# These run no Python code of their own, so no frame names them.
BUILT_IN = ("builtins.input", "os.system", "os.kill", "os.killpg")
FILE_DEEDS = ("change ", "read ", "look for ")
# A call is waiting once it has used next to no CPU for this long, which no busy machine causes.
WAITING_SECONDS = 1.5
IDLE_CPU_SECONDS = 0.005
# The probed code may swallow a Stop, so another follows.
AGAIN_SECONDS = 0.02
MOST_FRAMES = 20
ENDS_OF_ITERATION = (StopIteration, StopAsyncIteration, GeneratorExit)
IMPORTER = "<frozen importlib"
WAITERS = ("threading", "queue", "selectors", "concurrent", "subprocess", "multiprocessing")


class Stop(BaseException):
    """Not an Exception, so that the probed code's handlers let it through."""


class Watch:
    """Made before the module is imported, which may bind the real `time.sleep`."""

    def __init__(self, path: str, is_project_file: Callable[[str], bool]) -> None:
        self._path, self._is_project_file = path, is_project_file
        self._active, self._io = False, ""
        self._cpu = 0.0
        self._steps_left = 0
        self._code: CodeType | None = None
        self.stopped: dict[str, Any] | None = None
        """The outcome of the last call, if it was stopped."""
        self.lines: set[int] = set()
        """The lines of the file that it ran."""
        self.last_line = 0
        """Where the watched function itself returned."""
        self.on_mocks: set[int] = set()
        """Its lines that used a mock."""
        self.delegating: set[int] = set()
        """Its lines that called the project's code."""
        self.raised: tuple[int, BaseException] | None = None
        """The first exception in it, whether or not it caught that, and the line."""
        self._uses = 0
        self.deed = ""
        """What it tried that the sandbox forbids."""
        self.is_paced = False
        """It slept, or was stopped in a wait that has a time-out."""
        self.outward: str | list[FrameType] = ""
        """How it first tried to leave its process: a built-in's name, or the stack, inwards."""
        self.coroutine: Any = None
        """The one that the call awaits."""
        self._sleep, time.sleep = time.sleep, self._skip_sleep
        sys.addaudithook(self._audit)
        guard.install(self._note_deed)

    @contextlib.contextmanager
    def over(self, seconds: float, io: str) -> Iterator[None]:
        """`io` is a value of `Freedom`, in `probe/executor.py`."""
        self.stopped, self._io, self.is_paced = None, io, False
        self.lines, self.last_line, self.deed = set(), 0, ""
        self.outward, self.coroutine = "", None
        self.on_mocks, self.delegating, self.raised = set(), set(), None
        try:
            self._cpu = time.process_time()
            self._set_timers(seconds, WAITING_SECONDS)
            self._active = True
            yield
        finally:
            self._active = False
            self._set_timers(0, 0)

    @contextlib.contextmanager
    def stepping(self, code: CodeType, steps: int) -> Iterator[None]:
        """Allows so many lines of the file: unlike time, they count the same on every machine."""
        self._code, self._steps_left, self._uses = code, steps, Mock.uses
        sys.settrace(self._enter if steps else None)
        try:
            yield
        finally:
            sys.settrace(None)

    def _enter(self, frame: FrameType, event: str, _: Any) -> Any:
        file, caller = frame.f_code.co_filename, frame.f_back
        is_named = not frame.f_code.co_name.startswith("<")  # not a comprehension or a lambda
        if caller and caller.f_code is self._code and is_named and self._is_project_file(file):
            self.delegating.add(caller.f_lineno)
        return self._step if file == self._path else None

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code is self._code:
            if Mock.uses != self._uses:
                self.on_mocks.add(self.last_line)
            self.last_line, self._uses = frame.f_lineno, Mock.uses
            if event == "exception" and not issubclass(argument[0], ENDS_OF_ITERATION):
                self.raised = self.raised or (frame.f_lineno, argument[1])
        if event == "line":
            self.lines.add(frame.f_lineno)
            self._steps_left -= 1
            if self._steps_left < 0:
                self._stop(frame, {"end": "long"})
        return self._step

    def _set_timers(self, computing: float, waiting: float) -> None:
        # Without timers, as on Windows, refute's own deadline ends the whole process.
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, self._on_busy)
            signal.signal(signal.SIGALRM, self._on_clock)
            signal.setitimer(signal.ITIMER_PROF, computing, AGAIN_SECONDS)
            signal.setitimer(signal.ITIMER_REAL, waiting, waiting)

    def _on_busy(self, _: int, frame: FrameType | None) -> None:
        if self._active:
            self._stop(frame, {"end": "busy"})

    def _on_clock(self, _: int, frame: FrameType | None) -> None:
        before, self._cpu = self._cpu, time.process_time()
        if self._active and self._cpu - before < IDLE_CPU_SECONDS:
            self.is_paced = self.is_paced or _has_time_out(frame)
            self._stop(frame, {"end": "waiting"})

    def _skip_sleep(self, seconds: Any) -> None:
        if self._active:
            self.is_paced = True
        else:
            self._sleep(seconds)

    def _note_deed(self, deed: str) -> None:
        self.deed = self.deed or deed
        if not deed.startswith(FILE_DEEDS) and (self._io != "sandbox" or "program" not in deed):
            self.outward = self.outward or self._stack()
        if self._active and self._io != "sandbox":
            self._stop(sys._getframe(1), {"end": "io", "message": f"tries to {deed}"})

    def _audit(self, event: str, _: Any) -> None:
        if self._active and event in BUILT_IN:
            self.outward = event
        if not self._active or self._io == "sandbox":
            return
        if event in OUTWARD_EVENTS:
            self.outward = self.outward or self._stack()
            self._stop(
                sys._getframe(1), {"end": "io", "message": f"tries to {OUTWARD_EVENTS[event]}"}
            )
        elif self._io == "none" and event.startswith(IO_EVENTS):
            self._stop(sys._getframe(1), {"end": "io", "message": f"does I/O (`{event}`)"})

    def _stack(self) -> list[FrameType]:
        """With the call's own task, if that waits for a library's. Empty in an import."""
        awaited, frames = self.coroutine, []
        while getattr(awaited, "cr_frame", None) and not awaited.cr_running:
            frames.append(awaited.cr_frame)
            awaited = awaited.cr_await
        running = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
        is_importing = any(each.f_code.co_filename.startswith(IMPORTER) for each in running)
        return [] if is_importing else frames + running[::-1]

    def _stop(self, frame: FrameType | None, outcome: dict[str, Any]) -> None:
        lines = []
        while frame is not None:
            file = frame.f_code.co_filename
            if file.startswith(IMPORTER):
                # An import inside a function reads files and takes time, once.
                if outcome["end"] == "busy":
                    signal.setitimer(signal.ITIMER_PROF, 10 * AGAIN_SECONDS, AGAIN_SECONDS)
                return
            if file == self._path and frame.f_lineno:
                lines.append(frame.f_lineno)
            frame = frame.f_back
        self.stopped = self.stopped or {**outcome, "lines": lines[::-1][:MOST_FRAMES]}
        raise Stop


def _has_time_out(frame: FrameType | None) -> bool:
    """Whether a waiting function of the standard library, such as `Event.wait`, was given one."""
    if frame is None or frame.f_globals.get("__name__", "").partition(".")[0] not in WAITERS:
        return False
    return frame.f_locals.get("timeout") is not None or _has_time_out(frame.f_back)
