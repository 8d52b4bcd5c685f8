"""The English for each test, such as "at least two items" or "between 0 and n"."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from refute.probe import conditions as tests
from refute.probe.conditions import Bound, Member, Multiple, Range, Term, Test

COUNTING = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?"
QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)"""
SPELLINGS = [
    (r"[`\u2217]|(?<!\w)\*+(?=\w)|(?<=\w)\*+(?!\w)", ""),
    (r"[\u2013\u2212]", "-"),
    (r"\u2014| -- | - (?=[a-z])(?<![\d)] - )", "; "),
    ("\u2264", "<="),
    ("\u2265", ">="),
    (r"\bnon[ -]?(?=empty|negative|positive|zero|blank|null|decreasing|increasing)", "non-"),
    (r"\b(lower|upper)[ -]case", r"\1case"),
    (r"\bcan ?(?:not|'t)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"(?<=\d)[,_](?=\d{3}\b)", ""),
    (r"(?<=\d)%", ""),
    (rf"(?<![\w-])({'|'.join(COUNTING)})\b(?! of\b)", lambda word: str(COUNTING.index(word[1]))),
    (r"([\w.-]+) ?(<=?) ?(len\(\w+\)|\w+) ?(?=<)", lambda m: f"{m[3]} >{m[2][1:]} {m[1]} and "),
]
NEGATION = re.compile(
    r"\b(?:not|never|no|without|neither|nor|outside(?: of)?) (?:(?:be|have|contain|include|hold"
    r"|return|returns|go|goes|drop|drops|fall|falls|become|becomes|get|gets|ever|any|an?|the) )*$"
)
UNITS = r"characters?|chars?|bytes?|letters?|long|in length"
ADJECTIVE = r"positive|negative|non-\w+|distinct|unique|different|even|odd"
# After a number, any other word is taken for what is being counted.
NOT_A_UNIT = (
    r"and|or|but|to|for|in|on|of|if|when|with|is|are|so|as|by|at|because|otherwise|inclusive"
    rf"|exclusive|strictly|true|false|none|{ADJECTIVE}"
)
AT_LEAST = r"at least|a minimum of|minimum(?: of)?|floored at|>="
AT_MOST = r"at most|up to|a maximum of|maximum(?: of)?|capped at|limited to|<="
ABOVE = r"(?:greater|more|larger|bigger|higher|later|longer) than|above|after|exceeds?|>"
BELOW = r"(?:less|fewer|smaller|lower|earlier|shorter) than|below|before|<"


def normalised(text: str) -> str:
    """In lower case outside quotes, with one spelling for each thing."""
    pieces = re.split(f"({QUOTED})", text)
    for index in range(0, len(pieces), 2):
        pieces[index] = pieces[index].lower()
        for pattern, replacement in SPELLINGS:
            pieces[index] = re.sub(pattern, replacement, pieces[index])  # type: ignore[call-overload]
    return "".join(pieces)


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    test: Test
    negated: bool = False
    unit: str = ""
    """The word after a number, as `items` in "at least 2 items"."""
    is_state: bool = False
    """It names a case, such as "empty" or "negative", far more often than it demands one."""
    is_vague: bool = False
    """It says "exclusive", and not of which end."""


@dataclass(frozen=True)
class SameLength:
    """A relation between whichever parameters the sentence is about."""

    start: int
    end: int
    negated: bool


class Phrasebook:
    """Finds phrases in normalised text about a function with the given parameters."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name.lower(): name for name in names}
        # The parameter `a` is told from the article by what follows it.
        article = r"a(?= (?:and|or|must|should|is|has|can|to|by|in|with|from)\b| ?[,.;:<>=!)\]]|$)"
        spelled = [article if name == "a" else re.escape(name) for name in self._names]
        self.name = rf"(?<![\w-])(?:{'|'.join(spelled) or '(?!)'})\b"
        self.length = (
            rf"(?:len\({self.name}\)|(?:the )?(?:length|size|number) of (?:\w+ in )?(?:the )?"
            rf"{self.name}|{self.name}'s length)"
        )
        self._term = rf"(?:{NUMBER}|(?:{self.length}|(?:the )?{self.name})(?: ?- ?1\b)?)"

    def mentions(self, text: str) -> list[str]:
        return list(dict.fromkeys(self._names[word] for word in re.findall(self.name, text)))

    def scan(self, text: str) -> list[Phrase | SameLength]:
        """In the order of the text. Of phrases that overlap, the one whose rule comes first."""
        found: list[Phrase | SameLength] = []
        for pattern, read in self._rules():
            for match in re.finditer(rf"(?<![\w-])(?:{pattern})(?![\w(]|\.\d|-\w)", text):
                if not any(p.start < match.end() and match.start() < p.end for p in found):
                    found += (_negated_by_context(each, text) for each in read(match))
        return sorted(found, key=lambda phrase: phrase.start)

    def _bound(self, text: str) -> Bound:
        if re.fullmatch(NUMBER, text):
            return float(text) if "." in text else int(text)
        offset = -1 if re.search(r"- ?1$", text) else 0
        return Term(self.mentions(text)[-1], bool(re.match(self.length, text)), offset)

    def _rules(
        self,
    ) -> Iterator[tuple[str, Callable[[re.Match[str]], Iterable[Phrase | SameLength]]]]:
        term, name = self._term, rf"(?:the )?({self.name})"
        unit = rf"(?: (?P<unit>in length|(?!(?:{NOT_A_UNIT})\b)[a-z]+)(?: long)?"
        unit += rf"|(?= (?:strictly )?(?:{ADJECTIVE}) (?P<counted>[a-z]+)))?"
        span = r"(?:(?:in|within|into|to) )?(?:the )?(?:\w+ )??(?:range|interval) (?:of )?"
        ends = r"(?:,? \(?(?:both )?(?:inclusive|exclusive)\)?)?"
        for pattern in (
            rf"(?:strictly )?between (?P<low>{term}){ends} and (?P<high>{term}){unit}{ends}",
            rf"(?:{span}|(?:with)?in )?(?P<left>[\[(])(?P<low>{term}), ?(?P<high>{term})"
            rf"(?P<right>[\])]){ends}",
            rf"(?:{span}|(?:with)?in )?(?:from )?(?P<low>{NUMBER})"
            r"(?: up to | to | through | ?\.\.\.? ?| ?- ?)"
            rf"(?P<high>\d+(?:\.\d+)?|{term}){unit}{ends}",
            rf"{span}(?:from )?(?P<low>{term})(?: to | through |\.\.)(?P<high>{term}){ends}",
        ):
            yield pattern, self._between
        same = r"(?:the )?(?:same|equal|identical|matching)[ -]"
        same += r"(?:length|size|dimension|number of \w+)s?"
        yield (
            rf"(?:{same}|as long|as many \w+) as {name}",
            lambda m: [self._sized_like(m, self._names[m[1]])],
        )
        yield rf"{same}|equally long|lengths (?:must |should )?match", _same_length(False)
        yield (
            r"(?:different|unequal|mismatched) (?:length|size)s?|differs? in (?:length|size)"
            r"|(?:lengths|sizes) (?:differ|do not match|are different|are not equal)",
            _same_length(True),
        )
        yield (
            rf"(?P<sign>{AT_LEAST}|{AT_MOST}|(?:strictly )?(?:{ABOVE}|{BELOW})(?: or equal to)?"
            rf"|exactly|equal to|==|!=) ?(?P<bound>{term}){unit}",
            self._comparison,
        )
        yield (
            rf"(?P<bound>{term}) (?P<sign>or (?:more|greater|higher|above|less|fewer|below)){unit}",
            self._comparison,
        )
        yield rf"(?:a multiple of|divisible by) ({term})", self._multiple
        yield (
            rf"(?:valid )?(?:0-based )?(?:index|position|offset) (?:of|in|into|within|for) {name}",
            lambda m: [_phrase(m, Range(0, Term(self._names[m[1]], True), high_open=True))],
        )
        yield (
            r"(?:(?:an? |an existing )?(?:key|element|member|item) (?:of|in)|one of"
            r"|an? (?:node|vertex) (?:of|in)"
            r"|(?:present|contained|found|exists?|appears?|occurs?) in"
            rf"|(?<=be )in|(?<=is )in|(?<=not )in|(?P<lacks>missing|absent) from) {name}",
            self._membership,
        )
        listed = rf"(?:{QUOTED}|{NUMBER})"
        yield (
            rf"(?:one of:? |either )?[{{(\[]?{listed}(?:(?:,? or |, ){listed})+[}})\]]?",
            _choices,
        )
        for pattern, read in WORDS.items():
            yield pattern, read

    def _between(self, match: re.Match[str]) -> list[Phrase]:
        said, text = match.groupdict(), match[0]
        low, high = self._bound(said["low"]), self._bound(said["high"])
        if not isinstance(low, Term) and not isinstance(high, Term) and low >= high:
            return []
        first, _, second = text.partition(" and ")
        each_end = "clusive" in first and "clusive" in second
        both = "strictly" in text or "both exclusive" in text
        low_open = both or said.get("left") == "(" or (each_end and "exclusive" in first)
        high_open = said.get("right") == ")" or both or "exclusive" in (second or first)
        is_vague = "exclusive" in text and not (each_end or both or "left" in said)
        phrase = _phrase(match, Range(low, high, low_open, high_open))
        return [replace(phrase, is_vague=is_vague)]

    def _comparison(self, match: re.Match[str]) -> list[Phrase]:
        sign, bound = match["sign"].removeprefix("strictly "), self._bound(match["bound"])
        is_open = "equal" not in sign
        if re.fullmatch(f"{AT_LEAST}|or (?:more|greater|higher|above)", sign):
            test = Range(low=bound)
        elif re.fullmatch(f"{AT_MOST}|or .*", sign):
            test = Range(high=bound)
        elif re.match(ABOVE, sign):
            test = Range(low=bound, low_open=is_open)
        elif re.match(BELOW, sign):
            test = Range(high=bound, high_open=is_open)
        else:
            test = Range(bound, bound)
        of_length = bool(re.match("longer|shorter", sign))
        if of_length and isinstance(bound, Term):
            # "longer than text" means its length; for "longer than limit" the reader undoes this.
            bound = replace(bound, of_length=True)
            test = replace(test, low=test.low and bound, high=test.high and bound)
        return [replace(_phrase(match, replace(test, of_length=of_length)), negated=sign == "!=")]

    def _sized_like(self, match: re.Match[str], other: str) -> Phrase:
        return _phrase(match, Range(Term(other, True), Term(other, True), of_length=True))

    def _multiple(self, match: re.Match[str]) -> list[Phrase]:
        return [_phrase(match, Multiple(self._bound(match[1])))]

    def _membership(self, match: re.Match[str]) -> list[Phrase]:
        phrase = _phrase(match, Member(Term(self._names[match[2]])))
        return [replace(phrase, negated=bool(match["lacks"]))]


def _phrase(match: re.Match[str], test: Test) -> Phrase:
    said = match.groupdict()
    return Phrase(*match.span(), test, unit=said.get("unit") or said.get("counted") or "")


def _same_length(negated: bool) -> Callable[[re.Match[str]], list[SameLength]]:
    return lambda match: [SameLength(match.start(), match.end(), negated)]


def _choices(match: re.Match[str]) -> list[Phrase]:
    listed = re.findall(f"{QUOTED}|{NUMBER}", match[0])
    if all(item[0] in "'\"" for item in listed):
        return [_phrase(match, Member(tuple(item[1:-1] for item in listed)))]
    whole = all(re.fullmatch(r"-?\d+", item) for item in listed)
    return [_phrase(match, Member(tuple(map(int, listed))))] if whole else []


def _negated_by_context(phrase: Phrase | SameLength, text: str) -> Phrase | SameLength:
    if negation := NEGATION.search(text[: phrase.start]):
        phrase = replace(phrase, start=negation.start(), negated=not phrase.negated)
        if isinstance(phrase, Phrase):
            phrase = replace(phrase, is_state=False)
    if isinstance(phrase, Phrase) and phrase.negated and isinstance(phrase.test, Range):
        opposite = phrase.test.opposite()
        return replace(phrase, test=opposite, negated=False) if opposite else phrase
    return phrase


def _means(
    *meant: Test, negated: bool = False, is_state: bool = False
) -> Callable[[re.Match[str]], list[Phrase]]:
    return lambda m: [Phrase(*m.span(), test, negated, is_state=is_state) for test in meant]


def _order(*words: str) -> str:
    direction = f"(?:{'|'.join(words)})"
    return rf"(?:(?:sorted|ordered),? )?(?:in |from )?{direction}(?: order)?"


UP = _order(
    r"ascending|increasing|non-decreasing|alphabetical(?:ly)?|lexicographic(?:al|ally)?",
    r"(?:smallest|lowest|least) (?:first|to (?:largest|highest|greatest|biggest))|low to high",
)
DOWN = _order(
    r"descending|decreasing|non-increasing|reverse (?:alphabetical|sorted)",
    r"(?:largest|highest|greatest|biggest) (?:first|to (?:smallest|lowest|least))|high to low",
)
SORTED = r"(?:in )?(?:pre-?)?sorted(?: order)?"
ZERO = Range(0, 0)
WORDS = {
    r"(?:sorted )?(?:in )?strictly (?:increasing|ascending)(?: order)?": _means(
        tests.UNIQUE, tests.ASCENDING
    ),
    DOWN: _means(tests.DESCENDING),
    f"{UP}|{SORTED}": _means(tests.ASCENDING),
    r"unsorted": _means(tests.ASCENDING, negated=True, is_state=True),
    r"unique|distinct|de-?duplicated|duplicate-free": _means(tests.UNIQUE),
    r"duplicates?|repeats|repeated": _means(tests.UNIQUE, negated=True, is_state=True),
    r"non-empty": _means(Range(low=1, of_length=True)),
    r"empty": _means(tests.EMPTY, is_state=True),
    r"non-blank": _means(tests.BLANK, negated=True),
    r"blank|(?:only|all) whitespace|whitespace[ -]only": _means(tests.BLANK, is_state=True),
    r"(?:a )?single(?= (?:\w+ )?(?:character|letter|char)\b)": _means(Range(1, 1, of_length=True)),
    r"non-negative|(?:0 or positive|positive or 0)|unsigned": _means(Range(low=0)),
    r"non-positive|0 or negative|negative or 0": _means(Range(high=0), is_state=True),
    r"(?:strictly )?positive|natural numbers?": _means(Range(low=0, low_open=True)),
    r"negative": _means(Range(high=0, high_open=True), is_state=True),
    r"non-zero": _means(ZERO, negated=True),
    r"(?:(?<=be )|(?<=is )|(?<=not )|(?<=never )|(?<=or )|(?<=are ))0(?:\.0)?|zeroe?s": _means(
        ZERO, is_state=True
    ),
    r"none|null": _means(tests.NONE, is_state=True),
    r"even(?: (?:length|number of \w+))": _means(Multiple(2, True)),
    r"odd(?: (?:length|number of \w+))": _means(Multiple(2, True), negated=True),
    r"even(?! (?:if|when|for|though))": _means(Multiple(2), is_state=True),
    r"odd": _means(Multiple(2), negated=True, is_state=True),
    r"square|n ?[x\u00d7] ?n|n[ -]by[ -]n": _means(tests.SQUARE),
    r"rectangular": _means(tests.RECTANGULAR),
    r"ragged|jagged": _means(tests.RECTANGULAR, negated=True, is_state=True),
    r"ascii": _means(tests.characters(str.isascii)),
    r"lowercase": _means(tests.characters(lambda c: not c.isupper())),
    r"uppercase": _means(tests.characters(lambda c: not c.islower())),
    r"letters?|alphabetic": _means(tests.characters(lambda c: c.isascii() and c.isalpha())),
    r"digits": _means(tests.characters(str.isdigit)),
    r"alphanumeric": _means(tests.characters(lambda c: c.isascii() and c.isalnum())),
}
