"""The pygls server, with the state that its features share."""

import asyncio
import logging
from collections.abc import Callable
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from refute import __version__
from refute.commands.job import Job
from refute.commands.workers.pool import Listener, Pool
from refute.commands.workers.process import Choice, Worker
from refute.lsp.diagnostics import Diagnostics
from refute.lsp.documents import Document, Documents, path_of
from refute.lsp.protocol import Protocol, converter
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


class Server(LanguageServer):
    def __init__(self, worker: Worker) -> None:
        super().__init__(
            "refute",
            __version__,
            types.TextDocumentSyncKind.Full,
            NOTEBOOKS,
            protocol_cls=Protocol,
            converter_factory=converter,
        )
        self.documents = Documents()
        self.diagnostics = Diagnostics(self.documents, self.text_document_publish_diagnostics)
        self.folders = Folders()
        self.first_folder: Path | None = None
        """Known at once, whereas `folders` waits for the editor's settings."""
        self.scheduler = Scheduler()
        self.pool = Pool(self.documents.unsaved, lambda: self.choices)
        self.foreground = self.pool.add(worker)
        """Checks the open documents."""
        self.has_settings = asyncio.Event()
        self.kernels: dict[Path | str, Choice] = {}
        """The interpreter of each notebook's kernel, by path or, if it has none, by address."""
        self.initializing: Event[[]] = Event()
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
        document = self.documents.at(path)
        kernel = document and self.kernels.get(path_of(document.uri) or document.uri)
        return kernel or self.folders.of(path).choice

    @property
    def choices(self) -> frozenset[Choice]:
        return self.folders.choices.union(self.kernels.values())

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
        message = f"refute: {as_plain_text(message)}"
        self.window_show_message(types.ShowMessageParams(type=level, message=message))

    def warn(self, message: str, is_logged: bool = False) -> None:
        """Shows the first line. A longer message, such as a test run's output, goes to the log."""
        first, _, rest = message.partition("\n")
        self.say(
            f"{first.rstrip()} (the log has more)" if rest else first, types.MessageType.Warning
        )
        if not is_logged:
            self.log(message)

    def warn_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.warn(message)

    def log_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.log(message)

    def log(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Info, message))

    @property
    def is_shut_down(self) -> bool:
        return self.protocol._shutdown

    def shutdown(self) -> None:
        """pygls would wait for its reader, which may be blocked on stdin."""
        self.pool.close()

    def report_server_error(self, error: Exception, source: object) -> None:
        log.error("%s", error)


def as_plain_text(message: str) -> str:
    """A message may quote the user's text, and editors turn `[text](command:…)` into a link."""
    return CODE_SPAN.sub(r"\1", message).replace("](", "]\u200b(")


def plain_function(handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """pygls sets attributes on a handler, which a bound method refuses."""

    async def waiting(params: Any) -> Any:
        return await handler(params)

    return waiting if iscoroutinefunction(handler) else lambda params: handler(params)
