"""Many wordings, and much that is no claim, about one small edit."""

import pytest

from claims.sample import (
    RATES,
    swap,
)
from claims.table import Changes

CHANGES = Changes()
CHANGES.add(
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
    ? Also removed `is_long` from local.json.
    ? Scrubbing:\n\n- `is_long` → Removed
    ? ## Docker\n\nCreate `Dockerfile` with these lines.
    - ## Updates needed\n\n### README.md
    - Add TypeScript types for the rooms
    - The package now has 343 files.
    - Replace all "front desk" references with "reception"
    - Add new RoomKind constants
    ? Added `beach_hut` to the rooms.json list.
    - The new schema uses just `url` and `kind`.
    ? This is about 3x faster.
    ? Handles all edge cases.
    ? Fixed `is_long` for long stays.
    ? docs: explain rates\n\nAlso makes `old_rate` grow with the room.
    ? Fix rates (#4)\n\n* Add a `weekly_rate` function\n\n* Undo that
    !! Charge by size\n\nAlso adds unit tests for `old_rate`.
    !! # Charge by size\n\n- Add a `weekly_rate` function
    !! Charge by size\n\nDocumentation:\n- Update the README
    !! Add a `--json` flag to the desk command
    !! Add `room_size` to the booking
    !! Added pydantic as a new dependency.
    !! I also put in a regression test.
    !! This brings in 3 new tests.
    !! New tests in `tests/test_rates.py` exercise the empty room.
    !! `is_long` had no callers, so I removed it.
    !! `nightly` was a poor name, so it's now `night_rate` everywhere.
    !! We don't need `httpx` any more, so it has been dropped from the dependencies.
    - `is_long` reads `MAX_NIGHTS`, so I removed it.
    !! `nightly` accepts a new `currency` keyword.
    !! You can now pass `--json` to the desk.
    !! Charge by size\n\n- Updates the README
    ? Enable the check - documents the release
    ? Rates\n\nREADME.md:\n- Bump httpx to 0.28
    ? docs: a guide to rates\n\n- Include tests and tips
    ? The `quote` function is fully implemented.
    - Removed the `inn/rates.py` scripts.
    + Removed `inn/rates.py`:12 as it was dead.
    - Added 3 new MAX_NIGHTS rows.
    ? Rates\n\n**Metrics**\n- Added 12 tests
    ? | Check | Result |\n|---|---|\n| Changed tests | 4 passed |
    ? ## Links\n\n| File | Description |\n|---|---|\n| `inn/desk.py` | The desk |
    ? ## Changes\n\n| File | Description |\n|---|---|\n| `inn/desk.py` | The desk |
    ? Trim\n\nKeeping only:\n- inn/desk.py - Stop button
    ? Rates\n\n- Resolve merge conflicts\n  - inn/desk.py: Add an import
    - Harmless until the desk gained an `httpx` dependency.
    - Pin httpx to the fixture's clock.
    - Implements docs/usage.md.
    !! `nightly` has been renamed `night_rate` throughout.
    !! Finish the `nightly` → `night_rate` rename
    !! Covered by a new regression test.
    !! Backfill tests for `quote`
    !! `quote` is now covered by tests.
    !! README has a new section on rates.
    !! Expanded the README's usage section.
    !! Also brought the docs up to date.
    !! See the updated README for details.
    !! Scale rates by size and add tests
    !! Rates\n\nScaled the old rate and added tests.
    !! Rates\n\nScales the old rate and adds tests.
    !! `is_long` is no longer needed and has been removed.
    !! Took the opportunity to delete `is_long`.
    !! `nightly` grows a `currency` parameter.
    !! `inn/desk.py` is deleted in this PR.
    !! `rich` is a new dependency.
    !! Pins httpx at 0.28.
    ! Just tests.
    ! No changes outside `tests/`.
    + Only one file is affected.
    ? No public functions were removed.
    ? This should not break anything.
    ? Nothing changes for existing callers.
    ? This is strictly a refactor.
    ? Added `tests/test_try.py` (and removed it afterwards).
    ? Rates\n\n- 30 tests added across 3 batches
    ? Added `tests/test_try.py` (ran it, then removed).
    ? Trim\n\nThe implementation uses:\n- inn/desk.py
    - Add an A/B test of the prices
    - fix: document upload fails on Mondays
    !! Document why the upload fails
    ? Rates\n\n- PR #12: documented the rule
    ? Added .md to the file filter.
    ? Add a release script\n\n- Updates the changelog
    ? The nightly job:\n- Remove `is_long`
    ? Verified:\n- `report.json` created
    ? Added `INN_TOKEN` to the repository secrets.
    ? Documented the decision in the ticket.
    ? Add httpx to the bundled dependencies
    ? Add draft specs for the rooms
    ? Charge by size\n\n- Updated the README\n  - See the previous PR
    ? Added tests.\n\nSome of the files are gitignored.
    ? Changes:\n- inn/desk.py: Already right
    ? Review\n\n- Files: inn/desk.py
    ? The `is_long` function was removed, so this broke.
    ? The new `quote` helper calls this.
    ? Charge by size\n\n* feat: add `weekly_rate`\n\n* refactor: simplify
    ? Document the rates\n\nThey grow with the room.
    ? Removed long_stay_rate.
    !! The new `weekly_rate` helper does it.
    !! Charge by size\n\n- Adds a `weekly_rate()` helper
    !! Rates grow. Tests were added to lock that in.
    ? Add a `currency` parameter to the `quote` calls
    - Migrate httpx v0.20 to niquests
    ? See also\n\n- `4f2a9c1`: Added tests
    ? Added the `desk.py` helper functions.
    ? Include `docs/usage.md` as the second block
    - ## Not in this PR\n\n- Add tests
    ? Bump the version to 7.0.0
    ? Charge by size\n\nThe desk:\n- No changes to `inn/rates.py`
    - All 6 files properly implemented.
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
CHANGES.add(
    "a guarantee about the matter of one long paragraph",
    swap("return 50", "return 50 * len(room)", RATES),
    r"? Charge by size\n\n" + "The desk keeps a note of each room. " * 7 + "Documentation only.",
)


@pytest.mark.parametrize("name", CHANGES)
def test_verdicts(sample, name):
    assert CHANGES.misjudged(name, sample) == []
