"""For features that look at a document once typing pauses."""

from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

from refute.lsp.annotations import Annotation
from refute.lsp.documents import Document
from refute.lsp.server import Server

Look = Callable[[Document], Awaitable[Iterable[Annotation] | None]]
"""Gives a version's annotations, or None to keep those that are there."""


class PauseChecker:
    """Keeps one feature's annotations up to date in the open documents."""

    def __init__(self, server: Server, feature: str, look: Look) -> None:
        self._server, self._feature, self._look = server, feature, look
        self._seen: dict[Path, Document] = {}
        server.started.listen(lambda: server.scheduler.repeat(self._keep_up))
        server.closed.listen(self._closed)
        server.saved.listen(lambda _: self._seen.clear())
        server.configured.listen(self._seen.clear)

    def show(self, document: Document, annotations: Iterable[Annotation]) -> None:
        if self._server.documents.at(document.path):
            self._seen[document.path] = document
            self._server.diagnostics.show(document, self._feature, annotations)

    def look_again(self, path: Path) -> None:
        self._seen.pop(path, None)

    def _closed(self, document: Document) -> None:
        self._seen.pop(document.path, None)
        self._server.diagnostics.revise(document.path, self._feature)

    async def _keep_up(self) -> None:
        server = self._server
        await server.has_settings.wait()
        for document in filter(server.documents.is_current, server.documents):
            if self._seen.get(document.path) is not document and not server.scheduler.is_typing:
                self._seen[document.path] = document
                annotations = await self._look(document)
                if annotations is not None and server.documents.at(document.path):
                    server.diagnostics.show(document, self._feature, annotations)
