"""The rows of a check: its findings, and what it left without a verdict."""

from collections.abc import Iterator
from pathlib import Path

from refute.examples.results import Contracts, Status
from refute.finding import Finding, Span
from refute.output import wording
from refute.output.rows import Row, unreadable
from refute.output.style import count
from refute.session.results import FileReport
from refute.session.summary import Results, is_cut_short


def finding_row(path: Path, finding: Finding) -> Row:
    cause = f"; {wording.cause(finding.cause)}" if finding.cause else ""
    text = f"{finding.detail}{cause} [{wording.advice(finding)}]"
    row = Row(path, finding.span, finding.kind, text, True, finding.cell)
    return row._replace(in_full=wording.message(finding), cause=finding.cause)


def gaps(results: Results, report: FileReport) -> Iterator[Row]:
    path, fails = report.path, report.path in results.strict
    if report.unreadable and not report.is_unreadable_by_finding:
        yield unreadable(path, report.unreadable, span=report.unreadable_at)
    for item in report.not_checked:
        text = f"`{item.name}`: {item.reason}"
        yield Row(path, item.span, "NOT CHECKED", text, fails, item.cell, is_gap=True)
    for span, text in _examples(report.contracts) if report.contracts else ():
        yield Row(path, span, Status.UNCHECKED, text, fails or is_cut_short(report), is_gap=True)


def _examples(contracts: Contracts) -> Iterator[tuple[Span | None, str]]:
    """Each reason once, at the first example that it concerns."""
    spans: dict[str, list[Span]] = {}
    for outcome in contracts.outcomes:
        if outcome.status is Status.UNCHECKED:
            spans.setdefault(outcome.detail or contracts.reason, []).append(outcome.span)
    for reason, each in spans.items():
        yield each[0], f"{count(len(each), 'example')}: {reason}"
    if contracts.status is Status.UNCHECKED and not spans:
        yield None, f"examples: {contracts.reason}"
