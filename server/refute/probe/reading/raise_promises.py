"""Reads "raises ValueError if xs is empty" as the inputs that must raise."""

import re
from collections.abc import Iterator
from dataclasses import replace

from refute.probe import conditions as tests
from refute.probe.catalogue import Raises
from refute.probe.conditions import Condition, Reach, Trait
from refute.probe.reading.clauses import Reader
from refute.probe.reading.expected_errors import EXCEPTION
from refute.probe.reading.phrases import Phrase, SameLength, normalised
from refute.probe.reading.sentences import Section, Sentence

# The traits whose opposite is as plain as they are; "contains digits" is not "is all digits".
PLAIN_TRAITS = (tests.UNIQUE, tests.RECTANGULAR, tests.SQUARE, tests.BLANK, tests.NONE)
WHEN = r"(?:if|when|whenever|for|on|in case|unless)"
RAISED = r"(?:an? )?(?:\w+\.)?\w+(?:error|exception)"
FORMS = (
    rf"\b(?:raises?|raising|throws?) {RAISED},? {WHEN} (?P<case>[^;]+)",
    rf"\b{RAISED} (?:is|will be) (?:raised|thrown) {WHEN} (?P<case>[^;]+)",
    rf"(?:^|; )(?:if|when) (?P<case>[^;]+?),? (?:then )?(?:(?:it |this function )?(?:will )?"
    rf"raises? {RAISED}|{RAISED} (?:is|will be) raised)$",
    rf"(?:^|; )(?P<case>[^;,]+) raises? {RAISED}$",
)
HEDGE = re.compile(r"\b(?:may|might|can raise|never|not raise|except|only|instead)\b")


def raise_promises(sentence: Sentence, reader: Reader, source: str) -> Iterator[Raises]:
    text = normalised(sentence.text)
    subjects: tuple[str, ...]
    if sentence.section is Section.RAISES and sentence.about:
        exceptions, subjects = sentence.about, ()
        said = re.match(rf"(?:raised )?{WHEN} (?P<case>.+)", text)
    else:
        exceptions, subjects = tuple(re.findall(EXCEPTION, sentence.text)), sentence.about
        text = f"raises {text}" if sentence.section is Section.RAISES else text
        said = next(filter(None, (re.search(form, text) for form in FORMS)), None)
    if not said or not exceptions or HEDGE.search(text):
        return
    found = cases(_spelled_out(said["case"], exceptions, reader), reader, subjects)
    if "unless" in text:
        is_plain = text.count("unless") == 1 and text[: said.start("case")].endswith("unless ")
        found = _opposites(found) if is_plain and " or " not in said["case"] else []
    yield from (Raises(source, exceptions, case) for case in found)


def _spelled_out(case: str, exceptions: tuple[str, ...], reader: Reader) -> str:
    """Names the parameter that "the name is blank" or "key is missing" leaves understood."""
    names = [name.lower() for name in reader.shapes]
    tables = [name.lower() for name, shape in reader.shapes.items() if shape.kinds == {"dict"}]
    if len(names) == 1 and not reader.is_of_method:
        case = re.sub(r"^the \w+(?= is (?:empty|blank)$)", names[0], case)
    if len(tables) == 1 and exceptions == ("KeyError",):
        case = re.sub(r"(?<= is )(?:missing|absent|not found)$", f"missing from {tables[0]}", case)
    return case


def _opposites(found: list[tuple[Condition, ...]]) -> list[tuple[Condition, ...]]:
    """The ways in which the conditions of one case can fail to hold."""
    conditions = found[0] if len(found) == 1 else ()
    return [(replace(c, negated=not c.negated),) for c in conditions if c.reach is Reach.WHOLE]


def cases(text: str, reader: Reader, about: tuple[str, ...] = ()) -> list[tuple[Condition, ...]]:
    """The alternatives of an "if" that were understood to the last word."""
    if whole := _case(text, reader, about):
        return whole
    if re.search(r"\b(?:and|but|neither|both)\b", text):
        return []
    first, *others = re.split(r",? or (?!equal|more|less|fewer)(?:if |when )?", text)
    named = [piece for piece in others if re.match(rf"(?:the )?{reader.book.name}", piece)]
    return [case for piece in (first, *named) if others for case in _case(piece, reader, about)]


def _case(text: str, reader: Reader, about: tuple[str, ...]) -> list[tuple[Condition, ...]]:
    phrases = reader.book.scan(text)
    reading = reader.read(text, phrases, about)
    words = set(re.findall(r"\w+", reading.rest))
    is_either = bool(words & {"or", "either", "any"})
    is_both = bool(words & {"and", "both"})
    conditions = [_as_trigger(condition) for condition in reading.conditions]
    # "the vectors differ in length" is clear, whatever they are called.
    is_of_lengths = len(conditions) == 1 and isinstance(phrases[0], SameLength)
    if (
        len(reader.leftovers(reading.rest)) > is_of_lengths
        or (reading.is_guess and not is_either)
        or words & {"all", "every", "each", "only"}
        or any(isinstance(phrase, Phrase) and phrase.is_vague for phrase in phrases)
        or (is_either and is_both and len(conditions) > 1)
        or not all(map(_is_plain, conditions))
    ):
        return []
    return [(each,) for each in conditions] if is_either else [tuple(conditions)] * bool(conditions)


def _as_trigger(condition: Condition) -> Condition:
    """Of "xs holds a negative number", one is enough."""
    return replace(condition, reach=Reach.SOME) if condition.reach is Reach.EVERY else condition


def _is_plain(condition: Condition) -> bool:
    test = condition.test
    if isinstance(test, Trait):
        is_unsorted = test is tests.ASCENDING and condition.negated
        return condition.reach is Reach.WHOLE and (test in PLAIN_TRAITS or is_unsorted)
    return condition.reach is Reach.WHOLE or not getattr(test, "of_length", True)
