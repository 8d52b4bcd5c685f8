"""Something is said to have been renamed."""

from refute.claims import paths
from refute.claims.checks import files
from refute.claims.checks.callers import new_signatures
from refute.claims.checks.common import (
    NAMES_NOTHING,
    defined,
    is_symbol,
    key,
    may_be_derived,
    meant,
    spelled,
    still_used,
)
from refute.claims.claim import Claim, Name, Sort
from refute.claims.diff import Diff
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    unverifiable,
)
from refute.claims.uses import dangling, impossible_calls, leftovers


def renamed(claim: Claim, diff: Diff) -> Ruling | None:
    old, new = claim.target, claim.to
    if old is None or new is None:
        return NAMES_NOTHING
    if Sort.FILE in (old.sort, new.sort) or old.is_path or new.is_path:
        return files.moved(old, new, diff)
    lost = diff.lost(old.last) if old.is_identifier else []
    gained = diff.gained(new.last) if new.is_identifier else []
    if lost and gained:
        lost = meant(lost, old, claim.place) or lost
        left = leftovers(diff, lost)
        if left.broken:
            return contradicted(still_used(old, left.broken), left.broken)
        if left.unknown:
            return unverifiable(f"{new} is defined, but these may still use {old}", left.unknown)
        return corroborated(f"{old} is now {new}", diff.new.cite(gained))
    went, came = spelled(diff.removed, old), spelled(diff.added, new)
    if went and came:
        return _respelled(old, new, came, diff)
    if not (is_symbol(old, diff) and (is_symbol(new, diff) or new.is_identifier)):
        return unverifiable(f"the diff does not show {old} becoming {new}") if old.marked else None
    present = defined(diff.new, old, claim.place)
    if gained and present and not diff.removed.resembling(key(old)):
        return contradicted(
            f"{new} is new, but {old} is still there as it was", diff.new.cite(present)
        )
    in_code = diff.added.code(diff.added.resembling(key(new)))
    only_told = diff.mentions(key(new)) and not (present and diff.production)
    if (
        in_code
        or only_told
        or may_be_derived(new, diff.added)
        or paths.matching(key(new), diff.by_path)
    ):
        return unverifiable(f"the diff does not show {old} becoming {new}", came)
    if new.is_identifier and diff.new.definitions(new.last) and lost:
        return unverifiable(f"{old} is gone, and {new} was there before", diff.old.cite(lost))
    evidence = diff.new.cite(present) or diff.old.cite(lost)
    return pants_on_fire(f"no added code has {new}", evidence)


def _respelled(old: Name, new: Name, came: list[Evidence], diff: Diff) -> Ruling:
    """Removed code has the old name and added code the new, but not as a definition's name."""
    if not diff.new.definitions(new.last) and (broken := dangling(diff, new.last)):
        return pants_on_fire(f"{new} is used, but nothing defines it", broken)
    for before, after in new_signatures(diff):
        had, has = ({p.name for p in each.parameters or ()} for each in (before, after))
        if old.last in had - has and (calls := impossible_calls(diff, after)):
            return contradicted(f"a call no longer fits: {calls[0][1]}", (e for e, _ in calls))
    if broken := leftovers(diff, diff.lost(old.last)).broken if old.is_identifier else []:
        return contradicted(still_used(old, broken), broken)
    return corroborated(f"the diff replaces {old} with {new}", came)
