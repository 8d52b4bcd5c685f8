"""Offers to run a function's examples or to probe it, and shows what the last run said."""

from collections import Counter
from pathlib import Path

from lsprotocol import types

from refute.examples.results import Status
from refute.finding import RefuteError
from refute.lsp.annotations import NOT_CHECKED, Annotation
from refute.lsp.documents import Document
from refute.lsp.edit_tracking import moved_with_edit
from refute.lsp.features import examples, probe
from refute.lsp.features.names import Names
from refute.lsp.run_results import RunResults
from refute.lsp.scheduling import spawn
from refute.lsp.server import Server, as_plain_text
from refute.lsp.tasks.lenses import Runnable, runnables
from refute.output.style import count

COMMANDS = {examples.EXAMPLES: examples.COMMAND, probe.PROBE: probe.COMMAND}


class Lenses:
    def __init__(self, server: Server, runs: RunResults, names: Names) -> None:
        self._server, self._names = server, names
        self._places: dict[Path, tuple[Document, list[Annotation]]] = {}
        """Each annotation's code is its lens, and its message the title before any run."""
        self._refreshing = False
        server.handle(types.TEXT_DOCUMENT_CODE_LENS, self._lenses)
        server.closed.listen(lambda document: self._places.pop(document.path, None))
        server.configured.listen(self._configured)
        runs.changed.listen(self._refresh)

    async def _lenses(self, params: types.CodeLensParams) -> list[types.CodeLens]:
        server = self._server
        await server.scheduler.paused()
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

    async def _places_in(self, document: Document) -> list[Annotation]:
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
                places = moved_with_edit(places, earlier.source, document.source)
            else:
                places = list(map(_place, found))
            if server.documents.at(path):
                self._places[path] = document, places
        return places

    def _title(self, path: Path, place: Annotation) -> str:
        of_file = self._server.diagnostics.of(path, place.code)
        results = [annotation for annotation in of_file if annotation.function == place.function]
        if not results:
            failed = any(not annotation.function and not annotation.stale for annotation in of_file)
            return f"{place.message} (the last run could not start)" if failed else place.message
        if any(annotation.stale for annotation in results):
            return f"{place.message} again (changed since the last run)"
        if place.code == examples.EXAMPLES:
            return examples.tally(Counter(map(_status, results)))
        return as_plain_text(results[0].message)

    def _configured(self) -> None:
        self._places.clear()
        self._refresh()

    def _refresh(self) -> None:
        if self._server.client_can("workspace.code_lens.refresh_support") and not self._refreshing:
            self._refreshing = True
            spawn(self._ask_to_refresh())

    async def _ask_to_refresh(self) -> None:
        await self._server.scheduler.paused()
        self._refreshing = False
        self._server.workspace_code_lens_refresh(None)


def _status(result: Annotation) -> str:
    if result.finding:
        return Status.VIOLATED
    return Status.UNCHECKED if result.code == NOT_CHECKED else result.code


def _place(runnable: Runnable) -> Annotation:
    title = f"Run {count(runnable.examples, 'example')}" if runnable.examples else "Probe"
    return Annotation(runnable.span, runnable.lens, title, None, function=runnable.function)
