"""Probes that start from the project's own calls, and reach what hints alone cannot."""

import textwrap

import pytest

from probe_support import assert_as_marked, only, probed, replay
from refute.session.probe import probe_file
from refute.session.session import Checker

SUBJECT = '''
    import functools, json
    from datetime import datetime, timezone

    def first_tag(tags):
        """
        >>> first_tag(["a", "b"])
        'a'
        """
        return tags[0]  # expect: CRASH first_tag([])

    def initial(word):
        return word[0]  # expect: CRASH initial('')

    def share(part, whole):
        return part / whole  # expect: CRASH share(3, 0)

    def label(row):
        return row["name"].title()

    def nickname(row):
        known = row.get("nick") is not None
        return known, row["nick"]  # expect: CRASH nickname({})

    def age(stamp):
        then = datetime.fromisoformat(stamp)
        return datetime.now(timezone.utc) - then  # expect: CRASH age('2020-01-02T03:04:05')

    def logged(function):
        @functools.wraps(function)
        async def wrapper(*args):
            return await function(*args)
        return wrapper

    class Till:
        def __init__(self, printer, rate=1):
            self.printer, self.rate = printer, rate

        @logged
        async def dearest(self, prices):
            self.printer.write(prices)
            return max(prices) * self.rate  # expect: CRASH

    def deepest(table):
        return table["rows"][0]  # expect: CRASH deepest({'rows': []})

    def tolerant(value):
        return str(value)
'''
TESTS = """
import asyncio, unittest
from unittest.mock import Mock
import subject

class Tests(unittest.TestCase):
    def test_all(self):
        name = "a" + "b"
        subject.label({"name": name})
        subject.nickname(dict(nick=name, town="c"))
        subject.age("2020-01-02T03:04:05" + "+00:00")
        asyncio.run(subject.Till(Mock(), rate=2).dearest(list(range(3))))
        self.assertRaises(TypeError, subject.share, None, 1)
"""
CALLER = """
import elsewhere, subject
from subject import share
PARTS = 3
share(PARTS, 4)
subject.deepest({"rows": [[-1.5, "a"]]})
elsewhere.tolerant(1)
subject.initial(f'{PARTS} parts')
"""


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_examples_literals_and_recorded_calls_are_varied(project, environment, tmp_path, runner):
    root = project({"tests/test_subject.py": TESTS, "caller.py": CALLER})
    python = None
    if runner == "unittest":
        environment(tmp_path / "bare")
        python = tmp_path / "bare/bin/python"
    result = assert_as_marked(project, SUBJECT, python)
    said = {each.function: (each.status, "types" in each.stand_ins) for each in result.functions}
    assert (said["label"], said["tolerant"]) == (("OK", False), ("OK", True))
    repro = result.findings[-2].repro
    assert repro.endswith("asyncio.run(Till(printer=Mock()).dearest([]))")
    assert replay(result, result.findings[-2]).startswith("ValueError")
    assert {path.name for path in root.rglob("*")} == {
        *("pyproject.toml", "subject.py", "caller.py", "tests", "test_subject.py")
    }


def test_the_tests_do_not_run_if_that_is_not_wanted(project):
    project({"tests/test_subject.py": TESTS})
    result = only(project, SUBJECT, function="nickname", run_tests=False)
    assert (result.status, result.finding) == ("UNCHECKED", None)


def test_a_loose_script_does_not_run_the_tests_of_folders_beside_it(project):
    root = project({"other/test_subject.py": TESTS, "subject.py": textwrap.dedent(SUBJECT)})
    (root / "pyproject.toml").unlink()
    with Checker() as checker:
        result = probe_file(checker, root / "subject.py", function="nickname")
    assert "types" in result.functions[0].stand_ins


def test_recording_works_in_the_oldest_and_newest_python(project, other_python):
    project({"tests/test_subject.py": TESTS})
    result = only(project, SUBJECT, function="dearest", python=other_python)
    assert result.finding.repro.endswith("dearest([]))")


def test_json_of_another_type_counts_only_where_the_code_means_to_cope(project):
    assert_as_marked(
        project,
        """
        import json
        from typing import Any, Callable, SupportsFloat

        def hosts(settings: dict[str, Any]) -> list[str]:
            pools = settings.get("pools")
            if not isinstance(pools, list):
                return []
            return [str(pool.get("host")) for pool in pools]  # expect: CRASH

        def trusting(settings: dict[str, Any]) -> list[str]:
            return [str(pool.get("host")) for pool in settings.get("pools", [])]

        def kind(line: str) -> object:
            try:
                event = json.loads(line)
            except ValueError:
                return None
            return event.get("kind")  # expect: CRASH

        def starts_with_digit(code: str) -> bool:
            "Say whether the code starts with a digit. An empty code does not."
            return code[0].isdigit()  # expect: CRASH starts_with_digit('')

        def notify(callback: Callable[[int], None], n: int) -> None:
            callback(1 // n)  # expect: CRASH

        class Limiter:
            def __init__(self, rate: float = 5.0) -> None:
                self.rate = rate

            def pause(self) -> float:
                return 1 / self.rate

        def flags(options: Any | None) -> bool:
            return options is not None and options.readonly is True

        def cause(error: Exception) -> object:
            return error.args[0]  # expect: CRASH cause(Exception())

        def half(number: SupportsFloat) -> float:
            return 1 / float(number)  # expect: CRASH half(0.0)
        """,
    )
    text = "def restore(saved: dict) -> object:\n    return dict(saved).pop('width')"
    assert only(project, text).finding is None


def test_surroundings_and_waits_are_not_blamed_on_the_function(project):
    result = probed(
        project,
        """
        import os, threading, time

        CLIENT = None

        def setting() -> str:
            return os.environ["SHOP_KEY"]

        def unconnected(flag: bool) -> int:
            global CLIENT
            return CLIENT.send(flag)

        def polls(flag: bool) -> None:
            while not os.path.exists("ready"):
                time.sleep(1)

        def patient() -> bool:
            return threading.Event().wait(30)

        def deadlock() -> None:
            lock = _LOCK()
            with lock:
                with lock:
                    pass

        _LOCK = threading.Lock
        """,
    )
    assert [(f.function, f.kind) for f in result.findings] == [("deadlock", "HANG")]
    passed = {each.function: each.stand_ins for each in result.functions if each.status == "OK"}
    assert passed == {"setting": ("settings",)}


def test_what_the_standard_library_defines_is_compared_with_it(project):
    result = assert_as_marked(
        project,
        '''
        def middle(values: list[float]) -> float:
            """Return the median of a non-empty list."""
            return sorted(values)[len(values) // 2]  # expect: PROPERTY

        def upper(values: list[float]) -> float:
            """Return the median of a non-empty list. Of two, the higher one is taken."""
            return sorted(values)[len(values) // 2]

        def typical(prices: list[float]) -> float:
            """Compute the average price, or 0.0 for no prices."""
            return round(sum(prices) / len(prices), 2) if prices else 0.0

        def mean_gap(times: list[int]) -> float:
            """Return the mean gap of the times."""
            return (max(times) - min(times)) / len(times) if times else 0.0

        def is_leap_year(year: int) -> bool:
            return year % 4 == 0 and year % 100 != 0  # expect: PROPERTY is_leap_year(2000)
        ''',
    )
    assert "that `statistics.median` gives" in result.findings[0].detail
    said = {each.function: each.summary.partition("; ")[2] for each in result.functions}
    assert said["typical"] == "promises tested: same-as"
    assert said["upper"] == said["mean_gap"] == "no promise was tested"


def test_a_value_that_no_caller_gives_is_no_finding(project):
    text = """
        def pages(count: int, size: int = 20) -> int:
            return count // size

        def share(cents: int, buyers: int) -> int:
            return cents // buyers

        def report(rows: list[int]) -> int:
            return pages(len(rows)) + pages(len(rows), 50) + share(100, len(rows))
        """
    pages, share, _ = probed(project, text).functions
    assert pages.reason.endswith("each of its callers gives `size` another, fixed value")
    assert share.finding.repro == "share(0, 0)"


def test_a_validator_and_what_never_raises_must_cope_with_any_json(project):
    assert_as_marked(
        project,
        """
        def problems(step: dict) -> list[str]:
            name, needs = step.get("name", ""), step.get("needs", [])
            if not isinstance(name, str) or not isinstance(needs, list):
                return ["wrong type"]
            return [each.lower() for each in needs]  # expect: CRASH

        def title(page: dict) -> str:
            "Never raises."
            return page.get("title", "").strip()  # expect: CRASH

        def trusting(page: dict) -> str:
            if not isinstance(page, dict):
                return ""
            return page.get("title", "").strip()
        """,
    )


def test_counts_that_no_method_could_reach_are_no_finding(project):
    text = """
        from dataclasses import dataclass

        @dataclass
        class Tally:
            total: int = 0
            failed: int = 0

            def _fail(self) -> None:
                self.total += 1
                self.failed += 1

            def one_in(self) -> float:
                return self.failed / self.total if self.failed else 0.0

            def rate(self) -> float:
                return self.failed / self.total
        """
    _, one_in, rate = probed(project, text).functions
    assert one_in.reason.endswith("in step with other counts")
    assert rate.finding.repro == "Tally().rate()"
