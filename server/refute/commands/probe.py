"""`refute probe`: finds an input on which a function breaks its signature or docstring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Option, View
from refute.commands.job import Job
from refute.commands.listing import ListingCommand
from refute.examples.results import Status
from refute.finding import RefuteError
from refute.output import probe as output
from refute.output.json import Json
from refute.output.rows import Row
from refute.output.style import Style, shown
from refute.probe.catalogue import CATALOGUE
from refute.probe.results import FileProbe
from refute.session.probe import NoSuchFunction, probe_file
from refute.session.run import python_files
from refute.syntax.text import Source, read_text


@dataclass(frozen=True, kw_only=True)
class Probe(ListingCommand[list[FileProbe]]):
    ACTIVITY = "probing"
    EPILOG = (
        "properties:\n"
        + "".join(f"  {name:<16} {meaning}\n" for name, meaning in CATALOGUE.items())
        + "\nExit status: 0 nothing found; 1 findings; 2 could not run, or found nothing but "
        "could not\nread some file or reach a verdict on any function that it tried."
    )

    paths: Annotated[
        Sequence[str], options.paths_option("files and folders (default: the working folder)")
    ] = ()
    function: Annotated[
        str | None,
        Option("only this function or Class.method, even if it is private", "NAME"),
    ] = None
    properties: Annotated[
        Sequence[str], Option("more promises to test, from those below", "CHECK", ["--property"])
    ] = ()
    seed: Annotated[int, Option("another number draws other inputs (default: 0)", "N")] = 0
    no_tests: Annotated[bool, Option("do not run the tests to record what they pass")] = False
    python: options.Python = None
    timeout: Annotated[float | None, options.timeout_option("one function's search", 15)] = None
    memory: options.Memory = None

    def run(self, job: Job) -> list[FileProbe]:
        probes: list[FileProbe] = []

        def unlisted(folder: Path, error: OSError) -> None:
            probes.append(FileProbe(folder, unreadable=(error.strerror or str(error)).lower()))

        paths = options.expanded(self.paths or ["."])
        files = python_files(job.checker, paths, unlisted)
        if not files and not probes:
            raise RefuteError(f"no Python file to probe in {', '.join(map(str, paths))}")
        known: list[str] = []
        for done, path in enumerate(files):
            if len(files) > 1:
                job.progress(done, len(files))
            try:
                probes.append(self._probe(job, path, is_alone=len(files) == 1))
            except NoSuchFunction as error:
                known += error.known
        if not probes:
            raise NoSuchFunction(self.function or "", known)
        return probes

    def _probe(self, job: Job, path: Path, is_alone: bool) -> FileProbe:
        return probe_file(
            job.checker,
            path,
            function=self.function,
            properties=self.properties,
            seed=self.seed,
            run_tests=not self.no_tests,
            timeout=self.timeout,
            memory=self.memory,
            on_progress=(lambda done, total, _: job.progress(done, total)) if is_alone else None,
            cancel=job.cancel,
        )

    def exit_status(self, result: list[FileProbe]) -> int:
        functions = [function for probe in result for function in probe.functions]
        statuses = {function.status for function in functions}
        if Status.VIOLATED in statuses:
            return 1
        was_refused = self.function and not any(function.inputs for function in functions)
        is_blind = (Status.UNCHECKED in statuses or was_refused) and Status.OK not in statuses
        return 2 if is_blind or any(probe.unreadable for probe in result) else 0

    def summary(self, result: list[FileProbe]) -> str:
        return output.verdict(result, Style())

    def as_json(self, result: list[FileProbe]) -> Json:
        return {shown(probe.path): output.file_json(probe) for probe in result}

    def as_rows(self, result: list[FileProbe]) -> Iterator[Row]:
        return output.as_rows(result, is_blind=self.exit_status(result) == 2)

    def as_text(self, result: list[FileProbe], view: View) -> str:
        return output.render(
            result, lambda path: Source(read_text(path)).lines, view.style, view.quiet
        )
