"""Drawn arguments, and the expressions that make them in the probed module.

Builtin values stand for themselves, so that a docstring's conditions can be tested on them here.
"""

import ast
import datetime
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any

from refute.probe.shapes import RECEIVER, Parameter, Signature

Arguments = dict[str, Any]
"""By parameter name. One that is left to its default is absent."""
SHORTEST_REPEAT = 9


@dataclass(frozen=True, order=True)
class Spelled:
    """A date, a Decimal or an Enum's member. `value` serves to compare it."""

    value: Any
    expression: str


@dataclass(frozen=True)
class Built:
    """The result of calling a class or function."""

    maker: str
    parameters: tuple[Parameter, ...] = field(compare=False, repr=False)
    arguments: Arguments = field(hash=False)


@dataclass(frozen=True)
class Prepared:
    """A receiver after some calls of its methods."""

    receiver: Any
    steps: tuple[Built, ...]


def moment(maker: str, value: datetime.date | datetime.time) -> Spelled:
    return Spelled(value, f"{maker}.fromisoformat({value.isoformat()!r})")


def datetimes(value: Any) -> list[datetime.datetime]:
    return [part for part in parts(value) if isinstance(part, datetime.datetime)]


def bare(value: Any) -> Any:
    return value.value if isinstance(value, Spelled) else value


def parts(value: Any) -> Iterator[Any]:
    """A value and all that is inside it."""
    yield bare(value)
    if isinstance(value, Prepared):
        value = [value.receiver, *value.steps]
    if isinstance(value, Built):
        value = list(value.arguments.values())
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from parts(item)


def magnitude(arguments: Arguments) -> float:
    """The largest number or length in them."""
    inside = [part for value in arguments.values() for part in parts(value)]
    numbers = [abs(float(part)) for part in inside if isinstance(part, Real | Decimal)]
    return max([0, *numbers, *(len(part) for part in inside if isinstance(part, Sized))])


def literal(expression: str) -> Any:
    """Its value, or the expression itself if it is not a literal."""
    try:
        return ast.literal_eval(expression)
    except ValueError:
        return expression


def defaults_of(parameters: Sequence[Parameter]) -> Arguments:
    return {each.name: each.default for each in parameters if each.default is not None}


class Speller:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature

    def value(self, value: Any) -> str:
        if isinstance(value, Spelled):
            return value.expression
        if isinstance(value, Built):
            return f"{value.maker}({self.arguments(value.parameters, value.arguments)})"
        if isinstance(value, Prepared):
            return f"[it := {', '.join(map(self.value, (value.receiver, *value.steps)))}][0]"
        if isinstance(value, dict):
            pairs = (f"{self.value(key)}: {self.value(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, set | frozenset):
            display = f"{{{', '.join(sorted(map(self.value, value)))}}}" if value else ""
            is_plain = display and isinstance(value, set)
            return display if is_plain else f"{self.helper(type(value).__name__)}({display})"
        if isinstance(value, str | bytes | list) and _is_repetitive(value):
            return f"{self.value(value[:1])} * {len(value)}"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.value, value))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        return repr(value)

    def helper(self, name: str) -> str:
        return self._signature.helpers[name]

    def arguments(self, parameters: Sequence[Parameter], given: Mapping[str, Any]) -> str:
        return ", ".join(text for _, text in self.each_argument(parameters, given))

    def each_argument(
        self, parameters: Sequence[Parameter], given: Mapping[str, Any]
    ) -> Iterator[tuple[str, str]]:
        """(parameter, text) in the order of the call: by position until one is left out."""
        in_order = True
        for parameter in parameters:
            name, passing = parameter.name, parameter.passing
            if passing == RECEIVER:
                continue
            if name not in given:
                in_order = False
            elif passing == "var_positional":
                yield from ((name, self.value(item)) for item in given[name] if in_order)
            elif in_order and passing != "keyword_only":
                yield name, self.argument(parameter, given[name])
            elif passing != "positional_only":
                yield name, f"{name}={self.argument(parameter, given[name])}"

    def argument(self, parameter: Parameter, value: Any) -> str:
        is_converted = isinstance(value, list | dict) and parameter.shape.kind != "any"
        converter = parameter.shape.maker if is_converted else ""
        return f"{converter}({self.value(value)})" if converter else self.value(value)

    def callee(self, function: str, given: Mapping[str, Any]) -> str:
        if RECEIVER not in given:
            return ".".join(filter(None, (function, self._signature.slot)))
        return f"{self.value(given[RECEIVER])}.{function.rpartition('.')[2]}"

    def call(self, function: str, given: Mapping[str, Any]) -> str:
        if self._signature.is_property:
            return self.callee(function, given)
        return (
            f"{self.callee(function, given)}({self.arguments(self._signature.parameters, given)})"
        )

    def with_imports(self, line: str) -> str:
        used = {node.id for node in ast.walk(ast.parse(line)) if isinstance(node, ast.Name)}
        needed = sorted(self._signature.imports[name] for name in used & {*self._signature.imports})
        return "; ".join([*needed, line])


def _is_repetitive(value: str | bytes | list[Any]) -> bool:
    # Repeating a mutable item would make one object of many.
    is_safe = len(value) >= SHORTEST_REPEAT and isinstance(value[0], str | int | float)
    return is_safe and all(item == value[0] for item in value)
