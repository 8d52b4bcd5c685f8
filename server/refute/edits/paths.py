"""Rewrite: puts a real name into a dotted path that stands in a string."""

import re
from collections.abc import Iterator, Sequence

from refute.edits import renames
from refute.edits.text import Editable, Fix
from refute.finding import Finding

OWNER = re.compile(r"(?:\w+[.:])+$")
REST = re.compile(r"(?:[.:]\w+)*")


def offers(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    """A name that lives in another module takes the place of all that stands before it too."""
    yield from renames.offers(
        source, finding, alike, among=[each for each in finding.suggestions if not each.module]
    )
    start, end = source.offsets(finding.span)
    owner = OWNER.search(source.text, source.offset(finding.span.line), start)
    rest = REST.match(source.text, end)
    if not owner or not rest:
        return
    for real in filter(lambda each: each.module, finding.suggestions):
        # For a false module, what is suggested is the home of the name at the path's end.
        stop = rest.end() if rest[0].endswith((f".{real.name}", f":{real.name}")) else end
        false = source.text[owner.start() : stop]
        path = f"{real.module}{':' if ':' in false else '.'}{real.name}"
        edit = source.replace(owner.start(), stop, path)
        yield Fix(f"Rewrite: `{false}` to `{path}`", (edit,), (finding,))
