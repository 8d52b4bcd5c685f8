"""Runs a file's docstring examples, from its unsaved text if it has any."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from refute.examples.results import Contracts, Outcome, Status
from refute.finding import Kind
from refute.project.interpreters import NO_INTERPRETER
from refute.session.session import Checker
from refute.session.suppress import without_ignored
from refute.syntax.examples import find_docstrings, public_functions
from refute.syntax.text import Unreadable


def run_examples(
    checker: Checker,
    path: Path,
    *,
    function: str | None = None,
    asked: bool = True,
    timeout: float | None = None,
    memory: int | None = None,
    on_outcome: Callable[[Outcome], object] | None = None,
    cancel: threading.Event | None = None,
) -> Contracts:
    """`function` is a docstring's owner. The limits default to the project's settings.

    Unless the user `asked` for them, they run only where the kernel enforces the sandbox.
    """
    try:
        source = checker.source(path)
        docstrings = find_docstrings(source)
    except Unreadable as error:
        return Contracts(Status.UNCHECKED, reason=str(error))
    owners = {docstring.owner for docstring in docstrings}
    functions = [function] if function else public_functions(source.text)
    unstated = tuple(name for name in functions if name not in owners)
    docstrings = [docstring for docstring in docstrings if function in (None, docstring.owner)]
    if not docstrings:
        return Contracts(Status.NO_CONTRACT, unstated=unstated)
    project = checker.project(path)
    settings = project.settings
    if Kind.CONTRACT in settings.ignore:
        return Contracts(Status.SKIPPED, reason="the `ignore` setting names CONTRACT")
    from refute.examples.check import check_examples
    from refute.examples.subject import Subject
    from refute.sandbox import level_in_force

    reason = f"not run, as {NO_INTERPRETER}" if project.interpreter.problem else ""
    if not (reason or asked or level_in_force().is_enforced):
        reason = "not run, as the kernel enforces no sandbox here; --run runs them all the same"
    if reason:
        stated = sum(len(docstring.examples) for docstring in docstrings)
        return Contracts(Status.UNCHECKED, examples=stated, reason=reason, unstated=unstated)
    roots, unsaved = project.import_roots, dict(checker.unsaved)
    contracts = check_examples(
        Subject(path, source, project.root, roots, project.interpreter, unsaved),
        docstrings,
        timeout=timeout or settings.timeout,
        memory=memory or settings.memory,
        is_ignored=lambda finding: not without_ignored([finding], source, settings),
        on_outcome=on_outcome,
        cancel=cancel,
    )
    return replace(contracts, unstated=unstated)
