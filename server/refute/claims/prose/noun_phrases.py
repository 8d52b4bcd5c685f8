"""Parses what follows a verb: its objects, and the prepositional phrases after them."""

import re
from dataclasses import dataclass, field, replace

from refute.claims.claim import Name, Sort
from refute.claims.prose import lexicon
from refute.claims.prose.lexicon import ADJECTIVES, DETERMINERS, NOUNS, VERBS, Form
from refute.claims.prose.phrase import Phrase, pattern

PREPOSITIONS = (
    "to|into|onto|from|out of|in favou?r of|in|inside|within|on|for|of|with|as|under|at|by|across"
    "|throughout|over to|covering|exercising|around|about|against"
    "|alongside|between|over|through|near|above|below|beside|behind|upon|matching|mirroring"
)
SUBORDINATORS = (
    "that|which|so|because|since|when|whenever|while|if|unless|after|before|during|once|until|but"
    "|where|via|using|per|without|instead|rather|plus|such|like|including|based|used|accordingly"
    "|everywhere|entirely|completely|altogether|too|as well|here|now that|again|only|except"
    # What follows one of these is compared with, and is no place.
    "|(?:similar|identical|equivalent|analogous|compared|according|relative|parallel|due|next) to"
    "|(?:consistent|in line|aligned|compatible) with|same as|(?:copied|adapted|borrowed) from"
)
BOUNDARY = pattern(
    rf"(?:^| )(?:and (?=into ))?(?P<preposition>{PREPOSITIONS})(?= |$)"
    r"| ?(?P<arrow>→|-+>|=>|⇒|➜) ?"
    rf"|(?P<stop>,? (?:{SUBORDINATORS})(?![\w-])|, \w+ing\b| \w+ing(?= (?:the|an?|that|all)\b)"
    r"|:(?![a-z])| [-\u2013]+ |—)"
)
CONJUNCTION = pattern(r",? (?:and|&|\+|plus|along with) |, ?| / ")
TOKEN = pattern(r"(?P<name><name>)|<version>|[^\s]+")
NAMING = pattern(r",? (?:called|named)(?= )|(?<=[a-z]),(?= <name>,?$)")
HEADS = {
    Sort.TESTS: pattern(rf"(?:^| ){lexicon.TESTS}(?: <name>)?$|^(?:more |regression )?coverage$"),
    Sort.DOCS: pattern(
        rf"(?:^| ){lexicon.DOCS}(?:(?:'s)? \w+ section"
        r"| (?:entry|entries|section|page|file|note|example|update)s?)?$"
    ),
    Sort.CALLERS: pattern(rf"(?:^| ){lexicon.CALLERS}$"),
}
# What stands before the real object.
PACKAGING = pattern(
    r"an? (?:\w+ )?(?:couple|set|suite|handful|bunch|series|number|batch|pair) of "
    r"|support for (?=(?:the |an? )?<name> (?:flag|option|parameter|argument)\b)"
)
DECLARATION = re.compile(r"(\w+) ?(?:: .*|=.*)")
# After one of these, a capitalised word is a name: "a Clear method".
DEFINING = frozenset({"method", "function", "func", "struct", "class"})
# "`Status` constants" are of that class, and none is so named.
PLURAL_KIND = pattern(
    r"(?:<name>|\w) (?:constants|methods|functions|helpers|types|fields|classes|scripts"
    r"|components|hooks|utilities|fixtures|tools|commands|endpoints|columns)$"
)
ENDS_IN_NAME = pattern(r" <name>$")
COUNT = pattern(rf"(?:an? |the |all )?({lexicon.NUMBER})\+? ")
FILLER = DETERMINERS | ADJECTIVES
EVERYWHERE = frozenset(
    {"codebase", "repo", "repository", "project", "pr", "dependencies", "requirements", "cli"}
)
INSIDE = ("in", "inside", "within", "on", "of")
PLACING = frozenset({"to", "into", "onto", "in", "inside", "within", "on", "from", "at", "under"})
# After "to", a verb: one that is known, or any word that an object follows.
PURPOSE = pattern(
    rf"(?:{'|'.join(word for word, (_, form) in VERBS.items() if form is Form.BASE)}|match|reflect"
    r"|check|verify|test|control|let|catch|show|help|get|run|be)\b"
    rf"|(?!(?:{'|'.join(sorted(DETERMINERS))}) )[a-z]+ (?:{'|'.join(sorted(DETERMINERS))}|it)\b"
)
# These tie a claim to a place or an occasion, and so narrow it.
NARROWING = pattern(
    r",? ?(?:from|in|inside|within|on|at|under|for|when(?:ever)?|if|unless|after|before|during|once"
    r"|until|where|except|only)\b(?! favou?r)"
)


@dataclass(frozen=True)
class Thing:
    phrase: Phrase
    sort: Sort
    name: Name | None = None
    count: int | None = None

    @property
    def words(self) -> set[str]:
        return set(self.phrase.mask.lower().split())

    @property
    def named(self) -> Name | None:
        """Its name, if the phrase is about the thing so named."""
        return self.name if self.name and self.name.sort is not Sort.OTHER else None


@dataclass(frozen=True)
class Predicate:
    objects: list[Thing]
    complements: list[tuple[str, list[Thing]]] = field(default_factory=list)
    rest: Phrase = field(default_factory=Phrase)
    """All that follows the objects."""
    tail: Phrase = field(default_factory=Phrase)
    """What follows the complements."""

    def things(self, *prepositions: str) -> list[Thing]:
        """The things after one of these prepositions, while the sentence keeps to names."""
        for preposition, things in self.complements:
            if preposition in prepositions:
                return things
            if preposition in ("matching", "mirroring"):
                break  # What follows is said of the model.
            if not things or not (things[0].named or things[0].sort is not Sort.OTHER):
                break
        return []

    def name(self, *prepositions: str) -> Name | None:
        things = self.things(*prepositions)
        return things[0].named if things else None

    @property
    def vague_place(self) -> str:
        """The place that follows the objects, if it is given in words and not by a name."""
        preposition, things = self.complements[0] if self.complements else ("", [])
        if preposition not in PLACING or not things:
            return ""
        place = things[0]
        is_purpose = preposition == "to" and PURPOSE.match(place.phrase.mask)
        is_named = place.named and not place.named.plain
        is_known = place.sort not in (Sort.OTHER, Sort.BARE) and place.name is None
        is_known |= place.words <= {"it", "them"}
        is_clear = is_purpose or is_named or is_known or place.words <= EVERYWHERE | FILLER
        return "" if is_clear else f"{preposition} {place.phrase.text}"

    @property
    def qualified(self) -> bool:
        for preposition, things in self.complements:
            name = things[0].named if things else None
            if NARROWING.match(preposition) and (name is None or name.plain):
                return not (things and things[0].words & EVERYWHERE)
        return bool(NARROWING.match(self.tail.mask))


def parse_predicate(phrase: Phrase) -> Predicate:
    if packaging := PACKAGING.match(phrase.mask) or re.match("support for (?=`?--)", phrase.text):
        phrase = phrase.after(packaging)
    parts: list[tuple[str, list[Thing]]] = []
    preposition, start, rest, tail = "", 0, Phrase(), Phrase()
    for match in BOUNDARY.finditer(phrase.mask):
        if not parts:
            rest = phrase[match.start() :]
        parts.append((preposition, parse_things(phrase[start : match.start()])))
        if match["stop"]:
            tail = phrase[match.start() :]
            break
        preposition = (match["preposition"] or "to").lower().replace("over ", "")
        start = match.end()
    else:
        parts.append((preposition, parse_things(phrase[start:])))
    return Predicate(parts[0][1], parts[1:], rest, tail)


def parse_things(phrase: Phrase) -> list[Thing]:
    """A list such as "the `a` and `b` helpers", in which bare names share the others' noun."""
    if naming := NAMING.search(phrase.mask):
        before = phrase.mask[: naming.start()].lower().split()
        if "," not in naming[0] or (before and before[-1] in (*NOUNS, "test", "case")):
            phrase = phrase[: naming.start()] + phrase.after(naming)
    things = [_thing(part.strip()) for part in phrase.split(CONJUNCTION) if part.strip()]
    if things and _is_a_group(things[-1], things[:-1]):
        things[-1] = _as_sort(things[-1], Sort.OTHER)
    sorts = [thing.name.sort for thing in things if thing.name and not thing.name.plain]
    shared = next((sort for sort in sorts if sort is not Sort.BARE), Sort.BARE)
    # In "calls `a` and `b`" and in "`a` and `b` tests", `a` and `b` are no objects of the verb.
    governed = any(t.sort is Sort.OTHER and ENDS_IN_NAME.search(t.phrase.mask) for t in things)
    if governed or (things and things[-1].name and things[-1].sort in HEADS):
        shared = Sort.OTHER
    return [
        _as_sort(thing, shared)
        if thing.name and thing.sort is Sort.BARE and not thing.name.is_path
        else thing
        for thing in things
    ]


def _is_a_group(thing: Thing, others: list[Thing]) -> bool:
    """One name cannot be that of several things, as in "three `RATES` rows"."""
    named = [each for each in (*others, thing) if each.name and not each.name.plain]
    if (others and named != [thing]) or not thing.name or thing.sort in HEADS:
        return False
    return bool(PLURAL_KIND.search(thing.phrase.mask)) or bool(named and (thing.count or 0) > 1)


def _as_sort(thing: Thing, sort: Sort) -> Thing:
    return replace(thing, sort=sort, name=thing.name and replace(thing.name, sort=sort))


def _thing(phrase: Phrase) -> Thing:
    counted = COUNT.match(phrase.mask)
    count = lexicon.number(counted[1]) if counted else None
    tokens = list(TOKEN.finditer(phrase.mask, counted.end() if counted else 0))
    names = [token for token in tokens if token["name"]]
    name = phrase.group(names[0]).as_name() if names else None
    for sort, head in HEADS.items():
        if head.search(phrase.mask):
            return Thing(phrase, sort, name and replace(name, sort=sort), count)
    content = [token for token in tokens if not token["name"] and token[0].lower() not in FILLER]
    if len(tokens) == 1 and tokens[0][0].istitle():
        content = tokens
    nouns = [NOUNS[token[0].lower()] for token in content if token[0].lower() in NOUNS]
    unknown = [token for token in content if token[0].lower() not in NOUNS]
    if name is None and len(unknown) == 1 and re.fullmatch(r"[\w-]+", unknown[0][0]):
        name, unknown = phrase.group(unknown[0]).as_name(), []
        if name.text.istitle() and name.is_identifier and tokens[-1][0] in DEFINING:
            name = replace(name, plain=False)
    sort = Sort.OTHER if unknown or len(names) > 1 else nouns[-1] if nouns else Sort.BARE
    if unknown and len(names) == 1 and tokens[-1]["name"] and tokens[-2][0].lower() in NOUNS:
        sort = NOUNS[tokens[-2][0].lower()]
    if name and sort is Sort.PARAMETER and (declared := DECLARATION.fullmatch(name.text)):
        name = replace(name, text=declared[1])
    return Thing(phrase, sort, name and replace(name, sort=sort), count)
