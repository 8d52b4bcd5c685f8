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
PROCEDURE = pattern(
    r"\b(?:test plan|tested|verif\w+|validation|manual\w*|qa|workflow|steps|flow)\b"
)
MIGRATION = pattern(r"\b(?:breaking|compatib|deprecat|upgrad|note\b)")
ELSEWHERE = pattern(
    r"\b(?:follow[- ]?up (?:pr|commit|change)|(?:in|as|for) a follow[- ]?up|to-?do\b(?! comment)"
    r"|(?:separate|another|other|later|future|next|previous|earlier|prior|last|upcoming|different"
    r"|companion|parent|subsequent) (?:\w+ )?(?:prs?|pull requests?|commits?|changes?|patch|release"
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
RELEASE = pattern(
    r"^(?:\w+(?:\(\w+\))?: )?(?:(?:prepare |cut )?release\b|merge (?:branch|pull|remote)|revert\b"
    r"|<version>"
    r"|(?:bump|update) (?:the )?version|(?:update|add|prepare)\b.*\b(?:changelog|release notes))"
)
OTHERS_TITLE = pattern(r"(?:fixup|squash|amend)! ")
SQUASH = pattern(r"squashed commit of the following|this is a combination of \d+ commits")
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

    def doubt(self, form: Form, has_subject: bool) -> str:
        """Why a verb in this form may not report work done in this change."""
        if has_subject:
            return ""
        if self.borrowed:
            return "it may tell what something else does"
        introductions = [*self.passage.headings[-1:], *self.passage.lead_ins]
        if any(PROCEDURE.search(phrase.mask) for phrase in introductions) and form is not Form.PAST:
            return "it may be a step to follow"
        is_advice = not self.opens and MIGRATION.search(self.passage.phrase.mask[:40])
        if form is Form.BASE and is_advice:
            return "it may be a step to follow"
        # An order in running text, under a heading of its own, is usually meant for the reader.
        is_sectioned = introductions and not CHANGE_LIST.search(introductions[-1].mask)
        if form is Form.BASE and is_sectioned and not self.passage.item and self.opens:
            return "it may be a step to follow"
        lead_in = self.passage.lead_ins[-1].mask if self.passage.lead_ins else ""
        described = lead_in and not CHANGE_LIST.search(lead_in.rpartition(". ")[2])
        if form is not Form.PAST and (
            self.embedded or (described and (form is Form.THIRD or len(lead_in.split()) > 4))
        ):
            return "it may tell what the code does when it runs"
        return ""


def is_release_note(title: Passage) -> bool:
    """Under such a title, the body lists the work of other commits."""
    return bool(RELEASE.search(title.phrase.mask))


def is_squash(description: str) -> bool:
    """Whether it lists steps, of which a later one may have undone an earlier."""
    title, *blocks = description.replace("\r\n", "\n").strip().split("\n\n")
    steps = sum(block.startswith("* ") for block in blocks)
    return (steps > 1 and title.endswith(")")) or bool(SQUASH.search(description))


def clauses(passage: Passage) -> Iterator[Clause]:
    introductions = [*passage.headings, *passage.lead_ins]
    if any(_rules_out(phrase) for phrase in introductions):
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
    for sentence in phrase.split(SENTENCE_END):
        if len(sentence.text) > MAX_SENTENCE or sentence.mask.endswith("?"):
            continue
        label = introductions[-1].strip() if introductions and opens else Phrase()
        sentence, asides = _without_asides(sentence)
        if any(ELSEWHERE.search(aside.mask) for aside in asides):
            continue
        for part in _parts(sentence):
            if UNREAL.match(part.mask):
                break
            if not ELSEWHERE.search(part.mask):
                for conjunct, embedded in _conjuncts(part):
                    borrowed = _borrows_subject(conjunct, part)
                    yield Clause(conjunct, passage, label, opens, False, embedded, borrowed, prefix)
                    opens = False
            is_label = (
                len(part.mask.split()) < 4 and part.offsets[-1] != sentence.strip().offsets[-1]
            )
            if (is_label or _is_followed_by_colon(sentence, part)) and _rules_out(part):
                return
            label, opens = part, False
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


def _conjuncts(part: Phrase) -> Iterator[tuple[Phrase, bool]]:
    """Splits "renamed A and updated B", but not "will rename A and update B"."""
    start, embedded = 0, False
    first = next((word for word in part.mask.lower().split()[:4] if word in VERBS), "")
    for match in CONJUNCT.finditer(part.mask):
        before, after = part.mask[: match.start()], part.mask[match.end() :]
        if NEGATED_OR_MODAL.search(before):
            break
        _, form = VERBS.get(match[1].lower(), (None, None))
        agrees = first and form in (VERBS[first][1], Form.PAST) and " " in after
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
