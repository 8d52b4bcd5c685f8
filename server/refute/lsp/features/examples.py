"""Runs docstring examples when asked, or on saving if the user has chosen that."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from refute.commands.workers.pool import Listener
from refute.examples.results import Contracts, Status
from refute.finding import RefuteError
from refute.lsp.annotations import TOP, Annotation, finding_annotation, not_checked_annotation
from refute.lsp.commands import Call, Commands
from refute.lsp.documents import Document
from refute.lsp.features.names import Names
from refute.lsp.progress import unreported
from refute.lsp.run_results import RunResults
from refute.lsp.scheduling import spawn
from refute.lsp.server import Server
from refute.lsp.tasks import runs as tasks
from refute.lsp.tasks.answers import Answer, Row, verdict
from refute.lsp.tasks.basis import Basis
from refute.output.style import count

EXAMPLES = "contracts"
COMMAND = "refute.runContracts"
TITLE = "running examples"
GROUPS = {
    Status.VIOLATED: Row("Did not hold", "refuted", ""),
    Status.UNCHECKED: Row("Not checked", "unchecked", ""),
    Status.SKIPPED: Row("Skipped", "unchecked", ""),
    Status.OK: Row("Held", "held", ""),
}


class Examples:
    def __init__(self, server: Server, commands: Commands, runs: RunResults, names: Names) -> None:
        self._server, self._commands, self._runs = server, commands, runs
        self._names = names
        self._on_save: dict[Path, asyncio.Task[object]] = {}
        commands.add(COMMAND, self._run, TITLE)
        server.opened.listen(lambda document: spawn(self._prepare(document)))
        server.saved.listen(self._saved)

    async def _prepare(self, document: Document) -> None:
        await self._names.settled(document.path)
        if document.is_module and tasks.PROMPT in document.text and self._server.pool.is_cold:
            with contextlib.suppress(RefuteError):  # the run itself will say what is wrong
                await self._server.run_job(
                    document.path, unreported, tasks.load_examples, document.path
                )

    def _saved(self, document: Document) -> None:
        if earlier := self._on_save.pop(document.path, None):
            earlier.cancel()
        if document.is_module and tasks.PROMPT in document.text:
            self._on_save[document.path] = spawn(self._run_if_chosen(document))

    async def _run_if_chosen(self, document: Document) -> None:
        await self._server.has_settings.wait()
        if self._server.settings(document.path).run_on_save:
            await self._commands.run(self._run, Call(document.uri), TITLE)

    async def _run(self, call: Call) -> Answer:
        if call.uri is None:
            return await self._run_workspace(call)
        document = self._commands.script(call)
        path, text = document.path, document.text
        ran = await self._server.run_job(path, call.report, tasks.run_file, path, text, call.chosen)
        self._runs.record(document, EXAMPLES, _annotations(ran), ran.basis, ran.function)
        return _answer([ran], f"`{ran.function}`" if ran.function else path.name)

    async def _run_workspace(self, call: Call) -> Answer:
        results: list[tasks.Ran] = []

        def take(ran: tasks.Ran) -> None:
            results.append(ran)
            document = Document.closed(ran.path, self._server.workspace.position_codec, ran.text)
            self._runs.record(document, EXAMPLES, _annotations(ran), ran.basis)

        folders = self._commands.folders()
        for folder in folders:
            choice, listener = self._server.choice(folder), Listener(call.report, take)
            await self._server.pool.run(choice, listener, tasks.run_folder, folder, folders)
        return _answer(results, "the workspace")


def _annotations(ran: tasks.Ran) -> Iterator[Annotation]:
    """One for each example, which hover and the lenses read."""
    contracts = ran.contracts
    yield from (finding_annotation(finding, ran.interpreter) for finding in contracts.findings)
    if _did_not_start(contracts):
        yield not_checked_annotation(TOP, "Each example of this file", contracts.reason)
    for outcome in contracts.outcomes:
        if outcome.status is Status.UNCHECKED:
            annotation = not_checked_annotation(outcome.span, "This example", outcome.detail)
            yield replace(annotation, function=outcome.function)
        elif outcome.status is not Status.VIOLATED:
            said = "held when it was last run" if outcome.status is Status.OK else "was skipped"
            message = f"This example {said}" + (f": {outcome.detail}" if outcome.detail else "")
            yield Annotation(outcome.span, outcome.status, message, None, function=outcome.function)


def _did_not_start(result: Contracts) -> bool:
    return not result.outcomes and result.status is not Status.NO_CONTRACT


def tally(counts: Counter[str]) -> str:
    """Counts of examples by status, as a lens or a message gives them."""
    broken, held = counts[Status.VIOLATED], counts[Status.OK]
    parts = [f"{broken} of {count(counts.total(), 'example')} did not hold"] if broken else []
    parts += [f"{count(held, 'example')} held"] if held and not broken else []
    for status, word in {Status.UNCHECKED: "not checked", Status.SKIPPED: "skipped"}.items():
        if number := counts[status]:
            parts.append(f"{number if parts else count(number, 'example')} {word}")
    return ", ".join(parts)


def _answer(runs: Sequence[tasks.Ran], subject: str) -> Answer:
    results = [ran.contracts for ran in runs]
    counts = Counter[str](outcome.status for result in results for outcome in result.outcomes)
    unrun = [r for r in results if _did_not_start(r)]
    if not counts and not unrun:
        return Answer("unchecked", f"{subject} states no example, so nothing was run")
    parts = [tally(counts), f"{count(len(unrun), 'file')} not run" if unrun else ""]
    causes = [finding.detail for result in results for finding in result.findings]
    causes += (r.reason for r in results if r.status is Status.UNCHECKED or r in unrun)
    complete = counts[Status.OK] > 0 and not counts[Status.UNCHECKED] and not unrun
    return Answer(
        verdict(counts[Status.VIOLATED], complete),
        f"{', '.join(filter(None, parts))} in {subject}",
        causes[0] if causes else "",
        tuple(row for status in GROUPS for ran in runs for row in _rows(ran, status)),
        Basis.of_all([ran.basis for ran in runs]),
    )


def _rows(ran: tasks.Ran, status: Status) -> Iterator[Row]:
    row, result = GROUPS[status]._replace(path=ran.path), ran.contracts
    if result.status is status and not result.outcomes:
        yield row._replace(label=ran.path.name, detail=result.reason)
    for each in result.outcomes:
        if each.status is status:
            yield row._replace(label=each.function, detail=each.detail, line=each.span.line)
