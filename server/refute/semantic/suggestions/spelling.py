"""Ranks real names by how likely each is what a false one meant."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# A shared word of this kind says little.
WEAK = {"get", "set", "to", "is", "by", "of", "as", "from", "with", "has", "on", "in", "all", "max"}
CONVERTING = ("to", "from", "as")
STEM = 5
MOST_DESCRIBED, MOST_KIN, EVERYDAY_WORD, LONGEST_DESCRIPTION = 5, 3, 12, 16
GOOD_ENOUGH, BY_CONTRACTION = 0.55, 0.7
# Words that differ by these starts are spelled alike, and do the opposite or another job.
TURNING_STARTS = [{"", "un"}, {"", "de"}, {"", "dis"}, {"en", "de"}, {"en", "dis"}, {"in", "de"}]
TURNING_STARTS += [{"a", "de"}, {"as", "is"}, {"get", "set"}, {"min", "max"}, {"im", "ex"}]
TURNING_STARTS += [{"in", "ex"}, {"in", "out"}, {"up", "down"}, {"upp", "low"}]
SOUND_ALIKE = str.maketrans("czk", "sss")

# Words that stand for one another, alone or inside a longer name.
SYNONYMS = [
    set(line.split())
    for line in """
get find fetch load read retrieve lookup from
put insert add save store create set write
delete remove drop
register include add mount
run execute start call invoke
find search
many multiple bulk batch
clear purge truncate reset
middle center centre
indent pretty
query execute
stop cancel close disconnect terminate shutdown
num number count n total
size shape
ratio fraction size
digits decimals precision
degrees angle rotation
position location loc
mean loc mu
mean average avg
std scale sigma
available free
mandatory required
whitelist allowed
option argument
type class kind
text content data message
exit return status
matrix array
node vertex
url uri
contains includes in
exceptions exception errors error exc
""".strip().splitlines()
]


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def nearest(name: str, candidates: Iterable[str]) -> list[tuple[float, str]]:
    """Scores from 0 to 1, best first, of only those that are worth offering."""
    words = _words(name)
    starts, letters = _marks(name)
    # Most names share no word with it, and too few letters to be a slip of it.
    starts |= _bits(other[0] for word in words for other in _synonyms(word))
    marked = ((each, *_marks(each)) for each in set(candidates))
    close = [each for each, its, has in marked if starts & its or (letters ^ has).bit_count() <= 4]
    scored = [(_score(name, words, each), each) for each in close]
    scored = [(n, each) for n, each in scored if n >= GOOD_ENOUGH and not _is_turned(name, each)]
    ranked = sorted(scored, key=lambda pair: (-pair[0], len(pair[1]), pair[1]))
    floor = max(GOOD_ENOUGH, ranked[0][0] - 0.2) if ranked else 0
    return [pair for pair in ranked if pair[0] >= floor]


def sharing_a_stem(name: str, candidates: Iterable[str]) -> list[str]:
    """Those with a long run of its letters, as `labels` has of `xlabel`; the shortest first."""
    letters = plain(name)
    runs = [letters[start : start + STEM] for start in range(len(letters) - STEM + 1)]
    sharing = {c for c in candidates if any(run in plain(c) for run in runs)}
    return sorted((c for c in sharing if not _is_turned(name, c)), key=lambda c: (len(c), c))


def by_meaning(name: str, docs: Mapping[str, str]) -> list[str]:
    """The members that its words single out, by their own names and descriptions; best first."""
    words = _words(name)
    if not words:
        return []
    shortest_first = sorted(docs, key=lambda each: (len(each), each))
    named = {each: _words(each) for each in shortest_first if not _is_turned(name, each)}
    named = {each: own for each, own in named.items() if each[0].isupper() == name[0].isupper()}
    is_conversion = len(words) > 1 and words[0] in CONVERTING
    conversions = {e: own for e, own in named.items() if is_conversion and own[:1] == words[:1]}
    named, told = conversions or named, {each: _words(doc) for each, doc in docs.items()}
    strong = [word for word in words if word not in WEAK]
    described = [each for each, own in named.items() if _describes(strong, own, told[each])]
    found = [each for each in named if _is_shortened(words, plain(each))]
    found += described if len(described) <= MOST_DESCRIBED else []
    if found:
        return found
    if len(words) == 1:
        akin = [each for each, own in named.items() if (_synonyms(words[0]) - WEAK) & {*own}]
        return akin if len(akin) == 1 else []
    # A word that few members have marks a family, unless many descriptions have it too.
    telling = [w for w in strong if sum(w in each for each in told.values()) <= EVERYDAY_WORD]
    families = [[each for each, own in named.items() if word in own] for word in telling]
    small = (each for each in (*families, list(conversions)) if 0 < len(each) <= MOST_KIN)
    return min(small, key=len, default=[])


def _describes(words: list[str], own: list[str], told: list[str]) -> bool:
    """Whether a member has them all, in its `own` name or in what is `told` of it."""
    missing = [word for word in words if not any(_is_same_word(word, each) for each in own)]
    unsaid = [word for word in missing if not any(_is_same_word(word, each) for each in told)]
    if not unsaid:
        # A long description has many words by chance.
        return bool(words) and (missing != words or len(told) <= LONGEST_DESCRIPTION)
    return missing != words and all(not _synonyms(word).isdisjoint(own) for word in unsaid)


def _is_shortened(words: list[str], candidate: str) -> bool:
    """Whether it is made of their starts, as `maxiter` is, or has one letter before them."""
    starts = ("|".join(w[:n] for n in range(len(w), min(len(w), 3) - 1, -1)) for w in words)
    pattern = "".join(f"(?:{each})" for each in starts)
    is_marked = len(candidate) > 3 and candidate[1:] == "".join(words)
    return is_marked or re.fullmatch(f"{pattern}s?", candidate) is not None


def is_respelling(false: str, real: str, any_case: bool) -> bool:
    """Whether they are the same words. A slip counts only if it hardly ever makes another word."""
    if re.sub(r"[^_](.*[^_])?", "x", false) != re.sub(r"[^_](.*[^_])?", "x", real):
        return False  # underscores at an end mark another thing, as in `_cache` and `int_`
    if not any_case and false.lstrip("_")[:1].isupper() != real.lstrip("_")[:1].isupper():
        return False
    ours, theirs = _words(false), _words(real)
    if plain(false) == plain(real) or len(ours) != len(theirs):
        return plain(false) == plain(real)
    match [
        (n, *pair) for n, pair in enumerate(zip(ours, theirs, strict=True)) if len(set(pair)) > 1
    ]:
        case [(index, word, other)]:
            # `exists_ok` is `exist_ok`, but `get_users` is not `get_user`.
            is_inflected = index < len(ours) - 1 and {word, other} == {
                min(word, other),
                min(word, other) + "s",
            }
            return is_inflected or _is_typo(word, other)
    return False


def _is_typo(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if len(short) < 5 or word[0] != other[0] or not long.isalpha() or _distance(word, other) > 1:
        return False
    if len(short) < len(long):
        is_doubled = re.sub(r"(.)\1", r"\1", short) == re.sub(r"(.)\1", r"\1", long)
        is_inner = len(long) >= 9 and not long.startswith(short[:-1])
        return is_doubled or is_inner or long.replace("our", "or") == short
    is_vowel = len(short) >= 8 and re.sub("[aei]", "", word) == re.sub("[aei]", "", other)
    sounds_alike = word.translate(SOUND_ALIKE) == other.translate(SOUND_ALIKE)
    return sorted(word) == sorted(other) or is_vowel or sounds_alike


def _is_turned(name: str, other: str) -> bool:
    """Whether it is the name itself, or its opposite, as `unlock` is of `lock`."""
    pairs = [pair for pair in zip(_words(name), _words(other), strict=False) if len(set(pair)) > 1]
    if len(pairs) != 1 or len(_words(name)) != len(_words(other)):
        return name == other
    return any(
        {one + word.removeprefix(one), two + word.removeprefix(one)} == set(pairs[0])
        for one, two in TURNING_STARTS
        for word in pairs[0]
    )


@lru_cache(maxsize=20_000)
def _marks(name: str) -> tuple[int, int]:
    """The first letters of its words, and all of its letters."""
    return _bits(word[0] for word in _words(name)), _bits(plain(name))


def _bits(letters: Iterable[str]) -> int:
    """A set of letters as a number, which is much quicker to compare."""
    return sum({1 << ord(letter) % 128 for letter in letters})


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


@lru_cache(maxsize=1000)
def _synonyms(word: str) -> set[str]:
    return {other for group in SYNONYMS if word in group for other in group}


def _is_same_word(word: str, other: str) -> bool:
    """Also another form or a start, as `retry` and `retries`, or `sep` and `separator`."""
    if word == other or word[:1] != other[:1]:
        return word == other
    short, long = sorted((word, other), key=len)
    stem = re.sub("ys?$|(?<=....)e$|(?<=...)s$", "", short)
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
