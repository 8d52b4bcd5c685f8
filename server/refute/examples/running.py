"""Has a guest run docstrings, and turns whatever becomes of it into a verdict for each example."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from refute.examples.contradiction import quoted_code
from refute.examples.conventions import Conventions, conventions_of
from refute.examples.judge import Judge, Verdict, flags_for, why_import_failed
from refute.examples.results import Status
from refute.examples.subject import Subject
from refute.sandbox import CannotStart, Guest, GuestLost, Limits
from refute.syntax.examples import Docstring, Example

# Threads can use CPU time faster than the clock runs.
CPU_SECONDS_PER_SECOND = 4
Judged = tuple[Docstring, Example, Verdict]


class Runner:
    """One file's examples. All of its runs share one allowance of time."""

    def __init__(
        self, subject: Subject, timeout: float, memory: int, cancel: threading.Event | None
    ) -> None:
        self._subject = subject
        self._conventions = conventions_of(subject)
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._limits = Limits(cpu_seconds=timeout * CPU_SECONDS_PER_SECOND, memory_mb=memory)
        self._cancel = cancel
        self.has_executed = False
        self.halted = ""
        """Why nothing more can be run."""

    def run(self, docstrings: Sequence[Docstring]) -> Iterator[Judged]:
        """Yields each example once, as soon as its verdict is known."""
        pending: deque[tuple[Docstring, deque[Example]]] = deque()
        for docstring in docstrings:
            runnable: deque[Example] = deque()
            for example in docstring.examples:
                if verdict := _without_running(docstring, example, self._conventions):
                    yield docstring, example, verdict
                else:
                    runnable.append(example)
            if runnable:
                pending.append((docstring, runnable))
        while pending and not self.halted:
            try:
                yield from self._in_one_guest(pending)
            except CannotStart as error:
                self.halted = str(error)
        for docstring, examples in pending:
            yield from _all(docstring, examples, Verdict(Status.UNCHECKED, self.halted))

    def _in_one_guest(self, pending: deque[tuple[Docstring, deque[Example]]]) -> Iterator[Judged]:
        """Takes docstrings off `pending` until none is left or the guest is lost."""
        subject, loading = self._subject, self._subject.loading()
        with Guest("examples", subject.policy(self._limits)) as guest:
            self.has_executed = True
            docstrings = [
                {"owner": d.owner, "contested": d.contested, "sources": [e.source for e in left]}
                for d, left in pending
            ]
            folders = [str(subject.root), str(subject.path.parent)]
            guest.send({"loading": loading, "folders": folders, "docstrings": docstrings})
            try:
                imported = self._receive(guest)
            except GuestLost as lost:
                self.halted = f"importing the module {self._fate(lost)}"
                return
            if imported["raised"]:
                self.halted = why_import_failed(imported["raised"], imported["deeds"])
                return
            while pending:
                docstring, examples = pending.popleft()
                judge = Judge(str(loading["name"]), self._conventions, imported["deeds"])
                try:
                    yield from self._one_docstring(guest, judge, docstring, examples)
                except GuestLost as lost:
                    yield from self._after_loss(lost, docstring, examples)
                    return

    def _one_docstring(
        self, guest: Guest, judge: Judge, docstring: Docstring, examples: deque[Example]
    ) -> Iterator[Judged]:
        found = self._receive(guest)
        if not found["in_force"]:
            reason = f"this definition of `{docstring.owner}` is not the one in force"
            yield from _all(docstring, examples, Verdict(Status.SKIPPED, reason))
            return
        judge.compare_with_live(found["live"], examples)
        while examples:
            verdict = judge.judge(examples[0], self._receive(guest))
            yield docstring, examples.popleft(), verdict

    def _after_loss(
        self, lost: GuestLost, docstring: Docstring, examples: deque[Example]
    ) -> Iterator[Judged]:
        culprit = examples.popleft()
        code = quoted_code(culprit)
        yield docstring, culprit, Verdict(Status.UNCHECKED, f"`{code}` {self._fate(lost)}")
        reason = f"not run, as the example on line {culprit.span.line} {self._fate(lost)}"
        yield from _all(docstring, examples, Verdict(Status.UNCHECKED, reason))
        if lost.timed_out or (self._cancel and self._cancel.is_set()):
            self.halted = reason

    def _receive(self, guest: Guest) -> Any:
        return guest.receive(self._deadline - time.monotonic(), self._cancel)

    def _fate(self, lost: GuestLost) -> str:
        out_of_time = lost.timed_out and time.monotonic() >= self._deadline
        return f"timed out after {self._timeout:g} s" if out_of_time else lost.reason


def _without_running(
    docstring: Docstring, example: Example, conventions: Conventions
) -> Verdict | None:
    if "SKIP" in flags_for(example, conventions):
        return Verdict(Status.SKIPPED, "marked `doctest: +SKIP`")
    if docstring.local:
        return Verdict(Status.SKIPPED, "doctest does not run examples that lie inside a function")
    for other in docstring.examples:
        if other.problem:
            reason = f"doctest cannot read the example on line {other.span.line}: {other.problem}"
            return Verdict(Status.UNCHECKED, reason)
    return None


def _all(docstring: Docstring, examples: Sequence[Example], verdict: Verdict) -> Iterator[Judged]:
    return ((docstring, example, verdict) for example in examples)
