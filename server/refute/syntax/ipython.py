"""Turns a notebook's cell into plain Python, in which every name keeps its line and column."""

import ast
import re
from functools import lru_cache

from refute.syntax.text import LINE_BREAK, Unreadable, parse

CELL_MAGIC = re.compile(r"\s*%%(\w*)")
WRAPS_PYTHON = frozenset({"time", "timeit", "capture", "prun"})
PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?= |$)")
TIMED = re.compile(r"(\s*)(%?time\s+)(?!for\b|while\b|with\b|if\b)(\S.*)")
CAPTURED = re.compile(r"""(\s*[\w.,()\[\]'" ]+=\s*)[%!].*""")
BINDING = re.compile(r"(\s*)(?:%%capture(?:\s+--\S+)*|%store\s+-r)((?:\s+[A-Za-z_]\w*)+)\s*")
# IPython also takes its commonest magics without their `%`.
BARE = "pip|conda|cd|ls|cat|mkdir|rm|cp|mv|run|env|matplotlib|load_ext|time|timeit"
MAGIC = re.compile(rf"(\s*)(?:[%!?]|[^#]*\?\s*$|(?:{BARE})\s+\S)")
UNKNOWN = "__magic__"


@lru_cache(maxsize=512)
def as_python(text: str) -> tuple[str, ...]:
    """A heading line, then the cell's lines with IPython's own syntax masked."""
    lines = LINE_BREAK.split(text)
    if (magic := CELL_MAGIC.match(text)) and magic[1] not in WRAPS_PYTHON:
        return ("",) * (len(lines) + 1)
    if text.lstrip().startswith(">>>"):
        lines = [PROMPT.sub("   ", line) for line in lines]
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "#"), "")
    lines.insert(0, "if True:" if first[:1].isspace() else "")  # IPython allows an indented cell
    # Only a line that Python rejects is masked: `% 2` may continue an expression.
    while True:
        try:
            _let_the_next_cell_run(parse("\n".join(lines)), lines)
        except Unreadable as error:
            if error.span and _mask(lines, min(error.span.line, len(lines)) - 1):
                continue
        return tuple(lines)


def _mask(lines: list[str], index: int) -> bool:
    """Whether that line is a magic. It is replaced, with the lines that continue it."""
    if not (masked := _masked(lines[index])):
        return False
    continued, lines[index] = lines[index].endswith("\\"), masked
    while continued and (index := index + 1) < len(lines):
        continued, lines[index] = lines[index].endswith("\\"), ""
    return True


def _masked(line: str) -> str | None:
    if timed := TIMED.fullmatch(line):
        return f"{timed[1]}{'0;'.ljust(len(timed[2]))}{timed[3]}"
    if captured := CAPTURED.fullmatch(line):
        return f"{captured[1]}{UNKNOWN}"
    if binding := BINDING.fullmatch(line):
        return binding[1] + " = ".join([*binding[2].split(), UNKNOWN])
    magic = MAGIC.match(line)
    return f"{magic[1]}pass" if magic else None


def _let_the_next_cell_run(cell: ast.Module, lines: list[str]) -> None:
    """What stops a cell would make the rest of a script unreachable, and so unchecked."""
    for statement in cell.body:
        first, end = statement.lineno - 1, statement.end_lineno or statement.lineno
        match statement:
            case ast.Raise(col_offset=0) | ast.Assert(ast.Constant(), col_offset=0):
                lines[first:end] = [""] * (end - first)
            case ast.While(ast.Constant()):
                lines[first] = re.sub(r"\b(True|1)\b", _unknown_test, lines[first], count=1)


def _unknown_test(constant: re.Match[str]) -> str:
    return "_".ljust(len(constant[0]))
