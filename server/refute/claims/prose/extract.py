"""Finds every claim in a description."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from refute.claims.claim import Action, Claim, Kind, Name
from refute.claims.prose.acts import act_of
from refute.claims.prose.assurances import assurances
from refute.claims.prose.clauses import clauses, is_release_note, is_squash
from refute.claims.prose.lexicon import VERBS, Form
from refute.claims.prose.passages import Passage, passages
from refute.claims.prose.phrase import Phrase, pattern
from refute.claims.prose.rules import claims_of
from refute.finding import RefuteError, Span
from refute.source.text import LINE_BREAK

MAX_DESCRIPTION = 200_000
STATED = re.compile(r"\[([a-z][a-z-]+)\] ")
TICKET = re.compile(
    r"\[?(?:#\d+|[A-Za-z]{2,10}-(?:[a-z\d]*\d[a-z\d.]*|[a-z]{3}))\]?(?: \(.*?\)| \[.*?\])?(?::| -) "
)
ESSAY_LINES, OPENING_LINES = 120, 30
CHANGES = pattern(r"\b(?:change[sd]|modified)\b")
NAME = pattern("<name>")
# The act that `- [KIND] text` implies, when the text has no verb that the grammar knows.
IMPLIED = {
    Kind.TESTS_EXIST: Action.ADD,
    Kind.NEW_SYMBOL: Action.ADD,
    Kind.REMOVED_CODE: Action.REMOVE,
    Kind.RENAME: Action.RENAME,
    Kind.MOVED: Action.MOVE,
}


@dataclass(frozen=True)
class Pattern:
    """A plugin's way to spot a claim. The groups `target` and `detail` are optional."""

    kind: str
    regex: re.Pattern[str]


def extract(
    description: str, patterns: Sequence[Pattern] = (), kinds: Collection[str] = ()
) -> list[Claim]:
    """`kinds` are those that plugins add, which a bullet may state outright too."""
    if len(description) > MAX_DESCRIPTION:
        raise RefuteError(
            f"the description is longer than the limit of {MAX_DESCRIPTION:,} characters"
        )
    found = passages(description)
    starts = [0, *(match.end() for match in LINE_BREAK.finditer(description))]
    body_doubt = ""
    if is_squash(description):
        body_doubt = "it is one step of a squash, which a later step may have undone"
    elif found and found[0].title and is_release_note(found[0]):
        body_doubt = "it may list the work of other commits"
    claims: dict[Claim, Claim] = {}
    for passage in found:
        for claim, phrase in _claims_in(passage, patterns, {*Kind, *kinds}):
            is_ticket = passage.item and TICKET.match(passage.phrase.text)
            doubt = (
                "it may be the title of an issue"
                if is_ticket
                else claim.doubt or ("" if passage.title else body_doubt)
            )
            if claim.kind == Kind.SCOPE and claim.qualified:
                # With nothing but a title, its type is all that a reader has to go by.
                claim = replace(claim, emphatic=len(found) == 1)
            if not doubt and _is_deep_in_an_essay(phrase, passage, starts):
                doubt = "so long a text may be a manual, and not a list of changes"
            placed = replace(claim, text=phrase.text, span=_span(phrase, starts), doubt=doubt)
            claims.setdefault(replace(placed, doubt="", qualified=False), placed)
    return sorted(claims.values(), key=lambda claim: claim.span)


def _claims_in(
    passage: Passage, patterns: Sequence[Pattern], kinds: Collection[str]
) -> Iterator[tuple[Claim, Phrase]]:
    stated = STATED.match(passage.phrase.text)
    if passage.item and stated and stated[1] in kinds:
        yield from _stated(stated[1], Passage(passage.phrase.after(stated)))
        return
    for clause in clauses(passage):
        assured = list(assurances(clause))
        yield from assured
        # "This only touches tests" sets a limit, and reports no act.
        limits = any(claim.kind == Kind.SCOPE and not claim.qualified for claim, _ in assured)
        if not limits and (act := act_of(clause)):
            for claim in claims_of(act):
                yield replace(claim, doubt=claim.doubt or act.doubt), clause.phrase
        for custom in patterns:
            if match := custom.regex.search(clause.phrase.text):
                groups = match.groupdict()
                target, to = (_marked(groups.get(group)) for group in ("target", "detail"))
                yield Claim(custom.kind, target=target, to=to), clause.phrase


def _stated(kind: str, passage: Passage) -> Iterator[tuple[Claim, Phrase]]:
    """`- [KIND] text` is a claim of that kind, however the text is worded."""
    phrase = passage.phrase
    parsed = [claim for claim, _ in _claims_in(passage, (), ()) if claim.kind == kind]
    if not parsed:
        names = [phrase.group(match).as_name() for match in NAME.finditer(phrase.mask)]
        words = [Name(word, marked=True) for word in re.findall(r"[\w./-]*\w", phrase.text)]
        if not names and len(words) == 1 + (kind == Kind.RENAME):
            names = words
        target, to, *_ = [*names, None, None]
        action = IMPLIED.get(Kind(kind), Action.CHANGE) if kind in list(Kind) else Action.OTHER
        parsed = [
            Claim(
                kind,
                action=action,
                target=target,
                to=to,
                emphatic=kind in (Kind.TESTS_PASS, Kind.CALL_SITES),
            )
        ]
    yield from ((replace(claim, doubt="", stated=True), phrase) for claim in parsed)


def _is_deep_in_an_essay(phrase: Phrase, passage: Passage, starts: list[int]) -> bool:
    """There, only the past tense or a heading such as "Changes" shows that work is reported."""
    if len(starts) < ESSAY_LINES or bisect_right(starts, phrase.offsets[0]) < OPENING_LINES:
        return False
    _, form = VERBS.get(phrase.mask.lower().partition(" ")[0], (None, None))
    nearest = [*passage.headings, *passage.lead_ins][-1:]
    return form is not Form.PAST and not any(CHANGES.search(each.mask) for each in nearest)


def _marked(text: str | None) -> Name | None:
    return Name(text.strip("`"), marked=True) if text else None


def _span(phrase: Phrase, starts: list[int]) -> Span:
    first, last = phrase.offsets[0], phrase.offsets[-1]
    line, end_line = bisect_right(starts, first), bisect_right(starts, last)
    return Span(line, first - starts[line - 1] + 1, end_line, last - starts[end_line - 1] + 2)
