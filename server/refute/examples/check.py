"""Checks the examples that one file states."""

import threading
from collections.abc import Callable, Iterator, Sequence

from refute.examples.contradiction import contradiction
from refute.examples.results import Contracts, Outcome, Status
from refute.examples.running import Judged, Runner
from refute.examples.subject import Subject
from refute.finding import Finding
from refute.sandbox import level_in_force
from refute.syntax.examples import MODULE, Docstring

WORST_FIRST = (Status.VIOLATED, Status.UNCHECKED, Status.OK, Status.SKIPPED)


def check_examples(
    subject: Subject,
    docstrings: Sequence[Docstring],
    *,
    timeout: float,
    memory: int,
    is_ignored: Callable[[Finding], bool],
    on_outcome: Callable[[Outcome], object] | None = None,
    cancel: threading.Event | None = None,
) -> Contracts:
    runner = Runner(subject, timeout, memory, cancel)
    outcomes: list[Outcome] = []
    findings: list[Finding] = []
    for docstring, example, verdict in _in_either_order(runner, docstrings):
        status, detail = verdict.status, verdict.reason
        if verdict.behaviour:
            finding = contradiction(subject, docstring, example, verdict.behaviour)
            if is_ignored(finding):
                status, detail = Status.SKIPPED, f"ignored: {finding.detail}"
            else:
                findings.append(finding)
                detail = finding.detail
        outcomes.append(Outcome(docstring.owner, example.span, status, detail))
        if on_outcome:
            on_outcome(outcomes[-1])
    status = min((outcome.status for outcome in outcomes), key=WORST_FIRST.index)
    explained = Status.SKIPPED if status is Status.SKIPPED else Status.UNCHECKED
    is_partial = any(outcome.status is Status.UNCHECKED for outcome in outcomes)
    return Contracts(
        status,
        examples=len(outcomes),
        findings=tuple(sorted(findings, key=lambda finding: finding.span)),
        outcomes=tuple(sorted(outcomes, key=lambda outcome: outcome.span)),
        reason=runner.halted or next((o.detail for o in outcomes if o.status is explained), ""),
        cut_short=runner.cut_short,
        sandbox=level_in_force().value if runner.has_executed else "",
        # What did not run to its end may have been about to load anything.
        loaded=None if is_partial else tuple(sorted(runner.loaded)),
    )


def _in_either_order(runner: Runner, docstrings: Sequence[Docstring]) -> Iterator[Judged]:
    """Runs top down. doctest goes by name, so what fails gets a second try in that order."""
    by_name = sorted(docstrings, key=lambda d: "" if d.owner == MODULE else d.owner)
    failed: list[Judged] = []
    for judged in runner.run(docstrings):
        if judged[2].status is Status.VIOLATED and by_name != list(docstrings):
            failed.append(judged)
        else:
            yield judged
    if failed:
        last = max(by_name.index(docstring) for docstring, _, _ in failed)
        halted = runner.halted
        again = {example: verdict for _, example, verdict in runner.run(by_name[: last + 1])}
        runner.halted = halted
        for docstring, example, verdict in failed:
            held = again[example].status is Status.OK
            yield docstring, example, again[example] if held else verdict
