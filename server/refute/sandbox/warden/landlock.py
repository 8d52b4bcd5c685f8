"""Confines this process to a view of the file system, with Landlock."""

from __future__ import annotations

import os
import struct

from .libc import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .orders import View

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = PATH_BENEATH = 1
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
TRUNCATE, DEVICE_IOCTL, REACH_UNIX_SOCKET = 1 << 14, 1 << 15, 1 << 16
READ = EXECUTE | READ_FILE | READ_DIR
FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | DEVICE_IOCTL | REACH_UNIX_SOCKET
# How many file-system rights the kernel knows, from each version of Landlock on.
RIGHTS_SINCE = {1: 13, 2: 14, 3: 15, 5: 16, 9: 17}
SCOPES_SINCE, ABSTRACT_SOCKETS_AND_SIGNALS = 6, 0b11
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")


def guards_unix_sockets() -> bool:
    return bool(_known_rights() & REACH_UNIX_SOCKET)


def restrict(view: View) -> None:
    every_right = _known_rights()
    scopes = ABSTRACT_SOCKETS_AND_SIGNALS if _version() >= SCOPES_SINCE else 0
    handled = struct.pack("QQQ", every_right, 0, scopes)
    ruleset = call("syscall", CREATE_RULESET, handled, len(handled), 0, doing="Landlock")
    hidden = {*view["hidden"], "/dev"}
    above = {folder for path in hidden for folder in _parents(path)}
    for root in ("/", *view["readable"]):
        for path in _around(root, hidden, above):
            _allow(ruleset, path, READ)
    for path in (*view["listed"], *view["readable"], "/dev"):
        _allow(ruleset, path, READ_DIR)
    for path in (*view["writable"], *DEVICES):
        _allow(ruleset, path, every_right)
    call("syscall", RESTRICT_SELF, ruleset, 0, doing="Landlock")
    os.close(ruleset)


def _version() -> int:
    return call("syscall", CREATE_RULESET, None, 0, ASK_VERSION, doing="Landlock")


def _known_rights() -> int:
    version = _version()
    return (1 << max(count for since, count in RIGHTS_SINCE.items() if since <= version)) - 1


def _around(path: str, hidden: set[str], above: set[str]) -> Iterator[str]:
    """Landlock can only allow, so a folder is hidden by allowing all that lies beside it."""
    if path in hidden:
        return
    if path not in above:
        yield path
    elif os.access(path, os.R_OK):
        for entry in os.scandir(path):
            if not entry.is_symlink():
                yield from _around(entry.path, hidden, above)


def _parents(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    if rights := rights if os.path.isdir(path) else rights & FOR_FILES:
        rule = struct.pack("=Qi", rights, descriptor)
        call("syscall", ADD_RULE, ruleset, PATH_BENEATH, rule, 0, doing=f"Landlock on {path}")
    os.close(descriptor)
