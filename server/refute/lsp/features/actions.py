"""Code actions. Those that edit are offered only once a check has shown that they work."""

import re
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from lsprotocol import types
from lsprotocol.types import CodeActionKind

from refute.edits.text import Fix
from refute.finding import Finding, Kind, RefuteError
from refute.lsp.annotations import Annotation
from refute.lsp.commands import Call, Commands
from refute.lsp.diagnostics import diagnostic
from refute.lsp.documents import Document
from refute.lsp.features import packages
from refute.lsp.features.names import Names
from refute.lsp.hover_text import clipboard_text
from refute.lsp.server import Server
from refute.lsp.settings import SMELLS
from refute.lsp.tasks import fixes
from refute.lsp.tasks.answers import Answer
from refute.session.results import FileReport

COPY = "refute.copyFinding"
FIX_ALL = "source.fixAll.refute"
KINDS = (CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL)
DEFINITION = re.compile(r"\s*(async\s+)?def\s")
MOST_ANNOTATIONS = 5
"""How many in a selection get actions. Each fix costs a check of the file."""


class Actions:
    def __init__(self, server: Server, commands: Commands, names: Names) -> None:
        self._server, self._names = server, names
        self._known: tuple[FileReport | None, dict[Annotation, list[types.CodeAction]]] = None, {}
        """Editors ask again at every move of the cursor."""
        options = types.CodeActionOptions(code_action_kinds=list(KINDS))
        server.handle(types.TEXT_DOCUMENT_CODE_ACTION, self._actions, options)
        commands.add(COPY, self._copy, needs="text")

    async def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        server, uri = self._server, params.text_document.uri
        if params.context.trigger_kind == types.CodeActionTriggerKind.Automatic:
            await server.scheduler.paused()
        await self._names.settled(server.documents.path_of(uri))
        if not (document := server.documents.find(uri)):
            return []
        span, only = document.span_of(uri, params.range), params.context.only
        wanted = [kind for kind in KINDS if not only or kind.startswith(tuple(only))]
        actions: list[types.CodeAction] = []
        if CodeActionKind.QuickFix in wanted:
            shown = [each for each in server.diagnostics.visible(document.path) if each.severity]
            # People ask from anywhere on the line that has the squiggle.
            chosen = [each for each in shown if each.touches(span)]
            chosen = chosen or [each for each in shown if each.span.line == span.line]
            for annotation in chosen[:MOST_ANNOTATIONS]:
                actions += await self._for_annotation(document, annotation)
        if CodeActionKind.RefactorRewrite in wanted:
            examples = self._examples(document, span.line)
            actions += await self._edits(document, examples, CodeActionKind.RefactorRewrite)
        if only and FIX_ALL in wanted:
            actions += await self._edits(document, self._fix_all(document), FIX_ALL)
        return actions if server.documents.is_current(document) else []

    async def _for_annotation(
        self, document: Document, annotation: Annotation
    ) -> list[types.CodeAction]:
        report = self._names.report(document)
        if report is None or self._known[0] is not report:
            self._known = report, {}
        known = self._known[1]
        if annotation not in known:
            actions = await self._edits(
                document, self._fixes(document, annotation), CodeActionKind.QuickFix
            )
            actions += self._commands(document, annotation)
            for action in actions:
                action.diagnostics = [diagnostic(document, annotation)]
            known[annotation] = actions
        return known[annotation]

    async def _fixes(self, document: Document, annotation: Annotation) -> AsyncIterator[Fix]:
        report, finding = self._names.report(document), annotation.finding
        if not report or annotation.stale or not (finding or annotation.code in SMELLS):
            return
        if report.unreadable or (document.notebook and annotation.code == Kind.SYNTAX):
            return  # the line was not part of the text that was checked
        text = self._names.checked_text(document)
        ask, choice = self._server.foreground.ask, self._server.choice(document.path)
        if finding:
            for fix in await ask(
                choice, fixes.propose, report.path, text, finding, report.findings
            ):
                if await self._holds(document, report, fix):
                    yield fix
        if ignoring := await ask(
            choice, fixes.ignore, report.path, text, annotation.span.line, annotation.code
        ):
            yield ignoring

    async def _fix_all(self, document: Document) -> AsyncIterator[Fix]:
        report = self._names.report(document)
        if report and report.findings and not document.notebook:
            ask, choice = self._server.foreground.ask, self._server.choice(document.path)
            if (fix := await ask(choice, fixes.fix_all, report, document.text)).edits:
                yield fix

    async def _examples(self, document: Document, line: int) -> AsyncIterator[Fix]:
        report = self._names.report(document)
        written = "".join(document.source.lines[line - 1 : line])
        if report and not report.unreadable and not document.notebook and DEFINITION.match(written):
            ask, choice = self._server.foreground.ask, self._server.choice(document.path)
            for fix in await ask(choice, fixes.state_example, report.path, document.text, line):
                if await self._holds(document, report, fix):
                    yield fix

    async def _edits(
        self, document: Document, verified: AsyncIterator[Fix], kind: str
    ) -> list[types.CodeAction]:
        try:
            return [self._edit(document, fix, kind) async for fix in verified]
        except RefuteError as error:
            self._server.log_once(f"No fix could be tried: {error}")
            return []

    async def _holds(self, document: Document, report: FileReport, fix: Fix) -> bool:
        server = self._server
        return server.documents.is_current(document) and await server.foreground.ask(
            server.choice(document.path),
            fixes.verify,
            report,
            self._names.checked_text(document),
            fix,
        )

    def _edit(self, document: Document, fix: Fix, kind: str) -> types.CodeAction:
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

    def _commands(self, document: Document, annotation: Annotation) -> Iterator[types.CodeAction]:
        if annotation.finding:
            text = self._evidence(document, annotation, annotation.finding)
            yield _command("Copy the finding with its evidence", COPY, text=text)
        if annotation.unchecked and (install := annotation.unchecked.install):
            yield _command(f"Copy the install command: `{install[0]}`", COPY, text=install[0])
        if annotation.awaits_index:
            name = document.source.written(annotation.span)
            title = f"Ask the package index about `{name}`"
            yield _command(title, packages.COMMAND, uri=document.uri)

    def _evidence(self, document: Document, annotation: Annotation, finding: Finding) -> str:
        path, span = document.path, annotation.span
        folder = self._server.folders.of(path).path
        place = (path.relative_to(folder) if folder else path).as_posix()
        if not document.uri.startswith("file:"):
            place = Path(document.uri).name
        if document.notebook:
            cell, span = document.notebook.locate(span)
            place += f", cell {cell}"
        line = document.source.lines[annotation.span.line - 1]
        return clipboard_text(annotation, finding, f"{place}:{span.line}:{span.column}", line)

    async def _copy(self, call: Call) -> Answer:
        if not self._server.folders.outside.settings.clipboard:
            return Answer("held", call.text or "")
        self._server.protocol.notify("refute/copy", {"text": call.text})
        return Answer("held", "copied")


def _command(title: str, name: str, **argument: str) -> types.CodeAction:
    command = types.Command(title=title, command=name, arguments=[argument])
    return types.CodeAction(title, CodeActionKind.QuickFix, command=command)
