"""Probes a file's functions, from its unsaved text if it has any."""

import difflib
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from refute.examples.results import Status
from refute.examples.subject import Subject
from refute.finding import RefuteError
from refute.packages.distributions import provides
from refute.probe.executor import Executor, Freedom
from refute.probe.inputs.project_calls import ProjectCalls
from refute.probe.purity import IO, RUNS_CODE
from refute.probe.requests import Request
from refute.probe.results import FileProbe, FunctionProbe
from refute.probe.targets import Target, targets
from refute.project.files import is_notebook
from refute.project.manifests.python import Declared
from refute.project.manifests.reading import folders_above
from refute.sandbox import level_in_force
from refute.session.session import Checker
from refute.session.suppress import without_ignored
from refute.syntax.text import Unreadable


class NoSuchFunction(RefuteError):
    def __init__(self, name: str, known: Sequence[str]) -> None:
        close = difflib.get_close_matches(name, known, 1)
        super().__init__(f"no function `{name}`" + "".join(f"; did you mean `{n}`?" for n in close))
        self.known = known


def probe_file(
    checker: Checker,
    path: Path,
    *,
    function: str | None = None,
    properties: Sequence[str] = (),
    seed: int = 0,
    run_tests: bool = True,
    timeout: float | None = None,
    memory: int | None = None,
    on_progress: Callable[[int, int, str], object] | None = None,
    cancel: threading.Event | None = None,
) -> FileProbe:
    """Probes the public functions, or else `function`: a qualified name, or the end of one.

    With `run_tests`, the tests that use the file run first, to record what they pass.
    `properties` names catalogue checks. `timeout` is for each function; it and `memory` default to
    the project's settings. `on_progress` hears (done, total, the function that is starting).
    """
    requests = [Request.parse(text) for text in properties]
    if is_notebook(path):
        return FileProbe(path, unreadable="notebooks are not probed; move the function to a module")
    try:
        source = checker.source(path)
        chosen = _chosen(targets(source), function)
    except Unreadable as error:
        return FileProbe(path, unreadable=str(error), seed=seed)
    project = checker.project(path)
    settings, unsaved = project.settings, dict(checker.unsaved)
    subject = Subject(
        path, source, project.root, project.import_roots, project.interpreter, unsaved
    )
    # Code that does I/O runs unasked only where the kernel keeps it from other files and processes.
    is_contained = bool(chosen) and level_in_force().has_loopback
    unasked = Freedom.SCRATCH if is_contained else Freedom.NONE
    freedom = Freedom.SANDBOX if function else unasked
    reasons = {each: _why_not(each, freedom) for each in chosen}
    wanted = [target for target in chosen if not reasons[target]]
    calls, samples = {}, {}
    if wanted:
        source_of_calls = ProjectCalls(
            subject, wanted, settings.exclude, run_tests and is_contained, cancel
        )
        calls = {target: source_of_calls.of(target) for target in wanted}
        samples = source_of_calls.samples
    results = {each: _skipped(each, reason) for each, reason in reasons.items() if reason}
    tried = [target for target in chosen if target not in results]
    with ExitStack() as stack:
        if tried:
            limits = (timeout or settings.timeout, memory or settings.memory)
            is_declared = cache(partial(_is_declared, path))
            executor = stack.enter_context(Executor(subject, *limits, cancel, samples, is_declared))
            # Hypothesis is imported here, while the executor imports the module.
            from refute.probe.probing import Prober
        for done, target in enumerate(tried):
            if on_progress:
                on_progress(done, len(tried), target.name)
            result = Prober(target, executor, requests, seed, freedom, calls[target]).probe()
            if result.finding and not without_ignored([result.finding], source, settings):
                reason = f"ignored: {result.finding.detail}"
                result = replace(result, status=Status.SKIPPED, reason=reason, finding=None)
            results[target] = result
    sandbox = level_in_force().value if tried else ""
    functions = tuple(results[target] for target in chosen)
    return FileProbe(path, project.interpreter, functions, seed=seed, sandbox=sandbox)


def _why_not(target: Target, freedom: Freedom) -> str:
    if target.obstacle or freedom is Freedom.SANDBOX:
        return target.obstacle
    is_uncontained = freedom is Freedom.NONE and target.impurity.startswith((IO, RUNS_CODE))
    return target.reluctance or (target.impurity if is_uncontained else "")


def _is_declared(path: Path, module: str) -> bool:
    declared = Declared()
    declared.add_folders(folders_above(path))
    return any(provides(name, module) for name in declared.where)


def _chosen(found: list[Target], function: str | None) -> list[Target]:
    if not function:
        return found
    exact = [target for target in found if target.name == function]
    if named := exact or [target for target in found if target.is_named(function)]:
        return named
    raise NoSuchFunction(function, [target.name for target in found])


def _skipped(target: Target, reason: str) -> FunctionProbe:
    return FunctionProbe(target.name, target.span, Status.SKIPPED, reason=reason)
