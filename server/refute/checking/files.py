"""Checks the names of one file, and gives each verdict its place in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from refute.checking.judging import Accusation
from refute.checking.pacing import Earlier, Pace, paced, parts_of
from refute.checking.placing import Placer
from refute.finding import Finding, Kind, NotChecked
from refute.semantic import Unknown, Where, reason
from refute.semantic.inference.files import File, Scope
from refute.syntax.reads import Node
from refute.syntax.text import Source

TYPE_IGNORE = re.compile(r"#\s*(?:type|pyright|ty|pyrefly):\s*ignore(\[.*?\])?")
TYPE_IGNORED = reason(
    "type-ignore", "it rests on an annotation that a `type: ignore` says is wrong"
)
DOCUMENTED = reason("documented-version", "its function says that it needs that version of Python")


@dataclass
class Names:
    findings: list[Finding] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    total: int = 0
    undecided: list[int] = field(default_factory=list)
    """The line of each name that was neither upheld nor refuted."""
    verdicts: Earlier = field(default_factory=dict)
    is_provisional: bool = False
    """The code that was not edited has its earlier verdicts, and is still to be judged."""


def check_file(
    file: File,
    source: Source,
    reader: Node,
    pace: Pace = Pace.AT_ONCE,
    earlier: Earlier | None = None,
) -> Names:
    """`reader` is invalidated when any verdict may have changed."""
    reader.read(file.whole)
    placers = dict(scopes(file, source))
    parts = [part for scope in placers for part in parts_of(scope, pace)]
    judged, is_provisional = paced(parts, earlier or {}, pace)
    found = Names(is_provisional=is_provisional)
    for part, verdicts in zip(parts, judged, strict=True):
        placer = placers[part.frame.scope]
        reader.read(part.frame.node)
        found.verdicts[part.key] = verdicts
        found.total += verdicts.total
        found.undecided += map(placer.line, verdicts.undecided)
        for number, accusation in verdicts.refuted:
            span, token = placer.place(number, accusation.where)
            if withdrawn(accusation, source, placer.function_up_to(span.line)):
                found.undecided.append(span.line)
            else:
                finding = accusation.finding
                found.findings.append(replace(finding, span=span, token=token or finding.owner))
        for number, each, is_optional in verdicts.unavailable:
            span, _ = placer.place(number, Where())
            unchecked = NotChecked(span, each.name, each.reason, each.missing, is_optional)
            found.not_checked.append(unchecked)
    found.findings.sort(key=lambda finding: finding.span)
    found.not_checked.sort(key=lambda item: item.span)
    return found


def scopes(file: File, source: Source) -> Iterator[tuple[Scope, Placer]]:
    pending: list[tuple[Scope, int]] = [(file.scope, 0)]
    while pending:
        scope, top = pending.pop()
        pending += [(scope.child(n), top + line) for n, line in enumerate(scope.unit.lines)][::-1]
        yield scope, Placer(scope, top, source, file.world.env.summaries.parse)


def withdrawn(accusation: Accusation, source: Source, before: range) -> Unknown | None:
    """By what the author wrote in a comment or docstring. `before` ends at the finding's line."""
    ignore = accusation.rests_on_annotation and TYPE_IGNORE.search(source.lines[before.stop - 1])
    # The codes of every type checker for a missing attribute have this in them.
    if ignore and (accusation.finding.kind != Kind.ATTR or "attr" in (ignore[1] or "attr").lower()):
        return TYPE_IGNORED
    version = accusation.changed_in
    said = "\n".join(source.lines[before.start - 1 : before.stop]) if version else ""
    names_it = re.search(
        rf"(?i)(python\D{{0,12}}|>= *){re.escape(version)}\b|\b{re.escape(version)}(\+| or)", said
    )
    return DOCUMENTED if said and names_it else None
