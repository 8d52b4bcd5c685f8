"""Builds the object that a recipe describes. `semantic/trials/recipes.py` lists the steps."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from ..objects import follow
from .outcomes import Outcome

Recipe = list[Any]
CONTAINERS = {"list": list, "tuple": tuple, "set": set}
NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
# Each stands for every unknown value of one attempt.
STAND_INS = (
    lambda: "x",
    lambda: 1,
    lambda: [1, 2],
    lambda: False,
    dict,
    lambda: "<x/>",
    lambda: [[1.0, 2.0], [3.0, 5.0]],
    lambda: lambda *arguments, **keywords: None,
)


class Builder:
    def __init__(self, stand_in: Any) -> None:
        self._stand_in = stand_in
        self._made: dict[int, Any] = {}
        self.has_guessed = False
        self.got_default = False
        """Some call handed back plain data that it was given, as `get(key, default)` does."""

    def build(self, recipe: Recipe) -> Any:
        step, *parts = recipe
        if step == "literal":
            return parts[0]
        if step == "bytes":
            return parts[0].encode("latin-1")
        if step in CONTAINERS:
            return CONTAINERS[step](map(self.build, parts))
        if step == "dict":
            return {self.build(key): self.build(value) for key, value in parts}
        if step == "at":
            return follow(parts)
        if step == "any":
            self.has_guessed = True
            return self._stand_in()
        if step == "sample":
            return _sample_maker(follow(parts))()
        if step == "after":
            return self.build(self._last(recipe))
        if step == "made":
            return self._made[parts[0]]
        if step == "assign":
            return self._assign(*parts)
        if step == "operate":
            return _operate(parts[0], list(map(self.build, parts[1:])))
        if step == "call":
            return self._result(*self.call(recipe))
        subject = self.build(parts[0])
        if step == "get":
            return getattr(subject, parts[1])
        if step == "item":
            return subject[self.build(parts[1])]
        if step == "enter":
            return subject.__enter__()
        return list(subject)[parts[1]]

    def call(self, recipe: Recipe) -> tuple[Any, list[Any], dict[str, Any]]:
        """The callee and its arguments."""
        _, callee, positional, keywords = self._last(recipe)
        named = {name: self._argument(each) for name, each in keywords}
        return self.build(callee), list(map(self._argument, positional)), named

    def _result(self, callee: Any, positional: list[Any], keywords: dict[str, Any]) -> Any:
        made = callee(*positional, **keywords)
        if made is not None and type(made).__module__ == "builtins":
            self.got_default |= any(made is each for each in (*positional, *keywords.values()))
        return made

    def _last(self, recipe: Recipe) -> Any:
        """Does what comes before the recipe's last step."""
        if recipe[0] != "after":
            return recipe
        for key, each in recipe[1]:
            self._made[key] = self.build(each)
        return recipe[2]

    def _assign(self, place: Recipe, value: Recipe) -> None:
        if place[0] == "get":
            setattr(self.build(place[1]), place[2], self.build(value))
        else:
            self.build(place[1])[self.build(place[2])] = self.build(value)

    def _argument(self, recipe: Recipe) -> Any:
        """A stand-in takes the place of a sample that cannot be made."""
        if recipe[0] != "sample":
            return self.build(recipe)
        try:
            return self.build(recipe)
        except Exception:
            return self.build(["any"])


def _operate(method: str, operands: list[Any]) -> Any:
    made = getattr(operator, f"__{method}__")(*operands)
    if isinstance(made, (str, bytes)):
        raise TypeError  # harmless texts may add up to code or a path
    return made


def builders() -> Iterator[Builder]:
    """One for each stand-in, or just one if that needed none."""
    for stand_in in STAND_INS:
        yield (builder := Builder(stand_in))
        if not builder.has_guessed:
            return


@cache
def _sample_maker(cls: Any) -> Callable[[], Any]:
    """A way to make some instance of the class."""
    if Outcome(cls).error is None:
        return partial(cls)
    signature = Outcome(partial(inspect.signature, cls)).value
    parameters = signature.parameters.values() if signature else ()
    needed = [each.name for each in parameters if each.default is each.empty and each.kind in NAMED]

    def make(stand_in: Any) -> Any:
        return cls(**{name: stand_in() for name in needed})

    makers = [partial(make, stand_in) for stand_in in STAND_INS if needed]
    return next((each for each in makers if not Outcome(each).error), partial(cls.__new__, cls))


def texts_of(recipe: Any) -> list[str]:
    """The strings that the program writes in it."""
    if not isinstance(recipe, list):
        return []
    if recipe[:1] == ["literal"]:
        return [each for each in recipe[1:2] if isinstance(each, str)]
    return [text for part in recipe for text in texts_of(part)]


def modules_of(recipe: Any) -> list[str]:
    """Those that it starts from."""
    if not isinstance(recipe, list) or recipe[:1] == ["literal"]:
        return []
    if recipe[:1] in (["at"], ["sample"]) and isinstance(recipe[1], str):
        return [recipe[1]]
    return [module for part in recipe for module in modules_of(part)]
