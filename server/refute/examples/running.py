"""Has a guest run docstrings, and turns whatever becomes of it into a verdict for each example."""

import ast
import contextlib
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refute.examples.contradiction import quoted_code
from refute.examples.conventions import Conventions, conventions_of
from refute.examples.dependence import Dependence, Step
from refute.examples.judge import Judge, Verdict, flags_for, import_step, why_import_failed
from refute.examples.results import Status
from refute.examples.subject import Subject
from refute.sandbox import Guest, GuestLost, Limits
from refute.syntax.examples import Docstring, Example
from refute.syntax.text import Unreadable, parse, read_text

# Threads can use CPU time faster than the clock runs.
CPU_SECONDS_PER_SECOND = 4
MOST_TIME_OUTS = 5
Judged = tuple[Docstring, Example, Verdict]


@dataclass
class _Pending:
    docstring: Docstring
    examples: list[Example]
    judged: int = 0
    """So many have their verdict. In a new guest they run again, for their effects."""


class Runner:
    """One file's examples. The import and each docstring have `timeout` seconds."""

    def __init__(
        self, subject: Subject, timeout: float, memory: int, cancel: threading.Event | None
    ) -> None:
        self._subject = subject
        self._conventions = conventions_of(subject)
        self._timeout = timeout
        self._deadline = 0.0
        self._memory = memory
        self._cancel = cancel
        self._lost: dict[Example, Verdict] = {}
        """The examples that cost a guest, and are not run again."""
        self._time_outs = 0
        self._crash = ""
        """Why the import failed, once the module is run past its errors."""
        self.has_executed = False
        self.loaded: set[str] = set()
        self.halted = ""
        """Why nothing more can be run."""
        self.cut_short = ""

    def run(self, docstrings: Sequence[Docstring]) -> Iterator[Judged]:
        """Yields each example once, as soon as its verdict is known. Raises CannotStart."""
        queue: deque[_Pending] = deque()
        for docstring in docstrings:
            runnable = []
            for example in docstring.examples:
                if verdict := _without_running(docstring, example, self._conventions):
                    yield docstring, example, verdict
                else:
                    runnable.append(example)
            if runnable:
                queue.append(_Pending(docstring, runnable))
        while queue and not self.halted:
            yield from self._in_one_guest(queue)
        for pending in queue:
            yield from _rest(pending, Verdict(Status.UNCHECKED, self._crash or self.halted))

    def _in_one_guest(self, queue: deque[_Pending]) -> Iterator[Judged]:
        """Takes docstrings off `queue` until none is left or the guest is lost."""
        subject, loading = self._subject, self._subject.loading()
        cpu_seconds = self._timeout * CPU_SECONDS_PER_SECOND * (len(queue) + 1)
        limits = Limits(cpu_seconds=cpu_seconds, memory_mb=self._memory)
        with Guest("examples", subject.policy(limits)) as guest:
            self.has_executed = True
            request = {
                "loading": loading,
                "past_errors": bool(self._crash),
                "folders": [str(subject.root), str(subject.path.parent)],
                "docstrings": [self._as_sent(pending) for pending in queue],
            }
            guest.send(request)
            dependence = self._import(guest)
            while dependence and queue:
                judge = Judge(str(loading["name"]), self._conventions, dependence)
                try:
                    yield from self._one_docstring(guest, judge, queue[0])
                except GuestLost as lost:
                    yield from self._after_loss(lost, queue)
                    return
                queue.popleft()

    def _as_sent(self, pending: _Pending) -> dict[str, object]:
        sources = [example.source for example in pending.examples if example not in self._lost]
        docstring = pending.docstring
        return {"owner": docstring.owner, "contested": docstring.contested, "sources": sources}

    def _import(self, guest: Guest) -> Dependence | None:
        """None if it failed: then either all has halted, or the next guest runs past the error."""
        try:
            imported = self._receive(guest, is_new_allowance=True)
        except GuestLost as lost:
            self.halted = f"importing the module {self._fate(lost)}"
            return None
        steps = [import_step(*step) for step in imported["steps"]]
        steps += [Step(str(self._subject.path), line, self._crash) for line in imported["skipped"]]
        raised = imported["raised"]
        # A module that failed is no longer among those that are loaded.
        files = [*imported["files"], *(step.path for step in steps)]
        files += raised["place"][:1] if steps and raised and raised["place"] else ()
        dependence = Dependence(dict(self._trees(files)), steps)
        if not raised:
            return dependence
        deeds = imported["deeds"] if dependence.of_line(*raised["place"] or ("", 0)) else []
        reason = why_import_failed(raised, deeds)
        if self._crash or deeds or raised["causes"] or "SystemExit" in raised["message"]:
            self.halted = self._crash or reason
        else:
            self._crash = reason
            self.cut_short = reason * (raised["is_fault"] and not self._conventions.doubt)
        return None

    def _trees(self, files: list[str]) -> Iterator[tuple[str, ast.Module]]:
        subject = self._subject
        texts = {**subject.unsaved, subject.path: subject.source.text}
        for path in map(Path, dict.fromkeys(files)):
            if path in texts or any(
                map(path.is_relative_to, (subject.root, *subject.import_roots))
            ):
                with contextlib.suppress(Unreadable):
                    text = texts[path] if path in texts else read_text(path)
                    yield str(path), parse(text, subject.source.fallback)

    def _one_docstring(self, guest: Guest, judge: Judge, pending: _Pending) -> Iterator[Judged]:
        docstring, found = pending.docstring, self._receive(guest, is_new_allowance=True)
        if not found["in_force"]:
            reason = f"this definition of `{docstring.owner}` is not the one in force"
            verdict = Verdict(Status.SKIPPED, reason)
            yield from _rest(pending, self._despite_crash(verdict))
            return
        judge.compare_with_live(found["live"], pending.examples)
        for number, example in enumerate(pending.examples):
            if example in self._lost:
                judge.leave_out(example)
                verdict = self._lost[example]
            else:
                verdict = self._despite_crash(judge.judge(example, self._receive(guest)))
            if number == pending.judged:
                pending.judged += 1
                yield docstring, example, verdict

    def _despite_crash(self, verdict: Verdict) -> Verdict:
        """In a module that was run past its errors, only a contradiction counts."""
        raised = verdict.behaviour and verdict.behaviour["raised"]
        is_unbound = raised and raised["message"].startswith("NameError")
        if self._crash and (verdict.status is not Status.VIOLATED or is_unbound):
            return Verdict(Status.UNCHECKED, self._crash)
        return verdict

    def _after_loss(self, lost: GuestLost, queue: deque[_Pending]) -> Iterator[Judged]:
        pending = queue[0]
        culprit = pending.examples[pending.judged]
        verdict = Verdict(Status.UNCHECKED, f"`{quoted_code(culprit)}` {self._fate(lost)}")
        self._lost[culprit] = verdict
        pending.judged += 1
        yield pending.docstring, culprit, verdict
        if pending.judged == len(pending.examples):
            queue.popleft()
        self._time_outs += lost.timed_out
        if self._cancel and self._cancel.is_set():
            self.halted = f"not run, as the example on line {culprit.span.line} {self._fate(lost)}"
        elif queue and self._time_outs >= MOST_TIME_OUTS:
            self.halted = self.cut_short = f"not run, as {MOST_TIME_OUTS} examples had timed out"

    def _receive(self, guest: Guest, is_new_allowance: bool = False) -> Any:
        if is_new_allowance:
            self._deadline = time.monotonic() + self._timeout
        message = guest.receive(self._deadline - time.monotonic(), self._cancel)
        self.loaded.update(message.pop("loaded", ()))
        return message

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


def _rest(pending: _Pending, verdict: Verdict) -> Iterator[Judged]:
    return ((pending.docstring, example, verdict) for example in pending.examples[pending.judged :])
