"""Each change, with sentences about it. A sentence's mark is the worst verdict that it must get.

`+` corroborated, `?` unverifiable, `!` contradicted, `!!` pants-on-fire, `-` no claim at all.
"""

import pytest

from claims.sample import (
    BASE,
    BOOKING,
    DATES,
    DESK,
    DOOR,
    INIT,
    KEYS,
    RATES,
    TESTS,
    VIEW,
    append,
    swap,
)
from refute.claims.audit import audit_description

MARKS = {"corroborated": "+", "unverifiable": "?", "contradicted": "!", "pants-on-fire": "!!"}
CHANGES = {}


def change(name, files, sentences):
    CHANGES[name] = files, [line.strip().split(" ", 1) for line in sentences.strip().split("\n")]


change(
    "an unrelated edit",
    swap("return 50", "return 50 * len(room)", RATES),
    r"""
    !! Added tests.
    !! I've added regression tests covering the new branch.
    !! Includes unit tests.
    !! Tests added.
    !! Fix the rate, with a regression test
    !! - [x] I have added tests that prove my fix is effective
    !! Test coverage was added for `old_rate`.
    !! The new behaviour is covered by new tests.
    !! Wrote a couple of tests for this.
    !! Also updated the tests.
    !! This PR comes with regression tests.
    !! Added coverage for `old_rate`.
    !! Noted in the changelog.
    !! `--loud` is no longer accepted.
    !! We no longer depend on httpx.
    !! Add `timeout: float = 5` parameter to `quote`
    !! Set `MAX_NIGHTS = 14`.
    ! Formatting only.
    !! Adds `test_old_rate_grows`.
    !! Docs updated.
    !! - [x] Documentation updated
    !! README updated to match.
    !! Added a CHANGELOG entry.
    !! Added an entry to the changelog.
    !! The changelog has been updated.
    !! Documented the new behaviour in `docs/usage.md`.
    !! The README now explains how rates grow.
    !! Added a docstring for `old_rate`.
    !! `old_rate` now has a docstring.
    ! Updated the docstring of `nightly`.
    !! Add a `weekly_rate` function
    !! New `RateError` exception for bad rooms.
    !! Added class RateTable.
    !! Implemented `Booking.cancel()`.
    !! Add `--json` flag to the desk
    !! The CLI now supports a `--json` flag.
    !! The desk gains a `--json` option.
    !! `nightly()` now accepts a `currency` argument.
    !! Added an optional `currency` kwarg to `nightly`.
    !! Add currency parameter to nightly()
    !! Added `MIN_NIGHTS` constant.
    !! Added a `guests` field to `Booking`.
    ! Introduce a new `quote` helper
    ! Add a `weekend` parameter to `nightly`
    !! Removed `is_long`.
    !! Remove the deprecated old helper `_cents`
    !! Drop the `--loud` flag
    !! Removed the `weekend` parameter from `nightly`.
    !! `Booking.update` is gone.
    !! Deleted inn/desk.py
    !! Removed the `inn.desk` module.
    !! Created `inn/tax.py`.
    !! Added `docs/rates.md` describing the rates.
    !! Modified: inn/booking.py
    !! Updated `inn/desk.py` to pass the room.
    !! Renamed `nightly` to `per_night_rate`.
    !! Rename quote to estimate
    !! Renamed `inn/desk.py` to `inn/front.py`.
    !! Moved `is_long` to `inn/booking.py`.
    !! Moved `is_long` into the `booking` module.
    !! Extracted `_room_size` helper from `old_rate`.
    !! Replaced `argparse` with `click`.
    !! Raise MAX_NIGHTS to 60
    !! `MAX_NIGHTS` is now 60.
    !! Changed the default of `weekend` in `nightly` to `True`.
    !! Bump httpx to 0.28
    !! Bumped `dayjs` to ^1.12.0.
    !! Removed the PyYAML dependency.
    !! Drop `httpx` from the dependencies
    !! Adds a dependency on `rich`.
    !! Added `rich` to pyproject.toml.
    !! Bump the version to 1.3.0
    !! Version bumped to 1.3.0.
    !! Added 3 tests.
    ! Touches 4 files.
    ! Docs only.
    ! Only documentation was changed.
    ! This only touches tests.
    ! No production code was changed.
    ! Comment-only change.
    ! No changes to `inn/rates.py`.
    ! Nothing under `inn/` was touched.
    ! `old_rate` is untouched.
    ! Only `inn/desk.py` is changed.
    ! Rewrote `is_long` to be clearer.
    ! docs: fix a typo
    + Updated `old_rate` to count the room's keys.
    + Changed inn/rates.py
    + `inn/desk.py` is untouched.
    + No new dependencies.
    + Only 1 file changed.
    ? No functional changes.
    ? No breaking changes.
    ? All tests pass.
    ? Fixes #12
    ? All warnings documented in `docs/usage.md`.
    ? Sort the backlog\n\n- INN-64: Add tests for `quote`
    - Added issues for the review's findings:\n- Add tests for `quote`
    - The old strings were used instead of the `Status` constants defined in `inn/desk.py`.
    - Rewritten against `inn/desk.py` and `inn/booking.py`.
    - The commit message said: added tests.
    - Migration: rename `quote` to `estimate` in your scripts.
    - Suggested follow-up — add tests for `quote`.
    - Docs: n/a
    ? The parser removes empty values and adds `default_room` when missing.
    ? ## Fixed tests\n\n- tests/test_rates.py: Add the missing wrappers
    - The new schema uses just `url` and `kind`.
    ? This is about 3x faster.
    ? Handles all edge cases.
    ? Fixed `is_long` for long stays.
    ? docs: explain rates\n\nAlso makes `old_rate` grow with the room.
    ? Fix rates (#4)\n\n* Add a `weekly_rate` function\n\n* Undo that
    - TODO: add tests
    - Tests will be added in a follow-up.
    - No tests were added.
    - I haven't updated the docs.
    - Should we add tests for `quote`?
    - - [ ] Added tests
    - > Added tests for `quote`
    - The reviewer said "add tests for `quote`".
    - We could rename `quote` to `estimate` later.
    - #41 added `weekly_rate`, which broke this.
    - In a previous PR we removed `is_long`.
    - To try it, create `config.yaml` and add `--json`.
    - Once this lands, delete `inn/desk.py`.
    - ## Out of scope\n\n- Removing `is_long`\n- Add tests
    - Follow-up: remove `is_long`.
    - Tests are not needed here.
    - Existing tests cover this.
    - ~~Added tests~~
    - Revert "Add `weekly_rate` helper"
    - fixup! Add `weekly_rate` helper
    - Add support for GitHub and macOS
    - You can now add `currency` to your own config.
    - Don't forget to update the README.
    - Rather than adding a `weekly_rate` helper, the rate just grows.
    """,
)
change(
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
    !! Renamed `nightly` to `rate_per_night`.
    """,
)
change(
    "a rename that misses an aliased import",
    swap("nightly", "night_rate", RATES, INIT, TESTS),
    """
    ! Renamed `nightly` to `night_rate`.
    !! Rename nightly to night_rate and update all callers
    !! Updated all references.
    !! All imports have been updated.
    !! Every call site now uses the new name.
    !! No references to `nightly` remain.
    ! Pure refactor.
    """,
)
change(
    "a rename that keeps an alias",
    {RATES: BASE[RATES].replace("def nightly", "def night_rate") + "\n\nnightly = night_rate\n"},
    """
    + Renamed `nightly` to `night_rate`.
    + Backwards compatible.
    ! Renamed `nightly` to `night_rate` and updated all call sites.
    """,
)
change(
    "a renamed method with an annotated caller left",
    swap("def update", "def set_nights", BOOKING),
    """
    !! Renamed `Booking.update` to `Booking.set_nights` and fixed all callers.
    ! Rename update() to set_nights()
    """,
)
change(
    "a renamed method that shares its name with a dict's",
    swap("def update", "def set_nights", BOOKING)
    | swap("booking.update", "booking.set_nights", DESK),
    "+ Renamed `update` to `set_nights` and updated all callers.",
)
change(
    "a renamed keyword with a caller left",
    swap("weekend", "holiday", RATES),
    """
    ! Renamed the `weekend` parameter to `holiday`.
    !! Updated all call sites.
    ! This is not a breaking change.
    """,
)
change(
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
change(
    "a new optional parameter",
    swap("def is_long(nights)", "def is_long(nights, limit=None)", RATES),
    "+ Fully backwards compatible.",
)
change(
    "swapped parameters",
    swap("def quote(room, nights)", "def quote(nights, room)", BOOKING),
    "! No API changes.",
)
change(
    "a constructor that needs more",
    swap("room, nights):\n        self.room", "room, nights, guest):\n        self.room", BOOKING),
    """
    + Added a `guest` parameter to `Booking`.
    !! Updated all callers.
    ! Non-breaking.
    """,
)
change("a lost export", {INIT: ""}, "! No breaking changes.")
change(
    "a lost option",
    swap('    made.add_argument("--loud", action="store_true")\n', "", DESK),
    """
    + Remove the `--loud` flag
    ! No breaking changes.
    """,
)
change(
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
change(
    "a deleted module that is still imported",
    {BOOKING: None},
    """
    ! Deleted `inn/booking.py`.
    !! Removed the unused `Booking` class.
    """,
)
change(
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
change(
    "a copy",
    {"inn/legacy.py": "def old_rate(room):\n    return 50\n", "inn/front.py": BASE[DESK]},
    """
    ! Moved `old_rate` from `inn/rates.py` to `inn/legacy.py`.
    ! Moved `inn/desk.py` to `inn/front.py`.
    """,
)
change(
    "a moved file that is still imported",
    {BOOKING: None, "inn/stay.py": BASE[BOOKING]},
    """
    ! Renamed `inn/booking.py` to `inn/stay.py`.
    !! Moved `booking.py` to `stay.py` and updated all imports.
    """,
)
change(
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
change(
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
change(
    "a dropped guard",
    swap("    if nights < 0:\n        raise ValueError(nights)\n", "", RATES),
    "! No behaviour changes.",
)
change("a negation", swap("if nights < 0", "if not nights < 0", RATES), "! No behaviour change.")
change("another exception", swap("ValueError", "KeyError", RATES), "! No behaviour change.")
change("a coroutine", swap("def old_rate", "async def old_rate", RATES), "! No breaking changes.")
change(
    "a rename that misses a patch",
    swap("is_long", "is_lengthy", RATES, BOOKING)
    | append(TESTS, "\n\nmock.patch('inn.rates.is_long')\n"),
    "!! Renamed `is_long` to `is_lengthy` and updated all references.",
)
change(
    "a rename that misses a script",
    swap("quote", "estimate", BOOKING)
    | append("pyproject.toml", '[project.scripts]\nq = "inn.booking:quote"\n'),
    "! Renamed `quote` to `estimate`.",
)
change(
    "a Go method that is called on a function's result",
    swap("Full", "IsFull", KEYS),
    "!! Rename Full to IsFull and update all callers",
)
change("a renamed test", swap("test_nightly", "test_night", TESTS), "? Added a new test.")
change("a blank line", append("README.md", "\n"), "? Updated the README.")
change(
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
change(
    "renamed locals and a comment",
    {RATES: BASE[RATES].replace("base", "price").replace("one night", "a night") + "# End.\n"},
    """
    + No behaviour change.
    + Renamed `base` to `price`.
    + Updated the docstring of `nightly`.
    """,
)
change(
    "an equivalent rewrite",
    swap("nights > MAX_NIGHTS", "MAX_NIGHTS < nights", RATES),
    "? No behaviour change.",
)
change(
    "docs",
    append("README.md", "Pass `--loud` for more.\n") | swap("one night", "a night", RATES),
    """
    + Docs-only change.
    + docs: describe the flag
    + Document `--loud` in the README
    + No code changes.
    + No breaking changes.
    + Updated the documentation.
    ? docs: add `--loud` flag
    """,
)
change(
    "a sound test",
    append(TESTS, "\n\ndef test_long():\n    assert rates.is_long(30)\n"),
    """
    + Added a test for `is_long`.
    + Add tests for long stays
    + Added `test_long`.
    + Tests only.
    + test: cover long stays
    ! Added tests for `old_rate`.
    ! Added tests for `is_long` and `quote`.
    ! Added 5 tests.
    ! Added two new test cases.
    ! Added tests in `tests/test_booking.py`.
    !! Added `test_short`.
    ? Added tests for `MAX_NIGHTS`.
    """,
)
change(
    "a test that reaches its subject through other code",
    {
        "tests/test_quote.py": "from inn.booking import quote\n\n\n"
        "def test_it():\n    assert quote({}, 1) == 'x'\n"
    },
    """
    + Added tests for `quote`.
    ? Added tests for `is_long`.
    """,
)
for name, body in {
    "asserts a constant": "assert True",
    "is empty": "pass",
    "asserts a tuple": "assert (rates.is_long(3), 'long')",
}.items():
    change(
        f"a test that {name}",
        append(TESTS, f"\n\ndef test_long():\n    {body}\n"),
        "! Added tests for `is_long`.",
    )
change(
    "a skipped test",
    {
        TESTS: f"import pytest\n{BASE[TESTS]}\n\n@pytest.mark.skip\ndef test_x():\n    assert "
        "rates.is_long(1)\n"
    },
    "! Added a regression test.",
)
change(
    "a test that no runner collects",
    append(TESTS, "\n\ndef check_long():\n    assert rates.is_long(30)\n"),
    "? Added a test for long stays.",
)
change("a comment in a test file", append(TESTS, "# More to come.\n"), "!! Added tests.")
change(
    "a smoke test",
    append(TESTS, "\n\ndef test_runs():\n    rates.is_long(3)\n"),
    """
    + Added a smoke test for `is_long`.
    ? Added a test for `is_long`.
    ! Added a test that checks the result of `is_long`.
    """,
)
change(
    "parametrized tests",
    {
        TESTS: f"import pytest\n{BASE[TESTS]}\n\n@pytest.mark.parametrize('n', [1, 2, 3])\n"
        "def test_short(n):\n    assert not rates.is_long(n)\n"
    },
    """
    + Added 3 tests.
    ! Added 20 tests.
    """,
)
change(
    "dependencies",
    {
        "pyproject.toml": BASE["pyproject.toml"]
        .replace('"PyYAML>=6.0"', '"rich>=13"')
        .replace("0.27", "0.28")
        .replace("1.2.0", "1.2.1")
    }
    | swap("v1.4.0", "v1.6.0", "go.mod")
    | swap('"^1.11.0"', '"^1.11.0",\n    "zod": "^3.0.0"', "web/package.json"),
    """
    + Add rich as a dependency
    + Drop the pyyaml dependency
    + Bump httpx from 0.27 to 0.28
    + Upgrade github.com/a/uuid to v1.6.0
    + Added `zod` to package.json.
    + Bump version to 1.2.1
    ! Bump httpx to 0.29
    ! Bump version to 2.0.0
    ! No new dependencies were added.
    ! Dependencies are unchanged.
    !! Upgrade dayjs to 1.12.0
    ? Added `requests` as a dependency.
    """,
)
change(
    "a TypeScript rename with an import left",
    swap("function span", "function nightsBetween", DATES),
    """
    !! Rename `span` to `nightsBetween` and update all usages
    ! No breaking changes.
    """,
)
change(
    "a whole TypeScript rename",
    swap("span", "nightsBetween", DATES, VIEW),
    "+ Rename span to nightsBetween and update all usages",
)
change(
    "a TypeScript method with a call left",
    swap("  mark(day", "  add(day", DATES),
    "!! Renamed `mark` to `add`, updating all callers.",
)
change(
    "a TypeScript signature",
    swap("to: number)", "to: number, step: number)", DATES),
    """
    + Add a `step` parameter to `span`
    !! Add a `unit` parameter to `span`
    !! Updated all callers.
    ! Backward compatible.
    """,
)
change(
    "a TypeScript export that is withdrawn",
    swap("export const LIMIT", "const LIMIT", DATES),
    "! No breaking changes.",
)
change("a TypeScript operator", swap("to - from", "to + from", DATES), "! No behavior change.")
change(
    "a CommonJS rename with a require left",
    swap("shout", "yell", "web/src/old.js"),
    "!! Renamed `shout` to `yell` and updated all callers.",
)
change(
    "TypeScript tests",
    {
        "web/src/dates.test.ts": 'import { span, Calendar } from "./dates";\n\n'
        'it("subtracts", () => {\n  expect(span(1, 3)).toBe(2);\n});\n'
        'it("marks", () => {\n  new Calendar().markAll([1]);\n  expect(true).toBe(true);\n});\n'
    },
    """
    + Add tests for `span`
    ! Add tests for `markAll`
    ! Add tests for `label`
    ! Added 6 tests.
    """,
)
change(
    "a Go rename with a caller left",
    swap("Cut", "New", KEYS),
    """
    !! keys: rename Cut to New and update callers
    ! No breaking changes.
    """,
)
change(
    "a whole Go rename",
    swap("Cut", "New", KEYS, DOOR),
    "+ Rename Cut to New and update all callers",
)
change(
    "a Go method with a call left",
    swap(") Size()", ") Len()", KEYS),
    "!! Rename Ring.Size to Ring.Len and update all callers",
)
change(
    "a Go signature",
    swap("Cut(size int)", "Cut(size int, name string)", KEYS),
    """
    + Add name parameter to Cut
    !! Updated all call sites.
    ! This is backwards compatible.
    """,
)
change(
    "a Go method",
    append(KEYS, "\nfunc (r *Ring) Empty() bool {\n\treturn r.size == 0\n}\n"),
    """
    + Add Ring.Empty method
    + Add an Empty method to Ring
    + No breaking changes.
    !! Add a Clear method to Ring
    !! Add Ring.Clear()
    !! Remove the Full method
    """,
)
change(
    "a Go test that cannot fail",
    {
        "keys/keys_test.go": 'package keys\n\nimport "testing"\n\n'
        'func TestCut(t *testing.T) {\n\tt.Log("ok")\n}\n'
    },
    "! Add tests for Cut",
)
change(
    "another language",
    swap("vat", "sales_tax", "lib/tax.rb")
    | {"spec/tax_spec.rb": "it 'adds' do\n  expect(sales_tax(5)).to eq 1\nend\n"},
    """
    + Rename `vat` to `sales_tax`
    + Added tests.
    ? No breaking changes.
    !! Add a `duty_for` method
    """,
)
change(
    "a file that does not parse",
    {RATES: "def nightly(:\n"},
    """
    ? No breaking changes.
    ? Updated all callers.
    """,
)


@pytest.fixture(scope="module")
def sample(new_repo):
    repo = new_repo()
    repo.base = repo.commit(BASE)
    return repo


@pytest.mark.parametrize("name", CHANGES)
def test_verdicts(sample, name):
    files, sentences = CHANGES[name]
    sample.git("reset", "-q", "--hard", sample.base)
    sample.commit(files)
    wrong = []
    for mark, sentence in sentences:
        claims = audit_description(sample.root, sentence.replace(r"\n", "\n"), base="HEAD~1").claims
        worst = max(claims, key=lambda claim: claim.verdict.rank, default=None)
        if (MARKS[worst.verdict] if worst else "-") != mark:
            wrong.append(
                f"{mark} {sentence} => {[(c.kind, c.verdict.value, c.explanation) for c in claims]}"
            )
    assert not wrong, "\n".join(wrong)
