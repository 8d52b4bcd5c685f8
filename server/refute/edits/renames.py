"""Offers each suggestion of a finding in the place of its false name."""

from collections.abc import Iterator, Sequence

from refute.edits.rewrites import is_imported, rewritten
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Kind, Suggestion


def offers(
    source: Editable,
    finding: Finding,
    alike: Sequence[Finding],
    verb: str = "Rewrite:",
    among: Sequence[Suggestion] | None = None,
) -> Iterator[Fix]:
    false = source.written(finding.span)
    for rank, real in enumerate(finding.suggestions if among is None else among):
        if real.is_hint:
            continue
        title = f"{verb} `{false}` to `{real}`"
        if real.module and (finding.kind == Kind.IMPORT or is_imported(source, finding, real)):
            title = f"{verb} import `{real.name}` from `{real.module}`"
        yield Fix(title, rewritten(source, [finding], real), (finding,), real.is_sure)
        if rank == 0 and len(alike) > 1:
            everywhere = f"{title} in all {len(alike)} places"
            yield Fix(everywhere, rewritten(source, alike, real), tuple(alike))
