"""Checks the names inside a file's docstring examples, without running them."""

from __future__ import annotations

import re
from dataclasses import replace

from refute.checking.files import check_file
from refute.finding import Finding, Kind, Span
from refute.rules import all_rules
from refute.semantic.inference.files import File
from refute.syntax.examples import Docstring, find_docstrings
from refute.syntax.reads import Node
from refute.syntax.text import Source, Unreadable, parse

# `_` is the last value shown, whatever the module calls by that name.
PRELUDE = "_ = __last_value_shown__"
# In a docstring that is filled in later, `{name}` and `{{…}}` would be taken for sets.
TEMPLATE = re.compile(r"\{\w+\}[.(]|\{\{")
# In `Order(...)`, the dots stand for any number of arguments.
ELIDED_ARGUMENTS = re.compile(r"[(,]\s*\.\.\.\s*[,)]")


def check_examples(file: File, source: Source, reader: Node) -> list[Finding]:
    found = []
    for docstring in find_docstrings(source):
        if not docstring.local:
            found += _in_docstring(file, docstring, reader)
    return found


def _in_docstring(around: File, docstring: Docstring, reader: Node) -> list[Finding]:
    lines = [PRELUDE]
    places: dict[int, tuple[int, int]] = {}
    """For each line of the script that is meant to work, its line and indentation in the file."""
    elided: set[int] = set()
    for example in docstring.examples:
        if TEMPLATE.search(example.source):
            break
        try:
            parse(example.source)
        except Unreadable:
            break
        own = example.source.split("\n")[:-1]
        is_excused = example.problem or example.exception or example.directives.get("SKIP")
        if example.verbatim and not is_excused:
            for number in range(len(own)):
                places[len(lines) + number + 1] = (
                    example.span.line + number,
                    example.span.column - 1,
                )
        if ELIDED_ARGUMENTS.search(example.source):
            elided.update(range(len(lines) + 1, len(lines) + len(own) + 1))
        lines += own
    script = Source("\n".join(lines))
    summary = around.world.env.summaries.of_text("", script)
    file = File(around.world, around.path, around.module, summary)
    file.around = around
    found = []
    for finding in check_file(file, script, reader).findings:
        is_miscount = finding.kind == Kind.ARITY and finding.span.line in elided
        if finding.span.line in places and not (
            is_miscount or _is_shown(finding, script, docstring)
        ):
            line, shift = places[finding.span.line]
            span = Span(line, finding.span.column + shift, line, finding.span.end_column + shift)
            found.append(replace(finding, span=span))
    around.examples.append(file)
    return found


def _is_shown(finding: Finding, script: Source, docstring: Docstring) -> bool:
    """Whether an example prints the error for this very name, which is then false on purpose."""
    span, error = finding.span, all_rules()[finding.kind].raises
    name = script.lines[span.line - 1][span.column - 1 : span.end_column - 1]
    shown = (line for example in docstring.examples for line in example.output.split("\n"))
    return bool(error) and any(error in line and f"'{name}'" in line for line in shown)
