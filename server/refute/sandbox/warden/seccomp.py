"""A system-call filter that refuses to make sockets, but for the families that it is given."""

import errno
import os
import struct

from .libc import address, prctl

UNIX: tuple[int, ...] = (1,)
# IPv4, IPv6 and netlink: the families that a network namespace keeps apart from the machine's.
NAMESPACED: tuple[int, ...] = (2, 10, 16)
# Each machine's audit architecture, and its number for `socket`.
MACHINES = {
    "x86_64": (0xC000003E, 41),
    "aarch64": (0xC00000B7, 198),
    "riscv64": (0xC00000F3, 198),
}
IO_URING_SETUP = 425
X32_CALLS = 0x40000000
LOAD, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
CALL_NUMBER, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x00050000
PR_SET_SECCOMP, FILTER_MODE = 22, 2
INSTRUCTION = struct.Struct("HBBI")


def program(families: tuple[int, ...]) -> bytes:
    machine = os.uname().machine
    if machine not in MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"refute has no seccomp filter for this Python on {machine}")
    architecture, socket_call = MACHINES[machine]
    unknown = FAIL | errno.ENOSYS
    return b"".join(
        [
            _step(LOAD, ARCHITECTURE),
            _return_unless(IF_EQUAL, architecture, unknown),
            _step(LOAD, CALL_NUMBER),
            _return_if(IF_AT_LEAST, X32_CALLS, unknown),
            # io_uring can make sockets by itself.
            _return_if(IF_EQUAL, IO_URING_SETUP, unknown),
            _return_unless(IF_EQUAL, socket_call, ALLOW),
            _step(LOAD, FIRST_ARGUMENT),
            *(_return_if(IF_EQUAL, family, ALLOW) for family in families),
            _step(RETURN, FAIL | errno.EACCES),
        ]
    )


def install(code: bytes) -> None:
    steps = len(code) // INSTRUCTION.size
    prctl(PR_SET_SECCOMP, FILTER_MODE, struct.pack("HP", steps, address(code)))


def _step(operation: int, value: int) -> bytes:
    return INSTRUCTION.pack(operation, 0, 0, value)


def _return_if(test: int, value: int, verdict: int) -> bytes:
    return INSTRUCTION.pack(test, 0, 1, value) + _step(RETURN, verdict)


def _return_unless(test: int, value: int, verdict: int) -> bytes:
    return INSTRUCTION.pack(test, 1, 0, value) + _step(RETURN, verdict)
