"""When two findings are the same one, though lines have moved and files have been renamed."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from refute.finding import Finding
from refute.session.results import FileReport
from refute.session.summary import Results, all_findings

DOTTED = re.compile(r"[\w.]+")
HEADER = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")


@dataclass(frozen=True, eq=False, slots=True)
class Identity:
    """Nothing in it depends on a line's number, or on how a message is worded."""

    path: Path
    scope: str
    """The classes and functions around it."""
    kind: str
    token: str
    code: str
    """A digest of its line."""
    neighbours: str = ""
    """A digest of the lines above and below, which tells equal lines apart."""

    @property
    def fault(self) -> tuple[str, str]:
        return self.kind, false_name(self.token)


# What two findings must share to be the same one, from the surest match to the weakest.
IN_ONE_FILE: tuple[Callable[[Identity], object], ...] = (
    lambda each: (each.path, each.code, each.scope, each.neighbours),
    lambda each: (each.path, each.code, each.scope),
    lambda each: (each.path, each.code),
    lambda each: (each.path, each.scope),
)
ACROSS_FILES: tuple[Callable[[Identity], object], ...] = (
    lambda each: (each.code, each.scope),
    lambda each: each.code,
    lambda each: (each.scope, each.token) if each.scope else each,
)


def identities(results: Results) -> dict[Identity, Finding]:
    return dict(pair for report in results.reports for pair in _of_file(results, report))


def pair_off(
    old: Iterable[Identity], new: Iterable[Identity], may_move: Callable[[Identity], bool]
) -> dict[Identity, Identity]:
    """The old one that each new one is, if any. Each old one accounts for just one.

    `may_move` says whether an old one may have left its file.
    """
    pairs: dict[Identity, Identity] = {}
    left, waiting = list(old), list(new)
    for likeness in (*IN_ONE_FILE, *ACROSS_FILES):
        if not waiting:
            break
        if likeness is ACROSS_FILES[0]:
            wanted = {each.fault for each in waiting}
            left = [each for each in left if each.fault in wanted and may_move(each)]
        free = defaultdict[object, deque[Identity]](deque)
        for each in left:
            free[each.fault, likeness(each)].append(each)
        for each in waiting:
            if alike := free.get((each.fault, likeness(each))):
                pairs[each] = alike.popleft()
        left = [each for alike in free.values() for each in alike]
        waiting = [each for each in waiting if each not in pairs]
    return pairs


def false_name(token: str) -> str:
    """The last part of a dotted name. The parts before it change when its owner is renamed."""
    return token.rpartition(".")[2] if DOTTED.fullmatch(token) else token


def digest(*lines: str) -> str:
    """A short hash that ignores white space."""
    text = "\n".join("".join(line.split()) for line in lines)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _of_file(results: Results, report: FileReport) -> Iterator[tuple[Identity, Finding]]:
    cells: dict[int, list[tuple[str, str, str]]] = {}
    for finding in all_findings(report):
        if finding.cell not in cells:
            cells[finding.cell] = _places(results.lines(report.path, finding.cell))
        places = cells[finding.cell]
        scope, code, around = places[min(finding.span.line, len(places)) - 1]
        yield Identity(report.path, scope, str(finding.kind), finding.token, code, around), finding


def _places(lines: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each line's scope and digests. Scopes go by indentation, so the text need not parse."""
    places = []
    open_scopes: list[tuple[int, str]] = []
    digests = ["", *map(digest, lines or [""]), ""]
    for number, line in enumerate(lines or [""], 1):
        text = line.lstrip()
        if text and text[0] not in "#)]":
            indent = len(line) - len(text)
            while open_scopes and open_scopes[-1][0] >= indent:
                open_scopes.pop()
            if header := HEADER.match(line):
                open_scopes.append((indent, header[1]))
        scope = ".".join(name for _, name in open_scopes)
        places.append((scope, digests[number], digests[number - 1] + digests[number + 1]))
    return places
