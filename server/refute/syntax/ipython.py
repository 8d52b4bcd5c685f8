"""Turns a notebook's cell into plain Python, in which every name keeps its line and column.

The cell is scanned once, not parsed, so that it may hold syntax of any version of Python.
"""

import re
from functools import lru_cache

from refute.syntax.text import LINE_BREAK, is_python

CELL_MAGIC = re.compile(r"\s*%%(\w*)")
WRAPS_PYTHON = frozenset({"time", "timeit", "capture", "prun"})
PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?= |$)")
TIMED = re.compile(r"(\s*)(%?time\s+)(?!for\b|while\b|with\b|if\b)(\S.*)")
STRING = (
    r'''"""(?:[^"\\]|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]|\\.)*+"?'''
    r"""|'''(?:[^'\\]|\\.|'(?!''))*+(?:''')?|'(?:[^'\\\n]|\\.)*+'?"""
)
CAPTURED = re.compile(rf"(\s*(?:[\w.,()\[\] ]|{STRING})++=\s*)(?:%|!(?!=)).*")
BINDING = re.compile(r"(\s*)(?:%%capture(?:\s+--\S+)*|%store\s+-r)((?:\s+[A-Za-z_]\w*)+)\s*")
ESCAPED = re.compile(r"\s*(?:[%!?]|[\w.*\[\]]+\?+\s*$)")
# IPython also takes its commonest magics without their `%`.
BARE = re.compile(
    r"\s*(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|run|env|matplotlib|load_ext|time|timeit)"
    r"\s+(?![,:(\[]|\W{0,2}=)\S"
)
PIECE = re.compile(rf"{STRING}|#[^\n]*|\\\n|[()\[\]{{}}\n]|\?(?=[ \t]*\n)", re.DOTALL)
STOPS = re.compile(r"raise\b|assert[ (]+(?:False|None|0)[ )]*(?:[,#]|$)")
ENDLESS = re.compile(r"(while[ (]+)(True|1)(?=[ )]*:)")
UNKNOWN = "get_ipython()"
# These run other code in the notebook's own namespace.
DEFINES_NAMES = re.compile(r"\s*(?:%?run|%pylab|%load|%store|%%cython|%%?R|%%\w*sql|%%bigquery)\b")
ANY_NAMES = f"exec({UNKNOWN})"


@lru_cache(maxsize=512)
def as_python(text: str) -> tuple[str, ...]:
    """A heading line, then the cell's lines with IPython's own syntax masked."""
    lines = LINE_BREAK.split(text)
    if (magic := CELL_MAGIC.match(text)) and magic[1] not in WRAPS_PYTHON:
        return (ANY_NAMES if DEFINES_NAMES.match(text) else "", *[""] * len(lines))
    if text.lstrip().startswith(">>>"):
        lines = [PROMPT.sub("   ", line) for line in lines]
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "#"), "")
    result = ["if True:" if first[:1].isspace() else ""]  # IPython allows an indented cell
    text, start = "\n".join(lines) + "\n", 0
    # Only a line that starts a statement can be a magic: `% 2` may continue an expression.
    while start < len(text):
        line = text[start : text.index("\n", start)]
        end = _end_of_magic(text, start)
        is_magic = _is_magic(line, text[start:end])
        if timed := is_magic and TIMED.fullmatch(line):
            end = _end_of_statement(text, start + timed.start(3))[0]
            code = timed[1] + "0;".ljust(len(timed[2])) + text[start + timed.start(3) : end]
            code = code if not ESCAPED.match(timed[3]) else _mask(line)
        elif is_magic:
            code = _mask(line)
        else:
            end, asks_for_help = _end_of_statement(text, start)
            code = _mask(line) if asks_for_help else _without_stopping(text[start:end])
        count = text.count("\n", start, end) + 1
        result += (code.split("\n") + [""] * count)[:count]
        start = end + 1
    return tuple(result)


def _is_magic(line: str, continued: str) -> bool:
    if ESCAPED.match(line) or CAPTURED.fullmatch(line):
        return True
    return bool(BARE.match(line)) and not is_python(continued.strip())


def _end_of_magic(text: str, start: int) -> int:
    end = text.index("\n", start)
    while text[start:end].endswith("\\") and end + 1 < len(text):
        start, end = end + 1, text.index("\n", end + 1)
    return end


def _end_of_statement(text: str, start: int) -> tuple[int, bool]:
    """The offset of the line break that ends it, and whether a `?` stands before that."""
    depth, is_question = 0, False
    for piece in PIECE.finditer(text, start):
        if piece[0] == "\n" and depth <= 0:
            return piece.start(), is_question
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        is_question = piece[0] == "?"
    return len(text) - 1, False


def _mask(line: str) -> str:
    if captured := CAPTURED.fullmatch(line):
        return f"{captured[1]}{UNKNOWN}"
    if binding := BINDING.fullmatch(line):
        return binding[1] + " = ".join([*binding[2].split(), UNKNOWN])
    code = ANY_NAMES if DEFINES_NAMES.match(line) else "pass"
    return line[: len(line) - len(line.lstrip())] + code


def _without_stopping(statement: str) -> str:
    """What stops a cell would make the rest of a script unreachable, and so unchecked."""
    if STOPS.match(statement):
        return ""
    if loop := ENDLESS.match(statement):
        return loop[1] + "_".ljust(len(loop[2])) + statement[loop.end() :]
    return statement
