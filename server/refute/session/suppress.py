"""Drops the findings that a comment or the project's settings silence."""

from collections.abc import Iterable

from refute.finding import Finding
from refute.project.settings import Settings
from refute.syntax.ignores import is_silenced
from refute.syntax.text import Source


def without_ignored(
    findings: Iterable[Finding], source: Source, settings: Settings
) -> list[Finding]:
    return [f for f in findings if f.kind not in settings.ignore and not _is_silenced(f, source)]


def _is_silenced(finding: Finding, source: Source) -> bool:
    line = "".join(source.lines[finding.span.line - 1 : finding.span.line])
    return is_silenced(finding.kind, line)
