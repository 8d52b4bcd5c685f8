"""Words the refusal of a keyword that a library takes in `**kwargs` and then rejects."""

from collections.abc import Sequence

from refute.finding import Kind
from refute.names.inference.arguments import Refusal
from refute.names.inference.frames import Frame
from refute.names.inference.values import Value
from refute.names.verdicts import labels


def keyword(at: Frame, callee: Value, name: str, accepted: Sequence[str], why: str) -> Refusal:
    return Refusal(
        Kind.KWARG,
        f"takes no keyword `{name}`",
        name,
        accepted=accepted,
        callee=labels.label(at, callee),
        package=labels.package(at, callee),
        evidence=(why,),
    )
