"""Hands each claim to its check, and keeps a doubtful claim from being accused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refute.claims import paths
from refute.claims.checks import CHECKS, Check
from refute.claims.checks.common import NAMES_NOTHING
from refute.claims.claim import Action, Claim, Kind
from refute.claims.diff import Diff
from refute.claims.results import JudgedClaim, Ruling, Verdict, unverifiable
from refute.claims.side import TooCommon

SETTINGS_PLACE = re.compile(
    r"\b(?:to|in|from) (?:the )?`?([\w~./-]*\.(?:json|ya?ml|toml|ini|env))\b"
)


def judged(
    claims: Sequence[Claim], diff: Diff, overrides: Sequence[Check] = ()
) -> Iterator[JudgedClaim]:
    """`overrides` are asked first, and answer None to leave a claim to its own check."""
    for claim in claims:
        claim = _with_subject(claim, claims)
        checks = [*overrides, *filter(None, [CHECKS.get(claim.kind)])]
        try:
            ruling = next(filter(None, (check(claim, diff) for check in checks)), None)
        except TooCommon as common:
            ruling = unverifiable(f"`{common}` is in too many files to follow")
        if ruling and ruling.verdict.accuses and (place := _untracked_place(claim, diff)):
            claim = replace(claim, doubt=f"git does not track `{place}`")
        if ruling is None and claim.kind not in CHECKS:
            ruling = unverifiable("no plugin checks this kind of claim")
        if ruling := ruling or (NAMES_NOTHING if claim.stated else None):
            yield _judged_claim(claim, ruling)


def _untracked_place(claim: Claim, diff: Diff) -> str:
    """A file of local settings that the work is said to be in, and that no diff would show."""
    known = [*diff.old.files, *diff.new.files]
    named = SETTINGS_PLACE.findall(claim.text)
    return next((name for name in named if not paths.matching(name, known)), "")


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
