"""refute's end of the conversation with the prober, which it restarts when a call takes it down."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from refute.examples.subject import Subject
from refute.probe.shapes import Signature
from refute.sandbox import Guest, GuestLost, Limits, level_in_force

Json = dict[str, Any]
Answers = tuple[tuple[int, int, int, int, str], ...]
"""The places of expressions in a function, each with the code that stands in for it."""


class Halt(BaseException):
    """Ends the probe of one function, with the reason. Hypothesis would catch an Exception."""


class End(StrEnum):
    RETURNED = "returned"
    RAISED = "raised"
    UNBUILT = "unbuilt"
    """A constructor refused the drawn values."""
    LONG = "long"
    """It ran more lines than it was allowed."""
    BUSY = "busy"
    """It used more CPU time than it was allowed."""
    WAITING = "waiting"
    IO = "io"
    LOST = "lost"
    """It took its process down."""


class Freedom(StrEnum):
    """How much I/O a call may do before it is stopped."""

    NONE = "none"
    SCRATCH = "scratch"
    """It may read, and write in the scratch folder."""
    SANDBOX = "sandbox"
    """It is never stopped, and fails where the sandbox refuses it."""


@dataclass(frozen=True)
class Outcome:
    """How one call ended; `guest/prober/calling.py` fills it."""

    end: str
    message: str = ""
    lines: list[int] = field(default_factory=list)
    """Where in the file it ended, from the outermost call inwards."""
    reached: list[int] = field(default_factory=list)
    deed: str = ""
    """What it tried that the sandbox forbids."""
    seconds: float = 0
    """Of CPU time, with that of building its arguments."""
    is_paced: bool = False
    """It slept, or waited with a time-out."""
    asked: list[list[Any]] = field(default_factory=list)
    """The missing keys that it looked for; see `guest/prober/asked_keys.py`."""
    first_raised: int = 0
    """The function's line on which an exception first arose, even if it caught that."""
    slip: str = ""
    """That exception, if it can only be a fault of the code."""
    stream: str = ""
    """`sync` or `async`, if the result had to be iterated over."""
    # Of what stood in for its surroundings:
    is_mocked: bool = False
    """It used a mock: an argument, or one of the `patches`."""
    on_mocks: list[int] = field(default_factory=list)
    """The function's lines that used a mock, and called none of the project's code."""
    skipped: list[str] = field(default_factory=list)
    """The statements that failed on import, and bound mocks instead."""
    patches: list[str] = field(default_factory=list)
    """Statements."""
    settings: list[str] = field(default_factory=list)
    """The made-up environment variables that it read, or that its module did."""
    files: list[str] = field(default_factory=list)
    misses_files: bool = False
    # Of an exception:
    types: list[str] = field(default_factory=list)
    deliberate: bool = False
    is_innermost: bool = False
    """No Python code ran below the last of `lines`."""
    positions: list[list[int]] = field(default_factory=list)
    # Of a result:
    shown: str = ""
    endless: bool = False
    misfit: str = ""
    """The part that contradicts the return annotation."""
    misfit_type: str = ""
    value: Any = None
    length: int | None = None
    changed: list[str] = field(default_factory=list)
    """For each argument, what the call changed it to; empty if it did not."""
    differences: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def stand_ins(self) -> set[str]:
        used = {"mocks": self.is_mocked, "files": self.files, "settings": self.settings}
        used["imports"] = self.skipped
        return {kind for kind in used if used[kind]}


class Executor:
    """Starts at once, so that the module is imported while refute does other work."""

    def __init__(
        self,
        subject: Subject,
        timeout: float,
        memory: int,
        cancel: threading.Event | None,
        samples: dict[str, str],
        is_declared: Callable[[str], bool],
    ) -> None:
        """`samples` holds, by suffix, the text of the files to make for a call."""
        self._subject, self._memory, self._samples = subject, memory, samples
        self.timeout, self._cancel = timeout, cancel
        self._broken, self._is_declared = "", is_declared
        self._classes: dict[str, list[tuple[str, ...]]] = {}
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._guest.close()

    def fresh(self) -> "Executor":
        terms = (self.timeout, self._memory, self._cancel, self._samples, self._is_declared)
        other = Executor(self._subject, *terms)
        other._classes = self._classes
        return other

    def describe(self, function: str, classes: Sequence[tuple[str, ...]] = ()) -> Signature:
        """`classes` are those that its calls will name, beyond the classes of its hints."""
        if classes:
            self._classes[function] = list(classes)
            self._signatures.pop(function, None)
        self._await_import()
        if function not in self._signatures:
            try:
                request = {"describe": function, "classes": self._classes.get(function, [])}
                answer = self._ask(request, self.timeout)
            except GuestLost as lost:
                raise Halt(f"reading its hints {lost.reason}") from None
            if "error" in answer:
                raise Halt(answer["error"])
            self._signatures[function] = Signature.from_json(answer)
        return self._signatures[function]

    def call(self, request: Json, patience: float) -> Outcome:
        self.describe(request["function"])
        try:
            answer = self._ask(request, patience)
        except GuestLost as lost:
            return Outcome(End.LOST, lost.reason)
        if problem := self._undeclared(answer.pop("absent", ())):
            self._guest.close()  # It holds a mock of that module.
            self._is_lost = True
            raise Halt(f"it {problem}")
        return Outcome(End.UNBUILT, answer["error"]) if "error" in answer else Outcome(**answer)

    def _undeclared(self, absent: Sequence[str]) -> str:
        """A mock stands in only for a package that the project says it needs."""
        name = next((each for each in absent if not self._is_declared(each)), "")
        return name and f"raised ModuleNotFoundError: No module named {name!r}"

    def _start(self) -> None:
        self._guest = Guest("prober", self._subject.policy(Limits(memory_mb=self._memory)))
        terms = {"root": str(self._subject.root), "is_contained": level_in_force().has_loopback}
        self._guest.send({**self._subject.loading(), **terms, "samples": self._samples})
        self._is_ready = self._is_lost = False
        self._signatures: dict[str, Signature] = {}

    def _await_import(self) -> None:
        self._halt_if_cancelled()
        if self._is_lost:
            self._start()
        if not (self._is_ready or self._broken):
            try:
                answer = self._guest.receive(self.timeout, self._cancel)
                problem = answer.get("error") or self._undeclared(answer["absent"])
            except GuestLost as lost:
                self._halt_if_cancelled()
                problem = lost.reason
            self._is_ready, self._broken = not problem, problem
        if self._broken:
            raise Halt(f"importing the module {self._broken}")

    def _ask(self, request: Json, patience: float) -> Any:
        self._guest.send(request)
        try:
            return self._guest.receive(patience, self._cancel)
        except GuestLost:
            self._halt_if_cancelled()
            self._is_lost = True
            raise

    def _halt_if_cancelled(self) -> None:
        if self._cancel and self._cancel.is_set():
            raise Halt("was cancelled")
