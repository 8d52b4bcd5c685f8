"""Probes of code that its surroundings hold up: on import, in a constructor, or at a test."""

import textwrap

import pytest

from probe_support import only, probed
from refute.session.probe import probe_file
from refute.session.session import Checker

NEEDS_MORE = """
    import pathlib, sqlite3
    import heavy_thing.nn as nn
    from heavy_thing import route

    DB = sqlite3.connect(pathlib.Path(__file__).with_name("shop.db"))
    DB.execute("create table prices (cents)")

    class Net(nn.Module):
        def share(self, parts: int) -> float:
            return 1 / parts

    @route("/")
    def double(n: int) -> int:
        return 2 * n

    def count() -> int:
        return DB.execute("select count(*) from prices").fetchone()
    """


def test_mocks_stand_in_for_what_fails_on_import(project):
    root = project({"requirements.txt": "heavy-thing\n"})
    share, double, count = probed(project, NEEDS_MORE).functions
    assert share.finding.repro == "Net().share(0)"
    assert "subject.py:3, subject.py:4, subject.py:6" in share.finding.evidence[0]
    assert (double.status, double.stand_ins) == ("OK", ("imports",))
    assert (count.status, count.reason) == ("UNCHECKED", "all that it computed rested on mocks")
    assert not (root / "shop.db").exists()


def test_no_statement_is_skipped_without_the_kernel_s_sandbox(project, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    project({"requirements.txt": "heavy-thing\n"})
    assert "ModuleNotFoundError" in only(project, NEEDS_MORE, function="double").reason


@pytest.mark.parametrize("fault", ["LIMIT = undefined", "from os import absent", "LIMIT = 1 / 0"])
def test_a_fault_of_the_module_itself_is_not_skipped(project, fault):
    result = only(project, f"{fault}\ndef double(n: int) -> int:\n    return 2 * n")
    assert result.reason.startswith("importing the module raised")


HELD_UP = """
    import pathlib

    JOBS = {}

    def is_admin(token):
        return False

    class Ledger:
        def __init__(self):
            self.__rate = 2
            self._open()

        def _open(self):
            self.book = open(pathlib.Path(__file__).with_name("book.txt"), "w")

        def note(self, cents: int) -> int:
            amount = cents * self.__rate
            self.book.write(amount)
            return amount

    def restart(job_id: str, token: str, tries: int) -> int:
        if job_id not in JOBS or not is_admin(token):
            raise LookupError(job_id)
        job = JOBS[job_id]
        if job.state != "failed":
            raise ValueError(job.state)
        return tries + 1

    def pace(job_id: str, tries: int) -> float:
        if job_id not in JOBS:
            raise LookupError(job_id)
        return 1 / tries

    def miscalls(job_id: str) -> str:
        try:
            is_admin(job_id, "admin")
            return job_id.upper()
        except Exception:
            return ""
    """


def test_mocks_take_a_call_past_its_surroundings_and_hide_no_fault(project):
    said = {each.function: each for each in probed(project, HELD_UP).functions}
    assert (said["Ledger.note"].status, said["Ledger.note"].stand_ins) == ("OK", ("mocks",))
    assert (said["restart"].status, said["restart"].stand_ins) == ("OK", ("mocks", "state"))
    assert said["pace"].status == said["miscalls"].status == "UNCHECKED"
    assert "raises ZeroDivisionError" in said["pace"].reason
    assert "raises TypeError: is_admin() takes 1 positional" in said["miscalls"].reason
    assert not (project({}) / "book.txt").exists()


def test_code_is_rewritten_in_the_oldest_and_newest_python(project, other_python):
    assert only(project, HELD_UP, function="note", python=other_python).status == "OK"


def test_a_guessed_type_earns_a_verdict_but_no_finding(project):
    text = """
        def total(prices):
            return sum(prices)

        def mean(prices):
            return sum(prices) / len(prices)

        def each(prices, buyers: int):
            return len(prices) / buyers

        def average(prices, is_wanted: bool):
            if is_wanted:
                return sum(prices) / len(prices)
        """
    total, mean, each, average = probed(project, text).functions
    assert total.status == "OK" and "types" in total.stand_ins
    assert mean.reason.endswith("but refute had to guess what `prices` may be")
    assert each.finding.repro.endswith(", 0)")
    assert average.reason.endswith("but refute had to guess what `prices` may be")


def test_a_data_frame_has_the_columns_that_the_function_names(project):
    text = """
        import pandas as pd

        def revenue(sales: pd.DataFrame) -> float:
            return float((sales["price"] * sales["units"]).sum())

        def dearest(sales):
            return sales[sales["price"] > 1].groupby("shop")["price"].max()
        """
    hinted, bare = probed(project, text).functions
    assert (hinted.status, hinted.stand_ins) == ("OK", ("types",))
    assert bare.status == "OK"


def test_django_is_started_as_manage_py_does(project):
    root = project(
        {
            "manage.py": "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'conf')",
            "conf.py": "INSTALLED_APPS = ['shop']",
            "shop/__init__.py": "",
            "shop/models.py": textwrap.dedent("""
                from django.db import models

                class Item(models.Model):
                    cents = models.IntegerField(default=100)

                    def share(self, buyers: int) -> float:
                        return self.cents / buyers
                """),
        }
    )
    with Checker() as checker:
        (finding,) = probe_file(checker, root / "shop/models.py", timeout=120).findings
    assert finding.repro == "Item().share(0)"


def test_a_module_that_does_without_django_runs_though_it_cannot_start(project):
    project({"manage.py": "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'absent')"})
    assert only(project, "def first(xs: list[int]) -> int:\n    return xs[0]").status == "VIOLATED"


def test_a_mock_of_too_few_items_is_no_fault_of_the_code(project):
    text = """
        def _area(width, height):
            return 6

        def framed(screen: object) -> int:
            area = _area(*screen.size())
            return area + 1
        """
    assert "TypeError" not in only(project, text, function="framed").reason
