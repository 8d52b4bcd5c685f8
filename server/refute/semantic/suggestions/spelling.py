"""Ranks real names by how likely each is what a false one meant."""

import re
from collections.abc import Iterable
from functools import lru_cache

from refute.semantic.suggestions.habits import SYNONYMS

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# A shared word of this kind says little.
WEAK = {"get", "set", "to", "is", "by", "of", "as", "from", "with", "has", "on", "in", "all", "max"}
GOOD_ENOUGH, BY_CONTRACTION = 0.55, 0.7


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def nearest(name: str, candidates: Iterable[str]) -> list[tuple[float, str]]:
    """Scores from 0 to 1, best first, of only those that are worth offering."""
    words = _words(name)
    starts, letters = _marks(name)
    # Most names share no word with it, and too few letters to be a slip of it.
    starts |= {other[:1] for word in words for other in _synonyms(word)}
    close = [
        c for c in set(candidates) if starts & _marks(c)[0] or len(letters ^ _marks(c)[1]) <= 4
    ]
    scored = [(_score(name, words, each), each) for each in close if each != name]
    ranked = sorted(scored, key=lambda pair: (-pair[0], len(pair[1]), pair[1]))
    floor = max(GOOD_ENOUGH, ranked[0][0] - 0.2) if ranked else 0
    return [pair for pair in ranked if pair[0] >= floor]


@lru_cache(maxsize=20_000)
def _marks(name: str) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(word[:1] for word in _words(name)), frozenset(plain(name))


def _words(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]


def _score(name: str, words: list[str], candidate: str) -> float:
    wanted, offered = plain(name), plain(candidate)
    if wanted == offered:
        return 1.0
    others = _words(candidate)
    if sorted(words) == sorted(others):
        return 0.95
    longest = max(len(wanted), len(offered))
    allowed = 0 if longest < 4 else 1 if longest < 8 else 2
    if (
        abs(len(wanted) - len(offered)) <= allowed
        and len(set(wanted) ^ set(offered)) <= 2 * allowed
    ):
        slips = _distance(wanted, offered)
        if slips <= allowed and (longest > 4 or wanted[:1] == offered[:1]):
            is_swap = sorted(wanted) == sorted(offered)  # likelier than a stray letter
            return 0.92 - slips / longest / 2 + 0.01 * is_swap
    shortest, other = sorted((wanted, offered), key=len)
    if len(words) == len(others) == 1 and _is_contraction(shortest, other):
        return BY_CONTRACTION
    is_part = len(shortest) >= 4 and (wanted.startswith(offered) or offered.startswith(wanted))
    by_part = 0.45 + 0.4 * len(shortest) / longest if is_part else 0
    return max(by_part, _shared_words(words, others))


def _shared_words(words: list[str], others: list[str]) -> float:
    same = [word for word in words if any(_is_same_word(word, other) for other in others)]
    akin = [word for word in words if word not in same and not _synonyms(word).isdisjoint(others)]
    is_reworded = len(same) + len(akin) == len(words) == len(others)
    if WEAK.issuperset(same) and not (is_reworded and akin):
        return 0
    matched = sum(0.5 if w in WEAK else 1 if w in others else 0.85 for w in same) + 0.8 * len(akin)
    weights = [sum(0.5 if word in WEAK else 1 for word in each) for each in (words, others)]
    share = min(2 * matched / sum(weights), 1)
    return 0.9 * share + 0.05 * (words[-1] == others[-1])


def _synonyms(word: str) -> set[str]:
    return {other for group in SYNONYMS if word in group for other in group}


def _is_same_word(word: str, other: str) -> bool:
    """Also another form or a start, as `retry` and `retries`, or `sep` and `separator`."""
    if word == other or word[:1] != other[:1]:
        return word == other
    short, long = sorted((word, other), key=len)
    stem = re.sub("ys?$|(?<=....)e$", "", short)
    return len(short) >= 3 and long.startswith(stem) and len(long) <= 4 * len(short)


def _is_contraction(short: str, long: str) -> bool:
    """As `avg` is of `average`."""
    is_consonants = len(short) >= 2 and not re.search("[aeiouy]", short[1:])
    return is_consonants and len(long) >= 2 * len(short) and bool(re.match(".*".join(short), long))


def _distance(one: str, other: str) -> int:
    """Edits, of which a swap of neighbours is one."""
    before = last = list(range(len(other) + 1))
    for row, letter in enumerate(one, 1):
        current = [row]
        for column, theirs in enumerate(other, 1):
            best = min(last[column] + 1, current[-1] + 1, last[column - 1] + (letter != theirs))
            if row > 1 and column > 1 and letter == other[column - 2] and one[row - 2] == theirs:
                best = min(best, before[column - 2] + 1)
            current.append(best)
        before, last = last, current
    return last[-1]
