"""Drops the findings that a comment or the project's settings silence."""

import re
from collections.abc import Iterable

from refute.finding import Finding
from refute.source.text import Source
from refute.workspace.settings import Settings

COMMENT = re.compile(r"(?:#|//)\s*refute:\s*ignore\b(?:\s*\[([^\]]*)\])?", re.IGNORECASE)


def without_ignored(
    findings: Iterable[Finding], source: Source, settings: Settings
) -> list[Finding]:
    return [f for f in findings if f.kind not in settings.ignore and not _is_silenced(f, source)]


def _is_silenced(finding: Finding, source: Source) -> bool:
    # The line's text is searched, not its tokens, so that it also works inside an example.
    line = "".join(source.lines[finding.span.line - 1 : finding.span.line])
    return any(
        comment[1] is None or finding.kind in re.findall(r"\w+", comment[1].upper())
        for comment in COMMENT.finditer(line)
    )
