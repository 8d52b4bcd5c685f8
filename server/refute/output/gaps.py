"""What a check left without a verdict, in the one shape that every format lists."""

from collections.abc import Iterator
from dataclasses import dataclass

from refute.examples.results import Contracts, Status
from refute.finding import Span
from refute.output.style import count
from refute.session.results import FileReport
from refute.session.summary import Results


@dataclass(frozen=True)
class Gap:
    label: str
    text: str
    span: Span | None = None
    cell: int = 0
    fails: bool = False
    """Whether it keeps the run from passing."""


def gaps(results: Results, report: FileReport) -> Iterator[Gap]:
    if report.unreadable:
        yield Gap("UNREADABLE", report.unreadable, report.unreadable_at, fails=True)
    for item in report.not_checked:
        fails = results.fails_strict(report, item)
        yield Gap("NOT CHECKED", f"`{item.name}`: {item.reason}", item.span, item.cell, fails)
    if report.contracts:
        yield from _examples(report.contracts)


def _examples(contracts: Contracts) -> Iterator[Gap]:
    """Each reason once, at the first example that it concerns."""
    spans: dict[str, list[Span]] = {}
    for outcome in contracts.outcomes:
        if outcome.status is Status.UNCHECKED:
            spans.setdefault(outcome.detail or contracts.reason, []).append(outcome.span)
    for reason, each in spans.items():
        yield Gap(Status.UNCHECKED, f"{count(len(each), 'example')}: {reason}", each[0])
    if contracts.status is Status.UNCHECKED and not spans:
        yield Gap(Status.UNCHECKED, f"examples: {contracts.reason}")
