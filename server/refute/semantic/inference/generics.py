"""What the type variables of a generic base class are for one of its instances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.inference import (
    hierarchy,
    type_forms,
)
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.values import (
    UNKNOWN,
    Instance,
    Type,
)

if TYPE_CHECKING:
    from refute.semantic.inference.frames import Frame


def seen_as(at: Frame, value: Instance, base: SourceClass) -> dict[str, Type] | None:
    """What the type variables of `base` are for `value`; None unless it derives from it."""
    cls = value.cls.static
    if cls is None:
        return {} if base in hierarchy.static_mro(at, value.cls) else None
    solution = dict(zip(hierarchy.bases(at, cls).variables, value.args, strict=False))
    for _ in hierarchy.static_mro(at, cls):
        if cls is base:
            return solution
        above = hierarchy.bases(at, cls).classes
        step = next((b for b in above if base in hierarchy.static_mro(at, b.cls)), None)
        if step is None or (cls := step.cls.static) is None:
            break
        seen = type_forms.instances(at, (step,), solution)[0] if step.args else None
        args = seen.args if type(seen) is Instance else ()
        solution = dict(zip(hierarchy.bases(at, cls).variables, args, strict=False))
    return {} if base in hierarchy.static_mro(at, value.cls) else None


def argument_of(at: Frame, value: Instance, protocol: str, position: int = 0) -> Type | None:
    """A type argument of one of `typing`'s classes, such as what an Iterable gives."""
    base = type_forms.typing_class(at, protocol)
    if base is None or (solution := seen_as(at, value, base)) is None:
        return None
    return solution.get(hierarchy.bases(at, base).variables[position], UNKNOWN)
