"""Keeps track of the agent's own work: what has changed since its turn began."""

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from refute.changes.versions import Change, Version
from refute.hooks.conversation import Memory
from refute.hooks.events import Event
from refute.hooks.snapshots import Snapshot, repository_of, root_around, take_snapshot
from refute.project.cache import file_stamp

# The topics of its memory. The first two hold snapshots, by root.
TURN, CONVERSATION, BEGAN, WRITTEN = "turn", "conversation", "began", "written"


class Work:
    def __init__(self, event: Event, memory: Memory) -> None:
        self._event, self._memory = event, memory

    @property
    def has_begun(self) -> bool:
        """Whether the hook was there at the start. If not, it cannot see what was committed."""
        return bool(self._memory.get(BEGAN))

    @property
    def written(self) -> list[Path]:
        """The files that the agent's tools have written since it last stopped."""
        return list({**self._memory.get(WRITTEN), **dict.fromkeys(self._event.written)})

    def begin_turn(self) -> None:
        """What the user changed between two turns is not the agent's."""
        earlier, unanswered = self._memory.get(TURN), self.written
        self._memory.put(BEGAN, Path(), time.time_ns())
        for root in {*earlier, *self._roots(self._event.folders)}:
            if not root.is_dir():
                continue
            snapshot = take_snapshot(root)
            # After an interruption, it still answers for what its tools wrote.
            if root in earlier and (own := [p for p in unanswered if p.is_relative_to(root)]):
                before = earlier[root].version()
                snapshot = _with_texts(snapshot, {path: before.read(path) for path in own})
            self._keep(snapshot)

    def end_turn(self) -> None:
        self._memory.forget(WRITTEN)

    def note_writes(self) -> None:
        known = self._memory.get(WRITTEN)
        original = self._event.original
        for path in set(self._event.written) - known.keys():
            self._memory.put(WRITTEN, path, original and original.encode(errors="replace"))

    def of_writes(self) -> list[Change]:
        written = self._event.written
        changes = map(self._change, self._snapshots(path.parent for path in written))
        return [replace(change, only=written) for change in changes]

    def of_turn(self) -> list[Change]:
        folders = [*self._event.folders, *(path.parent for path in self.written)]
        return list(map(self._change, self._snapshots([*self._memory.get(TURN), *folders])))

    def of_conversation(self, root: Path) -> Change | None:
        snapshot = self._memory.get(CONVERSATION).get(root)
        return snapshot and self._change(snapshot)

    def _roots(self, folders: Iterable[Path]) -> list[Path]:
        return list(dict.fromkeys(map(root_around, dict.fromkeys(folders))))

    def _snapshots(self, folders: Iterable[Path]) -> list[Snapshot]:
        known = self._memory.get(TURN)
        return [known.get(root) or self._late_snapshot(root) for root in self._roots(folders)]

    def _late_snapshot(self, root: Path) -> Snapshot:
        """Of a folder that the agent has come to since the turn began, or with no known start."""
        began = self._memory.get(BEGAN).get(Path())
        written = set(self.written)
        if began is None and not written and repository_of(root):
            return take_snapshot(root, is_agents=lambda path: True)

        def is_agents(path: Path) -> bool:
            return path in written or bool(began and file_stamp(path)[:1] >= (began,))

        originals = {p: text for p, text in self._memory.get(WRITTEN).items() if text}
        snapshot = _with_texts(take_snapshot(root, is_agents), originals)
        self._keep(snapshot)
        return snapshot

    def _keep(self, snapshot: Snapshot) -> None:
        self._memory.put(TURN, snapshot.root, snapshot)
        if snapshot.root not in self._memory.get(CONVERSATION):
            self._memory.put(CONVERSATION, snapshot.root, snapshot)

    def _change(self, snapshot: Snapshot) -> Change:
        root, originals = snapshot.root, self._memory.get(WRITTEN)
        before = snapshot.version()
        unseen = [p for p in self.written if p.is_relative_to(root) and p not in before.differences]
        hidden = {path: originals.get(path) for path in _ignored(root, unseen)}
        return Change(Version(root, {**hidden, **before.differences}), Version(root))


def _with_texts(snapshot: Snapshot, texts: dict[Path, bytes | None]) -> Snapshot:
    inside = {path: text for path, text in texts.items() if path.is_relative_to(snapshot.root)}
    stamps = {path: stamp for path, stamp in snapshot.stamps.items() if path not in inside}
    return replace(snapshot, stamps=stamps, texts=snapshot.texts | inside)


def _ignored(root: Path, paths: list[Path]) -> list[Path]:
    """git lists no change of these, though the agent wrote them."""
    if not paths or not (repository := repository_of(root)):
        return []
    names = {os.fsencode(path): path for path in paths}
    asked = b"\0".join(names)
    found = repository.run("check-ignore", "-z", "--stdin", input=asked, allowed=(0, 1, 128))
    return [names[name] for name in found.split(b"\0") if name in names]
