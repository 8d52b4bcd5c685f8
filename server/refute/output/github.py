"""GitHub Actions annotations."""

from pathlib import Path

from refute.finding import Span
from refute.output.style import legible

SHOWN_PER_LEVEL = 10
"""GitHub drops the annotations of a level beyond this many in one step."""
MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(
    level: str, title: str, message: str, file: str = "", span: Span | None = None
) -> str:
    """One workflow command. `level` is `error`, `warning` or `notice`."""
    properties: dict[str, object] = {"file": file} if file else {}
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
    """An absolute path as GitHub knows it: from the checkout's root, wherever refute was run."""
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
