"""Colour and wording that every terminal renderer shares. Users' text stays text."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# What GitHub Actions, Azure Pipelines and TeamCity take for a command in a job's output.
LOG_COMMAND = re.compile(r"(?m)^[^\S\n]*:(?=:)|#(?=#(?:vso|teamcity)?\[)")


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would obey or hide spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def legible(text: str) -> str:
    """`text` for a page: as `printable`, but tabs stay."""
    return "\t".join(map(printable, text.split("\t")))


def without_log_commands(output: str) -> str:
    """The escape is JSON's, so JSON keeps its meaning."""
    return LOG_COMMAND.sub(lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", output)


def complaint(message: object) -> str:
    """A message for standard error, which may quote the user's files over several lines."""
    return without_log_commands("\n".join(map(legible, f"refute: {message}".split("\n"))))


def shown(path: Path) -> str:
    """A path as the user would type it: relative if it lies below the working folder."""
    absolute, here = os.path.abspath(path), os.path.join(os.getcwd(), "")
    is_below = os.path.normcase(os.path.join(absolute, "")).startswith(os.path.normcase(here))
    return ((absolute[len(here) :] or os.curdir) if is_below else absolute).replace(os.sep, "/")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], limit: int) -> str:
    """The first few items, and how many were left out."""
    if len(items) <= limit + 1:
        return ", ".join(items)
    return f"{', '.join(items[:limit])} and {len(items) - limit:,} more"


@dataclass(frozen=True)
class Style:
    """Paints one line's worth of text. Each method makes it `printable`, so do not nest them."""

    colour: bool = False

    def bold(self, text: str) -> str:
        return self._paint("1", text)

    def dim(self, text: str) -> str:
        return self._paint("2", text)

    def bad(self, text: str) -> str:
        return self._paint("1;31", text)

    def good(self, text: str) -> str:
        return self._paint("1;32", text)

    def unsure(self, text: str) -> str:
        return self._paint("1;33", text)

    def accent(self, text: str) -> str:
        return self._paint("36", text)

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{printable(text)}\x1b[0m" if self.colour and text else printable(text)
