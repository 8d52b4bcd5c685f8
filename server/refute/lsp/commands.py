"""Runs the editor's commands: their arguments, progress, cancelling and answers."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from refute.finding import RefuteError
from refute.lsp.documents import Document, path_of
from refute.lsp.progress import Report, progress, unreported
from refute.lsp.results_view import ResultsView
from refute.lsp.server import Server, log
from refute.lsp.tasks.answers import Answer

FIELDS = {"uri": str, "line": int, "function": str, "base": str, "text": str}


@dataclass
class Call:
    """One use of a command."""

    uri: str | None = None
    line: int | None = None
    function: str | None = None
    base: str | None = None
    text: str | None = None
    report: Report = unreported

    @property
    def chosen(self) -> str | int | None:
        """The function that is meant: its name, else a line of it, counted from 1."""
        return self.function or (None if self.line is None else self.line + 1)


Handler = Callable[[Call], Awaitable[Answer]]


class Commands:
    def __init__(self, server: Server, view: ResultsView) -> None:
        self._server, self._view = server, view
        self._handlers: dict[str, tuple[Handler, str, str | None]] = {}
        # pygls' own dispatch coerces arguments, and lets a cancelled command run on.
        server.handle(types.WORKSPACE_EXECUTE_COMMAND, self._execute)

    def add(self, name: str, handler: Handler, title: str = "", needs: str | None = None) -> None:
        """`title` heads its progress bar, if it has one; `needs` names a required field."""
        self._handlers[name] = (handler, title, needs)
        self._server.protocol.fm.commands[name] = handler

    def document(self, call: Call) -> Document:
        """The open document that a call names, else the file."""
        if document := self._server.documents.find(call.uri or ""):
            return document
        path = path_of(call.uri or "")
        if path is None:
            raise RefuteError(f"{call.uri} is neither open nor a file")
        try:
            return Document.closed(path, self._server.workspace.position_codec)
        except RefuteError as error:
            raise RefuteError(f"{path.name}: {error}") from error

    def script(self, call: Call) -> Document:
        """The same, if it is something that can be run."""
        document = self.document(call)
        if document.notebook or not document.is_python:
            raise RefuteError(f"{document.path.name} is not a Python file, so nothing was run")
        return document

    def folders(self) -> list[Path]:
        if not self._server.folders.paths:
            raise RefuteError("no folder is open")
        return self._server.folders.paths

    async def _execute(self, params: types.ExecuteCommandParams) -> dict[str, str]:
        if params.command not in self._handlers:
            raise JsonRpcInvalidParams(f"there is no command {params.command}")
        handler, title, needs = self._handlers[params.command]
        call = _call(params, needs)
        await self._server.has_settings.wait()
        answer = await self.run(handler, call, title, params.work_done_token)
        self._server.log(answer.summary)
        if answer.rows and self._server.folders.outside.settings.results_view:
            self._view.show(params.command, answer)
        elif answer.status == "held":
            self._server.say(answer.summary)
        else:
            self._server.warn(answer.summary, is_logged=True)
        return {"status": answer.status, "summary": answer.summary}

    async def run(
        self, handler: Handler, call: Call, title: str, token: types.ProgressToken | None = None
    ) -> Answer:
        try:
            if not title:
                return await handler(call)
            return await self._with_progress(handler, call, title, token)
        except RefuteError as error:
            return Answer("unchecked", str(error))
        except Exception as error:
            log.exception("internal error")
            return Answer("unchecked", f"an internal error of refute: {error!r}")

    async def _with_progress(
        self, handler: Handler, call: Call, title: str, token: types.ProgressToken | None
    ) -> Answer:
        # The work starts at once, without waiting for the editor to make the bar.
        bars: list[Report] = [unreported]
        call.report = lambda done, total: bars[-1](done, total)
        work = asyncio.ensure_future(handler(call))
        try:
            async with progress(self._server, title, token, work.cancel) as report:
                bars.append(report)
                await asyncio.wait([work])
            return Answer("unchecked", "cancelled") if work.cancelled() else work.result()
        finally:
            work.cancel()


def _call(params: types.ExecuteCommandParams, needs: str | None) -> Call:
    sent = (params.arguments[0] if params.arguments else None) or {}
    if not isinstance(sent, dict):
        raise JsonRpcInvalidParams(f"{params.command} takes one object")
    given = {name: sent[name] for name in FIELDS if sent.get(name) is not None}
    for name, value in given.items():
        if type(value) is not FIELDS[name]:
            raise JsonRpcInvalidParams(f"`{name}` must be of type {FIELDS[name].__name__}")
    if needs and needs not in given:
        raise JsonRpcInvalidParams(f"{params.command} needs `{needs}`")
    return Call(**given)
