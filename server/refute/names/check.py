"""Checks the names of one file, and gives each verdict its place in the text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from refute.finding import Finding, Kind, NotChecked, Span
from refute.names.inference.files import File, Scope
from refute.names.inference.frames import JUDGING, frame_of
from refute.names.verdicts.attributes import RESTS_ON
from refute.names.verdicts.callers import BY_CALLER
from refute.names.verdicts.results import Part
from refute.names.verdicts.sites import verdicts_of
from refute.syntax.reads import Node
from refute.syntax.summary import CallSite, ImportSite, Place, Site
from refute.syntax.text import Source

NAME = re.compile(r"\w+")
RECEIVER = re.compile(r"(?:\w+(?:\(\))?\.)*$")
MODULE_START = re.compile(r"(?:from\b[\s\\]*)?")
TYPE_IGNORE = re.compile(r"#\s*(?:type|pyright|ty|pyrefly):\s*ignore")
LONGEST_TOKEN = 80
NEARBY_LINES = 60


@dataclass
class Names:
    findings: list[Finding] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    total: int = 0
    undecided: list[int] = field(default_factory=list)
    """The line of each name that was neither upheld nor refuted."""


def check_file(file: File, source: Source, reader: Node) -> Names:
    """`reader` is invalidated when any verdict may have changed."""
    found = Names()
    reader.read(file.whole)
    pending: list[tuple[Scope, int]] = [(file.scope, 0)]
    while pending:
        scope, top = pending.pop()
        unit = scope.unit
        pending += [(scope.child(n), top + line) for n, line in enumerate(unit.lines)][::-1]
        if not unit.sites:
            continue
        frame = frame_of(scope, JUDGING)
        reader.read(frame.node)
        verdicts, sites = verdicts_of(frame), unit.sites
        found.total += verdicts.total
        found.undecided += [top + sites[number].place[0] for number in verdicts.undecided]
        for part, finding in verdicts.refuted:
            placed = _placed(finding, sites[part.site], part, top, source)
            if _is_withdrawn(placed, source):
                found.undecided.append(placed.span.line)
            else:
                found.findings.append(placed)
        for each in verdicts.unchecked:
            site = sites[each.part.site]
            assert isinstance(site, ImportSite)
            span = _module_span(site, None, top, source)
            found.not_checked.append(
                NotChecked(span, each.name, each.reason, each.missing, each.guarded)
            )
    found.findings.sort(key=lambda finding: finding.span)
    found.not_checked.sort(key=lambda item: item.span)
    return found


def _is_withdrawn(finding: Finding, source: Source) -> bool:
    """Whether it rests on an annotation that the author says does not hold on this line."""
    is_stated = any(line.startswith(RESTS_ON) and line != BY_CALLER for line in finding.evidence)
    return is_stated and TYPE_IGNORE.search(source.lines[finding.span.line - 1]) is not None


def _placed(finding: Finding, site: Site, part: Part, top: int, source: Source) -> Finding:
    if isinstance(site, ImportSite):
        if part.imported is None:
            span = _module_span(site, part.segment, top, source)
            return replace(finding, span=span, token=site.module)
        name, place = site.names[part.imported]
        return replace(finding, span=_span(place, name, top, source))
    if isinstance(site, CallSite) and part.keyword is not None:
        return replace(finding, span=_span(site.keywords[part.keyword], finding.token, top, source))
    name = site.name if isinstance(site, CallSite) else finding.token
    span = _span(site.place, name, top, source)
    before = source.lines[span.line - 1][max(span.column - 1 - LONGEST_TOKEN, 0) : span.column - 1]
    receiver = RECEIVER.search(before)
    token = (receiver[0] if receiver else "") + name
    return replace(
        finding, span=span, token=token if name or finding.kind == Kind.ATTR else finding.owner
    )


def _span(place: Place, name: str, top: int, source: Source) -> Span:
    line = min(max(top + place[0], 1), len(source.lines))
    column = source.column(line, max(place[1], 0))
    written = NAME.match(source.lines[line - 1], column - 1)
    if name.isascii() and name and not (written and written[0].endswith(name)):
        # Before Python 3.12, `ast` misplaces what stands inside some f-strings.
        nearby = sorted(range(1, len(source.lines) + 1), key=lambda n: abs(n - line - 0.1))
        for number in nearby[:NEARBY_LINES]:
            if match := re.search(rf"(?<=[.,( ]){name}\b", source.lines[number - 1]):
                return Span(number, match.start() + 1, number, match.end() + 1)
    return Span(line, column, line, column + (len(written[0]) if written else 1))


def _module_span(site: ImportSite, segment: int | None, top: int, source: Source) -> Span:
    """One part of the module's name, or all of it."""
    line = top + site.place[0]
    text = source.lines[line - 1]
    start = source.column(line, site.place[1]) - 1
    opening = MODULE_START.match(text, start)
    start = opening.end() if opening else start
    words = list(NAME.finditer(text, start))[: site.module.lstrip(".").count(".") + 1]
    if segment is not None and segment < len(words):
        return Span(line, words[segment].start() + 1, line, words[segment].end() + 1)
    end = words[-1].end() if words and site.module.strip(".") else start + len(site.module)
    return Span(line, start + 1, line, max(end, start + 1) + 1)
