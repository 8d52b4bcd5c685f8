"""Hands each claim to its check, and keeps a doubtful claim from being accused."""

from collections.abc import Sequence
from dataclasses import replace

from refute.claims.checks.common import NAMES_NOTHING
from refute.claims.checks.registry import CHECKS, Check
from refute.claims.claim import Action, Claim, Kind
from refute.claims.confirmations import remaining_doubt
from refute.claims.diff import Diff
from refute.claims.diff_side import TooCommon
from refute.claims.excuses import excuse
from refute.claims.results import JudgedClaim, Ruling, Verdict, unverifiable

EMPTY_DIFF = unverifiable("not checked: the diff is empty")


def judged(
    claims: Sequence[Claim], diff: Diff, overrides: Sequence[Check] = ()
) -> list[JudgedClaim]:
    """`overrides` are asked first, and answer None to leave a claim to its own check."""
    claims = [_with_subject(claim, claims) for claim in claims]
    rulings = [(c, ruling) for c in claims if (ruling := _ruling(c, diff, overrides))]
    whole = next((claim for claim in claims if claim.kind == Kind.SUMMARY), Claim(Kind.SUMMARY))
    results: list[JudgedClaim] = []
    # What is implied comes last, since it is reported only if it adds an accusation.
    for claim, ruling in sorted(rulings, key=lambda pair: pair[0].is_implied):
        doubt = ""
        if ruling.verdict.accuses:
            doubt = remaining_doubt(claim, ruling, rulings, whole, diff)
            if not doubt and claim.kind in CHECKS and not ruling.external:
                doubt = excuse(claim, diff, whole.text)
        result = _judged_claim(claim, ruling, doubt)
        accusations = [each for each in results if each.verdict.accuses]
        if claim.is_implied:
            is_told = any(
                each.explanation == result.explanation or "" != each.target == result.target
                for each in accusations
            )
            is_new = result.verdict.accuses and not is_told
        else:
            # "Tests for `a` and `b`" is two claims, but one accusation if there are no tests.
            is_new = all(replace(each, target=result.target) != result for each in accusations)
        if is_new:
            results.append(result)
    return sorted(results, key=lambda result: result.span)


def _ruling(claim: Claim, diff: Diff, overrides: Sequence[Check]) -> Ruling | None:
    if not diff.changes and claim.kind != Kind.TESTS_PASS:
        return EMPTY_DIFF
    for check in () if claim.is_implied else overrides:
        if ruling := check(claim, diff):
            return replace(ruling, external=True)
    if claim.kind not in CHECKS:
        return unverifiable("no plugin checks this kind of claim")
    return _built_in(claim, diff) or (NAMES_NOTHING if claim.stated else None)


def _built_in(claim: Claim, diff: Diff) -> Ruling | None:
    try:
        return CHECKS[claim.kind](claim, diff)
    except TooCommon as common:
        return unverifiable(f"`{common}` is in too many files to follow")


def _with_subject(claim: Claim, claims: Sequence[Claim]) -> Claim:
    """In "renamed `a` to `b` and updated all callers", the callers are those of `a`."""
    if claim.kind != Kind.CALL_SITES:
        return claim
    renames = [other for other in claims if other.kind == Kind.RENAME]
    if name := claim.target:
        meant = [r for r in renames if name.last in (n.last for n in (r.target, r.to) if n)]
    else:
        meant = [other for other in renames if other.span.line == claim.span.line]
    if len(meant) != 1:
        return claim
    action = claim.action if claim.action is Action.REMOVE else Action.RENAME
    return replace(claim, action=action, target=meant[0].target, to=meant[0].to)


def _judged_claim(claim: Claim, ruling: Ruling, doubt: str) -> JudgedClaim:
    verdict, explanation = ruling.verdict, ruling.explanation
    if doubt:
        verdict, explanation = Verdict.UNVERIFIABLE, f"{explanation}; but {doubt}"
    target = claim.target.text if claim.target else ""
    return JudgedClaim(
        str(claim.kind),
        claim.text,
        claim.span,
        target,
        claim.detail,
        verdict,
        explanation,
        ruling.evidence,
    )
