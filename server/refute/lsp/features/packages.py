"""Asks the package index about missing imports: once when told to, or always if `online` is set."""

import asyncio
from pathlib import Path

from refute.finding import RefuteError
from refute.lsp.annotations import report_annotations
from refute.lsp.commands import Call, Commands
from refute.lsp.diagnostics import NAMES, PACKAGES
from refute.lsp.documents import Document
from refute.lsp.features.names import Names
from refute.lsp.progress import Report, unreported
from refute.lsp.server import Server
from refute.lsp.tasks.answers import Answer, verdict
from refute.lsp.tasks.names import check_online
from refute.output.style import some
from refute.session.results import FileReport

COMMAND = "refute.checkPackages"
SECONDS_TO_FINISH_A_NAME = 1.5
"""So that the index does not hear every prefix of a name that is being typed."""
NAMES_SHOWN = 3


class Packages:
    def __init__(self, server: Server, commands: Commands, names: Names) -> None:
        self._server, self._commands, self._names = server, commands, names
        self._asked: dict[Path, list[object]] = {}
        commands.add(COMMAND, self._once, "asking the package index", needs="uri")
        server.started.listen(lambda: server.scheduler.repeat(self._keep_up))
        server.closed.listen(lambda document: self._forget(document.path))
        server.configured.listen(self._configured)

    def _forget(self, path: Path) -> None:
        self._asked.pop(path, None)
        self._server.diagnostics.revise(path, PACKAGES)

    def _configured(self) -> None:
        for path in list(self._asked):
            self._forget(path)

    async def _once(self, call: Call) -> Answer:
        report = await self._ask(self._commands.document(call), call.report)
        if report.unreadable:
            return Answer("unchecked", f"{report.path.name}: {report.unreadable}")
        invented = ["; ".join([each.detail, *each.evidence[-1:]]) for each in report.findings]
        unchecked = [f"`{item.name}` was not checked: {item.reason}" for item in report.not_checked]
        summary = some(invented + unchecked, NAMES_SHOWN)
        summary = summary or f"every package that {report.path.name} names exists"
        return Answer(verdict(len(invented), not unchecked), summary)

    async def _keep_up(self) -> bool:
        server = self._server
        await self._names.settled()
        due = [d for d in server.documents if server.settings(d.path).online and self._is_due(d)]
        if due:
            await asyncio.sleep(SECONDS_TO_FINISH_A_NAME)
        for document in filter(server.documents.is_current, due):
            try:
                await self._ask(document, unreported)
            except RefuteError as error:
                server.warn_once(str(error))
            self._asked[document.path] = self._missing(document)
        return bool(due)

    def _is_due(self, document: Document) -> bool:
        missing = self._missing(document)
        return bool(missing) and missing != self._asked.get(document.path)

    def _missing(self, document: Document) -> list[object]:
        annotations = self._server.diagnostics.of(document.path, NAMES)
        missing = [each.unchecked or each.finding for each in annotations if each.awaits_index]
        # An answer goes with its text, so one that was cut and pasted must be asked for again.
        answers = len(self._server.diagnostics.of(document.path, PACKAGES))
        return [*missing, answers] if missing else []

    async def _ask(self, document: Document, report: Report) -> FileReport:
        path = document.path
        result = await self._server.run_job(path, report, check_online, path, document.text)
        if self._server.documents.at(path):
            self._server.diagnostics.show(document, PACKAGES, report_annotations(result))
        return result
