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
MOST_TRIED, MOST_PASSING, SHORTEST_START = 8, 3, 2
NEAR_ENOUGH, A_SLIP = 0.6, 0.8


def passing(
    attempt: Callable[[str], Outcome], text: str, rejection: Outcome, callee: Any, place: int | str
) -> tuple[list[str], list[str]]:
    """The nearest first; and those of them that are near enough to suggest."""
    stated = [*QUOTED.findall(rejection.message), *_documented(callee, place)]
    in_tables = list(dict.fromkeys(registries.words(rejection)))
    known = {*stated, *WORD.findall(rejection.message), *in_tables} - {text}
    near = difflib.get_close_matches(text, sorted(known), MOST_PASSING + 1, NEAR_ENOUGH)
    slips = difflib.get_close_matches(text, near, MOST_PASSING, A_SLIP)
    short = [each for each in sorted(known, key=lambda e: (len(e), e)) if _shortens(each, text)]
    near = [*slips, *short[:MOST_PASSING], *near]
    tried = [each for each in dict.fromkeys([*near, *stated]) if each != text and each != "x"]
    # With no near word, and none in the error, any of the library's own serves as the control.
    others = [each for each in in_tables if each != text and each not in tried[:MOST_TRIED]]
    found: list[str] = []
    for word in [*tried[:MOST_TRIED], *others[:MOST_PASSING]]:
        if len(found) >= MOST_PASSING or (found and word not in near):
            break
        control = attempt(word)
        if control.error is None or (control.place != rejection.place and not control.names(word)):
            found.append(word)
    return found, [word for word in found if word in near]


def _shortens(one: str, other: str) -> bool:
    """Whether one is short for the other: its start, or its first and last letter."""
    short, long = sorted((one, other), key=len)
    return len(short) >= SHORTEST_START and (long.startswith(short) or short == long[0] + long[-1])


def keywords(
    attempt: Callable[[str], Outcome], name: str, rejection: Outcome, control: Outcome, callee: Any
) -> list[str]:
    """Keywords like `name` that the call takes."""
    fields = Outcome(lambda: dir(control.value)).value or []
    known = {*WORD.findall(rejection.message), *registries.words(rejection), *fields}
    known = {*known, *WORD.findall(getattr(callee, "__doc__", None) or ""), *_parameters(callee)}
    known -= {name}
    parted = [f"{word}_{name[len(word) :]}" for word in sorted(known) if name.startswith(word)]
    # It may belong to a part of the object, or have a word too many or too few.
    parts = {each: _fields(control.value, each) for each in fields if each[0] != "_"}
    largest = sorted(parts, key=lambda each: -len(parts[each]))
    parted += [f"{each}_{name}" for each in largest if name in parts[each]]
    head, _, rest = name.partition("_")
    parted += [f"{w}_{rest}" for w in sorted(known) if rest and w[2:] and head.endswith(w)]
    parted += [word for word in sorted(known) if word == head or word.endswith(f"_{name}")]
    parted = [each for each in parted if "__" not in each and each != name][:MOST_TRIED]
    near = difflib.get_close_matches(name, sorted(known), MOST_TRIED, NEAR_ENOUGH)
    tried = [word for word in dict.fromkeys([*parted, *near]) if word.isidentifier()]
    ended = ((word, attempt(word)) for word in tried)
    taken = [word for word, end in ended if end.place == control.place and not end.names(word)]
    return taken[:MOST_PASSING]


def _fields(owner: Any, part: str) -> list[str]:
    return Outcome(lambda: dir(getattr(owner, part))).value or []


def _parameters(callee: Any) -> dict[str, inspect.Parameter]:
    stated = Outcome(lambda: inspect.signature(callee).parameters).value or {}
    return {name: each for name, each in stated.items() if name != "self"}


def _documented(callee: Any, place: int | str) -> list[str]:
    """The parameter's default, and what its annotation and its lines of the docstring quote."""
    parameters = _parameters(callee)
    name = place if isinstance(place, str) else [*list(parameters)[place:], ""][0]
    lines = re.search(rf"^\W*(?:param )?{name}\b.*(?:\n.*){{0,8}}", callee.__doc__ or "", re.M)
    return QUOTED.findall(f"{parameters.get(name, '')} {lines[0] if lines and name else ''}")
