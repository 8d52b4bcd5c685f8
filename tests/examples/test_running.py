"""How a module is loaded, and what is left of a run that is cut short."""

import threading

import pytest

from examples_support import run, stating, statuses
from refute.examples.results import Status
from refute.finding import Span
from refute.session.examples import run_examples
from refute.session.session import Checker
from refute.syntax.text import Source

PAGES = '''def pages_needed(items, per_page):
    """
    >>> pages_needed(10, 3)
    4
    """
    return items // per_page
'''
GIVES_ONE = ">>> VALUE\n1"


def test_a_contradiction_says_what_was_stated_and_what_happened(project):
    contracts = run(project({"m.py": PAGES}) / "m.py")
    (finding,) = contracts.findings
    assert finding.detail == "`pages_needed(10, 3)` was stated to give `4` but gave `3`"
    assert (finding.span, finding.function) == (Span(3, 9, 3, 28), "pages_needed")
    assert (contracts.status, finding.action) == (Status.VIOLATED, "decide which is wrong")


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + PAGES).encode(),
        PAGES.replace("\n", "\r\n").encode(),
        PAGES.replace("\n", "\r").encode(),
        PAGES.replace("    ", "\t").encode(),
        PAGES.replace('"""\n    >>>', '"""\x0c\u2028\\n\n    >>>').encode(),
        PAGES.replace("page):", "page):  # coding is not declared here").encode(),
    ],
    ids=["bom", "crlf", "cr", "tabs", "odd-breaks", "comment"],
)
def test_how_a_file_is_saved_does_not_matter(project, saved):
    (finding,) = run(project({"m.py": saved}) / "m.py").findings
    assert (finding.span.line, finding.token) == (3, "pages_needed(10, 3)")


def test_a_latin_1_file_runs(project):
    text = "# coding: latin-1" + stating(">>> café\n'é'", "\ncafé = 'é'")
    assert run(project({"m.py": text.encode("latin-1")}) / "m.py").status is Status.OK


@pytest.mark.parametrize(
    "result", ["3", "'a\\\\b'", "print('a\\n\\nb')", "1 / 0", "None", "'ends in \"'"]
)
def test_the_edit_of_a_finding_makes_its_example_hold(project, result):
    text = f'def f():\n    """\n    >>> f()\n    4"""\n    return {result}\n'
    path = project({"m.py": text}) / "m.py"
    (edit,) = run(path).findings[0].edits
    lines, span = Source(text).lines, edit.span
    before = [*lines[: span.line - 1], lines[span.line - 1][: span.column - 1]]
    after = [lines[span.end_line - 1][span.end_column - 1 :], *lines[span.end_line :]]
    path.write_text("\n".join(before) + edit.text + "\n".join(after))
    assert run(path).status is Status.OK


LAYOUTS = {
    "relative": ("pkg/m.py", "from .other import VALUE", {"pkg/__init__.py": ""}, "pkg/other.py"),
    "src": ("src/p/m.py", "from p.other import VALUE", {"src/p/__init__.py": ""}, "src/p/other.py"),
    "package": ("pkg/__init__.py", "from .other import VALUE", {}, "pkg/other.py"),
    "main": ("pkg/__main__.py", "from . import VALUE", {}, "pkg/__init__.py"),
    "namespace": ("space/deep/m.py", "from ..other import VALUE", {}, "space/other.py"),
    "namespace that hides a standard name": (
        "acme/collections/__init__.py",
        "from collections import abc\nfrom acme.collections.other import VALUE",
        {},
        "acme/collections/other.py",
    ),
    "the same, with no import of its own": (
        "acme/json/__init__.py",
        "from json import dumps\nfrom .other import VALUE",
        {},
        "acme/json/other.py",
    ),
    "sibling": ("scripts/my-script.v2.py", "from other import VALUE", {}, "scripts/other.py"),
    "shadowing": ("m.py", "from json import VALUE", {}, "json.py"),
    "named as the library": ("traceback.py", "from other import VALUE", {}, "other.py"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_module_runs_as_part_of_its_project(project, layout):
    name, code, files, other = LAYOUTS[layout]
    root = project({name: stating(GIVES_ONE, code), other: "VALUE = 1", **files})
    assert run(root / name).status is Status.OK


def test_data_files_are_read_and_new_files_stay_out_of_the_project(project):
    examples = """
        >>> Path(__file__).with_name("data.txt").read_text(), open("data.txt").read()
        ('beside', 'beside')
        >>> open("top.txt").read(), Path("new.txt").write_text("new")
        ('top', 3)
    """
    module = stating(examples, "from pathlib import Path")
    root = project({"pkg/m.py": module, "pkg/data.txt": "beside", "top.txt": "top"})
    before = set(root.rglob("*"))
    assert (statuses(run(root / "pkg/m.py")), set(root.rglob("*"))) == ("OK OK", before)


def test_of_what_an_example_caches_only_the_list_of_fonts_lasts(project):
    code = """
        import os
        def is_new(variable):
            os.makedirs(os.environ[variable], exist_ok=True)
            with open(os.path.join(os.environ[variable], "seen"), "a") as file:
                return file.tell() < file.write("!")
    """
    examples = ">>> is_new('XDG_CACHE_HOME')\nTrue\n>>> is_new('MPLCONFIGDIR')\nFalse"
    path = project({"m.py": stating(examples, code)}) / "m.py"
    run(path)
    assert statuses(run(path)) == "OK OK"


def test_unsaved_text_runs_in_place_of_the_files(project):
    root = project({"m.py": "", "other.py": "VALUE = 0"})
    with Checker(python="self") as checker:
        checker.set_text(root / "m.py", stating(GIVES_ONE, "from other import VALUE"))
        checker.set_text(root / "other.py", "VALUE = 1")
        assert run_examples(checker, root / "m.py", timeout=120).status is Status.OK


def test_a_file_without_examples_starts_nothing(project, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "a level that would fail any run")
    text = 'ARROW = ">>> 1"\ndef shown(): pass\ndef _private(): pass\nclass C:\n  def m(s): pass\n'
    contracts = run(project({"m.py": text}) / "m.py")
    assert (contracts.status, contracts.unstated) == (Status.NO_CONTRACT, ("shown", "C.m"))


def test_one_function_can_be_run_alone(project):
    path = project({"m.py": stating(">>> 1\n1", PAGES)}) / "m.py"
    assert statuses(run(path, function="stated")) == "OK"


def test_an_ignored_contradiction_is_skipped_not_held(project):
    text = PAGES.replace("(10, 3)", "(10, 3)  # refute: ignore[CONTRACT]")
    contracts = run(project({"m.py": text}) / "m.py")
    assert (contracts.status, contracts.findings) == (Status.SKIPPED, ())


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import a_package_that_is_absent", "`a_package_that_is_absent`, which is not installed"),
        ("raise SystemExit(0)", "it raised SystemExit: 0"),
        ("import os; os._exit(0)", "importing the module exited with status 0"),
        ("def broken(:", "syntax error on line 1"),
    ],
)
def test_a_module_that_cannot_be_imported_is_not_checked(project, code, reason):
    contracts = run(project({"m.py": stating(">>> 1\n1", code)}) / "m.py")
    assert (contracts.status, contracts.findings) == (Status.UNCHECKED, ())
    assert reason in contracts.reason


@pytest.mark.parametrize(
    ("crash", "is_cut_short"),
    [
        ("SIZE = undefined", True),
        ("import broken as SIZE", True),
        ("SIZE = int(sys.argv[1])", False),
    ],
)
def test_a_crash_on_import_excuses_only_the_examples_that_rest_on_it(project, crash, is_cut_short):
    code = f"import sys\nSIZE = 0\n{crash}\ndef size(): return SIZE\n{PAGES}"
    root = project({"m.py": stating(">>> 1\n1\n>>> size()\n5", code), "broken.py": "1 / 0"})
    contracts = run(root / "m.py")
    assert statuses(contracts) == "VIOLATED UNCHECKED UNCHECKED"
    assert "could not be imported" in contracts.outcomes[1].detail
    assert bool(contracts.cut_short) is is_cut_short


CONFIG = """
import os
from pathlib import Path
CACHE = Path.home() / ".cache"
MODE = os.getenv("SHOP_MODE", "test")
LOUD = MODE.upper()
LIMIT = 10
TABLE = {}
def load(): TABLE["mode"] = os.getenv("SHOP_MODE")
load()
"""
SHOP = """
import config
from config import LIMIT, LOUD as SHOUT
def shout(): return SHOUT
def limit(): return LIMIT
def look_up(): return config.TABLE["mode"]
def setting(key): return getattr(config, key)
"""


def test_a_variable_read_on_import_excuses_only_the_examples_that_rest_on_it(project, monkeypatch):
    monkeypatch.setenv("SHOP_MODE", "live")
    calls = ["limit()", "shout()", "look_up()", "setting('MO' 'DE')", "config.LIMIT"]
    examples = "".join(f">>> {call}\n'live'\n" for call in calls)
    root = project({"m.py": stating(examples, SHOP), "config.py": CONFIG})
    assert statuses(run(root / "m.py")) == "VIOLATED UNCHECKED UNCHECKED UNCHECKED VIOLATED"


HANGS = stating(">>> 1\n2\n>>> time.sleep(100)\n>>> 3\n3", "import time")


def test_an_example_that_hangs_is_named_and_excuses_no_other(project):
    later = ">>> n = 3\n>>> time.sleep(100)\n0\n>>> n\n3\n>>> n + 1\n3"
    path = project({"m.py": stating(later, f"import time\n{PAGES}")}) / "m.py"
    # On a busy machine a short allowance may run out before the first example.
    attempts = (run(path, timeout=seconds) for seconds in (1, 5, 30))
    contracts = next(attempt for attempt in attempts if len(attempt.findings) > 1)
    assert statuses(contracts) == "VIOLATED OK UNCHECKED OK VIOLATED"
    assert contracts.outcomes[2].detail.startswith("`time.sleep(100)` timed out after")


def test_results_stream_and_a_run_can_be_cancelled(project):
    cancel = threading.Event()
    path = project({"m.py": HANGS}) / "m.py"
    contracts = run(path, cancel=cancel, on_outcome=lambda _: cancel.set())
    assert statuses(contracts) == "VIOLATED UNCHECKED UNCHECKED"
    assert contracts.outcomes[1].detail == "`time.sleep(100)` was cancelled"


def test_the_memory_limit_is_no_contradiction(project):
    examples = ">>> held = b'x' * 200 * 2**20; time.sleep(60)"
    contracts = run(project({"m.py": stating(examples, "import time")}) / "m.py", memory=100)
    assert contracts.status is Status.UNCHECKED
    assert contracts.reason.endswith("used more than 100 MB of memory")
