"""Records which statements of the mutated files each test runs.

Those files are compiled with a probe before each statement. Unlike a trace function, that costs
next to nothing, needs no package in the project's interpreter, and no debugger can displace it.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import os
import sys
import tempfile
from functools import cache
from importlib.machinery import SourceFileLoader
from os import fstat, pread
from time import monotonic, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

# These stand for a line: of a file that ran where no probe could tell, and of one that was loaded.
ANY_LINE, LOADED = 0, -1
PROBE = "_refute_reached"


class _Record:
    def __init__(self) -> None:
        self.lines: set[tuple[int, int]] = set()
        self.cpu = self.seconds = 0.0
        self.distrusted = False

    def plain(self) -> dict[str, Any]:
        return {**vars(self), "lines": list(self.lines)}


class Tracer:
    """Starts at once. Until the first test, what runs belongs to collection."""

    def __init__(self, files: list[str]) -> None:
        numbers = {file: number for number, file in enumerate(files)}
        self._number = cache(lambda file: numbers.get(os.path.realpath(file)))
        self._count = len(files)
        self._probed: list[CodeType] = []
        self._record = self._collection = _Record()
        self._shared, self._tests = _Record(), dict[str, _Record]()
        self._clocks = process_time(), monotonic()
        # Each Python that a test starts lists the files that it runs here.
        self._log, os.environ["REFUTE_RUN_LOG"] = tempfile.mkstemp()
        self._log_read = 0
        self._switch(self._collection)
        self._probe_imports()
        sys.addaudithook(self._hear)

    def begin(self, test: str) -> None:
        self._switch(self._tests.setdefault(test, _Record()))

    def distrust(self) -> None:
        self._record.distrusted = True

    @contextlib.contextmanager
    def shared(self) -> Iterator[None]:
        """What runs here has effects that later tests see."""
        previous = self._record
        self._switch(self._shared)
        try:
            yield
        finally:
            self._switch(previous)

    def finish(self) -> dict[str, Any]:
        self._switch(_Record())
        return {
            "collection": self._collection.plain(),
            "shared": self._shared.plain(),
            "tests": {name: record.plain() for name, record in self._tests.items()},
        }

    def _switch(self, record: _Record) -> None:
        old, (cpu, seconds) = self._record, self._clocks
        self._clocks = process_time(), monotonic()
        old.cpu += self._clocks[0] - cpu
        old.seconds += self._clocks[1] - seconds
        logged = pread(self._log, fstat(self._log).st_size - self._log_read, self._log_read)
        self._log_read += len(logged)
        for file in filter(None, logged.split(b"\0")):
            if (number := self._number(os.fsdecode(file))) is not None:
                old.lines.add((number, ANY_LINE))
        self._record = record
        setattr(builtins, PROBE, record.lines.add)

    def _probe_imports(self) -> None:
        unprobed = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            number = self._number(loader.path)
            if number is None or type(loader) is not SourceFileLoader:
                return unprobed(loader, name)
            tree = _with_probes(ast.parse(loader.get_data(loader.path), loader.path), number)
            self._probed.append(compile(tree, loader.path, "exec", dont_inherit=True))
            return self._probed[-1]

        setattr(SourceFileLoader, get_code.__name__, get_code)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            code = arguments[0]
            if (number := self._number(getattr(code, "co_filename", ""))) is not None:
                self._record.lines.add((number, LOADED))
                if not any(code is probed for probed in self._probed):
                    # Another loader compiled it, and any later test may call it unseen.
                    self._record.lines.add((number, ANY_LINE))
                    self._shared.lines.add((number, ANY_LINE))
        elif event in ("os.fork", "os.forkpty"):
            self._record.lines.update((number, ANY_LINE) for number in range(self._count))


def _with_probes(tree: ast.Module, number: int) -> ast.Module:
    for node in list(ast.walk(tree)):
        for name, block in ast.iter_fields(node):
            if isinstance(block, list) and block and isinstance(block[0], ast.stmt):
                setattr(node, name, [part for old in block for part in _probed(old, number)])
    return ast.fix_missing_locations(tree)


def _probed(statement: ast.stmt, number: int) -> list[ast.stmt]:
    # A docstring and a future import must stay first, and neither is ever mutated.
    value = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(statement, ast.ImportFrom) or isinstance(getattr(value, "value", None), str):
        return [statement]
    place: Any = (number, statement.lineno)
    probe = ast.Expr(ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(place)], []))
    return [ast.copy_location(probe, statement), statement]
