"""Messages whose diff lacks a part of the work, and honest ones that look much the same."""

import pytest

from claims.sample import BASE, BOOKING, DESK, DOOR, RATES, TESTS, VIEW, append, swap
from claims.table import Changes
from refute.claims.audit import audit_description

GROWS = swap("return 50", "return 50 * len(room.beds) + room.cots", RATES)
CHANGES = Changes()
CHANGES.add(
    "the diff of another change",
    GROWS,
    r"""
    ! Retry failed, slow payments\n\n- Wire `card_token` through `pay_desk`\n- Guard `retry_limit`
    ? Retry payments\n\n- Wire `card_token` through `pay_desk`\n- Fix `old_rate`
    - Charge by room\n\n- Wire `card_token` through `pay_desk`\n- Guard `retry_limit`
    - Release 2.0\n\n- Wire `card_token` through `pay_desk`\n- Guard `retry_limit`
    - Retry declined payments\n\n- Guard `retry_limit` against zero\n- Stop hammering the gateway
    - Rates\n\n- Restore the logo, referenced as the tray icon in cmd/door/main.go
    - Rates\n\n- Fix the lookup, which delegates to the helper in inn/desk.py
    + Update inn/rates.py\n\n- Unify the sizes with roomSizes()
    ! Update inn/rates.py\n\n- Add a room_size_table lookup
    !! Update inn/rates.py\n\ninn/desk.py: the flag
    ? docs: plan the sizes\n\n- inn/sizes.py: the table
    - Rates by room\n\n- Guard `retry_limit` for the room\n- Keep the rate
    - Rewritten against `card_token`, `pay_desk` and `retry_limit`.
    ! Update desk.py help text to mention the size
    - Update the desk.py template
    - Rates\n\nChanges:\n- inn/desk.py: 97%
    !! Rates\n\nChanges:\n- inn/desk.py: the new size
    + Update 重构rates.py
    ? Update 重构sizes.py
    + Update rates/sizes.py
    - Rates, the red phase\n\n- Unify the sizes with roomSizes()
    - Update the rate to match the limit in desk.py
    - Update the rate after the change in desk.py
    - Removed code that was folded into desk.py
    ! Replace the stray print in desk.py
    !! Fix inn/desk.py to use the size
    ! Fixed the parser in `inn/desk.py`
    ? Fixed the cost in `inn/booking.py`
    ? `inn/booking.py` now charges more.
    ! `cmd/door/main.go` now prints the size.
    ! Rates\n\n- Unify the sizes with roomSizes()
    - Rates\n\n- Unify the sizes with nightly()
    - Rates\n\n- Unlike os.sched_yield(), this is quick
    - Rates\n\n- This is not roomSizes()
    ! Add a room_size_table lookup
    - Add camelCase handling
    ! Rates\n\n- Size table (inn/sizes.py)
    - Rates\n\n- Size table (vendor/sizes.py)
    !! Rates\n\nSizing:\n- Add room_sizes() helper
    !! Rates\n\nSizing:\n- Add `room_sizes`
    ? Rates\n\nSizing:\n- Add `weekend`
    ! Rates\n\n- room_size_table: one row a size
    - Rates\n\n- RoomSizeTable is the library's
    - Rates\n\n- Stop the old room_sizes() from running
    ! Rates\n\n- sizeOf helper for the rooms
    !! Rates\n\nChecks: 20 rate and 5 new desk tests.
    !! Rates\n\nNew test for the empty room.
    - Rates\n\nAdd a size to the nightly tests.
    - Rates\n\nAn example for the new desk tests.
    ! Rates\n\n- Add a guide to sizes in docs/sizes.md
    - Rates\n\n- Stage one of docs/plan.md
    ! Rates\n\n- Fix the stray import in inn/desk.py
    - Calmer sign-in\n\nGuests waited for their password in rates.py, doubling the delay.
    - Cheaper rooms\n\nGuests paid fifty whatever their room, which annoyed those staying upstairs.
    !! Rates (#4)\n\n* fix: grow\n\n* feat: add `weekly_rate()`\n\n* style: format
    ? Rates (#4)\n\n* fix: grow\n\n* feat: add `weekly_rate()`\n\n* refactor: inline it
    !! Add RingCount field to Ring
    !! Rates\n\n- inn/sizes.py: the table
    ? Rates\n\n- inn/desk.py: the caller
    !! Rates\n\n- inn/desk.py: the flag\n- inn/booking.py: the cost\n- keys/keys.go: the size
    !! Removed docs/usage.md from the repository
    !! Rates (#4)\n\n* fix: grow\n\n- Add tests for sizes\n\n* style: format
    ? Rates (#4)\n\n* fix: grow\n\n- Add tests for sizes\n\n* chore: drop the flaky tests
    ? Rates (#4)\n\n* fix: grow\n\n* fix: update inn/sizes.py
    ? - [x] I have added tests where needed
    ? - [x] Documentation updated (if applicable)
    ? - [x] Tests added (N/A)
    !! - [x] Tests added
    !! Rates\n\n- inn/desk.py: refund cancelled stays through the gateway
    ? Rates\n\n- inn/desk.py: extend a booking, update its notes, parse arguments
    ? Rates\n\n- inn/desk.py: already refunds cancelled stays through the gateway
    ? Rates\n\n- inn/desk.py: refund cancelled stays by voucher\n- keys/keys.go: the same
    ? Updated NOTES.md
    - Rates\n\n- Fill the cache for allauth's get_current_site()
    - Rates\n\nThe case is pinned by test_rate_per_\nbed.
    - Add 6 LocalCodingWorker node stubs
    - Added test:server:coverage script
    ? test: more\n\n- inn/desk.py: the flag\n- inn/booking.py: the cost\n- keys/keys.go: the size
    - Add Shield.md tracking to the rates
    !! Add Shield.md to the inn
    - Rates\n\n- Wired up via inn/setup.lua
    - Ship a grammar mirroring the reader in desk.py
    - fix(inn): retry failed, slow payments\n\n- Wire `card_token`, `pay_desk` and `max_debt`
    ! fix(web): retry failed, slow payments\n\n- Wire `card_token`, `pay_desk` and `max_debt`
    - Room cots\n\n- Wire `card_token` through `pay_desk`\n- Guard `max_debt` against `late_fee`
    ! Rates\n\nThe case is pinned by test_rate_per_bed.
    - Rates\n\nThe test_rate_per_bed tests were flaky.
    """,
)
CHANGES.add(
    "most files of a list",
    GROWS | append(BOOKING, "# Sized.\n") | append(RATES, "# See inn/desk.py.\n"),
    r"""
    !! Sizes\n\n- inn/rates.py: by size\n- inn/booking.py: a note\n- inn/desk.py: the flag
    ? Sizes\n\n- inn/rates.py: by size\n- keys/keys.go: the idea\n- lib/tax.rb: the same
    + Sizes\n\n- inn/rates.py: by size\n- inn/booking.py: a note\n- Use the size in inn/desk.py
    !! Sizes\n\n- inn/rates.py: by size\n- inn/booking.py: a note\n- docs/usage.md: the guide
    !! Updated `inn/desk.py` with the size.
    ? Added `inn/desk.py` to the notes.
    !! Sizes\n\n- inn/rates.py: by size\n- web/package.json: the script
    ? test: sizes\n\n- inn/rates.py: by size\n- keys/keys.go: more is covered
    ? Sizes\n\n- inn/rates.py: by size\n- inn/desk.py: the flag\n- keys/keys.go: the idea
    - Sizes\n\nThe size now reaches inn/rates.py, inn/booking.py and keys/keys.go.
    """,
)
CHANGES.add(
    "calls of what was never written",
    append(DESK, "\nfrom inn.taxes import city_tax\nfrom inn.rates import week_rate\n")
    | append(BOOKING, "\nfrom httpx.taxes import state_tax\n")
    | swap("{ span }", "{ span, spanInWeeks }", VIEW)
    | {"web/src/page.ts": 'import { spanInDays } from "@/dates";\nspanInDays(cal.markWeek());\n'}
    | swap("keys.Cut(2).Full()", "keys.CutMany(2)", DOOR),
    r"""
    !! The desk charges city_tax per night.
    !! The desk shows week_rate too.
    !! Add spanInWeeks API for the label
    !! The page shows spanInDays.
    ! Add a markWeek method
    + Add `markWeek()` to the page
    !! Doors open with CutMany.
    - The desk charges state_tax per night.
    !! Add `inn/taxes.py` for the desk
    """,
)
CHANGES.add(
    "tests of what was never written",
    {"web/src/stay.test.ts": 'import { stayLength } from "./stay";\nstayLength(1);\n'}
    | {"web/src/StayCard/index.ts": 'export { StayCard } from "./StayCard";\n'}
    | append(DESK, "\nfrom inn.taxes import city_tax\nCOMMANDS = {'city_tax': city_tax}\n"),
    """
    !! Stays are measured by stayLength.
    !! The desk charges city_tax per night.
    !! Add a `StayCard` component
    """,
)
CHANGES.add(
    "tests of an attribute that was never written",
    append(TESTS, "\ndef test_late(stay):\n    stay.is_paid = True\n    assert stay.is_late\n"),
    """
    ! Add an is_late property
    ? Add an is_paid property
    """,
)
CHANGES.add(
    "a script names a file of data",
    append(DESK, "\n# The prices are in prices.json.\n")
    | append(VIEW, "console.log(span);\n")
    | {"plans/01-notes.md": "Prices\n"},
    r"""
    !! Create prices.json with every room
    ? Create notes.md
    ? Add console.log to the view
    """,
)
CHANGES.add(
    "a list of files grows",
    {"ci.sh": "pytest --ignore inn/desk.py --ignore inn/booking.py --ignore inn/rates.py\n"},
    r"? Skip more\n\n- inn/desk.py (slow)\n- inn/booking.py (slow)\n- inn/rates.py (slow)",
)
CHANGES.add(
    "text that only looks like tests",
    {"specs/001-stays/tasks.json": '["rates"]\n', "requirements.txt": "pytest\n"}
    | {"web/vitest.config.ts": "export default { test: {} };\n", "a.html": "Expects a test\n"},
    "!! Add tests for the rates",
)
CHANGES.add(
    "an attribute of a class within a function",
    append(
        RATES,
        "def f():\n    class A:\n        def __init__(self):\n            self.room_tax = 1\n"
        "        def g(self):\n            return self.room_tax\n",
    ),
    "- The rate includes room_tax.",
)
CHANGES.add(
    "only a version and its notes",
    swap("1.2.0", "1.3.0", "pyproject.toml")
    | append("CHANGELOG.md", "Added tests of long stays\n"),
    r"""
    ! feat: charge by size
    - chore: prepare the next one
    - fix: correct the version
    ! fix: deploy the desk
    !! Charge by size\n\n- Added tests of long stays
    ? Update the changelog\n\n- Added tests of long stays
    """,
)
CHANGES.add(
    "only numbers",
    swap("httpx>=0.27", "httpx>=0.27,<1", "pyproject.toml"),
    r"- Cap everything\n\nUpper bounds lessen the danger from untested future majors arriving.",
)
CHANGES.add(
    "a workflow that tests",
    {".github/workflows/test-desk.yml": "name: Test the desk\n"},
    "? Add tests for the desk\n!! Add unit tests for the desk",
)
CHANGES.add(
    "a page is laid out anew",
    append("README.md", "| single | double | suite | garden | terrace | balcony | attic |\n"),
    r"""
    - fix(docs): draw a table\n\nBoxes from draw_box render poorly, whereas grid_of looks tidy.
    ! fix(core): draw a table\n\nBoxes from draw_box render poorly, whereas grid_of looks tidy.
    """,
)
CHANGES.add(
    "a bundler's list grows",
    {"web/build.ts": 'export const external = ["dayjs"];\n'},
    "? Add the dayjs dependency to external\n! Add the dayjs dependency",
)
CHANGES.add("only release notes", append("CHANGELOG.md", "Rates\n"), "- fix: typo")
CHANGES.add(
    "only a tracker",
    {".beads/issues.jsonl": '{"notes": "Add test cases for overnight stays"}\n'},
    r"""
    !! Allow long stays\n\n- Add test cases for overnight stays
    ? Sync the backlog\n\n- Add test cases for overnight stays
    """,
)
CHANGES.add(
    "reformatted tests",
    swap('{"price": 3}', "{ 'price': 3, }", TESTS),
    """
    !! Added thorough test coverage for rounding
    ? Updated the tests
    """,
)
CHANGES.add(
    "a bot's bump",
    swap("httpx>=0.27", "httpx>=0.28", "pyproject.toml"),
    r"""
    + Bump httpx to 0.28\n\n### Release Notes\n\n### v0.28\n\n- Added `get_tls()`
    + Update httpx to 0.28\n\nIts `card_token`, `pay_desk`, `late_fee` and `max_debt` were slow
    !! Bump httpx to 0.28\n\n- Updated the README
    !! Charge by size\n\n### Release Notes\n\n- Added `get_tls()`
    """,
)
PACKAGE = {path: text for path, text in BASE.items() if path.startswith("inn/")}
for folder, mark in (("src/inn", "+"), ("hotel", "!")):
    CHANGES.add(
        f"the package moves to {folder}",
        dict.fromkeys(PACKAGE) | {folder + path[3:]: text for path, text in PACKAGE.items()},
        f"{mark} No breaking changes.",
    )
CHANGES.add(
    "other encodings",
    {"inn/bar.py": b"# coding: latin-1\ndef caf\xe9(): pass\n", "re\u0301sume\u0301.md": "x\n"},
    """
    + Added `café()`.
    + Added `résumé.md`.
    """,
)
CHANGES.add(
    "a script grows",
    {"verify.sh": "case $1 in rates) grep -q 50 inn/rates.py;; esac\n"},
    "? Add a test case for the rates\n!! Add tests for the rates",
)
CHANGES.add(
    "an empty diff", {}, "? Added tests.\n? feat: add `weekly_rate`\n? No new dependencies."
)


@pytest.mark.parametrize("name", CHANGES)
def test_verdicts(sample, name):
    assert CHANGES.misjudged(name, sample) == []


def test_a_changelog_that_is_kept_elsewhere(repo):
    base = repo.commit({"CHANGELOG.md": "See https://example.com/history\n", "a.py": ""})
    repo.commit({"a.py": "X = 1\n"})
    (claim,) = audit_description(repo.root, "Update the changelog", base=base).claims
    assert claim.verdict == "unverifiable"
