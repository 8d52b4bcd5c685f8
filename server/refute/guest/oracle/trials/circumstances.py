"""What may make the real program's call end otherwise than a trial's."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from . import registries
from .outcomes import NONSENSE, Outcome, is_own
from .recipes import Builder, Recipe, texts_of

MOST_CHOICES = 12
CONSTANTS = (str, bytes, int, float, tuple, frozenset)


def reads_input(outcome: Outcome, recipe: Recipe, word: str = "") -> bool:
    """Whether it looked for a variable or a file that the program names.

    A file that is named by the rejected `word` is sought in the project instead.
    """
    files = [each for each in outcome.files if not each.startswith((sys.prefix, sys.base_prefix))]
    return any(
        re.search(rf"(?i)(?<![^\W_]){re.escape(text)}(?![^\W_])", sought)
        for text in filter(None, texts_of(recipe))
        for sought in outcome.variables + files * (text != word)
    )


def is_made_anew(recipe: Recipe, builder: Builder) -> bool:
    """Unlike an object that the library keeps for all, or a default that it hands back."""
    first, second = (Outcome(partial(builder.build, recipe)) for _ in range(2))
    if first.value is second.value and not isinstance(first.value, CONSTANTS):
        return False
    return not builder.got_default and not reads_input(first, recipe)


def is_of_one_object(rejection: Outcome, frames: registries.Frames, options: list[str]) -> bool:
    """Whether the options are what one object holds, as the columns of a table are."""
    is_held = not set(registries.words(rejection)).isdisjoint(options)
    return is_held and registries.fixed_words(frames).isdisjoint(options)


def may_select(attempt: Callable[[Builder, str], Outcome], word: str) -> bool:
    """Whether an argument that is not known may choose other code, which takes the word."""
    compared: list[object] = []
    attempt(Builder(partial(_spy, compared)), word)
    choices = dict.fromkeys(each for each in compared if type(each) is str)
    for choice in islice(choices, MOST_CHOICES):
        chosen = partial(attempt, Builder(partial(str, choice)))
        ended = chosen(word)
        if ended.error is None or (not ended.rejects(word) and chosen(NONSENSE).names(NONSENSE)):
            return True
    return False


def _spy(compared: list[object]) -> str:
    """A text that notes what it is compared with, and the tables in which it may be looked up."""

    class Spy(str):
        def __eq__(self, other: object) -> bool:
            compared.append(other)
            return super().__eq__(other)

        def __ne__(self, other: object) -> bool:
            return not self == other

        def __hash__(self) -> int:
            if not is_own(frame := sys._getframe(1)):
                compared.extend(registries.words_at(frame))
            return super().__hash__()

        def startswith(self, part: Any, *_: Any) -> bool:
            compared.extend(part if isinstance(part, tuple) else [part])
            return False

        def lower(self) -> Any:
            return self

        endswith = __contains__ = startswith
        upper = casefold = lower

    return Spy("x")
