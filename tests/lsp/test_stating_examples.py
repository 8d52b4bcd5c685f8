"""The text that "State an example" writes."""

import ast
import doctest

import pytest

from refute.edits.text import Editable
from refute.finding import Finding, Kind, Span
from refute.session.fixes.docstrings import add_repro, state_example
from refute.syntax.examples import reachable


def stated(text, fixes):
    [fix] = fixes
    *_, (_, function) = reachable(ast.parse(Editable(text).edited(fix.edits)))
    examples = doctest.DocTestParser().get_examples(ast.get_docstring(function))
    return [example.source.strip() for example in examples]


@pytest.mark.parametrize(
    ("text", "line", "example"),
    [
        ("def f(a, b=1, *, c, d=2):\n    # why\n    pass", 1, "f(a, c=c)"),
        ("def f(\n    a,\n):  # note\r\n\t'Words.'\r\n", 1, "f(a)"),
        ("async def f(): \n    '''Words.\n    '''", 1, "import asyncio; asyncio.run(f())"),
        ("class Cart:\n    def add(self, item):\n        pass", 2, "cart.add(item)"),
        ("class Cart:\n    def __init__(self, size):\n        pass", 2, "Cart(size)"),
        ("class Cart:\n    @property\n    def total(self):\n        pass", 3, "cart.total"),
        ("class Cart:\n    @classmethod\n    def of(cls, x):\n        pass", 3, "Cart.of(x)"),
    ],
)
def test_the_example_calls_the_function_with_what_it_needs(text, line, example):
    assert stated(text, state_example(Editable(text), line)) == [example]


@pytest.mark.parametrize("text", ["def f(): pass", "def f():\n    '>>> f()'"])
def test_nothing_is_offered_where_it_has_no_place(text):
    assert not list(state_example(Editable(text), 1))


@pytest.mark.parametrize("docstring", ["pass", "'Words.'", '"""Words."""', 'r"""Words."""'])
def test_a_repro_reads_back_as_it_was_given(docstring):
    text, repro = f"def f(s):\n    {docstring}\n", "f('\\n\"')"
    finding = Finding(Kind.CRASH, Span(2, 5, 2, 6), "", "", function="f", repro=repro)
    assert stated(text, add_repro(Editable(text), finding)) == [repro]
