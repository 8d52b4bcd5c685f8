"""What the hook has seen and said in one conversation. Each hook call is a new process."""

import contextlib
import hashlib
import shutil
import time
from pathlib import Path
from typing import Any

from refute.project.cache import cache_folder, load_entry, store_entry

KEEP_SECONDS = 30 * 24 * 3600


class Memory:
    """One file for each fact, so that hooks which run at once cannot lose each other's."""

    def __init__(self, conversation: str) -> None:
        self._folder = cache_folder() / "hooks" / _digest(conversation)
        if not self._folder.exists():
            self._forget_old_conversations()

    def is_first(self, *fact: object) -> bool:
        """True once for each fact; always, if the cache cannot be written."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / f"said-{_digest(fact)}").touch(exist_ok=False)
        except FileExistsError:
            return not self._folder.is_dir()
        except OSError:
            pass
        return True

    def put(self, topic: str, path: Path, value: object) -> None:
        with contextlib.suppress(OSError):  # it holds copies of the user's files
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        store_entry(self._folder / f"{_digest(path)}.{topic}", (path, value))

    def get(self, topic: str) -> dict[Path, Any]:
        return dict(filter(None, map(load_entry, sorted(self._folder.glob(f"*.{topic}")))))

    def forget(self, topic: str) -> None:
        for entry in self._folder.glob(f"*.{topic}"):
            with contextlib.suppress(OSError):
                entry.unlink()

    def _forget_old_conversations(self) -> None:
        with contextlib.suppress(OSError):
            for other in self._folder.parent.iterdir():
                if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
