"""Turns the judgement of each test into smells."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from refute.finding import Span
from refute.suite.judge import Judge
from refute.suite.layout import disk_reader, is_foreign
from refute.suite.verdicts import JudgedTest, Verdict
from refute.syntax.ignores import is_silenced
from refute.syntax.text import Source


class SmellKind(StrEnum):
    VACUOUS = "vacuous"
    WEAK_ASSERT = "weak-assert"
    DUPLICATE = "duplicate"
    NO_PRODUCTION = "no-production"
    SLEEP = "sleep"
    ORPHAN_SOURCE = "orphan-source"
    WEAKENED = "weakened"


@dataclass(frozen=True)
class Smell:
    kind: SmellKind
    path: str
    test: str
    """The test's name; for `orphan-source`, the symbol's."""
    span: Span
    message: str


class Sniffer:
    """Finds the smells of one file after another, and so the duplicates among them."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, JudgedTest]] = {}

    def smells(self, path: str, text: str, tests: Iterable[JudgedTest]) -> list[Smell]:
        lines = Source(text).lines
        return [
            Smell(kind, path, test.name, span, message)
            for test in tests
            for kind, span, message in self._smells(path, test)
            if not is_ignored(kind, lines, span, test.name_span)
        ]

    def _smells(self, path: str, test: JudgedTest) -> Iterator[tuple[SmellKind, Span, str]]:
        if test.verdict is Verdict.SKIPPED:
            return
        if test.cannot_fail:
            yield SmellKind.VACUOUS, test.reason_span, test.reason
            return
        dead = [found for found in test.effects.assertions if found.dead and not found.harmless]
        if dead:
            yield SmellKind.WEAK_ASSERT, dead[0].span, dead[0].dead
        elif test.verdict is Verdict.WEAK:
            yield SmellKind.WEAK_ASSERT, test.reason_span, test.reason
        if test.fingerprint:
            home, first = self._first.setdefault(test.fingerprint, (path, test))
            if first is not test:
                place = f"on line {first.name_span.line}" + (f" of {home}" if home != path else "")
                yield SmellKind.DUPLICATE, test.name_span, f"it repeats `{first.name}`, {place}"
        if not test.reaches_production:
            yield SmellKind.NO_PRODUCTION, test.name_span, "it uses none of the project's code"
        if test.effects.sleeps:
            message = "it waits for a fixed time, which is slow, or too short on a busy machine"
            yield SmellKind.SLEEP, test.effects.sleeps[0], message


def is_ignored(kind: SmellKind, lines: list[str], *spans: Span) -> bool:
    return any(is_silenced(kind, "".join(lines[span.line - 1 : span.line])) for span in spans)


def file_smells(root: Path, path: Path, text: str) -> list[Smell]:
    """The smells in one file's text, saved or not; none if it holds no tests. Raises Unreadable."""
    if not path.is_relative_to(root):
        root = path.parent
    relative = path.relative_to(root).as_posix()
    tests = [] if is_foreign(relative) else Judge(disk_reader(root)).tests(relative, text)
    return Sniffer().smells(relative, text, tests)
