"""Asks the standard library about an option's value, by functions that change nothing."""

from __future__ import annotations

import codecs
import contextlib
import encodings.aliases
import logging

MODES = ["r", "w", "a", "x", "rb", "wb", "ab", "r+", "w+", "a+"]
LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]


def refusal(option: str, text: str) -> dict[str, object]:
    check, usual = CHECKS[option]
    try:
        check(text)
    except (LookupError, ValueError) as error:
        errors = [cls.__name__ for cls in type(error).__mro__[:-1]]
        return {"errors": errors, "message": str(error), "usual": usual}
    return {}


def _check_mode(mode: str) -> None:
    # The mode is checked first, and no file has the empty name.
    with contextlib.suppress(OSError), open("", mode):
        pass


CHECKS = {
    "encoding": (codecs.lookup, ["utf-8", "latin-1", *sorted(encodings.aliases.aliases.values())]),
    "mode": (_check_mode, MODES),
    "level": (lambda level: logging.NullHandler().setLevel(level), LEVELS),
}
