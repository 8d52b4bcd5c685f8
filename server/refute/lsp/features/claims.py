"""Checks the claims of a commit message as it is typed, and of another buffer once asked to."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity
from pygls.exceptions import JsonRpcException

from refute.finding import RefuteError
from refute.lsp.annotations import TOP, Annotation, not_checked_annotation
from refute.lsp.commands import Call, Commands
from refute.lsp.documents import Document
from refute.lsp.on_pause import PauseChecker
from refute.lsp.progress import Report, unreported
from refute.lsp.server import Server
from refute.lsp.tasks import claims as tasks
from refute.lsp.tasks.answers import Answer, verdict
from refute.output.style import count

if TYPE_CHECKING:
    from refute.claims.results import Audit, Evidence

COMMIT_MESSAGE = "COMMIT_EDITMSG"
UNCOMMITTED = "None: check uncommitted work"


class Claims:
    def __init__(self, server: Server, commands: Commands) -> None:
        self._server, self._commands = server, commands
        self._bases: dict[Path, str | None] = {}
        """Of the descriptions that are being followed."""
        self._git_states: dict[Path, object] = {}
        self._checker = PauseChecker(server, "claims", self._look)
        commands.add("refute.checkClaims", self._check, "checking claims", needs="uri")
        server.closed.listen(self._closed)
        server.started.listen(lambda: server.scheduler.repeat(self._follow_git))

    def _closed(self, document: Document) -> None:
        self._bases.pop(document.path, None)
        self._git_states.pop(document.path, None)

    async def _follow_git(self) -> None:
        for path, before in list(self._git_states.items()):
            if await asyncio.to_thread(tasks.git_state, self._folder(path)) != before:
                self._checker.look_again(path)

    async def _look(self, document: Document) -> list[Annotation] | None:
        if document.path.name != COMMIT_MESSAGE and document.path not in self._bases:
            return None
        try:
            return list(_annotations(await self._audit(document, self._bases.get(document.path))))
        except RefuteError as error:
            return [not_checked_annotation(TOP, "This description", str(error))]

    async def _check(self, call: Call) -> Answer:
        document, base = self._commands.document(call), call.base
        if base is None and document.path.name != COMMIT_MESSAGE:
            base = await self._find_base(self._folder(document.path))
        audit = await self._audit(document, base, call.report)
        if self._server.documents.at(document.path):
            self._bases[document.path] = base
        self._checker.show(document, _annotations(audit))
        return _answer(audit)

    async def _find_base(self, folder: Path) -> str:
        bases = await self._server.run_job(folder, unreported, tasks.likely_bases, folder)
        if len(bases) == 1:
            return bases[0]
        titles = {UNCOMMITTED if base == tasks.UNCOMMITTED else base: base for base in bases}
        question = types.ShowMessageRequestParams(
            type=types.MessageType.Info,
            message="refute: Which branch will this change be merged into?",
            actions=list(map(types.MessageActionItem, titles)),
        )
        with contextlib.suppress(JsonRpcException):
            if chosen := await self._server.window_show_message_request_async(question):
                return titles[chosen.title]
        raise RefuteError("no base branch was chosen, so the description was not checked")

    def _folder(self, path: Path) -> Path:
        # Tools such as `gh` have the description written in a temporary folder.
        if path.name == COMMIT_MESSAGE:
            return path.parent.parent if path.parent.name == ".git" else path.parent
        is_inside = self._server.folders.of(path).path
        return path.parent if is_inside else self._server.first_folder or path.parent

    async def _audit(
        self, document: Document, base: str | None, report: Report = unreported
    ) -> Audit:
        path, text, folder = document.path, document.text, self._folder(document.path)
        state = await asyncio.to_thread(tasks.git_state, folder)
        if self._server.documents.at(path):
            self._git_states[path] = state
        if path.name == COMMIT_MESSAGE:
            return await self._server.run_job(path, report, tasks.of_message, path, text)
        return await self._server.run_job(
            path, report, tasks.of_description, folder, path, text, base
        )


def _annotations(audit: Audit) -> Iterator[Annotation]:
    """Claims that are not accused have no squiggle, but hover gives their verdict."""
    from refute.claims.results import Verdict

    severities = {Verdict.PANTS_ON_FIRE: Severity.Error, Verdict.CONTRADICTED: Severity.Warning}
    if not audit.meta.files_changed:
        if audit.claims:
            yield not_checked_annotation(TOP, "This description", _no_change(audit))
        return
    for claim in audit.claims:
        severity = severities.get(claim.verdict)
        message = claim.explanation if severity else f"{claim.verdict}: {claim.explanation}"
        related = tuple(_related(Path(audit.root), evidence) for evidence in claim.evidence)
        yield Annotation(claim.span, claim.verdict.value, message, severity, related=related)


def _related(root: Path, evidence: Evidence) -> tuple[Path, int, str]:
    text = evidence.text.strip() or evidence.path
    if evidence.side == "base":
        text = f"before the change: {text}"
    return root / evidence.path, evidence.line, text


def _no_change(audit: Audit) -> str:
    return f"nothing has changed since {audit.meta.base_ref}"


def _answer(audit: Audit) -> Answer:
    from refute.claims.results import Verdict

    if not audit.meta.files_changed:
        return Answer("unchecked", f"the description was not checked: {_no_change(audit)}")
    change = f"{count(audit.meta.files_changed, 'file')} changed since {audit.meta.base_ref}"
    counts = [f"{number} {ruled}" for ruled, number in reversed(audit.summary.items()) if number]
    summary = f"{', '.join(counts) or 'no claim was found'}, against {change}"
    complete = bool(audit.claims) and not audit.summary[Verdict.UNVERIFIABLE]
    return Answer(verdict(len(audit.accusations), complete), "; ".join([summary, *audit.notes]))
