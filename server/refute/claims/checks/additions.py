"""A function, class, field, parameter or flag is said to have been added."""

import re
from dataclasses import replace
from itertools import filterfalse

from refute.claims import paths
from refute.claims.checks import files
from refute.claims.checks.callers import new_signatures
from refute.claims.checks.common import (
    NAMES_NOTHING,
    defined,
    key,
    may_be_derived,
    meant,
    says,
    spelled,
)
from refute.claims.claim import Action, Claim, Name, Sort
from refute.claims.code.languages import has_outline
from refute.claims.code.outline import Definition, Role
from refute.claims.diff import Diff, Lines
from refute.claims.diff_side import Side
from refute.claims.prose.lexicon import WORD
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    total,
    unverifiable,
)
from refute.claims.uses import dangling

DEFINING = r"\b(?:def|class|fn|func|function) NAME\b"
BINDING = r"""\bNAME ?(?:=(?!=)|:)|["']NAME["']"""


def added(claim: Claim, diff: Diff) -> Ruling | None:
    name = claim.target
    if name is None:
        return NAMES_NOTHING
    if claim.action is Action.MENTION:
        return _exists(claim, name, diff)
    if name.text in diff.by_path:
        return files.touched(claim, diff)
    if not (name.is_identifier or name.is_flag):
        lines = diff.added.code(diff.added.resembling(name.text)) if name.marked else []
        return corroborated(f"the diff adds {name}", lines) if lines else None
    if name.sort is Sort.PARAMETER and (ruling := _parameter(name, claim.place, diff)):
        return ruling
    if name.sort not in (Sort.OTHER, Sort.PARAMETER) and (gained := diff.gained(name.last)):
        return _defined(claim, name, gained, diff)
    if name.plain and says(claim, "method") and claim.place and _is_untouched(claim.place, diff):
        return pants_on_fire(
            f"{claim.place} has not changed", diff.new.cite(defined(diff.new, claim.place))
        )
    if name.plain and name.sort in (Sort.BARE, Sort.OTHER, Sort.DEFINITION, Sort.FILE):
        return None
    if lines := spelled(diff.added, name):
        return _mentioned(claim, name, diff) or corroborated(
            f"the diff adds code with {name}", lines
        )
    is_field = says(claim, "field|property|attribute") and len(WORD.findall(name.last)) > 1
    if not (name.is_certain or (is_field and name.sort is Sort.MEMBER)) or _may_be_a_product(
        claim, name, diff
    ):
        return unverifiable(f"no added code has the word {name}") if name.marked else None
    return _missing(claim, name, diff)


def _exists(claim: Claim, name: Name, diff: Diff) -> Ruling | None:
    """A function that the description only names must at least be there."""
    if diff.added.code(diff.added.having(name.last)):
        return _undefined(claim, name, diff)
    told = diff.added.resembling(name.last)
    if not claim.emphatic or diff.added.code(told) or (told and not diff.production):
        return None
    if diff.removed.resembling(name.last) or paths.matching(
        name.last, [*diff.by_path, *diff.old.files]
    ):
        return None
    if may_be_derived(name, diff.added) or diff.old.has(name.last):
        return None
    is_in_file = paths.is_source(name.text.partition("::")[0])
    if name.owner and not (is_in_file or diff.new.definitions(name.owner)):
        return None  # It may be a library's.
    return total(contradicted(f"{name} is nowhere in the code"))


def _undefined(claim: Claim, name: Name, diff: Diff) -> Ruling | None:
    """Added code has the name. Does anything define it?"""
    lines, word = diff.added.code(diff.added.having(name.last)), re.escape(name.last)
    # Most such names are variables, keys or old code. Telling so spares the semantic model.
    # A test binds the name of what it mocks, and a table of commands that of what it imports.
    shipped = [line for line in lines if not paths.is_test(line.path)]
    if any(re.match(rf"(?:from \S+ )?import .*\b{word}\b", line.text) for line in shipped):
        shipped = []
    for shape, within in ((DEFINING, lines), (BINDING, shipped)):
        if any(re.search(shape.replace("NAME", word), line.text) for line in within):
            return None
    is_new = not diff.old.containing(name.last)
    if (claim.is_implied and not is_new) or diff.new.definitions(name.last):
        return None
    reason = f"{name} is used, but nothing defines it"
    if uses := dangling(diff, name.last):
        return replace(pants_on_fire(reason, uses), broken=True)
    # A method of an unknown receiver may be a library's, unless the words make it the change's.
    is_own = name.sort is Sort.DEFINITION or name.last.startswith("_")
    calls = [line for line in lines if f".{name.last}(" in line.text and has_outline(line.path)]
    is_nested = any(re.match(rf"(?:async )?(?:\w+ )?{word}\b", line.text) for line in lines)
    is_said = claim.emphatic or not claim.is_implied
    is_missing = is_new and is_own and is_said and calls and not is_nested
    return total(contradicted(reason, calls)) if is_missing else None


def _may_be_a_product(claim: Claim, name: Name, diff: Diff) -> bool:
    """As in "TypeScript types" and "a GitHub helper", where the capitals are not code's."""
    if name.marked or not (name.text.isalnum() and name.text[0].isupper()):
        return False
    is_one_thing = says(claim, "class|struct|method|function|func|exception|constant|field")
    return not is_one_thing or (diff.old.has(name.text) and not defined(diff.old, name))


def _defined(claim: Claim, name: Name, gained: list[Definition], diff: Diff) -> Ruling:
    if placed := meant(gained, name, claim.place):
        return corroborated(f"{placed[0].title} is new", diff.new.cite(placed))
    place, evidence = claim.place, diff.new.cite(gained)
    if (
        place
        and (paths.is_source(place.text) if place.is_path else name.sort is Sort.DEFINITION)
        and _is_untouched(place, diff)
    ):
        return contradicted(f"{name} is new, but elsewhere: {place} did not change", evidence)
    owner = Name(name.owner, marked=True)
    if name.owner and _is_untouched(owner, diff):
        return contradicted(f"{gained[0].title} is new, but {owner} did not change", evidence)
    return unverifiable(f"{gained[0].title} is new, but perhaps not in the place named", evidence)


def _is_untouched(place: Name, diff: Diff) -> bool:
    if (place.plain and not place.text.istitle()) or diff.mentions(place.last):
        return False
    if place.is_path:
        return bool(paths.matching(place.text, diff.new.files)) and not paths.matching(
            place.text, diff.by_path
        )
    classes = [found for found in defined(diff.new, place) if found.role is Role.CLASS]
    return bool(classes) and not any(c.bases or c.path in diff.by_path for c in classes)


def _mentioned(claim: Claim, name: Name, diff: Diff) -> Ruling | None:
    """Added code has the name, and no new definition does."""
    if name.is_flag:
        return None
    if (ruling := _undefined(claim, name, diff)) or name.sort is Sort.OTHER:
        return ruling
    if name.sort is Sort.DEFINITION and (old := defined(diff.old, name, claim.place)):
        rewritten = any(diff.touches(d.path, d.lines) for d in defined(diff.new, name))
        is_called_new = claim.emphatic and says(claim, "new") and not claim.place
        rule = (
            contradicted
            if is_called_new and not rewritten and not claim.qualified
            else unverifiable
        )
        return rule(f"{name} was there before this change", diff.old.cite(old))
    lines = spelled(diff.added, name)
    if name.sort is not Sort.BARE and all(paths.is_test(line.path) for line in lines):
        if _is_only_read(name, lines, diff):
            return total(contradicted(f"tests use {name}, but no other code has it", lines))
        return unverifiable(f"only tests mention {name}", lines)
    if name.sort is Sort.DEFINITION or spelled(diff.removed, name):
        return unverifiable(f"changed code has {name}, but no new definition does", lines)
    return None


def _is_only_read(name: Name, lines: list[Evidence], diff: Diff) -> bool:
    """Whether a new name is nothing but an attribute that these lines read or call."""
    read = re.compile(rf"\w\.{re.escape(name.last)}\b(?! ?=[^=])")
    is_read = any(read.search(line.text) for line in lines)
    is_bound = any(re.search(BINDING.replace("NAME", re.escape(name.last)), e.text) for e in lines)
    is_own = name.is_certain and not (name.owner or diff.old.has(name.last))
    shipped = Lines(diff.new, {change.path: change.added for change in diff.production})
    return is_read and is_own and not (is_bound or may_be_derived(name, shipped))


def _missing(claim: Claim, name: Name, diff: Diff) -> Ruling:
    """No added code has the name."""
    similar = [e for e in diff.added.resembling(key(name)) if not paths.is_record(e.path)]
    if diff.added.code(similar) or may_be_derived(name, diff.added):
        return unverifiable(f"no added code spells {name} in just this way", similar)
    is_about_code = name.sort is not Sort.BARE and diff.production and not claim.place
    if similar and not (is_about_code and _is_nowhere(name, diff)):
        return unverifiable(f"only docs and comments gain {name}", similar)
    if not similar and diff.mentions(key(name)):
        return unverifiable(f"no added line has {name}, though the diff touches the name")
    if name.sort in (Sort.BARE, Sort.MEMBER) and (keys := _in_changed_data(name, diff)):
        return unverifiable(f"no added line has {name}, but changed data does", keys)
    present = defined(diff.new, name)
    if any(diff.touches(d.path, d.lines) for d in present) and not says(claim, "new"):
        return unverifiable(f"{name} was there before, and has changed", diff.new.cite(present))
    if present:
        return contradicted(f"{name} was there before this change", diff.new.cite(present))
    if name.sort is Sort.BARE and not _is_nowhere(name, diff):
        # It may be a key or a column whose contents have grown.
        is_near = any(diff.new.search(key(name), diff.by_path))
        return (unverifiable if is_near else contradicted)(f"no added line has {name}")
    ruling = pants_on_fire(f"no added code has {name}", similar)
    return ruling if diff.new.has_in_code(key(name)) or diff.old.has(key(name)) else total(ruling)


def _in_changed_data(name: Name, diff: Diff) -> list[Evidence]:
    data = [path for path in diff.by_path if not (paths.is_source(path) or paths.is_docs(path))]
    return list(diff.new.search(key(name), filterfalse(paths.is_record, data)))


def _is_nowhere(name: Name, diff: Diff) -> bool:
    users = diff.new.containing(key(name))
    return not diff.added.code(diff.new.search(key(name), users))


def _parameter(name: Name, place: Name | None, diff: Diff) -> Ruling | None:
    if place is None:
        widened = [
            now for was, now in new_signatures(diff) if _takes(now, name) and not _takes(was, name)
        ]
        return (
            corroborated(f"{widened[0].title} now takes {name}", diff.new.cite(widened))
            if widened
            else None
        )
    if not place.is_identifier or name.is_flag:
        return None
    now, before = _callables(diff.new, place), _callables(diff.old, place)
    having = [found for found in now if _takes(found, name)]
    had = {(found.path, found.owner) for found in before if _takes(found, name)}
    if fresh := [found for found in having if (found.path, found.owner) not in had]:
        return corroborated(f"{fresh[0].title} now takes {name}", diff.new.cite(fresh))
    lines = diff.added.code(diff.added.resembling(name.last))
    is_idle = not (
        lines or diff.mentions(place.last) or any(diff.touches(d.path, d.lines) for d in now)
    )
    if not now or (name.plain and not is_idle):
        return None
    if having:
        rule = unverifiable if lines else contradicted
        return rule(f"{place} took {name} before this change", diff.new.cite(having))
    is_open = any(
        found.decorated
        or any(p.variadic and p.by_name for p in found.parameters or ())
        or not found.path.endswith(".py")
        for found in now
    )
    # It may be read from a dictionary of arguments.
    is_read = any(e.path == d.path and e.line in d.lines for e in lines for d in now)
    if is_read or (lines and is_open):
        return unverifiable(f"{name} is not in the signature of {place}", diff.new.cite(now))
    return pants_on_fire(f"{place} has no parameter {name}", diff.new.cite(now))


def _callables(side: Side, place: Name) -> list[Definition]:
    """The functions of this name, and the constructors of such classes."""
    found = []
    for each in defined(side, place):
        outline = side.outline(each.path)
        if each.role is Role.CLASS and outline:
            members = (d for d in outline.definitions if d.owner == each.name)
            found += [d for d in members if d.name in ("__init__", "constructor")]
        elif each.role is Role.FUNCTION:
            found.append(each)
    return found


def _takes(function: Definition, name: Name) -> bool:
    return any(parameter.name == name.last for parameter in function.parameters or ())
