"""Keeps the cache within its bound. Only refute's own folders in it are ever touched."""

import contextlib
import os
import time
from pathlib import Path

from refute.finding import RefuteError
from refute.project.cache import MAX_BYTES, OWN_FOLDER, cache_folder, file_stamp, write_entry

FOLDERS = (
    "facts",
    "summaries",
    "texts",
    "reports",
    "refined",
    "registries",
    "hooks",
    "bytecode",
    "libraries",
    "matplotlib",
)
SECONDS_BETWEEN_TRIMS = 600
KEPT_SHARE = 0.75


def trim_now_and_then() -> None:
    marker = cache_folder() / FOLDERS[0] / "trimmed"
    if not (stamp := file_stamp(marker)) or time.time() - stamp[0] / 1e9 > SECONDS_BETWEEN_TRIMS:
        write_entry(marker, b"")
        trim()


def trim(limit: int = MAX_BYTES) -> None:
    """Past the limit, the oldest entries go until there is room again."""
    entries = sorted(_entries())
    total = sum(size for _, size, _ in entries)
    if total <= limit:
        return
    for _, size, path in entries:
        if total <= limit * KEPT_SHARE:
            break
        with contextlib.suppress(OSError):
            os.unlink(path)
            total -= size


def total_bytes() -> int:
    return sum(size for _, size, _ in _entries())


def empty() -> int:
    """Gives the number of bytes freed."""
    import shutil

    freed = total_bytes()
    for folder in _own_folders():
        shutil.rmtree(folder, ignore_errors=True)
    if left := _entries():
        raise RefuteError(f"could not delete {left[0][2]}")
    return freed


def _own_folders() -> list[Path]:
    """Without links, which refute never makes and which may lead to the user's files."""
    top = cache_folder()
    if top.name == OWN_FOLDER and top.is_symlink():
        return []
    return [top / name for name in FOLDERS if not (top / name).is_symlink()]


def _entries() -> list[tuple[int, int, str]]:
    folders = [each for folder in _own_folders() for each in os.walk(folder)]
    paths = [os.path.join(folder, name) for folder, _, names in folders for name in names]
    return [(stamp[0], stamp[2], path) for path in paths if (stamp := file_stamp(path))]
