"""Probes a function, or a file's functions, when asked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from refute.examples.results import Status
from refute.lsp.annotations import Annotation, finding_annotation
from refute.lsp.commands import Call, Commands
from refute.lsp.run_results import RunResults
from refute.lsp.server import Server
from refute.lsp.tasks import runs as tasks
from refute.lsp.tasks.answers import Answer, Row, verdict
from refute.output.style import count

if TYPE_CHECKING:
    from refute.probe.results import FileProbe

PROBE = "probe"
COMMAND = "refute.probe"
# How each status is counted, headed and drawn.
WORDS = {
    Status.VIOLATED: ("failed", Row("Failed", "refuted", "")),
    Status.UNCHECKED: ("gave no verdict", Row("No verdict", "unchecked", "")),
    Status.OK: ("held on the inputs tried", Row("Held on the inputs tried", "held", "")),
    Status.SKIPPED: ("not probed", Row("Not probed", "unchecked", "")),
}


def register(server: Server, commands: Commands, runs: RunResults) -> None:
    async def probe(call: Call) -> Answer:
        document = commands.script(call)
        path, text = document.path, document.text
        named, result, basis = await server.run_job(
            path, call.report, tasks.probe, path, text, call.chosen
        )
        if result.unreadable:
            return Answer("unchecked", f"{path.name}: {result.unreadable}")
        for only in [probed.function for probed in result.functions] if named else [None]:
            annotations = (each for each in _annotations(result) if only in (None, each.function))
            runs.record(document, PROBE, annotations, basis, only)
        return _answer(result)._replace(basis=basis)

    commands.add(COMMAND, probe, "probing", needs="uri")


def _annotations(result: FileProbe) -> Iterator[Annotation]:
    for probed in result.functions:
        summary = f"Probe: {probed.summary}"
        yield Annotation(probed.span, probed.status, summary, None, function=probed.function)
        if probed.finding:
            made = finding_annotation(probed.finding, result.interpreter)
            yield replace(made, function=probed.function)


def _answer(result: FileProbe) -> Answer:
    statuses = [probed.status for probed in result.functions]
    if len(statuses) == 1:
        [probed] = result.functions
        totals = f"`{probed.function}`: {probed.summary}"
    else:
        parts = [f"{statuses.count(s)} {word}" for s, (word, _) in WORDS.items() if s in statuses]
        totals = f"{count(len(statuses), 'function')} in {result.path.name}"
        totals += f": {', '.join(parts)}" if parts else ""
    rows = tuple(
        row._replace(
            label=probed.function,
            detail=probed.finding.detail if probed.finding else probed.summary,
            path=result.path,
            line=(probed.finding or probed).span.line,
        )
        for status, (_, row) in WORDS.items()
        for probed in result.functions
        if probed.status is status
    )
    complete = Status.OK in statuses and Status.UNCHECKED not in statuses
    detail = result.findings[0].detail if result.findings else ""
    return Answer(verdict(len(result.findings), complete), totals, detail, rows)
