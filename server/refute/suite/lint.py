"""Audits every test of a repository."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from refute.suite.files import Files, Progress, Unchecked, lies_within
from refute.suite.judge import Judge
from refute.suite.last_mutation import LastMutation, recall
from refute.suite.smells import Smell, SmellFinder, SmellKind, is_ignored
from refute.suite.untested import Outline, outline, unreached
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
    misnamed: tuple[str, ...] = ()
    """Production modules that are named like tests."""
    last_mutation: LastMutation | None = None
    tests_elsewhere: int = 0
    """Outside the paths that were asked about."""

    @property
    def counts(self) -> dict[SmellKind, int]:
        found = Counter(smell.kind for smell in self.smells)
        kinds = (kind for kind in SmellKind if self.base or kind is not SmellKind.WEAKENED)
        return {kind: found[kind] for kind in kinds}


def lint_suite(
    root: Path,
    base: str | None = None,
    on_progress: Progress | None = None,
    within: Sequence[Path] = (),
) -> Audit:
    """Reads the working tree and runs nothing. With `base`, also finds what was weakened since.

    All is read, but only the files `within` those paths count.
    """
    files = Files(root)
    judge = Judge(files.read, lambda: files.paths)
    survey = _Survey(files, judge)
    with parsing_for(files.root):
        files.each(files.paths, survey.read, on_progress)
        lost = weakened(files, base, survey.tests) if base else []

    def counts(path: str) -> bool:
        return lies_within(files.root / path, within)

    smells = [smell for smell in survey.smells + survey.orphans() + lost if counts(smell.path)]
    tests = (test for path, found in survey.tests.items() if counts(path) for test in found)
    verdicts = Counter(test.verdict for test in tests)
    unchecked = tuple(entry for entry in files.unchecked if counts(entry.path))
    return Audit(
        files.root,
        verdicts.total() - verdicts[Verdict.SKIPPED],
        verdicts[Verdict.SKIPPED],
        sum(len(each.public) for each in survey.outlines if counts(each.path)),
        tuple(sorted(smells, key=lambda smell: (smell.path, smell.span))),
        unchecked,
        any(judge.collects(e.path) or e.path not in files.paths for e in unchecked),
        base,
        tuple(files.misnamed),
        None if within else recall(files),
        sum(len(found) for path, found in survey.tests.items() if not counts(path)),
    )


class _Survey:
    def __init__(self, files: Files, judge: Judge) -> None:
        self._files, self._judge, self._finder = files, judge, SmellFinder()
        self._mentioned: set[str] = set()
        self.tests: dict[str, list[JudgedTest]] = {}
        self.smells: list[Smell] = []
        self.outlines: list[Outline] = []

    def read(self, path: str, text: str) -> None:
        tests = [] if path in self._files.misnamed else self._judge.tests(path, text)
        if tests or self._files.is_test_code(path):
            self._mentioned.update(WORD.findall(text))
            if tests:
                self.tests[path] = tests
                self.smells += self._finder.smells(path, text, tests)
        elif self._files.is_production(path):
            self._read_production(path, text)

    def _read_production(self, path: str, text: str) -> None:
        found, lines = outline(path, text), Source(text).lines
        found.public = {
            name: span
            for name, span in found.public.items()
            if not is_ignored(SmellKind.ORPHAN_SOURCE, lines, span)
        }
        self.outlines.append(found)

    def orphans(self) -> list[Smell]:
        return [
            Smell(SmellKind.ORPHAN_SOURCE, path, name, span, "no test reaches it")
            for path, name, span in unreached(self.outlines, self._mentioned)
        ]
