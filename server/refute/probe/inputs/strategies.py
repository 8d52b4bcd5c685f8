"""Draws the arguments that a user might mean: small, finite, and near the function's constants."""

import datetime
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from refute.probe.conditions import Condition, all_hold
from refute.probe.inputs.drawing import Strategy, st
from refute.probe.inputs.seeds import Seeds
from refute.probe.inputs.tables import LONGEST, SHORT, Tables
from refute.probe.reading.preconditions import class_domain
from refute.probe.shapes import RECEIVER, Parameter, Shape
from refute.probe.values import Arguments, Built, Prepared, Spelled, defaults_of, literal, moment

AWKWARD_DAYS = [(2000, 1, 1), (2001, 1, 31), (2001, 2, 28), (2001, 12, 31), (2004, 2, 29)]
USUAL_PATHS = ("a", "a.txt", "a/b.tar.gz", "/a/b", ".a")
PATH_NAME = re.compile("path|file|folder|dir|root")
Draw = Callable[[Strategy], Any]


class Strategies:
    def __init__(self, seeds: Seeds, tables: Tables, fixed: Arguments) -> None:
        """`fixed` holds a value that works for each parameter that cannot be drawn."""
        self._seeds, self._tables, self._fixed = seeds, tables, fixed

    def arguments(
        self, parameters: Sequence[Parameter], conditions: Sequence[Condition], is_call: bool = True
    ) -> Strategy:
        """Arguments of which no condition is false."""
        drawn = {}
        for parameter in parameters:
            shape = parameter.shape
            if is_call and parameter.name in self._fixed:
                drawn[parameter.name] = st.just(self._fixed[parameter.name])
                continue
            for condition in conditions:
                shape = condition.narrowed(shape) if condition.subject == parameter.name else shape
            if shape.obstacle or parameter.is_observed:
                continue
            if any(each.low > each.high for each in shape.walk()):
                return st.nothing()
            values = self._of(shape, parameter.name, is_outermost=is_call)
            examples = self._seeds.examples.get(parameter.name, []) if is_call else []
            if fitting := [example for example in examples if shape.admits(example)]:
                values = _either(values, values, values, st.sampled_from(fitting))
            is_omitted = [st.just(...)] * parameter.optional
            drawn[parameter.name] = _either(*is_omitted, values, values) if is_omitted else values
        if is_call and RECEIVER in drawn and self._seeds.steps:
            step = _either(*(self._of(each, "") for each in self._seeds.steps))
            drawn[RECEIVER] = (
                st.builds(
                    Prepared, drawn[RECEIVER], st.lists(step, min_size=1, max_size=2).map(tuple)
                )
                | drawn[RECEIVER]
            )
        defaults = defaults_of(parameters)

        def mended(values: tuple[Any, ...]) -> Arguments:
            arguments = {name: v for name, v in zip(drawn, values, strict=True) if v is not ...}
            for condition in conditions:
                condition.mend(arguments, defaults)
            return arguments

        def is_meant(arguments: Arguments) -> bool:
            return all_hold(conditions, {**defaults, **arguments})

        return st.tuples(*drawn.values()).map(mended).filter(is_meant)

    def _of(self, shape: Shape, name: str, is_outermost: bool = False) -> Strategy:
        match shape.kind:
            case "none":
                return st.none()
            case "bool":
                return st.booleans()
            case "any":
                mocks = [st.just(Spelled(None, f"{shape.maker}()"))] * bool(shape.maker)
                numbers = _sampled(self._tables.integers(shape))
                return _either(numbers, self._texts(shape, name, False), *mocks)
            case "int" | "variable":
                return _sampled(self._tables.integers(shape))
            case "float":
                return _sampled(self._tables.floats(shape))
            case "str" if self._seeds.files and PATH_NAME.search(name):
                return st.sampled_from(["a", *self._seeds.files])
            case "str":
                return self._texts(shape, name, is_outermost)
            case "bytes":
                raw = st.binary(min_size=shape.shortest, max_size=_most(shape))
                encoded = self._texts(shape, name, is_outermost).map(_encoded)
                return _either(encoded.filter(lambda data: len(data) <= shape.longest), raw)
            case "union":
                options = [each for each in shape.items if not each.obstacle]
                options.sort(key=lambda option: option.kind != "none")
                return _either(*(self._of(each, name, is_outermost) for each in options))
            case "mock":
                return st.just(Spelled(None, f"{shape.maker}()"))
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

    def _texts(self, shape: Shape, name: str, is_outermost: bool) -> Strategy:
        """Short inside a collection, where it matters more that two of them match."""
        longest = int(min(shape.longest, LONGEST))

        def joined(pieces: list[str]) -> str:
            return "".join(pieces).ljust(shape.shortest, "a")[:longest]

        piece = _sampled(self._tables.pieces(name))
        pieces = st.lists(piece, max_size=SHORT - 1 if is_outermost else 2)
        if self._tables.favours_seeds:
            pieces = _either(pieces, st.tuples(piece), st.tuples(piece))
        return pieces.map(joined)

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
        # Now and then the items repeat, to a length that the code tests for.
        lengths = [n for n in self._tables.lengths if shape.shortest <= n <= shape.longest]
        if not (lengths and is_flat):
            return st.lists(item, **sizes).map(make)
        length = st.sampled_from([0] * 5 * len(lengths) + lengths)
        return st.builds(_repeated, st.lists(item, **sizes), length).map(make)

    def _library_values(self, shape: Shape) -> Strategy:
        def made(value: Any, *arguments: object) -> Spelled:
            return Spelled(value, f"{shape.maker}({', '.join(map(repr, arguments))})")

        def dated(fields: tuple[int, ...]) -> Spelled:
            return made(getattr(datetime, shape.kind)(*fields), *fields)

        anywhere = st.dates(datetime.date(1990, 1, 1), datetime.date(2040, 12, 31))
        days = _either(st.sampled_from(AWKWARD_DAYS), anywhere.map(lambda d: d.timetuple()[:3]))
        times = st.tuples(st.integers(0, 23), st.sampled_from([0, 1, 30, 59]))
        match shape.kind:
            case "decimal":
                texts = _sampled(self._tables.floats(shape)).map(
                    lambda n: str(n).removesuffix(".0")
                )
                return texts.map(lambda text: made(Decimal(text), text))
            case "fraction":
                pairs = _sampled(self._tables.floats(shape)).map(
                    lambda n: Fraction(str(n)).as_integer_ratio()
                )
                return pairs.map(lambda pair: made(Fraction(*pair), *pair))
            case "date":
                return days.map(dated)
            case "time":
                return times.map(dated)
            case "datetime":
                naive = st.builds(tuple.__add__, days, _either(st.just(()), times)).map(dated)
                aware = naive.map(
                    lambda each: moment(shape.maker, each.value.replace(tzinfo=datetime.UTC))
                )
                return _either(naive, naive, aware)
            case "timedelta":
                units = st.sampled_from(["days", "hours", "minutes", "seconds"])
                return st.builds(partial(_duration, shape.maker), units, st.integers(-100, 400))
            case "uuid":
                return st.integers(0, 3).map(lambda n: Spelled(n, f"{shape.maker}(int={n})"))
        paths = ("a", *self._seeds.files) if self._seeds.files else USUAL_PATHS
        return st.sampled_from(paths).map(lambda path: made(path, path))


def _either(*options: Strategy) -> Strategy:
    """Unlike `one_of`, it keeps nested and repeated options as they are, and so their weights."""
    return options[0] if len(options) == 1 else _drawn_from(st.sampled_from(options))


@st.composite
def _drawn_from(draw: Draw, options: Strategy) -> Any:
    return draw(draw(options))


def _sampled(values: Sequence[Any]) -> Strategy:
    return st.sampled_from(values) if values else st.nothing()


def _most(shape: Shape, is_flat: bool = True) -> int:
    return int(min(shape.longest, shape.shortest + (SHORT if is_flat else SHORT // 2)))


def _encoded(text: str) -> bytes:
    """Gives back the very bytes of a seed, which was decoded as Latin-1."""
    return text.encode("latin-1" if max(text, default="") <= "\xff" else "utf-8")


def _repeated(items: list[Any], length: int) -> list[Any]:
    return (items * length)[:length] or items


def _duration(maker: str, unit: str, amount: int) -> Spelled:
    return Spelled(datetime.timedelta(**{unit: amount}), f"{maker}({unit}={amount})")


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
