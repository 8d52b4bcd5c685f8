"""What the object-relational mappers share: a model's constructor takes its attributes."""

from __future__ import annotations

from collections.abc import Callable

from refute.finding import Kind
from refute.semantic import (
    HELD,
    Answer,
    Arguments,
    ClassObject,
    Model,
    Openness,
    Refusal,
    Value,
)


def constructor_refusal(
    model: Model, callee: Value, arguments: Arguments, is_implied: Callable[[str], bool]
) -> Answer | None:
    if type(callee) is not ClassObject or callee.cls.package or not callee.exact:
        return None
    own = model.own_classes(callee.cls)
    if model.class_openness(callee.cls) is Openness.OPEN or any(c.final("__init__") for c in own):
        return None
    fields = [name for cls in own for name in cls.names]
    for name in arguments.keywords:
        if name in fields or model.holder(callee.cls, name) or is_implied(name):
            continue
        # The other side of a relation is named in a string.
        if model.is_quoted(name) or model.is_assigned(callee, name):
            return None
        problem = f"has no field `{name}` to take as a keyword"
        return Refusal(Kind.KWARG, problem, name, accepted=fields, callee=callee.cls.name)
    return HELD
