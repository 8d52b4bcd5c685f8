"""Turns the recipes of a project's own calls into arguments, and reads types off them."""

import ast
import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from refute.probe.inputs.recording import Recipes
from refute.probe.shapes import Parameter, Shape, Signature
from refute.probe.values import Arguments, Built, Spelled, moment

CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
UNKNOWN = Shape("unknown")
GUESSED = frozenset({"any", "mock"})


class Usage(NamedTuple):
    """How the project calls a function."""

    calls: Sequence[Recipes] = ()
    settled: Mapping[str, Any] = {}
    """Each parameter that its callers only ever give constants, with one; `...` is the default."""


def classes_in(recipe: Any) -> Iterator[tuple[str, ...]]:
    """The module, qualified name and file of each class that a recipe needs."""
    if isinstance(recipe, dict):
        if isinstance(address := recipe.get("class"), list):
            yield tuple(address)
        recipe = list(recipe.values())
    for part in recipe if isinstance(recipe, list) else ():
        yield from classes_in(part)


def known_calls(calls: Sequence[Recipes], signature: Signature) -> list[Arguments]:
    """A call may lack arguments: those of which it is not known what was passed."""
    found: list[Arguments] = []
    for recipes in calls:
        arguments = {}
        for parameter in signature.parameters:
            try:
                value = _value(recipes[parameter.name], signature.spellings)
            except (KeyError, TypeError):  # an unknown class, or an object as a key
                continue
            if parameter.passing == "var_positional":
                value = list(value)
            is_default = parameter.optional and repr(value) == parameter.shown_default
            if not is_default and parameter.passing != "var_keyword":
                arguments[parameter.name] = value
        if arguments not in found:
            found.append(arguments)
    return found


def _value(recipe: Recipes, spellings: dict[str, str]) -> Any:
    if "literal" in recipe:
        return ast.literal_eval(recipe["literal"])
    if "code" in recipe:
        return Spelled(None, recipe["code"])
    if "container" in recipe:
        return CONTAINERS[recipe["container"]](_value(item, spellings) for item in recipe["items"])
    module, name, _ = recipe["class"]
    maker = spellings[f"{module}:{name}"]
    if "moment" in recipe:
        return moment(maker, getattr(datetime, name).fromisoformat(recipe["moment"]))
    if "rest" in recipe:
        return Spelled(None, maker + recipe["rest"])
    arguments = {key: _value(each, spellings) for key, each in recipe["arguments"].items()}
    return Built(maker, tuple(Parameter(key, UNKNOWN) for key in arguments), arguments)


def with_observed_types(signature: Signature, calls: Sequence[Arguments]) -> Signature:
    """Where a hint gives nothing to draw from, the type of what the project passes stands in."""

    def observed(parameter: Parameter) -> Parameter:
        passed = [call[parameter.name] for call in calls if parameter.name in call]
        if not passed or not (parameter.shape.obstacle or parameter.shape.kinds & GUESSED):
            return parameter
        options = tuple(dict.fromkeys(map(_shape, passed)))
        shape = options[0] if len(options) == 1 else Shape("union", options)
        return replace(parameter, shape=shape, is_observed=True)

    return replace(signature, parameters=tuple(map(observed, signature.parameters)))


def _shape(value: Any) -> Shape:
    kind = type(value).__name__
    if isinstance(value, dict):
        return Shape(kind, (Shape("str"), Shape("any")))
    if isinstance(value, tuple):
        return Shape("fixed", tuple(map(_shape, value)))
    if isinstance(value, list | set | frozenset):
        items = tuple(dict.fromkeys(map(_shape, value))) or (Shape("any"),)
        return Shape(kind, (items[0] if len(items) == 1 else Shape("union", items),))
    if isinstance(value, Spelled | Built):
        return Shape("object")
    return Shape("none" if value is None else kind)
