"""The description as a whole is said to be about this diff."""

import math
import posixpath
import re
from itertools import pairwise
from operator import attrgetter

from refute.claims import paths
from refute.claims.checks.common import key
from refute.claims.claim import Claim
from refute.claims.diff import Diff, folded, whole_files
from refute.claims.prose.ambiguity import BUMP
from refute.claims.prose.clauses import CONVENTIONAL
from refute.claims.prose.lexicon import WORD, stems
from refute.claims.results import Ruling, contradicted
from refute.project.git import Change

ENOUGH_WORDS, ENOUGH_NAMES = 8, 3
# With more of the title's words in the diff, what the body names may be a cause or an effect.
MAX_OF_TITLE = 0.67
# This and the weights in `_unrelated` come of a logistic regression on 2,900 real messages, each
# with its own diff and with that of the commit before.
MIN_DISTANCE = 7.25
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
    if diff.moves_a_submodule or STANDS_FOR_OTHERS.search(claim.text) or BUMP.search(claim.text):
        return None
    work = [change for change in diff.changes if not _is_bookkeeping(change)]
    reason = _unrelated(claim, work, diff) if work else _lacks_work(claim, diff)
    return contradicted(reason, whole_files(diff.changes)) if reason else None


def _lacks_work(claim: Claim, diff: Diff) -> str:
    is_long = len(stems(claim.body)) >= ENOUGH_WORDS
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
    """Weighs what only one of the two has against what they share."""
    added, removed = (
        " ".join(line for change in work for line in lines(change).values())
        for lines in (attrgetter("added"), attrgetter("removed"))
    )
    places = folded(" ".join((*diff.by_path, *diff.removed.by_path)))
    lines = f"{places} {folded(added)} {folded(removed)}"
    title = stems(re.sub(r"^\w+(?=[(!:])", "", claim.text))
    words = title | stems(claim.body)
    shared = {word for word in words if word in lines}
    if not claim.body or len(words) < ENOUGH_WORDS:
        return ""
    if len(title & shared) > MAX_OF_TITLE * len(title) or _says_where(claim.text, work):
        return ""
    # A function's name need not be on the lines that change it.
    texts = [change.path for change in work if not change.binary]
    diff.new.load(texts)
    code = lines + folded(" ".join(map(diff.new.text, texts)))
    missing = [name for name in claim.names if not name.file_name and folded(key(name)) not in code]
    files = [folded(name.file_name) in places for name in claim.names if name.file_name]
    pairs = _pairs(f"{claim.text} {claim.body}")
    shared_pairs = pairs & _pairs(f"{added} {removed}")
    new_words = stems(added) - stems(removed)
    file_words = filter(None, (stems(posixpath.basename(c.path).partition(".")[0]) for c in work))
    weighed = (
        (0.7, len(words - shared)),
        (-0.7, sum(word in places for word in title)),
        (0.6, len(pairs - shared_pairs)),
        (-1.5, len(shared_pairs)),
        (1.8, len(missing)),
        (1.4, files.count(False)),
        (-1.4, files.count(True)),
        (1.15, len(new_words - words)),
        (-1.15, len(new_words & words)),
        (0.5, sum(map(words.isdisjoint, file_words))),
    )
    if sum(weight * math.log1p(count) for weight, count in weighed) < MIN_DISTANCE:
        return ""
    reason = f"the diff has {len(shared)} of its {len(words)} words"
    if missing:
        reason += f", and no changed file has {', '.join(map(str, missing[:ENOUGH_NAMES]))}"
    return f"the description seems to be of another change: {reason}"


def _pairs(text: str) -> set[tuple[str, str]]:
    """Words that follow each other, as in "retry limit" and `retry_limit`."""
    return set(pairwise(word.lower()[:4] for word in WORD.findall(text) if len(word) > 2))


def _says_where(title: str, work: list[Change]) -> bool:
    """As `docs:` and `fix(cart):` do, if the whole change is there."""
    label = re.match(r"(\w+)(?:\((.+?)\))?!?:", title.lower())
    if label is None:
        return False
    if {"doc", "docs"} & {*label.groups()} and all(paths.is_docs(each.path) for each in work):
        return True
    return bool(label[2]) and all(label[2] in each.path.lower() for each in work)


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
