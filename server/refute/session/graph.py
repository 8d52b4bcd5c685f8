"""What a project's reports rest on, in a form that outlasts the process."""

from __future__ import annotations

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from refute.environment.oracle import Grounds
from refute.project.cache import file_stamp
from refute.syntax.reads import Node, file_of
from refute.syntax.text import Unreadable, read_text

Reads = dict[str, tuple[str, ...]]
"""Not sets, which take twice as long to store and to load."""
UNSETTLED = (0,)
"""The stamp of a file that counts as changed, whatever state it is in."""


def unsaved_stamp(path: str, text: str) -> tuple[int, ...]:
    """That of the file, while an editor holds just what is saved."""
    stamp = file_stamp(path)
    with contextlib.suppress(Unreadable):
        if read_text(Path(path)) == text:
            return stamp
    return 0, int.from_bytes(hashlib.blake2b(text.encode(errors="replace")).digest()[:12])


def reads_of(reports: Iterable[Node]) -> Reads:
    """What only its own file reads counts as that file's report, which keeps the graph small."""
    nodes, shared = list(reports), list[Node]()
    files = {node: file_of(node.owner) for node in nodes}
    for node in nodes:
        for read in node.reads:
            if read not in files:
                files[read] = file_of(read.owner)
                nodes.append(read)
            if files[read] != files[node]:
                shared.append(read)
    names = dict(files)
    while shared:
        node = shared.pop()
        if names[node] != node.owner:
            names[node] = node.owner
            shared += node.reads
    found = defaultdict[str, set[str]](set)
    for node, name in names.items():
        found[name].update(map(names.__getitem__, node.reads))
    return {name: tuple(reads) for name, reads in found.items()}


@dataclass
class Graph:
    """Its nodes are reports, parts of files, searches of the project and questions to the index."""

    reads: Reads = field(default_factory=dict)
    stamps: dict[str, tuple[int, ...]] = field(default_factory=dict)
    answers: dict[str, frozenset[str]] = field(default_factory=dict)
    grounds: Grounds = field(default_factory=Grounds)

    def add(self, other: Graph) -> None:
        for node, reads in other.reads.items():
            self.reads[node] = (*{*self.reads[node], *reads},) if node in self.reads else reads
        for path, stamp in other.stamps.items():
            # A file that was seen in two states counts as changed.
            self.stamps[path] = stamp if self.stamps.get(path, stamp) == stamp else UNSETTLED
        self.answers |= other.answers
        # The older stamp stays, so that a package that was seen in two states counts as changed.
        self.grounds.packages = other.grounds.packages | self.grounds.packages
        self.grounds.failures = other.grounds.failures | self.grounds.failures

    def parts_of(self, *paths: str) -> set[str]:
        """With their reports."""
        wanted = set(paths)
        return wanted.union(node for node in self.reads if file_of(node) in wanted)

    def named(self, *starts: str) -> set[str]:
        return {node for node in self.reads if node.startswith(starts)}

    def resting_on(self, nodes: Iterable[str]) -> set[str]:
        """These nodes, and all that read them at any remove."""
        found = latest = set(nodes)
        while latest:
            latest = {n for n, reads in self.reads.items() if not latest.isdisjoint(reads)} - found
            found |= latest
        return found

    def remove(self, nodes: Iterable[str]) -> None:
        for node in nodes:
            self.reads.pop(node, None)
            self.answers.pop(node, None)
