"""Offers to run a function's examples or to probe it, and shows what the last run said."""

from collections import Counter
from pathlib import Path

from lsprotocol import types

from refute.examples.results import Status
from refute.finding import Kind, RefuteError
from refute.lsp.documents import Document
from refute.lsp.features import contracts, probe
from refute.lsp.features.names import Names
from refute.lsp.marks import NOT_CHECKED, Mark, carried
from refute.lsp.pacing import spawn
from refute.lsp.runs import Runs
from refute.lsp.server import Server
from refute.lsp.tasks.lenses import Runnable, runnables
from refute.output.style import count

COMMANDS = {contracts.CONTRACTS: contracts.COMMAND, probe.PROBE: probe.COMMAND}
STATUSES: dict[str, str] = {Kind.CONTRACT: Status.VIOLATED, NOT_CHECKED: Status.UNCHECKED}


class Lenses:
    def __init__(self, server: Server, runs: Runs, names: Names) -> None:
        self._server, self._names = server, names
        self._places: dict[Path, tuple[Document, list[Mark]]] = {}
        """Each mark's code is its lens, and its message the title before any run."""
        self._refreshing = False
        server.handle(types.TEXT_DOCUMENT_CODE_LENS, self._lenses)
        server.closed.listen(lambda document: self._places.pop(document.path, None))
        server.configured.listen(self._configured)
        runs.changed.listen(self._refresh)

    async def _lenses(self, params: types.CodeLensParams) -> list[types.CodeLens]:
        server = self._server
        await server.pace.paused()
        await server.has_settings.wait()
        await self._names.settled()
        document = server.documents.find(params.text_document.uri)
        if not document or not document.is_python or document.notebook:
            return []
        return [
            types.CodeLens(
                range=document.locate(place.span)[1],
                command=types.Command(
                    title=self._title(document.path, place),
                    command=COMMANDS[place.code],
                    arguments=[{"uri": document.uri, "function": place.function}],
                ),
            )
            for place in await self._places_in(document)
        ]

    async def _places_in(self, document: Document) -> list[Mark]:
        server, path = self._server, document.path
        earlier, places = self._places.get(path, (document, []))
        lenses = server.settings(path).lenses
        if lenses and (earlier is not document or not places):
            try:
                found = await server.foreground.ask(
                    server.choice(path), runnables, path, document.text, lenses
                )
            except RefuteError:
                found = None
            if found is None:  # lenses that came and went would make the lines jump
                places = carried(places, earlier.source, document.source)
            else:
                places = list(map(_place, found))
            if server.documents.at(path):
                self._places[path] = document, places
        return places

    def _title(self, path: Path, place: Mark) -> str:
        results = self._server.diagnostics.of(path, place.code)
        results = [mark for mark in results if mark.function == place.function]
        if not results:
            return place.message
        if any(mark.stale for mark in results):
            return f"{place.message} again (changed since the last run)"
        if place.code == contracts.CONTRACTS:
            return contracts.tally(Counter(STATUSES.get(m.code, m.code) for m in results))
        return results[0].message

    def _configured(self) -> None:
        self._places.clear()
        self._refresh()

    def _refresh(self) -> None:
        if self._server.client_can("workspace.code_lens.refresh_support") and not self._refreshing:
            self._refreshing = True
            spawn(self._ask_to_refresh())

    async def _ask_to_refresh(self) -> None:
        await self._server.pace.paused()
        self._refreshing = False
        self._server.workspace_code_lens_refresh(None)


def _place(runnable: Runnable) -> Mark:
    title = f"Run {count(runnable.examples, 'example')}" if runnable.examples else "Probe"
    return Mark(runnable.span, runnable.lens, title, None, function=runnable.function)
