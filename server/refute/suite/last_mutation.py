"""The totals of a project's last mutation run, kept in the cache to be shown beside its score."""

from dataclasses import dataclass, replace

from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.suite.files import Files


@dataclass(frozen=True)
class LastMutation:
    noticed: int
    tried: int
    paths: tuple[str, ...]
    """The files that were mutated."""
    stale: bool = False
    """Some Python file has changed since."""


Stamps = dict[str, tuple[int, ...]]


def stamps(files: Files) -> Stamps:
    return {path: file_stamp(files.root / path) for path in files.paths if path.endswith(".py")}


def remember(files: Files, before: Stamps, totals: LastMutation) -> None:
    store_entry(entry_path("mutation", files.root), (before, totals))


def recall(files: Files) -> LastMutation | None:
    if kept := load_entry(entry_path("mutation", files.root)):
        totals: LastMutation = kept[1]
        return replace(totals, stale=kept[0] != stamps(files))
    return None
