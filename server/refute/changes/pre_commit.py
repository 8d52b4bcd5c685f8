"""Which change pre-commit, or prek, is running its hooks for. It tells that in the environment."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from refute.changes.versions import Change, root_of, version_at
from refute.project.documents import DOCUMENTS
from refute.project.files import NOTEBOOK, PYTHON
from refute.project.git import INDEX, Repository, Revision


class Range(NamedTuple):
    base: str | None
    """None when the remote has none of the branch's history."""
    head: str


def commit_range() -> Range | None:
    """The commits that are pushed, or that `--from-ref` and `--to-ref` name."""
    head = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return Range(os.environ.get("PRE_COMMIT_FROM_REF"), head) if head else None


def current_change(named: Sequence[Path]) -> Change | None:
    """None if pre-commit has named files that are not part of it, as `--all-files` does."""
    here = Path.cwd()
    repository = Repository(here)
    head: Revision = INDEX
    base = repository.find("HEAD")
    if commits := commit_range():
        head = repository.resolve(commits.head)
        base = commits.base and repository.merge_base(commits.base, head)
    base = base or repository.empty_tree
    root = root_of(repository, here)
    files = {Path(os.path.abspath(path)) for path in named}
    changed = {repository.root / path for path in repository.differing(base, head)}
    if not commits and files - changed:
        return None
    old, new = (version_at(repository, revision, root) for revision in (base, head))
    # pre-commit's own `exclude` has left these out. It cannot name a file that is not on the disk.
    checked = (*PYTHON, NOTEBOOK, *DOCUMENTS)
    left_out = {p for p in changed - files if p.name.endswith(checked) and p.exists()}
    return Change(old, new, unreported=left_out)
