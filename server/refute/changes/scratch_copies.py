"""Checks any version of a folder. One that is not on the disk is checked in a scratch copy."""

import contextlib
import hashlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from refute.changes.versions import Version, files_on_disk
from refute.finding import RefuteError
from refute.project.editables import find_editables
from refute.project.files import PYTHON, SKIPPED_FOLDERS, walk
from refute.session.run import SOURCES, Options, check_paths, files_to_check
from refute.session.session import Checker, Project
from refute.session.summary import Results
from refute.syntax.modules import BUILT_SUFFIXES

MODULES = (*PYTHON, ".pyi", *BUILT_SUFFIXES)
MANIFESTS = (".toml", ".cfg", ".ini", ".txt", ".in", ".lock", "Pipfile", ".gitignore")
READ_FOR_NAMES = (*MODULES, *SOURCES, *MANIFESTS, ".md", ".yml", ".yaml")
# A larger file that is no module is left empty in the copy.
MAX_DATA_BYTES = 2**20

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Checkable:
    """A version that lies in `folder`. It takes and gives paths as they are below `root`."""

    checker: Checker
    root: Path
    folder: Path

    def files(self, paths: Iterable[Path], options: Options) -> list[Path]:
        found = files_to_check(self.checker, map(self._inside, paths), options)
        return list(map(self._outside, found))

    def check(
        self, files: Iterable[Path], options: Options, on_progress: Progress = lambda *_: None
    ) -> Results:
        results = check_paths(self.checker, map(self._inside, files), options, on_progress)
        if self.folder == self.root:
            return results
        # The copy is gone by the time that the results are shown.
        cells = {self._outside(r.path): results.cells(r.path) for r in results.reports}
        return replace(
            results,
            reports=tuple(replace(r, path=self._outside(r.path)) for r in results.reports),
            cells=lambda path: cells.get(path, {}),
            strict=frozenset(map(self._outside, results.strict)),
        )

    def _inside(self, path: Path) -> Path:
        return _moved(path, self.root, self.folder)

    def _outside(self, path: Path) -> Path:
        return _moved(path, self.folder, self.root)


@contextlib.contextmanager
def checkable(checker: Checker, version: Version, with_data: bool) -> Iterator[Checkable]:
    """Gives the version on disk. Without `with_data`, a copy has only code and manifests."""
    root = version.root
    if not version.differences:
        yield Checkable(checker, root, root)
        return
    with contextlib.ExitStack() as stack:
        try:
            copy = stack.enter_context(_scratch_folder(root)) / root.name
            _write(version, copy, ("",) if with_data else READ_FOR_NAMES)
        except OSError as error:
            raise RefuteError(f"cannot copy {root} to compare with: {error}") from error
        yield Checkable(stack.enter_context(_CopyChecker(checker.factory, root, copy)), root, copy)


class _CopyChecker(Checker):
    """A copy has the interpreters and settings of its original, so that only the files differ."""

    def __init__(self, make: Callable[[], Checker], root: Path, copy: Path) -> None:
        super().__init__(follows_edits=False)
        copy_checker: Callable[..., Checker] = _CopyChecker
        self.factory = partial(copy_checker, make, root, copy)
        self._original, self._root, self._copy = make(), root, copy
        self._copied: dict[Project, Project] = {}

    def project(self, path: Path) -> Project:
        project = self._original.project(_moved(path, self._copy, self._root))
        if project not in self._copied:
            # An editable install leads to the original, so the copy's folders must come first.
            editables = find_editables(project.interpreter)
            linked = [*editables.roots, *(place.parent for place in editables.modules.values())]
            linked += map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
            real = self._root.resolve()
            roots = [_moved(folder, self._root, self._copy) for folder in project.import_roots]
            roots += [_moved(f, real, self._copy) for f in linked if f.is_relative_to(real)]
            self._copied[project] = replace(
                project,
                root=_moved(project.root, self._root, self._copy),
                import_roots=tuple(dict.fromkeys(roots)),
            )
        return self._copied[project]


def _moved(path: Path, old: Path, new: Path) -> Path:
    if path == old.parent:  # the import root of a folder that is itself a package
        return new.parent
    return new / path.relative_to(old) if path.is_relative_to(old) else path


@contextlib.contextmanager
def _scratch_folder(root: Path) -> Iterator[Path]:
    """The same path each time that it is free, since summaries are cached by path."""
    name = f"refute-copy-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}"
    for number in itertools.count():
        folder = Path(tempfile.gettempdir()).resolve() / f"{name}-{number}"
        with contextlib.suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            break
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _write(version: Version, copy: Path, suffixes: tuple[str, ...]) -> None:
    root, differences = version.root, version.differences
    listed = list(files_on_disk(root, suffixes))
    kept = [
        path
        for path in (*listed, *_ignored_modules(listed))
        if path not in differences and path.name != ".git"
    ]
    written = {path: content for path, content in differences.items() if content is not None}
    for folder in {root, *(path.parent for path in kept), *(path.parent for path in written)}:
        _moved(folder, root, copy).mkdir(parents=True, exist_ok=True)
    for path in kept:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            _copy_file(path, _moved(path, root, copy), root.resolve(), copy)
    for path, content in written.items():
        with contextlib.suppress(IsADirectoryError):  # a folder of ignored modules took its name
            _moved(path, root, copy).write_bytes(content)
    if (root / ".git").exists():
        (copy / ".git").mkdir()


def _copy_file(path: Path, target: Path, root: Path, copy: Path) -> None:
    if path.is_symlink():
        target.symlink_to(_moved(Path(os.path.realpath(path)), root, copy))
    elif path.is_file() and (path.suffix in MODULES or path.stat().st_size <= MAX_DATA_BYTES):
        shutil.copyfile(path, target)
    else:
        target.touch()


def _ignored_modules(listed: Sequence[Path]) -> Iterator[Path]:
    """Generated and built modules beside the code. No version has them, and each needs them."""
    folders = {path.parent for path in listed}
    known = {*listed, *folders, *(above for folder in folders for above in folder.parents)}
    for folder in {path.parent for path in listed if path.suffix in PYTHON}:
        for entry in set(folder.iterdir()) - known:
            if entry.suffix in MODULES:
                yield entry
            elif entry.name.isidentifier() and entry.name not in SKIPPED_FOLDERS:
                is_package = not entry.is_symlink() and any(entry.glob("*.py"))
                yield from walk(entry, MODULES) if is_package else ()
