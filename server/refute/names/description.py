"""What a name really is, for those who ask before they write."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Description:
    name: str
    kind: str
    """`module`, `class`, `function` or `value`."""
    signature: str = ""
    doc: str = ""
    package: str = ""
    members: tuple[str, ...] = ()
