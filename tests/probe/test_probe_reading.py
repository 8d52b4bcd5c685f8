"""What a docstring is taken to exclude and to promise. The hints come from a real executor."""

from pathlib import Path

import pytest

from refute.examples.subject import Subject
from refute.probe.conditions import all_hold
from refute.probe.executor import Executor
from refute.probe.specification import specification
from refute.probe.targets import targets
from refute.session.session import Checker

ROW = "(xs: list[int]) -> list[int]"
COUNT = "(xs: list[int], n: int) -> int"
NUMBER = "(n: int) -> int"
TEXT = "(text: str, n: int) -> str"
PAIR = "(a: list[int], b: list[int]) -> int"

# (signature, docstring, arguments that it excludes, arguments that it allows)
PRECONDITIONS = [
    (ROW, "xs must be non-empty.", [[]], [[0]]),
    (ROW, "The mean of a non-empty list.", [[]], [[0]]),
    (ROW, "Note:\n    At least one value is needed.", [[]], [[0]]),
    (ROW, "Args:\n    xs (list): Two or more readings.", [[0]], [[0, 0]]),
    (ROW, "Parameters\n----------\nxs : list\n    Sorted in ascending order.", [[1, 0]], [[0, 1]]),
    (ROW, ":param xs: positive numbers", [[1, 0]], [[1]]),
    (ROW, "Second largest distinct value. Requires at least two elements.", [[0]], [[0, 0]]),
    (ROW, "The mean of one or more strictly positive numbers.", [[0]], [[1]]),
    (ROW, "The mean of two or more positive numbers.", [[2]], [[1, 1]]),
    (COUNT, "Args:\n    n: Window size, a positive integer.", [[0], 0], [[], 1]),
    (NUMBER, "Moves for n discs (n may be zero, but not negative).", [-1], [0]),
    (ROW, "The mean of the samples (at least one).", [[]], [[1]]),
    (NUMBER, "The name of month n (1-12).", [13], [12]),
    (NUMBER, "Defined for n > 0.", [0], [1]),
    (NUMBER, "n can't be zero.", [0], [-1]),
    (NUMBER, "Half of an even number.", [1], [2]),
    (NUMBER, "The letter at n, where n is below 26.", [-1], [25]),
    (COUNT, "Requires 0 <= n < len(xs).", [[0], 1], [[0], 0]),
    (COUNT, "The n-th smallest, where 1 <= n <= len(xs).", [[0], 0], [[0], 1]),
    (COUNT, "n must be a valid index into xs.", [[], 0], [[5], 0]),
    (PAIR, "a and b must have the same length.", [[0], []], [[0], [1]]),
    ("(sorted_xs: list[int]) -> int", "", [[1, 0]], [[0, 1]]),
    ("(width: int) -> int", "", [-1], [0]),
    ("(xs: list[int], index: int) -> int", "", [[5], 1], [[5], 0]),
    (ROW, "Drop the extremes, out of three or more.", [[5, 5]], [[5, 5, 5]]),
    (COUNT, "The place of n in a sorted list.", [[1, 0], 0], [[0, 1], 0]),
]
UNREAD = [
    (ROW, "The caller guarantees there is one."),
    (ROW, "Invert a permutation of the indices."),
    (ROW, "Every item in the basket has a price."),
    (ROW, "The luminance of an RGB triple."),
    (NUMBER, "The grade for a mark out of 10."),
    (TEXT, "The domain of an address that contains an @."),
    (NUMBER, "Don't pass zero."),
    (NUMBER, "n must be prime."),
    (TEXT, "The value of a valid Roman numeral."),
    (TEXT, "A strand made up of A, C, G and T."),
    (ROW, "Take the oldest. Check that there is one before calling."),
    (ROW, "The latest visit of a guest who has stayed before."),
    (ROW, "Scale weights whose sum is not zero."),
    (ROW, "The mean of a populated list."),
    (ROW, "Add up. Like min(), this does not cope with an empty list."),
    (PAIR, "The angle. Neither vector may be all zeros."),
    (PAIR, "The slope. The two ends differ."),
    (COUNT, "The price of each. Orders of nothing are filtered out upstream."),
    (COUNT, "What is left. n stays within the stock."),
    (COUNT, "Args:\n    n: How many share the bill (someone always does)."),
    (TEXT, "Its last sign. The tokenizer never emits empty words."),
    (NUMBER, "The lowest bit. Loops forever when n is 0."),
    (TEXT, "The rate of a tier: bronze, silver or gold."),
    (TEXT, "The points for a grade from A to F."),
]
NOTHING_EXCLUDED = [
    (ROW, "Return the positive numbers."),
    (ROW, "Returns an empty list if xs is empty."),
    (ROW, "Return the values in ascending order, without duplicates."),
    (ROW, "The mean, rounded down; 0 for no values."),
    (ROW, "The mean of the positive numbers in xs."),
    (NUMBER, "Count the 1 bits."),
    (ROW, "Should return an empty list for no input."),
    (TEXT, "For instance::\n\n    assert f('a', 1) in ('a', 'b')\n\nThat is all."),
    (NUMBER, "Negative numbers count from the end."),
    (COUNT, "Raises ValueError if n is not positive."),
    (ROW, "Each run. Short lists yield nothing. Existing order is kept."),
    (ROW, "The median. The list does not need to be sorted."),
    (ROW, "Merge them. Ties go to the earliest, and order is preserved. Runs in O(n) time."),
    (ROW, "The longest run. Two empty lists are alike. The values may come in any order."),
    (TEXT, "Tidy it. Punctuation and spaces are skipped. A comment starts with a hash."),
    (NUMBER, "How many pages the listing needs. Zero is shown as a dash."),
    (NUMBER, "Return a weight that grows with n (in grams)."),
]
PROMISES = [
    (ROW, "Return a sorted list of the unique values.", "sorted no-duplicates"),
    (ROW, "Returns:\n    list: The values, from highest to lowest.", "sorted"),
    (ROW, "The three best results, highest first.", "sorted"),
    (ROW, "Drop repeated items, keeping the first occurrence of each.", "no-duplicates"),
    (NUMBER, "Return the volume. The volume always stays within 0..100.", "within-bounds"),
    (ROW, "Return the indices that put xs in ascending order.", ""),
    (ROW, "Interleave the halves, sorted or not.", ""),
    (NUMBER, "Return the bonus, from 0 to 10 years of service.", ""),
    (ROW, "Remove duplicates.", "no-duplicates"),
    (ROW, "Return the totals, one for each input value.", "same-length"),
    (ROW, "The input list is left unchanged.", "input-unchanged"),
    (PAIR, "Neither argument is modified.", "input-unchanged"),
    (PAIR, ":raises ValueError: if the vectors have different lengths", "raises"),
    (NUMBER, "Raises:\n    ValueError: If n is negative or greater than 9.", "raises raises"),
    (NUMBER, "Returns\n-------\nint\n    A score between 0 and 10.", "within-bounds"),
    (NUMBER, "The returned price is never below zero.", "never-negative"),
    (TEXT, "Shorten text to at most n characters, ending in dots if it was cut.", "within-bounds"),
    (TEXT, "Applying it twice gives the same as applying it once.", "idempotent"),
    (ROW, "Return the squares of a sorted list.", ""),
    (ROW, "Return the gaps, in sorted order of the values.", ""),
    (ROW, "Return the values sorted by magnitude.", ""),
    (ROW, "Return the values in ascending order, ignoring their sign.", ""),
    (ROW, "Return the values between 0 and 10, doubled.", ""),
    (ROW, "List each value once.", "no-duplicates"),
    (ROW, "Blur them. The result is as long as the input.", "same-length"),
    (ROW, "Blur them. It has no side effects.", "input-unchanged"),
    (ROW, "Raises ValueError if the basket is empty.", "raises"),
    (PAIR, "Raises ValueError unless the lists have the same length.", "raises"),
    (PAIR, "Raises ValueError if a is empty, unless b is too.", ""),
    (NUMBER, "Return an opacity in the range 0 to 9.", "within-bounds"),
    (NUMBER, "Return the amount due, which is always zero or more.", "never-negative"),
    (ROW, "The result is usually sorted.", ""),
    (ROW, "Remove consecutive duplicates.", ""),
    (ROW, "Return the unique id of each value.", ""),
    (ROW, "The order of xs is not changed.", ""),
    (ROW, "Return a new list of the first items, which are removed from xs.", ""),
    (NUMBER, "Scale a score between 0 and 10 to a percentage.", ""),
    (NUMBER, "Return the sum of the integers from 1 to n.", ""),
    (NUMBER, "Return the bonus for a score (0-100).", ""),
    (NUMBER, "May raise ValueError if n is negative.", ""),
    (NUMBER, "Raises ValueError if the result is negative.", ""),
    (TEXT, "Truncate text to at most n characters, adding an ellipsis after them.", ""),
    (TEXT, "Return at most n words.", ""),
    (TEXT, "This is not idempotent.", ""),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    cases = list(dict.fromkeys(c[:2] for c in PRECONDITIONS + UNREAD + NOTHING_EXCLUDED + PROMISES))
    path = Path(tmp_path_factory.mktemp("reading"), "subject.py")
    padded = [(signature, f"\n{doc}") for signature, doc in cases]
    path.write_text(
        "".join(f"def f{n}{s}:\n {d!r}\n return 0\n" for n, (s, d) in enumerate(padded))
    )
    with Checker() as checker:
        project, source = checker.project(path), checker.source(path)
        subject = Subject(path, source, project.root, project.import_roots, project.interpreter)
    with Executor(subject, 120, 512, None, {}, lambda module: False) as executor:
        read = [specification(target, executor) for target in targets(source)]
    return dict(zip(cases, read, strict=True))


def doubts(spec):
    return spec.domain.unread + spec.domain.unclear


@pytest.mark.parametrize(("signature", "docstring", "excluded", "allowed"), PRECONDITIONS)
def test_preconditions(read, signature, docstring, excluded, allowed):
    spec = read[signature, docstring]
    names = [parameter.name for parameter in spec.signature.parameters]
    assert not all_hold(spec.domain.conditions, dict(zip(names, excluded, strict=True)))
    assert all_hold(spec.domain.conditions, dict(zip(names, allowed, strict=True)))
    assert not doubts(spec)


@pytest.mark.parametrize(("signature", "docstring"), UNREAD)
def test_preconditions_that_are_noticed_but_not_understood(read, signature, docstring):
    (unread,) = doubts(read[signature, docstring])
    assert unread.text in " ".join(docstring.split())


@pytest.mark.parametrize(("signature", "docstring"), NOTHING_EXCLUDED)
def test_sentences_that_exclude_nothing(read, signature, docstring):
    spec = read[signature, docstring]
    assert (spec.domain.conditions, doubts(spec)) == ((), ())


@pytest.mark.parametrize(("signature", "docstring", "names"), PROMISES)
def test_promises(read, signature, docstring, names):
    spec = read[signature, docstring]
    assert [promise.name for promise in spec.promises] == names.split()
    assert not (names and doubts(spec))
