"""A whole mutation run: the unmutated suite, the traces, and then each mutant."""

import contextlib
import os
import shlex
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from refute.environment.discovery import Interpreters
from refute.finding import RefuteError
from refute.project.interpreters import Interpreter
from refute.sandbox.warden.paths import remove_tree
from refute.suite.files import Cancelled, Files, Progress
from refute.suite.last_mutation import LastMutation, remember, stamps
from refute.suite.mutation.command import choose_command
from refute.suite.mutation.coverage import Coverage
from refute.suite.mutation.imports import import_roots, require_copy
from refute.suite.mutation.mutants import Mutant
from refute.suite.mutation.results import Mutation, SuiteFails
from refute.suite.mutation.targets import find_mutants, sample
from refute.suite.mutation.trial import Trials
from refute.suite.mutation.worker import Project, Worker
from refute.syntax.newer import parsing_for

POLL_SECONDS = 0.1
SHOWN_LINES = 20
# The longest that a traced run may take: so many times the plain one, and these seconds.
TRACING_SLOWDOWN, TRACING_SECONDS = 10, 60

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Options:
    interpreter: Interpreter | None = None
    test_command: str | None = None
    timeout: float | None = None
    base: str | None = None
    max_mutants: int | None = None
    shard: tuple[int, int] = (1, 1)
    jobs: int | None = None
    memory_mb: int = 2048
    whole_suite: bool = False


def mutate(
    root: Path,
    paths: Sequence[Path] = (),
    options: Options | None = None,
    on_progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Mutation:
    """Mutates the saved `paths`, else all production code.

    Raises RefuteError if the unmutated suite fails, and Cancelled once `cancel` is set.
    """
    options = options or Options()
    files = Files(root, (".py",))
    interpreter = options.interpreter or Interpreters().choose(
        files.root, files.settings.python, files.root
    )
    if interpreter.problem:
        raise RefuteError(interpreter.problem)
    command = choose_command(options.test_command, files.root, interpreter)
    with parsing_for(files.root, interpreter):
        found = find_mutants(files, paths, options.base)
    mutants = sample(found, options.max_mutants, options.shard)
    if not mutants:
        return Mutation(files.root, command.argv, (), len(found), files.unchecked)
    python_path = command.environment.get("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
    roots = import_roots(files, interpreter, python_path)
    sources, before = _sources(files.root, mutants), stamps(files)
    project = Project(files.root, interpreter, command, roots, sources, options.memory_mb)
    with _worker_pool(project, min(options.jobs or _cores(), len(mutants)), cancel) as pool:
        [seconds] = pool.map(lambda worker, _: _time_unmutated(worker, options.timeout), [None])
        coverage, notes = (None, ()) if options.whole_suite else _trace(pool, project, seconds)
        outcomes = pool.map(Trials(coverage, seconds, options.timeout).settle, mutants, on_progress)
    result = Mutation(files.root, command.argv, tuple(outcomes), len(found), files.unchecked, notes)
    noticed = len(outcomes) - len(result.survivors)
    remember(files, before, LastMutation(noticed, len(outcomes), tuple(sources)))
    return result


def _sources(root: Path, mutants: list[Mutant]) -> dict[str, bytes]:
    try:
        return {path: (root / path).read_bytes() for path in sorted({m.path for m in mutants})}
    except OSError as error:
        raise RefuteError(f"cannot read {error.filename}: {error.strerror}") from error


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class _WorkerPool:
    def __init__(self, workers: list[Worker], stop: threading.Event, cancel: threading.Event):
        self._size, self._stop, self._cancel = len(workers), stop, cancel
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            self._idle.put(worker)

    def map(
        self,
        work: Callable[[Worker, Item], Result],
        items: Sequence[Item],
        on_progress: Progress | None = None,
    ) -> list[Result]:
        def on_idle_worker(item: Item) -> Result:
            worker = self._idle.get()
            try:
                return work(worker, item)
            finally:
                self._idle.put(worker)

        with ThreadPoolExecutor(self._size) as threads:
            try:
                futures = [threads.submit(on_idle_worker, item) for item in items]
                pending = set(futures)
                while pending:
                    done, pending = wait(pending, POLL_SECONDS)
                    if self._cancel.is_set():
                        raise Cancelled
                    for future in done:
                        future.result()
                    if on_progress:
                        on_progress(len(items) - len(pending), len(items))
            except BaseException:
                self._stop.set()
                threads.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]


@contextlib.contextmanager
def _worker_pool(
    project: Project, jobs: int, cancel: threading.Event | None
) -> Iterator[_WorkerPool]:
    stop = threading.Event()
    with contextlib.ExitStack() as stack:
        try:
            scratch = Path(tempfile.mkdtemp(prefix="refute-mutate-")).resolve()
        except OSError as error:
            raise RefuteError(f"cannot make a scratch folder: {error}") from error
        stack.callback(remove_tree, str(scratch))
        workers = [Worker(project, scratch / str(number), stop) for number in range(jobs)]
        for worker in workers:
            stack.callback(worker.close)
            worker.copy.make()
        yield _WorkerPool(workers, stop, cancel or threading.Event())


def _time_unmutated(worker: Worker, timeout: float | None) -> float:
    project, start = worker.project, time.monotonic()
    finished, ran = worker.run_unmutated(timeout)
    if finished.returncode != 0:
        said = "".join(f"\n  {line}" for line in finished.output.splitlines()[-SHOWN_LINES:])
        raise SuiteFails(
            f"the suite must pass before it is mutated, but `{shlex.join(project.command.argv)}` "
            f"{finished.reason}. It ran on a copy, in the sandbox: with no network, and with only "
            f"the environment variables that `--test-cmd` sets.{said}",
            finished.output,
        )
    require_copy(ran, worker.copy, project.sources, project.interpreter)
    return time.monotonic() - start


def _trace(
    pool: _WorkerPool, project: Project, seconds: float
) -> tuple[Coverage | None, tuple[str, ...]]:
    """Which tests run which lines, or why that is not known."""

    def trace(worker: Worker, backwards: bool) -> Any:
        limit = TRACING_SECONDS + TRACING_SLOWDOWN * seconds
        answer = worker.ask(False, None, limit, trace=True, rest=True, backwards=backwards)
        return answer.get("trace")

    if project.command.pytest_arguments(project.interpreter) is None:
        cause = "tests are chosen by coverage only under pytest"
    elif not hasattr(os, "fork"):
        cause = "this system cannot fork"
    elif all(traces := pool.map(trace, [False, True])):
        return Coverage(list(project.sources), *traces), ()
    else:
        cause = "the tests could not be traced"
    return None, (f"the whole suite ran for each mutant, because {cause}",)
