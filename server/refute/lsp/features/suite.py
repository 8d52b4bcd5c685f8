"""Grades the test suite, or mutates a file, when asked."""

from pathlib import Path

from lsprotocol.types import DiagnosticSeverity as Severity

from refute.finding import RefuteError
from refute.lsp.annotations import Annotation
from refute.lsp.commands import Call, Commands
from refute.lsp.documents import Document
from refute.lsp.run_results import RunResults
from refute.lsp.server import Server
from refute.lsp.tasks import suite as tasks
from refute.lsp.tasks.answers import Answer
from refute.lsp.tasks.basis import fingerprint
from refute.output.style import some
from refute.project.projects import project_root

FILES_NAMED = 3


class Suite:
    def __init__(self, server: Server, commands: Commands, runs: RunResults) -> None:
        self._server, self._commands, self._runs = server, commands, runs
        commands.add("refute.score", self._score, "grading the tests")
        commands.add("refute.mutate", self._mutate, "mutating", needs="uri")

    async def _score(self, call: Call) -> Answer:
        path = self._commands.document(call).path if call.uri else self._commands.folders()[0]
        answer = await self._server.run_job(path, call.report, tasks.score, path)
        if unsaved := self._unsaved(path):
            return answer._replace(totals=f"{answer.totals}, without the changes to {unsaved}")
        return answer

    async def _mutate(self, call: Call) -> Answer:
        path = self._commands.script(call).path
        if unsaved := self._unsaved(path) if path.is_file() else path.name:
            raise RefuteError(f"save {unsaved} first: the tests run on the saved files")
        saved = Document.closed(path, self._server.workspace.position_codec)
        command = self._server.settings(path).test_command
        answer, remarks = await self._server.run_job(path, call.report, tasks.mutate, path, command)
        annotations = (Annotation(*remark, Severity.Warning) for remark in remarks)
        self._runs.record(saved, "mutants", annotations, answer.basis)
        return answer

    def _unsaved(self, path: Path) -> str:
        """The modules of its project whose buffers differ from their files."""
        root = project_root(path)
        names = [
            module.name
            for module, text in self._server.documents.unsaved().items()
            if module.is_relative_to(root) and fingerprint(module, text) != fingerprint(module)
        ]
        return some(names, FILES_NAMED)
