"""Runs examples and probes."""

import ast
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.commands.job import Job
from refute.examples.results import Contracts, Status
from refute.finding import RefuteError
from refute.lsp.tasks.basis import Basis, of_loaded, of_project
from refute.lsp.tasks.names import list_files
from refute.project.interpreters import Interpreter
from refute.syntax.nodes import first_line
from refute.syntax.text import Source, Unreadable

if TYPE_CHECKING:
    from refute.probe.results import FileProbe

PROMPT = ">>>"


class Ran(NamedTuple):
    path: Path
    text: str
    function: str | None
    contracts: Contracts
    interpreter: Interpreter | None
    basis: Basis


def load_examples(job: Job, path: Path) -> None:
    """Does what a first run would otherwise wait for. None of the project's code runs."""
    from refute.sandbox import level_in_force

    job.checker.project(path)
    level_in_force()


def run_file(job: Job, path: Path, text: str, chosen: str | int | None) -> Ran:
    """`chosen` is a qualified name, a line or, for the whole file, None."""
    source = job.checker.source(path, text)
    function = owner_at(source, chosen) if isinstance(chosen, int) else chosen
    with job.holding(path, text):
        return _run(job, path, function)


def _run(job: Job, path: Path, function: str | None) -> Ran:
    from refute.commands.examples import RunExamples

    text, started = job.checker.source(path).text, time.time_ns()
    result = RunExamples(path=path, function=function).run(job)
    if result.loaded is None:
        rests_on = of_project(job, path)
    else:
        rests_on = of_loaded(job, path, map(Path, result.loaded), started)
    return Ran(path, text, function, result, job.checker.project(path).interpreter, rests_on)


def run_folder(job: Job, folder: Path, folders: Sequence[Path]) -> None:
    """Sends a `Ran` for each file that may have examples."""

    def may_state(path: Path) -> bool:
        try:
            return PROMPT in job.checker.source(path).text
        except Unreadable:
            return False

    paths = list(filter(may_state, map(Path, sorted(list_files(job, folder, folders)))))
    for done, path in enumerate(paths):
        job.progress(done, len(paths))
        try:
            job.send(_run(replace(job, send=lambda step: None), path, None))
        except (RefuteError, Unreadable) as error:
            job.send(
                Ran(path, "", None, Contracts(Status.UNCHECKED, reason=str(error)), None, Basis())
            )


def owner_at(source: Source, line: int) -> str | None:
    """The qualified name of the function, method or class around a line."""

    def below(parent: ast.AST) -> list[str]:
        for node in ast.iter_child_nodes(parent):
            if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                if not isinstance(node, ast.expr) and (names := below(node)):
                    return names
            elif first_line(node) <= line <= (node.end_lineno or 0):
                return [node.name, *(below(node) if isinstance(node, ast.ClassDef) else ())]
        return []

    return ".".join(below(source.tree)) or None


def probe(
    job: Job, path: Path, text: str, chosen: str | int | None
) -> tuple[bool, "FileProbe", Basis]:
    """Also says whether one function was picked, as opposed to the whole file."""
    from refute.commands.probe import Probe
    from refute.probe.targets import targets

    if isinstance(chosen, int):
        source = job.checker.source(path, text)
        owner = owner_at(source, chosen)
        chosen = owner if owner in {target.name for target in targets(source)} else None
    with job.holding(path, text):
        before = of_project(job, path)  # its inputs come from the whole project
        return bool(chosen), Probe(paths=[str(path)], function=chosen).run(job)[0], before
