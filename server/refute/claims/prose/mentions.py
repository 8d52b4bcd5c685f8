"""Finds the files and functions that a clause names without making them the object of its verb."""

import re
from collections.abc import Iterator, Sequence

from refute.claims import paths
from refute.claims.claim import Action, Claim, Kind, Name, Sort
from refute.claims.prose import lexicon
from refute.claims.prose.act import Act
from refute.claims.prose.clauses import NEGATED_OR_MODAL, Clause
from refute.claims.prose.lexicon import VERBS, WORD
from refute.claims.prose.phrase import Phrase, pattern

NAME = pattern("<name>")
# `load_rates` and `loadRates`, but not `iOS`, `GitHub` or `MAX_NIGHTS`.
FUNCTION_NAME = re.compile(r"_*[a-z][a-z\d]+(?:_|[A-Z][a-z])\w+")
ADDS = pattern(r"\b(?:add(?:s|ed)?|new) $")
NOW = pattern(r"(<name>) now \w")
# "The `setup.py` template" and "the `setup.py` path" are somewhere else.
ABOUT_A_FILE = pattern(
    r"<name> (?:\w+ )?(?:template|path|link|reference|name|location|entry|entrie|generat\w+|check"
    r"|detection|handling|support|call|invocation|usage|import|test)s?\b"
)
EDITS = frozenset(Action) - {Action.OTHER, Action.KEEP, Action.COVER, Action.DOCUMENT}
# Long enough to say something, and cut so that "cached" meets "caching".
MIN_WORD, STEM = 4, 5
COMMON_WORDS = frozenset(
    {*VERBS, *lexicon.NOUNS, *lexicon.ADJECTIVES, *lexicon.DETERMINERS, *lexicon.GLUE}
)


def edited_files(clause: Clause, act: Act | None) -> Iterator[Claim]:
    """As in "remove the logging in `a.py`", "update `a.py` help text" and "`a.py` now exits"."""
    if subject := NOW.match(clause.phrase.mask):
        name = clause.phrase.group(subject, 1).as_name()
        if _is_code_or_page(name):
            yield Claim(Kind.FILE_TOUCHED, action=Action.FIX, target=name, indirect=True)
    if act is None or act.action not in EDITS or act.verb in ("is", "new"):
        return
    homes = ["in", "inside", "within", "into"]
    homes += {Action.ADD: ["to"], Action.REMOVE: ["from"]}.get(act.action, [])
    things = [thing for word, each in act.predicate.complements if word in homes for thing in each]
    if act.action in (Action.CHANGE, Action.FIX, Action.EXTRACT):
        things += (thing for thing in act.predicate.objects if thing.sort is not Sort.TESTS)
    action = Action.FIX if act.action is Action.FIX else Action.CHANGE
    for thing in things:
        if (
            thing.name
            and _is_code_or_page(thing.name)
            and not ABOUT_A_FILE.search(thing.phrase.mask)
        ):
            yield Claim(Kind.FILE_TOUCHED, action=action, target=thing.name, indirect=True)


def presented(clause: Clause, act: Act | None) -> Iterator[Claim]:
    """A source file or a function that is presented as part of the work, and so must exist."""
    adds = act is not None and act.action in (Action.ADD, Action.EXTRACT)
    added = [thing.name for thing in act.predicate.objects if thing.name] if act and adds else []
    for match, name in _names(clause.phrase):
        if NEGATED_OR_MODAL.search(clause.phrase.mask[: match.start()]):
            return
        if name.is_path:
            is_added = (
                act or clause.passage.item or ADDS.search(clause.phrase.mask[: match.start()])
            )
            if paths.is_source(name.text) and is_added:
                yield Claim(Kind.FILE_TOUCHED, action=Action.MENTION, target=name)
        elif name.is_identifier:
            is_called = clause.phrase.text[: match.end()].rstrip("`").endswith(")")
            is_function = is_called or re.match(r"_[a-z]|test_", name.last)
            # Two words may be a term, as `camelCase` is.
            is_long = FUNCTION_NAME.fullmatch(name.last) and len(WORD.findall(name.last)) > 2
            is_object = any(each.text == name.text for each in added)
            if (is_function and (adds or clause.passage.item)) or (is_long and is_object):
                yield Claim(Kind.NEW_SYMBOL, action=Action.MENTION, target=name, emphatic=True)


def named(phrase: Phrase) -> Iterator[tuple[Claim, Phrase]]:
    """Every name of code. Whatever is said of it, the diff must not use it undefined."""
    for match, name in _names(phrase):
        if name.is_identifier and not name.is_path:
            yield Claim(Kind.NEW_SYMBOL, action=Action.MENTION, target=name), phrase.group(match)


def summary(clauses: Sequence[Clause]) -> Claim:
    """The description as a whole: the code that it names, and the words that carry its matter."""
    reports = [
        clause for clause in clauses if clause.phrase.mask.lower().partition(" ")[0] in VERBS
    ]
    names = {name.text: name for clause in clauses for name in _code_names(clause.phrase)}
    is_reported = any(any(_code_names(clause.phrase)) for clause in reports)
    return Claim(
        Kind.SUMMARY,
        topic=clauses[0].prefix.lower(),
        # Without several statements, the names may be mere background.
        names=tuple(names.values()) if len(clauses) > 2 and reports else (),
        emphatic=is_reported,
        stems=_stems(clauses),
        title_stems=_stems([each for each in clauses if each.passage is clauses[0].passage]),
    )


def _stems(clauses: Sequence[Clause]) -> frozenset[str]:
    words = (word.lower() for each in clauses for word in WORD.findall(each.phrase.text))
    return frozenset(w[:STEM] for w in words if len(w) >= MIN_WORD and w not in COMMON_WORDS)


def _code_names(phrase: Phrase) -> Iterator[Name]:
    for _, name in _names(phrase):
        is_function = not name.is_path and FUNCTION_NAME.fullmatch(name.last)
        if is_function or name.is_certain or _is_code_or_page(name):
            yield name


def _names(phrase: Phrase) -> Iterator[tuple[re.Match[str], Name]]:
    return ((match, phrase.group(match).as_name()) for match in NAME.finditer(phrase.mask))


def _is_code_or_page(name: Name) -> bool:
    is_file = paths.is_source(name.text) or name.text.endswith((".md", ".mdx", ".rst"))
    return is_file and bool(re.fullmatch(r"[\w./-]*\w\.\w+", name.text))
