"""Renames, removals, signatures and refactors in Python."""

import pytest

from claims.sample import (
    BASE,
    BOOKING,
    DESK,
    INIT,
    KEYS,
    RATES,
    TESTS,
    append,
    swap,
)
from claims.table import Changes

CHANGES = Changes()
CHANGES.add(
    "a whole rename",
    swap("nightly", "night_rate", RATES, BOOKING, INIT, TESTS),
    """
    + Renamed `nightly` to `night_rate` and updated all call sites.
    + rename nightly -> night_rate, update callers
    + `nightly()` is now called `night_rate()`.
    + All callers have been updated.
    + Replaced all uses of `nightly` with `night_rate`.
    ! No breaking changes.
    ! The public API is unchanged.
    ? - The query string stays (backward compatible)
    !! Renamed `nightly` to `rate_per_night`.
    """,
)
CHANGES.add(
    "a rename that misses an aliased import",
    swap("nightly", "night_rate", RATES, INIT, TESTS),
    """
    ! Renamed `nightly` to `night_rate`.
    !! Rename nightly to night_rate and update all callers
    !! Updated all references.
    ? Updated all version references.
    ? Updated all references in the guide.
    !! All imports have been updated.
    !! Every call site now uses the new name.
    !! No references to `nightly` remain.
    ! Pure refactor.
    """,
)
CHANGES.add(
    "a rename that keeps an alias",
    {RATES: BASE[RATES].replace("def nightly", "def night_rate") + "\n\nnightly = night_rate\n"},
    """
    + Renamed `nightly` to `night_rate`.
    + Backwards compatible.
    ! Renamed `nightly` to `night_rate` and updated all call sites.
    """,
)
CHANGES.add(
    "a renamed method with an annotated caller left",
    swap("def update", "def set_nights", BOOKING),
    """
    !! Renamed `Booking.update` to `Booking.set_nights` and fixed all callers.
    ! Rename update() to set_nights()
    """,
)
CHANGES.add(
    "a renamed method that shares its name with a dict's",
    swap("def update", "def set_nights", BOOKING)
    | swap("booking.update", "booking.set_nights", DESK),
    "+ Renamed `update` to `set_nights` and updated all callers.",
)
for name, (caller, mark) in {
    "is named after the class": ("def f(booking):\n    booking.summary()\n", "!!"),
    "is tested first": (
        "def f(booking):\n    if hasattr(booking, 'summary'):\n        booking.summary()\n",
        "+",
    ),
    "comes from a list": ("for each in [Booking(1, 2)]:\n    each.summary()\n", "!!"),
    "is passed in": ("def f(thing):\n    thing.summary()\nf(Booking(1, 2))\n", "!!"),
    "is a sum, which only the stubs can type": ("def f(xs):\n    sum(xs).summary()\n", "?"),
    "may be anything": ("def f(thing):\n    thing.summary()\n", "?"),
    "is annotated": ("def f(thing: Booking | None):\n    thing.summary()\n", "!!"),
    "is an attribute": (
        "class A:\n    def __init__(self):\n        self.b = Booking(1, 2)\n"
        "    def f(self):\n        self.b.summary()\n",
        "!!",
    ),
    "may be of another class that has the method": (
        "class A:\n    def summary(self): ...\ndef f(booking):\n    booking.summary()\n",
        "?",
    ),
}.items():
    CHANGES.add(
        f"a renamed method whose receiver {name}",
        swap("summary", "outline", BOOKING) | append(DESK, caller),
        f"{mark} Renamed `Booking.summary` to `outline` and updated all callers.",
    )
CHANGES.add(
    "a rename that leaves only an archived use",
    swap("nightly", "night_rate", RATES, BOOKING, INIT, TESTS)
    | {"archive/first.py": "from inn.rates import nightly\n"},
    "+ Renamed `nightly` to `night_rate`.",
)
CHANGES.add(
    "a rename that leaves a use",
    swap("nightly", "night_rate", RATES, INIT, TESTS),
    "!! Switched all callers from `nightly` to `night_rate`.",
)
CHANGES.add(
    "a copied function",
    append(DESK, "\n\ndef old_rate(room):\n    return 50\n"),
    "? Pulled `old_rate` out of `rates.py` and into `desk.py`.",
)
CHANGES.add(
    "a first import of a declared package",
    {DESK: "import httpx\n" + BASE[DESK]},
    "? Adds the `httpx` dependency.",
)
CHANGES.add("a number", swap("return 50", "return 2", RATES), "!! Bump version to 2.0.0")
CHANGES.add(
    "a plan",
    {"docs/plan.md": "Next, `weekly_rate` gives long stays\na discount.\n"},
    """
    ? Add a `weekly_rate` function for long stays
    ? Add tests for the discount on long stays
    !! Add a `monthly_rate` function
    """,
)
CHANGES.add(
    "a renamed keyword with a caller left",
    swap("weekend", "holiday", RATES),
    """
    ! Renamed the `weekend` parameter to `holiday`.
    !! Updated all call sites.
    ! This is not a breaking change.
    """,
)
CHANGES.add(
    "a new required parameter",
    swap("def is_long(nights)", "def is_long(nights, limit)", RATES),
    """
    + Add a `limit` parameter to `is_long`
    + `is_long` now takes a `limit` argument.
    !! Added `limit` to `is_long` and updated all callers.
    !! Add a `limit` parameter to `nightly`
    ! Existing callers are unaffected.
    """,
)
CHANGES.add(
    "a new optional parameter",
    swap("def is_long(nights)", "def is_long(nights, limit=None)", RATES),
    "+ Fully backwards compatible.",
)
CHANGES.add(
    "swapped parameters",
    swap("def quote(room, nights)", "def quote(nights, room)", BOOKING),
    "! No API changes.",
)
CHANGES.add(
    "a constructor that needs more",
    swap("room, nights):\n        self.room", "room, nights, guest):\n        self.room", BOOKING),
    """
    + Added a `guest` parameter to `Booking`.
    !! Updated all callers.
    ! Non-breaking.
    """,
)
CHANGES.add("a lost export", {INIT: ""}, "! No breaking changes.")
CHANGES.add(
    "a lost option",
    swap('    made.add_argument("--loud", action="store_true")\n', "", DESK),
    """
    + Remove the `--loud` flag
    ! No breaking changes.
    """,
)
CHANGES.add(
    "removed dead code",
    swap("def old_rate(room):\n    return 50\n\n\n", "", RATES),
    """
    + Removed the unused `old_rate` function.
    + Delete dead code (`old_rate`)
    + chore: drop old_rate
    !! Removed `old_rate` and `_cents`.
    ! No breaking changes.
    """,
)
CHANGES.add(
    "a deleted module that is still imported",
    {BOOKING: None},
    """
    ! Deleted `inn/booking.py`.
    !! Removed the unused `Booking` class.
    """,
)
CHANGES.add(
    "a move",
    swap("def old_rate(room):\n    return 50\n\n\n", "", RATES)
    | {"inn/legacy.py": "def old_rate(room):\n    return 50\n"},
    """
    + Moved `old_rate` from `inn/rates.py` to `inn/legacy.py`.
    + `old_rate` now lives in `inn.legacy`.
    + No behaviour change.
    + Added `inn/legacy.py`.
    ! Moved `old_rate` to `inn/desk.py`.
    """,
)
CHANGES.add(
    "a copy",
    {"inn/legacy.py": "def old_rate(room):\n    return 50\n", "inn/front.py": BASE[DESK]},
    """
    ! Moved `old_rate` from `inn/rates.py` to `inn/legacy.py`.
    ! Moved `inn/desk.py` to `inn/front.py`.
    """,
)
CHANGES.add(
    "a moved file that is still imported",
    {BOOKING: None, "inn/stay.py": BASE[BOOKING]},
    """
    ! Renamed `inn/booking.py` to `inn/stay.py`.
    !! Moved `booking.py` to `stay.py` and updated all imports.
    """,
)
CHANGES.add(
    "a use of what was never written",
    swap("return 50", "return surcharge(room)", RATES) | append("README.md", "See `tip_for`.\n"),
    """
    !! Add a `surcharge` helper
    !! Add a `tip_for` function
    + Mention `tip_for` in the README
    ! Documented `old_rate` in the README.
    !! Updated the changelog.
    """,
)
CHANGES.add(
    "a flipped comparison",
    swap("nights > MAX", "nights >= MAX", RATES),
    """
    ! No functional change intended.
    ! Refactor only; behaviour is unchanged.
    ! This doesn't change any behavior.
    ? - Tidy the rates (no behaviour change)\\n- Let `is_long` include the limit
    ? The warning still shows but doesn't affect functionality.
    """,
)
CHANGES.add(
    "a dropped guard",
    swap("    if nights < 0:\n        raise ValueError(nights)\n", "", RATES),
    "! No behaviour changes.",
)
CHANGES.add(
    "a negation", swap("if nights < 0", "if not nights < 0", RATES), "! No behaviour change."
)
CHANGES.add("another exception", swap("ValueError", "KeyError", RATES), "! No behaviour change.")
CHANGES.add(
    "a coroutine", swap("def old_rate", "async def old_rate", RATES), "! No breaking changes."
)
CHANGES.add(
    "a rename that misses a patch",
    swap("is_long", "is_lengthy", RATES, BOOKING)
    | append(TESTS, "\nfrom unittest import mock\n\nmock.patch('inn.rates.is_long')\n"),
    "!! Renamed `is_long` to `is_lengthy` and updated all references.",
)
CHANGES.add(
    "a rename that misses a script",
    swap("quote", "estimate", BOOKING)
    | append("pyproject.toml", '[project.scripts]\nq = "inn.booking:quote"\n'),
    "! Renamed `quote` to `estimate`.",
)
CHANGES.add(
    "a Go method that is called on a function's result",
    swap("Full", "IsFull", KEYS),
    "!! Rename Full to IsFull and update all callers",
)
CHANGES.add("a renamed test", swap("test_nightly", "test_night", TESTS), "? Added a new test.")
CHANGES.add(
    "a blank line", append("README.md", "\n"), "? Updated the README.\n? Version bumped to 1.1"
)
CHANGES.add(
    "a new constant value",
    swap("= 28", "= 60", RATES),
    """
    + Raise `MAX_NIGHTS` from 28 to 60
    + MAX_NIGHTS: 28 → 60
    ! Raise `MAX_NIGHTS` to 90
    ! Increased `MAX_NIGHTS` from 14 to 60.
    ! No behaviour change.
    """,
)
CHANGES.add(
    "renamed locals and a comment",
    {RATES: BASE[RATES].replace("base", "price").replace("one night", "a night") + "# End.\n"},
    """
    + No behaviour change.
    + Renamed `base` to `price`.
    + Updated the docstring of `nightly`.
    """,
)
CHANGES.add(
    "an equivalent rewrite",
    swap("nights > MAX_NIGHTS", "MAX_NIGHTS < nights", RATES),
    "? No behaviour change.",
)
CHANGES.add(
    "docs",
    append("README.md", "Pass `--loud` for more.\n") | swap("one night", "a night", RATES),
    """
    + Docs-only change.
    - Updated the hash after merging these bumps:\\n- httpx 0.26 → 0.27
    + docs: describe the flag
    + Document `--loud` in the README
    + No code changes.
    + No breaking changes.
    + Updated the documentation.
    ? docs: add `--loud` flag
    """,
)


@pytest.mark.parametrize("name", CHANGES)
def test_verdicts(sample, name):
    assert CHANGES.misjudged(name, sample) == []
