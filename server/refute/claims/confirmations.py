"""Tells from the diff that an ambiguous sentence does report this change, and may be accused."""

from collections.abc import Sequence

from refute.claims import paths
from refute.claims.changed_tests import test_lines
from refute.claims.claim import Action, Claim, Kind
from refute.claims.diff import Diff
from refute.claims.prose import ambiguity
from refute.claims.results import Ruling, Verdict

Rulings = Sequence[tuple[Claim, Ruling]]
# So many claims, with none borne out, are no accident of wording.
SEVERAL = 3


def remaining_doubt(claim: Claim, ruling: Ruling, rulings: Rulings, diff: Diff) -> str:
    """The doubt that still keeps an accusation from being made; empty if there is none."""
    doubts = () if ruling.broken else filter(None, (claim.doubt, claim.context_doubt))
    return next((d for d in doubts if not _is_settled(d, claim, ruling, rulings, diff)), "")


def _is_settled(doubt: str, claim: Claim, ruling: Ruling, rulings: Rulings, diff: Diff) -> bool:
    if doubt == ambiguity.REWORKED:
        # A later step may rewrite or rename the tests of an earlier one, but some are left.
        is_tests = claim.kind == Kind.TESTS_EXIST or claim.topic == "tests"
        is_tests |= any(paths.is_test(name.text) for name in claim.files)
        return ruling.total and is_tests and not test_lines(diff)
    if doubt not in ambiguity.OF_WORDING:
        return False
    if doubt == ambiguity.SQUASHED:
        # A step that was merged before has still left what it added.
        return ruling.total and claim.action not in (Action.CHANGE, Action.FIX)
    if ruling.total:
        return True
    if doubt == ambiguity.A_POINTER and all(map(paths.is_test, diff.by_path)):
        return False  # The files may be those that are tested.
    stated = [(c, r.verdict) for c, r in rulings if c.target and not c.is_implied]
    failing = {other.target for other, verdict in stated if verdict.accuses}
    is_hopeless = len(failing) >= SEVERAL and all(v is not Verdict.CORROBORATED for _, v in stated)
    if is_hopeless and not claim.is_implied:
        return True
    if claim.kind != Kind.FILE_TOUCHED or claim.target is None or doubt == ambiguity.IN_AN_ESSAY:
        return False
    if doubt == ambiguity.A_POINTER and paths.is_docs(claim.target.text):
        return False  # Older pages are listed beside the new ones, for the reader.
    is_edited = paths.is_source(claim.target.text) and claim.text != claim.target.text
    if doubt == ambiguity.AT_RUN_TIME and is_edited:
        return True  # Running code seldom edits source.
    # If most of the files that a message names are in the diff, it names those that changed.
    named = {name.text for other, _ in rulings for name in other.files if name.is_path}
    changed = sum(bool(paths.matching(name, diff.by_path)) for name in named)
    return changed * 2 > len(named) or (changed * 2 == len(named) and not claim.is_implied)
