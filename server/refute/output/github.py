"""GitHub Actions annotations."""

from collections.abc import Sequence
from pathlib import Path

from refute.finding import Span
from refute.output.rows import Row
from refute.output.style import legible

SHOWN_PER_LEVEL = 10
"""GitHub drops the annotations of a level beyond this many in one step."""
MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(rows: Sequence[Row], conclusion: str) -> str:
    """Findings come first, since only the first few annotations are shown."""
    ordered = sorted(rows, key=lambda row: (not row.fails, row.is_gap))
    errors = sum(row.fails for row in rows)
    if hidden := sum(max(number - SHOWN_PER_LEVEL, 0) for number in (errors, len(rows) - errors)):
        conclusion += f" GitHub shows {SHOWN_PER_LEVEL} of a level; {hidden:,} more are in the log."
    return "\n".join([*map(_annotation, ordered), _command("notice", "refute", conclusion)])


def _annotation(row: Row) -> str:
    # The log shows only the message, so the message repeats the place.
    message = f"{row.place}: {row.label} {row.in_full or row.text}"
    level, span = "error" if row.fails else "warning", None if row.cell else row.span
    return _command(level, f"refute {row.label}", message, repository_path(row.path), span)


def _command(level: str, title: str, message: str, file: str = "", span: Span | None = None) -> str:
    properties: dict[str, object] = {"file": file} if file not in ("", ".") else {}
    if span:
        properties |= {"line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:
            properties |= {"col": span.column, "endColumn": span.end_column}
    properties["title"] = title
    listed = ",".join(
        f"{k}={_text(str(v)).translate(PROPERTY_ESCAPES)}" for k, v in properties.items()
    )
    return f"::{level} {listed}::{_text(message).translate(MESSAGE_ESCAPES)}"


def _text(text: str) -> str:
    return "\n".join(map(legible, text.split("\n")))


def repository_path(path: Path) -> str:
    """A path as GitHub knows it: from the checkout's root, wherever refute was run."""
    here, path = Path.cwd(), path.absolute()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
