"""The tools that judge code. Their docstrings and field descriptions are what the model reads."""

import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from refute.examples.results import Contracts, Status
from refute.finding import RefuteError
from refute.mcp.paths import absolute, existing
from refute.mcp.results import result
from refute.mcp.worker import Job, Worker
from refute.output import probe as probe_report
from refute.output import wording
from refute.output.json import Json, contracts_json, file_json
from refute.output.style import Style, shown
from refute.probe.catalogue import CATALOGUE
from refute.project.files import is_notebook
from refute.session.examples import run_examples
from refute.session.probe import probe_file
from refute.session.results import FileReport
from refute.session.run import Options, check_paths
from refute.session.session import Checker
from refute.session.summary import Totals

# No import can reach this name, so a snippet hides no module.
SNIPPET = "<snippet>.py"
FENCED = re.compile(r"\A(\s*)```\w*(.*)```\s*\Z", re.DOTALL)
PROPERTIES = "More promises to test. " + " ".join(f"`{k}`: {v}." for k, v in CATALOGUE.items())

# Plain `str`: for any other type, the SDK first tries to read a string as JSON.
File = Annotated[str, Field(description="A Python file. With `code`: the file that it stands for.")]
Code = Annotated[str, Field(description="Source to use in place of a file. Nothing is written.")]
Function = Annotated[str, Field(description="Only this function, such as `Stack.push`.")]


@dataclass(frozen=True)
class CodeTools:
    worker: Worker
    online: bool

    async def check(
        self,
        context: Context,
        path: Annotated[
            str, Field(description="A file or folder. With `code`: the file that it stands for.")
        ] = "",
        code: Code = "",
        diff: Annotated[
            str, Field(description="A git ref, such as `HEAD`: only the lines changed since.")
        ] = "",
    ) -> Json:
        """Find made-up packages, modules, attributes and arguments in Python.

        Asks the project's interpreter, and runs none of the project's code. Give `path`, `code` or
        both. What is under `not_checked` is neither upheld nor refuted.
        """

        def work(job: Job) -> Json:
            options = Options(run=False, online=self.online, diff=diff or None)
            with _subject(job.checker, path, code) as subject:
                results = check_paths(job.checker, [subject], options, job.progress_or_stop)
            if not results.reports and not diff:
                raise RefuteError(f"no Python file to check in {path}")
            summary = wording.verdict(results)
            if results.totals.files:
                summary += f" {wording.coverage(results.totals)}."
                if not results.totals.fabrications:
                    summary += f" {wording.CAVEAT}"
            elif results.reports:
                summary = f"{summary.removesuffix('.')}: {results.reports[0].unreadable}."
            notable = [r for r in results.reports if r.path == subject or any(_gravity(r))]
            notable.sort(key=_gravity, reverse=True)
            files = {shown(report.path): file_json(report) for report in notable}
            return result(summary, {"files_checked": results.totals.files, "files": files})

        return await self.worker.run(context, work)

    async def describe(
        self,
        context: Context,
        name: Annotated[
            str, Field(description="A dotted name, such as `json` or `pandas.DataFrame.merge`.")
        ],
        path: Annotated[
            str, Field(description="A file or folder of the project whose interpreter is asked.")
        ] = ".",
    ) -> Json:
        """Get the real members, signature and purpose of a module, class or function.

        The answer is for the version that the project has installed. Use it before you call an
        unfamiliar API, and after a finding.
        """

        def work(job: Job) -> Json:
            found = job.checker.describe(existing(path), name.strip())
            origin = f" from {found.package}" if found.package else ""
            return result(f"`{found.name}` is a {found.kind}{origin}.", asdict(found))

        return await self.worker.run(context, work)

    async def contracts(
        self, context: Context, path: File = "", code: Code = "", function: Function = ""
    ) -> Json:
        """Run the `>>>` examples in a file's docstrings, in a sandbox, and report those that fail.

        Give `path`, `code` or both. `unstated` lists the functions that have no example.
        """

        def work(job: Job) -> Json:
            with _subject(job.checker, path, code) as file:
                if os.path.isdir(file):
                    raise RefuteError(f"{path} is a folder; name one file")
                ran = run_examples(job.checker, file, function=function or None, cancel=job.cancel)
            return result(_examples_summary(file, ran), contracts_json(ran))

        return await self.worker.run(context, work)

    async def probe(
        self,
        context: Context,
        path: File = "",
        code: Code = "",
        function: Function = "",
        properties: Annotated[Sequence[str], Field(description=PROPERTIES)] = (),
        seed: Annotated[int, Field(description="Another number draws other inputs.")] = 0,
    ) -> Json:
        """Search for an input on which a typed function breaks its signature or docstring.

        Calls the functions that look pure, or only `function`, in a sandbox. Each finding has a
        `repro` to run. Give `path`, `code` or both. That nothing failed is no proof.
        """

        def work(job: Job) -> Json:
            with _subject(job.checker, path, code) as file:
                probed = probe_file(
                    job.checker,
                    file,
                    function=function or None,
                    properties=properties,
                    seed=seed,
                    on_progress=lambda done, total, _: job.progress(done, total),
                    cancel=job.cancel,
                )
            if probed.unreadable:
                raise RefuteError(f"{shown(file)} cannot be read: {probed.unreadable}")
            return result(
                probe_report.verdict([probed], Style(colour=False)), probe_report.file_json(probed)
            )

        return await self.worker.run(context, work)


@contextmanager
def _subject(checker: Checker, path: str, code: str) -> Iterator[Path]:
    if not path and not code:
        raise RefuteError("give `path`, `code` or both")
    if not code:
        yield existing(path)
        return
    file = absolute(path)
    if os.path.isdir(file) or is_notebook(file):
        file = (file if os.path.isdir(file) else file.parent) / SNIPPET
        code = textwrap.dedent(FENCED.sub(r"\1\2", code))
    checker.set_text(file, code)
    try:
        yield file
    finally:
        checker.drop_text(file)


def _gravity(report: FileReport) -> tuple[int, bool, int]:
    return len(report.findings), bool(report.unreadable), len(report.not_checked)


def _examples_summary(file: Path, ran: Contracts) -> str:
    if ran.status is Status.NO_CONTRACT:
        return "No example is stated, so nothing was tested."
    tally = wording.examples(Totals.of([FileReport(file, contracts=ran)])) or "not checked"
    return f"Examples: {tally} ({ran.reason})." if ran.reason else f"Examples: {tally}."
