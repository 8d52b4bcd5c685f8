"""The sentences about a check that every format shares, as plain text."""

from pathlib import Path

from refute.checker.results import FileReport
from refute.checker.summary import Results, Totals
from refute.contracts.results import Status
from refute.finding import Finding, Span
from refute.report.style import count, shown
from refute.workspace.interpreters import Interpreter

CAVEAT = "That does not show that the code is correct."


def place(path: Path, span: Span | None, cell: int = 0) -> str:
    """A location that terminals and editors make clickable."""
    position = f":{span.line}:{span.column}" if span else ""
    return shown(path) + f":cell {cell}" * bool(cell) + position


def advice(finding: Finding) -> str:
    """The action, with the real names that were found for it."""
    names = [f"`{suggestion}`" for suggestion in finding.suggestions]
    if not names:
        return finding.action
    choices = " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"{finding.action}: did you mean {choices}?"


def particulars(finding: Finding) -> list[tuple[str, str]]:
    """What backs a finding up, as (label, text)."""
    owner = f"`{finding.owner}`" if finding.owner else ""
    rows = [
        ("owner", ", from ".join(filter(None, [owner, finding.package]))),
        ("signature", f"`{finding.signature}`" if finding.signature else ""),
        *(("evidence", fact) for fact in finding.evidence),
    ]
    return [(label, text) for label, text in rows if text]


def message(finding: Finding) -> str:
    """A finding in full, for a format that has one text field for it."""
    rows = [f"{label}: {text}" for label, text in particulars(finding)]
    return "\n".join([finding.detail, *rows, advice(finding)])


def unchecked_examples(report: FileReport) -> list[tuple[Span | None, str]]:
    """Each reason why examples got no verdict, once, at the first example that it concerns."""
    if not report.contracts:
        return []
    spans: dict[str, list[Span]] = {}
    for outcome in report.contracts.outcomes:
        if outcome.status is Status.UNCHECKED:
            spans.setdefault(outcome.detail or report.contracts.reason, []).append(outcome.span)
    if report.contracts.status is Status.UNCHECKED and not spans:
        return [(None, f"examples: {report.contracts.reason}")]
    return [(each[0], f"{count(len(each), 'example')}: {why}") for why, each in spans.items()]


def asked(interpreter: Interpreter) -> str:
    return f"{interpreter.label} at {shown(interpreter.executable)} ({interpreter.origin})"


def rate(totals: Totals) -> str:
    return f"{totals.rate:g} per 100 lines"


def coverage(totals: Totals) -> str:
    return f"{totals.decided:,} of {count(totals.names, 'name')} decided"


def examples(totals: Totals) -> str:
    """How the examples fared; empty if none was tried."""
    parts = {
        "held": totals.held,
        "did not hold": totals.broken,
        "not checked": totals.examples_not_checked,
    }
    return ", ".join(f"{number:,} {label}" for label, number in parts.items() if number)


def verdict(results: Results) -> str:
    """The one sentence that a reader must not miss. What was not checked is part of it."""
    totals = results.totals
    found = []
    if totals.fabrications:
        found.append(f"{count(totals.fabrications, 'fabrication')} ({rate(totals)})")
    elif totals.files:
        found.append("no fabricated names" + " in what could be read" * bool(totals.unreadable))
    if totals.broken:
        found.append(count(totals.broken, "broken example"))
    if totals.unreadable:
        found.append(f"{count(totals.unreadable, 'file')} could not be checked")
    if totals.unchecked_imports:
        fails = ", which strict mode fails" * bool(results.strict_failures)
        found.append(f"{count(totals.unchecked_imports, 'import')} not checked{fails}")
    sentence = "; ".join(found) or "no file to check"
    return f"{sentence[0].upper()}{sentence[1:]}."
