"""Audits every test of a repository."""

import re
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from refute.suite.files import Files, Progress, Unchecked
from refute.suite.judge import Judge
from refute.suite.layout import disk_reader, is_production, is_test_code
from refute.suite.smells import Smell, SmellKind, Sniffer, is_ignored
from refute.suite.symbols import Symbol, public_symbols
from refute.suite.verdicts import JudgedTest, Verdict
from refute.suite.weakened import weakened
from refute.syntax.newer import parsing_for
from refute.syntax.text import Source

WORD = re.compile(r"[\w$]+")


@dataclass(frozen=True)
class Audit:
    root: Path
    tests_total: int
    """The tests that run; one that is always skipped counts for nothing."""
    tests_skipped: int
    public_symbols: int
    smells: tuple[Smell, ...]
    unchecked: tuple[Unchecked, ...]
    missed_tests: bool
    """Whether any file that could not be read may hold tests."""
    base: str | None = None

    @property
    def counts(self) -> dict[SmellKind, int]:
        found = Counter(smell.kind for smell in self.smells)
        kinds = (kind for kind in SmellKind if self.base or kind is not SmellKind.WEAKENED)
        return {kind: found[kind] for kind in kinds}


def lint_suite(
    root: Path,
    base: str | None = None,
    on_progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Audit:
    """Reads the working tree and runs nothing. With `base`, also finds what was weakened since."""
    files = Files(root)
    judge = Judge(disk_reader(files.root))
    survey = _Survey(judge)
    with parsing_for(files.root):
        files.each(files.paths, survey.read, on_progress, cancel)
        lost = weakened(files, base, survey.tests) if base else []
    smells = survey.smells + [
        Smell(SmellKind.ORPHAN_SOURCE, path, symbol.name, symbol.span, "no test refers to it")
        for path, symbol in survey.symbols
        if symbol.name not in survey.mentioned
    ]
    verdicts = Counter(test.verdict for tests in survey.tests.values() for test in tests)
    return Audit(
        files.root,
        verdicts.total() - verdicts[Verdict.SKIPPED],
        verdicts[Verdict.SKIPPED],
        len(survey.symbols),
        tuple(sorted(smells + lost, key=lambda smell: (smell.path, smell.span))),
        files.unchecked,
        any(judge.collects(e.path) or e.path not in files.paths for e in files.unchecked),
        base,
    )


class _Survey:
    def __init__(self, judge: Judge) -> None:
        self._judge, self._sniffer = judge, Sniffer()
        self.tests: dict[str, list[JudgedTest]] = {}
        self.smells: list[Smell] = []
        self.symbols: list[tuple[str, Symbol]] = []
        self.mentioned: set[str] = set()

    def read(self, path: str, text: str) -> None:
        if tests := self._judge.tests(path, text):
            self.tests[path] = tests
            self.smells += self._sniffer.smells(path, text, tests)
        if is_test_code(path) or tests:
            self.mentioned.update(WORD.findall(text))
        elif is_production(path):
            lines = Source(text).lines
            self.symbols += [
                (path, symbol)
                for symbol in public_symbols(path, text)
                if not is_ignored(SmellKind.ORPHAN_SOURCE, lines, symbol.span)
            ]
