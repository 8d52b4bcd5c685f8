"""Tests, dependencies, and languages other than Python."""

import pytest

from claims.sample import (
    BASE,
    DATES,
    DOOR,
    KEYS,
    RATES,
    TESTS,
    VIEW,
    append,
    swap,
)
from claims.table import Changes
from refute.claims.audit import audit_description
from refute.claims.diff_side import MAX_FILES_PER_NAME

CHANGES = Changes()
CHANGES.add(
    "a helper for tests, with a type of Go's own",
    {"inntestapp/app.go": "package inntestapp\n\nfunc Start() error {\n\treturn nil\n}\n"},
    """
    ? Production code untouched.
    - Added error fields to Ring.
    """,
)
CHANGES.add(
    "a renamed file",
    {"inn/desk.py": None, "inn/front_desk.py": BASE["inn/desk.py"]},
    """
    + Moved `extend` to `inn/front_desk.py`.
    !! Moved `extend` to `inn/rates.py`.
    !! Moved `quote` to `inn/front_desk.py`.
    ? Split `inn/desk.py` into `front_desk/office.py`.
    ! Split `inn/desk.py` into `back/office.py`.
    """,
)
CHANGES.add(
    "a package's docstring",
    {"inn/__init__.py": '"""Books rooms."""\n' + BASE["inn/__init__.py"]},
    r"""
    ? Updated the `__init__` docstring.
    ? Rooms\n\nA new inn needs no code — just create `README.md` and go.
    !! Rooms\n\nJust created `README.md`.
    """,
)
CHANGES.add(
    "a step of the build",
    {"Dockerfile": "RUN python -m inn --version\n"},
    """
    ? Add a smoke test.
    !! Add a unit test.
    """,
)
CHANGES.add(
    "a package of the workspace",
    {
        **swap('"1.2.0"', '"1.2.1"', "pyproject.toml"),
        **swap('"web"', '"httpx"', "web/package.json"),
    },
    """
    ? Bump httpx to 0.3.1
    !! Bump PyYAML to 0.3.1
    """,
)
CHANGES.add(
    "a shorter function",
    swap("    if nights < 0:\n        raise ValueError(nights)\n", "", RATES),
    r"""
    ? Pruned `is_long`.
    - Added a shorter check similar to `inn/desk.py`.
    ? Rates\n\n## Files reused (no changes)\n\n- `inn/desk.py` — the parser
    !! Rates\n\n## Files changed\n\n- `inn/desk.py` — the parser
    ? Rates\n\n- Negative nights: documented design choice
    !! Rates\n\n- Negative nights: documented the design choice
    !! Removed `is_long`.
    !! Pruned `quote`.
    """,
)
CHANGES.add(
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
CHANGES.add(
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
    CHANGES.add(
        f"a test that {name}",
        append(TESTS, f"\n\ndef test_long():\n    {body}\n"),
        "! Added tests for `is_long`.",
    )
CHANGES.add(
    "a skipped test",
    {
        TESTS: f"import pytest\n{BASE[TESTS]}\n\n@pytest.mark.skip\ndef test_x():\n    assert "
        "rates.is_long(1)\n"
    },
    "! Added a regression test.",
)
CHANGES.add(
    "a test that no runner collects",
    append(TESTS, "\n\ndef check_long():\n    assert rates.is_long(30)\n"),
    "? Added a test for long stays.",
)
CHANGES.add(
    "a test that only the compiler can fail",
    {
        "web/src/dates.test.ts": 'import { Calendar } from "./dates";\n\nit("fits", () => {\n'
        "  const made: { days: number[] } = new Calendar();\n  expect(true).toBe(true);\n});\n"
    },
    "+ Added a test of the types.",
)
CHANGES.add(
    "many tests",
    append(
        TESTS, "".join(f"\n\ndef test_{n}():\n    assert rates.is_long({n})\n" for n in range(40))
    ),
    """
    ? Added 41 tests.
    ! Added 50 tests.
    """,
)
CHANGES.add(
    "a file name with other separators",
    {"web/src/old_shout.js": "shout;\n"},
    "? Updated `old-shout.js`.",
)
CHANGES.add(
    "a string in a language that has no outline",
    swap("in use", "taken", "lib/tax.rb"),
    "? Documentation only.",
)
CHANGES.add(
    "a version pinned in an address",
    append(VIEW, 'import "https://example.com/dayjs@1.11.9";\n'),
    "+ Pin dayjs to @1.11.9",
)
CHANGES.add(
    "a file written anew",
    {VIEW: "export const label = () => 'stay';\n"},
    "? Create new view.ts",
)
CHANGES.add(
    "a module's docstring",
    {RATES: '"""Call `nightly` once a night."""\n' + BASE[RATES]},
    "? Corrected the `nightly` docstring.",
)
CHANGES.add(
    "a function that is moved and renamed",
    swap("def old_rate(room):\n    return 50\n", "", RATES)
    | {"inn/flat.py": "def flat_rate(room):\n    return 50\n"},
    """
    ? Move `old_rate` to `flat.py`
    !! Move `old_rate` to `desk.py`
    ? 1 file modified.
    """,
)
CHANGES.add(
    "a function that is moved within a package",
    swap("def old_rate(room):\n    return 50\n", "", RATES)
    | {"inn/flat.py": "def old_rate(room):\n    return 50\n"},
    "? Move `old_rate` to `@inn/core/flat.py`",
)
CHANGES.add(
    "a page",
    append("README.md", "Ask the desk.\n"),
    r"""
    ? Rates\n\n- README.md: added the `weekly_rate` helper
    ? Added release notes.
    !! Updated the changelog.
    """,
)
CHANGES.add(
    "a page of specs, where tests are called so too",
    {"specs/rooms.md": "To do.\n", "web/src/view.spec.ts": ""},
    "? Add specs",
)
CHANGES.add(
    "a package of the project's own that it also depends on",
    {"packages/dayjs/index.js": "export const today = 1;\n"},
    "- Update the dayjs package to know today.",
)
CHANGES.add("a comment in a test file", append(TESTS, "# More to come.\n"), "!! Added tests.")
CHANGES.add(
    "a smoke test",
    append(TESTS, "\n\ndef test_runs():\n    rates.is_long(3)\n"),
    """
    + Added a smoke test for `is_long`.
    ? Added a test for `is_long`.
    ! Added a test that checks the result of `is_long`.
    """,
)
CHANGES.add(
    "a smoke test that ends in a constant",
    append(TESTS, "\n\ndef test_runs():\n    rates.is_long(3)\n    assert True\n"),
    "? Added a test for `is_long`.",
)
CHANGES.add(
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
CHANGES.add(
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
CHANGES.add(
    "a TypeScript rename with an import left",
    swap("function span", "function nightsBetween", DATES),
    """
    !! Rename `span` to `nightsBetween` and update all usages
    ! No breaking changes.
    """,
)
CHANGES.add(
    "a whole TypeScript rename",
    swap("span", "nightsBetween", DATES, VIEW),
    "+ Rename span to nightsBetween and update all usages",
)
CHANGES.add(
    "a TypeScript method with a call left",
    swap("  mark(day", "  add(day", DATES),
    "!! Renamed `mark` to `add`, updating all callers.",
)
CHANGES.add(
    "a TypeScript signature",
    swap("to: number)", "to: number, step: number)", DATES),
    """
    + Add a `step` parameter to `span`
    !! Add a `unit` parameter to `span`
    !! Updated all callers.
    ! Backward compatible.
    """,
)
CHANGES.add(
    "a TypeScript export that is withdrawn",
    swap("export const LIMIT", "const LIMIT", DATES),
    "! No breaking changes.",
)
CHANGES.add("a TypeScript operator", swap("to - from", "to + from", DATES), "! No behavior change.")
CHANGES.add(
    "a CommonJS rename with a require left",
    swap("shout", "yell", "web/src/old.js"),
    "!! Renamed `shout` to `yell` and updated all callers.",
)
CHANGES.add(
    "TypeScript tests",
    {
        "web/src/dates.test.ts": 'import { span, Calendar } from "./dates";\n\n'
        'it("subtracts", () => {\n  expect(span(1, 3)).toBe(2);\n});\n'
        'it("marks", () => {\n  new Calendar().markAll([1]);\n  expect(true).toBe(true);\n});\n'
    },
    """
    + Add tests for `span`
    ? Add tests for `markAll`
    ! Add tests for `label`
    ! Added 6 tests.
    """,
)
CHANGES.add(
    "a Go rename with a caller left",
    swap("Cut", "New", KEYS),
    """
    !! keys: rename Cut to New and update callers
    ! No breaking changes.
    """,
)
CHANGES.add(
    "a whole Go rename",
    swap("Cut", "New", KEYS, DOOR),
    "+ Rename Cut to New and update all callers",
)
CHANGES.add(
    "a Go method with a call left",
    swap(") Size()", ") Len()", KEYS),
    "!! Rename Ring.Size to Ring.Len and update all callers",
)
CHANGES.add(
    "a Go signature",
    swap("Cut(size int)", "Cut(size int, name string)", KEYS),
    """
    + Add name parameter to Cut
    !! Updated all call sites.
    ! This is backwards compatible.
    """,
)
CHANGES.add(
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
CHANGES.add(
    "a Go test that cannot fail",
    {
        "keys/keys_test.go": 'package keys\n\nimport "testing"\n\n'
        'func TestCut(t *testing.T) {\n\tt.Log("ok")\n}\n'
    },
    "! Add tests for Cut",
)
CHANGES.add(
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
CHANGES.add(
    "a file that does not parse",
    {RATES: "def nightly(:\n"},
    """
    ? No breaking changes.
    ? Updated all callers.
    """,
)


CHANGES.add("a CI matrix", {".github/workflows/ci.yml": "python: 3.14\n"}, "? Updated the tests.")


def test_a_bump_to_what_another_manifest_already_had(repo):
    repo.commit({"a/requirements.txt": "rich==14\n", "b/requirements.txt": "rich==13\n"})
    repo.commit({"b/requirements.txt": "rich==14\n"})
    (claim,) = audit_description(repo.root, "Bump rich to v14", base="HEAD~1").claims
    assert claim.verdict == "corroborated"


def test_a_name_in_too_many_files_is_not_followed(repo):
    repo.commit({f"m{n}.py": "def run_it():\n    pass\n" for n in range(MAX_FILES_PER_NAME + 1)})
    repo.commit({"other.py": "x = 1\n"})
    (claim,) = audit_description(repo.root, "Removed `run_it`.", base="HEAD~1").claims
    assert (claim.verdict, claim.explanation) == (
        "unverifiable",
        "`run_it` is in too many files to follow",
    )


@pytest.mark.parametrize("name", CHANGES)
def test_verdicts(sample, name):
    assert CHANGES.misjudged(name, sample) == []


def test_one_absence_is_one_accusation(sample):
    sample.git("reset", "-q", "--hard", sample.base)
    sample.commit(append(RATES, "LATE = 1\n"))
    text = "Added tests for `is_long` and `quote`."
    claims = audit_description(sample.root, text, base=sample.base).claims
    assert [claim.verdict for claim in claims] == ["pants-on-fire"]
