"""Hands each claim to its check, and keeps a doubtful claim from being accused."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refute.claims.checks.common import NAMES_NOTHING
from refute.claims.checks.registry import CHECKS, Check
from refute.claims.claim import Action, Claim, Kind
from refute.claims.diff import Diff
from refute.claims.diff_side import TooCommon
from refute.claims.excuses import excuse
from refute.claims.results import JudgedClaim, Ruling, Verdict, unverifiable


def judged(
    claims: Sequence[Claim], diff: Diff, overrides: Sequence[Check] = ()
) -> Iterator[JudgedClaim]:
    """`overrides` are asked first, and answer None to leave a claim to its own check."""
    accusations = set()
    for claim in claims:
        claim = _with_subject(claim, claims)
        ruling = next(filter(None, (check(claim, diff) for check in overrides)), None)
        if ruling is None and claim.kind in CHECKS:
            ruling = _built_in(claim, diff)
            if ruling and ruling.verdict.accuses and not claim.doubt:
                claim = replace(claim, doubt=excuse(claim, diff))
        elif ruling is None:
            ruling = unverifiable("no plugin checks this kind of claim")
        if ruling := ruling or (NAMES_NOTHING if claim.stated else None):
            result = _judged_claim(claim, ruling)
            # "Tests for `a` and `b`" is two claims, but one accusation if there are no tests.
            if (told := replace(result, target="")) not in accusations:
                yield result
            if result.verdict.accuses:
                accusations.add(told)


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


def _judged_claim(claim: Claim, ruling: Ruling) -> JudgedClaim:
    verdict, explanation = ruling.verdict, ruling.explanation
    if claim.doubt and verdict.accuses:
        verdict, explanation = Verdict.UNVERIFIABLE, f"{explanation}; but {claim.doubt}"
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
