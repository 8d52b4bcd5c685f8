"""Examples with the verdict on the line. An unmarked one has to hold."""

import re
import sys
import textwrap

import pytest

from examples_support import run, stating
from refute.examples.results import Status

MARK = re.compile(r"# expect: (\w+) *([^#]*?) *(?:#|$)")

DOCTEST_MEANING = r'''
"""
>>> LIMIT
3
"""
import functools
LIMIT = 3

class Empty(Exception):
    pass

class Cart:
    """
    >>> cart = Cart()
    >>> cart.size
    0
    """
    @property
    def size(self):
        """
        >>> Cart().size  # expect: VIOLATED was stated to give `1` but gave `0`
        1
        """
        return 0
    @staticmethod
    def pop():
        """
        >>> Cart.pop()
        Traceback (most recent call last):
            ...
        Empty: nothing in it
        >>> Cart.pop()  # doctest: +IGNORE_EXCEPTION_DETAIL
        Traceback (most recent call last):
        other.Empty: in other words
        >>> Cart.pop()  # expect: VIOLATED stated to raise `KeyError: 1` but raised
        Traceback (most recent call last):
        KeyError: 1
        >>> Cart.pop()  # expect: VIOLATED stated to give `1` but raised
        1
        >>> Cart().size  # expect: VIOLATED stated to raise `Empty: nothing in it` but gave `0`
        Traceback (most recent call last):
        Empty: nothing in it
        """
        raise Empty("nothing in it")
    class Line:
        @classmethod
        def make(cls):
            """
            >>> "cart" in globals()
            False
            """

@functools.lru_cache
def directives():
    """
    >>> list(range(20))  # doctest: +ELLIPSIS
    [0, 1, ..., 19]
    >>> [1, 2]  # doctest: +NORMALIZE_WHITESPACE
    [1,
       2]
    >>> print("a\\n\\nb")
    a
    <BLANKLINE>
    b
    >>> 3.14159  # doctest: +NUMBER
    3.14
    >>> 1 / 0  # expect: SKIPPED +SKIP  # doctest: +SKIP
    >>> for n in range(2):
    ...     print(n)
    0
    1
    >>> 6 * 7
    42
    >>> _ + 1
    43
    >>> len("# one")  # expect: VIOLATED one")` was stated
    0
    >>> 1 + 1  # expect: VIOLATED stated to give nothing but gave `2`
    """

async def later():
    """
    >>> import asyncio, ssl
    >>> asyncio.run(later())
    'done'
    """
    return "done"

def outer():
    def inner():
        """
        >>> inner()  # expect: SKIPPED inside a function
        """

def assigned(): pass
assigned.__doc__ = """
    >>> assigned()  # expect: VIOLATED but gave nothing
    1
    """

if LIMIT > 5:
    def branch():
        """
        >>> branch() + 0  # expect: SKIPPED not the one in force
        1
        """
else:
    def branch():
        """
        >>> branch()
        2
        """
        return 2

__test__ = {"more": """
    >>> LIMIT + 1
    4
    """}

if __name__ == "__main__":
    raise SystemExit("the script ran")
'''

NOT_CONTRADICTIONS = r'''
def illustrations():
    """
    >>> send(your_message)  # expect: UNCHECKED it is an illustration: name 'send'
    'sent'
    >>> len(...)  # expect: UNCHECKED `...` stands for a value
    3
    >>> len(<items>)  # expect: UNCHECKED not valid Python
    3
    """

def not_installed():
    """
    >>> import a_package_that_is_absent  # expect: UNCHECKED which is not installed
    """

def form():
    """
    >>> object()
    <object object at 0x7f0000000000>
    >>> {"pear", "fig", "lime", "plum"}
    {'fig', 'lime', 'pear', 'plum'}
    >>> print("padded  ")
    padded
    >>> hex(255)  # expect: VIOLATED but gave `'0xff'`
    '0xfe'
    """

def spelling():
    """
    >>> {"a": [1.5, 2]}
    {"a": [1.50,2]}  # a table
    >>> 2 * 3  # returns 6
    >>> int("x")
    ValueError: invalid literal for int() with base 10: 'x'
    >>> int("x")  # expect: VIOLATED but raised
    KeyError: 'x'
    >>> 2.0  # expect: VIOLATED but gave `2.0`
    2
    >>> (lambda: print(1.5))()  # expect: VIOLATED but gave `1.5`
    1.50
    >>> 1  # expect: UNCHECKED needs a blank line
    1
    Returns what it was given.
    """

def machine():
    """
    >>> open("absent.txt").read()  # expect: UNCHECKED depends on the machine or its files
    'text'
    >>> import os
    >>> os.environ["AN_UNSET_VARIABLE"]  # expect: UNCHECKED needs the environment variable
    'set'
    >>> os.getcwd()  # expect: UNCHECKED depends on the working or home folder
    '/somewhere'
    >>> input()  # expect: UNCHECKED standard input
    'typed'
    """

def after_a_failed_step():
    """
    >>> items = []
    >>> items.extend(your_items)  # expect: UNCHECKED illustration
    >>> len(items)  # expect: UNCHECKED an earlier step
    2
    """

def misaligned():
    """
    >>>1 + 1  # expect: UNCHECKED lacks the space
    2
    """

def filled_in(function):
    function.__doc__ = function.__doc__.format(two=2)
    return function

@filled_in
def template():
    """
    >>> 1 + 1  # expect: UNCHECKED rewritten
    {two}
    """

def fault_in_the_code():
    """
    >>> fault_in_the_code()  # expect: VIOLATED but raised `NameError
    1
    """
    return never_defined
'''

UNRULY = r'''
import os, sys, threading, time
print("printed on import")
os.write(1, b"written on import\n")
threading.Thread(target=time.sleep, args=(100,)).start()

def exits():
    """
    >>> sys.exit(3)  # expect: VIOLATED but raised `SystemExit: 3`
    0
    """

def aborts():
    """
    >>> 1
    1
    >>> os.abort()  # expect: UNCHECKED `os.abort()`
    >>> 2
    2
    """

def closes_output():
    """
    >>> sys.stdout.close()
    >>> sys.stdin.read()
    ''
    """

def prints_much():
    """
    >>> print("x" * 2**21)  # expect: UNCHECKED more than 1 MB
    x
    """

def still_judged():
    """
    >>> 1  # expect: VIOLATED but gave `1`
    2
    """
'''


def assert_verdicts(path, python=sys.executable):
    outcomes = {outcome.span.line: outcome for outcome in run(path, python).outcomes}
    lines = enumerate(path.read_text().split("\n"), 1)
    marks = {n: MARK.search(line) for n, line in lines if line.lstrip().startswith(">>>")}
    assert {n: o.status for n, o in outcomes.items()} == {
        n: mark[1] if mark else Status.OK for n, mark in marks.items()
    }
    for number, mark in marks.items():
        if mark:
            assert mark[2] in outcomes[number].detail


MODULES = {"doctest": DOCTEST_MEANING, "excused": NOT_CONTRADICTIONS, "unruly": UNRULY}


@pytest.mark.parametrize("name", MODULES)
def test_verdicts(project, name):
    assert_verdicts(project({"m.py": MODULES[name]}) / "m.py")


@pytest.mark.parametrize("name", MODULES)
def test_verdicts_in_other_interpreters(project, name, other_python):
    assert_verdicts(project({"m.py": MODULES[name]}) / "m.py", other_python)


def test_examples_may_rest_on_doctests_order(project):
    text = '''
        STATE = []
        def second():
            """
            >>> STATE
            [1]
            """
        def first():
            """
            >>> STATE.append(1)
            """
    '''
    assert_verdicts(project({"m.py": textwrap.dedent(text)}) / "m.py")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[tool.pytest.ini_options]\ndoctest_optionflags = ["NUMBER"]'),
        ("pyproject.toml", '[tool.pytest]\ndoctest_optionflags = "NUMBER ELLIPSIS"'),
        ("pytest.ini", "\ufeff[pytest]\r\ndoctest_optionflags =\r\n  ELLIPSIS\r\n  NUMBER"),
        ("setup.cfg", "[tool:pytest]\ndoctest_optionflags = NUMBER"),
        ("tox.ini", "[pytest]\ndoctest_optionflags = NUMBER"),
    ],
)
def test_the_projects_option_flags_apply_until_a_directive_lifts_them(project, name, text):
    examples = ">>> 2 / 3\n0.67\n>>> 2 / 3  # expect: VIOLATED  # doctest: -NUMBER\n0.67"
    assert_verdicts(project({"m.py": stating(examples), name: text}) / "m.py")


def test_what_pytest_would_have_set_up_is_not_contradicted(project):
    conftest = "import pytest\n@pytest.fixture(autouse=True)\ndef for_doctests():\n    set_up()\n"
    module = stating(">>> 1  # expect: UNCHECKED fixtures of conftest.py\n2")
    assert_verdicts(project({"m.py": module, "conftest.py": conftest}) / "m.py")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("conftest.py", "from scipy_doctest.conftest import dt_config"),
        ("pytest.ini", "[pytest]\naddopts = -q --xdoctest"),
        ("setup.cfg", "[tool:pytest]\ndoctest_plus = enabled"),
    ],
)
def test_what_the_projects_own_checker_might_accept_is_not_contradicted(project, name, text):
    module = stating(">>> 2 / 3  # expect: UNCHECKED rules of its own\n0.66\n>>> 1\n1")
    assert_verdicts(project({"m.py": module, name: text}) / "m.py")


def test_numpy_and_pandas_work(project):
    examples = ">>> int(pandas.Series(numpy.arange(4)).sum())\n6"
    assert_verdicts(project({"m.py": stating(examples, "import numpy, pandas")}) / "m.py")
