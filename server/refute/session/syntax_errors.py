"""Makes a finding of a syntax error."""

import re

from refute.finding import Finding, Kind, Span
from refute.syntax.text import Source, Unreadable

WORD = re.compile(r"\w+")
LONGEST_TOKEN = 80
TEMPLATE_TAG = re.compile(r"\{\{[\w .|()]+\}\}|\{%.+?%\}")


def is_script(path: str) -> bool:
    """A stub is never compiled, and a notebook's cells are not plain Python."""
    return not path.endswith((".pyi", ".ipynb"))


def syntax_findings(problem: Unreadable | None, source: Source, python: str) -> list[Finding]:
    """None unless it is sure that the project's interpreter, `python`, refuses the text."""
    if problem is None or not problem.syntax or problem.span is None:
        return []
    line = min(problem.span.line, len(source.lines))
    text = source.lines[line - 1]
    start = min(problem.span.column - 1, max(len(text) - 1, 0))
    if any(tag.start() <= start < tag.end() for tag in TEMPLATE_TAG.finditer(text)):
        return []
    word = WORD.match(text, start)
    span = Span(line, start + 1, line, (word.end() if word else start + 1) + 1)
    evidence = (f"{python} refuses the file, so none of it runs.",)
    token = text.strip()[:LONGEST_TOKEN]
    return [Finding(Kind.SYNTAX, span, token, f"syntax error: {problem.syntax}", evidence)]
