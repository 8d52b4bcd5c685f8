"""A scratch copy of the project, which is the only place where a mutant is ever written."""

import contextlib
import io
import os
import shutil
import time
import tokenize
from collections.abc import Iterator, Mapping
from pathlib import Path

from refute.finding import RefuteError
from refute.project.provenance import is_environment
from refute.project.secrets import secrets_in
from refute.sandbox.warden.paths import remove_tree
from refute.suite.mutation.mutants import Mutant

CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"})
# What is bulky is linked instead, and so is read-only in the sandbox.
LARGE_FILE_BYTES = 16 * 2**20
LARGE_FOLDER_ENTRIES = 2000
# Bytecode is checked against its source's size and whole seconds, which a mutant may share.
SECONDS_APART = 2

Stamp = tuple[int, int, int]


class Copy:
    """`sources` holds the bytes that the mutants were made from, whatever is saved meanwhile."""

    def __init__(self, original: Path, folder: Path, sources: Mapping[str, bytes]) -> None:
        self.original, self.folder, self._sources = original, folder, sources
        self.root = folder / "copy" / original.name
        self._secrets = secrets_in(original)
        self._known: dict[str, Stamp | None] = {}
        self._clock = int(time.time())

    def make(self) -> None:
        with _explained():
            self.root.mkdir(parents=True)
            self._copy_folder(self.original, self.root)
            for path, data in self._sources.items():
                self._write(path, data)
        self.remember()

    @contextlib.contextmanager
    def holding(self, mutant: Mutant | None) -> Iterator[None]:
        """Afterwards the mutant is gone, and so is whatever the tests did to the files."""
        if mutant:
            encoding = tokenize.detect_encoding(io.BytesIO(self._sources[mutant.path]).readline)[0]
            with _explained():
                self._write(mutant.path, mutant.text.encode(encoding))
        yield
        with _explained():
            self._repair()

    def remember(self) -> None:
        """Takes the files as they are now for the ones to go back to."""
        self._known = dict(self._survey(str(self.root), ""))

    def _copy_folder(self, source: Path, target: Path) -> None:
        for entry in source.iterdir():
            # The project may hold the scratch folder itself.
            if entry.name not in CACHES and entry != self.folder.parent:
                with contextlib.suppress(PermissionError, FileNotFoundError):
                    self._copy_entry(entry, target / entry.name)

    def _copy_entry(self, source: Path, target: Path) -> None:
        if source.is_symlink():
            real = Path(os.path.realpath(source))
            if real.is_relative_to(self.original):
                real = self.root / real.relative_to(self.original)
            _link(target, real)
        elif is_environment(source):
            _link(target, source)
        elif self._secrets.hides(source.resolve()) or (_is_bulky(source) and _link(target, source)):
            return
        elif source.is_dir():
            target.mkdir()
            self._copy_folder(source, target)
        elif source.is_file():
            shutil.copy2(source, target)

    def _survey(self, folder: str, prefix: str) -> Iterator[tuple[str, Stamp | None]]:
        """Lists files with their stamps, and folders without. A folder precedes its entries."""
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield prefix + entry.name, _stamp(entry.stat(follow_symlinks=False))
                elif entry.name not in CACHES:
                    yield prefix + entry.name, None
                    yield from self._survey(entry.path, f"{prefix}{entry.name}/")

    def _repair(self) -> None:
        now = dict(self._survey(str(self.root), ""))
        if now == self._known:
            return
        for path in reversed(now):
            if path not in self._known or (now[path] != self._known[path] and self._has(path)):
                _remove(self.root / path)
        for path, stamp in self._known.items():
            if now.get(path, ()) == stamp or not self._has(path):
                continue
            if path in self._sources:
                self._write(path, self._sources[path])
            elif stamp is None:
                self._place(path).mkdir()
            else:
                self._copy_entry(self.original / path, self._place(path))
            self._known[path] = stamp and _stamp((self.root / path).lstat())

    def _has(self, path: str) -> bool:
        return path in self._sources or os.path.lexists(self.original / path)

    def _place(self, path: str) -> Path:
        """Where to write `path`. This runs outside the sandbox, so it follows no link."""
        file = self.root / path
        if os.path.realpath(file.parent) != str(file.parent):
            raise RefuteError(f"cannot write {path} in the copy, where its folder is only a link")
        _remove(file)
        return file

    def _write(self, path: str, data: bytes) -> None:
        file = self._place(path)
        file.write_bytes(data)
        with contextlib.suppress(OSError):
            shutil.copymode(self.original / path, file)
        self._clock -= SECONDS_APART
        os.utime(file, (self._clock, self._clock))


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_size, status.st_mode


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        remove_tree(str(path))
    else:
        path.unlink(missing_ok=True)


def _is_bulky(path: Path) -> bool:
    if not path.is_dir():
        return path.stat().st_size > LARGE_FILE_BYTES
    names = os.listdir(path)
    return len(names) > LARGE_FOLDER_ENTRIES and not any(name.endswith(".py") for name in names)


def _link(link: Path, target: Path) -> bool:
    """False if it cannot be made: Windows lets few users make links."""
    try:
        link.symlink_to(target, target.is_dir())
    except OSError:
        return False
    return True


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefuteError(f"cannot write the scratch copy of the project: {error}") from error
