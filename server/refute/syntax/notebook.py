"""A Jupyter notebook as one script, in which every name keeps its line and column in its cell."""

import json
import keyword
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refute.finding import Span
from refute.project.secrets import stray_link
from refute.syntax.ipython import UNKNOWN, as_python
from refute.syntax.text import Unreadable, is_python

MAX_BYTES = 128 * 2**20
IMPORT = re.compile(r"(?:import|from)\s")
BINDS = re.compile(
    r"^[ \t]*([\w, ()\[\]*]+?)(?::[^=\n]+)?(?:[-+*/|&]|//)?=(?!=)"
    r"|\b(?:def|class|as)[ \t]+(\w+)|\bfor\b(.*?)\bin\b|\bimport\b[ \t]*(\([^)]*|.*)|(\w+) *:=",
    re.MULTILINE,
)
NAME = re.compile(r"[^\W\d]\w*")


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
            code = as_python(cell.text) if cell.is_python else ("",)
            self._lines_before.append(len(lines) + 1)
            lines += code
        self.script = "\n".join(lines) + "\n"

    def locate(self, span: Span) -> tuple[int, Span]:
        """The cell, counted from 1, that holds a span of the script, and the span within it."""
        cell = bisect_right(self._lines_before, span.line)
        return cell, span.moved(-self._lines_before[cell - 1])

    def script_line(self, cell: int, line: int) -> int:
        return self._lines_before[cell - 1] + line

    def code_of(self, cell: int) -> range:
        """The indices of its lines in the script, from the heading that precedes them."""
        ends = [*self._lines_before[1:], self.script.count("\n") + 1]
        return range(self._lines_before[cell - 1] - 1, ends[cell - 1] - 1)

    def script_of(self, cell: int) -> str:
        """The script with all other cells blank."""
        lines = self.code_of(cell)
        return "\n" * lines.start + "\n".join(self.script.split("\n")[lines.start : lines.stop])

    def script_without(self, cells: Iterable[int]) -> str:
        """For cells that do not parse: their imports stay, and their other names are unknown."""
        script = self.script.split("\n")
        for lines in map(self.code_of, cells):
            code = script[lines.start : lines.stop]
            kept = [line if IMPORT.match(line) and is_python(line) else "" for line in code]
            rest = "\n".join(line for line in code if line not in kept)
            targets = " ".join("".join(found) for found in BINDS.findall(rest))
            names = [name for name in NAME.findall(targets) if not keyword.iskeyword(name)]
            kept[0] = " = ".join([*dict.fromkeys(names), UNKNOWN]) if names else ""
            script[lines.start : lines.stop] = kept
        return "\n".join(script)


def read_notebook(path: Path) -> Notebook:
    if reason := stray_link(path):
        raise Unreadable(reason)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"larger than the limit of {MAX_BYTES // 2**20} MB")
        content = json.loads(path.read_bytes())
        about = content.get("metadata") or {}
        kernel, info = about.get("kernelspec") or {}, about.get("language_info") or {}
        language = kernel.get("language") or info.get("name") or "python"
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
