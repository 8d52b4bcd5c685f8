"""The pygls server, with the state that its features share."""

import asyncio
import logging
from collections.abc import Callable
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from refute import __version__
from refute.commands.job import Job
from refute.commands.workers.pool import Listener, Pool
from refute.commands.workers.process import Choice, Worker
from refute.lsp.diagnostics import Diagnostics
from refute.lsp.documents import Document, Documents
from refute.lsp.scheduling import Scheduler
from refute.lsp.settings import EditorSettings, Folders
from refute.output.markdown import CODE_SPAN

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger("refute")
NOTEBOOKS = types.NotebookDocumentSyncOptions(
    notebook_selector=[
        # All cells, so that their numbers are those that the user sees.
        types.NotebookDocumentFilterWithNotebook(notebook="jupyter-notebook"),
    ],
    save=False,
)


class Event(Generic[P]):
    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def listen(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def fire(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self._listeners:
            listener(*args, **kwargs)


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls would leave a malformed request waiting for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise


class Server(LanguageServer):
    def __init__(self, worker: Worker) -> None:
        super().__init__(
            "refute", __version__, types.TextDocumentSyncKind.Full, NOTEBOOKS, protocol_cls=Protocol
        )
        self.documents = Documents()
        self.diagnostics = Diagnostics(self.documents, self.text_document_publish_diagnostics)
        self.folders = Folders()
        self.first_folder: Path | None = None
        """Known at once, whereas `folders` waits for the editor's settings."""
        self.scheduler = Scheduler()
        self.pool = Pool(self.documents.unsaved, lambda: self.folders.choices)
        self.foreground = self.pool.add(worker)
        """Checks the open documents."""
        self.has_settings = asyncio.Event()
        self.started: Event[[]] = Event()
        self.configured: Event[[]] = Event()
        self.opened: Event[[Document]] = Event()
        self.edited: Event[[Document]] = Event()
        self.saved: Event[[Document]] = Event()
        self.closed: Event[[Document]] = Event()
        self._said: set[str] = set()

    def handle(self, method: str, handler: Callable[[Any], Any], options: object = None) -> None:
        """Takes over a method. pygls' own handler would keep a future for every notification."""
        self.protocol.fm.builtin_features.pop(method, None)
        self.feature(method, options)(plain_function(handler))

    def client_can(self, capability: str) -> Any:
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def settings(self, path: Path) -> EditorSettings:
        return self.folders.of(path).settings

    def choice(self, path: Path) -> Choice:
        return self.folders.of(path).choice

    async def run_job(
        self,
        path: Path,
        on_progress: Callable[[int, int], None],
        task: Callable[Concatenate[Job, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Runs long work in a process of its own, with the interpreter chosen for `path`."""
        return await self.pool.run(self.choice(path), Listener(on_progress), task, *args, **kwargs)

    def say(self, message: str, level: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn `[text](command:…)` into a link, and a message may quote the user's text.
        # It is the only Markdown that they know there.
        message = CODE_SPAN.sub(r"\1", message).replace("](", "]\u200b(")
        self.window_show_message(types.ShowMessageParams(type=level, message=f"refute: {message}"))

    def warn(self, message: str) -> None:
        """Shows the first line. A longer message, such as a test run's output, goes to the log."""
        first, _, rest = message.partition("\n")
        self.say(f"{first} (the log has more)" if rest else first, types.MessageType.Warning)
        if rest:
            self._log(message)

    def warn_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.warn(message)

    def log_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._log(message)

    def _log(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Info, message))

    @property
    def is_shut_down(self) -> bool:
        return self.protocol._shutdown

    def shutdown(self) -> None:
        """pygls would wait for its reader, which may be blocked on stdin."""
        self.pool.close()

    def report_server_error(self, error: Exception, source: object) -> None:
        log.error("%s", error)


def plain_function(handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """pygls sets attributes on a handler, which a bound method refuses."""

    async def waiting(params: Any) -> Any:
        return await handler(params)

    return waiting if iscoroutinefunction(handler) else lambda params: handler(params)
