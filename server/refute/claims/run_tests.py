"""Settles "all tests pass" by running them on a sandboxed copy of the head."""

import os
import re
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from refute.claims.claim import Claim, Kind
from refute.claims.diff import Diff
from refute.claims.diff_side import MAX_QUOTE
from refute.claims.results import Evidence, Ruling, corroborated, pants_on_fire, unverifiable
from refute.environment.discovery import Interpreters
from refute.finding import RefuteError
from refute.project.editables import find_editables
from refute.project.interpreters import Interpreter
from refute.sandbox import Finished, Limits, Policy, run_command

LIMITS = Limits(memory_mb=4096, processes=256, output_mb=64)
FAILED = re.compile(
    r"(?m)^(?:FAILED|ERROR) (?!\()(\S+?)(?:::| |$).*|^(?:FAIL|ERROR): \w+ \(.*|^\s*--- FAIL: .*"
    r"|^not ok .*"
)
PASSED = re.compile(r"\b[1-9]\d* passed|Ran [1-9]\d* tests?")
# The copy has only what git tracks, and the sandbox has no network.
SURROUNDINGS = re.compile(
    r"ModuleNotFoundError|No module named|PermissionError|Read-only file system"
    r"|Operation not permitted"
    r"|Network is unreachable|name resolution|ConnectionError|ConnectionRefused"
    r"|not a git repository"
    r"|command not found"
)


class TestRuns:
    """Runs each head's tests at most once, and only if a claim asks."""

    def __init__(
        self,
        command: Sequence[str],
        python: str | None,
        timeout: float,
        cancel: threading.Event | None,
    ) -> None:
        self._command, self._python, self._timeout, self._cancel = command, python, timeout, cancel
        self._last: tuple[Diff, Finished] | None = None

    def check(self, claim: Claim, diff: Diff) -> Ruling | None:
        if claim.kind != Kind.TESTS_PASS:
            return None
        if self._last is None or self._last[0] is not diff:
            self._last = diff, self._run(diff)
        run = self._last[1]
        failures = [
            Evidence(line[1] if line[1] in diff.new.files else "", 0, line[0].strip()[:MAX_QUOTE])
            for line in FAILED.finditer(run.output)
        ]
        if run.returncode == 0:
            if self._command or PASSED.search(run.output):
                return corroborated("the tests pass on a sandboxed copy of the head")
            return unverifiable("no test ran")
        if hindrance := SURROUNDINGS.search(run.output):
            return unverifiable(
                f"the tests fail, perhaps for want of something: `{hindrance[0]}`", failures
            )
        if run.returncode != 1 or not (failures or self._command):
            last = run.output.strip().rpartition("\n")[2][:MAX_QUOTE]
            reason = f"the test command {run.reason}"
            return unverifiable(f"{reason}: {last}" if last else reason)
        rule = pants_on_fire if claim.emphatic else unverifiable
        return rule("tests fail on a sandboxed copy of the head", failures)

    def _run(self, diff: Diff) -> Finished:
        root = diff.repository.root
        interpreter = Interpreters().choose(root, self._python, typed=True)
        if interpreter.problem:
            raise RefuteError(interpreter.problem)
        with tempfile.TemporaryDirectory(
            prefix="refute-head-", ignore_cleanup_errors=True
        ) as scratch:
            copy = Path(scratch).resolve() / "head"
            diff.repository.export(diff.new.at, copy)
            # An editable install points at the working tree, so the copy must come before it.
            linked = find_editables(interpreter)
            folders = [*linked.roots, *(path.parent for path in linked.modules.values())]
            roots = [copy / path.relative_to(root) for path in folders if path.is_relative_to(root)]
            search = os.pathsep.join(map(str, [*roots, copy, copy / "src"]))
            policy = Policy(
                interpreter,
                readable=(root,),
                limits=LIMITS,
                writable=(copy,),
                loopback=True,
                environment={"PYTHONPATH": search},
            )
            command = self._command or _default_command(interpreter)
            return run_command(
                command, policy, cwd=copy, timeout=self._timeout, cancel=self._cancel
            )


def _default_command(interpreter: Interpreter) -> list[str]:
    has_pytest = any((site / "pytest").is_dir() for site in interpreter.site_paths)
    runner = (
        ["pytest", "-q", "-rfE", "--continue-on-collection-errors"]
        if has_pytest
        else ["unittest", "discover"]
    )
    return [str(interpreter.executable), "-m", *runner]
