"""Warns of tests that cannot fail, and grades or mutates when asked."""

import re

from lsprotocol.types import DiagnosticSeverity as Severity

from refute.finding import RefuteError
from refute.lsp.annotations import Annotation
from refute.lsp.commands import Answer, Call, Commands, verdict
from refute.lsp.documents import Document
from refute.lsp.features.names import Names
from refute.lsp.on_pause import PauseChecker
from refute.lsp.run_results import RunResults
from refute.lsp.server import Server
from refute.lsp.tasks import suite as tasks
from refute.suite.layout import SUFFIXES

VACUOUS, NO_ASSERT = "vacuous", "no-assert"
# Other files are spared the loading of the engine.
MAY_HOLD_TESTS = re.compile(r"\b(?:[Tt]est|pytest|unittest|it[.(]\S|describe\()")


class Suite:
    def __init__(self, server: Server, commands: Commands, runs: RunResults, names: Names) -> None:
        self._server, self._commands, self._runs = server, commands, runs
        self._names = names
        PauseChecker(server, "smells", self._smells)
        commands.add("refute.score", self._score, "grading the tests")
        commands.add("refute.mutate", self._mutate, "mutating", needs="uri")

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
        wanted = (VACUOUS, NO_ASSERT, *server.settings(path).test_smells)
        if remarks is None:
            return None
        return [_smell_annotation(remark) for remark in remarks if remark.code in wanted]

    async def _score(self, call: Call) -> Answer:
        path = self._commands.document(call).path if call.uri else self._commands.folders()[0]
        result = await self._server.run_job(path, call.report, tasks.score, path)
        return verdict(result.faults, result.complete, result.summary)

    async def _mutate(self, call: Call) -> Answer:
        path = self._commands.script(call).path
        if not path.is_file():
            raise RefuteError("save the file first: the tests run against what is on disk")
        saved = Document.closed(path, self._server.workspace.position_codec)
        result = await self._server.run_job(path, call.report, tasks.mutate, path)
        annotations = (Annotation(*remark, Severity.Warning) for remark in result.remarks)
        self._runs.record(saved, "mutants", annotations, rests_on_all=True)
        return verdict(result.faults, result.complete, result.summary)


def _smell_annotation(remark: tasks.Remark) -> Annotation:
    span, code, reason = remark
    if code == NO_ASSERT:
        return Annotation(span, code, f"This test checks nothing: {reason}", Severity.Warning)
    if code == VACUOUS:
        return Annotation(span, code, f"This test cannot fail: {reason}", Severity.Warning)
    return Annotation(span, code, f"This test could be better: {reason}", Severity.Information)
