"""Finds every claim in a description."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from refute.claims.claim import Action, Claim, Kind, Name
from refute.claims.prose import ambiguity
from refute.claims.prose.act_claims import claims_of
from refute.claims.prose.clauses import Clause, clauses
from refute.claims.prose.guarantees import guarantees
from refute.claims.prose.lexicon import Form
from refute.claims.prose.mentions import NAME, edited_files, named, presented, summary
from refute.claims.prose.passages import Passage, passages
from refute.claims.prose.phrase import Phrase
from refute.claims.prose.sentence_forms import act_of
from refute.finding import RefuteError, Span
from refute.syntax.text import LINE_BREAK

MAX_DESCRIPTION = 200_000
MAX_DETAILS = 10
# Such a commit names, and uses, code that is still to be written.
TEST_FIRST = re.compile(r"(?i)\bred phase\b|\badd(?:s|ed)? failing tests?\b|n[o']t exist yet")
STATED = re.compile(r"\[([a-z][a-z-]+)\] ")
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
    found = ambiguity.without_quoted_notes(passages(description))
    starts = [0, *(match.end() for match in LINE_BREAK.finditer(description))]
    whole_doubt = ambiguity.about_the_whole(found)
    body_doubt, steps = ambiguity.about_the_body(found), ambiguity.about_the_steps(description)
    is_test_first = any(TEST_FIRST.search(each.phrase.text) for each in found)
    claims: dict[Claim, Claim] = {}
    for index, passage in enumerate(found):
        around = ambiguity.about_the_passage(passage, found[index + 1 : index + MAX_DETAILS])
        step = next((doubt for end, doubt in steps if end > passage.phrase.offsets[0]), "")
        around = whole_doubt or around or ("" if passage.title else body_doubt or step)
        for claim, phrase in _claims_in(passage, patterns, {*Kind, *kinds}):
            if is_test_first and claim.kind == Kind.NEW_SYMBOL and claim.is_implied:
                continue
            span = _span(phrase, starts)
            doubt = around or ambiguity.about_the_position(passage, span.line, len(starts))
            if claim.kind == Kind.SCOPE and claim.qualified:
                # With nothing but a title, its type is all that a reader has to go by.
                claim = replace(claim, emphatic=len(found) == 1)
            if passage.title and len(found) > 1:
                doubt = doubt or ambiguity.about_the_title(claim)
            placed = replace(
                claim, text=phrase.text, span=span, context_doubt=doubt, listed=passage.item
            )
            claims.setdefault(replace(placed, doubt="", qualified=False), placed)
    if found:
        doubt = whole_doubt or body_doubt or ("" if any(clauses(found[0])) else ambiguity.HISTORY)
        whole = replace(summary(found), span=_span(found[0].phrase, starts), doubt=doubt)
        claims[whole] = whole
    return sorted(claims.values(), key=lambda claim: claim.span)


def _claims_in(
    passage: Passage, patterns: Sequence[Pattern], kinds: Collection[str]
) -> Iterator[tuple[Claim, Phrase]]:
    stated = STATED.match(passage.phrase.text)
    if passage.item and stated and stated[1] in kinds:
        yield from _stated(stated[1], Passage(passage.phrase.after(stated)))
        return
    yield from named(passage.phrase)
    for clause in clauses(passage):
        guaranteed = list(guarantees(clause))
        for claim, phrase in guaranteed:
            worded = replace(claim, text=phrase.text)
            doubt = claim.doubt or ambiguity.about_the_extent(worded, clause)
            yield replace(claim, doubt="" if claim.kind == Kind.TESTS_PASS else doubt), phrase
        # "This only touches tests" sets a limit, and reports no act.
        if not any(claim.kind == Kind.SCOPE and not claim.qualified for claim, _ in guaranteed):
            yield from ((claim, clause.phrase) for claim in _reported(clause))
        for custom in patterns:
            if match := custom.regex.search(clause.phrase.text):
                groups = match.groupdict()
                target, to = (_marked(groups.get(group)) for group in ("target", "detail"))
                yield Claim(custom.kind, target=target, to=to), clause.phrase


def _reported(clause: Clause) -> Iterator[Claim]:
    act = act_of(clause)
    found = list(claims_of(act)) if act else []
    files = {name.text for claim in found for name in claim.files}
    further = (*edited_files(clause, act), *presented(clause, act))
    found += (claim for claim in further if not (claim.target and claim.target.text in files))
    # In "`test_cli`: removed `--out`", the name that leads says where.
    leaders = (clause.topic, *clause.passage.lead_ins[-1:])
    is_placed = any(NAME.match(leader.mask) for leader in leaders)
    for each in found:
        claim = replace(each, text=clause.phrase.text, qualified=each.qualified or is_placed)
        setting = ambiguity.about_the_setting(claim, clause, act.form if act else Form.PAST)
        doubt = ambiguity.strongest(claim.doubt, act.doubt if act else "", setting)
        words = clause.passage.phrase if clause.passage.item else clause.phrase
        yield replace(claim, doubt=doubt, body=words.text if claim.files else "")


def _stated(kind: str, passage: Passage) -> Iterator[tuple[Claim, Phrase]]:
    """`- [KIND] text` is a claim of that kind, however the text is worded."""
    phrase = passage.phrase
    found = _claims_in(passage, (), ())
    parsed = [claim for claim, _ in found if claim.kind == kind and not claim.is_implied]
    if not parsed:
        names = [phrase.group(match).as_name() for match in NAME.finditer(phrase.mask)]
        words = [Name(word, marked=True) for word in re.findall(r"[\w./-]*\w", phrase.text)]
        if not names and len(words) == (2 if kind == Kind.RENAME else 1):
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


def _marked(text: str | None) -> Name | None:
    return Name(text.strip("`"), marked=True) if text else None


def _span(phrase: Phrase, starts: list[int]) -> Span:
    first, last = phrase.offsets[0], phrase.offsets[-1]
    line, end_line = bisect_right(starts, first), bisect_right(starts, last)
    return Span(line, first - starts[line - 1] + 1, end_line, last - starts[end_line - 1] + 2)
