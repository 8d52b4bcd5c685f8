"""Gives this process what Landlock cannot: read-only mounts, and a network of its own."""

import os
import struct

from .libc import call

NEW_MOUNTS, NEW_IPC, NEW_USERS, NEW_NETWORK = 0x20000, 0x8000000, 0x10000000, 0x40000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, READ_ONLY = 442, -100, 0x8000, 1
AF_INET, SOCK_DGRAM, SET_INTERFACE_FLAGS, INTERFACE_UP = 2, 2, 0x8914, 1
SHARED_MEMORY = "/dev/shm"


def enter(writable: list[str], blank: list[str], run_folder: str) -> list[str]:
    """Returns the paths that are left writable."""
    shared_memory, empty_file = (os.path.join(run_folder, name) for name in ("shm", "blank"))
    _unshare()
    call("mount", None, b"/", None, MS_REC | MS_PRIVATE, None)
    mounts = {path: path for path in writable}
    # multiprocessing keeps its locks there.
    if os.path.isdir(SHARED_MEMORY) and not shared_memory.startswith(SHARED_MEMORY):
        mounts[SHARED_MEMORY] = shared_memory
    for target, source in (mounts | dict.fromkeys(blank, empty_file)).items():
        call("mount", os.fsencode(source), os.fsencode(target), None, MS_BIND, None)
    _change_mount("/", AT_RECURSIVE, add=READ_ONLY)
    for target in mounts:
        _change_mount(target, 0, remove=READ_ONLY)
    control = call("socket", AF_INET, SOCK_DGRAM, 0)
    call("ioctl", control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))
    os.close(control)
    return list(mounts)


def _unshare() -> None:
    kinds = NEW_MOUNTS | NEW_IPC | NEW_NETWORK
    user, group = os.geteuid(), os.getegid()
    try:
        call("unshare", kinds)
    except PermissionError:
        call("unshare", kinds | NEW_USERS)
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            with open(f"/proc/self/{name}", "wb") as file:
                file.write(text.encode())


def _change_mount(path: str, flags: int, add: int = 0, remove: int = 0) -> None:
    change = struct.pack("4Q", add, remove, 0, 0)
    arguments = (AT_FDCWD, os.fsencode(path), flags, change, len(change))
    call("syscall", MOUNT_SETATTR, *arguments, doing=f"mount_setattr on {path}")
