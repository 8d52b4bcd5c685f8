"""Turns an act into claims, by its verb and by what its objects are."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from refute.claims.claim import TEST_NAME, Action, Claim, Kind, Name, Sort
from refute.claims.prose import lexicon
from refute.claims.prose.acts import Act
from refute.claims.prose.phrase import QUOTATION, Phrase, pattern
from refute.claims.prose.things import Predicate, Thing, parse_predicate

INSIDE = ("in", "inside", "within", "on", "of")
VALUES = pattern(
    r"(?:.*? from (?P<old><value>)(?P<unit> ?[a-z%]+)?)?.*?(?: to | ?(?:→|-+>|=>) ?)(?:version )?"
    r"(?:[<>=~^]+ ?)?(?P<new><value>)(?P<more> ?[a-z%]+)?"
)
BARE_VERSION = pattern(r"(?P<what>.*?) ?(?:[<>=~^@]+ ?| )(?P<new><version>)$")
TESTED = pattern(
    r" (?:(?:that|which|to) )?(?:cover|exercis|verif|check|test|pin)\w* (?:that )?(?:the \w+ of )?"
)
ASSIGNMENT = pattern(r"(\w+) = (-?[\d._]+|true|false)")
NODE_ID = pattern(r".*\.py::(?:\w+::)*(test\w+)")
MANIFEST = pattern(r"requirements.*\.txt|pyproject\.toml|package\.json|go\.mod|Cargo\.toml")
DOC_TOPICS = {
    "readme": pattern(r"readme"),
    "changelog": pattern(r"change ?log|release notes"),
    "docstring": pattern(r"docstring|doc ?comment|jsdoc|godoc"),
}
NOT_CODE_TESTS = frozenset({"manual", "existing", "ci"})
UNITLESS = frozenset({"", "and", "in", "for", "to", "so", "because", "as", "on", "by", "since"})


def claims_of(act: Act) -> Iterator[Claim]:
    predicate = act.predicate
    may_set = act.action in (Action.SET, Action.CHANGE, Action.FIX, Action.MOVE, Action.REPLACE)
    if may_set and (values := list(_new_values(predicate))):
        yield from values
        return
    nameless = [Thing(Phrase(), Sort.OTHER)] if act.action is Action.DOCUMENT else []
    for thing in predicate.objects or nameless:
        rule = BY_SORT.get(thing.sort) if act.action not in RELOCATIONS else None
        if thing.sort is Sort.CALLERS:
            rule = _callers
        for claim in (rule or BY_ACTION.get(act.action, _nothing))(act, thing):
            yield replace(claim, qualified=claim.qualified or predicate.qualified)
    yield from _companions(act)


def _nothing(act: Act, thing: Thing) -> Iterator[Claim]:
    yield from ()


def _companions(act: Act) -> Iterator[Claim]:
    """What comes along at the end: "…, with tests", "… and all of its callers"."""
    rest = act.predicate.rest.mask
    if act.action in (Action.ADD, Action.FIX) and pattern(
        r"(?:with|plus|including) (?:an? )?(?:(?:unit|regression|new|accompanying) )?tests?$"
    ).search(rest):
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD)
    if act.action is Action.RENAME and pattern(rf"\b{lexicon.CALLERS}\b").search(rest):
        yield Claim(Kind.CALL_SITES)


def _new_values(predicate: Predicate) -> Iterator[Claim]:
    """A version or a constant that is said to have a new value."""
    if len(predicate.objects) != 1:
        return
    thing, rest = predicate.objects[0], predicate.rest
    match = VALUES.match(rest.mask)
    old = _value(rest.group(match, "old")) if match and match["old"] else None
    if match and len(rest.mask[: match.start("new")].split()) <= 10:
        new, is_version = _value(rest.group(match, "new")), _is_version(rest.group(match, "new"))
        units = {(match[part] or "").strip().lower() for part in ("unit", "more")} - UNITLESS
    elif bare := BARE_VERSION.match(thing.phrase.mask):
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


def _tests(act: Act, thing: Thing) -> Iterator[Claim]:
    predicate = act.predicate
    if thing.words & NOT_CODE_TESTS and act.action is Action.ADD:
        return
    if thing.name and (TEST_NAME.fullmatch(thing.name.last) or thing.name.is_path):
        named = replace(thing, sort=Sort.BARE, name=replace(thing.name, sort=Sort.BARE))
        yield from BY_ACTION.get(act.action, _nothing)(act, named)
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


def _covered(act: Act, thing: Thing) -> Iterator[Claim]:
    by = act.predicate.things("by", "with", "in")
    if by and by[0].sort is Sort.TESTS and not by[0].words & NOT_CODE_TESTS:
        is_new = act.verb != "covered" or "new" in by[0].words
        doubt = "" if is_new else "the tests may be older than this change"
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=thing.name, doubt=doubt)


def _docs(act: Act, thing: Thing) -> Iterator[Claim]:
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


def _documented(act: Act, thing: Thing) -> Iterator[Claim]:
    pages = [page for _, things in act.predicate.complements for page in things]
    page = next((p for p in pages if p.sort is Sort.DOCS or (p.named and p.named.is_path)), None)
    if page is None and not act.verb.startswith("document"):
        return
    doubt = (
        ""
        if act.verb.startswith("document") or act.verb == "is" or act.action is Action.ADD
        else _older(act)
    )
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


def _older(act: Act) -> str:
    return "it may point to docs that were there before" if not act.verb.endswith("ed") else ""


def _callers(act: Act, thing: Thing) -> Iterator[Claim]:
    subjects = act.predicate.things("of", "to")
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
            yield Claim(Kind.CALL_SITES, action=action, target=name, emphatic=sweeping)


def _dependency(act: Act, thing: Thing) -> Iterator[Claim]:
    names = [thing.named] if thing.named else [t.named for t in act.predicate.things("on")]
    if act.action in (Action.ADD, Action.REMOVE, Action.SET, Action.CHANGE):
        action = Action.SET if act.action is Action.CHANGE else act.action
        for name in filter(None, names):
            # A package or a library may be one of the project's own.
            own = not any(word.startswith(("dep", "devdep", "req")) for word in thing.words)
            yield Claim(Kind.DEPENDENCY, action=action, target=name, topic="perhaps own" * own)


def _added_or_removed(act: Act, thing: Thing) -> Iterator[Claim]:
    predicate, name = act.predicate, thing.name
    adding = act.action is Action.ADD
    homes = predicate.things(
        "as", *(("to", "into", "in", "on") if adding else ("from", "in", "on"))
    )
    home = homes[0] if homes else None
    place = home.named if home else None
    if home and (home.sort is Sort.DEPENDENCY or (place and MANIFEST.fullmatch(place.text))):
        versioned = BARE_VERSION.match(thing.phrase.mask)
        if versioned:
            name = thing.phrase.group(versioned, "what").as_name()
        is_package = name and name.sort is Sort.BARE
        if is_package and (
            home.words & {"dependency", "dependencies", "deps", "requirements"}
            or home.sort is not Sort.DEPENDENCY
        ):
            topic = "" if home.sort is Sort.DEPENDENCY else "manifest"
            yield Claim(Kind.DEPENDENCY, action=act.action, target=name, topic=topic)
            return
    if home and home.sort is Sort.DOCS:
        if adding:
            yield from _documented(replace(act, verb="documented"), thing)
        return
    if thing.count and thing.sort is Sort.FILE and name is None and act.verb != "is":
        yield Claim(Kind.COUNT, action=act.action, topic="files", number=thing.count)
    elif name and adding and (node := NODE_ID.fullmatch(name.text)):
        test = Name(node[1], marked=True)
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=test, topic="named")
    elif (
        name and name.is_path and thing.named and not (place and not adding) and not _is_file(place)
    ):
        yield Claim(
            Kind.FILE_TOUCHED, action=act.action, target=name, emphatic="new" in thing.words
        )
    elif name and thing.sort is Sort.FILE and not name.plain:
        yield Claim(Kind.FILE_TOUCHED, action=act.action, target=name)
    elif (
        name
        and adding
        and thing.named
        and TEST_NAME.fullmatch(name.last)
        and thing.sort is not Sort.MEMBER
    ):
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=name, topic="named")
    elif name and not (name.plain and thing.sort is Sort.OTHER):
        kind = Kind.NEW_SYMBOL if adding else Kind.REMOVED_CODE
        words = {"new"} if adding else lexicon.UNUSED
        emphatic = bool(thing.words & words) or act.verb.startswith("introduc")
        place = place or predicate.name("of")
        yield Claim(kind, action=act.action, target=name, place=place, emphatic=emphatic)
    if _is_file(place) and (name is None or name.plain or thing.sort is Sort.OTHER):
        yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=place)


def _is_file(name: Name | None) -> bool:
    return bool(name and name.is_path and "." in name.text.rpartition("/")[2])


def _changed(act: Act, thing: Thing) -> Iterator[Claim]:
    name, place = thing.named, act.predicate.name("in", "inside", "within")
    if name and not name.plain and name.is_path:
        yield Claim(Kind.FILE_TOUCHED, action=act.action, target=name)
    elif name and not name.plain and thing.sort is not Sort.FILE:
        yield Claim(Kind.SYMBOL_CHANGED, action=act.action, target=name, place=place)
    elif _is_file(place) and thing is act.predicate.objects[-1]:
        yield Claim(Kind.FILE_TOUCHED, action=act.action, target=place)


def _renamed(act: Act, thing: Thing) -> Iterator[Claim]:
    predicate = act.predicate
    old, new = predicate.name("from") or thing.named, predicate.name("to", "as", "into")
    if pair := pattern(r".*? from (<name>) to (<name>)").match(predicate.rest.mask):
        old, new = (predicate.rest.group(pair, side).as_name() for side in (1, 2))
    if old and new and len(predicate.objects) == 1:
        kind = Kind.MOVED if old.is_path and new.is_path else Kind.RENAME
        yield Claim(kind, action=Action.RENAME, target=old, to=new, place=predicate.name(*INSIDE))
        yield from _further_renames(act)


def _further_renames(act: Act) -> Iterator[Claim]:
    """The later pairs of "`a` to `b` and `c` to `d`"."""
    rest = act.predicate.rest
    for pair in pattern(r"(?:,|,? and) (<name>)(?: to | ?(?:→|->) ?)(<name>)").finditer(rest.mask):
        old, new = (rest.group(pair, side).as_name() for side in (1, 2))
        yield Claim(
            Kind.MOVED if old.is_path else Kind.RENAME, action=Action.RENAME, target=old, to=new
        )


def _moved(act: Act, thing: Thing) -> Iterator[Claim]:
    origin, to = act.predicate.name("from", "out of"), act.predicate.name("to", "into", "under")
    if thing.named and to and (not to.plain or to.sort in (Sort.FILE, Sort.DEPENDENCY)):
        yield Claim(Kind.MOVED, action=act.action, target=thing.named, origin=origin, to=to)
    elif _is_file(to) and thing is act.predicate.objects[-1]:
        yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=to)


def _extracted(act: Act, thing: Thing) -> Iterator[Claim]:
    to = act.predicate.name("into", "to", "as")
    if to and to.is_path:
        yield from _moved(act, thing)
    elif _is_file(thing.named) and not to:
        yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=thing.named)
    elif (name := to if to and not to.plain else thing.named) and not name.plain:
        # "Extract `user_id` from the token" is something that code does.
        doubt = (
            ""
            if name is to or name.sort is Sort.DEFINITION or act.predicate.name("from", "out of")
            else "it may tell what the code does when it runs"
        )
        yield Claim(Kind.NEW_SYMBOL, action=Action.EXTRACT, target=name, doubt=doubt)


def _replaced(act: Act, thing: Thing) -> Iterator[Claim]:
    predicate = act.predicate
    old = predicate.name("from") or thing.named
    new = (
        predicate.name("with", "by", "for")
        if act.verb.startswith(("replac", "swap", "is"))
        else None
    )
    if predicate.name("from"):
        new = predicate.name("to")
    if old and new:
        everywhere = bool(pattern(r"everywhere|throughout|across").search(predicate.rest.mask))
        yield Claim(Kind.REPLACED, target=old, to=new, emphatic=everywhere or "all" in thing.words)


def _set(act: Act, thing: Thing) -> Iterator[Claim]:
    if thing.named and pattern("bump|upgrad|downgrad|pin").match(act.verb):
        yield Claim(Kind.DEPENDENCY, action=Action.SET, target=thing.named)
    elif thing.sort is Sort.VERSION and act.verb.startswith("bump"):
        yield Claim(Kind.VERSION, action=Action.SET)


Rule = Callable[[Act, Thing], Iterator[Claim]]
RELOCATIONS = (Action.RENAME, Action.MOVE, Action.EXTRACT, Action.REPLACE, Action.DOCUMENT)
BY_SORT: dict[Sort, Rule] = {Sort.TESTS: _tests, Sort.DOCS: _docs, Sort.DEPENDENCY: _dependency}
BY_ACTION: dict[Action, Rule] = {
    Action.ADD: _added_or_removed,
    Action.REMOVE: _added_or_removed,
    Action.CHANGE: _changed,
    Action.FIX: _changed,
    Action.RENAME: _renamed,
    Action.MOVE: _moved,
    Action.EXTRACT: _extracted,
    Action.REPLACE: _replaced,
    Action.SET: _set,
    Action.DOCUMENT: _documented,
    Action.COVER: _covered,
}
