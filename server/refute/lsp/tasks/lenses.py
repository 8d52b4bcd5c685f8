"""Finds the functions that have examples to run, or that can be probed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from refute.commands.job import Job
from refute.finding import Span
from refute.lsp.tasks.runs import PROMPT
from refute.syntax.text import Source, Unreadable


class Runnable(NamedTuple):
    lens: str
    function: str
    span: Span
    examples: int = 0


def runnables(job: Job, path: Path, text: str, lenses: Sequence[str]) -> list[Runnable] | None:
    """None if the text does not parse."""
    source, found = job.checker.source(path, text), []
    try:
        if "contracts" in lenses and PROMPT in text:
            from refute.syntax.examples import find_docstrings

            for stated in find_docstrings(source):
                span = Span(stated.line, 1, stated.line, _head_width(source, stated.line))
                if not stated.local:
                    found.append(Runnable("contracts", stated.owner, span, len(stated.examples)))
        if "probe" in lenses:
            from refute.probe.targets import probeable

            found += (Runnable("probe", target.name, target.span) for target in probeable(source))
    except Unreadable:
        return None
    return found


def _head_width(source: Source, line: int) -> int:
    return len(source.lines[line - 1].partition("(")[0]) + 1
