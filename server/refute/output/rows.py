"""`--format concise` and `--format github` for the probe and the suite: one line for each place."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from refute.finding import Span
from refute.output.github import annotation, repository_path
from refute.output.style import printable, shown

FORMATS = ("concise", "github")


class Row(NamedTuple):
    path: Path
    span: Span | None
    label: str
    text: str
    fails: bool


def render(rows: Iterable[Row], summary: str, format: str | None, quiet: bool) -> str:
    """What fails the run comes first, since GitHub shows only so many."""
    kept = sorted((row for row in rows if row.fails or not quiet), key=lambda row: not row.fails)
    lines = map(_annotation if format == "github" else _line, kept)
    return "\n".join(lines if quiet else [*lines, printable(summary)])


def _line(row: Row) -> str:
    place = f":{row.span.line}:{row.span.column}" if row.span else ""
    return printable(f"{shown(row.path)}{place}: {row.label} {row.text}")


def _annotation(row: Row) -> str:
    level, file = "error" if row.fails else "warning", repository_path(row.path.absolute())
    return annotation(level, f"refute {row.label}", row.text, file, row.span)
