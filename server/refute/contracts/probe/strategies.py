"""Draws the arguments that a user might mean: small, finite, and near the function's constants."""

import datetime
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from refute.contracts.probe.conditions import Condition
from refute.contracts.probe.engine import Strategy, st
from refute.contracts.probe.preconditions import class_domain
from refute.contracts.probe.seeds import Seeds
from refute.contracts.probe.shapes import Parameter, Shape
from refute.contracts.probe.values import Arguments, Built, Spelled, defaults_of, literal

MOST_ITEMS = 6
LONGEST = 300
"""Of a text or list that is made long because the code tests for such a length."""
WORDS = ("a", "b", " ", "A", "0", "1", "ab", "Hello")
CHARACTERS = (*"az9Z .,-_:/=@#()[]{}<>\"'\\%&+*!?;|$\n\t", "\u00e9", "\u65e5")
# What a parameter of such a name usually holds; the draw also damages these.
USUAL_TEXTS = {
    r"e?mail": ("a@b.co",),
    r"ur[li]|link": ("http://a.co/b?c=d", "a.co"),
    r"path|file": ("a.txt", "a/b.tar.gz", "/a/"),
    r"date|day": ("2024-02-29",),
    r"time|duration|clock": ("12:30", "1:02:03", "1h30m"),
    r"version": ("1.2.3", "1.10"),
    r"colou?r|hex": ("#ff8000", "fff"),
    r"ip|address|host": ("10.0.0.1", "a.co:80"),
    r"query|pairs|line|header": ("a=1&b=2", "a: b", "a,b"),
    r"name|title|text|sentence": ("Ada King", "It is. Is it?"),
    r"json": ('{"a": 1}', "[1]"),
}
AWKWARD_DAYS = [(2000, 1, 1), (2001, 1, 31), (2001, 2, 28), (2001, 12, 31), (2004, 2, 29)]
USUAL_PATHS = ("a", "a.txt", "a/b.tar.gz", "/a/b", ".a")
Draw = Callable[[Strategy], Any]


class Strategies:
    def __init__(self, seeds: Seeds) -> None:
        self._seeds = seeds
        near = (number + step for number in seeds.numbers for step in (0, 1, -1))
        self._numbers = _simplest_first([*near, *(-number for number in seeds.numbers)])
        self._lengths = [int(n) for n in self._numbers if MOST_ITEMS < n <= LONGEST and n % 1 == 0]

    def arguments(
        self, parameters: Sequence[Parameter], conditions: Sequence[Condition], is_call: bool = True
    ) -> Strategy:
        """Arguments of which no condition is false."""
        drawn = {}
        for parameter in parameters:
            shape = parameter.shape
            for condition in conditions:
                shape = condition.narrowed(shape) if condition.subject == parameter.name else shape
            if shape.obstacle:
                continue
            options = [self._of(shape, parameter.name)]
            examples = self._seeds.examples.get(parameter.name, []) if is_call else []
            if fitting := [example for example in examples if shape.admits(example)]:
                options = [options[0], st.sampled_from(fitting), options[0]]
            drawn[parameter.name] = _either(*[st.just(...)] * parameter.optional, *options)
        defaults = defaults_of(parameters)

        def mended(values: tuple[Any, ...]) -> Arguments:
            arguments = {name: v for name, v in zip(drawn, values, strict=True) if v is not ...}
            for condition in conditions:
                condition.mend(arguments, defaults)
            return arguments

        def is_meant(arguments: Arguments) -> bool:
            known = {**defaults, **arguments}
            return all(condition.holds(known) is not False for condition in conditions)

        return st.tuples(*drawn.values()).map(mended).filter(is_meant)

    def _of(self, shape: Shape, name: str) -> Strategy:
        match shape.kind:
            case "none":
                return st.none()
            case "bool":
                return st.booleans()
            case "int" | "variable" | "any":
                return self._integers(shape)
            case "float":
                return self._floats(shape)
            case "str":
                return self._texts(shape, name)
            case "bytes":
                raw = st.binary(min_size=shape.shortest, max_size=_most(shape))
                encoded = self._texts(shape, name).map(str.encode)
                return _either(encoded.filter(lambda data: len(data) <= shape.longest), raw)
            case "union":
                return _either(*(self._of(each, name) for each in shape.items if not each.obstacle))
            case "choice":
                return st.sampled_from([Spelled(literal(each), each) for each in shape.choices])
            case "fixed":
                return st.tuples(*(self._of(item, name) for item in shape.items))
            case "list" | "tuple" | "set" | "frozenset" | "dict":
                return self._collections(shape, name)
            case "record":
                return self.arguments(shape.fields, class_domain(shape).conditions, is_call=False)
            case "object":
                fields = self.arguments(shape.fields, class_domain(shape).conditions, is_call=False)
                return fields.map(partial(Built, shape.maker, shape.fields))
        return self._library_values(shape)

    def _integers(self, shape: Shape) -> Strategy:
        if shape.low > shape.high:
            return st.nothing()
        seeded = [int(n) for n in self._numbers if n % 1 == 0 and shape.low <= n <= shape.high]
        ends = [math.ceil(shape.low)] if math.isfinite(shape.low) else []
        ends += [math.floor(shape.high)] if math.isfinite(shape.high) else []
        small, medium, large = (st.integers(*_window(shape, reach)) for reach in (3, 20, 1000))
        numbers = _either(small, medium, *_sampled(seeded + ends), large, small)
        step = shape.multiple_of
        return numbers.filter(lambda n: n % step == 0) if step else numbers

    def _floats(self, shape: Shape) -> Strategy:
        if shape.low > shape.high:
            return st.nothing()
        seeded = [n + step for n in self._seeds.numbers for step in (0.5, -0.5)]
        special = [*self._numbers, *seeded, shape.low, shape.high]
        special = [float(n) for n in special if math.isfinite(n) and shape.low <= n <= shape.high]
        whole, quarters, cents = (
            st.integers(*_window(shape, reach, scale)).map(lambda n, scale=scale: n / scale)  # type: ignore[misc]
            for reach, scale in ((3, 1), (2, 4), (100, 100))
        )
        numbers = _either(whole, quarters, *_sampled(_simplest_first(special)), cents)
        step = shape.multiple_of or None
        return numbers.filter(lambda n: shape.low <= n <= shape.high and not (step and n % step))

    def _texts(self, shape: Shape, name: str) -> Strategy:
        seeded = sorted(self._seeds.texts, key=len)
        usual = [
            text for key, texts in USUAL_TEXTS.items() if re.search(key, name) for text in texts
        ]
        whole = [*self._seeds.examples.get(name, []), *usual]
        whole = [text for text in whole if isinstance(text, str) and text]
        within = [piece for text in seeded + whole for piece in re.findall(r"\w+|\W", text)]
        pieces = list(dict.fromkeys([*WORDS[:2], *seeded, *within, *"".join(seeded)[:40]]))
        word = st.sampled_from(WORDS)
        piece = _either(word, st.sampled_from(pieces), st.sampled_from(CHARACTERS))
        options = [
            st.lists(word, max_size=3).map("".join),
            st.lists(piece, max_size=MOST_ITEMS).map("".join),
            *_sampled(seeded),
            st.lists(st.sampled_from(pieces), min_size=1, max_size=4).map("".join),
            st.builds(str.__mul__, word, st.sampled_from([2, 3, 10, 12, *self._lengths])),
        ]
        if whole:
            place = st.integers(0, max(map(len, whole)))
            patch = _either(st.just(""), piece)
            options.append(st.builds(_spliced, st.sampled_from(whole), place, place, patch))
        longest = int(min(shape.longest, LONGEST))
        return _either(*options).map(lambda text: text.ljust(shape.shortest, "a")[:longest])

    def _collections(self, shape: Shape, name: str) -> Strategy:
        make = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}[
            shape.kind
        ]
        if shape.is_cut_short:
            return st.builds(make)
        if shape.shortest > min(shape.longest, LONGEST):
            return st.nothing()
        item, *values = (self._of(each, name) for each in shape.items)
        is_flat = not any(each.items or each.fields for each in shape.items)
        sizes: dict[str, Any] = {"min_size": shape.shortest, "max_size": _most(shape, is_flat)}
        if shape.kind == "dict":
            return st.dictionaries(item.filter(_is_hashable), values[0], **sizes)
        if shape.kind in ("set", "frozenset"):
            return st.lists(item.filter(_is_hashable), unique=True, **sizes).map(make)
        rows = st.lists(item, **sizes)
        # Several of a few values, for ties and runs; and the lengths that the code tests for.
        few = st.lists(item, min_size=1, max_size=2)
        lengths = [n for n in (2, 3, 4, *self._lengths * is_flat) if shape.shortest <= n]
        lengths = [length for length in lengths if length <= shape.longest]
        repeated = [st.builds(_repeated, few, each) for each in _sampled(lengths)]
        return _either(rows, rows, rows, *repeated).map(make)

    def _library_values(self, shape: Shape) -> Strategy:
        def made(value: Any, *arguments: object) -> Spelled:
            return Spelled(value, f"{shape.maker}({', '.join(map(repr, arguments))})")

        def moment(fields: tuple[int, ...]) -> Spelled:
            return made(getattr(datetime, shape.kind)(*fields), *fields)

        anywhere = st.dates(datetime.date(1990, 1, 1), datetime.date(2040, 12, 31))
        days = _either(st.sampled_from(AWKWARD_DAYS), anywhere.map(lambda d: d.timetuple()[:3]))
        times = st.tuples(st.integers(0, 23), st.sampled_from([0, 1, 30, 59]))
        match shape.kind:
            case "decimal":
                texts = self._floats(shape).map(lambda n: str(n).removesuffix(".0"))
                return texts.map(lambda text: made(Decimal(text), text))
            case "fraction":
                pairs = self._floats(shape).map(lambda n: Fraction(str(n)).as_integer_ratio())
                return pairs.map(lambda pair: made(Fraction(*pair), *pair))
            case "date":
                return days.map(moment)
            case "time":
                return times.map(moment)
            case "datetime":
                return st.builds(tuple.__add__, days, _either(st.just(()), times)).map(moment)
            case "timedelta":
                units = st.sampled_from(["days", "hours", "minutes", "seconds"])
                return st.builds(partial(_duration, shape.maker), units, st.integers(-100, 400))
            case "uuid":
                return st.integers(0, 3).map(lambda n: Spelled(n, f"{shape.maker}(int={n})"))
        return st.sampled_from(USUAL_PATHS).map(lambda path: made(path, path))


def _either(*options: Strategy) -> Strategy:
    """Unlike `one_of`, it keeps nested and repeated options as they are, and so their weights."""
    return options[0] if len(options) == 1 else _drawn_from(st.sampled_from(options))


@st.composite
def _drawn_from(draw: Draw, options: Strategy) -> Any:
    return draw(draw(options))


def _sampled(values: Sequence[Any]) -> list[Strategy]:
    return [st.sampled_from(values)] if values else []


def _simplest_first(numbers: Iterable[float]) -> list[float]:
    return sorted({round(number, 9) for number in numbers}, key=lambda n: (abs(n), n < 0))


def _window(shape: Shape, reach: int, scale: int = 1) -> tuple[int, int]:
    """Whole numbers of `1 / scale` within `reach` of the allowed number that is nearest to 0."""
    centre = min(max(0, shape.low), shape.high)
    low = math.ceil(max(shape.low, centre - reach) * scale)
    return low, max(low, math.floor(min(shape.high, centre + reach) * scale))


def _most(shape: Shape, is_flat: bool = True) -> int:
    return int(min(shape.longest, shape.shortest + (MOST_ITEMS if is_flat else MOST_ITEMS // 2)))


def _spliced(text: str, start: int, end: int, patch: str) -> str:
    return text[:start] + patch + text[max(start, end) :]


def _repeated(items: list[Any], length: int) -> list[Any]:
    return (items * length)[:length]


def _duration(maker: str, unit: str, amount: int) -> Spelled:
    return Spelled(datetime.timedelta(**{unit: amount}), f"{maker}({unit}={amount})")


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
