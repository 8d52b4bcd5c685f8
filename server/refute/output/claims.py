"""An audit of a description: for a terminal, as Markdown, and as JSON."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from refute.claims.results import Audit, Evidence, JudgedClaim, Verdict
from refute.finding import Span
from refute.output import markdown
from refute.output.rows import Row
from refute.output.style import Style, count, printable

INDENT = " " * 4
# How many places are shown for an accusation, and for any other verdict.
ACCUSING_PLACES, OTHER_PLACES = 10, 2
NO_CLAIMS = "no checkable claim was found, so nothing was checked"


def as_json(audit: Audit) -> dict[str, Any]:
    return {
        "meta": asdict(audit.meta),
        "summary": {str(verdict): number for verdict, number in audit.summary.items()},
        "claims": [claim_json(claim) for claim in audit.claims],
        "notes": list(audit.notes),
    }


def claim_json(claim: JudgedClaim) -> dict[str, Any]:
    return {
        "kind": claim.kind,
        "text": claim.text,
        **asdict(claim.span),
        "target": claim.target,
        "detail": claim.detail,
        "verdict": str(claim.verdict),
        "explanation": claim.explanation,
        "evidence": [asdict(evidence) for evidence in claim.evidence],
        **({"commit": claim.commit} if claim.commit else {}),
    }


def as_rows(audit: Audit, failing: Collection[Verdict]) -> Iterator[Row]:
    """The claims that do not hold, each at its first evidence, or else at the repository's root."""
    for claim in (each for each in audit.claims if each.verdict is not Verdict.CORROBORATED):
        first = next(iter(claim.evidence), Evidence(""))
        span = Span(first.line, 1, first.line, 1) if first.line and first.side == "head" else None
        text = f'[{claim.kind}] {_where(claim)}: "{claim.text}": {claim.explanation}'
        fails, is_gap = claim.verdict in failing, not claim.verdict.accuses
        yield Row(Path(audit.root, first.path), span, claim.verdict, text, fails, is_gap=is_gap)


def as_terminal(audit: Audit, style: Style, accusations_only: bool = False) -> str:
    """The worst comes last, next to the prompt."""
    claims = audit.accusations if accusations_only else audit.claims
    blocks = ["\n".join(_block(claim, style)) for claim in sorted(claims, key=_rank)]
    notes = [f"{style.dim('note:')} {printable(note)}" for note in audit.notes]
    paint = style.bad if audit.accusations else style.bold
    return "\n\n".join(
        [*blocks, "\n".join([*notes, style.dim(_extent(audit)), paint(tally(audit))])]
    )


def _block(claim: JudgedClaim, style: Style) -> Iterator[str]:
    paints = {Verdict.CORROBORATED: style.good, Verdict.UNVERIFIABLE: style.unsure}
    verdict = paints.get(claim.verdict, style.bad)(claim.verdict)
    yield f"{verdict} {style.dim(f'[{claim.kind}] {_where(claim)}:')} {style.bold(claim.text)}"
    yield INDENT + printable(claim.explanation)
    for evidence in _shown(claim):
        yield f"{INDENT}{style.accent(_place(evidence))}  {style.dim(evidence.text)}".rstrip()


def as_markdown(audit: Audit, heading: str = "### refute") -> str:
    """Lists the worst claims first, and folds the corroborated ones away."""
    parts = [f"{heading}: {tally(audit)}", markdown.plain(_extent(audit))]
    parts += [f"Note: {markdown.sentence(note)}." for note in audit.notes]
    ranked = sorted(audit.claims, key=lambda claim: -_rank(claim))
    held = [claim for claim in ranked if claim.verdict is Verdict.CORROBORATED]
    if unsettled := ranked[: len(ranked) - len(held)]:
        parts.append("\n".join(map(_item, unsettled)))
    if held:
        summary = f"<details><summary>{len(held)} corroborated</summary>"
        parts += [summary, "\n".join(map(_item, held)), "</details>"]
    return "\n\n".join(parts)


def _item(claim: JudgedClaim) -> str:
    # As code, the author's words cannot mention people, link, or close an issue.
    label = f"**{claim.verdict}** ({markdown.plain(claim.kind)}, {_where(claim)})"
    rows = [
        f"- {label}: {markdown.code(claim.text)}",
        f"  - {markdown.sentence(claim.explanation)}",
    ]
    for evidence in _shown(claim):
        parts = filter(None, (_place(evidence), evidence.text))
        rows.append(f"  - {' '.join(map(markdown.code, parts))}")
    return "\n".join(rows)


def tally(audit: Audit) -> str:
    counts = [
        f"{number} {verdict}" for verdict, number in reversed(audit.summary.items()) if number
    ]
    return f"{count(len(audit.claims), 'claim')}: {', '.join(counts)}" if counts else NO_CLAIMS


def _extent(audit: Audit) -> str:
    meta = audit.meta
    size = f"{count(meta.files_changed, 'file')}, +{meta.insertions:,} -{meta.deletions:,}"
    return f"{_short(meta.base_ref) or 'nothing'} to {_short(meta.head_ref)}: {size}"


def _short(ref: str) -> str:
    return ref[:10] if len(ref) >= 40 and ref.isalnum() else ref


def _rank(claim: JudgedClaim) -> int:
    return claim.verdict.rank


def _where(claim: JudgedClaim) -> str:
    return f"{claim.commit[:10]} line {claim.span.line}".lstrip()


def _shown(claim: JudgedClaim) -> tuple[Evidence, ...]:
    return claim.evidence[: ACCUSING_PLACES if claim.verdict.accuses else OTHER_PLACES]


def _place(evidence: Evidence) -> str:
    line = f":{evidence.line}" if evidence.line else ""
    return evidence.path + line + " (base)" * (evidence.side == "base" and bool(line))
