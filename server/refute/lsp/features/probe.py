"""Probes a function, or a file's functions, when asked."""

from collections.abc import Iterator
from dataclasses import replace

from refute.examples.results import Status
from refute.lsp.annotations import Annotation, finding_annotation
from refute.lsp.commands import Answer, Call, Commands, verdict
from refute.lsp.run_results import RunResults
from refute.lsp.server import Server
from refute.lsp.tasks import runs as tasks
from refute.output.style import count
from refute.probe.results import FileProbe

PROBE = "probe"
COMMAND = "refute.probe"


def register(server: Server, commands: Commands, runs: RunResults) -> None:
    async def probe(call: Call) -> Answer:
        document = commands.script(call)
        path, text = document.path, document.text
        named, result = await server.run_job(
            path, call.report, tasks.probe, path, text, call.chosen
        )
        if result.unreadable:
            return Answer("unchecked", f"{path.name}: {result.unreadable}")
        for only in [probed.function for probed in result.functions] if named else [None]:
            annotations = (
                annotation
                for annotation in _annotations(result)
                if only in (None, annotation.function)
            )
            runs.record(document, PROBE, annotations, only)
        return _answer(result)

    commands.add(COMMAND, probe, "probing", needs="uri")


def _annotations(result: FileProbe) -> Iterator[Annotation]:
    for probed in result.functions:
        summary = f"Probe: {probed.summary}"
        yield Annotation(probed.span, probed.status, summary, None, function=probed.function)
        if probed.finding:
            yield replace(
                finding_annotation(probed.finding, result.interpreter), function=probed.function
            )


def _answer(result: FileProbe) -> Answer:
    statuses = [probed.status for probed in result.functions]
    if len(statuses) == 1:
        [probed] = result.functions
        summary = f"`{probed.function}`: {probed.summary}"
    else:
        words = {
            Status.VIOLATED: "broke",
            Status.OK: "held on the inputs tried",
            Status.UNCHECKED: "gave no verdict",
            Status.SKIPPED: "not probed",
        }
        parts = [f"{statuses.count(s)} {word}" for s, word in words.items() if s in statuses]
        summary = ", ".join([f"{count(len(statuses), 'function')} in {result.path.name}", *parts])
    if result.findings:
        summary = f"{result.findings[0].detail} ({summary})"
    complete = Status.OK in statuses and Status.UNCHECKED not in statuses
    return verdict(len(result.findings), complete, summary)
