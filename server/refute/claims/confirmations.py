"""Tells from the diff that an ambiguous sentence does report this change, and may be accused."""

from collections.abc import Sequence

from refute.claims import paths
from refute.claims.claim import Action, Claim, Kind, Sort
from refute.claims.diff import Diff
from refute.claims.prose.ambiguity import A_POINTER, AT_RUN_TIME, SQUASHED
from refute.claims.results import Ruling, Verdict

# So many claims, with none borne out, are no accident of wording.
SEVERAL = 3


def remaining_doubt(
    claim: Claim, ruling: Ruling, rulings: Sequence[tuple[Claim, Ruling]], diff: Diff
) -> str:
    """The doubt that still keeps an accusation from being made; empty if there is none."""
    if ruling.broken:
        return ""
    if claim.doubt and not _is_settled(claim, rulings, diff):
        return claim.doubt
    # A later step may rewrite or rename the tests of an earlier one, but some are left.
    is_tests = claim.kind == Kind.TESTS_EXIST or (claim.kind, claim.topic) == (Kind.COUNT, "tests")
    is_tests |= claim.kind == Kind.FILE_TOUCHED and any(paths.is_test(n.text) for n in claim.files)
    lacks_tests = claim.action is Action.ADD and not any(map(paths.is_test, diff.by_path))
    is_total = claim.context_doubt == SQUASHED and is_tests and lacks_tests
    return "" if is_total else claim.context_doubt


def _is_settled(claim: Claim, rulings: Sequence[tuple[Claim, Ruling]], diff: Diff) -> bool:
    name = claim.target
    if name is None or claim.doubt not in (A_POINTER, AT_RUN_TIME):
        return False
    stated = [
        (other, ruling.verdict)
        for other, ruling in rulings
        if other.target and not other.is_implied
    ]
    failing = {other.target for other, verdict in stated if verdict.accuses}
    if len(failing) >= SEVERAL and all(v is not Verdict.CORROBORATED for _, v in stated):
        return True
    if claim.kind == Kind.NEW_SYMBOL:
        # Running code adds keys and options, but no functions.
        return name.sort is Sort.DEFINITION or f"{name.text}()" in claim.text
    if claim.kind != Kind.FILE_TOUCHED:
        return False
    if paths.is_source(name.text) and not paths.matching(name.text, diff.new.files):
        return claim.doubt == A_POINTER  # There is nothing to point to.
    # If most files of a list are in the diff, it is a list of changes.
    held = [
        ruling.verdict is Verdict.CORROBORATED
        for other, ruling in rulings
        if other.kind == Kind.FILE_TOUCHED and other.listed_under == claim.listed_under
    ]
    return claim.listed_under is not None and sum(held) * 2 > len(held)
