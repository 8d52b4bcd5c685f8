"""Runs test files, and reports the arguments that they pass to the project's functions."""

from __future__ import annotations

import contextlib
import importlib.util
import inspect
import os
import signal
import sys
import tempfile
import threading
import unittest
from collections import Counter
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from ..channel import Channel
from ..pytest_run import PlainRun, hook, run_pytest
from .recipes import Recipes

MOST_CALLS = 6
"""Of one function from one test file."""
MOST_TRIES = 30
TEST_SECONDS = 5
LARGEST_SAMPLE = 20_000
SAMPLES = "<files>"
"""In the place of a function's name, for the text of a file that its module read."""


class TooSlow(BaseException):
    """Ends one test. Not an Exception, so that the tested code's handlers let it through."""


def serve(channel: Channel) -> None:
    request = channel.receive()
    sys.path[:0] = request["roots"]
    recorder = Recorder(channel, set(request["watched"]))
    sys.addaudithook(recorder.note_file)
    threading.settrace(recorder.trace)
    sys.settrace(recorder.trace)
    if importlib.util.find_spec("pytest"):
        cache = "cache_dir=" + os.path.expanduser("~/pytest-cache")
        run_pytest([*request["tests"], "--continue-on-collection-errors", "-o", cache], recorder)
    else:
        for path in request["tests"]:
            with recorder.test_of(path, 0):
                found = unittest.TestLoader().discover(*os.path.split(path))
                found.run(unittest.TestResult())
    channel.send(None)


class Recorder(PlainRun):
    def __init__(self, channel: Channel, watched: set[str]) -> None:
        self._channel, self._watched = channel, watched
        self._recipes = Recipes()
        self._test_file = ""
        self._tries: Counter[CodeType] = Counter()
        self._kept: dict[CodeType, list[Any]] = {}
        self._unsent: list[Any] = []
        self._scratch = os.path.realpath(tempfile.gettempdir())

    @hook(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        with self.test_of(str(item.fspath), TEST_SECONDS):
            yield

    @contextlib.contextmanager
    def test_of(self, path: str, seconds: int) -> Iterator[None]:
        if path != self._test_file:
            self._test_file, self._tries, self._kept = path, Counter(), {}
        sys.settrace(self.trace)
        _set_alarm(seconds)
        try:
            yield
        finally:
            _set_alarm(0)
            self._channel.send({"test": path, "calls": self._unsent})
            self._unsent = []

    def note_file(self, event: str, arguments: Any) -> None:
        """Keeps what a test wrote for the project's code to read."""
        if (
            event != "open"
            or arguments[1] != "r"
            or not str(arguments[0]).startswith(self._scratch)
        ):
            return
        path, reader = str(arguments[0]), sys._getframe(1)
        while reader.f_back and reader.f_globals.get("__name__", "").startswith("pathlib"):
            reader = reader.f_back
        self._tries[reader.f_code] += 1
        if reader.f_code.co_filename in self._watched and self._tries[reader.f_code] < MOST_TRIES:
            with contextlib.suppress(OSError, ValueError), open(path, encoding="utf-8") as file:
                if len(text := file.read(LARGEST_SAMPLE)) < LARGEST_SAMPLE:
                    sample = {os.path.splitext(path)[1]: text}
                    self._unsent.append([reader.f_code.co_filename, SAMPLES, sample])

    def trace(self, frame: FrameType, *_: Any) -> None:
        code = frame.f_code
        if code.co_filename not in self._watched:
            return
        is_resumed = frame.f_lasti >= 0 and frame.f_lineno != code.co_firstlineno
        if is_resumed or not code.co_flags & inspect.CO_OPTIMIZED:
            return
        if code.co_name == "__init__":
            self._recipes.note_construction(frame)
        elif self._test_file and self._tries[code] < MOST_TRIES and code.co_name.isidentifier():
            self._tries[code] += 1
            kept = self._kept.setdefault(code, [])
            if len(kept) < MOST_CALLS and (call := self._recipes.arguments(frame)) not in kept:
                kept.append(call)
                self._unsent.append([code.co_filename, code.co_name, call])


def _set_alarm(seconds: int) -> None:
    def stop(*_: Any) -> None:
        raise TooSlow

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
