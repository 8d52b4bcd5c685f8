"""Notices when something that a run rested on has changed: in a buffer, on disk or installed."""

import asyncio
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

from refute.finding import RefuteError
from refute.lsp.documents import Document
from refute.lsp.server import Server
from refute.lsp.tasks.basis import Basis, environments, fingerprint
from refute.project.cache import file_stamp


class Freshness:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._watched: dict[Hashable, tuple[Basis, Callable[[], object]]] = {}
        self._on_disk: dict[Path, tuple[tuple[int, ...], str]] = {}
        """The stamp and fingerprint of each file, when it was last looked at."""
        server.opened.listen(self._edited)
        server.edited.listen(self._edited)
        server.started.listen(lambda: server.scheduler.repeat(self._look))

    def watch(self, key: Hashable, basis: Basis, on_stale: Callable[[], object]) -> None:
        """Calls `on_stale` once, unless a later run takes over the key first."""
        self._watched[key] = basis, on_stale
        for document in self._server.documents:  # it may have been edited during the run
            self._edited(document, [key])

    def _edited(self, document: Document, keys: Iterable[Hashable] | None = None) -> None:
        path = document.path
        watched = self._watched.keys() if keys is None else self._watched.keys() & keys
        concerned = [key for key in watched if path in self._watched[key][0].files]
        if concerned and document.is_python and not document.notebook:
            now = fingerprint(path, document.text)
            self._expire([key for key in concerned if self._watched[key][0].files[path] != now])

    def _expire(self, keys: list[Hashable]) -> None:
        for key in keys:
            self._watched.pop(key)[1]()

    async def _look(self) -> None:
        server = self._server
        await server.has_settings.wait()
        bases = {basis for basis, _ in self._watched.values()}
        whole = Basis.of_all(list(bases))
        closed = whole.files.keys() - {d.path for d in server.documents if d.is_python}
        files = await asyncio.to_thread(self._read, closed) if closed else {}
        stamps: dict[Path, int] = {}
        for choice in set(map(server.choice, whole.environments)):
            paths = [path for path in whole.environments if server.choice(path) == choice]
            try:
                stamps |= await server.foreground.ask(choice, environments, paths)
            except RefuteError:
                continue  # the worker is being replaced; the next round will tell
        stale = {
            basis
            for basis in bases
            if any(files.get(path, seen) != seen for path, seen in basis.files.items())
            or any(stamps.get(path, seen) != seen for path, seen in basis.environments.items())
        }
        self._expire([key for key, (basis, _) in self._watched.items() if basis in stale])

    def _read(self, paths: Iterable[Path]) -> dict[Path, str]:
        before, self._on_disk = self._on_disk, {}
        for path in paths:
            stamp, known = file_stamp(path), before.get(path)
            is_known = known and known[0] == stamp
            self._on_disk[path] = known if known and is_known else (stamp, fingerprint(path))
        return {path: seen for path, (_, seen) in self._on_disk.items()}
