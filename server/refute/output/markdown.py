"""Puts users' text into Markdown so that it stays text."""

import re

from refute.output.style import printable

CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
MARKUP = re.compile(r"[\\`*_\[\]<>|&~#!@$]")


def code(text: str) -> str:
    text = printable(text)
    ticks = _fence(text, 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def block(text: str, language: str = "text") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def plain(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", printable(text))


def sentence(text: str) -> str:
    """One of refute's sentences: its `code spans` are kept, and all else is plain."""
    parts = CODE_SPAN.split(text)
    return "".join(code(part) if index % 2 else plain(part) for index, part in enumerate(parts))


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
