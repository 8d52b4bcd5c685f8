"""Puts the kernel's guards on the process that is about to become the run."""

from __future__ import annotations

import struct

from . import bubblewrap, landlock, namespaces, seccomp
from .libc import call, prctl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .orders import Orders

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 36, 38
CAPABILITY_VERSION = 0x20080522
# Root keeps these two, so that it can still read a project that another user owns.
CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 1 << 1, 1 << 2


def adopt_orphans() -> None:
    prctl(PR_SET_CHILD_SUBREAPER, 1)


def signal_when_parent_ends(number: int) -> None:
    prctl(PR_SET_PDEATHSIG, number)


def running_tasks() -> int:
    with open("/proc/loadavg", "rb") as file:
        return int(file.read().split()[3].partition(b"/")[2])


def confine(orders: Orders) -> list[str]:
    """Returns the command to execute."""
    level = orders["level"]
    if level == "audit-hooks":
        return orders["argv"]
    if level == "bubblewrap":
        # Its private /tmp and /run keep the machine's own Unix sockets out of reach.
        families = seccomp.NAMESPACED + seccomp.UNIX * orders["loopback"]
        return bubblewrap.command(orders, seccomp.program(families))
    families = seccomp.UNIX * landlock.guards_unix_sockets()
    view = orders["view"]
    if level == "landlock+namespaces":
        view["writable"] = namespaces.enter(view["writable"], view["blank"], orders["folder"])
        view["hidden"] = [path for path in view["hidden"] if path not in view["blank"]]
        families += seccomp.NAMESPACED
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict(view)
    seccomp.install(seccomp.program(families))
    _drop_capabilities()
    return orders["argv"]


def _drop_capabilities() -> None:
    header, sets = struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(struct.calcsize("6I"))
    call("capget", header, sets)
    kept = struct.unpack("6I", sets)[1] & (CAP_DAC_OVERRIDE | CAP_DAC_READ_SEARCH)
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
