"""Edits a list of arguments or imported names, keeping its comments and layout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from refute.edits.text import Editable
from refute.finding import Edit

# Between two items there is nothing but these, space and line continuations.
PUNCTUATION = re.compile(r"#[^\r\n]*|[(),]")


@dataclass(frozen=True)
class Item:
    """Offsets of an item with the parentheses around it, and of the comma after it."""

    start: int
    end: int
    comma: int | None


def items(text: str, extents: Sequence[tuple[int, int]], start: int, end: int) -> list[Item]:
    """The items of the list that fills `text[start:end]`, given their nodes' extents in order."""
    found = []
    limits = [first for first, _ in extents[1:]] + [end]
    for (first, last), limit in zip(extents, limits, strict=False):
        opening = punctuation(text, start, first, "(")
        closing = punctuation(text, last, limit, ")")
        commas = punctuation(text, last, limit, ",")
        item_end = closing[-1] + 1 if closing else last
        found.append(Item(min([first, *opening]), item_end, commas[0] if commas else None))
        start = item_end
    return found


def punctuation(text: str, start: int, end: int, mark: str) -> list[int]:
    return [found.start() for found in PUNCTUATION.finditer(text, start, end) if found[0] == mark]


def dropped(source: Editable, listed: list[Item], first: int, last: int) -> list[Edit]:
    """Removes the items from index `first` to `last`."""
    text = source.text
    for index in range(first, last):
        if "#" in text[listed[index].end : listed[index + 1].start]:
            return dropped(source, listed, first, index) + dropped(source, listed, index + 1, last)
    start, comma = listed[first].start, listed[last].comma
    end = listed[last].end if comma is None else comma + 1
    span = source.between(start, end)
    before = source.lines[span.line - 1][: span.column - 1]
    after = source.lines[span.end_line - 1][span.end_column - 1 :]
    if not before.strip() and not after.strip():
        start, end = source.offset(span.line), source.offset(span.end_line + 1)
    elif comma is None and first and "#" not in text[listed[first - 1].end : start]:
        start = listed[first - 1].end
    elif before.strip() and after.lstrip()[:1] in ("", "#", ")"):
        start -= len(before) - len(before.rstrip())
    else:
        end += len(after) - len(after.lstrip())
    return [source.replace(start, end, "")]


def added(source: Editable, previous: Item, texts: Sequence[str]) -> Edit:
    """Adds items after `previous`, each on its own line if that one is."""
    if previous.comma is not None:
        span = source.between(previous.start, previous.comma + 1)
        indent = source.indent(span.line)
        after = source.lines[span.end_line - 1][span.end_column - 1 :]
        if span.column == len(indent) + 1 and after.lstrip()[:1] in ("", "#"):
            return source.append(span.end_line, "".join(f"\n{indent}{text}," for text in texts))
    return source.insert(previous.end, "".join(f", {text}" for text in texts))
