"""The callers of what was renamed, removed or given other parameters are said to be updated."""

from collections.abc import Iterator
from itertools import filterfalse

from refute.claims import paths
from refute.claims.checks import files
from refute.claims.checks.common import defined, meant, still_used
from refute.claims.checks.compatibility import narrowing
from refute.claims.claim import Action, Claim, Name
from refute.claims.code.languages import has_outline
from refute.claims.code.outline import Definition, Gap, Role
from refute.claims.diff import Diff, whole_files
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    unverifiable,
)
from refute.claims.uses import impossible_calls, leftovers, uses_of


def call_sites(claim: Claim, diff: Diff) -> Ruling:
    name = claim.target
    names = [name.last] if name else list(dict.fromkeys(_lost_names(diff)))
    lost = [found for each in names for found in diff.lost(each)]
    lost = (name and meant(lost, name)) or lost
    left = leftovers(diff, lost)
    if left.broken:
        gone = next((n for n in names if n in left.broken[0].text), names[0])
        return pants_on_fire(still_used(Name(gone), left.broken), left.broken)
    relocated = [c for c in diff.production if c.status == "renamed"] if name is None else []
    if broken := files.still_imported(relocated, diff):
        return pants_on_fire("a file has moved, but is still imported from its old place", broken)
    changed = [
        pair
        for pair in new_signatures(diff)
        if not name or name.last in (pair[1].name, pair[1].owner)
    ]
    for _, after in changed:
        if calls := impossible_calls(diff, after):
            return pants_on_fire(f"a call no longer fits: {calls[0][1]}", (e for e, _ in calls))
    if (
        name
        and claim.action in (Action.REMOVE, Action.REPLACE, Action.RENAME)
        and (ruling := _kept(claim, name, diff))
    ):
        return ruling
    subjects = [*lost, *(after for _, after in changed)]
    unsure = [*left.unknown, *left.working, *_unread(diff, lost), *_unfollowed(diff, changed)]
    if unsure:
        return unverifiable("these uses could not be followed, or use the old name", unsure)
    if relocated and not subjects:
        return corroborated(
            "nothing imports a moved file from its old place", whole_files(relocated)
        )
    if not subjects:
        return unverifiable("no definition was renamed, removed or given other parameters")
    titles = ", ".join(list(dict.fromkeys(found.title for found in subjects))[:3])
    evidence = diff.old.cite(lost) + diff.new.cite(after for _, after in changed)
    return corroborated(f"no use is left behind by the change to {titles}", evidence)


def _kept(claim: Claim, name: Name, diff: Diff) -> Ruling | None:
    """Every use is said to be gone, of something that may well stay defined."""
    before = [
        found
        for found in defined(diff.old, name)
        if claim.action is not Action.RENAME or found.path in diff.by_path
    ]
    working = [e for e in leftovers(diff, before).working if paths.is_shipped(e.path)]
    inside = {(d.path, line) for d in defined(diff.new, name) for line in d.lines}
    homes = {d.path for d in before}
    working = [
        line
        for line in working
        if (line.path, line.line) not in inside
        and not line.path.endswith("__init__.py")
        and not (line.path in homes and diff.touches(line.path, range(line.line, line.line + 1)))
    ]
    if claim.action is Action.RENAME and not (claim.to and diff.gained(claim.to.last)):
        return None
    if working:
        rule = contradicted if claim.emphatic and not claim.qualified else unverifiable
        return rule(still_used(name, working), working)
    if (
        before
        and claim.action is not Action.RENAME
        and (lines := diff.removed.code(diff.removed.having(name.last)))
    ):
        unknown = any(use.target is Gap.UNKNOWN for use in uses_of(diff, name.last))
        return None if unknown else corroborated(f"no use of {name} is left", lines)
    return None


def _lost_names(diff: Diff) -> Iterator[str]:
    for change in diff.production:
        before, after = diff.old.outline(change.old_path), diff.new.outline(change.path)
        kept = {(found.owner, found.name) for found in after.definitions} if after else set()
        for found in before.definitions if before and change.removed else ():
            if (found.owner, found.name) not in kept and found.role is not Role.IMPORT:
                yield found.name


def new_signatures(diff: Diff) -> Iterator[tuple[Definition, Definition]]:
    for change in diff.production:
        before, after = diff.old.outline(change.old_path), diff.new.outline(change.path)
        if before and after:
            old = {(d.owner, d.name): d for d in before.definitions}
            for found in {(d.owner, d.name): d for d in after.definitions}.values():
                was = old.get((found.owner, found.name))
                if was and was.parameters is not None and _shape(was) != _shape(found):
                    yield was, found


def _shape(function: Definition) -> list[tuple[str, bool, bool]]:
    return [(p.name, p.required, p.by_position) for p in function.parameters or ()]


def _unfollowed(diff: Diff, changed: list[tuple[Definition, Definition]]) -> Iterator[Evidence]:
    """Untouched calls that may be of a method which now refuses some calls."""
    for before, after in changed:
        for use in uses_of(diff, after.name) if after.owner and narrowing(before, after) else ():
            is_touched = diff.touches(use.path, range(use.line, use.line + 1))
            if use.target is Gap.UNKNOWN and use.is_called and not is_touched:
                yield diff.new.quote(use.path, use.line)


def _unread(diff: Diff, lost: list[Definition]) -> Iterator[Evidence]:
    """Mentions in languages that have no outline."""
    for name in dict.fromkeys(found.name for found in lost):
        others = filterfalse(has_outline, diff.new.containing(name))
        yield from diff.added.code(diff.new.search(name, others))
