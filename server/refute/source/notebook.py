"""A Jupyter notebook as one script, in which every name keeps its line and column in its cell."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from refute.finding import Span
from refute.source.text import LINE_BREAK, Unreadable, parse

MAX_BYTES = 128 * 2**20
CELL_MAGIC = re.compile(r"\s*%%(\w*)")
WRAPS_PYTHON = frozenset({"time", "timeit", "capture", "prun"})
TIMED = re.compile(r"(\s*)(%time\s+)(?!for\b|while\b|with\b|if\b)(\S.*)")
CAPTURED = re.compile(r"(\s*[\w.,()\[\] ]+=\s*)[%!].*")
# IPython also takes its commonest magics without their `%`.
MAGIC = re.compile(r"(\s*)(?:[%!?]|[^#]*\?\s*$|(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|run)\s+\S)")


@dataclass(frozen=True)
class Cell:
    text: str
    is_python: bool = True


class Notebook:
    def __init__(self, cells: Iterable[Cell]) -> None:
        self.cells = tuple(cells)
        self._lines_before: list[int] = []
        lines: list[str] = []
        for cell in self.cells:
            code = _as_python(cell.text) if cell.is_python else ("",)
            self._lines_before.append(len(lines) + 1)
            lines += code
        self.script = "\n".join(lines) + "\n"

    def locate(self, span: Span) -> tuple[int, Span]:
        """The cell, counted from 1, that holds a span of the script, and the span within it."""
        cell = bisect_right(self._lines_before, span.line)
        return cell, span.moved(-self._lines_before[cell - 1])

    def script_line(self, cell: int, line: int) -> int:
        return self._lines_before[cell - 1] + line

    def reworded(self, reason: str, span: Span | None) -> str:
        """A reason that names the script's line of `span`, naming the cell's line instead."""
        if span is None:
            return reason
        cell, inside = self.locate(span)
        return reason.replace(f"line {span.line}", f"line {max(inside.line, 1)} of cell {cell}", 1)


def read_notebook(path: Path) -> Notebook:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"larger than the limit of {MAX_BYTES // 2**20} MB")
        content = json.loads(path.read_bytes())
        about = content.get("metadata", {})
        language = about.get("kernelspec", {}).get("language")
        language = language or about.get("language_info", {}).get("name") or "python"
        return Notebook(_cell(cell, language) for cell in content["cells"])
    except OSError as error:
        raise Unreadable((error.strerror or str(error)).lower()) from error
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"not a notebook: it is not valid JSON ({error})") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("not a notebook in format 4: it has no list of cells") from error


def _cell(cell: dict[str, Any], language: str) -> Cell:
    if (kind := cell.get("cell_type")) not in ("code", "markdown", "raw"):
        raise Unreadable(f"not a notebook in format 4: a cell is of type {kind!r}")
    language = cell.get("metadata", {}).get("vscode", {}).get("languageId", language)
    is_python = kind == "code" and language.lower().startswith("python")
    return Cell("".join(cell["source"]), is_python)


@lru_cache(maxsize=512)
def _as_python(text: str) -> tuple[str, ...]:
    """A heading line, then the cell's lines with IPython's own syntax masked."""
    lines = LINE_BREAK.split(text)
    if (magic := CELL_MAGIC.match(text)) and magic[1] not in WRAPS_PYTHON:
        return ("",) * (len(lines) + 1)
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "#"), "")
    lines.insert(0, "if True:" if first[:1].isspace() else "")  # IPython allows an indented cell
    # Only a line that Python rejects is masked: `% 2` may continue an expression.
    while (index := _rejected_line(lines)) is not None and (masked := _masked(lines[index])):
        continued = lines[index].endswith("\\")
        lines[index] = masked
        while continued and (index := index + 1) < len(lines):
            continued, lines[index] = lines[index].endswith("\\"), ""
    return tuple(lines)


def _rejected_line(lines: list[str]) -> int | None:
    try:
        parse("\n".join(lines))
    except Unreadable as error:
        return min(error.span.line, len(lines)) - 1 if error.span else None
    return None


def _masked(line: str) -> str | None:
    if timed := TIMED.fullmatch(line):
        return f"{timed[1]}{'0;'.ljust(len(timed[2]))}{timed[3]}"
    if captured := CAPTURED.fullmatch(line):
        return f"{captured[1]}__magic__"
    magic = MAGIC.match(line)
    return f"{magic[1]}pass" if magic else None
