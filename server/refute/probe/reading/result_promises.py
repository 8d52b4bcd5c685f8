"""What one clause of a docstring promises of the result.

Here the danger is the reverse of that in `preconditions`: reading too much makes a false alarm. So
a phrase counts only where the words before it tie it to the result, and no hedge follows.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Flag, auto

from refute.probe import conditions as tests
from refute.probe.catalogue import Bounded, OfResult, Sorted, Unique, same_length
from refute.probe.conditions import Range
from refute.probe.reading.clauses import Reader
from refute.probe.reading.phrases import UNITS, Phrase, SameLength
from refute.probe.shapes import NUMBERS, SEQUENCES, SIZED, TEXTS, Signature
from refute.probe.targets import Target


class Tie(Flag):
    """How the words before a phrase tie it to the result."""

    NONE = 0
    STATED = auto()
    """As in "The result is …", "as a …", or a remark after a comma."""
    ADJECTIVE = auto()
    """As in "Return the sorted …"."""
    NOUN = auto()
    """As in "Return a number …"."""
    VERB = auto()
    """As in "Clamp x to …"."""
    PIECES = auto()
    """As in "Split into chunks of …"."""
    TRAILING = auto()
    """Somewhere after "Return …"."""


GIVES = (
    r"(?:always )?(?:return|yield|compute|calculate|get|give|build|produce|generate|create|list"
    r"|collect|find|extract|gather|make)s? "
)
RESULT = (
    r"(?:the |its )?(?:results?|output|return value|answer|(?:returned|resulting|output|result"
    r"|final|new) \w+|\w+ returned)"
)
ADJECTIVES = (
    r"(?:(?:the|an?|all|only|its|new|fresh|single|1|of|and|sorted|unique|distinct|de-?duplicated"
    r"|list|tuple|sequence|array|copy|flat|merged|combined|lowercased?|normali[sz]ed|cleaned),? )*"
)
QUANTITY = (
    r"(?:number|value|float|int|integer|score|ratio|fraction|percentage|percent|probability|index"
    r"|angle|string|list|text|slug|result)s?"
)
LINK = (
    r"(?:(?:is|are|can|will|be|must|should|has|have|contains?|holds?|lies?|stays?|falls?|remains?"
    rf"|always|guaranteed to|kept|returned|also|still|an?|the|exactly|therefore) )*(?:{QUANTITY} )?"
)
STATED = re.compile(
    rf"(?:^|, |\band |\bso (?:that )?|\bensur\w+ (?:that )?)(?:(?:each|every|all) \w+ (?:in|of) )?"
    rf"(?:{RESULT}) (?:[^,]*(?:,| and| with) )?{LINK}$|^it (?=is |has )?{LINK}$"
    rf"|\b(?:as|into) {ADJECTIVES}(?:{QUANTITY} (?:of )?)?$|\bkeep\w* (?:it|them|the \w+) $"
)
REMARK = re.compile(
    r"(?:(?:,| and|:| but) | \()(?:(?:which |it )?(?:is|are) )?(?:always |returned )?"
    rf"(?:with |an? {QUANTITY} |with (?:\w+ )?values )?$"
)
INSISTS = re.compile(r"\b(?:always|never|guaranteed|clamp|clip|capp|floor|wrap|normali[sz]|limit)")
CONFINES = re.compile(
    r"\b(?:clamp|clip|wrap|normali[sz]|(?:re)?scal|constrain|restrict|limit|bound|cap|truncat"
    r"|shorten|trim)\w*\b[^,;]*?\b(?:to|into|so (?:that )?(?:it|they|the result))"
    r"(?: (?:an?|the|be|is|are|lies?|falls?|stays?|fits?|has|values?))* $"
    r"|\b(?:clamp|clipp?|constrain)(?:s|ed)? (?:(?:the |an? )?\w+ )?$"
)
PIECES = re.compile(r"\b(?:into \w+ (?:of|with)|each \w+(?: is| has)?) $")
PLURAL = re.compile(r"\b(?:each|every|(?:chunk|line|batche|group|piece|page|part)s)\b")
HEDGE = re.compile(
    r"\b(?:if|when|unless|except|otherwise|optionally|may|might|usually|typically|normally"
    r"|generally|roughly|approximately|about|default|whether|plus|excluding|not counting"
    r"|depending|before|ideally|possible|tries|try|necessarily|not guaranteed|or(?= in ))\b"
)
# These asides hold a hedging word, but it bears on something other than the promise.
ASIDE = re.compile(
    r"\b(?:even (?:if|when)|if (?:needed|necessary)|, \w+ing\b)[^,]*"
    r"|,? or (?:an? |the )?(?:none|-?\d+|empty|\[\])\b.*\b(?:if|when).*"
)
ADDS_MORE = re.compile(r"\b(?:add|append|follow)\w+")
REMOVES_DUPLICATES = re.compile(
    r"(?:^|\band |, )(?:(?:remov|drop|eliminat|discard)\w* (?:all |any |the )?"
    r"(?:duplicate|repeated)|de-?duplicates? )|duplicates (?:are )?(?:removed|dropped)"
    r"|\b(?:each|every) \w+ (?:appears|occurs|is (?:listed|returned|kept)) "
    r"(?:only |at most |exactly )?once|\b(?:each|every) \w+ (?:only |at most |exactly )?once\b"
    r"|\bno \w+ (?:appears|occurs|is listed|is returned) (?:twice|more than once)"
)
KEEPS_LENGTH = re.compile(
    r"\b1 (?:\w+ )?(?:per|for each|for every) (?:input(?: \w+)?|item|element|value|entry)(?:$|[,)])"
    r"|(?:preserv|keep)\w+ (?:its |the )?length|\blength (?:of the \w+ )?is (?:preserved|kept|unch)"
    r"|\b(?:is|are) (?:exactly )?as long as the (?:input|original)\w*$"
    r"|\bas many \w+ as the (?:input|original)\w*$"
)


class OutputReader:
    def __init__(self, target: Target, signature: Signature, reader: Reader) -> None:
        self._target, self._reader = target, reader
        self._parameters, self._returns = signature.arguments, signature.returns
        self._sized = [each.name for each in self._parameters if each.shape.is_one_of(SIZED)]
        # In `score()`, or after "Return the score", "the score" is the result.
        given = re.findall(rf"^{GIVES}(?:the|an?) (\w+)", target.docstring.lower())
        nouns = {*given, *target.node.name.lower().split("_")}
        nouns = {noun for noun in nouns if not any(noun in name for name in reader.shapes)}
        self._result_nouns = "|".join(sorted(nouns)) or "(?!)"
        self.is_row = self._returns.is_one_of(SEQUENCES)

    def read(
        self, clause: str, is_entry: bool, source: str
    ) -> Iterator[tuple[OfResult, tuple[int, int]]]:
        """Each promise, with where its words stand. `is_entry` is for a Returns section."""
        for phrase in self._reader.book.scan(clause):
            tie = self._tie(phrase, clause, is_entry)
            if promise := self._promised(phrase, clause, tie, source):
                yield promise, (phrase.start, phrase.end)
        if self.is_row and re.match(r"sorts? ", clause):
            yield Sorted(source), (0, 0)
        if self.is_row and (said := REMOVES_DUPLICATES.search(clause)):
            yield Unique(source), said.span()
        if (said := KEEPS_LENGTH.search(clause)) and (promise := self._as_long_as_input(source)):
            yield promise, said.span()

    def _tie(self, phrase: Phrase | SameLength, clause: str, is_entry: bool) -> Tie:
        before, after = clause[: phrase.start], clause[phrase.end :]
        before = re.sub(
            rf"^(?:the )?(?:{self._result_nouns}) (?=is |can |always |$)", "the result ", before
        )
        gives = re.match(GIVES, before)
        described = before[gives.end() :] if gives else before
        opens = bool(gives or is_entry)
        is_alone = before in ("", "always ") and not self._reader.book.mentions(after)
        is_alone &= is_entry or bool(re.match(r"never|always|sorted|no dup|same", clause))
        is_remark = REMARK.search(before) and not self._may_be_input(phrase, before)
        is_remark = is_remark and not re.match(r" (?:of|or|for)\b", after)
        # "Return the values below 5, doubled" picks them out, and then changes them.
        noun = rf"(?:an? )?(?:\w+ )?{QUANTITY} (?:of )?"
        noun += r"|an? \w+ " * (
            self._returns.is_one_of(NUMBERS) and not getattr(phrase, "unit", "")
        )
        is_noun = re.fullmatch(noun, described) and not re.match(r",? (?!round)\w+ed\b", after)
        # "to the range 0-1" holds its own "to".
        toward = re.match(r"(?:to|into) ", clause[phrase.start :])
        signs = {
            Tie.STATED: is_alone or is_remark or STATED.search(before),
            Tie.ADJECTIVE: opens and re.fullmatch(ADJECTIVES, described),
            Tie.NOUN: opens and is_noun,
            Tie.VERB: CONFINES.search(before + (toward[0] if toward else "")),
            Tie.PIECES: PIECES.search(before),
            Tie.TRAILING: opens or clause.startswith(("sort", "merge", "combine", "order")),
        }
        return Tie(sum(tie.value for tie, is_shown in signs.items() if is_shown))

    def _may_be_input(self, phrase: Phrase | SameLength, before: str) -> bool:
        """As in "the grade for score, between 0 and 100", which may bound either."""
        test = phrase.test if isinstance(phrase, Phrase) else None
        if re.search(r"\b(?:must|should|assum\w+|expect\w*|requir\w+|given|takes)\b", before):
            return True
        if re.search(rf"{self._reader.book.name} (?:may|can|is|are|has|have|lies)\b", before):
            return True
        if not isinstance(test, Range):
            return bool(re.search(r"\b(?:of|in|from|2) (?:an? )?(?:sorted|unique)\W*$", before))
        if INSISTS.search(before[-12:]) or test.of_length or test == Range(low=0):
            return False
        if before.endswith("(") and test.high is None:
            return True  # "the mean of the samples (at least 1)"
        numeric = [each.name for each in self._parameters if each.shape.holds_any(NUMBERS)]
        last = self._reader.book.mentions(before.rstrip(" ,(:").rpartition(" ")[2])
        is_indefinite = re.search(r"\b(?:of|for|from|to|at|with|by) an? [\w -]+\W+$", before)
        return bool(test.terms or {*last} & {*numeric} or (numeric and is_indefinite))

    def _promised(
        self, phrase: Phrase | SameLength, clause: str, tie: Tie, source: str
    ) -> OfResult | None:
        if phrase.negated:
            return None
        if isinstance(phrase, SameLength):
            is_meant = tie & (Tie.STATED | Tie.NOUN | Tie.ADJECTIVE)
            return self._as_long_as_input(source) if is_meant else None
        if isinstance(phrase.test, Range):
            return self._bounded(phrase, phrase.test, clause, tie, source)
        words, before = clause[phrase.start : phrase.end], clause[: phrase.start]
        # In "the squares of a list in ascending order", it is the list that is in order.
        trails = Tie.TRAILING in tie and not re.search(
            r"\b(?:(?:of|in|from) an? \w+|are|is|given) $", before
        )
        is_direct = bool(tie & (Tie.STATED | Tie.ADJECTIVE))
        if self.is_row and phrase.test is tests.UNIQUE:
            is_apart = words.startswith("without") or before.endswith("with ")
            is_of_each = re.search(r"\b(?:each|every|per)\b", clause[phrase.end :])
            return (
                Unique(source) if (is_direct or (trails and is_apart)) and not is_of_each else None
            )
        if self.is_row and phrase.test in (tests.ASCENDING, tests.DESCENDING):
            is_apart = words.startswith(("in ", "sorted ", "from "))
            is_apart &= not re.search(
                r"\b(?:ind(?:ex|ices)|positions?|ranks?|permutation)\b", before
            )
            if re.search(r"order of$", clause[: phrase.end + 3]):
                return None
            direction = "descending" if phrase.test is tests.DESCENDING else "ascending"
            is_loose = re.fullmatch(r"(?:in )?sorted(?: order)?", words)
            if is_direct or (trails and is_apart):
                return Sorted(source, "" if is_loose else direction)
        return None

    def _bounded(
        self, phrase: Phrase, test: Range, clause: str, tie: Tie, source: str
    ) -> Bounded | None:
        returns = self._returns
        is_count = test.of_length or (bool(phrase.unit) and returns.is_one_of(SIZED))
        ties = Tie.STATED | Tie.NOUN | Tie.VERB
        ties |= Tie.ADJECTIVE | Tie.PIECES if is_count else Tie.NONE
        ties |= Tie.ADJECTIVE if test.high is None and test.low == 0 else Tie.NONE
        # "non-empty" nearly always says which items are kept.
        is_unclear = phrase.is_vague or phrase.is_state or test == Range(low=1, of_length=True)
        adapted = self._reader.adapted(replace(phrase, unit=""), returns, is_count)
        if is_unclear or not tie & ties or not isinstance(adapted, Range):
            return None
        if not is_count:
            if not (returns.element if self.is_row else returns).is_one_of(NUMBERS):
                return None
            insists = INSISTS.search(clause) or "negative" in self._target.docstring.lower()
            return Bounded(source, adapted, self.is_row, takes_negatives=bool(insists))
        in_characters = re.fullmatch(UNITS, phrase.unit) and phrase.unit[:4] not in ("byte", "lett")
        if returns.is_one_of(TEXTS):
            # "At most 3 words" does not bound a length, nor does "… and add an ellipsis".
            is_longer = Tie.VERB in tie and ADDS_MORE.search(clause) and "includ" not in clause
            return (
                None
                if is_longer or (phrase.unit and not in_characters)
                else Bounded(source, adapted)
            )
        is_of_pieces = PLURAL.search(clause[: phrase.start]) or in_characters
        of_items = returns.element.is_one_of(SIZED) and bool(is_of_pieces)
        is_last_short = of_items and adapted.low is not None
        return Bounded(source, adapted, of_items) if self.is_row and not is_last_short else None

    def _as_long_as_input(self, source: str) -> Bounded | None:
        fits = len(self._sized) == 1 and self._returns.is_one_of(SEQUENCES | TEXTS)
        return same_length(source, self._sized[0]) if fits else None


def is_hedged(clause: str) -> bool:
    return bool(HEDGE.search(ASIDE.sub("", clause)))
