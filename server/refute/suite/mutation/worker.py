"""One copy of the project, and the sandboxed processes that run tests in it."""

import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from refute.project.interpreters import Interpreter
from refute.sandbox import Finished, Guest, GuestLost, Limits, Policy, run_command
from refute.sandbox.run import GUEST_FOLDER
from refute.suite.files import Cancelled
from refute.suite.mutation.command import Command
from refute.suite.mutation.copy import Copy
from refute.suite.mutation.mutants import Mutant

# A fork server keeps its own deadlines; this is for one that is itself stuck.
GRACE_SECONDS = 30
UNABLE = {"outcome": "unable", "test": ""}


@dataclass(frozen=True)
class Project:
    root: Path
    interpreter: Interpreter
    command: Command
    import_roots: list[Path]
    sources: Mapping[str, bytes]
    memory_mb: int


class Worker:
    def __init__(self, project: Project, folder: Path, stop: threading.Event) -> None:
        self.project, self._stop = project, stop
        self.copy = Copy(project.root, folder, project.sources)
        self._servers: dict[bool, Guest | None] = {}
        self._policy = self._make_policy()

    def _make_policy(self) -> Policy:
        project, copy = self.project, self.copy.root
        roots = [
            copy / folder.relative_to(project.root)
            if folder.is_relative_to(project.root)
            else folder
            for folder in project.import_roots
        ]
        return Policy(
            project.interpreter,
            readable=(project.root, *project.import_roots),
            limits=Limits(memory_mb=project.memory_mb, processes=256, output_mb=256),
            writable=(self.copy.folder,),
            loopback=True,
            environment={
                **project.command.environment,
                "PYTHONPATH": os.pathsep.join(map(str, (GUEST_FOLDER / "redirect", *roots))),
                "PYTHONDONTWRITEBYTECODE": "",
                "REFUTE_ORIGINAL": str(project.root),
                "REFUTE_COPY": str(copy),
            },
        )

    def run_unmutated(self, seconds: float | None) -> tuple[Finished, set[Path]]:
        """Also gives the Python files that the command ran."""
        log = self.copy.folder / "ran"
        log.touch()
        environment = {**self._policy.environment, "REFUTE_RUN_LOG": str(log)}
        finished = self._run(None, replace(self._policy, environment=environment), seconds)
        names = set(log.read_bytes().split(b"\0")[:-1]) if log.is_file() else ()
        return finished, {Path(os.path.realpath(os.fsdecode(name))) for name in names}

    def run_whole(self, mutant: Mutant, seconds: float) -> Finished:
        return self._run(mutant, self._policy, seconds)

    def _run(self, mutant: Mutant | None, policy: Policy, seconds: float | None) -> Finished:
        argv = self.project.command.argv
        with self.copy.holding(mutant):
            finished = run_command(
                argv, policy, cwd=self.copy.root, timeout=seconds, cancel=self._stop
            )
        self._heed_stop()
        return finished

    def ask(self, warm: bool, mutant: Mutant | None, seconds: float, **request: object) -> Any:
        """Has a fork server run tests; `guest/mutation` reads the request."""
        if warm not in self._servers:
            self._servers[warm] = self._start(warm, seconds)
        server, answer = self._servers[warm], UNABLE
        defaults = dict.fromkeys(("swap", "trace", "backwards", "rest", "collection_cpu"))
        if server:
            with self.copy.holding(mutant):
                server.send({**defaults, "tests": [], "seconds": seconds, **request})
                try:
                    answer = server.receive(seconds + GRACE_SECONDS, self._stop)
                except GuestLost:
                    del self._servers[warm]
        self._heed_stop()
        return answer

    def _start(self, warm: bool, seconds: float) -> Guest | None:
        project = self.project
        server = Guest("mutation", self._policy, cwd=self.copy.root)
        files = [str(self.copy.root / path) for path in project.sources]
        arguments = project.command.pytest_arguments(project.interpreter)
        server.send({"warm": warm, "args": arguments, "files": files})
        try:
            server.receive(seconds + GRACE_SECONDS, self._stop)
        except GuestLost:
            return None
        self.copy.remember()  # The tests may need what collecting them has written.
        return server

    def _heed_stop(self) -> None:
        if self._stop.is_set():
            raise Cancelled

    def close(self) -> None:
        for server in filter(None, self._servers.values()):
            server.close()
