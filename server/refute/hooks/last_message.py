"""Checks what the agent says that it did against what it changed."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from refute.changes.versions import Change, version_at
from refute.claims.audit import audit_trees
from refute.claims.results import JudgedClaim
from refute.hooks.agent_edits import Work
from refute.hooks.snapshots import KEPT_SUFFIXES, repository_of
from refute.project.git import Repository

FIRST_PERSON = re.compile(r"\bI\b")


def disproved(message: str, work: Work, changes: Sequence[Change]) -> list[JudgedClaim]:
    """The claims that are false of this turn, and also of the whole conversation."""
    made = [change for change in changes if change.files]
    if not made and not work.has_begun:
        return []
    claims: list[JudgedClaim] | None = None
    for change in _with_conversations(made or changes[:1], work):
        accused = _accusations(message, change)
        spans = {claim.span for claim in accused}
        claims = accused if claims is None else [claim for claim in claims if claim.span in spans]
        if not claims:
            return []
    lines = message.split("\n")
    # With no change, it may be describing somebody else's.
    return [c for c in claims or () if made or FIRST_PERSON.search(lines[c.span.line - 1])]


def _with_conversations(changes: Sequence[Change], work: Work) -> Iterator[Change]:
    yield from changes
    for change in changes:
        if (whole := work.of_conversation(change.new.root)) and whole != change:
            yield whole


def _accusations(message: str, change: Change) -> list[JudgedClaim]:
    root = change.new.root
    if not (repository := repository_of(root)):
        return []
    head = repository.find("HEAD") or repository.empty_tree
    # The user's uncommitted code stands on both sides.
    uncommitted = version_at(repository, head, root).differences
    paths = {*change.files, *(path for path in uncommitted if path.name.endswith(KEPT_SUFFIXES))}
    names = {path: path.relative_to(repository.root).as_posix() for path in paths}
    with _scratch(repository) as (scratch, folder):
        old, new = (
            _tree(scratch, folder, head, {name: side.read(path) for path, name in names.items()})
            for side in (change.old, change.new)
        )
        return audit_trees(scratch, message, old, new).accusations


@contextlib.contextmanager
def _scratch(repository: Repository) -> Iterator[tuple[Repository, Path]]:
    """The repository, with an index and new objects that go to a scratch folder."""
    objects = repository.root / repository.text("rev-parse", "--git-path", "objects")
    with tempfile.TemporaryDirectory(prefix="refute-") as folder:
        env = {
            "GIT_INDEX_FILE": os.path.join(folder, "index"),
            "GIT_OBJECT_DIRECTORY": folder,
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(objects),
        }
        yield Repository(repository.root, env), Path(folder)


def _tree(
    repository: Repository, folder: Path, commit: str, files: Mapping[str, bytes | None]
) -> str:
    """The commit's tree, with these files put in or taken out."""
    present = {name: content for name, content in files.items() if content is not None}
    places = [folder / f"file-{number}" for number in range(len(present))]
    for place, content in zip(places, present.values(), strict=True):
        place.write_bytes(content.replace(b"\r\n", b"\n"))
    listing = b"\n".join(map(os.fsencode, places))
    blobs = repository.run("hash-object", "-w", "--no-filters", "--stdin-paths", input=listing)
    nothing = b"0" * len(commit)
    entries = [b"0 %s\t%s\0" % (nothing, os.fsencode(name)) for name in files.keys() - present]
    entries += [
        b"100644 %s\t%s\0" % (blob, os.fsencode(name))
        for name, blob in zip(present, blobs.split(), strict=True)
    ]
    whole = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
    repository.run(*whole, "read-tree", commit)
    repository.run(*whole, "update-index", "-z", "--index-info", input=b"".join(entries))
    return os.fsdecode(repository.run(*whole, "write-tree", "--missing-ok")).strip()
