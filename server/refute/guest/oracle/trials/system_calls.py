"""A seccomp filter that lets a process compute and read, and nothing else.

It lists what is allowed. So no call opens a socket, starts a program or a process, sends a signal,
or makes, changes or removes a file.
"""

from __future__ import annotations

import ctypes
import errno
import os
import struct

# Each call's number on x86-64, and in the table that Arm and RISC-V share.
ALLOWED = {
    "read": (0, 63), "write": (1, 64), "close": (3, 57), "stat": (4, None), "fstat": (5, 80),
    "lstat": (6, None), "poll": (7, None), "lseek": (8, 62), "mmap": (9, 222),
    "mprotect": (10, 226), "munmap": (11, 215), "brk": (12, 214), "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139), "pread64": (17, 67), "readv": (19, 65),
    "writev": (20, 66), "access": (21, None), "pipe": (22, None), "select": (23, None),
    "sched_yield": (24, 124), "mremap": (25, 216), "madvise": (28, 233), "dup": (32, 23),
    "dup2": (33, None), "nanosleep": (35, 101), "getpid": (39, 172), "exit": (60, 93),
    "uname": (63, 160), "getcwd": (79, 17), "readlink": (89, None), "gettimeofday": (96, 169),
    "getrusage": (98, 165), "sysinfo": (99, 179), "times": (100, 153), "getuid": (102, 174),
    "getgid": (104, 176), "geteuid": (107, 175), "getegid": (108, 177), "getppid": (110, 173),
    "sigaltstack": (131, 132), "statfs": (137, 43), "fstatfs": (138, 44), "gettid": (186, 178),
    "futex": (202, 98), "sched_getaffinity": (204, 123), "getdents64": (217, 61),
    "restart_syscall": (219, 128), "clock_gettime": (228, 113), "clock_getres": (229, 114),
    "clock_nanosleep": (230, 115), "exit_group": (231, 94), "epoll_wait": (232, None),
    "epoll_ctl": (233, 21), "newfstatat": (262, 79), "readlinkat": (267, 78),
    "faccessat": (269, 48), "pselect6": (270, 72), "ppoll": (271, 73),
    "set_robust_list": (273, 99), "epoll_pwait": (281, 22), "eventfd2": (290, 19),
    "epoll_create1": (291, 20), "dup3": (292, 24), "pipe2": (293, 59), "getcpu": (309, 168),
    "getrandom": (318, 278), "membarrier": (324, 283), "statx": (332, 291), "rseq": (334, 293),
    "faccessat2": (439, 439),
}  # fmt: skip
OPEN, OPENAT, CLONE, FCNTL, PRLIMIT = (2, None), (257, 56), (56, 220), (72, 25), (302, 261)
CLONE3, IOCTL = (435, 435), (16, 29)
# Each machine's audit architecture, and its column above.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1), "riscv64": (0xC00000F3, 1)}
LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
NUMBER, ARCHITECTURE, ARGUMENTS = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x00050000
REFUSE, UNKNOWN = FAIL | errno.EPERM, FAIL | errno.ENOSYS
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
CLONE_THREAD = 0x10000
F_SETFL, F_DUPFD_CLOEXEC = 4, 1030
PR_SET_NO_NEW_PRIVS, PR_SET_SECCOMP, FILTER_MODE = 38, 22, 2
STEP = struct.Struct("HBBI")


def restrict() -> None:
    """For good. Raises OSError or KeyError where that cannot be done."""
    code = _program(*MACHINES[os.uname().machine])
    address = ctypes.cast(ctypes.c_char_p(code), ctypes.c_void_p).value
    described = struct.pack("HP", len(code) // STEP.size, address)
    prctl, word = ctypes.CDLL(None, use_errno=True).prctl, ctypes.c_long
    if prctl(PR_SET_NO_NEW_PRIVS, word(1), word(0), word(0), word(0)) or prctl(
        PR_SET_SECCOMP, word(FILTER_MODE), described, word(0), word(0)
    ):
        raise OSError(ctypes.get_errno(), "seccomp")


def _program(architecture: int, column: int) -> bytes:
    allow, refuse = _step(RETURN, ALLOW), _step(RETURN, REFUSE)
    rules: dict[tuple[int, int | None], bytes] = dict.fromkeys(ALLOWED.values(), allow)
    rules[OPEN] = _argument(1) + _if(IF_ANY_BIT, WRITING, refuse) + allow
    rules[OPENAT] = _argument(2) + _if(IF_ANY_BIT, WRITING, refuse) + allow
    rules[CLONE] = _argument(0) + _if(IF_ANY_BIT, CLONE_THREAD, allow) + refuse
    # Its flags cannot be read here. On this error, the C library starts a thread by `clone`.
    rules[CLONE3] = _step(RETURN, UNKNOWN)
    # Python takes this error to mean that it must use `fcntl`.
    rules[IOCTL] = _step(RETURN, FAIL | errno.ENOTTY)
    # The later commands lock files and direct signals.
    copying = _if(IF_EQUAL, F_DUPFD_CLOEXEC, allow)
    rules[FCNTL] = _argument(1) + copying + _if(IF_AT_LEAST, F_SETFL + 1, refuse) + allow
    # Limits may be read, and not set: both halves of the pointer to new ones are zero.
    is_set = _if(IF_AT_LEAST, 1, refuse)
    rules[PRLIMIT] = _argument(2) + is_set + _argument(2, half=1) + is_set + allow
    numbered = [(numbers[column], rule) for numbers, rule in rules.items()]
    tests = b"".join(_if(IF_EQUAL, number, rule) for number, rule in numbered if number is not None)
    is_native = STEP.pack(IF_EQUAL, 1, 0, architecture)
    return _step(LOAD, ARCHITECTURE) + is_native + refuse + _step(LOAD, NUMBER) + tests + refuse


def _step(operation: int, value: int) -> bytes:
    return STEP.pack(operation, 0, 0, value)


def _argument(place: int, half: int = 0) -> bytes:
    return _step(LOAD, ARGUMENTS + 8 * place + 4 * half)


def _if(test: int, value: int, then: bytes) -> bytes:
    return STEP.pack(test, 0, len(then) // STEP.size, value) + then
