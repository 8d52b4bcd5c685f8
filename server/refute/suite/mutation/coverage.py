"""Which tests can notice a mutant, from one traced run forwards and one backwards.

A line that different tests run in the two orders leaves something behind, such as a cached value,
so any test may depend on it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from refute.suite.mutation.mutants import Mutant

ANY_LINE = 0
# A test may take this many times as long as it did when traced, and the seconds below on top.
SLOWDOWN = 5
SPARE_CPU_SECONDS = 1
SPARE_SECONDS = 10

Line = tuple[str, int]


@dataclass(frozen=True)
class Selection:
    tests: tuple[str, ...]
    """The likeliest to fail come first."""
    everything: bool = False
    reaching: int | None = None
    at_import: bool = False
    """The mutated code has already run by the time that the tests are collected."""


class Coverage:
    def __init__(self, paths: Sequence[str], forwards: Any, backwards: Any) -> None:
        traces = forwards, backwards
        self.tests: tuple[str, ...] = tuple(forwards["tests"])
        self._order = {name: index for index, name in enumerate(self.tests)}
        self._records = {
            name: [trace["tests"][name] for trace in traces if name in trace["tests"]]
            for name in self.tests
        }
        self.distrusted = {
            name for name, found in self._records.items() if any(r["distrusted"] for r in found)
        }
        """They failed in one of the orders, so what they reach is not known."""
        self._collection, self._fixtures = forwards["collection"], forwards["shared"]
        self._imported = set(_lines(paths, self._collection))
        self.imported_files = {path for path, _ in self._imported}
        self._shared = {line for trace in traces for line in _lines(paths, trace["shared"])}
        first, second = (_tests_by_line(paths, trace) for trace in traces)
        self._by_line = {line: first[line] | second[line] for line in {*first, *second}}
        self._shared |= {line for line in self._by_line if first[line] != second[line]}

    def select(self, mutant: Mutant) -> Selection:
        lines = [(mutant.path, line) for line in (mutant.statement, ANY_LINE)]
        direct, unseen = self._running(lines[:-1]), self._running(lines[-1:])
        at_import = mutant.hidden or not self._imported.isdisjoint(lines)
        if at_import or not self._shared.isdisjoint(lines):
            near = self._running((mutant.path, line) for line in mutant.context)
            return Selection(self._in_turn(direct, near, self.tests), True, None, at_import)
        tests = self._in_turn(direct, unseen, self.distrusted)
        return Selection(tests, False, None if unseen else len(direct))

    def cpu_limit(self, test: str) -> float:
        """The empty name stands for collection. Any test may be the one to set up a fixture."""
        usual: float = self._cost(test, "cpu") + self._fixtures["cpu"]
        return SPARE_CPU_SECONDS + SLOWDOWN * usual

    def wall_limit(self, tests: Iterable[str]) -> float:
        usual: float = self._fixtures["seconds"]
        usual += sum(self._cost(test, "seconds") for test in ("", *tests))
        return SPARE_SECONDS + SLOWDOWN * usual

    def _cost(self, test: str, clock: str) -> float:
        return float(max(found[clock] for found in self._records.get(test, [self._collection])))

    def _running(self, lines: Iterable[Line]) -> set[str]:
        return {test for line in lines for test in self._by_line.get(line, ())}

    def _in_turn(self, *groups: Iterable[str]) -> tuple[str, ...]:
        known = ([test for test in group if test in self._order] for group in groups)
        ordered = (test for group in known for test in sorted(group, key=self._order.__getitem__))
        return tuple(dict.fromkeys(ordered))


def _lines(paths: Sequence[str], record: Any) -> list[Line]:
    return [(paths[number], line) for number, line in record["lines"]]


def _tests_by_line(paths: Sequence[str], trace: Any) -> dict[Line, set[str]]:
    tests: dict[Line, set[str]] = defaultdict(set)
    for name, record in trace["tests"].items():
        for line in _lines(paths, record):
            tests[line].add(name)
    return tests
