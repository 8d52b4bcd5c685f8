"""The cache folder. All that it holds can be made again, so no failure here is an error."""

import contextlib
import os
from pathlib import Path

MAX_BYTES = 512 * 2**20


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("REFUTE_CACHE_DIR") or platformdirs.user_cache_dir("refute"))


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
