"""What the object-relational mappers share: a model's constructor takes its attributes."""

from __future__ import annotations

from collections.abc import Callable

from refute.finding import Kind
from refute.names.inference import hierarchy, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.classes import SourceClass
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness, class_openness
from refute.names.inference.values import ClassObject, Value
from refute.names.verdicts import assignments, mentions


def constructor_refusal(
    at: Frame, callee: Value, arguments: Arguments, is_implied: Callable[[str], bool]
) -> Refusal | bool | None:
    if type(callee) is not ClassObject or callee.cls.package or not callee.exact:
        return None
    order = hierarchy.mro(at, callee.cls)
    own = [each for each in order if type(each) is SourceClass]
    if class_openness(at, callee.cls) is Openness.OPEN or members.holder_of(at, [*own], "__init__"):
        return None
    units = [hierarchy.home(at, each).scope.unit for each in own]
    fields = [name for unit in units for name in (*unit.fields, *unit.final)]
    for name in arguments.keywords:
        if name in fields or members.holder_of(at, order, name) or is_implied(name):
            continue
        # The other side of a relation is named in a string.
        if mentions.is_spelled(at, name, as_text=True) or assignments.is_assigned(
            at, callee, name, False
        ):
            return None
        problem = f"has no field `{name}` to take as a keyword"
        return Refusal(Kind.KWARG, problem, name, accepted=fields, callee=callee.cls.name)
    return True
