"""Groups equal runs of lines, and grows each group for as long as all its copies agree."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from refute.finding import RefuteError
from refute.suite.clones.lines import Line, code_lines
from refute.suite.files import Files, Progress, Unchecked, lies_within
from refute.syntax import languages
from refute.syntax.newer import parsing_for

MIN_LINES = 6
# Lists of fields or assignments all look alike once their names are ignored.
LEAST_SHAPES = 4


@dataclass(frozen=True, order=True)
class Site:
    path: str
    line: int
    end_line: int


@dataclass(frozen=True)
class Cluster:
    lines: int
    """The lines of code in each copy."""
    digest: str
    sites: tuple[Site, ...]
    renamed: bool
    in_tests: bool
    """Every copy lies in test code."""


@dataclass(frozen=True)
class Clones:
    root: Path
    files_scanned: int
    clusters: tuple[Cluster, ...]
    unchecked: tuple[Unchecked, ...]


def find_clones(
    root: Path,
    min_lines: int = MIN_LINES,
    normalize_idents: bool = False,
    on_progress: Progress | None = None,
    within: Sequence[Path] = (),
) -> Clones:
    """Clusters in the source come before those in tests, and then those that waste most lines.

    The whole project is read, since a copy of the code `within` those paths may lie anywhere.
    """
    if min_lines < 2:
        raise RefuteError(f"a clone has at least 2 lines, not {min_lines}")
    files = Files(root, (".py", *languages.SUFFIXES))
    with parsing_for(files.root):
        code = files.each(files.paths, code_lines, on_progress)
        tests = set(filter(files.is_test_code, code))
    named = {path for path in code if lies_within(files.root / path, within)}
    found = _Corpus(code, tests, min_lines, normalize_idents).clusters()
    clusters = sorted(
        (each for each in found if any(site.path in named for site in each.sites)),
        key=lambda each: (each.in_tests, -each.lines * (len(each.sites) - 1), each.sites),
    )
    return Clones(files.root, len(named), tuple(clusters), files.unchecked)


class _Corpus:
    """All files' lines end to end. A window is the `width` lines from some position."""

    def __init__(
        self, code: dict[str, list[Line]], tests: set[str], width: int, normalize: bool
    ) -> None:
        self.tests, self.width, self.normalize = tests, width, normalize
        self.lines = [line for lines in code.values() for line in lines]
        self.paths = [path for path, lines in code.items() for _ in lines]
        # For each position that starts a window, the positions of all equal windows.
        self.groups: dict[int, list[int]] = {}
        self._by_key: dict[object, list[int]] = defaultdict(list)
        for start in range(len(self.lines) - width + 1):
            if self.paths[start] == self.paths[start + width - 1]:
                group = self._by_key[self._key(self.lines[start : start + width])]
                group.append(start)
                self.groups[start] = group

    def _key(self, lines: list[Line]) -> object:
        if not self.normalize:
            return tuple(line.words for line in lines)
        # Names are numbered as they first appear, so only a consistent renaming matches.
        numbers: dict[str, int] = {}
        pattern = [numbers.setdefault(name, len(numbers)) for line in lines for name in line.names]
        return tuple(line.shape for line in lines), tuple(pattern)

    def clusters(self) -> Iterator[Cluster]:
        grown: set[tuple[int, int]] = set()
        covered: set[int] = set()
        repeated = (group for group in self._by_key.values() if len(group) > 1)
        for group in sorted(repeated, key=len, reverse=True):
            starts = self._apart(group)
            if len(starts) < 2 or (starts[0], len(starts)) in grown:
                continue
            room = min(second - first for first, second in pairwise(starts))
            before = self._agreement(starts, -1, room - self.width)
            length = self.width + before + self._agreement(starts, 1, room - self.width - before)
            starts = [start - before for start in starts]
            grown.update((starts[0] + at, len(starts)) for at in range(length - self.width + 1))
            positions = {start + at for start in starts for at in range(length)}
            # A block that repeats back to back also matches itself from each of its other lines.
            if not (length == room and positions <= covered):
                covered |= positions
                yield from self._cluster(starts, length)

    def _apart(self, group: list[int]) -> list[int]:
        starts = group[:1]
        for start in group:
            if start >= starts[-1] + self.width:
                starts.append(start)
        return starts

    def _agreement(self, starts: list[int], step: int, most: int) -> int:
        """How many lines further all the copies still agree."""
        for distance in range(1, most + 1):
            first, *others = (self.groups.get(start + step * distance) for start in starts)
            if first is None or any(other is not first for other in others):
                return distance - 1
        return most

    def _cluster(self, starts: list[int], length: int) -> Iterator[Cluster]:
        copies = [self.lines[start : start + length] for start in starts]
        renamed = len({tuple(line.words for line in copy) for copy in copies}) > 1
        variety = len({line.shape if renamed else line.words for line in copies[0]})
        if variety >= min(LEAST_SHAPES if renamed else 2, length):
            digest = hashlib.sha256(ascii(self._key(copies[0])).encode()).hexdigest()[:12]
            sites = (
                Site(self.paths[start], copy[0].number, copy[-1].end)
                for start, copy in zip(starts, copies, strict=True)
            )
            in_tests = all(self.paths[start] in self.tests for start in starts)
            yield Cluster(length, digest, tuple(sites), renamed, in_tests)
