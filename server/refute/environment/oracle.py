"""Asks the project's interpreter what its dependencies hold, and keeps the answers on disk."""

import contextlib
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refute.environment.installed import Installed, installation_stamp
from refute.environment.tables import ClassTable, Entry, ModuleTable, ObjectPath
from refute.finding import RefuteError
from refute.project.cache import cache_folder, entry_path, file_stamp, load_entry, store_entry
from refute.project.interpreters import NO_INTERPRETER

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from refute.sandbox import Guest

SECONDS = 60.0
MEMORY_MB = 4096
MOST_GUESTS = 16
STANDARD = ""
# Only a change to what is installed can mend these failures, and answers rest on that.
BY_INSTALLATION = re.compile(r"ModuleNotFoundError: No module named|^not a class|^AttributeError")
# A long-lived process tries a failed import again ever more rarely, down to this often.
LONGEST_PAUSE_SECONDS = 120.0


class StillWorking(RefuteError):
    """The asker's patience ran out. The question stands, so asking again loses no time."""


@dataclass
class Grounds:
    """What answers rest on, beyond the list of what is installed."""

    packages: dict[str, int] = field(default_factory=dict)
    """The stamp of each package whose files were read."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why each module that could not be imported failed. Anything on the machine may mend it."""


class Oracle:
    """Each package has its own process, so that none can change or cost another's answers."""

    def __init__(self, installed: Installed) -> None:
        self.installed = installed
        self.losses = 0
        """How many questions went unanswered; what rests on one must not be stored."""
        self._failures: dict[str, str] = {}
        self._retry_at = self._pause = 0.0
        self._patience: float | None = None
        self._postpones_trials = False
        self._queues: dict[str, ThreadPoolExecutor] = {}
        self._standing: dict[tuple[object, ...], Future[Any]] = {}
        self._answers: dict[tuple[object, ...], Any] = {}
        self._guests: dict[str, Guest] = {}
        self._slowest = defaultdict[str, float](float)
        """The seconds of each package's slowest answer, which is mostly its import."""
        self._hung: dict[str, str] = {}
        self._lock = threading.Lock()
        self._closed = False

    def module(self, name: str) -> ModuleTable:
        if not name:
            return {"absent": name}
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

    def trial(self, module: str, *question: object) -> Any:
        """Empty where the kernel enforces no sandbox. None if it is put off, and was never run."""
        if question in self._answers:
            return self._answers[question]
        if (stored := self._stored(module, question)) is not None:
            return self._answers.setdefault(question, stored)
        from refute.sandbox import level_in_force

        if self.installed.interpreter.problem or not level_in_force().is_enforced:
            return {}
        return None if self._postpones_trials else self.ask(module, *question)

    def ask_once(self, *question: object) -> Any:
        """An answer that needs no package, and is not kept."""
        answer, is_lasting = self._exchange(STANDARD, question)
        self.losses += not is_lasting
        return answer

    @property
    def grounds(self) -> Grounds:
        return Grounds(dict(self.installed.used), dict(self._failures))

    def holds(self, grounds: Grounds) -> bool:
        """Whether answers that rest on `grounds` would be given again."""
        interpreter = self.installed.interpreter
        return (
            installation_stamp(interpreter) == self.installed.stamp
            and all(self.installed.has_stamp(top, was) for top, was in grounds.packages.items())
            and self._still_fail(grounds.failures)
        )

    def _still_fail(self, failures: dict[str, str]) -> bool:
        if not failures or time.monotonic() < self._retry_at:
            return True
        with contextlib.closing(Oracle(self.installed)) as fresh:
            is_same = all(
                fresh.module(name).get("failure") == why for name, why in failures.items()
            )
        self._retry_at = time.monotonic() + self._pause
        self._pause = min(2 * self._pause + 1, LONGEST_PAUSE_SECONDS)
        return is_same

    @contextlib.contextmanager
    def waiting_at_most(
        self, seconds: float | None, postpones_trials: bool = False
    ) -> Iterator[None]:
        """Meanwhile, a package that is slower to answer raises `StillWorking`."""
        self._patience, self._postpones_trials = seconds, postpones_trials
        try:
            yield
        finally:
            self._patience, self._postpones_trials = None, False

    def rest(self) -> None:
        """Ends the processes. The next question starts one again."""
        with self._lock:
            guests, self._guests = self._guests, {}
        for guest in guests.values():
            guest.close()

    def close(self) -> None:
        self._closed = True
        self.rest()

    def _entry_path(self, question: tuple[object, ...]) -> Path:
        return entry_path("facts", self.installed.bare_stamp, question)

    def _stored(self, module: str, question: tuple[object, ...]) -> Any:
        answer, stamps = load_entry(self._entry_path(question)) or (None, None)
        return answer if answer is not None and stamps == self._stamps(module, answer) else None

    def _stored_or_asked(self, module: str, question: tuple[object, ...]) -> Any:
        if (stored := self._stored(module, question)) is not None:
            return stored
        top = module.partition(".")[0]
        self.installed.use(top)  # before the import, in case a file changes meanwhile
        package = top if self.installed.has(top) else STANDARD
        ask = partial(self._asked, package, module, question)
        if package == STANDARD or (self._patience is None and package not in self._queues):
            return ask()
        return self._queued(package, question, ask)

    def _stamps(self, module: str, answer: dict[str, Any]) -> list[object]:
        tops = [module.partition(".")[0], *answer["loaded"]]
        return [file_stamp(answer.get("file") or ""), *map(self.installed.use, tops)]

    def _queued(self, package: str, question: tuple[object, ...], ask: Callable[[], Any]) -> Any:
        """Asks on the package's own thread, which goes on waiting when the asker does not."""
        from concurrent.futures import ThreadPoolExecutor, wait

        if package not in self._queues:
            self._queues[package] = ThreadPoolExecutor(1)
        if question not in self._standing:
            self._standing[question] = self._queues[package].submit(ask)
        if not wait([self._standing[question]], self._patience).done:
            raise StillWorking(f"`{package}` is still being imported")
        return self._standing.pop(question).result()

    def _asked(self, package: str, module: str, question: tuple[object, ...]) -> Any:
        if module in self._hung:
            return {"failure": self._hung[module]}
        answer, is_lasting = self._exchange(package, question)
        if not is_lasting:
            self.losses += 1
            self._hung[module] = answer["failure"]
            return answer
        answer["loaded"] = [top for top in answer["loaded"] if not self.installed.is_standard(top)]
        stamps = self._stamps(module, answer)
        if "failure" not in answer or BY_INSTALLATION.search(answer["failure"]):
            store_entry(self._entry_path(question), (answer, stamps))
        elif question[0] == "module":
            self._failures[module] = answer["failure"]
        elif "OSError" in answer["failure"]:  # it may come of the moment, as of a full disk
            self.losses += 1
        return answer

    def _exchange(self, package: str, question: tuple[object, ...]) -> tuple[Any, bool]:
        from refute.sandbox import GuestLost

        if self.installed.interpreter.problem:
            return {"failure": f"could not be asked: {NO_INTERPRETER}"}, False
        is_retry = False
        while True:
            try:
                guest = self._guest(package)
                guest.send(question)
                start = time.monotonic()
                answer = guest.receive(self._seconds)
                self._slowest[package] = max(self._slowest[package], time.monotonic() - start)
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
                return answer, True

    @cached_property
    def _seconds(self) -> float:
        with contextlib.suppress(KeyError, ValueError):
            return float(os.environ["REFUTE_IMPORT_TIMEOUT"])
        return SECONDS

    def _guest(self, package: str) -> "Guest":
        """Raises RefuteError if it cannot start, since then nothing can be checked."""
        from refute.sandbox import Guest, Limits, Policy

        with self._lock:
            if self._closed:
                raise RefuteError("the check was stopped")
            guest = self._guests.pop(package, None)
            is_new = guest is None
            if guest is None:
                if len(self._guests) >= MOST_GUESTS:
                    longest_idle = list(self._guests)[: MOST_GUESTS // 2]
                    self._guests.pop(min(longest_idle, key=self._slowest.__getitem__)).close()
                limits, cache = Limits(memory_mb=MEMORY_MB), cache_folder() / "libraries"
                policy = Policy(self.installed.interpreter, limits=limits, cache=cache)
                guest = Guest("oracle", policy)
                guest.send([str(root) for root in self.installed.editables.roots])
            self._guests[package] = guest
        if is_new:
            self._await_start(guest)
        return guest

    def _await_start(self, guest: "Guest") -> None:
        from refute.sandbox import CannotStart, GuestLost

        try:
            guest.receive(SECONDS)
        except GuestLost as lost:
            last_words = lost.output.strip().rpartition("\n")[2]
            executable = self.installed.interpreter.executable
            said = f"{executable} does not start in the sandbox: it {lost.reason}. {last_words}"
            raise CannotStart(said.strip()) from lost
