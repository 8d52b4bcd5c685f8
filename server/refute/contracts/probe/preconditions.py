"""The inputs that a docstring excludes, and those that no caller would mean.

Reading too much as a precondition only misses a bug, while reading too little makes a false alarm.
So a demand counts as read only if every word of it was understood; otherwise it is `unread`.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from refute.contracts.probe import conditions as tests
from refute.contracts.probe.conditions import (
    Bound,
    Condition,
    Domain,
    Member,
    Multiple,
    Range,
    Reach,
    Term,
)
from refute.contracts.probe.docstrings import Section, Sentence, sentences
from refute.contracts.probe.phrases import NUMBER, QUOTED, Phrase, SameLength, normalised
from refute.contracts.probe.shapes import NUMBERS, SEQUENCES, TEXTS, Parameter, Shape, Signature
from refute.contracts.probe.statements import Reader, blanked
from refute.contracts.probe.targets import Target

DEMAND = re.compile(
    r"\b(?:(?:must|should|shall)(?! (?:\w+ )?(?:return|yield|give|produce|handle|crash)\b)"
    r"|ought|assum\w+|presum\w+|expect(?:s|ed|ing)?(?! (?:value|result))"
    r"|requires?|(?:is|are) (?:required|needed|necessary)|needs?"
    r"|ha(?:s|ve) to|(?:can|may) not|provided that"
    r"|as long as|callers?|precondition\w*|undefined|unspecified|unsupported|illegal|forbidden"
    r"|not (?:allowed|permitted|supported|defined|checked|validated|handled|meant|intended)"
    r"|(?:does|do) not (?:check|validate|handle|support|accept|call|pass|use|work)|no validation"
    r"|only (?:\w+ )?(?:works?|valid|defined|meaningful|supports?|accepts?|calls?|called|used?|for)"
    r"|(?:works?|valid|defined|meaningful|supported|accepted|allowed|called) only|relies on"
    r"|only .* (?:is|are) (?:supported|allowed|accepted|valid)|defined for|guaranteed|known to"
    r"|given that|always ha(?:s|ve)|^(?:every|each|all) [^,]*\b(?:has|have|exists?|belongs?|is in)"
    r"|make sure|(?:is|are) (?:always|never|already)|will (?:always|never))\b"
)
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
# Signs that a description restricts its subject further than any phrase that was read.
RESTRICTS = re.compile(
    r"(?<!to a )(?<!into a )\b(?:valid|well-formed|existing|(?<!is )(?<!are )supported|known"
    r"|recogni[sz]ed|(?:returned|produced|created|generated|made|written|encoded) by"
    r"|(?:output|result) of \w+\(\)"
    r"|non-(?!empty|negative|zero|blank|overlap|letter|alpha|digit|ascii|word|numeric|space)\w+"
    r"|(?:made up|consisting|composed|made|string|sequence) of (?:only |the )?(?:\w(?=,)|letters)"
    r"|alphabet of|over the alphabet|permutation of|distribution|probabilities|(?<=with )different"
    r"|2 (?:different|distinct)|as [01] and \w+ as \d+"
    r"|aware|acyclic|dag|invertible|coprime|pre-?validated|validated|[01]-(?:based|indexed)"
    r"|(?:of|in|for|given|from) an? (?:connected|balanced|complete|prime|even|odd|permutation"
    r"|normali[sz]ed|perfect|negative|\d+-\w+|\d+ ?x ?\d+))\b"
    r"|[<>]=? ?\w|\bout of \d|\b\d-?d (?:vector|point|coord)|\d-(?:bit|digit|element|tuple)"
    r"|\b(?:tripl(?:e|et)|fits? in)\b|\b(?:of|from|in) an? (?:binary|octal|numeric|decimal) str"
    r"|\b(?:of|from|in|for) an? \w+ (?:that|which) (?:contains|has|holds|starts|ends|includes)"
)
# "0 is Monday" numbers some choices, and so limits an integer.
NUMBERING = re.compile(
    rf"(?<!return )(?<!returns ){NUMBER} ?(?:=|(?:for|is|being|means)\b(?! (?:no|an? empty|empty"
    r"|returned)\b))|\w ?= ?\d"
)
RESTRICTS_ENTRY = re.compile(
    r"\d|\b(?:one of|either|only|between|least|most|than|within|exactly|same|equal|parallel"
    r"|corresponding|matching|aligned|permutation|prime|even|odd|normali[sz]ed|sums? to|power of"
    r"|range|keys?(?= in| of)|present|containing|contains|with keys?|subset|never|always|not|no)\b"
)
FORMAT = re.compile(
    rf"\b(?:(?:in|of) the (?:form|format)|formatted (?:as|like)|in \S+ (?:format|form|notation)"
    rf"|(?:such as|like) (?:{QUOTED}|\S*\d)|(?:from|of|in|given) an? {QUOTED}|yyyy|hh:mm)"
)
# Where a docstring speaks of odd inputs, it has thought about them, and they are fair.
HANDLES_ODD_INPUT = re.compile(
    r"\b(?:negative|invalid|out of range|outside|unknown|whatever|regardless|any (?:int|number)"
    r"|wraps?|clamp)"
)
SIZE = r"size|width|height|length|count|limit|depth|indent|padding|precision|digits|places|radius"
MEANT_RANGES = {
    rf"(?:\w+_)?(?:{SIZE}|decimals|cols|columns|len)|(?:num|n)_\w+": Range(low=0),
    r"(?:\w+_)?year": Range(1900, 2100),
    r"(?:\w+_)?month": Range(1, 12),
    r"day": Range(1, 28),
    r"hour": Range(0, 23),
    r"minute|second": Range(0, 59),
    r"red|green|blue": Range(0, 255),
    r"probability|prob": Range(0, 1),
}
NOTATION = re.compile(r"(?:\w+_)?(?:format|fmt|template|regex|encoding|charset|locale|timezone|tz)")
OBJECTS = frozenset({"object", "record"})
TABLE = re.compile(r"matri[xc]|grid|board|image|\b2-?d\b")


def domain(
    target: Target,
    signature: Signature,
    promised: Sequence[tuple[Sentence, int, int]],
    parses_text: bool,
) -> Domain:
    """`promised` holds the stretches of normalised sentences that are about the result."""
    text = "\n\n".join([target.docstring, *_remarks(target)])
    stated = _stated(text, signature.arguments, promised, parses_text)
    named = _by_name(target.node.name, target.docstring.lower(), signature.arguments)
    coded = [
        Sentence("text in a notation of its own", Section.PARAMETER, (parameter.name,))
        for parameter in signature.arguments
        if parameter.shape.is_one_of(TEXTS) and NOTATION.fullmatch(parameter.name)
    ]
    return Domain((*stated.conditions, *named), (*stated.unread, *coded))


def _remarks(target: Target) -> Iterator[str]:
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
    for sentence in [*sentences(docstring, tuple(reader.shapes)), *noted]:
        text = normalised(sentence.text)
        for owner, start, end in promised:
            text = blanked(text, start, end) if owner == sentence else text
        for clause in _clauses_on_inputs(sentence, text):
            if DEMAND.search(clause) or sentence.section is Section.REQUIRES:
                found, is_read = _demand(clause, sentence, reader)
            else:
                found, is_read = _description(clause, sentence, reader, has_format)
            is_aimed = is_read and bool(sentence.about or reader.book.mentions(clause))
            conditions += (each for each in found if _is_credible(each, is_aimed))
            is_lost = not is_read or not all(_is_credible(each, is_aimed) for each in found)
            known = tuple(name for name in sentence.about if name in reader.shapes)
            unread += [replace(sentence, about=known)] * is_lost
    conditions += _meant(docstring.lower(), parameters, conditions)
    return Domain(tuple(conditions), tuple(unread))


def _is_credible(condition: Condition, is_aimed: bool) -> bool:
    """A misreading that pins an argument to a value or two would leave nothing to probe."""
    test = condition.test
    if condition.negated:
        return True
    is_listed = isinstance(test, Member) and not isinstance(test.of, Term)
    return is_aimed if is_listed else test not in (tests.NONE, tests.EMPTY)


def _clauses_on_inputs(sentence: Sentence, text: str) -> Iterator[str]:
    if sentence.section in (Section.RETURNS, Section.RAISES):
        return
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
    is_derived = noun and re.match(r"sum|total|product|diff|mean|average|determ|rang", noun[1])
    if noun and on_numbers and not is_derived and leftovers == [noun[1]]:
        leftovers = []
    # What an object holds by default was not drawn, so its length cannot be tested.
    is_hidden = any(
        each.reach is Reach.EVERY and reader.shapes[each.subject].holds_any(OBJECTS)
        for each in reading.conditions
        if not on_numbers
    )
    return list(reading.conditions), bool(reading.conditions) and not (leftovers or is_hidden)


def _description(
    clause: str, sentence: Sentence, reader: Reader, has_format: bool
) -> tuple[list[Condition], bool]:
    is_entry = sentence.section is Section.PARAMETER
    if is_entry and sentence.about and not set(sentence.about) & set(reader.shapes):
        return [], True
    for skipped in (*CASE.finditer(clause), *DEFAULT.finditer(clause)):
        clause = blanked(clause, *skipped.span())
    phrases = [
        _strictest(phrase)
        for phrase in reader.book.scan(clause)
        if not _names_a_case(phrase, clause) and (is_entry or _describes_input(phrase, clause))
    ]
    reading = reader.read(clause, phrases, sentence.about)
    shapes = [reader.shapes[name] for name in sentence.about if name in reader.shapes]
    is_open = not shapes or not all(s.is_one_of(frozenset({"bool", "choice"})) for s in shapes)
    signs = [RESTRICTS, *[RESTRICTS_ENTRY] * is_entry, *[FORMAT] * has_format]
    signs += [NUMBERING] * any(shape.is_one_of(NUMBERS) for shape in reader.shapes.values())
    is_sampled = is_entry and has_format and re.search(QUOTED, reading.rest)
    rest = re.sub(reader.book.name, "x", reading.rest)
    telling = [p for p in phrases if is_entry or isinstance(getattr(p, "test", None), Range)]
    is_unplaced = any(reading.rest[p.start : p.end].strip() for p in telling)
    is_restricted = is_open and (is_sampled or is_unplaced or any(s.search(rest) for s in signs))
    return list(reading.conditions), not is_restricted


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


def _meant(
    docstring: str, parameters: Sequence[Parameter], stated: Sequence[Condition]
) -> Iterator[Condition]:
    """No caller means a negative width, the month 0 or a ragged matrix."""
    ranges = [(each.subject, each.test) for each in stated if isinstance(each.test, Range)]
    bounded = {name for name, test in ranges if test.low is not None}
    capped = {name for name, test in ranges if not test.of_length and not _is_negative(test.high)}
    for parameter in parameters:
        name, shape = parameter.name, parameter.shape
        is_table = shape.is_one_of(SEQUENCES) and shape.element.is_one_of(SEQUENCES)
        if is_table and TABLE.search(f"{name} {docstring}") and "agged" not in docstring:
            yield Condition(name, tests.RECTANGULAR)
        if name in bounded or not shape.is_one_of(NUMBERS) or HANDLES_ODD_INPUT.search(docstring):
            continue
        if name in capped:  # "below 26"
            yield Condition(name, Range(low=0))
        for pattern, meant in MEANT_RANGES.items():
            if re.fullmatch(pattern, name):
                yield Condition(name, meant)


def _is_negative(bound: Bound | None) -> bool:
    return isinstance(bound, int | float) and bound <= 0


def _by_name(function: str, docstring: str, parameters: Sequence[Parameter]) -> Iterator[Condition]:
    """`char` is one character. `sorted_values` is sorted, as is what a binary search is given."""
    searches = re.search(
        r"binary.?search|bisect|(?:merge|insert|search)_sorted", function + docstring
    )
    is_of_code_points = re.search(r"code.?point", function.lower() + docstring)
    for parameter in parameters:
        if parameter.shape.is_one_of(TEXTS) and re.fullmatch(r"ch|(?:\w+_)?char", parameter.name):
            yield Condition(parameter.name, Range(1, 1, of_length=True))
        if is_of_code_points and parameter.shape.is_one_of(NUMBERS):
            yield Condition(parameter.name, Range(0, sys.maxunicode))
        is_sorted = searches or re.match(r"sorted_|\w+_sorted$", parameter.name)
        if is_sorted and tests.ASCENDING.fits(parameter.shape) and "descending" not in docstring:
            yield Condition(parameter.name, tests.ASCENDING)
