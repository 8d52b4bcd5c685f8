"""A source line for the terminal, with one span underlined."""

from collections.abc import Sequence

from refute.finding import Span
from refute.output.style import Style, printable

CONTEXT = 60
"""The characters kept on either side of the span, so that a minified line stays readable."""


def excerpt(lines: Sequence[str], span: Span, style: Style) -> list[str]:
    if not 0 < span.line <= len(lines):
        return []
    text = lines[span.line - 1].rstrip()
    start = min(span.column - 1, len(text))
    end = span.end_column - 1 if span.end_line == span.line else len(text)
    end = min(end, start + 2 * CONTEXT)
    before, name, after = text[:start].lstrip(), text[start:end], text[end:]
    if len(before) > CONTEXT:
        before = "..." + before[-CONTEXT:]
    if len(after) > CONTEXT:
        after = after[:CONTEXT] + "..."
    before, name, after = (printable(p.replace("\t", "    ")) for p in (before, name, after))
    number = f"{span.line:>4}"
    underline = " " * width(before) + style.bad("^" * max(width(name), 1))
    return [
        f"{style.dim(number + ' |')} {before}{style.bad(name)}{after}",
        f"{style.dim(' ' * len(number) + ' |')} {underline}",
    ]


def width(text: str) -> int:
    """The terminal cells that `text` fills."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
