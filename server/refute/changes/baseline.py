"""The baseline: a committed list of the findings that a project already had.

It has one line of JSON for each finding, sorted and with no line numbers, so that git merges it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from refute.changes.finding_identity import Identity, digest, identities, pair_off
from refute.changes.new_only import keeping
from refute.finding import Finding, RefuteError
from refute.project.files import is_notebook
from refute.project.projects import project_root, repository_root
from refute.session.summary import Results
from refute.syntax.notebook import read_notebook
from refute.syntax.text import Source, Unreadable, read_text

FILE = ".refute-findings.jsonl"
VERSION_KEY, VERSION = "refute-findings", 1
FIELDS = ("path", "scope", "kind", "token", "code")
MAX_BYTES = 64 * 2**20
REMEDY = "mend that line, or delete the file and run `refute baseline`"


class Baselines:
    """A file goes by the nearest baseline above it, within its repository."""

    def __init__(self) -> None:
        self._above = cache(baseline_above)
        self._lines = cache(_line_digests)

    def listed(self, *groups: Iterable[Identity]) -> set[Identity]:
        """Each entry accounts for one finding, and goes to the earliest group that has one."""
        unused = cache(read_baseline)
        found: set[Identity] = set()
        for group in groups:
            for path, findings in self._by_baseline(group).items():
                pairs = pair_off(unused(path), findings, self._has_left(read_baseline(path)))
                used = set(pairs.values())
                unused(path)[:] = [entry for entry in unused(path) if entry not in used]
                found.update(pairs)
        return found

    def _by_baseline(self, findings: Iterable[Identity]) -> dict[Path, list[Identity]]:
        groups = defaultdict[Path, list[Identity]](list)
        for each in findings:
            if path := self._above(each.path.parent):
                groups[path].append(each)
        return groups

    def _has_left(self, entries: Iterable[Identity]) -> Callable[[Identity], bool]:
        """Whether an entry's line is gone from its file, which this run may not have checked."""
        recorded = Counter((each.path, each.code, each.fault) for each in entries)
        return lambda e: self._lines(e.path)[e.code] < recorded[e.path, e.code, e.fault]


def without_baseline(results: Results) -> Results:
    """The results less the findings that a baseline lists."""
    folders = {report.path.parent for report in results.reports}
    if not any((each / FILE).is_file() for each in folders.union(*(f.parents for f in folders))):
        return results
    found = identities(results)
    listed = Baselines().listed(found)
    kept = defaultdict[Path, dict[Finding, Finding]](dict)
    for each, finding in found.items():
        if each not in listed:
            kept[each.path][finding] = finding
    reports = tuple(
        keeping(report, kept[report.path])
        for report in results.reports
        # A syntax error that is listed also accounts for its file being unreadable.
        if kept[report.path] or not report.is_unreadable_by_finding
    )
    return replace(results, reports=reports, old=len(listed))


def baseline_above(folder: Path) -> Path | None:
    return next((each / FILE for each in _up_to_top(folder) if (each / FILE).is_file()), None)


def baseline_for(folder: Path) -> Path:
    """Where this folder's findings are recorded."""
    return baseline_above(folder) or _up_to_top(folder)[-1] / FILE


def read_baseline(path: Path) -> list[Identity]:
    """The order of lines and repeated headers do not matter, since merges cause both."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RefuteError(f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB")
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise RefuteError(f"cannot read {path} as UTF-8 text: {error}") from error
    entries = (_entry(path, number, line) for number, line in enumerate(lines, 1) if line.strip())
    return list(filter(None, entries))


def baseline_text(path: Path, entries: Collection[Identity]) -> str:
    rows = sorted(
        (e.path.relative_to(path.parent).as_posix(), e.scope, e.kind, e.token, e.code)
        for e in entries
    )
    findings = ({k: v for k, v in zip(FIELDS, row, strict=True) if v} for row in rows)
    return "".join(f"{json.dumps(line)}\n" for line in ({VERSION_KEY: VERSION}, *findings))


def _entry(path: Path, number: int, line: str) -> Identity | None:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise RefuteError(f"{path}:{number} has a merge conflict; keep the lines of both sides")
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise RefuteError(f"{path}:{number} is not JSON; {REMEDY}") from error
    if isinstance(entry, dict) and VERSION_KEY in entry:
        if entry[VERSION_KEY] != VERSION:
            raise RefuteError(f"{path} has version {entry[VERSION_KEY]!r}; upgrade refute")
        return None
    values = [entry.get(name, "") for name in FIELDS] if isinstance(entry, dict) else [None]
    if not all(isinstance(value, str) for value in values) or not (values[0] and values[2]):
        raise RefuteError(f"{path}:{number} is not a finding; {REMEDY}")
    file = PurePosixPath(entry["path"])
    if file.is_absolute() or ".." in file.parts:
        raise RefuteError(f"{path}:{number} names a file outside its folder; {REMEDY}")
    return Identity(path.parent / file, *map(str, values[1:]))


def _up_to_top(folder: Path) -> list[Path]:
    """The folders up to the top of the repository, or else of the project."""
    above = [folder, *folder.parents]
    top = repository_root(folder) or project_root(folder)
    return above[: above.index(top) + 1]


def _line_digests(path: Path) -> Counter[str]:
    try:
        texts = (
            [c.text for c in read_notebook(path).cells] if is_notebook(path) else [read_text(path)]
        )
    except Unreadable:
        return Counter()
    return Counter(digest(line) for text in texts for line in Source(text).lines)
