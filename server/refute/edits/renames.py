"""Offers each suggestion of a finding in the place of its false name."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from refute.edits.rewrites import is_imported, rewritten
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Kind, Suggestion

ALIKE = 0.75


def offers(
    source: Editable,
    finding: Finding,
    alike: Sequence[Finding],
    verb: str = "Rewrite:",
    among: Sequence[Suggestion] | None = None,
) -> Iterator[Fix]:
    false = source.written(finding.span)
    for rank, real in enumerate(finding.suggestions if among is None else among):
        title = f"{verb} `{false}` to `{real}`"
        if real.module and (finding.kind == Kind.IMPORT or is_imported(source, finding, real)):
            title = f"{verb} import `{real.name}` from `{real.module}`"
        preferred = real == finding.suggestions[0] and _is_a_slip(false, real.name)
        yield Fix(title, rewritten(source, [finding], real), (finding,), preferred)
        if rank == 0 and len(alike) > 1:
            everywhere = f"{title} in all {len(alike)} places"
            yield Fix(everywhere, rewritten(source, alike, real), tuple(alike))


def _is_a_slip(false: str, real: str) -> bool:
    """An editor applies a preferred fix unseen, so that must not be a guess at what was meant."""
    is_alike = SequenceMatcher(None, false.lower(), real.lower()).ratio() >= ALIKE
    return is_alike and false.startswith("_") == real.startswith("_")
