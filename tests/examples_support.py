"""Runs the examples of small projects."""

import textwrap

from refute.session.examples import run_examples
from refute.session.session import Checker


def stating(examples, code=""):
    """A module of `code`, and then a function whose docstring holds `examples`."""
    body = textwrap.indent(textwrap.dedent(examples).strip("\n"), "    ")
    return f'{textwrap.dedent(code)}\ndef stated():\n    r"""\n{body}\n    """\n'


def run(path, python="self", **options):
    with Checker(python=str(python)) as checker:
        return run_examples(checker, path, **{"timeout": 120, **options})


def statuses(contracts):
    return " ".join(outcome.status for outcome in contracts.outcomes)
