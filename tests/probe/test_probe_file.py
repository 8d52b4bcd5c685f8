"""The doors' entry point: what is probed, what is said of the rest, and named properties."""

import threading

import pytest

from probe_support import only, probed
from refute.finding import RefuteError
from refute.session.probe import probe_file
from refute.session.session import Checker

FIRST = "def first(xs: list[int]) -> int:\n    return xs[0]\n"


SURROUNDED = """
    import disk, random

    def bare(x): return x
    def reads(name: str) -> str: return open(name).read()
    def reads_elsewhere(name: str) -> bool: return bool(disk.look(name))
    def rolls(n: int) -> float: return random.random() / n
    def _private(n: int) -> float: return 1 / n
    def odd(view: memoryview) -> int: return view.nbytes
    def overwrites(flag: bool) -> int: return open(__file__ + ".out", "w").write("x")
    def refuses(n: int) -> int: return int(n) if n != n else _refuse()
    def _refuse(): raise ValueError("no")
    """


def test_each_function_that_did_not_run_says_why(project):
    root = project({"disk.py": "def look(name):\n    return open(name + '.absent')"})
    said = {f.function: f"{f.status} {f.reason}" for f in probed(project, SURROUNDED).functions}
    assert said["bare"] == "OK "
    assert said["reads"] == "OK "
    assert said["rolls"] == "VIOLATED "
    assert said["_private"] == "SKIPPED is private, so its callers decide what it is given"
    assert said["odd"].startswith("SKIPPED cannot build `view`: `memoryview` is not a class")
    assert said["overwrites"].startswith("SKIPPED")
    assert said["refuses"] == "UNCHECKED it refused every input, as with ValueError: no"
    assert not list(root.glob("*.out"))


def test_without_the_kernel_s_sandbox_no_io_runs_unasked(project, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    project({"disk.py": "def look(name):\n    return open(name)"})
    said = {f.function: (f.reason, f.inputs) for f in probed(project, SURROUNDED).functions}
    assert said["reads"] == said["overwrites"] == ("does I/O (`open`)", 0)
    assert said["reads_elsewhere"][0] == "does I/O (`open`)"


def test_a_named_function_is_probed_even_if_it_is_private_or_prints(project):
    text = "class A:\n    def _show(self, n: int) -> None:\n        print(1 / n)"
    assert only(project, text, function="_show").finding.repro == "A()._show(0)"
    with pytest.raises(RefuteError, match=r"no function `A.show`; did you mean `A._show`"):
        probed(project, text, function="A.show")


def test_what_the_sandbox_stops_is_no_finding(project):
    text = """
        def save(flag: bool) -> int:
            try:
                return open(__file__ + ".out", "w").write("x")
            except OSError:
                pass
        """
    result = only(project, text, function="save")
    assert result.status == "UNCHECKED"
    assert "which the sandbox stops" in result.reason
    assert not list(project({}).glob("*.out"))


def test_a_call_that_ends_its_process_costs_only_itself(project):
    project({"door.py": "from os import _exit as leave"})
    text = f"import door\ndef leaves(flag: bool) -> None:\n    door.leave(3)\n{FIRST}"
    leaves, first = probed(project, text).functions
    assert (leaves.status, leaves.unfinished) == ("UNCHECKED", 2)
    assert first.finding.repro == "first([])"


def test_a_module_that_cannot_be_imported_is_not_a_pass(project):
    result = only(project, f"import absent_from_here\n{FIRST}")
    assert (result.status, result.inputs) == ("UNCHECKED", 0)
    assert result.reason.startswith("importing the module raised ModuleNotFoundError")


def test_unsaved_text_is_what_runs(project):
    root = project({"a.py": "", "b.py": "SIZE = 1"})
    with Checker() as checker:
        checker.set_text(root / "a.py", "import b\ndef f(x: bool) -> float:\n    return x / b.SIZE")
        checker.set_text(root / "b.py", "SIZE = 0")
        (finding,) = probe_file(checker, root / "a.py", timeout=120).findings
    assert finding.repro == "f(False)"


def test_progress_and_cancel(project):
    cancel, heard = threading.Event(), []

    def hear(*progress):
        heard.append(progress)
        if progress[0]:
            cancel.set()

    text = FIRST + FIRST.replace("first", "second")
    first, second = probed(project, text, on_progress=hear, cancel=cancel).functions
    assert heard == [(0, 2, "first"), (1, 2, "second")]
    assert (first.status, second.status, second.reason) == (
        "VIOLATED",
        "UNCHECKED",
        "was cancelled",
    )


def test_a_search_that_runs_out_of_time_is_not_a_pass(project):
    text = "import threading\ndef slow(n: int) -> None:\n    threading.Event().wait(0.5)"
    result = only(project, text, function="slow", timeout=2)
    assert result.status == "UNCHECKED"
    assert "2 s" in result.reason


def test_a_comment_silences_a_finding(project):
    result = only(project, FIRST.rstrip() + "  # refute: ignore[CRASH]")
    assert (result.status, result.finding) == ("SKIPPED", None)
    assert result.reason.startswith("ignored: `first([])`")


@pytest.mark.parametrize(
    ("check", "behaviour"),
    [
        ("sorted", "is not in ascending order"),
        ("no-duplicates", "repeats"),
        ("same-length=xs", "has length 1, not 0"),
        ("within-bounds=-5..n", "above"),
        ("never negative", "below 0"),
        ("input-unchanged", "changes `xs`"),
        ("raises=ValueError if n is negative", "where ValueError is promised"),
        ("idempotent", "while one call returns [0]"),
        ("inverse-of=same", "returns [0], not []"),
    ],
)
def test_named_properties(project, check, behaviour):
    text = """
        def same(xs: list[int], n: int) -> list[int]:
            return xs

        def grow(xs: list[int], n: int) -> list[int]:
            xs.append(n)
            return xs
        """
    finding = only(project, text, function="grow", properties=[check]).finding
    assert behaviour in finding.detail
    assert finding.detail.endswith("was asked for")


@pytest.mark.parametrize("check", ["sorted", "same-length", "raises=KeyError if it rains"])
def test_a_property_that_does_not_fit_is_not_a_pass(project, check):
    text = "def flip(flag: bool) -> bool:\n    return not flag"
    assert only(project, text, properties=[check]).status == "UNCHECKED"


@pytest.mark.parametrize("check", ["tidy", "sorted=up", "within-bounds", "inverse-of=f()"])
def test_a_property_outside_the_catalogue_is_refused(project, check):
    with pytest.raises(RefuteError, match="property"):
        probed(project, FIRST, properties=[check])
