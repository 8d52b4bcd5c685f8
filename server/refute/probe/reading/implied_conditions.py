"""The inputs that no caller would mean, though no sentence excludes them."""

import re
import sys
from collections.abc import Iterator, Sequence

from refute.probe import conditions as tests
from refute.probe.conditions import Bound, Condition, Range, Term
from refute.probe.shapes import NUMBERS, SEQUENCES, TEXTS, Parameter

# Where a docstring speaks of odd inputs, it has thought about them, and they are fair.
HANDLES_ODD_INPUT = re.compile(
    r"\b(?:negative|invalid|out of range|outside|unknown|whatever|regardless|no matter"
    r"|any (?:int|number)|wraps?|clamp)"
)
SIZE = r"size|width|height|length|count|limit|depth|indent|padding|precision|digits|places|radius"
MEANT_RANGES = {
    rf"(?:\w+_)?(?:{SIZE}|decimals|cols|columns|len)|(?:num|n)_\w+": Range(low=0),
    r"(?:\w+_)?year": Range(1900, 2100),
    r"(?:\w+_)?month": Range(1, 12),
    r"day": Range(1, 28),
    r"hour": Range(0, 23),
    r"minute|second": Range(0, 59),
    r"red|green|blue": Range(0, 255),
    r"probability|prob": Range(0, 1),
    r"(?:\w+_)?(?:percent|percentage|pct)": Range(0, 100),
}
INDEX = r"(?:\w+_)?(?:index|idx)"
FALLS_BACK = re.compile(r"\b(?:if|when|default|none|bounds|beyond|past)\b")
TABLE = re.compile(r"matri[xc]|grid|board|image|\b2-?d\b")


def by_meaning(
    docstring: str, parameters: Sequence[Parameter], stated: Sequence[Condition]
) -> Iterator[Condition]:
    """No caller means a negative width, the month 0, an index past the end or a ragged matrix."""
    ranges = [(each.subject, each.test) for each in stated if isinstance(each.test, Range)]
    bounded = {name for name, test in ranges if test.low is not None}
    capped = {name for name, test in ranges if not test.of_length and not _is_negative(test.high)}
    rows = [each.name for each in parameters if each.shape.is_one_of(SEQUENCES | TEXTS)]
    for parameter in parameters:
        name, shape = parameter.name, parameter.shape
        is_table = shape.is_one_of(SEQUENCES) and shape.element.is_one_of(SEQUENCES)
        if is_table and TABLE.search(f"{name} {docstring}") and "agged" not in docstring:
            yield Condition(name, tests.RECTANGULAR)
        if name in bounded or not shape.is_one_of(NUMBERS) or HANDLES_ODD_INPUT.search(docstring):
            continue
        if re.fullmatch(INDEX, name) and len(rows) == 1 and not FALLS_BACK.search(docstring):
            yield Condition(name, Range(0, Term(rows[0], of_length=True), high_open=True))
        if name in capped:  # "below 26"
            yield Condition(name, Range(low=0))
        for pattern, meant in MEANT_RANGES.items():
            if re.fullmatch(pattern, name):
                yield Condition(name, meant)


def _is_negative(bound: Bound | None) -> bool:
    return isinstance(bound, int | float) and bound <= 0


def by_name(function: str, docstring: str, parameters: Sequence[Parameter]) -> Iterator[Condition]:
    """`char` is one character. `sorted_values` is sorted, as is what a binary search is given."""
    searches = re.search(
        r"binary.?search|bisect|(?:merge|insert|search)_sorted", function + docstring
    )
    is_of_code_points = re.search(r"code.?point", function.lower() + docstring)
    for parameter in parameters:
        if parameter.shape.is_one_of(TEXTS) and re.fullmatch(
            r"ch|(?:\w+_)?(?:char|letter)", parameter.name
        ):
            yield Condition(parameter.name, Range(1, 1, of_length=True))
        if is_of_code_points and parameter.shape.is_one_of(NUMBERS):
            yield Condition(parameter.name, Range(0, sys.maxunicode))
        is_sorted = searches or re.match(r"sorted_|\w+_sorted$", parameter.name)
        if is_sorted and tests.ASCENDING.fits(parameter.shape) and "descending" not in docstring:
            yield Condition(parameter.name, tests.ASCENDING)
