"""The description as a whole is said to be about this diff."""

import posixpath
import re
from collections.abc import Sequence

from refute.claims import paths
from refute.claims.checks.common import key
from refute.claims.claim import Claim, Name
from refute.claims.diff import Diff, folded, whole_files
from refute.claims.results import Ruling, contradicted
from refute.project.git import Change

# So many names, all missing, settle it. Otherwise most of the words must be missing too.
ENOUGH_NAMES = 3
MIN_SHARE_OF_NAMES = 0.75
MIN_WORDS, MAX_SHARE_OF_WORDS = 8, 0.3
CHANGES_CODE = frozenset({"feat", "feature", "fix", "bugfix", "perf", "refactor"})
BOOKKEEPING = re.compile(
    r"(?i)\b(?:(?:releas|bump|version|change ?log|upgrad|downgrad|dependenc|track|revert|merg)\w*"
    r"|pin(?:s|ned)?|deps?|lock\w*|issues?|tasks?|beads?|sync|backlog)\b"
)
NUMBER = re.compile(r"\d+")


def is_about_the_diff(claim: Claim, diff: Diff) -> Ruling | None:
    """It rules only against: a description that fits says nothing more than its claims."""
    if diff.moves_a_submodule:
        return None
    work = [change for change in diff.changes if not _is_bookkeeping(change)]
    if not work:
        # "fix: typo" may well be about the release notes.
        is_slight = len(claim.stems) < MIN_WORDS and all(map(paths.is_release_notes, diff.by_path))
        is_work = (claim.topic in CHANGES_CODE and not is_slight) or len(
            claim.names
        ) >= ENOUGH_NAMES
        if is_work and not BOOKKEEPING.search(claim.text) and not _is_met(claim, diff):
            reason = "the diff changes only version numbers, release notes and records"
            return contradicted(reason, whole_files(diff.changes))
        return None
    changed = (line for each in work for line in (*each.added.values(), *each.removed.values()))
    file_names = (f"{change.old_path} {change.path}" for change in diff.changes)
    lines = folded(" ".join((*file_names, *changed)))
    # If the title fits, what the body names may be the cause of the change, or its effects.
    if sum(stem in lines for stem in claim.title_stems) * 2 >= max(len(claim.title_stems), 1):
        return None
    if not (missing := _missing(claim.names, lines, work, diff)):
        return None
    shared = sum(stem in lines for stem in claim.stems)
    is_certain = len(missing) == len(claim.names) >= ENOUGH_NAMES
    is_unrelated = len(claim.stems) >= MIN_WORDS and shared <= MAX_SHARE_OF_WORDS * len(claim.stems)
    if not (is_certain or (is_unrelated and (len(missing) > 1 or claim.emphatic))):
        return None
    named = ", ".join(map(str, missing[:ENOUGH_NAMES]))
    more = f" or {len(missing) - ENOUGH_NAMES} more of its names" * (len(missing) > ENOUGH_NAMES)
    reason = f"the description seems to be of another change: no changed file has {named}{more}"
    return contradicted(reason, whole_files(diff.changes))


def _is_bookkeeping(change: Change) -> bool:
    return (
        paths.is_release_notes(change.path)
        or paths.is_tracker(change.path)
        or paths.is_lock(change.path)
        or _is_bump(change)
    )


def _is_bump(change: Change) -> bool:
    """Only numbers differ, on lines that set the project's own version."""
    old, new = (list(lines.values()) for lines in (change.removed, change.added))
    is_version_file = bool(
        re.match(r"(?i)_*(?:version|build_number)", posixpath.basename(change.path))
    )
    return (
        bool(new)
        and [NUMBER.sub("", line) for line in old] == [NUMBER.sub("", line) for line in new]
        and (is_version_file or all(re.match(r"(?i)\W*_*version_*\W*[:=]", line) for line in new))
    )


def _is_met(claim: Claim, diff: Diff) -> bool:
    """Whether it names a file of the diff, or a package that a lock file may have mended."""
    only_locks = all(paths.is_lock(path) for path in diff.by_path)
    return only_locks or any(paths.matching(name.text, diff.by_path) for name in claim.names)


def _missing(names: Sequence[Name], lines: str, work: list[Change], diff: Diff) -> list[Name]:
    """A function's name need not be on the lines that change it, so whole files are searched."""
    missing = [name for name in names if _word(name) not in lines]
    if not missing or len(missing) < MIN_SHARE_OF_NAMES * len(names):
        return []
    diff.new.load(change.path for change in work)
    files = folded(" ".join(diff.new.text(change.path) for change in work if not change.binary))
    missing = [name for name in missing if _word(name) not in files]
    return missing if len(missing) >= MIN_SHARE_OF_NAMES * len(names) else []


def _word(name: Name) -> str:
    stem = posixpath.basename(name.text).lstrip(".").partition(".")[0]
    return folded(stem if name.is_path else key(name))
