"""Words a contradicted example as a finding, with the edit that would state what happened."""

import re
from pathlib import Path

from refute.examples.judge import Behaviour
from refute.examples.subject import Subject
from refute.finding import Edit, Finding, Kind, Span
from refute.syntax.examples import CONTINUATION, PROMPT, PROMPT_WIDTH, UNSTATED, Docstring, Example
from refute.syntax.text import LINE_BREAK, Source

BRIEF = 80
MAX_EDIT_LINES = 50
STRING_OR_COMMENT = re.compile(r"((\"\"\"|'''|[\"'])(?:\\.|[^\\])*?\2)|#[^\n]*", re.DOTALL)
OPENING = re.compile(r"([rRuU]?)(\"\"\"|''')")


def contradiction(
    subject: Subject, docstring: Docstring, example: Example, behaviour: Behaviour
) -> Finding:
    raised = behaviour["raised"]
    stated = example.exception or example.output
    got = raised["message"] if raised else behaviour["output"]
    code = quoted_code(example)
    claim = f"{'raise' if example.exception else 'give'} {_quoted(stated)}"
    fact = f"{'raised' if raised else 'gave'} {_quoted(got)}"
    detail = f"`{code}` was stated to {claim} but {fact}"
    if stated.strip() == UNSTATED:
        detail, stated = f"`{code}` {fact}, and its expected result is not filled in yet", ""
    evidence = list(_first_difference(stated, got))
    if raised and raised["place"]:
        path, line = Path(raised["place"][0]), raised["place"][1]
        shown = path.relative_to(subject.root) if path.is_relative_to(subject.root) else path
        evidence.append(f"raised at {shown.as_posix()}:{line}")
    actual = f"Traceback (most recent call last):\n    ...\n{got}" if raised else got
    edit = _restating(subject.source, docstring, example, actual)
    return Finding(
        Kind.CONTRACT,
        example.span,
        token=code,
        detail=detail,
        evidence=tuple(evidence),
        edits=(edit,) if edit else (),
        function=docstring.owner,
    )


def quoted_code(example: Example) -> str:
    """Its code as a sentence can hold it: short, on one line, without comments."""
    return _brief(STRING_OR_COMMENT.sub(r"\1", example.source))


def _brief(text: str) -> str:
    line = re.sub(r"\s*\n\s*", " ", text.strip())
    return line if len(line) <= BRIEF else line[: BRIEF - 1] + "…"


def _quoted(text: str) -> str:
    return f"`{_brief(text)}`" if text.strip() else "a blank line" if text else "nothing"


def _first_difference(stated: str, got: str) -> tuple[str, ...]:
    """Shown when the sentence, which is cut short and on one line, may hide it."""
    as_in_sentence = all(_brief(text) == text.rstrip("\n") for text in (stated, got))
    if as_in_sentence or not stated or not got:
        return ()
    stated = stated.replace("<BLANKLINE>", "")
    pairs = enumerate(zip(stated, got, strict=False))
    at = next((i for i, (left, right) in pairs if left != right), min(len(stated), len(got)))
    line = stated.count("\n", 0, at) + 1
    start = max(stated.rfind("\n", 0, at) + 1, at - BRIEF // 4)
    left, right = (text[start:].partition("\n")[0][:BRIEF] for text in (stated, got))
    return (f"line {line} of the output first differs: stated {left!r}, got {right!r}",)


def _restating(source: Source, docstring: Docstring, example: Example, actual: str) -> Edit | None:
    """Replaces the stated output by `actual`, unless the docstring cannot hold that safely."""
    opening = OPENING.match(source.lines[docstring.span.line - 1], docstring.span.column - 1)
    margin = source.lines[example.span.line - 1][: example.span.column - 1 - PROMPT_WIDTH]
    lines = [line if line.strip() else "<BLANKLINE>" for line in actual.split("\n")[:-1]]
    if not (opening and example.verbatim and _can_be_stated(lines)) or margin.strip():
        return None
    is_raw, quotes = opening[1] in ("r", "R"), opening[2]

    def written(line: str) -> str:
        return margin + (line if is_raw else line.replace("\\", "\\\\"))

    end = (example.span.end_line, example.span.end_column)
    for number, line in enumerate(example.output.split("\n")[:-1], example.span.end_line + 1):
        if line.startswith("```"):
            break
        if not "".join(source.lines[number - 1 : number]).startswith(written(line)):
            return None
        end = (number, len(written(line)) + 1)
    newline = LINE_BREAK.findall(source.text)[0]
    text = "".join(newline + written(line) for line in lines)
    if quotes in text:
        return None
    if source.lines[end[0] - 1][end[1] - 1 :].strip():
        text += newline + margin  # The closing quotes must not touch the last character.
    return Edit(Span(example.span.end_line, example.span.end_column, *end), text)


def _can_be_stated(lines: list[str]) -> bool:
    return (
        len(lines) <= MAX_EDIT_LINES
        and all(line.isprintable() and not line.lstrip().startswith(PROMPT) for line in lines)
        and not "".join(lines[:1]).lstrip().startswith(CONTINUATION)
    )
