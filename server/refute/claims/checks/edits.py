"""A symbol is said to have been changed, replaced, or given a new value."""

import re
from dataclasses import replace

from refute.claims.checks.callers import call_sites
from refute.claims.checks.common import (
    NAMES_NOTHING,
    constant,
    defined,
    is_symbol,
    key,
    may_be_derived,
    spelled,
)
from refute.claims.claim import Action, Claim, Name, Sort
from refute.claims.code.outline import Definition, Lexeme, Role
from refute.claims.diff import Diff
from refute.claims.diff_side import Side, whole_word
from refute.claims.results import Ruling, contradicted, corroborated, pants_on_fire, unverifiable

MAX_CALLEES = 40


def changed(claim: Claim, diff: Diff) -> Ruling | None:
    name = claim.target
    if name is None:
        return NAMES_NOTHING
    present = defined(diff.new, name, claim.place) or defined(diff.new, name)
    touched = [found for found in present if diff.touches(found.path, found.lines)]
    if claim.action is Action.KEEP:
        return _kept(name, present, diff)
    if touched and claim.action is Action.FIX:
        reason = f"{touched[0].title} has changed; a diff cannot show that this mends it"
        return unverifiable(reason, diff.new.cite(touched))
    if touched:
        return corroborated(f"{touched[0].title} has changed", diff.new.cite(touched))
    if not (name.is_certain or present):
        return None
    if lines := spelled(diff.added, name):
        return unverifiable(f"changed lines have {name}, but no definition of it changed", lines)
    is_function = present and all(found.role is Role.FUNCTION for found in present)
    is_provable = is_function and name.is_certain and not diff.mentions(name.last)
    if is_provable and diff.production and not _may_reach_the_change(present, diff):
        reason = f"neither {name} nor anything that it calls has changed"
        return (unverifiable if claim.action is Action.FIX else contradicted)(
            reason, diff.new.cite(present)
        )
    return unverifiable(f"no definition of {name} has changed", diff.new.cite(present))


def _kept(name: Name, present: list[Definition], diff: Diff) -> Ruling | None:
    before = defined(diff.old, name)
    if len(before) != 1 or len(present) != 1:
        return None
    if _code(diff.old, before[0]) == _code(diff.new, present[0]):
        return corroborated(f"the code of {name} is as it was", diff.new.cite(present))
    return contradicted(f"the code of {name} has changed", diff.new.cite(present))


def _code(side: Side, definition: Definition) -> list[str]:
    outline = side.outline(definition.path)
    return [token.text for token in outline.tokens_of(definition)] if outline else []


def _may_reach_the_change(functions: list[Definition], diff: Diff) -> bool:
    """Whether these, or what they name in turn, name anything that changed."""
    altered: set[str] = set()
    for change in diff.production:
        for side, path, lines in (
            (diff.new, change.path, change.added),
            (diff.old, change.old_path, change.removed),
        ):
            outline = side.outline(path)
            if lines and outline is None:
                return True
            around = filter(None, (outline.enclosing(line) for line in lines if outline))
            altered.update(name for found in around for name in (found.name, found.owner))
    pending, seen = list(functions), set[str]()
    for function in pending:
        outline = diff.new.outline(function.path)
        tokens = outline.tokens_of(function) if outline else []
        names = {token.text for token in tokens if token.lexeme is Lexeme.NAME} - seen
        seen |= names
        if names & altered or function.decorated or len(seen) > MAX_CALLEES:
            return True
        diff.new.look_for(names)
        for name in sorted(names):
            if len(diff.new.containing(name)) > MAX_CALLEES or len(pending) > MAX_CALLEES:
                return True
            pending += diff.new.definitions(name)
    return False


def replaced(claim: Claim, diff: Diff) -> Ruling | None:
    old, new = claim.target, claim.to
    if old is None or new is None:
        return NAMES_NOTHING
    if old.plain or new.plain:
        return None
    went, came = diff.removed.resembling(key(old)), diff.added.resembling(key(new))
    if claim.emphatic and old.is_identifier:
        ruling = call_sites(replace(claim, action=Action.REPLACE), diff)
        if ruling.verdict.accuses:
            return ruling
    if diff.removed.code(went) and diff.added.code(came):
        return corroborated(f"{old} gives way to {new}", diff.added.code(came))
    if not (is_symbol(old, diff) and new.is_certain):
        return None
    if not diff.mentions(key(new)) and not may_be_derived(new, diff.added):
        # The code that is left may have used the replacement all along.
        in_use = diff.new.search(new.last, (line.path for line in went))
        if not any(in_use):
            return pants_on_fire(f"no added line has {new}", diff.new.cite(defined(diff.new, old)))
    return unverifiable(f"the diff does not show {old} giving way to {new}", came)


def new_value(claim: Claim, diff: Diff) -> Ruling | None:
    name, to = claim.target, claim.to
    if name is None or to is None:
        return NAMES_NOTHING
    now, before = (_values(side, name, claim.place) for side in (diff.new, diff.old))
    if len(now) == 1 and len(before) <= 1 and not claim.qualified and _is_like(now[0][1], to.text):
        (found, value), was = now[0], before[0][1] if before else ""
        evidence, is_so = diff.new.cite([found]), constant(value) == constant(to.text)
        elsewhere = [e for e in spelled(diff.added, name) if whole_word(to.text).search(e.text)]
        if not is_so and not elsewhere and (name.is_certain or name.last.isupper()):
            return (pants_on_fire if value == was else contradicted)(
                f"{name} is `{value}`", evidence
            )
        if is_so and value == was and not elsewhere:
            return contradicted(f"{name} was `{value}` before this change", evidence)
        if is_so and claim.origin and was and constant(was) != constant(claim.origin.text):
            return contradicted(
                f"{name} was `{was}`, not {claim.origin}", diff.old.cite([before[0][0]])
            )
    value_word = re.compile(rf"(?i)(?<![\w.]){re.escape(to.text)}(?!\w|\.\d)")
    lines = [
        e for e in diff.added.code(diff.added.resembling(name.last)) if value_word.search(e.text)
    ]
    if lines:
        return corroborated(f"an added line has {name} with {to}", lines)
    return (
        None
        if name.plain and name.sort is Sort.BARE
        else unverifiable(f"no added line has {name} with {to}")
    )


def _values(side: Side, name: Name, place: Name | None) -> list[tuple[Definition, str]]:
    """The literals that the name is set to: as a constant, or as a default of `place`."""
    functions = defined(side, place) if place else []
    defaults = [
        (d, p.default) for d in functions for p in d.parameters or () if p.name == name.last
    ]
    return defaults or [(found, found.value) for found in defined(side, name, place)]


def _is_like(value: str, claimed: str) -> bool:
    """Whether the two can be compared: both are numbers, or both are booleans."""
    is_same_type = value.isalpha() == claimed.isalpha()
    return is_same_type and None not in (constant(value), constant(claimed))
