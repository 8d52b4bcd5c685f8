"""A check as GitHub Actions annotations: findings first, since only the first few are shown."""

from pathlib import Path

from refute.finding import Span
from refute.output import wording
from refute.output.gaps import gaps
from refute.output.github import SHOWN_PER_LEVEL, annotation, repository_path
from refute.session.summary import Results, all_findings


def render(results: Results, quiet: bool = False) -> str:
    findings = [
        _annotation(
            "error", finding.kind, wording.message(finding), r.path, finding.span, finding.cell
        )
        for r in results.reports
        for finding in all_findings(r)
    ]
    failing: list[str] = []
    warnings: list[str] = []
    for report in results.reports:
        for gap in gaps(results, report):
            level, rows = ("error", failing) if gap.fails else ("warning", warnings)
            if gap.fails or not quiet:
                rows.append(
                    _annotation(level, gap.label, gap.text, report.path, gap.span, gap.cell)
                )
    errors = findings + failing
    verdict = wording.conclusion(results)
    if hidden := sum(len(rows[SHOWN_PER_LEVEL:]) for rows in (errors, warnings)):
        verdict += f" GitHub shows {SHOWN_PER_LEVEL} of a level; {hidden:,} more are in the log."
    return "\n".join([*errors, *warnings, annotation("notice", "refute", verdict)])


def _annotation(level: str, label: str, text: str, path: Path, span: Span | None, cell: int) -> str:
    # The log shows only the message, so the message repeats the place.
    message = f"{wording.place(path, span, cell)}: {label} {text}"
    return annotation(
        level, f"refute {label}", message, repository_path(path), None if cell else span
    )
