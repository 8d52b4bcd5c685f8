"""Finds the tests that a change removed, skipped or left with less to assert."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from refute.finding import Span
from refute.project.files import is_excluded
from refute.project.git import WORKTREE, Change, Repository
from refute.suite.files import Files, repository_prefix
from refute.suite.judge import Judge
from refute.suite.layout import SUFFIXES, is_foreign
from refute.suite.smells import Smell, SmellKind
from refute.suite.verdicts import JudgedTest, Verdict
from refute.syntax.text import Source, Unreadable, decode

# How alike the code of two tests must be for one to count as the other, renamed or moved.
LIKENESS = 0.6


@dataclass(frozen=True, eq=False)
class _Version:
    path: str
    test: JudgedTest
    lines: frozenset[str]

    @classmethod
    def of(cls, path: str, tests: list[JudgedTest], text: str) -> Iterator["_Version"]:
        lines = Source(text).lines
        for test in tests:
            body = lines[test.name_span.line : test.span.end_line]
            rest = lines[test.name_span.line - 1][test.name_span.end_column - 1 :]
            code = {line.strip() for line in body or [rest]}
            yield cls(path, test, frozenset(line for line in code if line.strip(")}];")))

    def likeness(self, other: "_Version") -> float:
        shared = len(self.lines & other.lines) / max(len(self.lines), len(other.lines), 1)
        same_name = self.test.name.rpartition(".")[2] == other.test.name.rpartition(".")[2]
        return shared + LIKENESS * same_name


def weakened(files: Files, base: str, now: Mapping[str, list[JudgedTest]]) -> list[Smell]:
    """Compares the working tree, whose tests are `now`, with where it branched from `base`."""
    repository = Repository(files.root)
    start = repository.merge_base(base)
    prefix = repository_prefix(repository, files.root)

    def read_old(path: str) -> str | None:
        with contextlib.suppress(Unreadable):
            return decode(repository.read(start, prefix + path) or b"") if path in known else None
        return None

    known = {
        path.removeprefix(prefix) for path in repository.files(start) if path.startswith(prefix)
    }
    judge, unreadable = Judge(read_old, lambda: known), {entry.path for entry in files.unchecked}
    old: list[tuple[_Version, str, Change]] = []
    touched = []
    for change in repository.changes(start, WORKTREE):
        before, after = change.old_path.removeprefix(prefix), change.path.removeprefix(prefix)
        if change.path.startswith(prefix) and after in now:
            touched.append(after)
        is_audited = change.old_path.startswith(prefix) and _is_audited(before, files)
        if is_audited and after not in unreadable and judge.collects(before):
            with contextlib.suppress(Unreadable):  # Tests that did not parse did not run.
                text = read_old(before) or ""
                versions = _Version.of(before, judge.tests(before, text), text)
                old += [(version, after, change) for version in versions]
    current = files.each(touched, lambda path, text: list(_Version.of(path, now[path], text)))
    return list(_compare(old, [version for found in current.values() for version in found]))


def _is_audited(path: str, files: Files) -> bool:
    excluded = is_excluded(files.root / path, files.settings.exclude, files.root)
    return path.endswith(SUFFIXES) and not (excluded or is_foreign(path))


def _compare(old: list[tuple[_Version, str, Change]], new: list[_Version]) -> Iterator[Smell]:
    unclaimed: dict[tuple[str, str], list[_Version]] = defaultdict(list)
    for version in new:
        unclaimed[version.path, version.test.name].append(version)
    pairs: dict[_Version, _Version] = {}
    for version, path, _ in old:
        if namesakes := unclaimed[path, version.test.name]:
            pairs[version] = max(namesakes, key=version.likeness)
            namesakes.remove(pairs[version])
    arrivals = [version for versions in unclaimed.values() for version in versions]
    for version, path, change in old:
        heir = pairs.get(version) or max(arrivals, key=version.likeness, default=None)
        if heir and (version in pairs or version.likeness(heir) >= LIKENESS):
            if loss := _loss(version.test, heir.test):
                yield Smell(
                    SmellKind.WEAKENED, heir.path, heir.test.name, heir.test.name_span, loss
                )
        elif version.test.verdict in (Verdict.SOUND, Verdict.WEAK):
            gap = _gap(change, version.test.name_span.line)
            yield Smell(SmellKind.WEAKENED, path, version.test.name, gap, "it was removed")


def _gap(change: Change, old_line: int) -> Span:
    """Where a removed line would now stand."""
    line = old_line - sum(number < old_line for number in change.removed)
    for number in sorted(change.added):
        line += number < line
    return Span(line, 1, line, 1)


def _loss(old: JudgedTest, new: JudgedTest) -> str:
    if old.verdict in (Verdict.SKIPPED, Verdict.VACUOUS):
        return ""
    if new.verdict is Verdict.SKIPPED:
        return "it is now always skipped"
    if new.cannot_fail:
        return f"it can no longer fail: {new.reason}"
    if new.effects.skips > old.effects.skips:
        return "a skip or an expected failure was added"
    before, after = (sum(not found.dead for found in t.effects.assertions) for t in (old, new))
    if after < before:
        return f"its assertions went from {before} to {after}"
    if (old.verdict, new.verdict) == (Verdict.SOUND, Verdict.WEAK):
        return f"it now checks less: {new.reason}"
    return ""
