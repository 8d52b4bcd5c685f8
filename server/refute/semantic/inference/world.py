"""The files that inference can see: a project's, and those of its interpreter's libraries."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Set
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from refute.project.secrets import stray_link
from refute.semantic.inference.files import File, unreadable
from refute.semantic.inference.frames import SEARCHING, Frame
from refute.syntax.index import Index
from refute.syntax.modules import module_name
from refute.syntax.reads import WHOLE, Node, invalidate
from refute.syntax.summary import Summary
from refute.syntax.text import Unreadable
from refute.syntax.word_roles import Role

if TYPE_CHECKING:
    from refute.semantic.inference.environment import Environment

Found = TypeVar("Found")


class World:
    """The modules of one project; without an index, the libraries."""

    def __init__(
        self,
        env: Environment,
        index: Index | None = None,
        roots: tuple[str, ...] = (),
        summary_of: Callable[[str], Summary] | None = None,
        follows_edits: bool = False,
    ) -> None:
        self.env = env
        self.index = index
        self.roots = roots
        self.follows_edits = follows_edits
        self.files: dict[str, File] = {}
        self._texts: dict[str, tuple[Node, str]] = {}
        """The files that were read as plain text."""
        self.before_reading: Callable[[str], None] = lambda path: None
        self._searches: dict[str, Frame] = {}
        self._nowhere = File(self, "", "", unreadable())
        self._summary_of = summary_of or env.summaries.of_library

    def file(self, path: str, module: str = "") -> File:
        if (found := self.files.get(path)) is None:
            name = module or self.module_name(path)
            found = self.files[path] = File(self, path, name, self.summary(path))
        return found

    def summary(self, path: str) -> Summary:
        try:
            return self._summary_of(path)
        except Unreadable:
            return unreadable()

    def text(self, reader: Node, path: str) -> str | None:
        folder, name = os.path.split(path)
        if not self.index:
            return None
        # A listing leaves out hidden files.
        is_listed = name in self.index.listing(reader, folder)
        if not is_listed and not (name[0] == "." and self.index.has_file(path)):
            return None
        if path not in self._texts:
            self._texts[path] = Node(path + WHOLE), self._read_text(path)
        node, text = self._texts[path]
        reader.read(node)
        return text

    def read_again(self, path: str) -> None:
        """Undoes what rested on a file's plain text, if that is no longer the same."""
        if path in self._texts and self._read_text(path) != self._texts[path][1]:
            invalidate(self._texts.pop(path)[:1])

    def _read_text(self, path: str) -> str:
        assert self.index
        self.before_reading(path)
        data = b"" if stray_link(Path(path)) else self.index.text(path)
        return data.decode(json.detect_encoding(data), "replace")

    def module_name(self, path: str) -> str:
        holders = [root for root in self.roots if path.startswith(os.path.join(root, ""))]
        root = Path(max(holders, key=len, default=os.path.dirname(path)))
        relative = Path(path).relative_to(root)
        exists = self.index.has_file if self.index else os.path.isfile
        return module_name(relative, lambda folder: exists(str(root / folder / "__init__.py")))

    def listing(self, at: Frame) -> Callable[[str], frozenset[str]]:
        index = self.index
        return (lambda folder: index.listing(at.node, folder)) if index else self.env.listing

    def mentions(self, at: Frame, word: str, role: Role = Role.ANY) -> frozenset[str]:
        return self.index.mentions(at.node, word, role) if self.index and word else frozenset()

    def mentioning(self, at: Frame, word: str, role: Role = Role.ANY) -> list[File]:
        """The asker must look at no function in them but those that have the word."""
        return self.read(at, self.mentions(at, word, role), word)

    def read(self, at: Frame, paths: Set[str], word: str | None = None) -> list[File]:
        # Workers share summaries on disk, so each starts on different files.
        missing = [path for path in paths if path not in self.files]
        for path in sorted(missing, key=lambda path: hash((os.getpid(), path))):
            self.file(path)
        files = [self.files[path] for path in sorted(paths)]
        return [at.read_whole(f) if word is None else at.read_uses(f, word) for f in files]

    def search(self, at: Frame, work: Callable[..., list[Found]], *about: str) -> list[Found]:
        """`work(frame, *about)`, done once for all who ask, since it reads much of the project."""
        key = ":".join([work.__name__, *about])
        if (frame := self._searches.get(key)) is None:
            frame = self._searches[key] = Frame(self._nowhere.scope, SEARCHING)
            frame.owner = key
        if self.index:
            at.node.read(frame)
        return frame.remember(key, [], work, frame, *about)

    def drop_idle_searches(self) -> None:
        idle = [key for key, frame in self._searches.items() if not frame.readers]
        invalidate(map(self._searches.pop, idle))
