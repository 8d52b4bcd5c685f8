"""What refute answers to those who ask about one name, or one line."""

from dataclasses import dataclass
from typing import Literal

from refute.finding import Span


@dataclass(frozen=True)
class Description:
    """What a dotted name really is."""

    name: str
    kind: str
    """`module`, `class`, `function` or `value`."""
    signature: str = ""
    doc: str = ""
    package: str = ""
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Explanation:
    """How one name was judged."""

    span: Span
    claim: str
    """Such as "the call of `json.dumps`"."""
    subject: str
    """What its receiver or callee was taken for; empty if that is not known."""
    outcome: Literal["held", "refuted", "unknown"]
    why: str = ""
    reason: str = ""
    """The key of the reason that it is unknown."""
