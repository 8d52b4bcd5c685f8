"""Builds the claims that a version or a constant has a new value."""

from collections.abc import Iterator

from refute.claims.claim import Action, Claim, Kind, Name, Sort
from refute.claims.prose import lexicon
from refute.claims.prose.noun_phrases import INSIDE, Predicate, parse_predicate
from refute.claims.prose.phrase import Phrase, pattern

VALUES = pattern(
    r"(?:.*? from (?P<old><value>)(?P<unit> ?[a-z%]+)?)?.*?"
    r"(?: to | at (?=<version>)| ?(?:→|-+>|=>) ?)(?:version )?"
    r"(?:[<>=~^]+ ?)?(?P<new><value>)(?P<more> ?[a-z%]+)?"
)
BARE_VERSION = pattern(r"(?P<what>.*?) ?(?:[<>=~^@]+ ?| )(?P<new><version>)$")
ASSIGNMENT = pattern(r"(\w+) = (-?[\d._]+|true|false)")
UNITLESS = frozenset({"", "and", "in", "for", "to", "so", "because", "as", "on", "by", "since"})


def new_values(predicate: Predicate) -> Iterator[Claim]:
    """A version or a constant that is said to have a new value."""
    if len(predicate.objects) != 1:
        return
    thing, rest = predicate.objects[0], predicate.rest
    match = VALUES.match(rest.mask)
    old = _value(rest.group(match, "old")) if match and match["old"] else None
    if match and len(rest.mask[: match.start("new")].split()) <= 10:
        new, is_version = _value(rest.group(match, "new")), _is_version(rest.group(match, "new"))
        units = {(match[part] or "").strip().lower() for part in ("unit", "more")} - UNITLESS
    elif (bare := BARE_VERSION.match(thing.phrase.mask)) and not predicate.things("to", "with"):
        new, is_version, units = _value(thing.phrase.group(bare, "new")), True, set()
        thing = next(iter(parse_predicate(thing.phrase.group(bare, "what")).objects), thing)
    elif thing.name and (assigned := ASSIGNMENT.fullmatch(thing.name.text)):
        yield Claim(
            Kind.VALUE,
            target=Name(assigned[1], marked=True),
            to=Name(assigned[2]),
            qualified=bool(rest),
        )
        return
    else:
        return
    name, place = thing.named, predicate.name(*INSIDE, "for")
    if thing.words - lexicon.DETERMINERS <= {"default", "value"}:
        name, place = predicate.name("of", "for"), predicate.name("in", "on")
    if new.is_path and not is_version:
        return
    if is_version and not units and (name is None or name.text.strip("_").lower() == "version"):
        if thing.sort is Sort.VERSION or name:
            owner = predicate.name("of")
            kind = Kind.DEPENDENCY if owner else Kind.VERSION
            yield Claim(kind, action=Action.SET, target=owner, origin=old, to=new)
    elif name and not name.is_flag and (is_version or thing.sort is Sort.DEPENDENCY):
        yield Claim(Kind.DEPENDENCY, action=Action.SET, target=name, origin=old, to=new)
    elif (
        name
        and name.is_identifier
        and not (new.is_identifier and new.text.lower() not in ("true", "false", "none"))
    ):
        yield Claim(Kind.VALUE, target=name, origin=old, to=new, place=place, qualified=bool(units))


def _value(phrase: Phrase) -> Name:
    return Name(phrase.text.strip("`\"'“”,"))


def _is_version(phrase: Phrase) -> bool:
    return bool(pattern("<version>").match(phrase.mask))
