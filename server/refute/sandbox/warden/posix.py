"""Supervises a run on Linux, macOS and their kin."""

from __future__ import annotations

import os
import resource
import select
import signal
import sys

from .limits import CANNOT_START, Meter
from .tree import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from .orders import Orders

if sys.platform == "linux":
    from . import linux

STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}
# The kernel counts all of a user's threads, so its limit only brakes a fork bomb between looks.
SPARE_TASKS = 2048


def supervise(orders: Orders) -> str:
    signals = _signal_pipe()
    if sys.platform == "linux":
        linux.adopt_orphans()
        # Only a nudge to look, for it also comes when just the starting thread has ended.
        linux.signal_when_parent_ends(signal.SIGCHLD)
    child = os.fork()
    if child == 0:
        _become_run(orders)
    tree = Tree(child)
    try:
        ending = _watch(child, tree, signals, orders)
    finally:
        tree.end()
    return "orphaned" if os.getppid() != orders["owner"] or _pipes_are_cut() else ending


def _pipes_are_cut() -> bool:
    """A dying refute closes a guest's pipes, and so ends it, before the warden is an orphan."""
    if sys.platform != "linux":
        return False
    pipes = select.poll()
    for descriptor in (0, 1):
        pipes.register(descriptor, select.POLLHUP | select.POLLERR)
    return bool(pipes.poll(0))


def _signal_pipe() -> int:
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    handled = (signal.SIGCHLD, *STOP_SIGNALS)
    for number in handled:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, handled)
    return reader


def _watch(child: int, tree: Tree, signals: int, orders: Orders) -> str:
    meter = Meter(orders)
    while os.getppid() == orders["owner"]:
        woken = select.select([signals], [], [], meter.pause())[0]
        if woken and not STOP_SIGNALS.isdisjoint(os.read(signals, 4096)):
            return "stopped"
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                return meter.exceeded(0, 0, 0) or f"exit {_status(ended[1], orders['level'])}"
        if limit := meter.exceeded(*tree.usage(orders["memory_bytes"])):
            return limit
    return "orphaned"


def _status(wait_status: int, level: str) -> int:
    status = os.waitstatus_to_exitcode(wait_status)
    # bubblewrap reports a signal as a shell does.
    return 128 - status if level == "bubblewrap" and 128 < status < 128 + signal.NSIG else status


def _become_run(orders: Orders) -> NoReturn:
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        _lower(resource.RLIMIT_CORE, 0)
        _lower(resource.RLIMIT_FSIZE, orders["file_bytes"])
        argv = orders["argv"]
        if sys.platform == "linux":
            _lower(resource.RLIMIT_NPROC, linux.running_tasks() + SPARE_TASKS)
            argv = linux.confine(orders)
            linux.signal_when_parent_ends(signal.SIGKILL)
        os.chdir(orders["cwd"])
        os.execve(argv[0], argv, orders["environment"])
    except Exception as error:
        print(f"cannot start {orders['argv'][0]}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(CANNOT_START)


def _lower(limit: int, value: int) -> None:
    current = resource.getrlimit(limit)[0]
    if current == resource.RLIM_INFINITY or value < current:
        resource.setrlimit(limit, (value, value))
