"""Tells from the diff that an ambiguous sentence does report this change, and may be accused."""

import re
from collections.abc import Sequence

from refute.claims import paths
from refute.claims.changed_tests import test_lines
from refute.claims.checks.files import changes_to
from refute.claims.claim import Action, Claim, Kind, Name
from refute.claims.diff import Diff, folded
from refute.claims.prose import ambiguity
from refute.claims.prose.lexicon import stems
from refute.claims.results import Ruling, Verdict

Rulings = Sequence[tuple[Claim, Ruling]]
# So many claims, with none borne out, are no accident of wording.
SEVERAL = 3
# A file that has more of a sentence's words than this may be what the sentence describes.
MAX_OF_WORDS = 0.75
IN_PASSING = "it is only named in passing, and other claims hold"
OF_TESTS = re.compile(r"(?i)tests?[(:]")
OF_A_LIST = {ambiguity.A_POINTER, ambiguity.AT_RUN_TIME}


def remaining_doubt(
    claim: Claim, ruling: Ruling, rulings: Rulings, whole: Claim, diff: Diff
) -> str:
    """The doubt that still keeps an accusation from being made; empty if there is none."""
    if ruling.broken:
        return ""
    doubts = [doubt for doubt in (claim.doubt, claim.context_doubt) if doubt]
    left = next((d for d in doubts if not _is_settled(d, claim, ruling, rulings, diff)), "")
    if claim.in_passing and any(each.verdict is Verdict.CORROBORATED for _, each in rulings):
        return IN_PASSING
    name = claim.target if claim.kind == Kind.FILE_TOUCHED else None
    if name is None or not name.file_name or changes_to(name, diff):
        return left
    # A change of tests lists the files that it tests.
    is_of_tests = OF_TESTS.match(whole.text) or all(map(paths.is_test, diff.by_path))
    is_pointer = claim.indirect or ambiguity.A_POINTER in doubts
    if is_of_tests and is_pointer and not paths.is_test(name.text):
        return ambiguity.A_POINTER
    is_untested = ruling.total and paths.is_test(name.text) and not test_lines(diff)
    if not (doubts or claim.indirect) or is_untested or _is_hopeless(claim, rulings):
        return left
    changed, missing = _named_files(whole, diff)
    # A message that names several files which did not change names files for other reasons.
    if any(not (each.endswith(name.text) or name.text.endswith(each)) for each in missing):
        return left or ambiguity.A_POINTER
    if not {*doubts} <= OF_A_LIST:
        return left
    # One that names only files which did change lists its changes.
    if changed and (paths.is_source(name.text) or claim.listed):
        return left if is_of_tests else ""
    return "" if left and _is_news(claim, name, diff) else left


def _is_settled(doubt: str, claim: Claim, ruling: Ruling, rulings: Rulings, diff: Diff) -> bool:
    if doubt == ambiguity.REWORKED:
        # A later step may rewrite or rename the tests of an earlier one, but some are left.
        is_tests = claim.kind == Kind.TESTS_EXIST or claim.topic == "tests"
        is_tests |= any(paths.is_test(name.text) for name in claim.files)
        return ruling.total and is_tests and not test_lines(diff)
    if doubt == ambiguity.SQUASHED:
        # A step that was merged before has still left what it added.
        return ruling.total and claim.action not in (Action.CHANGE, Action.FIX)
    return doubt in ambiguity.OF_WORDING and (ruling.total or _is_hopeless(claim, rulings))


def _is_hopeless(claim: Claim, rulings: Rulings) -> bool:
    stated = [(c, r.verdict) for c, r in rulings if c.target and not c.is_implied]
    failing = {other.target for other, verdict in stated if verdict.accuses}
    is_any_true = any(verdict is Verdict.CORROBORATED for _, verdict in stated)
    return len(failing) >= SEVERAL and not (is_any_true or claim.is_implied)


def _named_files(whole: Claim, diff: Diff) -> tuple[set[str], set[str]]:
    """The files of the project that the description names: those that changed, and the others."""
    named = {name.text: name.file_name for name in whole.names if name.file_name}
    changed = {path for path in named if changes_to(Name(named[path]), diff)}
    own = {p for p in named if diff.new.named(named[p]) or paths.is_source(p) or paths.is_docs(p)}
    return changed, own - changed


def _is_news(claim: Claim, name: Name, diff: Diff) -> bool:
    """Whether it says what the file does not, and no changed line refers to the file."""
    homes = paths.matching(name.text, diff.new.files)
    if not homes or diff.mentions_in_lines(name.file_name):
        return False
    diff.new.load(homes)
    text = folded(" ".join(map(diff.new.text, homes)))
    words = stems(claim.body.replace(name.text, ""))
    found = sum(word in text for word in words)
    return len(words) >= SEVERAL and found <= MAX_OF_WORDS * len(words)
