"""Builds the claims about tests, documentation and callers from an `Act`."""

from collections.abc import Iterator
from dataclasses import replace

from refute.claims.claim import Action, Claim, Kind, Name, Sort
from refute.claims.prose import ambiguity, lexicon
from refute.claims.prose.act import Act
from refute.claims.prose.noun_phrases import FILLER, Thing, parse_predicate
from refute.claims.prose.phrase import QUOTATION, pattern

TESTED = pattern(
    r" (?:(?:that|which|to) )?(?:cover|exercis|verif|check|test|pin)\w* (?:that )?(?:the \w+ of )?"
)
DOC_TOPICS = {
    "readme": pattern(r"readme"),
    "changelog": pattern(r"change ?log|release notes"),
    "docstring": pattern(r"docstring|doc ?comment|jsdoc|godoc"),
}
TO_THE_NAME = pattern(r" (?:to|of) (?:(?:use|match|point|call|reflect|it)\b|the (?:old|new) )")
EXPERIMENT = pattern(r"\b(?:a/?b|split|multivariate|usability|significance|statistical)[- ]test")
NOT_CODE_TESTS = frozenset({"manual", "existing", "ci"})


def tests(act: Act, thing: Thing) -> Iterator[Claim]:
    predicate = act.predicate
    if thing.words & NOT_CODE_TESTS and act.action is Action.ADD:
        return
    if EXPERIMENT.search(thing.phrase.text):
        return
    if act.action in (Action.CHANGE, Action.FIX) or (
        act.action is Action.SET and "coverage" in thing.words
    ):
        doubt = (
            "a test can be mended from the code that it tests" if act.action is Action.FIX else ""
        )
        yield Claim(Kind.TESTS_EXIST, action=Action.CHANGE, doubt=doubt)
    if act.action is not Action.ADD:
        return
    home = predicate.name("to", "in", "into")
    if pattern(r" (?:to|in|into|from) (?:the )?(?:ci|\w+ (?:workflow|pipeline|matrix))").match(
        predicate.rest.mask
    ):
        return
    subjects = predicate.things("for", "of", "covering", "exercising", "around", "on")
    if verb := TESTED.match(predicate.rest.mask):
        subjects = parse_predicate(predicate.rest.after(verb)).objects
    names = [subject.name for subject in subjects if subject.name]
    if thing.name:
        names = [replace(thing.name, sort=Sort.BARE)]
    place = home if home and home.is_path else None
    if thing.count and thing.count > 1:
        yield Claim(Kind.COUNT, action=Action.ADD, topic="tests", number=thing.count)
        if all(name.plain for name in names):
            return
    certain = [name for name in names if not name.plain]
    for name in _or_none(certain or names[:1]):
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=name, place=place)


def _or_none(names: list[Name]) -> list[Name | None]:
    return [*names] or [None]


def covered(act: Act, thing: Thing) -> Iterator[Claim]:
    by = act.predicate.things("by", "with", "in")
    if by and by[0].sort is Sort.TESTS and not by[0].words & NOT_CODE_TESTS:
        is_new = act.verb != "covered" or "new" in by[0].words
        doubt = "" if is_new else "the tests may be older than this change"
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=thing.name, doubt=doubt)


def docs(act: Act, thing: Thing) -> Iterator[Claim]:
    if act.action not in (Action.ADD, Action.CHANGE, Action.FIX):
        return
    subjects = act.predicate.things("for", "of", "on", "about", "to", "in", "with", "covering")
    names = [subject.named for subject in subjects if subject.named]
    if thing.name:
        names = [replace(thing.name, sort=Sort.BARE)]
    for name in _or_none(names):
        target, place = (None, name) if name and name.is_path else (name, None)
        yield Claim(
            Kind.DOCS_UPDATED, action=act.action, target=target, place=place, topic=_topic(thing)
        )


def _topic(thing: Thing) -> str:
    return next((key for key, words in DOC_TOPICS.items() if words.search(thing.phrase.mask)), "")


def documented(act: Act, thing: Thing) -> Iterator[Claim]:
    pages = [page for _, things in act.predicate.complements for page in things]
    page = next((p for p in pages if p.sort is Sort.DOCS or (p.named and p.named.is_path)), None)
    if page is None and not act.verb.startswith("document"):
        return
    is_report = act.verb.startswith("document") or act.verb.endswith("ed") or act.verb == "is"
    doubt = "" if is_report or act.action is Action.ADD else ambiguity.OLDER_DOCS
    place = page.named if page and page.sort is not Sort.DOCS else None
    topic = _topic(page) if page else ""
    yield Claim(
        Kind.DOCS_UPDATED,
        action=Action.DOCUMENT,
        target=thing.named,
        place=place,
        topic=topic,
        doubt=doubt,
    )


def callers(act: Act, thing: Thing) -> Iterator[Claim]:
    replacement = act.predicate.name("to") if act.action is Action.REPLACE else None
    subjects = act.predicate.things("from") if replacement else act.predicate.things("of", "to")
    if any(QUOTATION in each.phrase.mask for each in (thing, *subjects)):
        return  # References to some words, and not to code.
    name = thing.name or (subjects[0].named if subjects else None)
    name = replace(name, sort=Sort.BARE) if name and not name.plain else None
    sweeping = bool(thing.words & {"all", "every", "remaining", "each"})
    if act.action is Action.REMOVE:
        if name and sweeping:
            yield Claim(Kind.CALL_SITES, action=Action.REMOVE, target=name, emphatic=True)
    elif act.action in (Action.CHANGE, Action.FIX, Action.REPLACE, Action.RENAME, Action.MOVE):
        about_calls = pattern(r"caller|call[- ]?site").search(thing.phrase.mask)
        if about_calls or (sweeping and len(thing.words - lexicon.DETERMINERS) <= 2):
            action = Action.REPLACE if act.predicate.name("with") else Action.CHANGE
            # "All version references" and "all references in the guide" are not to code.
            is_narrowed = thing.words - FILLER - {"remaining"} > {
                thing.phrase.mask.split()[-1].lower()
            }
            is_narrowed |= bool(act.predicate.qualified or act.predicate.name("in"))
            is_narrowed |= bool(subjects and not TO_THE_NAME.match(act.predicate.rest.mask))
            doubt = ambiguity.HALF_READ if is_narrowed and not (name or about_calls) else ""
            yield Claim(Kind.CALL_SITES, action=action, target=name, emphatic=sweeping, doubt=doubt)
