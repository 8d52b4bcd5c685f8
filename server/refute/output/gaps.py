"""What a check left without a verdict, in the one shape that every format lists."""

from collections.abc import Iterator
from dataclasses import dataclass

from refute.examples.results import Contracts, Status
from refute.finding import Span
from refute.output.style import count
from refute.session.results import FileReport
from refute.session.summary import Results, is_cut_short


@dataclass(frozen=True)
class Gap:
    label: str
    text: str
    span: Span | None = None
    cell: int = 0
    fails: bool = False
    """Whether it keeps the run from passing."""


def gaps(results: Results, report: FileReport) -> Iterator[Gap]:
    if report.unreadable and not report.is_unreadable_by_finding:
        yield Gap("UNREADABLE", report.unreadable, report.unreadable_at, fails=True)
    fails = report.path in results.strict
    for item in report.not_checked:
        yield Gap("NOT CHECKED", f"`{item.name}`: {item.reason}", item.span, item.cell, fails)
    if report.contracts:
        yield from _examples(report.contracts, fails or is_cut_short(report))


def _examples(contracts: Contracts, fails: bool) -> Iterator[Gap]:
    """Each reason once, at the first example that it concerns."""
    spans: dict[str, list[Span]] = {}
    for outcome in contracts.outcomes:
        if outcome.status is Status.UNCHECKED:
            spans.setdefault(outcome.detail or contracts.reason, []).append(outcome.span)
    for reason, each in spans.items():
        yield Gap(
            Status.UNCHECKED, f"{count(len(each), 'example')}: {reason}", each[0], fails=fails
        )
    if contracts.status is Status.UNCHECKED and not spans:
        yield Gap(Status.UNCHECKED, f"examples: {contracts.reason}", fails=fails)
