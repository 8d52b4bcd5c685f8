"""Supervises a run on Windows, in a job object that ends with the warden."""

from __future__ import annotations

import ctypes
import struct
import subprocess
import sys

from .limits import CANNOT_START, Meter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .orders import Orders

assert sys.platform == "win32"

KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
KERNEL.CreateJobObjectW.restype = KERNEL.OpenProcess.restype = ctypes.c_void_p
THIS_PROCESS = ctypes.c_void_p(-1)
SYNCHRONIZE, STILL_RUNNING = 0x100000, 0x102
ACCOUNTING_CLASS, LIMITS_CLASS, KILL_ON_CLOSE = 1, 9, 0x2000
# JOBOBJECT_BASIC_ACCOUNTING_INFORMATION and JOBOBJECT_EXTENDED_LIMIT_INFORMATION.
ACCOUNTING = struct.Struct("4q4I")
LIMITS = struct.Struct("2qI2PIP2I6Q4P")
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
                user, kernel, *_, active, _ = _ask(job, ACCOUNTING_CLASS, ACCOUNTING)
                peak_memory = _ask(job, LIMITS_CLASS, LIMITS)[-1]
            if limit := meter.exceeded(active, (user + kernel) / TICKS_PER_SECOND, peak_memory):
                return limit
        return "orphaned"
    finally:
        child.kill()
        child.wait()


def _ask(job: ctypes.c_void_p, kind: int, layout: struct.Struct) -> tuple[int, ...]:
    answer = ctypes.create_string_buffer(layout.size)
    _check(KERNEL.QueryInformationJobObject(job, kind, answer, layout.size, None))
    return layout.unpack(answer.raw)


def _check(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
