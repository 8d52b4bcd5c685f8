"""The things that the standard library defines, to which a function's results can be held."""

import calendar
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Standard:
    words: str
    """A pattern for what it is called in English."""
    function: Callable[..., Any]
    integers: int = 0
    """How many integers it takes; with none, it takes one sequence of numbers."""
    others: tuple[Callable[..., Any], ...] = ()
    """Other functions that the same words may mean."""
    variants: dict[str, str] = field(default_factory=dict)
    """The entry that a word elsewhere in the docstring points to."""


def _factorial(n: int) -> int:
    if n > 170:
        raise OverflowError
    return math.factorial(n)


def _mode(values: list[float]) -> float:
    [only] = statistics.multimode(values)  # A tie has no one answer.
    return only


SPREAD = r"(?:standard deviation|std ?dev|stdev)"
STANDARD = {
    "statistics.median": Standard("median", statistics.median),
    "statistics.mean": Standard(r"(?:arithmetic )?(?:mean|average)(?: \(\w+\))?", statistics.mean),
    "statistics.geometric_mean": Standard("geometric mean", statistics.geometric_mean),
    "statistics.harmonic_mean": Standard("harmonic mean", statistics.harmonic_mean),
    "statistics.mode": Standard("mode|most (?:common|frequent)", _mode),
    "statistics.stdev": Standard(f"sample {SPREAD}", statistics.stdev),
    "statistics.pstdev": Standard(f"population {SPREAD}", statistics.pstdev),
    "statistics.variance": Standard("sample variance", statistics.variance),
    "statistics.pvariance": Standard("population variance", statistics.pvariance),
    "statistics.stdev or pstdev": Standard(
        SPREAD,
        statistics.stdev,
        others=(statistics.pstdev,),
        variants={"sample": "statistics.stdev", "population": "statistics.pstdev"},
    ),
    "statistics.variance or pvariance": Standard(
        "variance",
        statistics.variance,
        others=(statistics.pvariance,),
        variants={"sample": "statistics.variance", "population": "statistics.pvariance"},
    ),
    "sum": Standard("sum", sum),
    "max": Standard("maximum|largest|max", max),
    "min": Standard("minimum|smallest|min", min),
    "math.prod": Standard("product", math.prod),
    "math.factorial": Standard("factorial", _factorial, integers=1),
    "math.isqrt": Standard("integer square root", math.isqrt, integers=1),
    "math.gcd": Standard("greatest common (?:divisor|factor)|gcd", math.gcd, integers=2),
    "math.lcm": Standard("(?:least|lowest) common multiple|lcm", math.lcm, integers=2),
    "math.comb": Standard("binomial coefficient|n choose [kr]", math.comb, integers=2),
    "calendar.isleap": Standard("is (?:a )?leap(?: year)?", calendar.isleap, integers=1),
}
