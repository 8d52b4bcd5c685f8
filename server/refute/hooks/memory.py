"""What the hook has seen and said in one conversation. Each hook call is a new process."""

import contextlib
import hashlib
import os
import shutil
import time
from pathlib import Path

from refute.project.cache import cache_folder, read_entry, write_entry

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
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / f"said-{_digest(fact)}").touch(exist_ok=False)
        except FileExistsError:
            return not self._folder.is_dir()
        except OSError:
            pass
        return True

    def note_written(self, path: Path) -> None:
        write_entry(self._folder / f"{_digest(path)}.wrote", os.fsencode(path))

    def written(self) -> list[Path]:
        entries = map(read_entry, self._folder.glob("*.wrote"))
        return [Path(os.fsdecode(entry)) for entry in entries if entry]

    def _forget_old_conversations(self) -> None:
        with contextlib.suppress(OSError):
            for other in self._folder.parent.iterdir():
                if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
