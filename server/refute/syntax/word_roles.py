"""How a file uses each word, told without parsing it. It finds too much, never too little."""

import re
from enum import StrEnum
from functools import cached_property

NOT_IN_WORDS = bytes(b if chr(b).isalnum() or b == 95 or b > 127 else 32 for b in range(256))
# Each pattern starts with plain text, which is many times quicker to find than a choice, and
# looks only so far ahead, since a line may be a megabyte long.
ASSIGNED = re.compile(
    r"\.([^\W\d]\w*+)(?=[ \t]*+(?::[ \t]*+[^\s#]|(?:[,\]][^=\n\\]{,300}+)?(?:\\|=(?!=))))"
)
TARGETS_END = [re.compile(r"\)[ \t]*+=(?!=)"), re.compile(r"\n[ \t]*+\][ \t]*+=(?!=)")]
TARGETS_OF_STATEMENT = [
    re.compile(r" as ([(\[][^:]*|.*)"),
    re.compile(r"for ((?:\S|\s(?!in\b)){,300}+)"),
]
LAST_MEMBER = re.compile(r"\.(\w++)\s*+(?:[,:)\]]|$)")
LONGEST_TARGETS = 3000
REFLECTION = {word: word for word in ("setattr", "__setattr__", "__dict__", "update_wrapper")}
REFLECTION |= {"vars": "vars(", "__class__": ".__class__ = ", "__bases__": ".__bases__ "}
"""Each word, with the text that shows it in use."""
QUOTED = [re.compile(rf"{quote}(\w++)(?={quote})") for quote in "\"'"]
MEMBER = re.compile(r"\.\w++")
BASES = re.compile(r"class\s++\w++\s*+([(\[].{,3000}?)\)\s*+:", re.DOTALL)
ALIASES = [re.compile(rf"{word} +(\w+)") for word in ("as", "def", "for")]
ALIASES += [re.compile(r"\n[ \t]*+(\w++)[ \t]*+[:=]")]
FIRST_ARGUMENT = r"\((?:[^(),]|\((?:[^()]|\([^()]*+\))*+\))*+,"
CLASS_BY_CALL = re.compile(rf"type{FIRST_ARGUMENT}")
LITERAL_SETATTR = re.compile(rf"""setattr{FIRST_ARGUMENT}\s*+["']\w++["']\s*+,|\.setattr\(""")
WORDS = re.compile(r"\w+")
BEFORE_PATTERN = "\0"
# Searching a text is quicker than splitting it, for the few words that one file asks about.
SEARCHES_BEFORE_SPLITTING = 25


class Role(StrEnum):
    """The ways in which a file may use a word that it has."""

    ANY = "word:"
    BARE = "bare:"
    """Other than after a dot."""
    STORED = "stored:"
    """As an attribute that is assigned."""
    REFLECTS = "reflects:"
    """To assign attributes whose names are computed."""
    BASE = "base:"
    MAKER = "maker:"
    """As a class of which `type(name, bases, members)` or `new_class` makes a subclass."""
    MATCHING = "matching:"
    """In a text that has a pattern too, which follows the word and `BEFORE_PATTERN`."""


def words_of(text: bytes) -> set[bytes]:
    return set(text.translate(NOT_IN_WORDS).split())


def assigned(text: str) -> set[str]:
    """The attributes that it assigns by a statement."""
    ends = [found.end() for pattern in TARGETS_END for found in pattern.finditer(text)]
    targets = [_bracketed_before(text, end) for end in ends]
    targets += [each for pattern in TARGETS_OF_STATEMENT for each in pattern.findall(text)]
    return {*ASSIGNED.findall(text), *LAST_MEMBER.findall(",".join(targets))}


def _bracketed_before(text: str, end: int) -> str:
    """The lines before `end`, back to one in which no bracket is left to open."""
    before = text[max(end - LONGEST_TARGETS, 0) : end]
    start = len(before)
    while (start := before.rfind("\n", 0, start)) > 0:
        lines = before[start:]
        if lines.count("(") >= lines.count(")") and lines.count("[") >= lines.count("]"):
            return lines
    return before


def may_be_stored(data: bytes, word: str) -> bool:
    """Quicker than `words_in_role`, for a single word."""
    return any(f"{mark}{word}".encode(errors="surrogatepass") in data for mark in ".\"'")


def words_in_role(data: bytes, role: Role) -> frozenset[str] | None:
    """None if any of its words may have the role."""
    if role is Role.ANY:
        return None
    text = _decoded(data)
    if role is Role.BARE:
        return frozenset(map(bytes.decode, words_of(MEMBER.sub(" ", text).encode())))
    if role is Role.MAKER:
        return None if "new_class(" in text or CLASS_BY_CALL.search(text) else frozenset()
    if role is Role.REFLECTS:
        rest = LITERAL_SETATTR.sub("", text) if "setattr" in text else text
        return frozenset(word for word, sign in REFLECTION.items() if sign in rest)
    if role is Role.STORED:
        reflects = any(sign in text for sign in REFLECTION.values())
        return _found(QUOTED if reflects else [], text).union(assigned(text))
    bases = frozenset(WORDS.findall(" ".join(BASES.findall(text))))
    return bases if not bases or bases.isdisjoint(_found(ALIASES, text)) else None


def _decoded(data: bytes) -> str:
    return "\n" + data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _is_plainly_assigned(text: str, word: str) -> bool:
    start = 0
    while (start := text.find(f".{word}", start + 1)) > 0:
        if (found := ASSIGNED.match(text, start)) and found[1] == word:
            return True
    return False


def _found(patterns: list[re.Pattern[str]], text: str) -> frozenset[str]:
    return frozenset().union(*(pattern.findall(text) for pattern in patterns))


class FileWords:
    """The words of one version of a file."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._spaced = b" %s " % text.translate(NOT_IN_WORDS)
        self._searches = 0
        self._roles: dict[Role, frozenset[str] | None] = {}

    @cached_property
    def _words(self) -> set[bytes]:
        return set(self._spaced.split())

    def _has(self, word: bytes) -> bool:
        self._searches += 1
        if self._searches > SEARCHES_BEFORE_SPLITTING:
            return word in self._words
        return word.translate(NOT_IN_WORDS).split() == [word] and b" %s " % word in self._spaced

    def finds(self, role: Role, word: str) -> bool:
        if role is Role.MATCHING:
            word, _, pattern = word.partition(BEFORE_PATTERN)
            return self._has(word.encode(errors="surrogatepass")) and bool(
                re.search(pattern.encode(), self._text)
            )
        if not self._has(word.encode(errors="surrogatepass")):
            return False
        if role in (Role.BARE, Role.STORED) and role not in self._roles:
            written = word.encode(errors="surrogatepass")
            if self._text.count(written) == self._text.count(b".%s(" % written):
                return False  # it is only ever called as a method
            if role is Role.STORED and _is_plainly_assigned(_decoded(self._text), word):
                return True
        if role not in self._roles:
            self._roles[role] = words_in_role(self._text, role)
        return (words := self._roles[role]) is None or word in words
