"""Answers a client that asks for a document's diagnostics, once they are known."""

from lsprotocol import types

from refute.finding import RefuteError
from refute.lsp.annotations import report_annotations
from refute.lsp.diagnostics import diagnostic
from refute.lsp.documents import Document, path_of
from refute.lsp.progress import unreported
from refute.lsp.run_results import text_on_disk
from refute.lsp.scheduling import spawn
from refute.lsp.server import Server
from refute.lsp.tasks.names import check_saved
from refute.project.files import PYTHON
from refute.session.results import FileReport

OPTIONS = types.DiagnosticOptions(
    identifier="refute", inter_file_dependencies=True, workspace_diagnostics=False
)


class Pull:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._refreshing = False
        server.initializing.listen(self._offer)

    def _offer(self) -> None:
        if self._server.folders.outside.settings.pull_diagnostics:
            self._server.handle(types.TEXT_DOCUMENT_DIAGNOSTIC, self._answer, OPTIONS)

    async def _answer(
        self, params: types.DocumentDiagnosticParams
    ) -> types.RelatedFullDocumentDiagnosticReport:
        server, uri = self._server, params.text_document.uri
        document = server.documents.find(uri)
        if document is None:
            return types.RelatedFullDocumentDiagnosticReport(items=await self._of_closed(uri))
        # An editor would show what is pushed beside what it has pulled. One that cannot be told
        # to ask again has only the pushes to learn of a change elsewhere.
        if server.client_can("workspace.diagnostics.refresh_support"):
            server.diagnostics.leave_to_pull(document.path, self._refresh)
        await server.diagnostics.until_checked(document.path)
        items = server.diagnostics.by_uri(document.path).get(uri, [])
        return types.RelatedFullDocumentDiagnosticReport(items=items)

    async def _of_closed(self, uri: str) -> list[types.Diagnostic]:
        """An empty answer would pass a file that nothing has checked, so it is checked now."""
        server, path = self._server, path_of(uri)
        if path is None or path.suffix not in PYTHON:
            return []
        await server.has_settings.wait()
        try:
            report = await server.run_job(path, unreported, check_saved, path)
        except RefuteError as error:
            report = FileReport(path, unreadable=str(error))
        text = text_on_disk(path) or ""
        document = Document.closed(path, server.workspace.position_codec, text)
        return [diagnostic(document, each) for each in report_annotations(report)]

    def _refresh(self) -> None:
        if not self._refreshing:
            self._refreshing = True
            spawn(self._ask_to_refresh())

    async def _ask_to_refresh(self) -> None:
        await self._server.scheduler.paused()
        self._refreshing = False
        self._server.workspace_diagnostic_refresh(None)
