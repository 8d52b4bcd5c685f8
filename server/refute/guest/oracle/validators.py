"""Asks the standard library about an option's value, by functions that change nothing."""

from __future__ import annotations

import codecs
import contextlib
import encodings
import logging
import pkgutil

MODES = ["r", "w", "a", "x", "rb", "wb", "ab", "r+", "w+", "a+"]
ENCODINGS = [each.name.replace("_", "-") for each in pkgutil.iter_modules(encodings.__path__)]
LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]


def refusal(option: str, text: str) -> dict[str, object]:
    check, usual, ways_in = CHECKS[option]
    try:
        check(text)
    except (LookupError, ValueError) as error:
        errors = [cls.__name__ for cls in type(error).__mro__[:-1]]
        return {"errors": errors, "message": str(error), "usual": usual, "ways_in": ways_in}
    return {}


def _check_mode(mode: str) -> None:
    # The mode is checked first, and no file has the empty name.
    with contextlib.suppress(OSError), open("", mode):
        pass


CHECKS = {
    "encoding": (codecs.lookup, ENCODINGS, []),
    "mode": (_check_mode, MODES, []),
    "level": (lambda level: logging.NullHandler().setLevel(level), LEVELS, ["addLevelName"]),
}
