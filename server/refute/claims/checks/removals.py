"""Code is said to have been removed, or moved."""

import posixpath

from refute.claims import paths
from refute.claims.checks import files
from refute.claims.checks.common import (
    NAMES_NOTHING,
    defined,
    is_symbol,
    key,
    may_be_derived,
    meant,
    says,
    spelled,
    still_used,
)
from refute.claims.claim import Action, Claim, Name, Sort
from refute.claims.code.outline import Definition, Role
from refute.claims.diff import Diff
from refute.claims.results import Ruling, contradicted, corroborated, pants_on_fire, unverifiable
from refute.claims.uses import leftovers

DEFINITION_NOUNS = "function|func|method|class|helper|constant|struct|definition"


def removed(claim: Claim, diff: Diff) -> Ruling | None:
    name = claim.target
    if name is None:
        return NAMES_NOTHING
    if not (name.is_identifier or name.is_flag):
        lines = diff.removed.code(diff.removed.resembling(name.text)) if name.marked else []
        is_gone = lines and not diff.added.resembling(name.text)
        return corroborated(f"the diff removes {name}", lines) if is_gone else None
    is_definition = name.sort not in (Sort.OTHER, Sort.PARAMETER) and name.is_identifier
    if is_definition and (lost := meant(diff.lost(name.last), name, claim.place)):
        return _gone(claim, name, lost, diff)
    if (
        name.sort is Sort.PARAMETER
        and claim.place
        and (ruling := _parameter(name, claim.place, diff))
    ):
        return ruling
    if name.plain and not says(claim, DEFINITION_NOUNS) and not claim.emphatic:
        return None
    if not (spelled(diff.removed, name) or is_symbol(name, diff)):
        return None
    if diff.removed.resembling(key(name)):
        return _thinned(claim, name, diff)
    if diff.mentions(key(name)) or may_be_derived(name, diff.removed) or claim.qualified:
        return unverifiable(f"no removed line has {name}")
    present = diff.new.cite(defined(diff.new, name, claim.place))
    sources = diff.new.containing(key(name))
    if present := present or diff.added.code(diff.new.search(key(name), sources)):
        return pants_on_fire(f"{name} is still there: no removed line has it", present)
    # Unless it is quoted as code, a name that never was may only be short for one that went.
    rule = contradicted if name.marked else unverifiable
    return rule(f"no removed line has {name}, which was not in the code before either")


def _gone(claim: Claim, name: Name, lost: list[Definition], diff: Diff) -> Ruling:
    left = leftovers(diff, lost)
    if left.broken:
        rule = pants_on_fire if claim.emphatic else contradicted
        return rule(f"the definition is gone, but {still_used(name, left.broken)}", left.broken)
    if moved_to := diff.gained(name.last):
        return unverifiable(f"{name} is now defined elsewhere", diff.new.cite(moved_to))
    if left.unknown:
        return unverifiable(f"{name} is gone, but these may still use it", left.unknown)
    return corroborated(f"{lost[0].title} is gone", diff.old.cite(lost))


def _thinned(claim: Claim, name: Name, diff: Diff) -> Ruling:
    """Removed lines have the name, and no definition of it is gone."""
    lines = spelled(diff.removed, name)
    present = defined(diff.new, name, claim.place)
    is_whole = says(claim, DEFINITION_NOUNS) and name.sort is Sort.DEFINITION
    if present and is_whole and not (claim.qualified or claim.place or diff.lost(name.last)):
        return contradicted(f"{name} is still defined", diff.new.cite(present))
    if name.is_flag and not (lines or claim.qualified or claim.place):
        shipped = filter(paths.is_shipped, diff.new.containing(name.text))
        declared = [e for e in diff.new.search(name.text, shipped) if _declares_flag(e.text)]
        if declared and diff.production:
            return pants_on_fire(f"{name} is still declared", declared)
    fewer = len(lines) > len(spelled(diff.added, name))
    if fewer and (claim.place or name.sort is Sort.OTHER or not present):
        return corroborated(f"the diff removes code with {name}", lines)
    return unverifiable(
        f"removed lines have {name}, but so does the head", diff.new.cite(present) or lines
    )


def _declares_flag(line: str) -> bool:
    return any(call in line for call in ("add_argument(", "option(", "Option("))


def _parameter(name: Name, place: Name, diff: Diff) -> Ruling | None:
    def having(found: list[Definition]) -> list[Definition]:
        return [d for d in found if any(p.name == name.last for p in d.parameters or ())]

    before, now = having(defined(diff.old, place)), having(defined(diff.new, place))
    if len(now) < len(before):
        return corroborated(f"{place} no longer takes {name}", diff.old.cite(before))
    # It may have been removed from a call of the function.
    calls = len(spelled(diff.removed, name)) > len(spelled(diff.added, name))
    if now and not calls:
        return pants_on_fire(f"{place} still takes {name}", diff.new.cite(now))
    return unverifiable(f"{place} still takes {name}", diff.new.cite(now)) if now else None


def moved(claim: Claim, diff: Diff) -> Ruling | None:
    name, to = claim.target, claim.to
    if name is None or to is None:
        return NAMES_NOTHING
    if name.is_path or name.sort is Sort.FILE:
        return files.moved(name, to, diff)
    before = defined(diff.old, name, claim.origin) or defined(diff.old, name)
    if not before or not (is_symbol(name, diff) or diff.lost(name.last)):
        return None
    destination = Name(to.text, marked=True)
    arrived = meant(diff.gained(name.last), Name(name.last), destination)
    lost = diff.lost(name.last)
    if arrived and lost:
        if broken := leftovers(diff, lost).broken:
            return contradicted(f"{name} has moved, but is still sought in its old place", broken)
        return corroborated(f"{name} has moved to {to}", diff.new.cite(arrived))
    renamed = {change.path for change in diff.changes if change.status == "renamed"}
    if carried := [d for d in defined(diff.new, name, destination) if d.path in renamed]:
        return corroborated(f"{name} has moved to {to} with its file", diff.new.cite(carried))
    stayed = [d for d in defined(diff.new, name) if any(d.path == b.path for b in before)]
    is_untouched = stayed and not any(diff.touches(d.path, d.lines) for d in stayed)
    if arrived and is_untouched and len(before) == 1 and claim.action is Action.MOVE:
        return contradicted(
            f"{name} was copied: it is still in its old place", diff.new.cite(stayed)
        )
    is_file = to.is_path or (to.sort is Sort.FILE and paths.matching(to.text, diff.new.files))
    if arrived or not is_file or all(d.role is Role.VALUE and d.owner for d in before):
        return unverifiable(
            f"it is not clear that {name} has moved to {to}", diff.new.cite(arrived)
        )
    # A path that git does not know may go through a package's name or an alias.
    is_known = paths.matching(to.text, diff.new.files)
    there = paths.matching(to.text if is_known else posixpath.basename(to.text), diff.by_path)
    if any(line.path in there for line in diff.added.resembling(name.last)):
        return unverifiable(f"{to} has {name}, but it is not clear that it has moved there")
    if "." not in to.text and not is_known:
        return None
    if elsewhere := diff.gained(name.last):
        return contradicted(f"{name} has moved, but not to {to}", diff.new.cite(elsewhere))
    if lost and diff.added.where(within=there):
        return unverifiable(
            f"{name} is gone, and may be in {to} by another name", diff.old.cite(lost)
        )
    return pants_on_fire(
        f"{name} did not arrive in {to}", diff.new.cite(stayed) or diff.old.cite(lost)
    )
