"""Records who read what, so that a change undoes just the work that rested on it."""

from collections.abc import Iterable

WHOLE, NOTES, SCOPE, WORD = "\0*", "\0!", "\0.", "\0?"
"""What follows a file's path in the name of a part of it. The path alone names its report."""
ASSIGNED = "."
"""Before a word: only the functions that assign an attribute of that name."""


def file_of(owner: str) -> str:
    return owner.partition("\0")[0]


class Node:
    """Something that was read or worked out. `owner` is its name in what is kept on disk."""

    __slots__ = ("owner", "readers", "reads")

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.readers: set[Node] = set()
        self.reads: set[Node] = set()

    def read(self, other: "Node") -> None:
        self.reads.add(other)
        other.readers.add(self)

    def forget(self) -> None:
        """Drops what was worked out."""


def invalidate(changed: Iterable[Node]) -> None:
    pending = list(changed)
    while pending:
        node = pending.pop()
        node.forget()
        for read in node.reads:
            read.readers.discard(node)
        node.reads.clear()
        pending += node.readers
        node.readers.clear()
