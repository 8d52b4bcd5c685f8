"""Judges a description against its diff."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from refute.commands.job import Job
from refute.project.cache import file_stamp

if TYPE_CHECKING:
    from refute.claims.results import Audit

UNCOMMITTED = "HEAD"
BRANCHES_OFFERED = 3


def of_message(job: Job, path: Path, text: str) -> Audit:
    from refute.claims.audit import Options, audit_message

    return audit_message(path, text, options=Options(cancel=job.cancel))


def of_description(job: Job, folder: Path, path: Path, text: str, base: str | None) -> Audit:
    """The change ends at the working tree, less the file that holds the description."""
    from refute.commands.claims import Claims

    return Claims(
        repo=folder, description=text, base=base, plugins=False, uncommitted=True, leave_out=path
    ).run(job)


def likely_bases(job: Job, folder: Path) -> list[str]:
    """One if git tells which is the default branch; else those to ask about."""
    from refute.claims.audit import default_base
    from refute.project.git import GitError, Repository

    repository = Repository(folder)
    names = ("for-each-ref", "--sort=-committerdate", "--format=%(refname:short)")
    remotes = repository.text(
        "for-each-ref", "--format=%(symref:short)", "refs/remotes/origin/HEAD"
    )
    with contextlib.suppress(GitError):
        return [default_base(repository, preferred=remotes.split())]
    current = repository.text("branch", "--show-current")
    others = [name for name in repository.text(*names, "refs/heads").split() if name != current]
    return [*others[:BRANCHES_OFFERED], UNCOMMITTED]


def git_state(folder: Path) -> object:
    """Differs after a commit, a switch, a fetch, staging, or a write to the working tree."""
    from refute.project.git import GitError, Repository

    try:
        repository = Repository(folder)
        status = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
        changed = repository.text("--no-optional-locks", *status).split("\0")
        refs = repository.run("show-ref", "--head", allowed=(0, 1))
    except GitError:
        return None
    return refs, [(entry, file_stamp(repository.root / entry[3:])) for entry in changed if entry]
