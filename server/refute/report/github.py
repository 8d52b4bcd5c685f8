"""GitHub Actions annotations."""

from refute.finding import Span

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
    listed = ",".join(f"{k}={str(v).translate(PROPERTY_ESCAPES)}" for k, v in properties.items())
    return f"::{level} {listed}::{message.translate(MESSAGE_ESCAPES)}"
