"""Finds words that a library takes where it has rejected one: the control, and the suggestions."""

from __future__ import annotations

import difflib
import inspect
import re
from collections.abc import Callable
from typing import Any

from . import registries
from .outcomes import Outcome

WORD = re.compile(r"\w[\w.+-]*\w|\w")
QUOTED = re.compile(r"""['"`](\w[\w .+-]{0,38})['"`]""")
MOST_TRIED, MOST_PASSING, SHORTEST_START = 8, 3, 3
NEAR_ENOUGH = 0.6


def passing(
    attempt: Callable[[str], Outcome], text: str, rejection: Outcome, callee: Any, place: int | str
) -> tuple[list[str], list[str]]:
    """The nearest first; and those of them that are near enough to suggest."""
    stated = [*QUOTED.findall(rejection.message), *_documented(callee, place)]
    known = {*stated, *WORD.findall(rejection.message), *registries.words(rejection)} - {text}
    near = difflib.get_close_matches(text, sorted(known), MOST_PASSING + 1, NEAR_ENOUGH)
    # One may be short for the other, as `log` is.
    near += [each for each in stated if _starts_alike(each, text)]
    tried = [each for each in dict.fromkeys([*near, *stated]) if each != text and each != "x"]
    found: list[str] = []
    for word in tried[:MOST_TRIED]:
        if len(found) >= MOST_PASSING or (found and word not in near):
            break
        control = attempt(word)
        if control.error is None or (control.place != rejection.place and not control.names(word)):
            found.append(word)
    return found, [word for word in found if word in near]


def _starts_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) >= SHORTEST_START and long.startswith(short)


def keywords(
    attempt: Callable[[str], Outcome], name: str, rejection: Outcome, control: Outcome, callee: Any
) -> list[str]:
    """Keywords like `name` that the call takes."""
    fields = Outcome(lambda: dir(control.value)).value or []
    known = {*WORD.findall(rejection.message), *registries.words(rejection), *fields}
    known = {*known, *WORD.findall(getattr(callee, "__doc__", None) or "")} - {name}
    parted = [f"{word}_{name[len(word) :]}" for word in sorted(known) if name.startswith(word)]
    parted = [each for each in parted if "__" not in each]
    near = difflib.get_close_matches(name, sorted(known), MOST_TRIED, NEAR_ENOUGH)
    tried = [word for word in [*parted, *near] if word.isidentifier()]
    ended = ((word, attempt(word)) for word in tried)
    taken = [word for word, end in ended if end.place == control.place and not end.names(word)]
    return taken[:MOST_PASSING]


def _documented(callee: Any, place: int | str) -> list[str]:
    """The parameter's default, and what its annotation and its lines of the docstring quote."""
    signature = Outcome(lambda: inspect.signature(callee)).value
    parameters = dict(signature.parameters) if signature else {}
    parameters.pop("self", None)
    name = place if isinstance(place, str) else [*list(parameters)[place:], ""][0]
    lines = re.search(rf"^\W*(?:param )?{name}\b.*(?:\n.*){{0,8}}", callee.__doc__ or "", re.M)
    return QUOTED.findall(f"{parameters.get(name, '')} {lines[0] if lines and name else ''}")
