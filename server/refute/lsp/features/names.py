"""Checks the names of open documents as they are typed, and again when the world changes."""

import math
import time
from pathlib import Path

from refute.finding import Kind, RefuteError
from refute.lsp.annotations import report_annotations
from refute.lsp.diagnostics import NAMES
from refute.lsp.documents import Document
from refute.lsp.scheduling import FileQueue
from refute.lsp.server import Server
from refute.lsp.status import State, send_status
from refute.lsp.tasks import names as tasks
from refute.session.results import FileReport

HALF_TYPED = 1.5
"""Seconds for which text that does not parse is taken to be on its way somewhere."""
UNREADABLE = "unreadable"
IDLE_SECONDS = 300
"""After which the oracle gives back its memory; the next new question starts it again."""


class Names:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._queue = FileQueue(self._check)
        self._reports: dict[Path, tuple[Document, FileReport]] = {}
        self._scripts: dict[Path, str] = {}
        self._failed: set[Path] = set()
        self._withheld: set[Path] = set()
        self._modules_edited = False
        self._losses = 0
        self._rest_at = math.inf
        server.opened.listen(self._opened)
        server.edited.listen(self._edited)
        server.closed.listen(self._closed)
        server.configured.listen(lambda: self._again(list(server.documents)))
        server.started.listen(lambda: server.scheduler.repeat(self._look_again))

    async def settled(self, path: Path | None = None) -> None:
        """Waits for the checks that are due; for a slow import, only if `path` needs it."""
        await self._queue.done(path)

    def report(self, document: Document) -> FileReport | None:
        """The report of just this version, if it has one."""
        checked, report = self._reports.get(document.path, (None, None))
        return report if checked is document else None

    def checked_text(self, document: Document) -> str:
        """Its text, less a notebook's cells that do not parse."""
        return self._scripts.get(document.path, document.text)

    def _opened(self, document: Document) -> None:
        if document.has_names:
            send_status(self._server, document, "checking", FileReport(document.path))
        self._edited(document)

    def _edited(self, document: Document) -> None:
        if document.has_names:
            self._modules_edited |= document.is_module
            self._server.diagnostics.withhold(document.path)
            self._queue.add(document.path)

    def _closed(self, document: Document) -> None:
        self._modules_edited |= document.is_module
        self._reports.pop(document.path, None)
        self._scripts.pop(document.path, None)
        self._failed.discard(document.path)
        self._server.diagnostics.revise(document.path, UNREADABLE)
        if not document.is_module:  # a module's annotations pass to the check of closed files
            self._server.diagnostics.revise(document.path, NAMES)

    def _again(self, documents: list[Document]) -> None:
        for document in documents:
            if document.has_names:
                self._queue.add(document.path, urgent=False)

    async def _check(self, path: Path) -> bool:
        """False if it needs another turn."""
        server = self._server
        await server.has_settings.wait()
        if not (document := server.documents.at(path)):
            return True
        self._rest_at = time.monotonic() + IDLE_SECONDS
        try:
            report = await self._ask(document)
            self._failed.discard(path)
        except RefuteError as error:
            report = FileReport(path, unreadable=str(error))
            self._failed.add(path)
            server.warn_once(str(error))
        if report and server.documents.is_current(document):
            self._take(document, report)
        return report is not None

    async def _ask(self, document: Document) -> FileReport | None:
        path, ask = document.path, self._server.foreground.ask
        choice = self._server.choice(path)
        if document.notebook is None:
            return await ask(
                choice, tasks.check, path, None if document.is_module else document.text
            )
        if checked := await ask(choice, tasks.check_cells, path, document.notebook):
            self._scripts[path] = checked[1]
        return checked and checked[0]

    def _take(self, document: Document, report: FileReport) -> None:
        if self.report(document) != report:
            self._reports[document.path] = document, report
            self._show(document, report)
        elif document.path not in self._withheld:
            self._server.diagnostics.release(document.path)

    def _show(self, document: Document, report: FileReport) -> None:
        server, path = self._server, document.path
        is_broken = report.unreadable_at or self.checked_text(document) != document.text
        if is_broken and server.scheduler.is_typing:
            # The old squiggles stay, and other files keep theirs, until the line is finished.
            server.scheduler.hold(HALF_TYPED)
            self._withheld.add(path)
            return
        if report.unreadable_at is None:
            server.diagnostics.show(document, NAMES, report_annotations(report))
            server.diagnostics.revise(path, UNREADABLE)
        else:
            # The old squiggles stay, except an earlier syntax error, which this one replaces.
            kept = [each for each in server.diagnostics.of(path, NAMES) if each.code != Kind.SYNTAX]
            server.diagnostics.revise(path, NAMES, kept)
            server.diagnostics.show(document, UNREADABLE, report_annotations(report))
        self._withheld.discard(path)
        server.diagnostics.release(path)
        failure: State = "error" if path in self._failed else "unreadable"
        send_status(server, document, failure if report.unreadable else "checked", report)
        if asked := report.interpreter:
            server.log_once(f"Asking {asked.label} at {asked.executable} ({asked.origin})")
            for note in asked.notes:
                server.warn_once(note)

    async def _look_again(self) -> bool:
        server = self._server
        await self.settled()
        if server.scheduler.is_typing:
            return False
        withheld, self._withheld = self._withheld, set()
        documents = [document for document in server.documents if document.has_names]
        for document in documents:
            if document.path in withheld and (report := self.report(document)):
                self._show(document, report)
        outdated = await self._outdated(documents)
        self._again(outdated)
        await self.settled()
        if time.monotonic() > self._rest_at:
            self._rest_at = math.inf
            for choice in server.choices:
                await server.foreground.ask(choice, tasks.rest)
        return bool(outdated) and not self._failed

    async def _outdated(self, documents: list[Document]) -> list[Document]:
        server = self._server
        anything_changed, self._modules_edited = self._modules_edited, False
        stale = set(self._failed)
        for choice in {server.choice(document.path) for document in documents}:
            try:
                changed, paths = await server.foreground.ask(choice, tasks.look_again)
            except RefuteError:
                changed, paths = True, {document.path for document in documents}
            anything_changed |= changed
            stale |= paths
        if self._losses != server.foreground.worker.losses:
            self._losses = server.foreground.worker.losses
            return documents
        return [
            document
            for document in documents
            if document.path in stale
            or (anything_changed and _untracked(self.report(document), document))
        ]


def _untracked(report: FileReport | None, document: Document) -> bool:
    """Whether a report rests on things that the checker does not watch for it."""
    return not document.is_module or bool(report and report.not_checked)
