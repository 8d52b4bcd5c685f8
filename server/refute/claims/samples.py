"""What `refute claims patterns`, `template` and `demo` show."""

import os
import subprocess
import tempfile
from pathlib import Path

from refute.claims.audit import audit_description
from refute.claims.claim import Kind
from refute.claims.results import Audit
from refute.project.git import GitError

# For each kind: a sentence that makes such a claim, and what is looked for.
PATTERNS = {
    Kind.RENAME: ("Renamed `load` to `load_config`", "the new name, and uses of the old one"),
    Kind.CALL_SITES: ("Updated all call sites", "uses and calls that no longer resolve or bind"),
    Kind.TESTS_EXIST: ("Added tests for `parse`", "tests that reach it and can fail"),
    Kind.NO_BREAKING: ("No breaking changes", "lost public names and narrowed signatures"),
    Kind.DOCS_UPDATED: ("Documented `--quiet` in the README", "the page, docstring or comment"),
    Kind.REMOVED_CODE: ("Removed the unused `total` helper", "the definition, and its uses"),
    Kind.REFACTOR: ("No behaviour change", "a lone changed operator, constant or default"),
    Kind.NEW_SYMBOL: (
        "Add a `retries` parameter to `fetch`",
        "the new definition, parameter or flag",
    ),
    Kind.SYMBOL_CHANGED: ("Simplified `Cart.total`", "a change in it, or in what it calls"),
    Kind.MOVED: ("Moved `merge` to `app/dicts.py`", "that it left, arrived, and is imported anew"),
    Kind.REPLACED: ("Replaced `os.path` with `pathlib`", "the one going and the other coming"),
    Kind.VALUE: ("Raised `TIMEOUT` from 30 to 45", "both values"),
    Kind.FILE_TOUCHED: ("Deleted `shop/report.py`", "the file's status in the diff"),
    Kind.DEPENDENCY: ("Bump `httpx` to 0.28.1", "the manifests of both sides"),
    Kind.VERSION: ("Bump version to 1.4.0", "the line that sets the project's version"),
    Kind.COUNT: ("Added 12 tests", "the number of tests or files"),
    Kind.SCOPE: ("Docs-only change", "changes to code that ships"),
    Kind.SUMMARY: ("feat: cache the rates", "any work, and anything that the description names"),
    Kind.ISSUE_REF: ("Fixes #318", "unverifiable; says so if the diff has no tests"),
    Kind.TESTS_PASS: ("All tests pass", "unverifiable, unless --run-tests runs them"),
    Kind.PERFORMANCE: ("Parsing is twice as fast", "unverifiable"),
    Kind.EDGE_CASES: ("Handles all edge cases", "unverifiable"),
    Kind.THREAD_SAFETY: ("The cache is thread-safe", "unverifiable"),
    Kind.SECURITY: ("Prevents SQL injection", "unverifiable"),
    Kind.BRAVADO: ("This is production-ready", "unverifiable"),
}

TEMPLATE = """\
## What and why

## Claims
<!--
One claim a line, with code in backticks. Move those that apply out of this comment.
`refute claims patterns` lists every kind.

- [rename] `old_name` to `new_name`
- [call-sites] `old_name`
- [new-symbol] `name`
- [removed-code] `name`
- [tests-exist] `name`
- [docs-updated] `name`
- [no-breaking] No public name or signature changes
- [tests-pass] All tests pass
-->
"""

DEMO_BEFORE = {
    "inn/rates.py": "def nightly(room):\n    return room.price\n",
    "inn/bill.py": "from inn.rates import nightly\n\n\n"
    "def bill(room, nights):\n    return nightly(room) * nights\n",
    "README.md": "# inn\n",
}
DEMO_AFTER = {
    "inn/rates.py": "def rate_for(room):\n    return room.price\n\n\n"
    "def weekly(room):\n    return 6 * rate_for(room)\n",
    "tests/test_rates.py": "from inn.rates import weekly\n\n\n"
    "def test_weekly():\n    try:\n        assert weekly(None) == 600\n"
    "    except Exception:\n        pass\n",
}
DEMO_DESCRIPTION = """\
Offer a weekly rate

- Added a `weekly` function
- Renamed `nightly` to `rate_for` and updated all call sites
- Added tests for `weekly`
- Updated the README
- Billing is now much faster
"""


def demo() -> Audit:
    """Audits a small change, in a repository that is made for it and then deleted."""
    with tempfile.TemporaryDirectory(prefix="refute-demo-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch)
        # The user's hooks and signing have no business here.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        git = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.com"]
        for files in (DEMO_BEFORE, DEMO_AFTER):
            for name, text in files.items():
                (root / name).parent.mkdir(exist_ok=True)
                (root / name).write_text(text)
            for step in (["init"], ["add", "--all"], ["commit", "-m", "Demo"]):
                try:
                    subprocess.run(
                        [*git, *step], cwd=root, env=env, check=True, capture_output=True
                    )
                except (OSError, subprocess.CalledProcessError) as error:
                    raise GitError(f"cannot run git: {error}") from error
        return audit_description(root, DEMO_DESCRIPTION, base="HEAD~1")
