"""Runs one trial in a confined child, which leaves the oracle as it was."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import resource
import select
import signal
import sys
import time
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any

from .. import importing
from . import outcomes, system_calls

CPU_SECONDS, WALL_SECONDS = 10, 45
LOOK_SECONDS, IDLE_LOOKS = 0.1, 5
SPARE_MEMORY = 2**30
LONGEST_ANSWER = 2**20
Answer = dict[str, Any]


def confined(work: Callable[[], Answer], modules: list[str], plugins: list[str]) -> Answer:
    """What `work` answers; nothing if it crashes, blocks or computes too long."""
    for module in modules:
        importing.load(module)
    answer = _in_child(work, plugins)
    # Some modules write a file or run a program as they load, which the oracle itself may do.
    needed = answer.pop("failed_imports", None)
    answer = _in_child(work, plugins + needed) if needed else answer
    for path in answer.pop("sources", ()):
        _compile(path)
    return answer


def _sources(modules: set[str]) -> list[str]:
    specs = (getattr(sys.modules[name], "__spec__", None) for name in modules)
    return [spec.origin for spec in specs if spec and isinstance(spec.loader, SourceFileLoader)]


@functools.cache
def _compile(path: str) -> None:
    """A child cannot write bytecode, so each would compile what the library imports late."""
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        SourceFileLoader("late", path).get_code("late")


def _in_child(work: Callable[[], Answer], modules: list[str]) -> Answer:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            for module in modules:
                importing.load(module)
            _confine(writer)
            before = set(sys.modules)
            answer = work()
            answer.update(sources=_sources(sys.modules.keys() - before))
            answer.update(loaded=importing.loaded(), failed_imports=sorted(outcomes.failed_imports))
            with open(writer, "w") as pipe:
                json.dump(answer, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        return _answer_of(child, reader)
    finally:
        os.close(reader)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _confine(kept: int) -> None:
    # No file that the oracle has open may be written, least of all its channel.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor not in (kept, nothing):
            os.dup2(nothing, descriptor)
    with open("/proc/self/statm") as sizes:
        data = int(sizes.read().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (data + SPARE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + CPU_SECONDS,) * 2)
    sys.dont_write_bytecode = True
    system_calls.restrict()
    outcomes.watch()


def _answer_of(child: int, reader: int) -> Answer:
    deadline, text, idle, used = time.monotonic() + WALL_SECONDS, b"", 0, -1
    while idle < IDLE_LOOKS and len(text) < LONGEST_ANSWER:
        if time.monotonic() > deadline:
            return {"failure": "OSError: the machine was too busy for the trial"}
        if not select.select([reader], [], [], LOOK_SECONDS)[0]:
            before, (used, is_running) = used, _activity(child)
            idle = 0 if is_running or used != before else idle + 1
        elif piece := os.read(reader, LONGEST_ANSWER):
            text += piece
        else:
            with contextlib.suppress(ValueError):
                return dict(json.loads(text))
            break
    return {}


def _activity(child: int) -> tuple[int, bool]:
    """The ticks that it has used, and whether any of its threads could run."""
    ticks, is_running = 0, False
    for thread in os.listdir(f"/proc/{child}/task"):
        with contextlib.suppress(OSError), open(f"/proc/{child}/task/{thread}/stat") as file:
            fields = file.read().rpartition(")")[2].split()
            ticks += int(fields[11]) + int(fields[12])
            is_running |= fields[0] in "RD"
    return ticks, is_running
