"""Runs examples and probes."""

import ast
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.examples.results import Contracts, Status
from refute.finding import RefuteError
from refute.lsp.tasks import Caller, holding
from refute.lsp.tasks.names import list_files
from refute.probe.results import FileProbe
from refute.project.interpreters import Interpreter
from refute.session.fixes.edits import first_line
from refute.syntax.text import Source, Unreadable

if TYPE_CHECKING:
    from refute.session.session import Checker

PROMPT = ">>>"


class Ran(NamedTuple):
    path: Path
    text: str
    function: str | None
    contracts: Contracts
    interpreter: Interpreter | None


def load_examples(checker: "Checker", _: Caller, path: Path) -> None:
    """Does what a first run would otherwise wait for. None of the project's code runs."""
    from refute.sandbox import level_in_force

    checker.project(path)
    level_in_force()


def run_file(
    checker: "Checker", caller: Caller, path: Path, text: str, chosen: str | int | None
) -> Ran:
    """`chosen` is a qualified name, a line or, for the whole file, None."""
    from refute.session.examples import run_examples
    from refute.syntax.examples import find_docstrings

    source, outcomes = checker.source(path, text), []
    function = owner_at(source, chosen) if isinstance(chosen, int) else chosen
    total = sum(len(d.examples) for d in find_docstrings(source) if function in (None, d.owner))

    def count(outcome: object) -> None:
        outcomes.append(outcome)
        caller.report(len(outcomes), total)

    with holding(checker, path, text):
        result = run_examples(
            checker, path, function=function, on_outcome=count, cancel=caller.gone
        )
    return Ran(path, text, function, result, checker.project(path).interpreter)


def run_folder(checker: "Checker", caller: Caller, folder: Path, folders: Sequence[Path]) -> None:
    """Sends a `Ran` for each file that may have examples."""
    from refute.session.examples import run_examples

    def may_state(path: Path) -> bool:
        try:
            return PROMPT in checker.source(path).text
        except Unreadable:
            return False

    paths = list(filter(may_state, map(Path, sorted(list_files(checker, folder, folders)))))
    for done, path in enumerate(paths):
        if caller.gone.is_set():
            return
        caller.report(done, len(paths))
        text, interpreter = "", None
        try:
            text = checker.source(path).text
            interpreter = checker.project(path).interpreter
            result = run_examples(checker, path, cancel=caller.gone)
        except RefuteError as error:
            result = Contracts(Status.UNCHECKED, reason=str(error))
        caller.send(Ran(path, text, None, result, interpreter))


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
    checker: "Checker", caller: Caller, path: Path, text: str, chosen: str | int | None
) -> tuple[bool, FileProbe]:
    """Also says whether one function was picked, as opposed to the whole file."""
    from refute.probe.targets import targets
    from refute.session.probe import probe_file

    if isinstance(chosen, int):
        source = checker.source(path, text)
        owner = owner_at(source, chosen)
        chosen = owner if owner in {target.name for target in targets(source)} else None
    with holding(checker, path, text):
        return bool(chosen), probe_file(
            checker,
            path,
            function=chosen,
            on_progress=lambda done, total, _: caller.report(done, total),
            cancel=caller.gone,
        )
