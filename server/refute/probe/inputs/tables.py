"""The numbers and pieces of text to draw from, simplest first, each repeated by its weight.

Drawing from one table takes Hypothesis one choice, which is quick, and shrinks towards the top.
"""

import datetime
import math
import random
import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from refute.probe.inputs.seeds import Seeds
from refute.probe.shapes import Shape

T = TypeVar("T")
ROWS = 120
"""What one share of a table comes to."""
LONGEST = 300
"""Of a text or list that is made long because the code tests for such a length."""
SHORT = 6
UNIT_STEPS = (1000, 1024)
MOMENT = datetime.datetime(2024, 2, 29, 12, 30)
DATE_FORMAT = r"(?:%[YymdHMSbB][ T/:.,-]*)+"
LETTERS = ("a", "b", "A", " ", "0", "1")
OTHERS = (*"cxzBZ29.,-_:/=@#()[]{}<>\"'\\%&+*!?;|$\n\t", "\u00e9", "\u65e5", "  ", "ab", "Hello")
# What a parameter of such a name usually holds; damaged copies are drawn too.
USUAL_TEXTS = {
    r"e?mail": ("a@b.co",),
    r"ur[li]|link": ("http://a.co/b?c=d", "a.co"),
    r"path|file": ("a.txt", "a/b.tar.gz", "/a/"),
    r"date|day|iso": ("2024-02-29",),
    r"time|duration|clock": ("12:30", "1:02:03", "1h30m"),
    r"zone|^tz": ("UTC",),
    r"version": ("1.2.3", "1.10"),
    r"colou?r|hex": ("#ff8000", "fff"),
    r"^ip|address|host": ("10.0.0.1", "a.co:80"),
    r"query|pairs|line|header": ("a=1&b=2", "a: b", "a,b"),
    r"name|title|text|sentence": ("Ada King", "It is. Is it?"),
    r"json": ('{"a": 1}', "[1]"),
}


class Tables:
    def __init__(self, seeds: Seeds, seed: str, favours_seeds: bool) -> None:
        """Favouring the seeds finds the branch that needs several of them at once."""
        self._seeds, self._random = seeds, random.Random(seed)
        self.favours_seeds = favours_seeds
        self._share = 6 if favours_seeds else 1
        self._near = [number + step for number in seeds.numbers for step in (1, -1)]
        self._near += [-number for number in seeds.numbers]
        self._near += [n**power for n in UNIT_STEPS if n in seeds.numbers for power in range(2, 7)]
        every = {*seeds.numbers, *self._near}
        self.lengths = sorted(int(n) for n in every if SHORT < n <= LONGEST and n % 1 == 0)

    def integers(self, shape: Shape) -> list[int]:
        spread = [self._random.randint(*_window(shape, reach)) for reach in (100, 1000) * 30]
        groups = ((3, _steps(shape, 3)), (2, _steps(shape, 20)), (1, spread))
        return [int(n) for n in self._numbers(shape, groups, whole=True)]

    def floats(self, shape: Shape) -> list[float]:
        cents = [self._random.randint(*_window(shape, r, 100)) / 100 for r in (1, 10, 100) * 20]
        halves = [number + step for number in self._seeds.numbers for step in (0.5, -0.5)]
        groups = [(3, _steps(shape, 3)), (1, _steps(shape, 2, 4) + halves), (2, cents)]
        return [float(n) for n in self._numbers(shape, groups, whole=False)]

    def pieces(self, parameter: str) -> list[str]:
        """A text is a few of these, joined."""
        seeded, pick = list(self._seeds.texts), self._random
        usual = [
            t for key, texts in USUAL_TEXTS.items() if re.search(key, parameter) for t in texts
        ]
        examples = self._seeds.examples.get(parameter, [])
        usual += [MOMENT.strftime(text) for text in seeded if re.fullmatch(DATE_FORMAT, text)]
        whole = [text for text in (*examples, *usual) if isinstance(text, str) and text]
        within = [part for text in seeded + whole for part in re.findall(r"\w+|\W", text)]
        within += "".join(seeded)[:40]
        stock = [*LETTERS, *seeded, *within]
        made = ["".join(pick.choices(stock, k=pick.randint(2, 5))) for _ in range(30)]
        made += [letter * length for letter in "a1" for length in (3, 10, 12, *self.lengths)]
        for text in whole * 12:
            start, end = sorted(pick.choices(range(len(text) + 1), k=2))
            made.append(text[:start] + pick.choice(["", pick.choice(stock)]) + text[end:])
        if self.favours_seeds:  # The code may test for `scheme + ":"`.
            whole += [a + b for a in seeded for b in seeded if (len(a) == 1) != (len(b) == 1)][:40]
        # Cut short at each separator, a usual text is the likeliest malformed one.
        whole += [text[: cut.start()] for text in whole for cut in re.finditer(r"(?<=.)\W", text)]
        groups = [(3, LETTERS), (1, OTHERS), (1, within), (self._share, whole), (1, made)]
        table = _weighted([*groups, (2 * self._share, seeded)])
        table.sort(key=lambda text: (len(text), not text.islower(), not text.isalnum(), text))
        return self._arranged(table)

    def _arranged(self, table: list[T]) -> list[T]:
        """Hypothesis draws least from the bottom of a table, which is where large seeds sort."""
        return self._random.sample(table, len(table)) if self.favours_seeds else table

    def _numbers(
        self, shape: Shape, groups: Iterable[tuple[int, Sequence[float]]], whole: bool
    ) -> list[float]:
        def fitting(numbers: Iterable[float]) -> list[float]:
            allowed = (round(n, 9) for n in numbers if shape.low <= n <= shape.high)
            step = shape.multiple_of or whole
            return [n for n in allowed if math.isfinite(n) and not (step and n % step)]

        ends = [shape.low, shape.high, (shape.low + shape.high) / 2, shape.multiple_of or math.inf]
        # Among years, it is 2000 that answers to `% 400`.
        ends += [n * math.ceil(shape.low / n) for n in self._seeds.numbers if 1 < n < shape.low]
        seeded = [(self._share, self._seeds.numbers), (1 + self._share // 2, self._near), (1, ends)]
        table = _weighted((share, fitting(numbers)) for share, numbers in (*groups, *seeded))
        return self._arranged(sorted(table, key=lambda n: (n % 1 != 0, abs(n), n < 0)))


def _weighted(groups: Iterable[tuple[int, Sequence[T]]]) -> list[T]:
    return [
        value
        for share, values in groups
        for value in values
        for _ in range(max(1, share * ROWS // len(values)))
    ]


def _window(shape: Shape, reach: int, scale: int = 1) -> tuple[int, int]:
    """Whole numbers of `1 / scale` within `reach` of the allowed number that is nearest to 0."""
    centre = min(max(0, shape.low), shape.high)
    low = math.ceil(max(shape.low, centre - reach) * scale)
    return low, max(low, math.floor(min(shape.high, centre + reach) * scale))


def _steps(shape: Shape, reach: int, scale: int = 1) -> list[float]:
    """Half as many of them negative, since those are so often refused at once."""
    low, high = _window(shape, reach, scale)
    return [n / scale for n in range(low, high + 1) for _ in range(1 + (n >= 0))]
