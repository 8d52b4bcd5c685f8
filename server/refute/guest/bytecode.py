"""Keeps compiled dependencies in refute's cache, since their own folders are read-only here.

Some installers compile nothing, and pandas then takes seconds to import. PYTHONPYCACHEPREFIX would
do, but that it ignores the bytecode that is already there.
"""

from __future__ import annotations

import contextlib
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import source_from_cache

# Ends each entry. Python would fail the import on one that a full disk has cut short.
SEAL = b"<whole entry>"


def keep_in(caches: list[str], installed: tuple[str, ...]) -> None:
    """Reads all `caches` and writes the first.

    It caches the modules under `installed` only: the project's change too often to trust.
    """
    read, write = SourceFileLoader.get_data, SourceFileLoader.set_data

    def stand_ins(path: str) -> list[str]:
        if isinstance(path, str) and path.endswith(".pyc") and path.startswith(installed):
            # Python's own test of freshness misses an edit of the same size in the same second.
            with contextlib.suppress(OSError, ValueError):
                edited = os.stat(source_from_cache(path)).st_mtime_ns
                name = f"{path[:-4]}.{edited}.pyc".replace(":", "").lstrip("\\/")
                return [os.path.join(cache, name) for cache in caches]
        return []

    def get_data(self: SourceFileLoader, path: str) -> bytes:
        for cached in stand_ins(path):
            if os.access(cached, os.R_OK) and (data := read(self, cached)).endswith(SEAL):
                return data[: -len(SEAL)]
        return read(self, path)

    def set_data(self: SourceFileLoader, path: str, data: bytes, **_: int) -> None:
        for cached in stand_ins(path)[:1]:
            write(self, cached, bytes(data) + SEAL)

    for method in (get_data, set_data):
        setattr(SourceFileLoader, method.__name__, method)
    sys.dont_write_bytecode = False
