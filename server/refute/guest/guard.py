"""An audit hook that knows what the sandbox forbids.

Where the kernel cannot, it refuses those things. Everywhere, it can tell a guest that they were
tried, so that a failure which the sandbox caused is not blamed on the code.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from _thread import get_ident

from .terms import TERMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event, the positions of the paths that it changes and of their folders' descriptors.
CHANGES_ENTRY = {
    "os.link": ((0, 2), (1, 3)),
    "os.mkdir": ((0, 2),),
    "os.remove": ((0, 1),),
    "os.rename": ((0, 2), (1, 3)),
    "os.rmdir": ((0, 1),),
    "os.symlink": ((1, 2),),
    "shutil.rmtree": ((0, 1),),
    "_winapi.CopyFile2": ((1, 3),),
}
CHANGES_TARGET = {
    *("os.chflags", "os.chmod", "os.chown", "os.removexattr", "os.setxattr", "os.truncate"),
    *("os.utime", "sqlite3.connect"),
}
LISTS = {"os.listdir", "os.scandir"}
ADDRESSES = {"socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"}
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyaddr", "socket.gethostbyname"}
PROGRAMS = {
    *("os.exec", "os.posix_spawn", "os.spawn", "os.startfile", "os.system", "subprocess.Popen"),
    *("_posixsubprocess.fork_exec", "_winapi.CreateProcess"),
}
NEW_SOCKET, STAT = "socket.__new__", "os.stat"
WATCHED = {"open", NEW_SOCKET, *CHANGES_ENTRY, *CHANGES_TARGET, *LISTS}
WATCHED |= {*ADDRESSES, *LOOKUPS, *PROGRAMS}
LET_THROUGH = {NEW_SOCKET, *(PROGRAMS if TERMS["programs"] else ())}
DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/shm", "/dev/fd", "nul", "\\\\.\\nul")
LOCAL_HOSTS = (None, "", "localhost", "127.0.0.1", "::1", "0.0.0.0", "::")
RELAY_BYTES = 2**16
HIDDEN, READABLE, WRITABLE = range(3)


class Refused(PermissionError):
    """An OSError, so that code which copes with a read-only or offline machine copes here."""


class _Guard:
    def __init__(self) -> None:
        view = TERMS["view"]
        self.access = {
            os.path.normcase(path): access
            for access, key in enumerate(("hidden", "readable", "writable"))
            for path in view[key]
        }
        self.listeners: list[Callable[[str], None]] = []
        self.installed = False
        self._busy: set[int] = set()
        self._owner = os.getpid()
        self._relay: tuple[int, ...] = ()

    def prepare_relay(self) -> None:
        """What a fork is refused can fail its parent, as with `multiprocessing.Manager()`."""
        if not self._relay:
            self._relay = os.pipe()
            for end in self._relay:
                os.set_blocking(end, False)

    def deeds_of_forks(self) -> list[str]:
        """What forked processes have tried since the last call."""
        try:
            relayed = os.read(self._relay[0], RELAY_BYTES) if self._relay else b""
        except OSError:
            return []
        return [*map(os.fsdecode, relayed.splitlines())]

    def _tell(self, deed: str) -> None:
        for listener in self.listeners:
            listener(deed)
        if self._relay and os.getpid() != self._owner:
            with contextlib.suppress(OSError):
                os.write(self._relay[1], os.fsencode(deed) + b"\n")

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if get_ident() in self._busy:
            return
        # multiprocessing spawns a Python with no event of its own, and then opens a pipe to it.
        if event == "open" and isinstance(arguments[0], int) and _is_spawning():
            event = "os.spawn"
        self._busy.add(get_ident())
        try:
            deed = self._forbidden(event, arguments)
        except (OSError, TypeError, ValueError):
            deed = ""  # Bad arguments: the call itself will say so.
        finally:
            self._busy.discard(get_ident())
        if deed:
            self._tell(deed)
            if TERMS["enforce"] and event not in LET_THROUGH:
                raise Refused(errno.EACCES, f"refute's sandbox does not let code {deed}")

    def _forbidden(self, event: str, arguments: tuple[Any, ...]) -> str:
        if event in PROGRAMS:
            return "start another program"
        if event == NEW_SOCKET:
            # The kernel may refuse it before it has an address. One half of a pair is harmless.
            return "open a socket" if sys._getframe(3).f_locals.get("fileno") is None else ""
        if event in ADDRESSES or event in LOOKUPS:
            return "" if self._is_private(event, arguments) else "use the network"
        if event in CHANGES_ENTRY:
            for place, folder in CHANGES_ENTRY[event]:
                descriptor = arguments[folder] if folder < len(arguments) else None
                path = _entry(arguments[place], descriptor)
                if event == "os.mkdir" and os.path.isdir(path):
                    continue
                if path and self._access_to(path) < WRITABLE:
                    return f"change {path}"
            return ""
        if isinstance(arguments[0], int):
            return ""
        name = os.fsdecode(arguments[0] or ".")
        if name.lower() in DEVICES or name == ":memory:":
            return ""
        if event in CHANGES_TARGET or (event == "open" and arguments[2] & WRITING):
            path = os.path.realpath(name)
            return f"change {path}" if self._access_to(path) < WRITABLE else ""
        path = os.path.realpath(name)
        if self._access_to(path) != HIDDEN or path in TERMS["view"]["listed"]:
            return f"read {path}" if _is_others_environment(path) else ""
        if event == STAT:
            leads_on = any(known.startswith(path + os.sep) for known in self.access)
            return "" if leads_on else f"look for {path}"
        return f"read {path}"

    def _is_private(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event in LOOKUPS:
            return arguments[0] in LOCAL_HOSTS
        address = arguments[1]
        if isinstance(address, (str, bytes)):
            name = os.fsdecode(address)
            if name.startswith("\0"):  # An abstract socket belongs to the network, not to a folder.
                return bool(TERMS["loopback"])
            return self._access_to(os.path.realpath(name)) == WRITABLE
        if address is None or (TERMS["loopback"] and address[0] in LOCAL_HOSTS):
            return True
        # Windows makes the socket pair that asyncio needs out of a loopback connection.
        return sys._getframe(4).f_code.co_name in ("socketpair", "_fallback_socketpair")

    def _access_to(self, path: str) -> int:
        path = os.path.normcase(path)
        while path not in self.access:
            path, child = os.path.dirname(path), path
            if path == child:
                return READABLE
        return self.access[path]


def _entry(name: str | bytes, folder_descriptor: int | None) -> str:
    """The real path of a folder's entry, which may itself be a link; empty if it is not known."""
    path = os.fsdecode(name).rstrip(os.sep) or os.sep
    if folder_descriptor not in (None, -1) and not os.path.isabs(path):
        folder = f"/proc/self/fd/{folder_descriptor}"
        if not os.path.isdir(folder):
            return ""
        path = os.path.join(folder, path)
    parent, last = os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(parent), last))


def _is_spawning() -> bool:
    frame = sys._getframe(2).f_back
    return bool(frame and frame.f_code.co_filename.endswith("popen_spawn_posix.py"))


def _is_others_environment(path: str) -> bool:
    is_environment = path.startswith("/proc/") and path.endswith("/environ")
    return is_environment and not path.startswith(f"/proc/{os.getpid()}/")


def _watch_stat() -> None:
    """Under bubblewrap a hidden file is simply absent, and asking after it raises no event."""
    stat = os.stat

    def watched(path: Any, *arguments: Any, **options: Any) -> os.stat_result:
        _GUARD.hear(STAT, (path,))
        return stat(path, *arguments, **options)

    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        able.add(watched)
    os.stat = watched


_GUARD = _Guard()
deeds_of_forks = _GUARD.deeds_of_forks


def install(listener: Callable[[str], None] | None = None) -> None:
    """`listener` hears of each deed that the sandbox may stop, such as `use the network`."""
    if listener:
        if not _GUARD.listeners and sys.platform != "win32":
            os.register_at_fork(before=_GUARD.prepare_relay)
            if TERMS["absent"]:
                _watch_stat()
        _GUARD.listeners.append(listener)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in WATCHED:
            _GUARD.hear(event, arguments)

    if not _GUARD.installed:
        _GUARD.installed = True
        sys.addaudithook(hook)
