"""Builds claims from an `Act`, by its verb and by the kind of each object."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from refute.claims import paths
from refute.claims.claim import TEST_NAME, Action, Claim, Kind, Name, Sort
from refute.claims.prose import ambiguity, lexicon, tests_docs_callers
from refute.claims.prose.act import Act
from refute.claims.prose.noun_phrases import EVERYWHERE, HEADS, INSIDE, Predicate, Thing
from refute.claims.prose.phrase import Phrase, pattern
from refute.claims.prose.values import BARE_VERSION, new_values

# These hold of a thing that was there before, too.
PRESENTING = pattern("includ|expos|export|ship|provid")
COUNTING = pattern("add|creat|delet|remov|new")
NEWER = pattern(r"\d|\b(?:latest|new\w*|current|version|release|fix|patch\w*)\b")
TO_DO = pattern(r" to (?!work|pass|run|build)[a-z]+ ")
LINE_NUMBER = pattern(r":\d")
NODE_ID = pattern(r".*\.py::(?:\w+::)*(test\w+)")
MANIFEST = pattern(r"requirements.*\.txt|pyproject\.toml|package\.json|go\.mod|Cargo\.toml")
DEPENDENCY_WORDS = frozenset({"dependency", "dependencies", "deps", "requirements"})


def claims_of(act: Act) -> Iterator[Claim]:
    predicate = act.predicate
    may_set = act.action in (Action.SET, Action.CHANGE, Action.FIX, Action.MOVE, Action.REPLACE)
    if may_set and (values := list(new_values(predicate))):
        yield from values
        return
    presents = bool(PRESENTING.match(act.verb))
    nameless = (
        [Thing(Phrase(), Sort.OTHER)] if act.action in (Action.DOCUMENT, Action.COVER) else []
    )
    for thing in predicate.objects or nameless:
        rule = None if act.action in (*TRANSFORMS, Action.DOCUMENT) else BY_SORT.get(thing.sort)
        if thing.sort is Sort.CALLERS:
            rule = tests_docs_callers.callers
        for claim in (rule or BY_ACTION.get(act.action, _nothing))(act, thing):
            yield replace(
                claim,
                qualified=claim.qualified or predicate.qualified,
                vague_place="" if act.action in TRANSFORMS else predicate.vague_place,
                doubt=claim.doubt or _leftover(claim, thing, predicate),
                may_be_old=act.may_be_old or (presents and not claim.emphatic),
            )
    yield from _companions(act)


def _leftover(claim: Claim, thing: Thing, predicate: Predicate) -> str:
    """After an object that was not understood, the verb may no longer govern the next."""
    earlier = predicate.objects[: predicate.objects.index(thing)] if thing.phrase else []
    has_verb = any(word in lexicon.VERBS for each in earlier[1:] for word in each.words)
    is_adrift = any(each.sort is Sort.OTHER for each in earlier) and thing.sort is Sort.BARE
    is_counted_loosely = claim.topic == "files" and predicate.rest
    # "The `quote` calls" and "the `quote` tests" are somewhere other than `quote`.
    is_beside = claim.place and claim.place.sort in HEADS and not claim.place.is_path
    return ambiguity.HALF_READ if has_verb or is_adrift or is_counted_loosely or is_beside else ""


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


def _tests(act: Act, thing: Thing) -> Iterator[Claim]:
    """A test or a test file that is named is a thing like any other."""
    name = thing.name
    # In "the `build.sh` tests", the file is what is tested.
    if name and (TEST_NAME.fullmatch(name.last) or (name.is_path and paths.is_test(name.text))):
        named = replace(thing, sort=Sort.BARE, name=replace(name, sort=Sort.BARE))
        return BY_ACTION.get(act.action, _nothing)(act, named)
    return tests_docs_callers.tests(act, thing)


def _dependency(act: Act, thing: Thing) -> Iterator[Claim]:
    names = [thing.named] if thing.named else [t.named for t in act.predicate.things("on")]
    if act.action in (Action.ADD, Action.REMOVE, Action.SET, Action.CHANGE):
        action = Action.SET if act.action is Action.CHANGE else act.action
        for name in filter(None, names):
            own = not any(word.startswith(("dep", "devdep", "req")) for word in thing.words)
            yield Claim(Kind.DEPENDENCY, action=action, target=name, may_be_own=own)


def _added_or_removed(act: Act, thing: Thing) -> Iterator[Claim]:
    adding = act.action is Action.ADD
    homes = act.predicate.things("as", "in", "on", *(("to", "into") if adding else ("from",)))
    home = homes[0] if homes else None
    if home and (package := _package(act, thing, home)):
        yield package
    elif home and home.sort is Sort.DOCS:
        yield from (
            tests_docs_callers.documented(replace(act, verb="documented"), thing) if adding else ()
        )
    else:
        name, place = thing.name, home.named if home else None
        if home and home.words & EVERYWHERE:
            place = place if place and not place.plain else None
        if name:
            yield from _named(act, thing, name, place)
        elif thing.count and thing.sort is Sort.FILE and COUNTING.match(act.verb):
            yield Claim(Kind.COUNT, action=act.action, topic="files", number=thing.count)
        if _is_file(place) and (name is None or name.plain or thing.sort is Sort.OTHER):
            is_link = bool(thing.words & {"link", "links", "reference", "references"})
            yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=place, indirect=is_link)


def _package(act: Act, thing: Thing, home: Thing) -> Claim | None:
    """As in "added `rich` to the dependencies" and "to `pyproject.toml`"."""
    is_list = home.sort is Sort.DEPENDENCY and bool(home.words & DEPENDENCY_WORDS)
    is_manifest = home.named and MANIFEST.fullmatch(home.named.text)
    versioned = BARE_VERSION.match(thing.phrase.mask)
    name = thing.phrase.group(versioned, "what").as_name() if versioned else thing.name
    if not (is_list or is_manifest) or name is None or name.sort is not Sort.BARE:
        return None
    if not is_list:
        return Claim(Kind.DEPENDENCY, action=act.action, target=name, topic="manifest")
    # "The bundled dependencies" may be some list other than a manifest's.
    doubt = ambiguity.HALF_READ if home.name else ""
    return Claim(Kind.DEPENDENCY, action=act.action, target=replace(name, marked=True), doubt=doubt)


def _named(act: Act, thing: Thing, name: Name, place: Name | None) -> Iterator[Claim]:
    """A test, a file or a symbol that is added or removed."""
    adding = act.action is Action.ADD
    is_whole_file = name.is_path and thing.named and (adding or not place) and not _is_file(place)
    is_test = thing.named and TEST_NAME.fullmatch(name.last) and thing.sort is not Sort.MEMBER
    if act.verb.startswith("implement") and paths.is_docs(name.text):
        return  # The page is the plan that was carried out.
    if name.is_path and LINE_NUMBER.match(act.predicate.rest.mask):
        yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=name)
    elif name.is_path and thing.sort in (Sort.DEFINITION, Sort.MEMBER) and not place:
        # "The `store.py` helpers" are in that file.
        yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=name, doubt=ambiguity.HALF_READ)
    elif adding and (node := NODE_ID.fullmatch(name.text)):
        test = Name(node[1], marked=True)
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=test, topic="named")
    elif is_whole_file or (thing.sort is Sort.FILE and not name.plain):
        is_new = bool(is_whole_file) and "new" in thing.words
        yield Claim(Kind.FILE_TOUCHED, action=act.action, target=name, emphatic=is_new)
    elif adding and is_test:
        yield Claim(Kind.TESTS_EXIST, action=Action.ADD, target=name, topic="named")
    elif not (name.plain and thing.sort is Sort.OTHER):
        kind, words = (Kind.NEW_SYMBOL, {"new"}) if adding else (Kind.REMOVED_CODE, lexicon.UNUSED)
        emphatic = bool(thing.words & words) or act.verb.startswith("introduc")
        place = place or act.predicate.name("of")
        yield Claim(kind, action=act.action, target=name, place=place, emphatic=emphatic)


def _is_file(name: Name | None) -> bool:
    return bool(name and name.is_path and "." in name.text.rpartition("/")[2])


def _changed(act: Act, thing: Thing) -> Iterator[Claim]:
    name, place = thing.named, act.predicate.name("in", "inside", "within")
    if name and not name.plain and name.is_path:
        # A file can be mended from elsewhere, but "fix `a.sh` to use stdin" is an edit of it.
        action = Action.CHANGE if TO_DO.match(act.predicate.rest.mask) else act.action
        yield Claim(Kind.FILE_TOUCHED, action=action, target=name)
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
        yield Claim(Kind.FILE_TOUCHED, action=Action.CHANGE, target=to, indirect=True)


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
            else ambiguity.AT_RUN_TIME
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
    # "Pin the clock to noon" names no version.
    goals = act.predicate.things("to")
    is_versioned = not goals or NEWER.search(goals[0].phrase.text)
    if thing.named and is_versioned and pattern("bump|upgrad|downgrad|pin").match(act.verb):
        yield Claim(Kind.DEPENDENCY, action=Action.SET, target=thing.named)
    elif thing.sort is Sort.VERSION and act.verb.startswith("bump"):
        yield Claim(Kind.VERSION, action=Action.SET)


Rule = Callable[[Act, Thing], Iterator[Claim]]
# After these verbs, "to" and "from" lead to a name, and not to a place.
TRANSFORMS = (Action.RENAME, Action.MOVE, Action.EXTRACT, Action.REPLACE)
BY_SORT: dict[Sort, Rule] = {
    Sort.TESTS: _tests,
    Sort.DOCS: tests_docs_callers.docs,
    Sort.DEPENDENCY: _dependency,
}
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
    Action.DOCUMENT: tests_docs_callers.documented,
    Action.COVER: tests_docs_callers.covered,
}
