"""Probes a file's functions, from its unsaved text if it has any."""

import difflib
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from refute.examples.results import Status
from refute.examples.subject import Subject
from refute.finding import RefuteError
from refute.probe.executor import Executor
from refute.probe.requests import Request
from refute.probe.results import FileProbe, FunctionProbe
from refute.probe.targets import Target, targets
from refute.project.files import is_notebook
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
    timeout: float | None = None,
    memory: int | None = None,
    on_progress: Callable[[int, int, str], object] | None = None,
    cancel: threading.Event | None = None,
) -> FileProbe:
    """Probes the pure-looking functions, or else `function`: a qualified name, or the end of one.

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
    reasons = {each: each.obstacle or ("" if function else each.reluctance) for each in chosen}
    results = {each: _skipped(each, reason) for each, reason in reasons.items() if reason}
    tried = [target for target in chosen if target not in results]
    with ExitStack() as stack:
        if tried:
            limits = (timeout or settings.timeout, memory or settings.memory)
            executor = stack.enter_context(Executor(subject, *limits, cancel))
            # Hypothesis is imported here, while the executor imports the module.
            from refute.probe.probing import Prober
        for done, target in enumerate(tried):
            if on_progress:
                on_progress(done, len(tried), target.name)
            result = Prober(target, executor, requests, seed, bool(function)).probe()
            if result.finding and not without_ignored([result.finding], source, settings):
                reason = f"ignored: {result.finding.detail}"
                result = replace(result, status=Status.SKIPPED, reason=reason, finding=None)
            results[target] = result
    sandbox = level_in_force().value if tried else ""
    functions = tuple(results[target] for target in chosen)
    return FileProbe(path, project.interpreter, functions, seed=seed, sandbox=sandbox)


def _chosen(found: list[Target], function: str | None) -> list[Target]:
    if not function:
        return found
    exact = [target for target in found if target.name == function]
    if named := exact or [target for target in found if target.is_named(function)]:
        return named
    raise NoSuchFunction(function, [target.name for target in found])


def _skipped(target: Target, reason: str) -> FunctionProbe:
    return FunctionProbe(target.name, target.span, Status.SKIPPED, reason=reason)
