"""The cache folder. All that it holds can be made again, so no failure here is an error."""

import contextlib
import functools
import hashlib
import os
import pickle
import stat
import sys
import zlib
from pathlib import Path
from typing import Any

MAX_BYTES = 512 * 2**20
# Nothing that is cached depends on the code in these folders.
UNCACHED_CODE = {"__pycache__", "claims", "cli", "hooks", "lsp", "mcp", "output", "probe", "suite"}
# The folder that the user names may hold their own files, so the cache is a folder inside it.
OWN_FOLDER = "refute-cache"


def cache_folder() -> Path:
    if named := os.environ.get("REFUTE_CACHE_DIR"):
        return Path(named, OWN_FOLDER)
    # The usual case, without platformdirs, which is slow to import and to ask.
    usual = os.environ.get("XDG_CACHE_HOME", "").strip() or os.path.expanduser("~/.cache")
    if sys.platform == "linux" and os.path.isabs(usual):
        return Path(usual, "refute")
    import platformdirs

    return Path(platformdirs.user_cache_dir("refute"))


def read_entry(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def write_entry(path: Path, data: bytes) -> None:
    """Write whole or not at all, so that another refute never reads half an entry."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()


def entry_path(kind: str, *key: object) -> Path:
    """Where the entry for `key` lies. Another version of refute looks elsewhere."""
    digest = hashlib.blake2b(repr((code_stamp(), key)).encode(), digest_size=12).hexdigest()
    return cache_folder().joinpath(f"{kind}/{digest[:2]}/{digest[2:]}")


def load_entry(path: Path) -> Any:
    """None if it is missing or damaged."""
    data = read_entry(path)
    if not data or zlib.crc32(memoryview(data)[4:]).to_bytes(4) != data[:4]:
        return None
    return pickle.loads(memoryview(data)[4:])


def store_entry(path: Path, value: object) -> None:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    write_entry(path, zlib.crc32(data).to_bytes(4) + data)


def file_stamp(path: str | Path) -> tuple[int, ...]:
    """Changes whenever the file does; empty if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    # uv links one file into many environments, and each new link changes its `ctime`.
    is_shared = status.st_nlink > 1 and stat.S_ISREG(status.st_mode)
    return status.st_mtime_ns, status.st_ino if is_shared else status.st_ctime_ns, status.st_size


@functools.cache
def code_stamp() -> int:
    """Tells apart the builds of refute, and the Pythons that they run on."""
    stamps: list[object] = [sys.version]
    for folder, below, files in os.walk(Path(__file__).parents[1]):
        below[:] = sorted(name for name in below if name not in UNCACHED_CODE)
        stamps += [file_stamp(os.path.join(folder, name)) for name in sorted(files)]
    return zlib.crc32(repr(stamps).encode())
