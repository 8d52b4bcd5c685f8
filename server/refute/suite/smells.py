"""Turns the judgement of each test into smells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from refute.finding import Span
from refute.suite.judge import Judge
from refute.suite.layout import disk_reader, is_foreign, python_stamps
from refute.suite.verdicts import JudgedTest, Verdict
from refute.syntax.ignores import is_silenced
from refute.syntax.text import Source

NOTHING_RAISES = re.compile(
    r"(?:\b(?:no|not|never|without|nothing|cannot|(?:does|do|wo|should)nt)|n['\u2019]t)[ -]"
    r"(?:\w+ ){0,2}(?:rais|throw|error|exception|crash|fail|panic|blow|explod|hang|deadlock)"
    r"|\braises? (?:nothing|no\b)|\bsmoke\b"
)
TOLERATES = re.compile(r"\b(?:no[ -]?op\b|graceful|swallow|suppress|tolerat|is safe\b)")
# Comments, a docstring, and pytest's idiom `with does_not_raise():`.
REMARKS = re.compile(
    r'(?:#|(?<!:)//)[^\n]*|(?<=:)\s+""".*?"""|(?<=:)\s+"[^\n]*|with \w+', re.DOTALL
)


class SmellKind(StrEnum):
    VACUOUS = "vacuous"
    NO_ASSERT = "no-assert"
    WEAK_ASSERT = "weak-assert"
    DUPLICATE = "duplicate"
    NO_PRODUCTION = "no-production"
    SLEEP = "sleep"
    ORPHAN_SOURCE = "orphan-source"
    WEAKENED = "weakened"

    @property
    def named_by(self) -> set["SmellKind"]:
        """The kinds that name it in a comment, flag or setting: to assert nothing is weak too."""
        return {self, SmellKind.WEAK_ASSERT} if self is SmellKind.NO_ASSERT else {self}


@dataclass(frozen=True)
class Smell:
    kind: SmellKind
    path: str
    test: str
    """The test's name; for `orphan-source`, the symbol's."""
    span: Span
    message: str


class SmellFinder:
    """Finds the smells of one file after another, and so the duplicates among them."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, JudgedTest]] = {}

    def smells(self, path: str, text: str, tests: Iterable[JudgedTest]) -> list[Smell]:
        lines = Source(text).lines
        return [
            Smell(kind, path, test.name, span, message)
            for test in tests
            for kind, span, message in self._smells(path, test, lines)
            if not is_ignored(kind, lines, span, test.name_span)
        ]

    def _smells(
        self, path: str, test: JudgedTest, lines: list[str]
    ) -> Iterator[tuple[SmellKind, Span, str]]:
        if test.verdict is Verdict.SKIPPED:
            return
        if test.cannot_fail:
            yield SmellKind.VACUOUS, test.reason_span, test.reason
            return
        dead = [found for found in test.effects.assertions if found.dead and not found.harmless]
        if dead:
            yield SmellKind.WEAK_ASSERT, dead[0].span, dead[0].dead
        elif test.asserts_nothing and not _shows_that_nothing_raises(test, lines):
            yield SmellKind.NO_ASSERT, test.reason_span, test.reason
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


def _shows_that_nothing_raises(test: JudgedTest, lines: list[str]) -> bool:
    """Whether its code, its name, its docstring or a comment says that this is its purpose."""
    effects = test.effects
    if effects.near_miss and not effects.near_miss.harmless:
        return False
    title = _words(test.name)
    code = "\n".join(lines[test.span.line - 1 : test.span.end_line])
    text = _words("\n".join(REMARKS.findall(code)))
    return effects.expects_no_error or bool(
        NOTHING_RAISES.search(f"{title}\n{text}") or TOLERATES.search(title)
    )


def _words(code: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", code).lower()


def is_ignored(kind: SmellKind, lines: list[str], *spans: Span) -> bool:
    texts = ["".join(lines[span.line - 1 : span.line]) for span in spans]
    return any(is_silenced(name, text) for name in kind.named_by for text in texts)


def file_smells(root: Path, path: Path, text: str) -> list[Smell]:
    """The smells in one file's text, saved or not; none if it holds no tests. Raises Unreadable."""
    if not path.is_relative_to(root):
        root = path.parent
    relative = path.relative_to(root).as_posix()
    judge = Judge(disk_reader(root), lambda: python_stamps(root))
    tests = [] if is_foreign(relative) else judge.tests(relative, text)
    return SmellFinder().smells(relative, text, tests)
