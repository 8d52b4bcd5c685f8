"""Keeps what runs have shown, and turns it stale when the code that ran changes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from refute.lsp.annotations import Annotation
from refute.lsp.documents import Document
from refute.lsp.server import Event, Server
from refute.project.cache import file_stamp
from refute.syntax.text import Source, Unreadable, read_text

IMPORT = re.compile(r"^[ \t>]*(?:from|import)\s[^(\n]*(?:\([^)]*)?", re.MULTILINE)


class RunResults:
    def __init__(self, server: Server) -> None:
        self.changed: Event[[]] = Event()
        self._server = server
        self._features: dict[Path, set[str]] = {}
        self._fresh: dict[tuple[Path, str], set[str] | None] = {}
        """The names of the modules that each fresh result rests on; None for all of them."""
        self._seen: dict[Path, tuple[int, ...]] = {}
        """The stamps of closed files, when they were last found to hold their text."""
        server.opened.listen(self._opened)
        server.edited.listen(self._edited)
        server.closed.listen(lambda document: self._seen.pop(document.path, None))
        server.started.listen(lambda: server.scheduler.repeat(self._follow_closed_files))

    def record(
        self,
        document: Document,
        feature: str,
        annotations: Iterable[Annotation],
        function: str | None = None,
        rests_on_all: bool = False,
    ) -> None:
        """Replaces the annotations of one function, or of the whole file."""
        diagnostics, path = self._server.diagnostics, document.path
        kept = [m for m in diagnostics.of(path, feature) if function not in (None, m.function)]
        stale = (self._server.documents.at(path) or document).text != document.text
        anchored = (
            replace(annotation.anchored(document.source), stale=stale) for annotation in annotations
        )
        diagnostics.show(document, feature, anchored)
        diagnostics.revise(path, feature, [*kept, *diagnostics.of(path, feature)])
        imported = set(re.findall(r"\w+", " ".join(IMPORT.findall(document.text))))
        self._fresh[path, feature] = None if rests_on_all else imported
        self._features.setdefault(path, set()).add(feature)
        self._seen.pop(path, None)
        self.changed.fire()

    def _opened(self, document: Document) -> None:
        if document.path in self._features and _text_on_disk(document.path) != document.text:
            self._edited(document)

    def _edited(self, document: Document) -> None:
        edited, diagnostics = document.path, self._server.diagnostics
        name = edited.parent.name if edited.stem == "__init__" else edited.stem
        for (path, feature), modules in list(self._fresh.items()):
            if path == edited or (document.is_module and (modules is None or name in modules)):
                del self._fresh[path, feature]
                stale = (
                    replace(annotation, stale=True) for annotation in diagnostics.of(path, feature)
                )
                diagnostics.revise(path, feature, stale)
                self.changed.fire()

    async def _follow_closed_files(self) -> None:
        for path in list(self._features):
            stamp = file_stamp(path)
            if self._server.documents.at(path) or (stamp and self._seen.get(path) == stamp):
                continue
            self._seen[path] = stamp
            if _text_on_disk(path) != self._server.diagnostics.text(path):
                del self._seen[path]
                for feature in self._features.pop(path):
                    self._fresh.pop((path, feature), None)
                    self._server.diagnostics.revise(path, feature)


def _text_on_disk(path: Path) -> str | None:
    try:
        return Source(read_text(path)).text
    except Unreadable:
        return None
