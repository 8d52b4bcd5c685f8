"""The command line that has bubblewrap confine a run."""

from __future__ import annotations

import os

from .paths import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .orders import Orders

ISOLATION = (
    "--unshare-ipc",
    "--unshare-pid",
    "--unshare-net",
    "--unshare-uts",
    "--cap-drop",
    "ALL",
)


def command(orders: Orders, seccomp_program: bytes) -> list[str]:
    reader, writer = os.pipe()
    os.write(writer, seccomp_program)
    os.close(writer)
    os.set_inheritable(reader, True)
    return [
        _executable(),
        *ISOLATION,
        # Root can then still read a project that another user owns.
        *("--cap-add", "CAP_DAC_OVERRIDE") * (os.geteuid() == 0),
        *("--die-with-parent", "--seccomp", str(reader)),
        *_mounts(orders),
        *("--chdir", orders["cwd"], "--"),
        *orders["argv"],
    ]


def _executable() -> str:
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.access(path := os.path.join(folder, "bwrap"), os.X_OK):
            return path
    raise OSError("`bwrap` is not on PATH")


def _mounts(orders: Orders) -> list[str]:
    view = orders["view"]
    mounts = {"/": ["--ro-bind", "/"], "/dev": ["--dev"], "/proc": ["--proc"]}
    # A device cannot be opened through such a mount, so it stands for a file that is refused.
    refused = ["--ro-bind", os.devnull]
    for path in filter(os.path.exists, view["hidden"]):
        mounts[path] = ["--tmpfs"] if os.path.isdir(path) else refused
    mounts |= {p: ["--ro-bind", os.path.join(orders["folder"], "blank")] for p in view["blank"]}
    # Programs write to these by name, so each is a scratch folder in disguise.
    for path, scratch in (("/tmp", "tmp"), ("/dev/shm", "shm")):
        mounts[path] = ["--bind", os.path.join(orders["folder"], scratch)]
    mounts |= {path: ["--ro-bind", path] for path in view["readable"]}
    mounts |= {path: ["--bind", path] for path in view["writable"]}
    words = [word for path in sorted(mounts) for word in (*mounts[path], path)]
    for link, target in view["links"].items():
        mount = max((path for path in mounts if is_within(link, path)), key=len)
        if mounts[mount][-1] != mount:
            words += ["--symlink", target, link]
    emptied = (path for path in mounts if mounts[path] in (["--tmpfs"], ["--dev"]))
    return words + [word for path in emptied for word in ("--remount-ro", path)]
