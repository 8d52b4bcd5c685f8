"""The comment that silences a finding: `# refute: ignore`, or `# refute: ignore[KIND, ...]`."""

import re

COMMENT = re.compile(r"(?:#|//)\s*refute:\s*ignore\b(?:\s*\[([^\]]*)\])?", re.IGNORECASE)


def is_silenced(kind: str, line: str) -> bool:
    # The line's text is searched, not its tokens, so that it also works inside an example.
    return any(
        comment[1] is None or kind.upper() in re.findall(r"[\w-]+", comment[1].upper())
        for comment in COMMENT.finditer(line)
    )
