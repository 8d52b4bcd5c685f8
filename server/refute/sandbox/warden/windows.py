"""Supervises a run on Windows, in a job object that ends with the warden."""

from __future__ import annotations

import ctypes
import os
import struct
import subprocess
import sys

from .limits import CANNOT_START, Meter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .orders import Orders

assert sys.platform == "win32"

KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
KERNEL.CreateJobObjectW.restype = KERNEL.OpenProcess.restype = ctypes.c_void_p
THIS_PROCESS = ctypes.c_void_p(-1)
SYNCHRONIZE, STILL_RUNNING = 0x100000, 0x102
WATCH_AND_END = SYNCHRONIZE | 0x1000 | 0x1  # QUERY_LIMITED_INFORMATION and TERMINATE.
ACCOUNTING_CLASS, MEMBERS_CLASS, LIMITS_CLASS, KILL_ON_CLOSE = 1, 3, 9, 0x2000
ACCOUNTING = struct.Struct("4q4I")  # JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
MEMBERS = struct.Struct("2I4096P")  # JOBOBJECT_BASIC_PROCESS_ID_LIST
LIMITS = struct.Struct("2qI2PIP2I6Q4P")  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
MEMORY = struct.Struct("2I8P")  # PROCESS_MEMORY_COUNTERS
ENDING_MILLISECONDS = 1000
TICKS_PER_SECOND = 10**7


def supervise(orders: Orders) -> str:
    job = ctypes.c_void_p(KERNEL.CreateJobObjectW(None, None))
    limits = LIMITS.pack(0, 0, KILL_ON_CLOSE, *[0] * 16)
    _check(KERNEL.SetInformationJobObject(job, LIMITS_CLASS, limits, LIMITS.size))
    _check(KERNEL.AssignProcessToJobObject(job, THIS_PROCESS))
    owner = ctypes.c_void_p(KERNEL.OpenProcess(SYNCHRONIZE, False, orders["owner"]))
    try:
        child = subprocess.Popen(
            orders["argv"],
            cwd=orders["cwd"],
            env=orders["environment"],
            stdin=0,
            stdout=1,
            stderr=2,
        )
    except OSError as error:
        print(f"cannot start {orders['argv'][0]}: {error}", file=sys.stderr, flush=True)
        return f"exit {CANNOT_START}"
    meter = Meter(orders)
    try:
        while KERNEL.WaitForSingleObject(owner, 0) == STILL_RUNNING:
            try:
                return f"exit {child.wait(meter.pause())}"
            except subprocess.TimeoutExpired:
                if limit := meter.exceeded(*_usage(job)):
                    return limit
        return "orphaned"
    finally:
        _end_members(job)


def _usage(job: ctypes.c_void_p) -> tuple[int, float, int]:
    """The number of processes, their CPU seconds, and their resident bytes."""
    processes = resident = 0
    for process in _members(job):
        counters = ctypes.create_string_buffer(MEMORY.size)
        KERNEL.K32GetProcessMemoryInfo(process, counters, MEMORY.size)
        processes += 1
        resident += MEMORY.unpack(counters.raw)[3]
    user, kernel, *_ = _ask(job, ACCOUNTING_CLASS, ACCOUNTING)
    return processes, (user + kernel) / TICKS_PER_SECOND, resident


def _end_members(job: ctypes.c_void_p) -> None:
    """Closing the job would end them too, but their open files must be free to delete."""
    for process in _members(job):
        KERNEL.TerminateProcess(process, 1)
        KERNEL.WaitForSingleObject(process, ENDING_MILLISECONDS)


def _members(job: ctypes.c_void_p) -> Iterator[ctypes.c_void_p]:
    """A handle on each process of the job but the warden."""
    _, listed, *pids = _ask(job, MEMBERS_CLASS, MEMBERS)
    for pid in pids[:listed]:
        if pid != os.getpid() and (handle := KERNEL.OpenProcess(WATCH_AND_END, False, pid)):
            yield ctypes.c_void_p(handle)
            KERNEL.CloseHandle(ctypes.c_void_p(handle))


def _ask(job: ctypes.c_void_p, kind: int, layout: struct.Struct) -> tuple[int, ...]:
    answer = ctypes.create_string_buffer(layout.size)
    _check(KERNEL.QueryInformationJobObject(job, kind, answer, layout.size, None))
    return layout.unpack(answer.raw)


def _check(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
