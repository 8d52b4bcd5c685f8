"""Checks closed files, in a process of low priority that the open files never wait for."""

import asyncio
import contextlib
from collections import Counter
from pathlib import Path

from refute.commands.workers.pool import Listener
from refute.commands.workers.process import Request, Worker
from refute.finding import RefuteError
from refute.lsp.annotations import report_annotations
from refute.lsp.commands import Call, Commands
from refute.lsp.diagnostics import NAMES
from refute.lsp.documents import Document
from refute.lsp.features.names import Names
from refute.lsp.features.smells import Smells
from refute.lsp.progress import Report, progress, unreported
from refute.lsp.server import Server
from refute.lsp.settings import Folder
from refute.lsp.tasks import names as tasks
from refute.lsp.tasks.answers import Answer, verdict
from refute.output.style import count
from refute.project.documents import is_document
from refute.session.results import FileReport

NICENESS = 10
FILES_WORTH_A_BAR = 10


class Workspace:
    def __init__(self, server: Server, commands: Commands, names: Names, smells: Smells) -> None:
        self._smells = smells
        self._server, self._commands, self._names = server, commands, names
        self._queue = server.pool.add(Worker(NICENESS))
        self._turn = asyncio.Lock()
        self._shown: set[str] = set()
        """The closed files that may have annotations."""
        self._fresh: set[str] = set()
        """Those of them whose annotations are up to date."""
        self._unreadable: set[str] = set()
        self._asked_for_all = False
        self._losses = 0
        self._is_successor = False
        """The process has just taken over. If the cache cannot be written, it has to stay."""
        server.closed.listen(self._closed)
        server.configured.listen(self._configured)
        server.started.listen(lambda: server.scheduler.repeat(self._keep_up))
        commands.add("refute.checkWorkspace", self._check_all, "checking the workspace")

    def _closed(self, document: Document) -> None:
        if document.is_module or is_document(document.path):
            self._shown.add(str(document.path))
            self._fresh.discard(str(document.path))

    def _configured(self) -> None:
        self._fresh = set()
        self._asked_for_all = False

    def _replace_worker(self) -> None:
        self._server.pool.retire(self._queue)
        self._queue, self._losses = self._server.pool.add(Worker(NICENESS)), 0
        self._fresh = set()

    async def _keep_up(self) -> bool:
        await self._names.settled()
        if self._server.scheduler.is_typing:
            return False
        async with self._turn:
            due = await self._due()
            opened = {str(document.path) for document in self._server.documents}
            due = {folder: names - opened for folder, names in due.items()}
            async with contextlib.AsyncExitStack() as stack:
                report: Report = unreported
                if sum(map(len, due.values())) >= FILES_WORTH_A_BAR:
                    report = await stack.enter_async_context(
                        progress(self._server, "checking the workspace")
                    )
                await self._check(due, report)
            checked = [folder for folder, names in due.items() if names]
            heavy = [await self._queue.ask(folder.choice, tasks.rest) for folder in checked]
            self._is_successor = any(heavy) and not self._is_successor
            if self._is_successor:
                self._replace_worker()
        return any(due.values()) and self._losses == self._queue.worker.losses

    async def _check_all(self, call: Call) -> Answer:
        self._commands.folders()
        async with self._turn:
            self._asked_for_all, self._fresh = True, set()
            try:
                tally = await self._check(await self._due(), call.report)
            except asyncio.CancelledError:
                self._replace_worker()
                self._asked_for_all = False
                raise
        self._server.scheduler.wake()
        reasons: list[str] = []
        for folder in self._commands.folders():
            try:
                smells, unread = await self._smells.check_folder(folder, call.report)
                tally.update(smells=smells, file=len(unread))
                reasons += unread
            except RefuteError as error:
                tally["folder"] = tally["folder"] or 1
                self._server.warn_once(str(error))
        found = count(tally["findings"], "finding") if tally["findings"] else "no findings"
        parts = [f"{found} in {count(tally['checked'], 'file')}"]
        parts += [count(tally["smells"], "test smell")] if tally["smells"] else []
        nouns = [noun for noun in ("import", "file", "folder") if tally[noun]]
        gaps = [f"{count(tally[noun], noun)} not checked" for noun in nouns]
        status = verdict(tally["findings"] + tally["smells"], tally["checked"] > 0 and not gaps)
        return Answer(status, "; ".join(parts + gaps), "".join(reasons[:1]))

    async def _due(self) -> dict[Folder, frozenset[str]]:
        """The files to check in each folder that can be listed. Clears those that have gone."""
        server, listed = self._server, {}
        for folder in server.folders.inside:
            if folder.path and (
                self._asked_for_all or folder.settings.diagnostic_mode == "workspace"
            ):
                try:
                    changed, stale = await self._queue.ask(folder.choice, tasks.look_again)
                    self._fresh -= set(map(str, stale)) | (self._unreadable if changed else set())
                    listed[folder] = await self._queue.ask(
                        folder.choice, tasks.list_files, folder.path, server.folders.paths
                    )
                except RefuteError as error:
                    server.warn_once(str(error))
        if self._losses != self._queue.worker.losses:
            self._losses, self._fresh = self._queue.worker.losses, set()
        for gone in self._shown.difference(*listed.values()):
            self._shown.discard(gone)
            self._fresh.discard(gone)
            if not server.documents.at(Path(gone)):
                server.diagnostics.revise(Path(gone), NAMES)
        return {folder: names - self._fresh for folder, names in listed.items()}

    async def _check(self, due: dict[Folder, frozenset[str]], report: Report) -> Counter[str]:
        tally = Counter(folder=len(self._server.folders.inside) - len(due))
        total = sum(map(len, due.values()))

        def take(result: tuple[FileReport, str]) -> None:
            checked, text = result
            self._show(checked, text)
            tally["file" if checked.unreadable else "checked"] += 1
            tally["findings"] += len(checked.findings)
            tally["import"] += len(checked.not_checked)
            report(tally["file"] + tally["checked"], total)

        for folder, names in due.items():
            if names and folder in self._server.folders.inside:  # else its settings have changed
                # Counted as fresh from the start, so that what happens meanwhile can undo it.
                self._fresh |= names
                args = (sorted(names), folder.settings.online)
                try:
                    request = Request(folder.choice, tasks.check_closed, args)
                    await self._queue.send(request, Listener(on_part=take))
                except RefuteError as error:
                    self._fresh -= names
                    tally["folder"] += 1
                    self._server.warn_once(str(error))
        return tally

    def _show(self, report: FileReport, text: str) -> None:
        server, name = self._server, str(report.path)
        self._shown.add(name)
        if report.unreadable:
            self._unreadable.add(name)
        else:
            self._unreadable.discard(name)
        if server.documents.at(report.path):
            return
        if annotations := report_annotations(report):
            document = Document.closed(report.path, server.workspace.position_codec, text)
            server.diagnostics.show(document, NAMES, annotations)
        else:
            server.diagnostics.revise(report.path, NAMES)
