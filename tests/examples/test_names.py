"""Names inside examples are checked without running them."""

from refute.session.session import Checker

MODULE = r'''
import json
from gettext import gettext as _

def pages(items, per_page):
    """
    >>> json.serialise({})  # expect: serialise
    >>> pages(10, size=3, per_page=3)  # expect: size
    >>> import shutil
    >>> for name in "é":
    ...     "é", shutil.copy_tree  # expect: copy_tree
    >>> json.dumps({})
    '{}'
    >>> _.upper()
    '{}'
    >>> your_object.anything()
    >>> pages()
    Traceback (most recent call last):
    TypeError: it needs arguments
    >>> json.of_another_version  # doctest: +SKIP
    """

def rebound():
    """
    >>> json = your_object
    >>> json.anything
    """

def template():
    """
    >>> {klass}.describe()
    """

def another():
    """
    >>> shutil.copy_tree
    """
'''


def test_only_made_up_names_are_found_and_each_at_its_place(project):
    with Checker(python="self") as checker:
        report = checker.check(project({"m.py": MODULE}) / "m.py")
    lines = MODULE.split("\n")
    spans = [finding.span for finding in report.findings]
    found = [(s.line, lines[s.line - 1][s.column - 1 : s.end_column - 1]) for s in spans]
    marks = enumerate((line.partition("# expect: ")[2] for line in lines), 1)
    assert sorted(found) == [(number, name) for number, name in marks if name]
