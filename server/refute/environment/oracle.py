"""Asks the project's interpreter what its dependencies hold, and keeps the answers on disk."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refute.environment.installed import Installed
from refute.environment.tables import ClassTable, Entry, ModuleTable, ObjectPath
from refute.finding import RefuteError
from refute.project.cache import cache_folder, entry_path, file_stamp, load_entry, store_entry

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from refute.sandbox import Guest

SECONDS = 60.0
MEMORY_MB = 4096
MOST_GUESTS = 16
STANDARD = ""


class StillImporting(RefuteError):
    """The asker's patience ran out. The question stands, so asking again loses no time."""


class Oracle:
    """Each package has its own process, so that none can change or cost another's answers."""

    def __init__(self, installed: Installed) -> None:
        self.installed = installed
        self.losses = 0
        """How many questions went unanswered; what rests on one must not be stored."""
        self._patience: float | None = None
        self._queues: dict[str, ThreadPoolExecutor] = {}
        self._standing: dict[tuple[object, ...], Future[Any]] = {}
        self._answers: dict[tuple[object, ...], Any] = {}
        self._guests: dict[str, Guest] = {}
        self._hung: dict[str, str] = {}
        self._lock = threading.Lock()
        self._closed = False

    def module(self, name: str) -> ModuleTable:
        parent = name.rpartition(".")[0]
        # A package that hangs would hang again for each of its modules.
        if parent and "members" not in (above := self.module(parent)):
            return above
        table: ModuleTable = self.ask(name, "module", name)
        return table

    def attribute(self, module: str, name: str) -> Entry:
        answer: Entry = self.ask(module, "attribute", module, name)
        return answer if "kind" in answer else {"kind": "unknown"}

    def classes(self, path: ObjectPath) -> list[ClassTable]:
        """The class at `path`, then some of its bases; nothing if there is no such class."""
        tables: list[ClassTable] = self.ask(str(path[0]), "class", path).get("tables", [])
        return tables

    def ask(self, module: str, *question: object) -> Any:
        """The answer of the process that imports `module`; it has a `failure` if there is none."""
        if question not in self._answers:
            self._answers[question] = self._stored_or_asked(module, question)
        return self._answers[question]

    def ask_once(self, *question: object) -> Any:
        """An answer that needs no package, and is not kept."""
        answer, is_lasting = self._exchange(STANDARD, question)
        self.losses += not is_lasting
        return answer

    @contextlib.contextmanager
    def waiting_at_most(self, seconds: float | None) -> Iterator[None]:
        """Meanwhile, a package that is slower to answer raises `StillImporting`."""
        self._patience = seconds
        try:
            yield
        finally:
            self._patience = None

    def rest(self) -> None:
        """Ends the processes. The next question starts one again."""
        with self._lock:
            guests, self._guests = self._guests, {}
        for guest in guests.values():
            guest.close()

    def close(self) -> None:
        self._closed = True
        self.rest()

    def _stored_or_asked(self, module: str, question: tuple[object, ...]) -> Any:
        path = entry_path("facts", self.installed.stamp, question)
        answer, stamp = load_entry(path) or (None, None)
        if answer is not None and stamp == file_stamp(answer.get("file") or ""):
            return answer
        top = module.partition(".")[0]
        package = top if self.installed.has(top) else STANDARD
        ask = partial(self._asked, package, module, question, path)
        if package == STANDARD or (self._patience is None and package not in self._queues):
            return ask()
        return self._queued(package, question, ask)

    def _queued(self, package: str, question: tuple[object, ...], ask: Callable[[], Any]) -> Any:
        """Asks on the package's own thread, which goes on waiting when the asker does not."""
        from concurrent.futures import ThreadPoolExecutor, wait

        if package not in self._queues:
            self._queues[package] = ThreadPoolExecutor(1)
        if question not in self._standing:
            self._standing[question] = self._queues[package].submit(ask)
        if not wait([self._standing[question]], self._patience).done:
            raise StillImporting(f"`{package}` is still being imported")
        return self._standing.pop(question).result()

    def _asked(self, package: str, module: str, question: tuple[object, ...], path: Path) -> Any:
        if module in self._hung:
            return {"failure": self._hung[module]}
        answer, is_lasting = self._exchange(package, question)
        if is_lasting:
            store_entry(path, (answer, file_stamp(answer.get("file") or "")))
        else:
            self.losses += 1
            self._hung[module] = answer["failure"]
        return answer

    def _exchange(self, package: str, question: tuple[object, ...]) -> tuple[Any, bool]:
        from refute.sandbox import GuestLost

        is_retry = False
        while True:
            try:
                guest = self._guest(package)
                guest.send(question)
                answer = guest.receive(self._seconds)
            except RefuteError as error:
                return {"failure": f"could not be asked: {error}"}, False
            except GuestLost as lost:
                self._guests.pop(package, None)
                if is_retry or lost.timed_out:
                    return {"failure": f"{lost.reason} on import"}, False
                is_retry = True  # it may have been killed, or have died of something else
            except BaseException:
                # The answer that is still to come would be taken for the next one.
                self.rest()
                raise
            else:
                # A failure may come of the moment, as of a full disk.
                return answer, "OSError" not in answer.get("failure", "")

    @cached_property
    def _seconds(self) -> float:
        with contextlib.suppress(KeyError, ValueError):
            return float(os.environ["REFUTE_IMPORT_TIMEOUT"])
        return SECONDS

    def _guest(self, package: str) -> "Guest":
        from refute.sandbox import Guest, Limits, Policy

        with self._lock:
            if self._closed:
                raise RefuteError("the check was stopped")
            if (guest := self._guests.pop(package, None)) is None:
                if len(self._guests) >= MOST_GUESTS:
                    self._guests.pop(next(iter(self._guests))).close()
                limits, cache = Limits(memory_mb=MEMORY_MB), cache_folder() / "libraries"
                policy = Policy(self.installed.interpreter, limits=limits, cache=cache)
                guest = Guest("oracle", policy)
                guest.send([str(root) for root in self.installed.editables.roots])
            self._guests[package] = guest
            return guest
