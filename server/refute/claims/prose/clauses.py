"""Decides which clauses speak of this change: not plans, history, advice or questions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from refute.claims.prose import lexicon
from refute.claims.prose.lexicon import THIS_CHANGE, VERBS, Form
from refute.claims.prose.passages import Passage
from refute.claims.prose.phrase import Phrase, pattern

SENTENCE_END = pattern(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!etc\.) ")
PART_END = pattern(r"; | [-\u2013]+ | ?— ?|: ")
CONVENTIONAL = pattern(
    r"(feat|feature|fix|bugfix|docs?|tests?|ci|build|chore|refactor|perf|style|deps|revert)"
    r"(?:\([^)]*\))?!?: "
)
ASIDE = pattern(r" ?\(([^()]*)\)")
# Headings and labels under which nothing is said to be done.
NOT_THE_CHANGE = pattern(
    r"\b(?:next steps?|to-? ?dos?|future|follow[- ]?ups?|remaining|later|planned"
    r"|plans?(?<!test plan)"
    r"|roadmap|not (?:yet |in |part )?\w+|out of scope|non-goals?|deferred|left (?:out|to|for)"
    r"|pending"
    r"|known (?:issue|limitation|gap)s?|limitations|background|motivation|problems?|root causes?"
    r"|history|previous(?:ly)?|before|alternatives?|rejected|considered|how to|steps to|repro\w*"
    r"|usage|examples?|migration (?:guide|steps|path|notes)|upgrad(?:e guide|ing)|action required"
    r"|recommend\w+|suggest\w+|proposed|proposal|ideas?|questions?|workarounds?|reminders?"
    r"|instructions|after merg\w+|should|must|needs?|needed|will|would|could|to be|won't|wip"
    r"|symptoms?"
    r"|original (?:prompt|issue)|(?:filed|created|opened|closed|new|open|related) (?:\w+ ){0,2}"
    r"(?:issues?|tasks?|epics?|tickets?)|(?:issues?|tasks?|tickets?) (?:filed|created|closed))\b"
    r"|\b(?:said|says|wrote|asked|asks|requested|feedback|reads)$|^(?:context|migration|skipped"
    r"|why|issue|bug|cause|current behaviou?r|to \w+(?: \w+){0,3})$"
)
TRACKING = pattern(
    r"^filed\b|\b(?:add|creat|fil|open|clos|track)\w* (?:\S+ ){0,3}(?:issues|tasks|tickets"
    r"|epics?)\b"
)
CHANGE_LIST = pattern(
    rf"{THIS_CHANGE}|\b(?:changes?|changed|summary|what|overview|description|solution|fix(?:es)?"
    r"|implementation|details|done|modified|updates?|highlights|checklist)\b|^files$"
)
ELSEWHERE = pattern(
    r"\b(?:follow[- ]?up (?:pr|commit|change)|(?:in|as|for) a follow[- ]?up|to-?do\b(?! comment)"
    r"|(?:separate|another|other|later|future|next|previous|earlier|prior|last|upcoming|different"
    r"|companion|parent|subsequent) (?:\w+ )?(?:prs?|pull requests?|commits?|changes?|patch|release"
    r"|fix|session"
    r"|repo(?:sitory)?|branch|week|month|year|sprint|version)|separately|upstream|yesterday|ago"
    r"|tomorrow|next time|later(?: on)?$|(?:in|by|via|since) (?:pr |commit )?(?:#\d+"
    r"|(?=\w*\d)[0-9a-f]{7,40})"
    r"|(?:was|were|been) (?:already|previously|originally)|already (?:\w+ed|done|on)"
    r"|on (?:main|master)\b"
    r"|(?:but|then|and|later) (?:\w+ )?(?:reverted|backed (?:it )?out|undid|put it back"
    r"|restored it)"
    r"|not (?:yet )?(?:committed|included|pushed|checked in)|locally|temporarily|(?:in|on) the wiki"
    r"|(?:after|once) (?:this|it) (?:is )?(?:merge|land)\w*|after merging|planned|pending|your)\b"
)
UNREAL = pattern(
    r"(?:if|when|once|unless|until|please|previously|originally|before|maybe|perhaps|ideally"
    r"|eventually|later|next|remember|consider|let's|note to self|for example|e\.g\.|to \w+)\b"
)
NEGATED_OR_MODAL = pattern(
    r"n't\b|\b(?:not|never|will|would|should|could|might|may|must|can|cannot|need|needs|plan\w*"
    r"|want\w*|going|intend\w*|tried|try|consider\w*|whether|if|says?|said|claim\w*|asked)\b|'ll\b"
)
CONJUNCT = pattern(
    r"(?:,? (?:and|but|then|plus|&)|,)(?: (?:also|then|I|we))* (?=([\w\ue000\ue001]+))"
)
EMBEDDING = pattern(r"\b(?:to (?!the\b|an?\b)[a-z]+|that|which|when|so|will|can|now)\b")
OUR_SUBJECT = pattern(
    rf"(?:(?:{THIS_CHANGE}|this|I|we|I've|we've|have|has|also|then|now|and|\w+ly),? )*"
)
DESTINATION = pattern(r" to \w+$")
OWN_SUBJECT = pattern(
    r"(?:all|every|each|the|its|their|no|docs|tests|callers|<name>)(?:(?! and |,).){0,60}? "
    r"(?:(?:was|were|ha(?:s|ve) been|are|is)(?: \w+)? )?(?:updated|migrated|added|included|removed"
    r"|adjusted|fixed|changed|deleted|renamed|switched)(?: accordingly| too| as well| to match)?$"
    r"|no (?:[\w-]+ ){1,3}(?:changes?|dependencies)$"
)
UNKNOWN_VERB = pattern(r"(?P<word>[a-z]{3,}) (?P<object>(?:the|an?|all|every) )?")
OTHERS_TITLE = pattern(r"(?:fixup|squash|amend)! ")
MAX_SENTENCE = 2000


@dataclass(frozen=True)
class Clause:
    phrase: Phrase
    passage: Passage
    label: Phrase = field(default_factory=Phrase)
    """What stands before it: the words before its colon, a lead-in, or the heading."""
    opens: bool = False
    """It is the first clause of its passage."""
    aside: bool = False
    embedded: bool = False
    """Its verb may continue a "to …" or "that …", and so tell what the code does."""
    borrowed: bool = False
    """Its verb shares the subject of an earlier one, and that subject is not this change."""
    prefix: str = ""
    """The type of a conventional commit, such as `docs`."""
    topic: Phrase = field(default_factory=Phrase)
    """The words before its colon, as in "Parser: no behaviour change"."""


def clauses(passage: Passage) -> Iterator[Clause]:
    if any(_rules_out(phrase) for phrase in passage.introductions):
        return
    phrase, prefix = passage.phrase, ""
    if passage.title and OTHERS_TITLE.match(phrase.text):
        return
    conventional = CONVENTIONAL.match(phrase.mask)
    # "Tests: added" and "Docs: none" answer a heading; they are no commit's type.
    if conventional and conventional[1] not in ("Tests", "Docs"):
        phrase, prefix = phrase.after(conventional), conventional[1]
        if prefix.lower() == "revert":
            return
    opens = True
    for whole in phrase.split(SENTENCE_END):
        sentence, asides = _without_asides(whole)
        is_elsewhere = any(ELSEWHERE.search(aside.mask) for aside in asides)
        if len(whole.text) > MAX_SENTENCE or whole.mask.endswith("?") or is_elsewhere:
            continue
        introductions = passage.introductions if opens else ()
        label, topic = introductions[-1].strip() if introductions else Phrase(), Phrase()
        for part in _parts(sentence):
            if UNREAL.match(part.mask):
                break
            form = _opening_form(part, passage)
            for conjunct, embedded in () if ELSEWHERE.search(part.mask) else _conjuncts(part, form):
                yield Clause(
                    conjunct,
                    passage,
                    label,
                    opens,
                    embedded=embedded,
                    borrowed=form is None and _borrows_subject(conjunct, part),
                    prefix=prefix,
                    topic=topic,
                )
                opens = False
            is_topic = _is_followed_by_colon(sentence, part)
            is_last = part.offsets[-1] == sentence.strip().offsets[-1]
            if (is_topic or (len(part.mask.split()) < 4 and not is_last)) and _rules_out(part):
                return
            label, opens, topic = part, False, part if is_topic else topic
        yield from (Clause(aside, passage, label, aside=True) for aside in asides)


def _parts(sentence: Phrase) -> list[Phrase]:
    return [part.strip() for part in sentence.split(PART_END) if part.strip()]


def _is_followed_by_colon(sentence: Phrase, part: Phrase) -> bool:
    return sentence[sentence.offsets.index(part.offsets[-1]) + 1 :].mask.lstrip().startswith(":")


def _rules_out(introduction: Phrase) -> bool:
    last = list(introduction.split(SENTENCE_END))[-1].strip().mask
    words = last.lower().split()
    # "Add usage examples" is a claim with details below it, not a section of examples.
    if TRACKING.search(last):
        return True
    if len(words) > 1 and words[0] in VERBS and words[-1] not in ("needed", "required"):
        return bool(ELSEWHERE.search(last))
    return bool(NOT_THE_CHANGE.search(last) or ELSEWHERE.search(last))


def _without_asides(sentence: Phrase) -> tuple[Phrase, list[Phrase]]:
    asides = [sentence.group(match, 1).strip() for match in ASIDE.finditer(sentence.mask)]
    return sum(sentence.split(ASIDE), Phrase()), [aside for aside in asides if aside]


def _opening_form(part: Phrase, passage: Passage) -> Form | None:
    """The form of an opening verb that the lexicon lacks: "Clamped …", "Clamps the …"."""
    match = UNKNOWN_VERB.match(part.mask)
    if not match or match["word"].lower() in (*VERBS, *lexicon.DETERMINERS):
        return None
    if match["word"].endswith("ed"):
        return Form.PAST if passage.title or match["object"] else None
    if match["word"].endswith("s"):
        return Form.THIRD if match["object"] else None
    return Form.BASE if passage.title and not OUR_SUBJECT.fullmatch(f"{match['word']} ") else None


def _conjuncts(part: Phrase, opening: Form | None) -> Iterator[tuple[Phrase, bool]]:
    """Splits "renamed A and updated B", but not "will rename A and update B"."""
    start, embedded = 0, False
    first = next((word for word in part.mask.lower().split()[:4] if word in VERBS), "")
    for match in CONJUNCT.finditer(part.mask):
        before, after = part.mask[: match.start()], part.mask[match.end() :]
        if NEGATED_OR_MODAL.search(before):
            break
        _, form = VERBS.get(match[1].lower(), (None, None))
        forms = (VERBS[first][1], Form.PAST) if first else ()
        agrees = form and (form in forms or form is opening) and " " in after
        reports = form is Form.PAST and before.split(" ")[0].endswith("ed")
        sweeps = form is Form.GERUND and first and pattern(lexicon.CALLERS).search(after)
        independent = match.start() > start and " " in before and OWN_SUBJECT.match(after)
        if agrees or reports or sweeps or (independent and _has_verb(before)):
            yield part[start : match.start()].strip(), embedded
            start, embedded = match.end(), bool(EMBEDDING.search(DESTINATION.sub("", before)))
    yield part[start:].strip(), embedded


def _borrows_subject(conjunct: Phrase, part: Phrase) -> bool:
    """As "adds `b`" does in "the parser removes `a` and adds `b`"."""
    words = part.mask.lower().split()
    first = next((index for index, word in enumerate(words) if word in VERBS), 0)
    is_later = (
        conjunct.offsets[:1] != part.offsets[:1]
        and conjunct.mask.lower().partition(" ")[0] in VERBS
    )
    return is_later and not OUR_SUBJECT.fullmatch("".join(f"{word} " for word in words[:first]))


def _has_verb(words: str) -> bool:
    return any(word in VERBS or word in ("is", "are", "only") for word in words.lower().split())
