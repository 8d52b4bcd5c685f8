"""How a folder stood when the agent began, so that only its own work is held against it."""

import contextlib
import itertools
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from refute.changes.versions import Version, files_on_disk, on_disk, root_of, version_at
from refute.project.cache import file_stamp
from refute.project.files import NOTEBOOK, PYTHON
from refute.project.git import GitError, Repository
from refute.project.projects import project_root

# The text of other uncommitted files, such as data and secrets, is not kept.
KEPT_SUFFIXES = (*PYTHON, NOTEBOOK, ".pyi", ".md", "pyproject.toml", "requirements.txt")
MAX_KEPT_BYTES = 64 * 2**20
# A file's times lag the clock by up to this many nanoseconds.
CLOCK_TICK = 20_000_000
# How git's reflog names a commit of one's own. A checkout, pull or merge brings in others' work.
OWN_COMMITS = ("commit:", "commit (amend)", "commit (initial)", "revert:")


@dataclass(frozen=True)
class Snapshot:
    """Nothing is written to the repository: it is a commit, and copies of what was uncommitted."""

    root: Path
    taken: int
    """In nanoseconds."""
    commit: str | None
    """None outside git, where every file counts as uncommitted."""
    moves: int
    """The length of HEAD's reflog."""
    stamps: dict[Path, tuple[int, ...]]
    """Of the uncommitted files."""
    texts: dict[Path, bytes | None]

    def version(self) -> Version:
        """The folder as it was."""
        if self.commit is None:
            # A folder that has become a project lists old files that it did not list before.
            since = (self.taken - CLOCK_TICK,)
            recent = (path for path in _sources(self.root) if file_stamp(path)[1:2] >= since)
            differences: dict[Path, bytes | None] = dict.fromkeys(recent)
        else:
            differences = self._committed(Repository(self.root), self.commit)
        for path, stamp in self.stamps.items():
            if file_stamp(path) == stamp:
                differences.pop(path, None)
        changed = {p: t for p, t in self.texts.items() if file_stamp(p) != self.stamps.get(p)}
        return Version(self.root, differences | changed).minimal()

    def _committed(self, repository: Repository, commit: str) -> dict[Path, bytes | None]:
        differences = dict(version_at(repository, commit, self.root).differences)
        if brought := _brought_in(repository, commit, self.moves):
            latest = version_at(repository, "HEAD", self.root).differences
            differences = {path: text for path, text in differences.items() if path not in brought}
            differences |= {path: text for path, text in latest.items() if path in brought}
        return differences


def take_snapshot(root: Path, is_agents: Callable[[Path], bool] = lambda path: False) -> Snapshot:
    """`is_agents` picks the uncommitted files that the agent has already been at."""
    if repository := repository_of(root):
        commit = repository.find("HEAD") or repository.empty_tree
        moves, paths = len(_reflog(repository)), version_at(repository, commit, root).differences
    else:
        commit, moves, paths = None, 0, dict.fromkeys(_sources(root))
    stamps = {path: file_stamp(path) for path in paths if not is_agents(path)}
    texts: dict[Path, bytes | None] = dict.fromkeys(() if commit else paths.keys() - stamps)
    room = MAX_KEPT_BYTES
    for path, stamp in stamps.items():
        if not stamp or (path.name.endswith(KEPT_SUFFIXES) and room > 0):
            texts[path] = on_disk(path)
            room -= len(texts[path] or b"")
    return Snapshot(root, time.time_ns(), commit, moves, stamps, texts)


def root_around(folder: Path) -> Path:
    """The repository, with the one that it is a submodule of; else the project."""
    existing = next(filter(os.path.isdir, (folder, *folder.parents)))
    repository = repository_of(existing)
    while repository and repository.superproject:
        repository = repository.superproject
    return root_of(repository, existing) if repository else project_root(existing)


def repository_of(folder: Path) -> Repository | None:
    """A repository that git refuses to read is an error, not a plain folder."""
    has_git = any((each / ".git").exists() for each in (folder, *folder.parents))
    try:
        return Repository(folder) if has_git else None
    except GitError as error:
        if "not a git repository" in str(error):
            return None
        raise


def _sources(root: Path) -> Iterator[Path]:
    return files_on_disk(root, KEPT_SUFFIXES)


def _reflog(repository: Repository) -> list[str]:
    """Where HEAD has been and why, oldest first."""
    with contextlib.suppress(GitError):
        log = repository.text("log", "-g", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
        return log.split("\n")[::-1] if log else []
    return []


def _brought_in(repository: Repository, commit: str, moves: int) -> set[Path]:
    """The files that HEAD's moves have changed since, less those that the agent committed."""
    steps = [(commit, ""), *(entry.split(" ", 1) for entry in _reflog(repository)[moves:])]
    if all(why.startswith(OWN_COMMITS) for _, why in steps[1:]):
        return set()
    own, others = set[str](), set[str]()
    for (old, _), (new, why) in itertools.pairwise(steps):
        (own if why.startswith(OWN_COMMITS) else others).update(repository.differing(old, new))
    return {repository.root / path for path in others - own}
