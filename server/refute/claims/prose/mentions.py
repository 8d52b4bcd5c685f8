"""Finds the files, functions and tests that a description names, whatever its grammar."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from refute.claims import paths
from refute.claims.claim import TEST_NAME, Action, Claim, Kind, Name, Sort
from refute.claims.prose import lexicon
from refute.claims.prose.act import Act
from refute.claims.prose.clauses import NEGATED_OR_MODAL, Clause
from refute.claims.prose.noun_phrases import PREPOSITIONS, SUBORDINATORS
from refute.claims.prose.passages import Passage
from refute.claims.prose.phrase import Phrase, pattern
from refute.claims.prose.tests_docs_callers import EXPERIMENT

NAME = pattern("<name>")
# `load_rates` and `loadRates`, but not `iOS`, `GitHub` or `MAX_NIGHTS`.
FUNCTION_NAME = re.compile(r"_*[a-z][a-z\d]+(?:_|[A-Z][a-z])\w+")
PART = re.compile(r"[A-Za-z][a-z]+")
OWN_NAME = re.compile(r"_[a-z]|test_|Test[A-Z]")
A_DEFINITION = pattern(r" (?:helper|function|method|component|hook|utility)\b")
A_PLACE = pattern(r" (?:in|inside|into) (?:<name>(?:,|,? and) )*$")
# A place within a further clause is that clause's, as in "the icon, used as a logo in `a.py`".
ANOTHER_PLACE = pattern(
    rf" (?:{SUBORDINATORS}|as|to (?:match|mirror|reflect|follow)|matching|mirroring"
    rf"|\w+ed(?= (?:{PREPOSITIONS}) ))(?: .*)? (?:in|inside|into) "
)
NEW_TESTS = pattern(
    rf"(?:\badd(?:s|ed)?|(?:^|\b(?:an?|with|{lexicon.NUMBER}) (?:\w+ )?)new)"
    rf"(?: (?!(?:{PREPOSITIONS}|{SUBORDINATORS}|manual|existing) )[^\s:;]+){{0,5}}"
    r" (?:tests\b(?![/-]| (?:job|step|to ci))"
    r"|test(?=$|,| (?:cases?|suite|file|for|that|\w+ing|<name>)))"
)
SIGNATURE = pattern(r"generated (?:with|by) ")
# What is said to go, or to have been, need not be there.
GOES = pattern(
    r"\b(?:remov|delet|drop|eliminat|renam|replac|revert|merg|inlin|prior|old|former|instead)|→|->"
)
# In "Django's `get_site()`", it may be a library's.
OF_ANOTHER = pattern(r"\w['\u2019]s $")
CONTEXT = 300
ADDS = pattern(r"\b(?:add(?:s|ed)?|new) $")
NOW = pattern(r"(<name>) now \w")
# "The `setup.py` template" and "the `setup.py` path" are somewhere else.
ABOUT_A_FILE = pattern(
    r"<name> (?:\w+ )?(?:template|path|link|reference|name|location|entry|entrie|generat\w+|check"
    r"|detection|handling|support|call|invocation|usage|import|test)s?\b"
    r"|<name> \w+ing(?= (?:to|for|in) |$)"
)
EDITS = frozenset(Action) - {Action.OTHER, Action.KEEP, Action.COVER, Action.DOCUMENT}


def edited_files(clause: Clause, act: Act | None) -> Iterator[Claim]:
    """As in "remove the logging in `a.py`", "update `a.py` help text" and "`a.py` now exits"."""
    if subject := NOW.match(clause.phrase.mask):
        name = clause.phrase.group(subject, 1).as_name()
        if _is_code_or_page(name):
            yield Claim(Kind.FILE_TOUCHED, action=Action.FIX, target=name, indirect=True)
    if act is None or act.action not in EDITS or act.verb in ("is", "new"):
        return
    homes = ["in", "inside", "within"]
    homes += {Action.ADD: ["to", "into"], Action.REMOVE: ["from"]}.get(act.action, ["into"])
    things = [thing for word, each in act.predicate.complements if word in homes for thing in each]
    things = [] if ANOTHER_PLACE.search(f" {act.predicate.rest.mask}") else things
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
    """What is presented as part of the work, in whatever words, and so must be there."""
    mask, passage = clause.phrase.mask, clause.passage
    end = denial.start() if (denial := NEGATED_OR_MODAL.search(mask)) else len(mask)
    if NEW_TESTS.search(mask, 0, end) and not EXPERIMENT.search(clause.phrase.text):
        yield Claim(Kind.TESTS_EXIST, action=Action.MENTION)
    adds = act is not None and act.action in (Action.ADD, Action.EXTRACT, Action.DOCUMENT)
    things = act.predicate.objects if act and adds else []
    # "6 `Worker` stubs" are of that kind, and none is so named.
    objects = [t.name.text for t in things if t.name and (t.named or not t.count)]
    for match, name in _names(clause.phrase):
        before, after = mask[: match.start()], mask[match.end() :]
        place = bisect_left(passage.phrase.offsets, clause.phrase.offsets[match.start()])
        context = passage.phrase.mask[max(place - CONTEXT, 0) : place] + after
        is_added = name.text in objects or bool(ADDS.search(before))
        leads = passage.item and place == 0
        if match.start() > end:
            return
        if _is_code_or_page(name):
            is_added &= not (paths.is_docs(name.text) and ABOUT_A_FILE.match(mask, match.start()))
            is_reported = act is not None or passage.item
            is_place = is_reported and A_PLACE.search(before) and not ANOTHER_PLACE.search(before)
            if is_place or leads or ((is_reported or is_added) and not GOES.search(context)):
                yield Claim(
                    Kind.FILE_TOUCHED,
                    action=Action.MENTION,
                    target=name,
                    emphatic=is_added or leads or bool(adds and is_place),
                    in_passing=name.text not in objects,
                )
        elif GOES.search(context) or OF_ANOTHER.search(before) or name.text.endswith("_"):
            continue
        elif name.is_identifier and name.text.isascii() and not name.is_path:
            is_called = clause.phrase.text[: match.end()].rstrip("`").endswith(")")
            is_function = is_called or A_DEFINITION.match(after) or OWN_NAME.match(name.last)
            # Two words may be a term, as `camelCase` is, and a class is often a library's.
            is_long = len(PART.findall(name.last)) > 2 and (is_added or name.last[0].islower())
            # In "the `test_rate_limit` tests", it is a file or a prefix.
            is_test = is_long and TEST_NAME.fullmatch(name.last) and not after.startswith(" tests")
            is_shown = is_added or leads or bool(is_test)
            is_reported = is_shown or adds or (is_called and passage.item)
            if (is_function and is_reported) or (is_long and is_shown):
                yield Claim(
                    Kind.NEW_SYMBOL,
                    action=Action.MENTION,
                    target=name,
                    emphatic=True,
                    in_passing=name.text not in objects,
                )


def named(phrase: Phrase) -> Iterator[tuple[Claim, Phrase]]:
    """Every name of code. Whatever is said of it, the diff must not use it undefined."""
    for match, name in _names(phrase):
        if name.is_identifier and not name.is_path:
            yield Claim(Kind.NEW_SYMBOL, action=Action.MENTION, target=name), phrase.group(match)


def summary(found: Sequence[Passage]) -> Claim:
    """The description as a whole."""
    names = (name for each in found for _, name in _names(each.phrase))
    code = {name.text: name for name in names if _is_code(name) or name.file_name}
    body = " ".join(each.phrase.text for each in found[1:] if not SIGNATURE.match(each.phrase.text))
    return Claim(Kind.SUMMARY, found[0].phrase.text, body=body, names=tuple(code.values()))


def _is_code(name: Name) -> bool:
    is_shaped = FUNCTION_NAME.fullmatch(name.last) or len(PART.findall(name.last)) > 2
    is_word = name.is_identifier or name.is_flag
    return (
        is_word and not name.is_path and name.text.isascii() and bool(name.is_certain or is_shaped)
    )


def _names(phrase: Phrase) -> Iterator[tuple[re.Match[str], Name]]:
    return ((match, phrase.group(match).as_name()) for match in NAME.finditer(phrase.mask))


def _is_code_or_page(name: Name) -> bool:
    is_file = paths.is_source(name.text) or name.text.endswith((".md", ".mdx", ".rst"))
    return is_file and bool(re.fullmatch(r"[\w./-]*\w\.\w+", name.text))
