"""Warns of tests that cannot fail: as they are typed, and in closed files once asked to."""

import re
from collections.abc import Iterable
from pathlib import Path

from lsprotocol.types import DiagnosticSeverity as Severity

from refute.finding import RefuteError
from refute.lsp.annotations import Annotation
from refute.lsp.documents import Document
from refute.lsp.features.names import Names
from refute.lsp.on_pause import PauseChecker
from refute.lsp.progress import Report
from refute.lsp.run_results import text_on_disk
from refute.lsp.server import Server
from refute.lsp.tasks import suite as tasks
from refute.project.cache import file_stamp
from refute.suite.layout import SUFFIXES

SMELLS = "smells"
WARNINGS = {"vacuous": "This test cannot fail", "no-assert": "This test checks nothing"}
# Other files are spared the loading of the engine.
MAY_HOLD_TESTS = re.compile(r"\b(?:[Tt]est|pytest|unittest|it[.(]\S|describe\()")


class Smells:
    def __init__(self, server: Server, names: Names) -> None:
        self._server, self._names = server, names
        self._listed: dict[Path, tuple[int, ...] | None] = {}
        """The files that a check of the workspace found smells in, with the stamp last judged."""
        PauseChecker(server, SMELLS, self._smells)
        server.closed.listen(lambda document: self._judge_again([document.path]))
        server.configured.listen(lambda: self._judge_again(self._listed))
        server.started.listen(lambda: server.scheduler.repeat(self._follow_closed_files))

    async def check_folder(self, folder: Path, report: Report) -> tuple[int, list[str]]:
        """Shows the smells of closed files too. Gives their number, and why files were not read."""
        found, unread = await self._server.run_job(folder, report, tasks.smells_below, folder)
        total = 0
        for path, remarks in found.items():
            if annotations := self._annotations(path, remarks):
                total += len(annotations)
                self._listed[path] = file_stamp(path)
                self._show_closed(self._closed(path), annotations)
        return total, unread

    async def _smells(self, document: Document) -> list[Annotation] | None:
        server, path = self._server, document.path
        if document.notebook or path.suffix not in SUFFIXES:
            return None
        remarks: list[tasks.Remark] | None = []
        if "test" in path.name or MAY_HOLD_TESTS.search(document.text):
            await self._names.settled()
            try:
                choice = server.choice(path)
                remarks = await server.foreground.ask(choice, tasks.smells, path, document.text)
            except RefuteError as error:
                server.warn_once(str(error))
        return None if remarks is None else self._annotations(path, remarks)

    def _annotations(self, path: Path, remarks: Iterable[tasks.Remark]) -> list[Annotation]:
        wanted = (*WARNINGS, *self._server.settings(path).test_smells)
        return [
            Annotation(
                span,
                code,
                f"{WARNINGS.get(code, 'This test could be better')}: {reason}",
                Severity.Warning if code in WARNINGS else Severity.Information,
            )
            for span, code, reason in remarks
            if code in wanted
        ]

    def _judge_again(self, paths: Iterable[Path]) -> None:
        self._listed |= dict.fromkeys(self._listed.keys() & paths)

    async def _follow_closed_files(self) -> None:
        server = self._server
        for path, stamp in list(self._listed.items()):
            if not server.folders.of(path).path:
                del self._listed[path]
                self._show_closed(self._closed(path), [])
            elif not server.documents.at(path) and stamp != file_stamp(path):
                self._listed[path] = file_stamp(path)
                document = self._closed(path)
                self._show_closed(document, await self._smells(document) or [])

    def _closed(self, path: Path) -> Document:
        codec = self._server.workspace.position_codec
        return Document.closed(path, codec, text_on_disk(path) or "")

    def _show_closed(self, document: Document, annotations: list[Annotation]) -> None:
        if not self._server.documents.at(document.path):
            self._server.diagnostics.show(document, SMELLS, annotations)
