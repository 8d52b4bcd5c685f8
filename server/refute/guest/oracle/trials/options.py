"""Finds words that a library takes where it has rejected one: the control, and the suggestions."""

from __future__ import annotations

import difflib
import inspect
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .outcomes import Outcome, is_own

WORD = re.compile(r"\w[\w.+-]*\w|\w")
QUOTED = re.compile(r"""['"`](\w[\w .+-]{0,38})['"`]""")
MOST_TRIED, MOST_PASSING, LARGEST_TABLE = 8, 3, 5000
NEAR_ENOUGH = 0.6


def passing(
    attempt: Callable[[str], Outcome], text: str, rejection: Outcome, callee: Any, place: int | str
) -> tuple[list[str], list[str]]:
    """The nearest first; and those of them that are near enough to suggest."""
    stated = [*QUOTED.findall(rejection.message), *_documented(callee, place)]
    known = {*stated, *WORD.findall(rejection.message), *_in_tables(rejection)} - {text}
    near = difflib.get_close_matches(text, sorted(known), MOST_PASSING + 1, NEAR_ENOUGH)
    tried = [each for each in dict.fromkeys([*near, *stated]) if each != text and each != "x"]
    found: list[str] = []
    for word in tried[:MOST_TRIED]:
        if len(found) >= MOST_PASSING or (found and word not in near):
            break
        control = attempt(word)
        if control.error is None or (control.place != rejection.place and not control.names(word)):
            found.append(word)
    return found, [word for word in found if word in near]


def keywords(
    attempt: Callable[[str], Outcome], name: str, rejection: Outcome, control: Outcome
) -> list[str]:
    """Keywords like `name` that the call takes."""
    fields = Outcome(lambda: dir(control.value)).value or []
    known = {*WORD.findall(rejection.message), *_in_tables(rejection), *fields} - {name}
    parted = [f"{word}_{name[len(word) :]}" for word in sorted(known) if name.startswith(word)]
    parted = [each for each in parted if "__" not in each]
    near = difflib.get_close_matches(name, sorted(known), MOST_TRIED, NEAR_ENOUGH)
    tried = [word for word in [*parted, *near] if word.isidentifier()]
    return [word for word in tried if attempt(word).place == control.place][:MOST_PASSING]


def _documented(callee: Any, place: int | str) -> list[str]:
    """The parameter's default, and what its annotation and its lines of the docstring quote."""
    signature = Outcome(lambda: inspect.signature(callee)).value
    parameters = dict(signature.parameters) if signature else {}
    parameters.pop("self", None)
    name = place if isinstance(place, str) else [*list(parameters)[place:], ""][0]
    lines = re.search(rf"^\W*(?:param )?{name}\b.*(?:\n.*){{0,8}}", callee.__doc__ or "", re.M)
    return QUOTED.findall(f"{parameters.get(name, '')} {lines[0] if lines and name else ''}")


def _in_tables(rejection: Outcome) -> Iterator[str]:
    """The keys of the tables that the code on the way to the error has at hand."""
    error = rejection.error
    for frame, _ in traceback.walk_tb(error.__traceback__ if error else None):
        if is_own(frame):
            continue
        values: list[Any] = [
            *frame.f_locals.values(),
            *map(frame.f_globals.get, frame.f_code.co_names),
        ]
        values += getattr(frame.f_locals.get("self"), "__dict__", {}).values()
        for table in values:
            is_table = issubclass(type(table), (Mapping, list, tuple, set, frozenset))
            if is_table and len(table) <= LARGEST_TABLE:
                yield from (each for each in table if type(each) is str)
