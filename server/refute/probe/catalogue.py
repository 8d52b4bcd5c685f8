"""The promises that refute can test, and how each is broken."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from refute.probe.conditions import UNCOMPARABLE, Condition, Range, Term, resolve
from refute.probe.executor import Outcome
from refute.probe.standard_library import STANDARD
from refute.probe.values import Arguments, bare, datetimes, parts

CATALOGUE = {
    "sorted": "the result is in order; `sorted=ascending` or `sorted=descending` says which",
    "no-duplicates": "no item of the result is repeated",
    "same-length": "the result is as long as an argument; `same-length=NAME` says which",
    "within-bounds": "`within-bounds=LOW..HIGH`, each a number, a parameter or left out",
    "never-negative": "the result, or each of its items, is 0 or more",
    "input-unchanged": "the arguments are left alone; `input-unchanged=NAME` picks one",
    "raises": "`raises='ValueError if xs is empty'`",
    "idempotent": "applying the function to its own result changes nothing",
    "inverse-of": "`inverse-of=FUNCTION`: it undoes that function of the same file",
    "same-as": "`same-as=statistics.median`: it agrees with that function of the standard library",
}
ROUNDING = 1e-9


@dataclass(frozen=True)
class Exemptions:
    """The calls that a docstring's other sentences take out of its promises about the result."""

    cases: tuple[tuple[Condition, ...], ...] = ()
    """Inputs that it treats apart, each as conditions that all hold."""
    sentinels: tuple[Any, ...] = ()
    """Results that it names, such as -1."""
    may_echo: bool = False
    """In some case it returns an argument as it came."""
    switches: tuple[str, ...] = ()
    """Optional parameters that may change the meaning when they are given."""
    covers_unicode: bool = False

    def apply(self, arguments: Arguments, known: Mapping[str, Any], result: Any) -> bool:
        texts = (part for part in parts(arguments) if isinstance(part, str))
        return (
            any(name in arguments for name in self.switches)
            or any(each.tzinfo for each in datetimes(arguments))
            or any(all(each.holds(known) for each in case) for case in self.cases)
            or (() if result == [] else result) in self.sentinels
            or (self.may_echo and result in map(bare, arguments.values()))
            or not (self.covers_unicode or all(map(str.isascii, texts)))
        )


@dataclass(frozen=True)
class Promise:
    source: str
    """Who makes it, in a clause such as `the docstring says "Never negative"`."""
    exemptions: Exemptions = field(default=Exemptions(), kw_only=True)

    @property
    def name(self) -> str:
        """Its key in CATALOGUE."""
        raise NotImplementedError


@dataclass(frozen=True)
class OfResult(Promise):
    def flaw(self, outcome: Outcome, known: Mapping[str, Any]) -> str | None:
        """What is wrong with the result, as a clause. Empty if nothing, None if it cannot tell."""
        raise NotImplementedError


@dataclass(frozen=True)
class Sorted(OfResult):
    direction: str = ""
    name = "sorted"

    def flaw(self, outcome: Outcome, known: Mapping[str, Any]) -> str | None:
        row = outcome.value
        if not isinstance(row, list | str) or None in parts(row):
            return None
        # People call text sorted whether or not case counts.
        rows = [row, [item.lower() if isinstance(item, str) else item for item in row]]
        ways = {"ascending": [1], "descending": [-1]}.get(self.direction, [1, -1])
        try:
            if any(all(a <= b for a, b in pairwise(r[::way])) for r in rows for way in ways):
                return ""
        except TypeError:
            return None
        return f"is not in {self.direction} order" if self.direction else "is not sorted"


@dataclass(frozen=True)
class Unique(OfResult):
    name = "no-duplicates"

    def flaw(self, outcome: Outcome, known: Mapping[str, Any]) -> str | None:
        row = outcome.value
        if not isinstance(row, list | str) or None in parts(row):
            return None
        repeats = (item for at, item in enumerate(row) if item in row[:at])
        return next((f"repeats {item!r}" for item in repeats), "")


@dataclass(frozen=True)
class Bounded(OfResult):
    """Of the result's length; of the result itself; or of each of its items, or their lengths."""

    bounds: Range
    of_items: bool = False
    takes_negatives: bool = True
    """Whether it is meant to hold even for negative input."""

    @property
    def name(self) -> str:
        bounds = self.bounds
        if bounds.of_length and bounds.low == bounds.high:
            return "same-length"
        return "never-negative" if bounds == Range(low=0) else "within-bounds"

    def flaw(self, outcome: Outcome, known: Mapping[str, Any]) -> str | None:
        bounds = self.bounds
        try:
            low = -math.inf if bounds.low is None else resolve(bounds.low, known)
            high = math.inf if bounds.high is None else resolve(bounds.high, known)
            is_void = low > high or (low == high and (bounds.low_open or bounds.high_open))
        except UNCOMPARABLE:
            return None
        numbers = [part for part in parts(dict(known)) if isinstance(part, int | float)]
        is_unmeant = not self.takes_negatives and min(numbers, default=0) < 0
        measures = self._measures(outcome)
        if is_void or is_unmeant or measures is None or (bounds.of_length and high < 0):
            return None
        for measure in measures:
            # Rounding can land a float on an open end, or just beyond a closed one.
            slack = ROUNDING * max(1, abs(measure)) if isinstance(measure, float) else 0
            if measure < low - slack or (bounds.low_open and measure == low and not slack):
                return self._said(measure, "below" if measure < low else "not above", low)
            if measure > high + slack or (bounds.high_open and measure == high and not slack):
                return self._said(measure, "above" if measure > high else "not below", high)
        return ""

    def _measures(self, outcome: Outcome) -> Sequence[float] | None:
        if self.bounds.of_length and not self.of_items:
            return None if outcome.length is None else [outcome.length]
        values = outcome.value if self.of_items else [outcome.value]
        if not isinstance(values, list) or outcome.value is None:
            return None
        if self.bounds.of_length:
            return [len(value) for value in values if isinstance(value, list | str)]
        return [value for value in values if isinstance(value, int | float)]

    def _said(self, measure: float, relation: str, bound: float) -> str:
        if self.bounds.of_length:
            relation = "not" if self.name == "same-length" else relation
            return f"has {'an item of ' * self.of_items}length {measure}, {relation} {bound}"
        return f"holds {measure}, {relation} {bound}" if self.of_items else f"is {relation} {bound}"


@dataclass(frozen=True)
class SameAs(OfResult):
    standard: str
    """A key of STANDARD."""
    parameters: tuple[str, ...]
    rounds: bool = False
    is_whole: bool = False
    """It is declared to return an integer, so it has to round one way or another."""
    name = "same-as"

    def flaw(self, outcome: Outcome, known: Mapping[str, Any]) -> str | None:
        standard = STANDARD[self.standard]
        result = {"True": True, "False": False}.get(outcome.shown, outcome.value)
        given = [known[name] for name in self.parameters]
        # Conventions differ for negative integers and for no values at all.
        if not isinstance(result, int | float) or (
            min(given) < 0 if standard.integers else not given[0]
        ):
            return None
        given = given if standard.integers else [list(map(bare, given[0]))]
        try:
            right = [function(*given) for function in (standard.function, *standard.others)]
        except (ValueError, TypeError, ArithmeticError):
            return None
        if self.is_whole and standard.function is statistics.median:
            right += [statistics.median_low(*given), statistics.median_high(*given)]
        if any(self._agrees(result, float(each)) for each in right):
            return ""
        return f"is not the {right[0]} that `{self.standard.partition(' ')[0]}` gives"

    def _agrees(self, result: float, right: float) -> bool:
        if self.is_whole and abs(result - right) < 1:
            return True
        places = len(f"{result:.12f}".rstrip("0").partition(".")[2])
        slack = 10**-places / 2 if self.rounds else 0
        return math.isclose(result, right, rel_tol=1e-7, abs_tol=slack + 1e-6)


def same_length(source: str, parameter: str) -> Bounded:
    length = Term(parameter, of_length=True)
    return Bounded(source, Range(length, length, of_length=True))


@dataclass(frozen=True)
class Unchanged(Promise):
    parameters: tuple[str, ...]
    name = "input-unchanged"


@dataclass(frozen=True)
class Raises(Promise):
    exceptions: tuple[str, ...]
    when: tuple[Condition, ...]
    """All of them hold."""
    name = "raises"


@dataclass(frozen=True)
class Idempotent(Promise):
    parameter: str
    name = "idempotent"


@dataclass(frozen=True)
class Inverse(Promise):
    outer: str
    inner: str
    """`outer(inner(x))` gives `x` back."""
    is_exact: bool = True
    """Otherwise, it only gives something that `inner` cannot tell from `x`."""
    name = "inverse-of"
