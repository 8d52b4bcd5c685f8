"""Reads a clause as an `Act`, whether it is active, passive, a state or a noun phrase.

"Removed `x`", "`x` was removed", "`x` is gone" and "removal of `x`" give the same act.
"""

import re

from refute.claims.claim import Action, Sort
from refute.claims.prose import ambiguity, lexicon
from refute.claims.prose.act import Act
from refute.claims.prose.clauses import NEGATED_OR_MODAL, SENTENCE_END, Clause
from refute.claims.prose.lexicon import NOMINALS, THIS_CHANGE, VERBS, Form
from refute.claims.prose.list_items import label_is_subject, listed
from refute.claims.prose.noun_phrases import parse_predicate, parse_things
from refute.claims.prose.phrase import Phrase, filled, pattern

OPENER = pattern(
    rf"(?:(?:also|additionally|finally|then|and|plus|lastly|first|second|here|as requested"
    rf"|while (?:there|here|at it)|in addition|as part of (?:this|{THIS_CHANGE})|along the way"
    rf"|in {THIS_CHANGE}),? )*"
)
CLOSER = pattern(rf" (?:in|by|as part of) {THIS_CHANGE}$")
ADVERBS = r"(?:(?:also|now|just|then|all|both|therefore|\w+ly) )*"
ACTIVE = pattern(
    rf"(?P<subject>(?:I|we)(?:'ve| have)? |(?:{THIS_CHANGE}|this|it) (?:has )?)?{ADVERBS}"
    r"(?:went ahead and |(?P<deed>took the (?:opportunity|chance) to ))?"
    rf"(?P<verb>{'|'.join(lexicon.PHRASAL_VERBS)}|[a-z]+)"
    r"(?: (?:up|out|away))?(?: |$)"
)
PARTICIPLES = "|".join(word for word, (_, form) in VERBS.items() if form is Form.PAST)
PASSIVE = pattern(
    rf"(?P<object>.+?)(?: (?P<auxiliary>is|are|was|were|got|ha(?:s|ve) {ADVERBS}been|ha(?:s|ve)))? "
    rf"(?P<adverbs>{ADVERBS})(?P<verb>{PARTICIPLES})(?: (?:up|out))?"
    r"(?P<rest>$|,.*|(?<=renamed) <name>.*"
    r"| (?:to|into|from|in|for|with|by|as|and|so|since|because|on|under|across|out"
    r"|throughout|everywhere|accordingly|too|\w+ly|covering|that|where|here|over)\b.*)"
)
# A reason that has one name in it, which is then the only thing that "it" can stand for.
PLAIN_WORDS = r"(?:(?!<name>)[^,])*"
CONSEQUENCE = pattern(
    rf"(?:the |we (?:don't|no longer) (?:need|use) )?(?P<name><name>){PLAIN_WORDS}"
    r"(?:, so |,? and (?=(?:has been|is now) ))"
)
PRONOUN = pattern(rf"((?:I|we)(?:'ve| have)? (?:{PARTICIPLES}) )it\b")
IT_IS = pattern(r"it(?:(?P<perfect>(?:'s| has)(?= been))|'s| is) (?=now|been|gone)")
NOT_A_SUBJECT = pattern(
    r"\b(?:no|none|nothing|neither|which|that|who|when|because|since|after|before|is|are|was|were"
    r"|until|once|while|unless|be|being|had|has|have|it|they|I|we|you|only)\b"
)
MAX_SUBJECT_WORDS = 6
DESCRIBING = frozenset({"defined", "included", "provided", "exposed", "exported", "written", "set"})
NO_OBJECT = pattern(r"(?:of|no|nothing|is|are|was)\b")
# In "document upload fails on Mondays", the first word is a noun.
SYMPTOM = pattern(
    r"(?:(?!(?:the|an?|how|why|what|when|that|which|so|if|for|to)\b)\S+ ){1,3}"
    r"(?:fails|crashes|breaks|hangs|throws|is|are|was|were|does(?:n't| not)|not)\b"
)
NAME_OF = pattern(r"the name of ")
NARRATIVE = pattern(
    r"\b(?:but|when|while|causing|leaving|so|which|after|before|without|by|in <version>)\b"
)
ENDS_IN_ARROW = pattern(r"(?:→|-+>|=>)$")
TESTS_DOCS_CALLERS = pattern(rf"\b(?:{lexicon.TESTS}|{lexicon.DOCS}|{lexicon.CALLERS})\b")
NOMINAL = pattern(rf"({'|'.join(NOMINALS)}) of ")
NEW = pattern(r"(?:there(?: is| are|'s) (?:now )?)?(?=(?:an? |\w+ )?new )")
A_RENAME = pattern(r"(?:finish|complet)\w* the (<name>(?: to | ?(?:→|->) ?)<name>) rename$")
UP_TO_DATE = pattern(
    rf"(?:(?:I|we) )?(?:brought|brings?) (.+) up to date|see the updated ({lexicon.DOCS})\b"
)
THE_NEW = pattern(r"(?:the|this|these|our) new ")
FINITE = pattern(
    r" (?:is|are|has|have|returns|takes|calls|gets?|"
    rf"{'|'.join(word for word, (_, form) in VERBS.items() if form is Form.THIRD)}) (?!for )"
)
TESTS_DO = pattern(r" (?:cover|verify|check|exercise|assert|pin|ensure|confirm) ")
WITH_TESTS = pattern(
    rf"(?:(?:{THIS_CHANGE}|this|it|the fix) )?(?:(?:comes|ships) with|(?:is )?(?:backed"
    r"|accompanied) by"
    rf"|(?:is )?covered (?:by|with)(?=.*\bnew ))(?! existing) (?=.*{lexicon.TESTS})"
)
# States that imply an act. `{0}` is the subject and `{1}` what follows the verb.
STATES = [
    (pattern(rf"(.+?) (?:{verb})(?: (.+))?$"), action, order)
    for verb, action, order in [
        (
            r"(?:is|are) (?:now )?gone|no longer exists?|(?:is|are) no (?:more|longer defined)",
            Action.REMOVE,
            "{0}",
        ),
        (r"is no longer (?:accepted|available|supported)", Action.REMOVE, "flag {0}"),
        (r"(?:is|are) (?:now an?|a new)(?= (?:\w+ )?dependency$)", Action.ADD, "{0} as a {1}"),
        (r"(?:is|are) no longer (?=an? dep)\w+", Action.REMOVE, "{0} as {1}"),
        (r"(?:is|are) now (?:called|named|known as)", Action.RENAME, "{0} to {1}"),
        (
            r"is now(?= <name>(?: everywhere| throughout)?$)|bec(?:omes|ame)(?= <name>)",
            Action.RENAME,
            "{0} to {1}",
        ),
        (r"(?:now (?:lives?|resides?|sits?)|(?:is|are) now defined) in", Action.MOVE, "{0} to {1}"),
        (r"(?:is now(?: at)?|now defaults to)(?= <value>)", Action.SET, "{0} to {1}"),
        (r"(?:goes|went|is (?:up|down)) from", Action.SET, "{0} from {1}"),
        (
            r"now (?:takes|accepts|has|exposes|supports|offers)|gain(?:s|ed)"
            r"|(?:grows|grew)(?= an? )|(?:gets|has)"
            r"(?= a new)|(?:takes|accepts)(?= a new )|gets(?= an? <name> \w)",
            Action.ADD,
            "{1} to {0}",
        ),
        (r"no longer (?:takes|accepts)", Action.REMOVE, "{1} from {0}"),
        (
            r"(?:now )?(?:document|describe|explain|mention|cover|list)s?",
            Action.DOCUMENT,
            "{1} in {0}",
        ),
        (
            r"(?:is|are) now (?:(?:unit[- ])?tested|covered by (?:\w+ )?tests)",
            Action.ADD,
            "tests for {0}",
        ),
        (r"replaces|supersedes", Action.REPLACE, "{1} with {0}"),
    ]
]
DEPENDS = pattern(r"(?:we |the (?:project|package|library) )?(now|no longer) depends? on (.+)")
OFFERS_FLAG = pattern(r"(?:you|users) can now (?:pass|use) (?:the |an? )?(<name>)")


def act_of(clause: Clause) -> Act | None:
    opener = OPENER.match(clause.phrase.mask)
    phrase = _consequence(clause.phrase.after(opener) if opener else clause.phrase)
    if closer := CLOSER.search(phrase.mask):
        phrase = phrase[: closer.start()]
    for read in (listed,) if clause.aside else (_active, _state, _passive, _nominal, listed):
        if act := read(phrase, clause):
            return act
    return None


def _consequence(phrase: Phrase) -> Phrase:
    """Reads "`x` was unused, so I removed it" as "I removed `x`"."""
    match = CONSEQUENCE.match(phrase.mask)
    if not match:
        return phrase
    name, rest = phrase.group(match, "name"), phrase.after(match)
    if pronoun := PRONOUN.match(rest.mask):
        return filled("{0}{1}{2}", rest.group(pronoun, 1), name, rest.after(pronoun))
    if match[0].endswith("and "):
        return filled("{0} {1}", name, rest)
    if contracted := IT_IS.match(rest.mask):
        verb = "has" if contracted["perfect"] else "is"
        return filled(f"{{0}} {verb} {{1}}", name, rest.after(contracted))
    return phrase


def _active(phrase: Phrase, clause: Clause) -> Act | None:
    match = ACTIVE.match(phrase.mask)
    if not match:
        return None
    verb = match["verb"].lower()
    known, rest = lexicon.PHRASAL_VERBS.get(verb) or VERBS.get(verb), phrase.after(match)
    if known is None or NO_OBJECT.match(rest.mask):
        return None
    action, form = known
    if form is Form.BASE and not match["subject"] and SYMPTOM.match(rest.mask):
        return None
    if form is Form.GERUND and not pattern(lexicon.CALLERS).search(rest.mask):
        return None
    form = Form.PAST if match["deed"] else form
    subject = (match["subject"] or "").lower()
    doubt = "" if subject else ambiguity.about_the_verb(clause, form)
    if subject == "it " or (subject == "we " and form is Form.BASE):
        doubt = ambiguity.AT_RUN_TIME
    if name_of := NAME_OF.match(rest.mask):
        action, rest = (
            (Action.RENAME, rest.after(name_of)) if action is Action.CHANGE else (action, rest)
        )
    if (not rest or pattern(r"(?:from|to) ").match(rest.mask)) and label_is_subject(clause):
        rest = filled("{0} {1}", clause.label, rest).strip()
    form = Form.PAST if subject else form
    return Act(action, parse_predicate(rest), doubt, verb, form) if rest else None


def _passive(phrase: Phrase, clause: Clause) -> Act | None:
    match = PASSIVE.match(phrase.mask)
    if not match or _is_no_subject(match["object"]):
        return None
    verb, auxiliary = match["verb"].lower(), (match["auxiliary"] or "").lower()
    action, rest = VERBS[verb][0], phrase.group(match, "rest")
    if not auxiliary and _may_describe(verb, phrase.group(match, "object")):
        return None
    doubt = ambiguity.about_the_verb(clause, Form.PAST)
    lasting = action in (Action.DOCUMENT, Action.COVER, Action.RENAME) or verb == "included"
    is_state = auxiliary in ("is", "are") and "now" not in match["adverbs"]
    if is_state and not lasting:
        subject = parse_things(phrase.group(match, "object"))
        is_data = not subject or subject[0].sort in (Sort.BARE, Sort.OTHER, Sort.FILE, Sort.MEMBER)
        if is_data and not CLOSER.search(clause.phrase.mask):
            doubt = ambiguity.AT_RUN_TIME
    if not auxiliary and ENDS_IN_ARROW.search(match["object"]):
        doubt = ambiguity.AT_RUN_TIME
    if action is Action.DOCUMENT and not ("now" in match["adverbs"] or "been" in auxiliary):
        doubt = ambiguity.OLDER_DOCS
    in_a_story = SENTENCE_END.search(clause.passage.phrase.mask) and not TESTS_DOCS_CALLERS.search(
        match["object"]
    )
    if auxiliary in ("was", "were", "got") and (in_a_story or NARRATIVE.search(rest.mask)):
        doubt = ambiguity.HISTORY
    order = "{0} to{1}" if pattern(" <name>").match(rest.mask) else "{0}{1}"
    predicate = parse_predicate(filled(order, phrase.group(match, "object"), rest))
    return Act(action, predicate, doubt, verb, may_be_old=is_state and verb == "implemented")


def _may_describe(participle: str, subject: Phrase) -> bool:
    """In "the constants defined in `types.go`" the participle only says which are meant."""
    things = parse_things(subject)
    if things and things[-1].sort in (Sort.TESTS, Sort.DOCS, Sort.CALLERS):
        return False
    is_long = len(subject.mask.split()) > MAX_SUBJECT_WORDS or re.search(r"\wed ", subject.mask)
    return bool(is_long) or participle in DESCRIBING


def _is_no_subject(words: str) -> bool:
    return bool(NOT_A_SUBJECT.search(words) or NEGATED_OR_MODAL.search(words))


def _state(phrase: Phrase, clause: Clause) -> Act | None:
    if match := OFFERS_FLAG.match(phrase.mask):
        flag = phrase.group(match, 1)
        is_flag = flag.as_name().is_flag
        return Act(Action.ADD, parse_predicate(flag), may_be_old=True) if is_flag else None
    if match := DEPENDS.match(phrase.mask):
        action = Action.ADD if match[1].lower() == "now" else Action.REMOVE
        return Act(action, parse_predicate(filled("{0} library", phrase.group(match, 2))))
    for state, action, order in STATES:
        match = state.match(phrase.mask)
        if not match or _is_no_subject(match[1]):
            continue
        subject, rest = phrase.group(match, 1), phrase.group(match, 2)
        things = parse_things(subject)
        doubt = ""
        if order.startswith("flag") and not subject.text.strip("`").startswith("--"):
            continue
        if action is Action.DOCUMENT:
            is_page = bool(things and things[0].name and things[0].name.is_path)
            if not things or not (things[0].sort is Sort.DOCS or is_page):
                continue
            if " now " not in phrase.mask:
                continue
        elif action is Action.ADD and "tests" not in order:
            gained = parse_predicate(rest).objects
            rest = sum((filled("{0}, ", thing.phrase) for thing in gained), Phrase()).strip()
            is_page = bool(things) and things[0].sort is Sort.DOCS
            if not is_page and any(thing.sort in (Sort.BARE, Sort.OTHER) for thing in gained):
                doubt = "it may name a value, and not a parameter"
        return Act(action, parse_predicate(filled(order, subject, rest)), doubt, "is")
    return None


def _nominal(phrase: Phrase, clause: Clause) -> Act | None:
    if match := NOMINAL.match(phrase.mask):
        return Act(NOMINALS[match[1].lower()], parse_predicate(phrase.after(match)))
    if match := A_RENAME.match(phrase.mask):
        return Act(Action.RENAME, parse_predicate(phrase.group(match, 1)))
    if match := UP_TO_DATE.match(phrase.mask):
        return Act(Action.CHANGE, parse_predicate(phrase.group(match, match.lastindex or 0)))
    match = NEW.match(phrase.mask) or WITH_TESTS.match(phrase.mask)
    if not match or NEGATED_OR_MODAL.search(phrase.mask) or phrase.mask.lower().startswith("no "):
        return None
    rest = phrase.after(match)
    # "The new `x` helper does …" goes on with a verb of its own.
    if subject := pattern(r".*?(?:<name>(?: \w+)??|tests?)(?= (?:\w+s|cover|verify|check) )").match(
        rest.mask
    ):
        covers = pattern(r" (?:cover|verif|check|exercis)\w+ (.+)").match(rest.mask, subject.end())
        is_noun = rest.after(subject).mask.split()[0].lower() in lexicon.NOUNS
        if covers:
            rest = filled("{0} for {1}", rest.group(subject), rest.group(covers, 1))
        elif not is_noun:
            rest = rest.group(subject)
    if finite := FINITE.search(rest.mask) or TESTS_DO.search(rest.mask):
        rest = rest[: finite.start()]
    doubt, is_known = ambiguity.about_the_verb(clause, Form.PAST), bool(THE_NEW.match(phrase.mask))
    return Act(Action.ADD, parse_predicate(rest), doubt, "new", may_be_old=is_known)
