"""What a docstring can say of a value: tests, and the conditions on arguments made of them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from itertools import cycle, islice, pairwise
from typing import Any

from refute.probe.shapes import COLLECTIONS, MOMENTS, NUMBERS, SEQUENCES, SIZED, Shape
from refute.probe.values import Arguments, bare, parts

NUMBER_TYPES = (int, float, Decimal, Fraction)
STRING = frozenset({"str"})
UNCOMPARABLE = (TypeError, KeyError, ValueError, ZeroDivisionError, AttributeError)


@dataclass(frozen=True)
class Term:
    """Another argument, or its length."""

    name: str
    of_length: bool = False
    offset: int = 0


Bound = Term | float


def resolve(bound: Bound, arguments: Mapping[str, Any]) -> Any:
    if not isinstance(bound, Term):
        return bound
    value = bare(arguments[bound.name])
    value = len(value) if bound.of_length else value
    return value + bound.offset if bound.offset else value


@dataclass(frozen=True)
class Range:
    low: Bound | None = None
    high: Bound | None = None
    low_open: bool = False
    high_open: bool = False
    of_length: bool = False

    @property
    def terms(self) -> list[Term]:
        return [bound for bound in (self.low, self.high) if isinstance(bound, Term)]

    def fits(self, shape: Shape) -> bool:
        if self.of_length:
            return shape.is_one_of(SIZED)
        return shape.is_one_of(NUMBERS | MOMENTS if self.terms else NUMBERS)

    def passes(self, value: Any, arguments: Mapping[str, Any]) -> bool:
        value = len(value) if self.of_length else value
        if self.low is not None:
            low = resolve(self.low, arguments)
            if value < low or (self.low_open and value == low):
                return False
        if self.high is None:
            return True
        high = resolve(self.high, arguments)
        return bool(value < high or (value == high and not self.high_open))

    def opposite(self) -> "Range | None":
        """What is not in a range that has one end."""
        if self.low is not None and self.high is not None:
            return None
        if self.low is None:
            return Range(low=self.high, low_open=not self.high_open, of_length=self.of_length)
        return Range(high=self.low, high_open=not self.low_open, of_length=self.of_length)

    def ends(self, step: float, arguments: Mapping[str, Any]) -> tuple[Any, Any]:
        """The least and the greatest value, or length, that passes."""
        low = -math.inf if self.low is None else resolve(self.low, arguments) + step * self.low_open
        if self.high is None:
            return low, math.inf
        return low, resolve(self.high, arguments) - step * self.high_open

    def mended(self, value: Any, arguments: Mapping[str, Any]) -> Any:
        low, high = self.ends(1, arguments)
        if self.of_length and isinstance(value, list | tuple | str):
            items = islice(cycle(value), max(0, min(max(len(value), low), high, 300)))
            return "".join(items) if isinstance(value, str) else type(value)(items)
        if type(value) is not int:
            return value
        if math.isfinite(high - low):
            return int(low + value % (high - low + 1))
        return int(low + abs(value) if value < low else high - abs(value))


@dataclass(frozen=True)
class Multiple:
    factor: Bound
    of_length: bool = False

    def fits(self, shape: Shape) -> bool:
        return shape.is_one_of(SIZED if self.of_length else frozenset({"int"}))

    def passes(self, value: Any, arguments: Mapping[str, Any]) -> bool:
        return not (len(value) if self.of_length else value) % resolve(self.factor, arguments)

    def mended(self, value: Any, arguments: Mapping[str, Any]) -> Any:
        factor = resolve(self.factor, arguments)
        return value[len(value) % factor :] if self.of_length else value - value % factor


@dataclass(frozen=True)
class Member:
    """One of the listed values, or of another argument."""

    of: Term | tuple[Any, ...]

    def fits(self, shape: Shape) -> bool:
        if isinstance(self.of, Term):
            return not shape.is_one_of(COLLECTIONS)
        return shape.is_one_of(STRING if isinstance(self.of[0], str) else NUMBERS)

    def passes(self, value: Any, arguments: Mapping[str, Any]) -> bool:
        holder = arguments[self.of.name] if isinstance(self.of, Term) else self.of
        return value in (holder if isinstance(holder, str | bytes) else list(map(bare, holder)))

    def mended(self, value: Any, arguments: Mapping[str, Any]) -> Any:
        holder = arguments[self.of.name] if isinstance(self.of, Term) else self.of
        members = sorted(holder, key=repr)
        return members[len(repr(value)) % len(members)]


@dataclass(frozen=True)
class Trait:
    fits: Callable[[Shape], bool]
    holds: Callable[[Any], bool]
    mend: Callable[[Any], Any] = lambda value: value

    def passes(self, value: Any, arguments: Mapping[str, Any]) -> bool:
        return self.holds(value)

    def mended(self, value: Any, arguments: Mapping[str, Any]) -> Any:
        return self.mend(value)


def _is_row(shape: Shape) -> bool:
    return shape.is_one_of(SEQUENCES) and not shape.holds_any(frozenset({"object", "record"}))


def _is_table(shape: Shape) -> bool:
    return shape.is_one_of(SEQUENCES) and shape.element.is_one_of(SEQUENCES | STRING)


def _cropped(rows: Any, width: int) -> Any:
    return type(rows)(row[:width] for row in rows)


def _side(rows: Any) -> int:
    return min(len(rows), *map(len, rows))


def characters(allowed: Callable[[str], bool]) -> Trait:
    return Trait(
        lambda shape: shape.is_one_of(STRING),
        lambda text: all(map(allowed, text)),
        lambda text: "".join(filter(allowed, text)),
    )


ASCENDING = Trait(
    _is_row, lambda row: all(a <= b for a, b in pairwise(row)), lambda row: type(row)(sorted(row))
)
DESCENDING = Trait(
    _is_row, lambda row: ASCENDING.holds(row[::-1]), lambda row: ASCENDING.mend(row)[::-1]
)
UNIQUE = Trait(
    _is_row,
    lambda row: all(item not in row[:at] for at, item in enumerate(row)),
    lambda row: type(row)(item for at, item in enumerate(row) if item not in row[:at]),
)
RECTANGULAR = Trait(
    _is_table,
    lambda rows: len({len(row) for row in rows}) < 2,
    lambda rows: _cropped(rows, min(map(len, rows))),
)
SQUARE = Trait(
    _is_table,
    lambda rows: all(len(row) == len(rows) for row in rows),
    lambda rows: _cropped(rows[: _side(rows)], _side(rows)),
)
BLANK = Trait(lambda shape: shape.is_one_of(STRING), lambda text: not text.strip())
NONE = Trait(lambda shape: True, lambda value: value is None)
EMPTY = Range(high=0, of_length=True)
Test = Range | Multiple | Member | Trait


def terms_of(test: Test) -> list[Term]:
    if isinstance(test, Range):
        return test.terms
    other = test.of if isinstance(test, Member) else getattr(test, "factor", None)
    return [other] if isinstance(other, Term) else []


class Reach(Enum):
    WHOLE = auto()
    """The argument itself."""
    EVERY = auto()
    """Every value of a fitting type in it, at any depth."""
    SOME = auto()


@dataclass(frozen=True)
class Condition:
    subject: str
    test: Test
    negated: bool = False
    reach: Reach = Reach.WHOLE

    @property
    def names(self) -> set[str]:
        """The parameters that it involves."""
        return {self.subject, *(term.name for term in terms_of(self.test))}

    def holds(self, arguments: Mapping[str, Any]) -> bool | None:
        """None where it does not apply, as to an argument that is None or was left out."""
        if self.subject not in arguments:
            return None
        whole = arguments[self.subject]
        if whole is None and self.test is not NONE:
            return None
        values = [bare(whole)] if self.reach is Reach.WHOLE else filter(self._tests, parts(whole))
        results = (self.test.passes(value, arguments) != self.negated for value in values)
        try:
            return any(results) if self.reach is Reach.SOME else all(results)
        except UNCOMPARABLE:
            return None

    def _tests(self, part: Any) -> bool:
        if isinstance(self.test, Trait):
            wanted = str if self.test.fits(Shape("str")) else list | tuple
            return isinstance(part, wanted)
        if isinstance(self.test, Member):
            return not isinstance(part, Sized) or isinstance(part, str)
        return isinstance(part, Sized) if self.test.of_length else type(part) in NUMBER_TYPES

    def mend(self, arguments: Arguments, defaults: Mapping[str, Any]) -> None:
        """Moves a drawn argument towards holding, so that few draws go to waste."""
        known = {**defaults, **arguments}
        if self.negated or self.subject not in arguments or self.holds(known) is not False:
            return

        def mended(value: Any) -> Any:
            if self.reach is not Reach.WHOLE and not self._tests(value):
                return type(value)(map(mended, value)) if isinstance(value, list | tuple) else value
            return value if self.test.passes(value, known) else self.test.mended(value, known)

        try:
            arguments[self.subject] = mended(arguments[self.subject])
        except UNCOMPARABLE:
            return

    def narrowed(self, shape: Shape) -> Shape:
        """`shape`, with those of its bounds that are constant."""
        test = self.test
        if not isinstance(test, Range) or test.terms or self.negated:
            return shape
        if shape.kind == "union" or self.reach is Reach.EVERY:
            fields = tuple(replace(each, shape=self.narrowed(each.shape)) for each in shape.fields)
            shape = replace(shape, items=tuple(map(self.narrowed, shape.items)), fields=fields)
        if shape.kind == "union" or not test.fits(shape):
            return shape
        low, high = test.ends(1 if test.of_length else shape.step, {})
        if test.of_length:
            shortest = math.ceil(max(shape.shortest, low))
            return replace(shape, shortest=shortest, longest=min(shape.longest, high))
        return replace(shape, low=max(shape.low, low), high=min(shape.high, high))


def all_hold(conditions: Iterable[Condition], arguments: Mapping[str, Any]) -> bool:
    """Leaving aside those that do not apply."""
    return all(condition.holds(arguments) is not False for condition in conditions)
