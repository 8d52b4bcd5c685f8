"""The description as a whole is said to be about this diff."""

import posixpath
import re
from collections.abc import Collection, Iterable

from refute.claims import paths
from refute.claims.checks.common import key
from refute.claims.claim import Claim, Name
from refute.claims.diff import Diff, folded, whole_files
from refute.claims.prose.clauses import CONVENTIONAL
from refute.claims.prose.lexicon import COMMON_WORDS, WORD
from refute.claims.results import Ruling, contradicted
from refute.project.git import Change

# Words are cut so that "cached" meets "caching". The short ones are in any text by chance.
STEM, MIN_LENGTH = 5, 4
ENOUGH_WORDS, ENOUGH_NAMES, ENOUGH_DIFFERING = 8, 3, 4
NEARBY_LINES = 20
# A description and a diff that share no more than this are of different changes.
MAX_OF_WORDS, MAX_OF_DIFF = 0.35, 0.2
CHANGES_CODE = frozenset({"feat", "feature", "fix", "bugfix", "perf", "refactor"})
# Such a change is told by its effects, which lie in other commits or other projects.
STANDS_FOR_OTHERS = re.compile(r"(?i)\b(?:releas|bump|upgrad|downgrad|revert|deps?\b)")
BOOKKEEPING = re.compile(
    r"(?i)\b(?:(?:version|change ?log|dependenc|track|merg|lock)\w*"
    r"|pin(?:s|ned)?|issues?|tasks?|beads?|sync|backlog)\b"
)
NUMBER = re.compile(r"\d+")


def is_about_the_diff(claim: Claim, diff: Diff) -> Ruling | None:
    """It rules only against: a description that fits says nothing more than its claims."""
    if diff.moves_a_submodule or STANDS_FOR_OTHERS.search(claim.text):
        return None
    work = [change for change in diff.changes if not _is_bookkeeping(change)]
    reason = _unrelated(claim, work, diff) if work else _lacks_work(claim, diff)
    return contradicted(reason, whole_files(diff.changes)) if reason else None


def _lacks_work(claim: Claim, diff: Diff) -> str:
    is_long = len(_telling(claim.body)) >= ENOUGH_WORDS
    kind = CONVENTIONAL.match(claim.text)
    if kind and kind[1].lower() in CHANGES_CODE:
        # "fix: typo" may well be about the release notes.
        is_work = is_long or not all(map(paths.is_release_notes, diff.by_path))
    else:
        is_work = len(claim.names) >= ENOUGH_NAMES or bool(_unrelated(claim, diff.changes, diff))
    # A lock file may mend a fault.
    is_met = all(map(paths.is_lock, diff.by_path)) or any(
        paths.matching(name.text, diff.by_path) for name in claim.names
    )
    if not is_work or is_met or BOOKKEEPING.search(claim.text):
        return ""
    return "the diff changes only version numbers, release notes and records"


def _unrelated(claim: Claim, work: list[Change], diff: Diff) -> str:
    changed = [line for each in work for line in (*each.added.values(), *each.removed.values())]
    lines = folded(" ".join((*diff.by_path, *diff.removed.by_path, *changed)))
    title = _telling(re.sub(r"^\w+(?=[(!:])", "", claim.text))
    fit = _share(title, lines)
    # If the title fits, what the body names may be the cause of the change, or its effects.
    if not (changed and claim.body and title) or fit >= 0.5:
        return ""
    diff.new.load(change.path for change in work)
    texts = [change for change in work if not change.binary]
    met = [name for name in claim.names if _word(name) in lines]
    if len(met) < 2:
        # A function's name need not be on the lines that change it.
        files = lines + folded(" ".join(diff.new.text(change.path) for change in texts))
        missing = [name for name in claim.names if _word(name) not in files]
        if len(missing) >= max(ENOUGH_NAMES, 0.75 * len(claim.names)):
            named = ", ".join(map(str, missing[:ENOUGH_NAMES]))
            return f"the description seems to be of another change: no changed file has {named}"
    words = title | _telling(claim.body)
    if fit or met or len(words) < ENOUGH_WORDS or len(texts) < len(work):
        return ""
    nearby = lines + folded(" ".join(line for change in work for line in _nearby(change, diff)))
    differing = {
        stem
        for each in work
        for stem in _stems(each.added.values()) ^ _stems(each.removed.values())
    }
    # A change of numbers or signs alone has no words to share.
    is_wordy = sum(map(str.isalpha, differing)) >= ENOUGH_DIFFERING
    told = _share(differing, _stems([claim.text, claim.body]))
    if not is_wordy or told > MAX_OF_DIFF or _share(words, nearby) > MAX_OF_WORDS:
        return ""
    return "the description seems to be of another change: it has few words in common with the diff"


def _stems(texts: Iterable[str]) -> set[str]:
    words = {word.lower() for text in texts for word in WORD.findall(text)} - COMMON_WORDS
    return {word[:STEM] for word in words if len(word) > 2 or word.isdigit()}


def _telling(text: str) -> set[str]:
    return {stem for stem in _stems([text]) if len(stem) >= MIN_LENGTH and not stem.isdigit()}


def _share(stems: set[str], within: Collection[str]) -> float:
    return sum(stem in within for stem in stems) / max(len(stems), 1)


def _nearby(change: Change, diff: Diff) -> list[str]:
    reach = range(-NEARBY_LINES, NEARBY_LINES + 1)
    near = {line + step for line in (*change.added, *change.gaps) for step in reach}
    return [text for line, text in enumerate(diff.new.lines(change.path), 1) if line in near]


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


def _word(name: Name) -> str:
    stem = posixpath.basename(name.text).lstrip(".").partition(".")[0]
    return folded(stem if name.is_path else key(name))
