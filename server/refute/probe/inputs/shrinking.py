"""Simpler versions of drawn arguments.

Hypothesis cuts a failing input down to its structure, but stalls on tables that repeat their rows,
and cannot reach a number that they lack. These steps take each number and text the rest of the way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from refute.probe.conditions import Condition, all_hold
from refute.probe.reading.preconditions import class_domain
from refute.probe.shapes import Parameter, Shape
from refute.probe.values import Arguments, Built, defaults_of

SMALLEST = (0, 1, -1, 2, -2, 3, -3)


def simpler_arguments(
    parameters: Sequence[Parameter], conditions: Sequence[Condition], arguments: Arguments
) -> Iterator[Arguments]:
    """Each differs in one place, and still fits the hints and the conditions."""
    defaults = defaults_of(parameters)
    for parameter in parameters:
        name = parameter.name
        if name not in arguments or parameter.is_observed:
            continue
        omitted = [{key: v for key, v in arguments.items() if key != name}] * parameter.optional
        changed = ({**arguments, name: v} for v in _simpler(parameter.shape, arguments[name]))
        for each in (*omitted, *changed):
            if all_hold(conditions, {**defaults, **each}):
                yield each


def _simpler(shape: Shape, value: Any) -> Iterator[Any]:
    # Of two options of one type, there is no telling which was drawn.
    options = [option for option in shape.options if _is_drawn_from(option, value)]
    if len(options) != 1:
        return
    shape = options[0]
    if isinstance(value, int | float):
        yield from filter(shape.admits, _nearer_zero(value))
    elif isinstance(value, Built):
        fields = simpler_arguments(shape.fields, class_domain(shape).conditions, value.arguments)
        yield from (replace(value, arguments=each) for each in fields)
    elif shape.kind == "record":
        yield from simpler_arguments(shape.fields, class_domain(shape).conditions, value)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from ({**value, key: each} for each in _simpler(shape.items[1], item))
    else:
        if shape.kind != "fixed" and len(value) > shape.shortest:
            yield from (value[:at] + value[at + 1 :] for at in range(len(value)))
        for at, item in enumerate(value if shape.items else ()):
            for each in _simpler(shape.items[at if shape.kind == "fixed" else 0], item):
                yield type(value)([*value[:at], each, *value[at + 1 :]])


def _is_drawn_from(shape: Shape, value: Any) -> bool:
    if isinstance(value, Built):
        return shape.maker == value.maker
    kind = {"fixed": "tuple", "record": "dict"}.get(shape.kind, shape.kind)
    return (
        type(value) in (int, float, str, bytes, list, tuple, dict) and kind == type(value).__name__
    )


def _nearer_zero(number: float) -> list[float]:
    """The smallest numbers, and then ever shorter steps from `number`, as in a binary search."""
    whole = int(number)
    steps = (whole - int(whole / 2**halvings) for halvings in range(1, whole.bit_length() + 1))
    nearer = dict.fromkeys([*SMALLEST, abs(whole), *steps, whole])
    return [type(number)(each) for each in nearer if _rank(each) < _rank(number)]


def _rank(number: float) -> tuple[bool, float, bool]:
    return number % 1 != 0, abs(number), number < 0
