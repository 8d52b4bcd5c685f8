"""The inputs that a docstring excludes.

Reading too much as a precondition only misses a bug, while reading too little makes a false alarm.
So a demand counts as read only if every word of it was understood; otherwise it is `unread`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from refute.probe import conditions as tests
from refute.probe.conditions import (
    Condition,
    Member,
    Multiple,
    Range,
    Reach,
    Term,
)
from refute.probe.reading import restrictions
from refute.probe.reading.clauses import Reader, blanked
from refute.probe.reading.implied_conditions import by_meaning, by_name
from refute.probe.reading.phrases import QUOTED, Phrase, SameLength, normalised
from refute.probe.reading.sentences import Section, Sentence, sentences
from refute.probe.shapes import NUMBERS, TEXTS, Parameter, Shape, Signature
from refute.probe.targets import Target

DEMAND = re.compile(
    r"\b(?:(?:must|should|shall)(?! (?:\w+ )?(?:return|yield|give|produce|handle|crash)\b)"
    r"|ought|assum\w+|presum\w+|expect(?:s|ed|ing)?(?! (?:value|result))"
    r"|requires?|(?:is|are) (?:required|needed|necessary)|needs?(?= \w)"
    r"|ha(?:s|ve) to|(?:can|may) not|provided that|(?:neither|no) \w+ (?:may|can)"
    r"|as long as|callers?|precondition\w*|undefined|unspecified|unsupported|illegal|forbidden"
    r"|not (?:allowed|permitted|supported|defined|checked|validated|handled|meant|intended)"
    r"|(?:does|do) not (?:check|validate|handle|support|accept|call|pass|use|work)|no validation"
    r"|only (?:\w+ )?(?:works?|valid|defined|meaningful|supports?|accepts?|calls?|called|used?|for)"
    r"|(?:works?|valid|defined|meaningful|supported|accepted|allowed|called) only|relies on"
    r"|only .* (?:is|are) (?:supported|allowed|accepted|valid)|defined for|guaranteed|known to"
    r"|given that|always ha(?:s|ve)|^(?:every|each|all) [^,]*\b(?:has|have|exists?|belongs?|is in)"
    r"|make sure|(?:is|are) (?:always|never|already)|will (?:always|never))\b"
)
# "Not all zero" is not "none is zero".
NOT_ALL = re.compile(r"\b(?:not|neither|never|no)\b.*\b(?:all|both)\b")
# To bound one of these is not to bound the numbers that it is made of.
DERIVED = r"(?:sum|total|product|diff|mean|average|determ|rang|norm|magnitude)\w*"
WAIVER = re.compile(r"\b(?:need not|not (?:need|have|required|assumed|expected) to) be [\w-]+$")
ABOUT_RESULT = re.compile(
    r"(?:the |its |this )?(?:results?|output|return value|(?:returned|resulting|final|new) \w+)\b"
)
RAISING = re.compile(r"\b(?:raise[sd]?|throws?|thrown)\b")
CLAUSE_BREAK = re.compile(
    r";|,? (?=which\b|where\b|assuming\b|provided that|as long as)|, (?=must|should|can not)"
    r"|\((?=[^)]*\b(?:must|should|assum|expect|requir))"
)
# What follows describes a case that the function handles, so it excludes nothing.
CASE = re.compile(r"\b(?:if|when|whenever|whether|unless)\b[^,;]*|(?:, or|\botherwise)\b[^;]*")
CONSEQUENCE = re.compile(r",? \(?(?:otherwise|or else|else|because|since|or (?:an? )?\w+error)\b.*")
DEFAULT = re.compile(rf"\bdefaults?(?: to| is| value|:|=)? ?(?:{QUOTED}|[\w.-]+)")
# The phrase after these tells what the function makes or picks out, not what it is given.
PRODUCT = re.compile(
    r"(?:^(?:(?:return|yield|count|keep|remove|drop|filter|extract|find|list|strip|make|generate"
    r"|select|collect|replace|skip)s? )?|\b(?:to|into|as|ignoring|including"
    r"|many|number of|\w+est) )"
    r"(?:(?:the|an?|all|only|out|new|first|last|its|every|1|single) )*$"
)
NOTATION = re.compile(r"(?:\w+_)?(?:format|fmt|template|regex|encoding|charset|locale|timezone|tz)")
LISTED = frozenset({"bool", "choice"})
OBJECTS = frozenset({"object", "record"})


@dataclass(frozen=True)
class Domain:
    """The arguments that a function or class is meant for."""

    conditions: tuple[Condition, ...] = ()
    unread: tuple[Sentence, ...] = ()
    """The sentences that seem to exclude more, in words that refute cannot read."""
    unclear: tuple[Sentence, ...] = ()
    """Those that bear no sign of a demand, and yet are not plainly about something else."""

    def doubts(self, given: Collection[str], with_unclear: bool) -> list[Sentence]:
        """Those that may exclude a call with these arguments; a default is excluded by none."""
        said = self.unread + self.unclear * with_unclear
        return [s for s in said if not s.about or any(name in given for name in s.about)]


def domain(
    target: Target,
    signature: Signature,
    promised: Sequence[tuple[Sentence, int, int]],
    parses_text: bool,
) -> Domain:
    """`promised` holds the stretches of normalised sentences that are about the result."""
    text = "\n\n".join([target.docstring, *_comments(target)])
    stated = _stated(text, signature.arguments, promised, parses_text)
    named = by_name(target.node.name, target.docstring.lower(), signature.arguments)
    coded = [
        Sentence("text in a notation of its own", Section.PARAMETER, (parameter.name,))
        for parameter in signature.arguments
        if parameter.shape.is_one_of(TEXTS) and NOTATION.fullmatch(parameter.name)
    ]
    return Domain((*stated.conditions, *named), (*stated.unread, *coded), stated.unclear)


def _comments(target: Target) -> Iterator[str]:
    """The comments of its body that state a precondition."""
    for line in target.source.lines[target.node.lineno - 1 : target.node.end_lineno]:
        comment = line.partition("# ")[2]
        if re.match(r"pre(?:condition)?s?:|assum|requires|(?:the )?callers? ", comment, re.I):
            yield comment


@lru_cache(maxsize=256)
def class_domain(shape: Shape) -> Domain:
    """What a class's docstring says of the arguments that build it."""
    return _stated(shape.doc, shape.fields) if shape.fields else Domain()


def _stated(
    docstring: str,
    parameters: Sequence[Parameter],
    promised: Sequence[tuple[Sentence, int, int]] = (),
    parses_text: bool = False,
) -> Domain:
    reader = Reader(parameters)
    noted = [Sentence(note, Section.PARAMETER, (p.name,)) for p in parameters for note in p.notes]
    has_format = not parses_text and any(p.shape.holds_any(TEXTS) for p in parameters)
    conditions: list[Condition] = []
    unread: list[Sentence] = []
    unclear: list[Sentence] = []
    opened: set[tuple[str, ...]] = set()
    for sentence in [*sentences(docstring, tuple(reader.shapes)), *noted]:
        if not _may_bear_on_inputs(sentence, reader):
            continue
        text = normalised(sentence.text)
        for owner, start, end in promised:
            text = blanked(text, start, end) if owner == sentence else text
        found, rest, is_read = _sentence(text, sentence, reader, has_format)
        conditions += found
        about = tuple(name for name in sentence.about if name in reader.shapes)
        is_opening = about not in opened
        opened.add(about)
        if not is_read:
            unread.append(replace(sentence, about=about))
        elif _is_open(about, reader) and restrictions.may_restrict(text, rest, is_opening, reader):
            unclear.append(replace(sentence, about=about))
    conditions += by_meaning(docstring.lower(), parameters, conditions)
    return Domain(tuple(conditions), tuple(unread), tuple(unclear))


def _may_bear_on_inputs(sentence: Sentence, reader: Reader) -> bool:
    if sentence.section is Section.PARAMETER and sentence.about:
        is_own = not reader.shapes.keys().isdisjoint(sentence.about)
        return is_own or bool(DEMAND.search(normalised(sentence.text)))
    if sentence.section is Section.RETURNS:
        return bool(re.search(r"\b(?:assum|provided that|requires)", sentence.text.lower()))
    return sentence.section is not Section.RAISES


def _is_open(names: Sequence[str], reader: Reader) -> bool:
    """A hint that lists the values leaves nothing for an entry to restrict."""
    return not names or not all(reader.shapes[name].is_one_of(LISTED) for name in names)


def _sentence(
    text: str, sentence: Sentence, reader: Reader, has_format: bool
) -> tuple[list[Condition], str, bool]:
    """Its conditions, its text without them, and whether nothing in it is known to demand more."""
    conditions: list[Condition] = []
    rest, is_whole = text, True
    for clause in _clauses_on_inputs(sentence, text):
        if WAIVER.search(clause):
            continue
        if DEMAND.search(clause) or sentence.section is Section.REQUIRES:
            (found, is_read), left = _demand(clause, sentence, reader), " " * len(clause)
        else:
            found, left, is_read = _description(clause, sentence, reader, has_format)
        is_aimed = is_read and bool(sentence.about or reader.book.mentions(clause))
        credible = [each for each in found if _is_credible(each, is_aimed)]
        conditions += credible
        rest, is_whole = rest.replace(clause, left), is_whole and is_read and credible == found
    return conditions, rest, is_whole


def _is_credible(condition: Condition, is_aimed: bool) -> bool:
    """A misreading that pins an argument to a value or two would leave nothing to probe."""
    test = condition.test
    if condition.negated:
        return True
    is_listed = isinstance(test, Member) and not isinstance(test.of, Term)
    return is_aimed if is_listed else test not in (tests.NONE, tests.EMPTY)


def _clauses_on_inputs(sentence: Sentence, text: str) -> Iterator[str]:
    for clause in CLAUSE_BREAK.split(text):
        clause = clause.strip()
        is_entry = sentence.section is Section.PARAMETER
        if clause and (is_entry or not ABOUT_RESULT.match(clause)):
            demand = CONSEQUENCE.sub("", clause)
            if DEMAND.search(demand) and not RAISING.search(demand):
                yield demand
            elif not RAISING.search(clause):
                yield clause


def _demand(clause: str, sentence: Sentence, reader: Reader) -> tuple[list[Condition], bool]:
    phrases = [_strictest(p) for p in reader.book.scan(clause)]
    reading = reader.read(clause, phrases, sentence.about)
    leftovers = reader.leftovers(reading.rest)
    # "The divisor must be positive": whatever it is called, bounding every number bounds it too.
    noun = re.match(r"(?:the|all|each|every|both)? ?(\w+) (?:must|should|can|is|are|ha)", clause)
    on_numbers = all(getattr(c.test, "of_length", True) is False for c in reading.conditions)
    is_derived = noun and re.match(DERIVED, noun[1])
    if noun and on_numbers and not is_derived and leftovers == [noun[1]]:
        leftovers = []
    # What an object holds by default was not drawn, so its length cannot be tested.
    is_hidden = any(
        each.reach is Reach.EVERY and reader.shapes[each.subject].holds_any(OBJECTS)
        for each in reading.conditions
        if not on_numbers
    )
    is_misread = leftovers or is_hidden or NOT_ALL.search(clause)
    return list(reading.conditions), bool(reading.conditions) and not is_misread


def _description(
    clause: str, sentence: Sentence, reader: Reader, has_format: bool
) -> tuple[list[Condition], str, bool]:
    is_entry = sentence.section is Section.PARAMETER
    for skipped in (*CASE.finditer(clause), *DEFAULT.finditer(clause)):
        clause = blanked(clause, *skipped.span())
    phrases = [
        _strictest(phrase)
        for phrase in reader.book.scan(clause)
        if not _names_a_case(phrase, clause) and (is_entry or _describes_input(phrase, clause))
    ]
    reading = reader.read(clause, phrases, sentence.about)
    is_open = _is_open([name for name in sentence.about if name in reader.shapes], reader)
    has_number = any(shape.is_one_of(NUMBERS) for shape in reader.shapes.values())
    applies = {
        restrictions.RESTRICTS: True,
        restrictions.RESTRICTS_ENTRY: is_entry,
        restrictions.FORMAT: has_format,
        restrictions.NUMBERING: has_number,
    }
    signs = [sign for sign in applies if applies[sign]]
    is_sampled = is_entry and has_format and re.search(QUOTED, reading.rest)
    rest = re.sub(reader.book.name, "x", reading.rest)
    telling = [p for p in phrases if is_entry or isinstance(getattr(p, "test", None), Range)]
    is_unplaced = any(reading.rest[p.start : p.end].strip() for p in telling)
    is_unplaced |= bool(re.search(rf"\b(?:whose|their|its) {DERIVED} (?:is|are)  ", rest))
    is_restricted = is_open and (is_sampled or is_unplaced or any(s.search(rest) for s in signs))
    return list(reading.conditions), reading.rest, not is_restricted


def _names_a_case(phrase: Phrase | SameLength, clause: str) -> bool:
    """As "empty" nearly always does. But "half of an even number" states what it takes."""
    if isinstance(phrase, SameLength) or not phrase.is_state:
        return False
    return not (isinstance(phrase.test, Multiple) and clause[: phrase.start].endswith("of an "))


def _describes_input(phrase: Phrase | SameLength, clause: str) -> bool:
    before = clause[: phrase.start]
    if isinstance(phrase, Phrase):
        test = phrase.test
        # "the distance between a and b", "the index in items": these relate, and do not restrict.
        if isinstance(test, Range) and test.terms and not test.of_length:
            return bool(re.search(r"\b(?:for|with|at|given|where)\b", before))
        # "the positive numbers in xs" are picked out of it.
        is_picked = re.match(r" \w+s (?:in|from|among)\b", clause[phrase.end :])
        if isinstance(test, Range) and before.endswith("the ") and is_picked:
            return False
        if isinstance(test, Member) and isinstance(test.of, Term):
            return not before.startswith(("return the", "returns the"))
    return not PRODUCT.search(before)


def _strictest(phrase: Phrase | SameLength) -> Phrase | SameLength:
    if isinstance(phrase, Phrase) and phrase.is_vague and isinstance(phrase.test, Range):
        return replace(phrase, test=replace(phrase.test, low_open=True))
    return phrase
