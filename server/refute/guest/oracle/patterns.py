"""Whether this interpreter compiles a regular expression."""

from __future__ import annotations

import re


def refusal(pattern: str, flags: int) -> dict[str, object]:
    try:
        re.compile(pattern, flags)
    except re.error as error:
        return {"message": error.msg, "position": error.pos}
    return {}
