"""Code actions. Those that edit are offered only once a check has shown that they work."""

import re
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from lsprotocol import types
from lsprotocol.types import CodeActionKind

from refute.finding import Finding, RefuteError
from refute.lsp.commands import Answer, Call, Commands
from refute.lsp.diagnostics import diagnostic
from refute.lsp.documents import Document
from refute.lsp.explanations import clipboard_text
from refute.lsp.features import packages
from refute.lsp.features.names import Names
from refute.lsp.marks import Mark
from refute.lsp.server import Server
from refute.lsp.settings import SMELLS
from refute.lsp.tasks import fixes
from refute.session.fixes.edits import Fix
from refute.session.results import FileReport

COPY = "refute.copyFinding"
KINDS = (CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite)
DEFINITION = re.compile(r"\s*(async\s+)?def\s")
MOST_MARKS = 5
"""Of a long selection. Each of a mark's fixes costs a check of the file."""


class Actions:
    def __init__(self, server: Server, commands: Commands, names: Names) -> None:
        self._server, self._names = server, names
        self._known: tuple[FileReport | None, dict[Mark, list[types.CodeAction]]] = None, {}
        """Editors ask again at every move of the cursor."""
        options = types.CodeActionOptions(code_action_kinds=list(KINDS))
        server.handle(types.TEXT_DOCUMENT_CODE_ACTION, self._actions, options)
        commands.add(COPY, self._copy, needs="text")

    async def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        server, uri = self._server, params.text_document.uri
        if params.context.trigger_kind == types.CodeActionTriggerKind.Automatic:
            await server.pace.paused()
        await self._names.settled(server.documents.path_of(uri))
        if not (document := server.documents.find(uri)):
            return []
        span, only = document.span_of(uri, params.range), params.context.only
        wanted = [kind for kind in KINDS if not only or kind.startswith(tuple(only))]
        actions: list[types.CodeAction] = []
        if CodeActionKind.QuickFix in wanted:
            marks = [mark for mark in server.diagnostics.visible(document.path) if mark.severity]
            # People ask from anywhere on the line that has the squiggle.
            chosen = [mark for mark in marks if mark.touches(span)]
            chosen = chosen or [mark for mark in marks if mark.span.line == span.line]
            for mark in chosen[:MOST_MARKS]:
                actions += await self._for_mark(document, mark)
        if CodeActionKind.RefactorRewrite in wanted:
            examples = self._examples(document, span.line)
            actions += await self._edits(document, examples, CodeActionKind.RefactorRewrite)
        return actions if server.documents.is_current(document) else []

    async def _for_mark(self, document: Document, mark: Mark) -> list[types.CodeAction]:
        report = self._names.report(document)
        if report is None or self._known[0] is not report:
            self._known = report, {}
        known = self._known[1]
        if mark not in known:
            actions = await self._edits(
                document, self._fixes(document, mark), CodeActionKind.QuickFix
            )
            actions += self._commands(document, mark)
            for action in actions:
                action.diagnostics = [diagnostic(document, mark)]
            known[mark] = actions
        return known[mark]

    async def _fixes(self, document: Document, mark: Mark) -> AsyncIterator[Fix]:
        report, finding, text = self._names.report(document), mark.finding, document.text
        if not report or report.unreadable or mark.stale or not (finding or mark.code in SMELLS):
            return
        ask, choice = self._server.foreground.ask, self._server.choice(document.path)
        if finding:
            for fix in await ask(choice, fixes.propose, text, finding, report.findings):
                if await self._holds(document, report, fix):
                    yield fix
        if ignoring := await ask(choice, fixes.ignore, text, mark.span.line, mark.code):
            yield ignoring

    async def _examples(self, document: Document, line: int) -> AsyncIterator[Fix]:
        report = self._names.report(document)
        written = "".join(document.source.lines[line - 1 : line])
        if report and not report.unreadable and not document.notebook and DEFINITION.match(written):
            ask, choice = self._server.foreground.ask, self._server.choice(document.path)
            for fix in await ask(choice, fixes.state_example, document.text, line):
                if await self._holds(document, report, fix):
                    yield fix

    async def _edits(
        self, document: Document, verified: AsyncIterator[Fix], kind: CodeActionKind
    ) -> list[types.CodeAction]:
        try:
            return [self._edit(document, fix, kind) async for fix in verified]
        except RefuteError as error:
            self._server.log_once(f"No fix could be tried: {error}")
            return []

    async def _holds(self, document: Document, report: FileReport, fix: Fix) -> bool:
        server = self._server
        return server.documents.is_current(document) and await server.foreground.ask(
            server.choice(document.path), fixes.verify, report, document.text, fix
        )

    def _edit(self, document: Document, fix: Fix, kind: CodeActionKind) -> types.CodeAction:
        changes: dict[str, list[types.TextEdit]] = {}
        for edit in sorted(fix.edits, key=lambda edit: edit.span):
            buffer, place = document.locate(edit.span)
            changes.setdefault(buffer.uri, []).append(types.TextEdit(place, edit.text))
        whole = types.WorkspaceEdit(changes=changes)
        if self._server.client_can("workspace.workspace_edit.document_changes"):
            # With the version, an editor refuses an edit that was made for older text.
            named = types.OptionalVersionedTextDocumentIdentifier
            whole = types.WorkspaceEdit(
                document_changes=[
                    types.TextDocumentEdit(named(uri=b.uri, version=b.version), changes[b.uri])
                    for b in document.buffers
                    if b.uri in changes
                ]
            )
        return types.CodeAction(fix.title, kind, is_preferred=fix.preferred or None, edit=whole)

    def _commands(self, document: Document, mark: Mark) -> Iterator[types.CodeAction]:
        if mark.finding:
            text = self._evidence(document, mark, mark.finding)
            yield _command("Copy the finding with its evidence", COPY, text=text)
        elif mark.unchecked and mark.unchecked.missing and not mark.unchecked.guarded:
            title = f"Ask the package index about `{mark.unchecked.name}`"
            yield _command(title, packages.COMMAND, uri=document.uri)

    def _evidence(self, document: Document, mark: Mark, finding: Finding) -> str:
        path, span = document.path, mark.span
        folder = self._server.folders.of(path).path
        place = (path.relative_to(folder) if folder else path).as_posix()
        if not document.uri.startswith("file:"):
            place = Path(document.uri).name
        if document.notebook:
            cell, span = document.notebook.locate(span)
            place += f", cell {cell}"
        line = document.source.lines[mark.span.line - 1]
        return clipboard_text(mark, finding, f"{place}:{span.line}:{span.column}", line)

    async def _copy(self, call: Call) -> Answer:
        if not self._server.folders.outside.settings.clipboard:
            return Answer("held", call.text or "")
        self._server.protocol.notify("refute/copy", {"text": call.text})
        return Answer("held", "copied the finding")


def _command(title: str, name: str, **argument: str) -> types.CodeAction:
    command = types.Command(title=title, command=name, arguments=[argument])
    return types.CodeAction(title, CodeActionKind.QuickFix, command=command)
