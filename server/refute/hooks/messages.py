"""What the hook says. It stops an agent once for each finding, so it cannot make a loop."""

from collections.abc import Iterator
from dataclasses import replace

from refute.hooks.events import Event
from refute.hooks.memory import Memory
from refute.output import wording
from refute.output.concise import finding_line, gap_line
from refute.output.gaps import gaps
from refute.output.style import count, printable
from refute.project.manifests.reading import Table
from refute.session.summary import Results, all_findings

# Claude Code cuts a hook's text at 10,000 characters.
MAX_ROWS, MAX_ROW_LENGTH = 20, 440
# Fabrications per 100 lines above which the author is guessing at an API. One slip is not that.
GUESSING_RATE, GUESSING_COUNT = 3, 3

FIX = "Fix these before you go on. If one is wrong, tell the user why; do not hide it."
GUESSING = "That is more than 3 per 100 lines: stop patching, and read the real API."
NOT_A_PASS = "Not checked is not a pass. Ask the user before you install an undeclared package."


def after_write(event: Event, results: Results, memory: Memory) -> Table:
    findings, unchecked = list(_findings(results)), list(_new_gaps(results, memory))
    if not findings and not unchecked:
        return {}
    must_act = _has_news("write", results, memory)
    return event.to_agent(_message(results, findings, unchecked), must_act)


def at_stop(event: Event, results: Results, memory: Memory, left_out: int) -> Table:
    findings, unchecked = list(_findings(results)), list(_new_gaps(results, memory))
    if left_out and memory.is_first("left out"):
        older = count(left_out, "file")
        unchecked.insert(0, f"NOT CHECKED {older} that changed earlier: run `refute check`.")
    if event.may_continue and _has_news("stop", results, memory):
        return event.to_agent(_message(results, findings, unchecked), must_act=True)
    if findings or unchecked:
        return event.to_user(_message(results, findings, unchecked, advise=False))
    return {}


def _has_news(occasion: str, results: Results, memory: Memory) -> bool:
    # Known by what they say, since an edit above a finding moves it.
    news = [
        memory.is_first(occasion, report.path.resolve(), finding.kind, finding.token)
        for report in results.reports
        for finding in all_findings(report)
    ]
    return any(news)


def _findings(results: Results) -> Iterator[str]:
    for report in results.reports:
        for finding in all_findings(report):
            signature = f" The signature is `{finding.signature}`." if finding.signature else ""
            yield finding_line(report.path, finding) + signature


def _new_gaps(results: Results, memory: Memory) -> Iterator[str]:
    """What could not be checked, and has not been mentioned yet."""
    for report in results.reports:
        unguarded = tuple(item for item in report.not_checked if not item.guarded)
        for gap in gaps(results, replace(report, not_checked=unguarded)):
            if memory.is_first(report.path, gap.text):
                yield gap_line(report.path, gap)


def _message(
    results: Results, findings: list[str], unchecked: list[str], advise: bool = True
) -> str:
    rows = [_clipped(printable(row)) for row in findings + unchecked]
    if len(rows) > MAX_ROWS:
        rows[MAX_ROWS:] = [f"... and {len(rows) - MAX_ROWS} more: run `refute check`."]
    guessing = any(
        len(report.findings) >= GUESSING_COUNT and report.rate > GUESSING_RATE
        for report in results.reports
    )
    if advise:
        advice = {FIX: findings, GUESSING: guessing, NOT_A_PASS: unchecked}
        rows += [sentence for sentence, applies in advice.items() if applies]
    return "\n".join([f"refute: {_clipped(printable(wording.conclusion(results)))}", *rows])


def _clipped(row: str) -> str:
    """Marked, so that half a signature is not taken for all of it."""
    return row if len(row) <= MAX_ROW_LENGTH else f"{row[:MAX_ROW_LENGTH]}... (cut short)"
