"""Prose with its names masked, so that the grammar never mistakes code for English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from refute.claims.claim import FILE_NAME, Name

# Each character of a name is replaced by one of these, so mask and text stay aligned.
MARKED, SHAPED, NUMBER, QUOTATION = "\ue000", "\ue001", "\ue002", "\ue003"
PLACEHOLDERS = {
    "<name>": f"[{MARKED}{SHAPED}]++",
    "<version>": f"{NUMBER}++",
    "<value>": rf"(?:[{MARKED}{NUMBER}{QUOTATION}]++|-?\d[\d,_]*+|true\b|false\b|none\b)",
}
INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.{1,300}?)(?<!`)(?P=ticks)(?!`)"
    r"|(?P<dropped>~~[^~]{1,500}~~|\]\([^)\s]{0,500}\)|!?\[(?=[^\]]{0,200}\]\()|\*\*|\\(?=[_*])"
    r"|\x1b\[[\d;]*m|</?(?:b|i|em|strong|code|br|p|li|ul|details|summary) ?/?>"
    r"|(?<!\S)\*(?=\w[^*]{0,200}\*)|(?<=[\w.])\*(?![^\s.,:;])"
    r"|(?<!\S)_(?=[A-Z][a-z]+ )|(?<=[a-z]\.)_(?!\S)"
    r"|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200b\u200d])"
    r"|[\"“](?P<quotation>[^\"“”]{1,300})[\"”]|(?<!\w)['\u2018]"
    r"(?P<single>[^'\u2019]{1,80})['\u2019](?!\w)"
    r"|(?P<word>(?:--?(?=[a-zA-Z])|[@./~^]{1,2})?\w(?:[\w./@*#$-]|::(?=\w)|://|\\(?=_))*+"
    r"(?:\((?:[^()]{0,80})\))?)"
)
VERSION = re.compile(r"[v^~@]?\d+(?:\.(?:\d+|x))+(?:[-.+]?[a-z]+[.\d]*)?|v\d+")
CODE_SHAPE = re.compile(
    r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w\w\.[a-zA-Z]\w|\w/|::|\(|^--?[a-zA-Z]|^@\w+/"
)
CALL = re.compile(r"(?:(?:def|func|function|class) )?@?([\w.:#$]+)\(.*\)(?: ?(?:->|:).*)?")
FLAG_WITH_VALUE = re.compile(r"(--[\w-]+)[ =]\S+")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A regular expression over masks, in which `<name>`, `<version>` and `<value>` are known."""
    for placeholder, meaning in PLACEHOLDERS.items():
        source = re.sub(rf"(?<!\?P){placeholder}", meaning.replace("\\", r"\\"), source)
    return re.compile(source, re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    text: str = ""
    mask: str = ""
    offsets: tuple[int, ...] = ()
    """Where each character stands in the description."""

    def __bool__(self) -> bool:
        return bool(self.text)

    def __getitem__(self, part: slice) -> "Phrase":
        return Phrase(self.text[part], self.mask[part], self.offsets[part])

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.text + other.text, self.mask + other.mask, self.offsets + other.offsets)

    def strip(self, characters: str = " ,.;:!-\u2013—") -> "Phrase":
        start = len(self.mask) - len(self.mask.lstrip(characters))
        return self[start : len(self.mask.rstrip(characters))]

    def group(self, match: re.Match[str], name: str | int = 0) -> "Phrase":
        return self[slice(*match.span(name))] if match[name] else Phrase()

    def after(self, match: re.Match[str]) -> "Phrase":
        return self[match.end() :]

    def split(self, separator: re.Pattern[str]) -> Iterator["Phrase"]:
        start = 0
        for match in separator.finditer(self.mask):
            yield self[start : match.start()]
            start = match.end()
        yield self[start:]

    def as_name(self) -> Name:
        """The whole phrase as one name, without the arguments of a call or a flag."""
        text = self.text.strip("`\"'“”\u2018\u2019 ")
        called = CALL.fullmatch(text) or FLAG_WITH_VALUE.fullmatch(text)
        marked = bool(called) or self.mask.startswith(MARKED)
        plain = not self.mask.startswith((MARKED, SHAPED))
        return Name(called[1] if called else text.removeprefix("./"), marked=marked, plain=plain)


def filled(template: str, *phrases: Phrase) -> Phrase:
    """Puts phrases in a new order, with words between them that stand nowhere in the text."""
    whole = Phrase()
    for index, piece in enumerate(re.split(r"\{(\d)\}", template)):
        whole += phrases[int(piece)] if index % 2 else Phrase(piece, piece, (0,) * len(piece))
    return whole


def read_inline(raw: str, offsets: Sequence[int]) -> Phrase:
    """Drops emphasis, links and emoji, and masks names, versions and quotations."""
    kept: list[tuple[str, str, int]] = []

    def keep(start: int, end: int, mask: str = "") -> None:
        for index in range(start, end):
            character = raw[index]
            if mask:
                if character != "\\" or mask == MARKED:
                    kept.append((character, mask, offsets[index]))
            elif not character.isspace():
                kept.append((character, character.replace("\u2019", "'"), offsets[index]))
            elif kept and kept[-1][1] != " ":
                kept.append((" ", " ", offsets[index]))

    position = 0
    while match := INLINE.search(raw, position):
        keep(position, match.start())
        position, mask = _extent(match)
        if not match["dropped"]:
            keep(match.start(), position, mask)
    keep(position, len(raw))
    text, masks, places = zip(*kept, strict=True) if kept else ((), (), ())
    return Phrase("".join(text), "".join(masks), places).strip(" ")


def _extent(match: re.Match[str]) -> tuple[int, str]:
    """Where a token ends, and its mask."""
    if match["code"]:
        return match.end(), NUMBER if VERSION.fullmatch(match["code"]) else MARKED
    if quoted := match["quotation"] or match["single"]:
        return match.end(), SHAPED if " " not in quoted and _is_shaped(quoted) else QUOTATION
    if not (word := match["word"]):
        return match.end(), ""
    stem = word.partition("(")[0]
    # `fix(scope):` and `test(s)` are not calls.
    if word.endswith("(s)") or (
        match.start() == 0 and match.string.startswith((":", "!"), match.end())
    ):
        word = word if word.endswith("()") else stem
    word = word.rstrip(".*-#") or word
    end = match.start() + len(word)
    return end, NUMBER if VERSION.fullmatch(word) else SHAPED if _is_shaped(word) else ""


def _is_shaped(word: str) -> bool:
    if re.fullmatch(r"(?i)and/or|n/a|w/o?|i/o|ci/cd|\d+/\d+|[\d_]+", word):
        return False
    return bool(CODE_SHAPE.search(word) or FILE_NAME.fullmatch(word))
