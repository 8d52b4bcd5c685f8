"""Changes a working call in one place, the way real input varies, and within its hints."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from refute.probe.shapes import RECEIVER, Parameter, Shape
from refute.probe.values import Arguments, Built, Spelled, moment

ANY = Shape("any")
JSON_VALUES: tuple[Any, ...] = ("a", 1, {}, [{}], ["a"], None)
ZONED_TIME = re.compile(r"(\d{4}-\d\d-\d\d[T ][\d:.]+)(?:Z|[+-]\d\d:\d\d)")
MOST_ITEMS = 2
"""Of a list, only so many items are varied."""


def variations(parameters: Sequence[Parameter], arguments: Arguments) -> Iterator[Arguments]:
    for parameter in parameters:
        name = parameter.name
        if name in arguments and parameter.passing != RECEIVER:
            yield from ({**arguments, name: v} for v in _varied(parameter.shape, arguments[name]))


def _varied(hinted: Shape, value: Any) -> Iterator[Any]:
    shape = _option_for(hinted, value)
    if shape is None:
        return
    if isinstance(value, Spelled):
        if isinstance(value.value, datetime.datetime) and value.value.tzinfo:
            yield moment(
                value.expression.partition(".fromiso")[0], value.value.replace(tzinfo=None)
            )
    elif isinstance(value, Built):
        fields = variations(shape.fields, value.arguments)
        yield from (replace(value, arguments=each) for each in fields)
    elif isinstance(value, dict):
        yield from _varied_dict(shape, value)
    elif isinstance(value, list | tuple | set | frozenset):
        yield from _varied_items(shape, value)
    else:
        yield from (each for each in _scalars(value) if shape is ANY or shape.admits(each))
    if shape is ANY:
        yield from (each for each in JSON_VALUES if type(each) is not type(value))


def _option_for(hinted: Shape, value: Any) -> Shape | None:
    """The part of a hint that a value comes under; None if that is not plain."""
    if "any" in hinted.kinds:
        return ANY
    if isinstance(value, Spelled):
        return hinted
    if isinstance(value, Built):
        return next((each for each in hinted.options if each.maker == value.maker), None)
    alike = {"fixed": "tuple", "record": "dict"}
    kinds = {type(value).__name__, "float" if type(value) is int else ""}
    return next((each for each in hinted.options if alike.get(each.kind, each.kind) in kinds), None)


def _scalars(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [type(value)(0), type(value)(1)]
    if isinstance(value, str):
        zoned = ZONED_TIME.fullmatch(value)
        other_json = ["[]", "{}"] * value.startswith('{"')
        return ["", " ", *(zoned.groups() if zoned else ()), *other_json]
    return [b""] if isinstance(value, bytes) else []


def _varied_dict(shape: Shape, value: dict[Any, Any]) -> Iterator[dict[Any, Any]]:
    fields = {each.name: each for each in shape.fields}
    if not fields and not shape.shortest:
        yield {}
    for key in value:
        if fields[key].optional if key in fields else len(value) > shape.shortest:
            yield {other: item for other, item in value.items() if other != key}
    for key, item in value.items():
        inner = fields[key].shape if key in fields else (shape.items or (ANY,))[-1]
        yield from ({**value, key: each} for each in _varied(inner, item))


def _varied_items(shape: Shape, value: Any) -> Iterator[Any]:
    make = type(value)
    items = sorted(value, key=repr) if isinstance(value, set | frozenset) else list(value)
    if shape.kind != "fixed" and not (shape is ANY and make is tuple):
        resized: list[list[Any]] = [[], items[:1], items[:-1], items + items[-1:], items[::-1]]
        yield from (make(each) for each in resized if shape.shortest <= len(each) <= shape.longest)
    if make in (list, tuple):
        shapes = shape.items if shape.kind == "fixed" else (shape.items or (ANY,)) * MOST_ITEMS
        for at, (inner, item) in enumerate(zip(shapes, items, strict=False)):
            yield from (make([*items[:at], v, *items[at + 1 :]]) for v in _varied(inner, item))


def with_key(hinted: Shape, value: Any, way: Sequence[Any]) -> Iterator[Any]:
    """`value` with each kind of JSON under a key that it lacks; `way` ends with that key."""
    step, *rest = way
    shape = _option_for(hinted, value)
    if shape is None or shape.kind == "record":
        return
    inner = (shape.items or (ANY,))[-1]
    if not rest:
        fitting = (each for each in JSON_VALUES if "any" in inner.kinds or inner.admits(each))
        yield from ({**value, step: each} for each in fitting)
        return
    for grown in with_key(inner, value[step], rest):
        is_dict = isinstance(value, dict)
        yield {**value, step: grown} if is_dict else [*value[:step], grown, *value[step + 1 :]]


def is_smaller(varied: Any, original: Any) -> bool:
    """Whether it has lost keys or items, and nothing else has changed."""
    if isinstance(varied, dict) and isinstance(original, dict):
        kept = all(
            k in original and (v == original[k] or is_smaller(v, original[k]))
            for k, v in varied.items()
        )
        return kept and varied != original
    if isinstance(varied, list) and isinstance(original, list):
        return is_smaller(dict(enumerate(varied)), dict(enumerate(original)))
    return False
