"""Keeps the annotations that runs have made, and turns them stale when the code changes."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from refute.lsp.annotations import Annotation
from refute.lsp.documents import Document
from refute.lsp.freshness import Freshness
from refute.lsp.server import Event, Server
from refute.lsp.tasks.basis import Basis
from refute.project.cache import file_stamp
from refute.syntax.text import Source, Unreadable, read_text


class RunResults:
    def __init__(self, server: Server, freshness: Freshness) -> None:
        self.changed: Event[[]] = Event()
        self._server, self._freshness = server, freshness
        self._features: dict[Path, set[str]] = {}
        self._seen: dict[Path, tuple[int, ...]] = {}
        """The stamps of closed files, when they were last found to hold their text."""
        server.closed.listen(lambda document: self._seen.pop(document.path, None))
        server.started.listen(lambda: server.scheduler.repeat(self._follow_closed_files))

    def record(
        self,
        document: Document,
        feature: str,
        annotations: Iterable[Annotation],
        basis: Basis,
        function: str | None = None,
    ) -> None:
        """Replaces all of the file's annotations. With `function`, those of others stay."""
        diagnostics, path = self._server.diagnostics, document.path
        earlier = diagnostics.of(path, feature) if function else []
        kept = [each for each in earlier if each.function not in ("", function)]
        made = (replace(each.anchored(document.source), basis=basis) for each in annotations)
        diagnostics.show(document, feature, made)
        diagnostics.revise(path, feature, [*kept, *diagnostics.of(path, feature)])
        self._features.setdefault(path, set()).add(feature)
        self._seen.pop(path, None)
        self._freshness.watch(
            (path, feature, function), basis, lambda: self._turn_stale(path, feature, basis)
        )
        self.changed.fire()

    def _turn_stale(self, path: Path, feature: str, basis: Basis) -> None:
        shown = self._server.diagnostics.of(path, feature)
        aged = (replace(each, stale=True) if each.basis is basis else each for each in shown)
        self._server.diagnostics.revise(path, feature, aged)
        self.changed.fire()

    async def _follow_closed_files(self) -> None:
        for path in list(self._features):
            stamp = file_stamp(path)
            if self._server.documents.at(path) or (stamp and self._seen.get(path) == stamp):
                continue
            self._seen[path] = stamp
            if text_on_disk(path) != self._server.diagnostics.text(path):
                del self._seen[path]
                for feature in self._features.pop(path):
                    self._server.diagnostics.revise(path, feature)


def text_on_disk(path: Path) -> str | None:
    try:
        return Source(read_text(path)).text
    except Unreadable:
        return None
