"""A version of a folder, such as a commit, held as the files in which it differs from the disk."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

from refute.project.files import ENVIRONMENT_MARKERS, PYTHON, SKIPPED_FOLDERS, walk
from refute.project.git import INDEX, REGULAR_FILE_MODES, WORKTREE, Repository, Revision
from refute.project.projects import holds_home, is_project_root, project_root
from refute.syntax.text import MAX_BYTES

ABSENT_MODE, SUBMODULE_MODE = b"000000", b"160000"


@dataclass(frozen=True)
class Version:
    root: Path
    differences: Mapping[Path, bytes | None] = field(default_factory=dict)
    """None for a file that this version lacks. With no differences, it is the disk."""

    def read(self, path: Path) -> bytes | None:
        return self.differences[path] if path in self.differences else on_disk(path)

    def has(self, path: Path) -> bool:
        is_held = path in self.differences
        return self.differences[path] is not None if is_held else os.path.isfile(path)

    def differs(self, path: Path, other: "Version") -> bool:
        """Line ends do not count, since git may convert them."""
        if not (self.has(path) and other.has(path)):
            return self.has(path) != other.has(path)
        ours, theirs = ((each.read(path) or b"")[:MAX_BYTES] for each in (self, other))
        return ours.replace(b"\r\n", b"\n") != theirs.replace(b"\r\n", b"\n")

    def minimal(self) -> "Version":
        """The same version, without the entries that equal the file on disk."""
        disk, held = Version(self.root), self.differences.items()
        return Version(self.root, {path: data for path, data in held if self.differs(path, disk)})

    def files(self, suffixes: tuple[str, ...]) -> list[Path]:
        """The version's files with these suffixes, except those that git ignores."""
        listed = dict.fromkeys([*files_on_disk(self.root, suffixes), *self.differences])
        wanted = (path for path in listed if path.name.endswith(suffixes))
        return [path for path in wanted if self.differences.get(path, b"") is not None]


@dataclass(frozen=True)
class Change:
    old: Version
    new: Version
    only: Collection[Path] | None = None
    """The changed files to follow, if not all."""
    unreported: Collection[Path] = ()
    """Changed files that are followed, and not checked themselves."""

    @cached_property
    def files(self) -> list[Path]:
        paths = sorted({*self.old.differences, *self.new.differences})
        return [path for path in paths if self.old.differs(path, self.new)]


def changes_since(ref: str, paths: Iterable[Path], head: Revision = WORKTREE) -> list[Change]:
    """From where `head` left `ref`, in each repository that holds one of the paths."""
    absolute = (Path(os.path.abspath(path)) for path in paths)
    folders = {next(filter(os.path.isdir, (path, *path.parents))) for path in absolute}
    repositories = {root_of(r := Repository(folder), folder): r for folder in sorted(folders)}
    changes = []
    for root, repository in repositories.items():
        if not repositories.keys().isdisjoint(root.parents) and repository.superproject:
            continue  # a submodule is part of the change around it
        if ref == "HEAD" and head in (WORKTREE, INDEX) and not repository.find(ref):
            base = repository.empty_tree
        else:
            base = repository.merge_base(ref, head if isinstance(head, str) else "HEAD")
        old, new = (version_at(repository, revision, root) for revision in (base, head))
        changes.append(Change(old, new))
    return changes


def version_at(repository: Repository, revision: Revision, root: Path) -> Version:
    """`root` is the repository's root or a folder in it, spelled as the user does."""
    if revision is WORKTREE:
        return Version(root)
    real = Path(os.path.realpath(root))
    is_skipped = cache(partial(_is_skipped, real))
    differences = {
        root / path.relative_to(real): content
        for path, content in _differences(repository, revision)
        if path.is_relative_to(real) and not is_skipped(path.parent)
    }
    return Version(root, differences).minimal()


def root_of(repository: Repository, path: Path) -> Path:
    """The folder whose change is judged. A repository of dotfiles does not make it all of home."""
    if holds_home(repository.root):
        return project_root(path)
    spelled = (folder for folder in (path, *path.parents) if folder.resolve() == repository.root)
    return next(spelled, repository.root)


def files_on_disk(root: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    if is_project_root(root):
        yield from walk(root, suffixes)
        return
    # A loose script may lie in a home folder, of which only modules and packages are its own.
    for entry in sorted(root.glob("*")):
        if os.path.isfile(entry / "__init__.py"):
            yield from walk(entry, suffixes)
        elif entry.suffix in PYTHON:
            yield entry


def on_disk(path: Path) -> bytes | None:
    """A file's bytes, cut one byte past the size limit; None if there is no file."""
    if not os.path.isfile(path):
        return None
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return b""


def _is_skipped(root: Path, folder: Path) -> bool:
    """Environments and tools' folders, which git lists if nobody has told it to ignore them."""
    below = [each for each in (folder, *folder.parents) if root in each.parents]
    return any(
        each.name in SKIPPED_FOLDERS or any((each / name).exists() for name in ENVIRONMENT_MARKERS)
        for each in below
    )


def _differences(repository: Repository, revision: Revision) -> Iterator[tuple[Path, bytes | None]]:
    entries = repository.differing(revision, WORKTREE)
    regular = {path: name for path, (mode, name) in entries.items() if mode in REGULAR_FILE_MODES}
    blobs = repository.blobs(regular.values())
    for path in repository.untracked():
        if path not in entries:
            yield repository.root / path, None
    for path, (mode, name) in entries.items():
        place = repository.root / path
        if path in regular:
            yield place, blobs[name]
        elif mode == ABSENT_MODE:
            yield place, None
        elif mode == SUBMODULE_MODE and (place / ".git").exists():
            inner = Repository(place)
            # A shallow submodule lacks the commit that it was moved from.
            yield from _differences(inner, inner.find(name) or "HEAD")
