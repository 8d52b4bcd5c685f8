"""Reads a clause such as "xs and ys must be non-empty" as conditions on parameters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refute.probe import conditions as tests
from refute.probe.conditions import Condition, Member, Multiple, Range, Reach, Term, Test
from refute.probe.reading.phrases import UNITS, Phrase, Phrasebook, SameLength
from refute.probe.shapes import COLLECTIONS, NUMBERS, SIZED, TEXTS, Parameter, Shape

# Words that add no meaning to a clause whose phrases have been read.
FILLER = frozenset(
    """a an the this its their it they but is are be been being has have contain contains containing
    hold holds consist consists of in with for to and or both each every all any only also already
    always that which where must should shall can may will need needs needed assume assumes
    assumed assuming expect expects expected require requires required provided given if when as
    long either caller callers ensure ensures guarantee guarantees guaranteed make sure pass
    function method we note work works defined valid supports accepts so on here beforehand
    input inputs argument arguments parameter parameters value values number numbers integer
    integers int ints float floats whole real finite list lists sequence sequences array arrays
    collection iterable tuple set dict dictionary mapping string strings text item items element
    elements entry entries matrix grid table row rows character characters char
    2""".split()  # noqa: SIM905
)
EVERY = re.compile(r"\b(?:each|every|all|any|rows?|of|with|containing)\b")
LENGTH = re.compile(r"\b(?:lengths?|size)\b")


@dataclass(frozen=True)
class Reading:
    conditions: tuple[Condition, ...]
    rest: str
    """The clause with blanks where phrases were understood."""
    is_guess: bool
    """A phrase named no parameter, and was applied to several."""


class Reader:
    def __init__(self, parameters: Sequence[Parameter], is_of_method: bool = False) -> None:
        self.is_of_method = is_of_method
        self.shapes = {parameter.name: parameter.shape for parameter in parameters}
        self.book = Phrasebook(self.shapes)

    def read(
        self, clause: str, phrases: Sequence[Phrase | SameLength], about: Sequence[str] = ()
    ) -> Reading:
        """`about` is the subject until the clause names another."""
        subjects = [name for name in about if name in self.shapes]
        conditions: list[Condition] = []
        rest, position, is_guess, of_length = clause, 0, False, False
        for phrase in phrases:
            before = clause[position : phrase.start]
            following = [p.start for p in phrases if p.start >= phrase.end]
            after = clause[phrase.end : following[0] if following else None]
            # In "the index of x in a sorted list", what is sorted has not been named.
            is_new_thing = re.search(r"\b(?:in|into|from) an? $", before)
            if named := [] if is_new_thing else self.book.mentions(before):
                subjects, of_length = named, False
            of_length = of_length or bool(re.search(self.book.length, before))
            of_length = of_length or bool(LENGTH.search(re.sub(self.book.name, "", before)))
            # "a positive count", "non-empty xs and ys"
            noun = re.match(rf"(?: \w+)??(?: (?:and |or )?{self.book.name},?)+", after)
            is_noun = noun and not re.match(r" (?:and|or|but)\b", after)
            chosen = self.book.mentions(noun[0]) if noun and is_noun else []
            found: list[Condition] = []
            # "k: the window size, positive" is about k, which has no length.
            of_length &= not subjects or any(self.shapes[n].holds_any(SIZED) for n in subjects)
            for names in ([*chosen, *subjects], list(self.shapes)):
                if not found:
                    found = list(self._conditions(phrase, names, of_length, before))
                    is_guess = is_guess or (len(found) > 1 and names != [*chosen, *subjects])
                if named and isinstance(phrase, Phrase):
                    break
            if found:
                rest = blanked(rest, phrase.start, phrase.end)
            conditions += found
            position = max(position, phrase.end)
        return Reading(tuple(dict.fromkeys(conditions)), rest, is_guess)

    def leftovers(self, rest: str) -> list[str]:
        """The words of a clause that were not understood."""
        rest = re.sub(f"{self.book.length}|{self.book.name}|{LENGTH.pattern}|'s", " ", rest)
        return [word for word in re.findall(r"[\w-]+|[<>=+*/%'\"@#]", rest) if word not in FILLER]

    def _conditions(
        self, phrase: Phrase | SameLength, names: list[str], of_length: bool, before: str
    ) -> Iterator[Condition]:
        if isinstance(phrase, SameLength):
            yield from self._same_length(phrase, names, before)
            return
        others = {term.name for term in tests.terms_of(phrase.test)}
        for name in names:
            shape = self.shapes[name]
            test = self.adapted(phrase, shape, of_length)
            if name in others or test is None:
                continue
            fits_inside = any(map(test.fits, list(shape.walk())[1:])) and test is not tests.NONE
            # An empty row makes a table as empty as having no rows does.
            is_table = isinstance(test, Range) and shape.element.is_one_of(COLLECTIONS)
            if fits_inside and (not test.fits(shape) or EVERY.search(before[-24:])):
                yield Condition(name, test, phrase.negated, Reach.EVERY)
                # "the samples (at least 1)" may count them or bound them.
                is_of_each = EVERY.search(before[-9:].removesuffix("of "))
                if _may_count(phrase) and shape.is_one_of(SIZED) and not is_of_each:
                    yield Condition(name, Range(low=getattr(test, "low", 0), of_length=True))
            elif test.fits(shape):
                is_deep = is_table and test == Range(low=1, of_length=True)
                yield Condition(name, test, phrase.negated, Reach.EVERY if is_deep else Reach.WHOLE)

    def adapted(self, phrase: Phrase, shape: Shape, of_length: bool = False) -> Test | None:
        """The phrase's test as it bears on a value of this shape; None if it cannot."""
        test = phrase.test
        if isinstance(test, Member) and isinstance(test.of, Term):
            return test if self.shapes[test.of.name].is_one_of(SIZED) else None
        if not isinstance(test, Range | Multiple):
            return test
        if phrase.unit and shape.is_one_of(TEXTS) and not re.fullmatch(UNITS, phrase.unit):
            return None  # "at least one vowel"
        if of_length or (phrase.unit and shape.is_one_of(SIZED)):
            test = replace(test, of_length=True)
        for term in tests.terms_of(test):
            other = self.shapes[term.name]
            if term.of_length and other.is_one_of(NUMBERS) and isinstance(test, Range):
                plain = replace(term, of_length=False)
                low, high = (plain if end == term else end for end in (test.low, test.high))
                test = replace(test, low=low, high=high)
            elif term.of_length != other.is_one_of(SIZED):
                return None
        return test

    def _same_length(
        self, phrase: SameLength, names: list[str], before: str
    ) -> Iterator[Condition]:
        sized = [name for name in names if self.shapes[name].is_one_of(SIZED)]
        tables = [name for name in sized if tests.RECTANGULAR.fits(self.shapes[name])]
        if len(tables) == len(self.shapes) == 1 or re.search(r"\b(?:rows?|each|every)\b", before):
            yield from (Condition(name, tests.RECTANGULAR, phrase.negated) for name in tables)
        elif len(sized) == 1 and re.search(r"\ball\b", before) and tables:
            yield Condition(tables[0], tests.RECTANGULAR, phrase.negated)
        for name in sized[1:]:
            length = Term(sized[0], of_length=True)
            yield Condition(name, Range(length, length, of_length=True), phrase.negated)


def _may_count(phrase: Phrase) -> bool:
    test = phrase.test
    return isinstance(test, Range) and test.low in (1, 2, 3) and test.high is None


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]
