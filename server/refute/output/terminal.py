"""A check for people to read: the findings, what was not checked, and the verdict last."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from refute.examples.results import Status
from refute.finding import Finding
from refute.output import wording
from refute.output.check_rows import gaps
from refute.output.excerpt import excerpt
from refute.output.style import Style, count, printable, shown, some
from refute.session.summary import (
    NOTHING_FOUND,
    Results,
    Totals,
    all_findings,
    gravest,
    interpreters,
)

INDENT = " " * 5
PLACES_NAMED = 2
REASONS_NAMED = 8


def render(results: Results, style: Style, quiet: bool = False) -> str:
    """With `quiet`, only what fails the run, and one line if something was not checked."""
    blocks = [
        finding_block(report.path, finding, results.lines(report.path, finding.cell), style)
        for report in results.reports
        for finding in all_findings(report)
    ]
    unsettled = list(_gaps(results, style, quiet))
    if quiet:
        sections = [[*unsettled, *filter(None, [wording.left_out(results)])]]
    else:
        sections = [_files(results, style), unsettled, _summary(results, style)]
    return "\n\n".join([*blocks, *("\n".join(rows) for rows in sections if rows)])


def finding_block(path: Path, finding: Finding, lines: Sequence[str], style: Style) -> str:
    where = wording.place(path, finding.span, finding.cell)
    return "\n".join(
        [
            f"{style.bold(where)} {style.bad(finding.kind)} {printable(finding.detail)}",
            *excerpt(lines, finding.span, style),
            *(
                f"{INDENT}{style.dim(f'= {label}:')} {printable(text)}"
                for label, text in wording.details(finding)
            ),
            f"{INDENT}{style.dim('=')} {style.accent(wording.advice(finding))}",
        ]
    )


def _gaps(results: Results, style: Style, quiet: bool) -> Iterator[str]:
    """What fails the run is listed in full, and last; the rest once, where it first occurs."""
    places: dict[tuple[str, str], list[str]] = {}
    failing = []
    for report in results.reports:
        for gap in gaps(results, report):
            where = gap.place
            if gap.fails:
                failing.append(f"{style.bold(where)} {style.bad(gap.label)} {printable(gap.text)}")
            elif not quiet:
                places.setdefault((gap.label, gap.text), []).append(where)
    imports: list[str] = []
    examples: list[str] = []
    for (label, text), (first, *others) in places.items():
        also = style.dim(f" (also {some(others, PLACES_NAMED)})") if others else ""
        row = f"{style.bold(first)} {style.unsure(label)} {printable(text)}{also}"
        (examples if label == Status.UNCHECKED else imports).append(row)
    if (hidden := len(examples) - REASONS_NAMED) > 1:
        rest = f"{INDENT}= and {hidden:,} more reasons, which `--format concise` lists"
        examples[REASONS_NAMED:] = [style.dim(rest)]
    yield from (*imports, *examples, *failing)


def _files(results: Results, style: Style) -> list[str]:
    """Where the findings gather, when there is more than one file to tell apart."""
    faulty = [report for report in results.reports if all_findings(report)]
    if len(results.reports) < 2 or not faulty:
        return []
    rows = []
    for report in faulty:
        totals = Totals.of([report])
        facts = "; ".join(
            [*wording.defects(totals, not results.is_of_change), wording.coverage(totals)]
        )
        rows.append(f"{style.bold(shown(report.path))}: {facts}")
    return rows


def _summary(results: Results, style: Style) -> list[str]:
    totals = results.totals
    chosen = interpreters(results.reports)
    caveat = style.dim(f" {wording.CAVEAT}") if totals.files else ""
    notes = wording.passed_over(chosen)
    rows = [f"{style.unsure('note')}     {printable(note)}" for note in notes]
    facts = [("asked", text) for text in dict.fromkeys(map(wording.asked, chosen))]
    if totals.files:
        size = f"{count(totals.files, 'file')}, {count(totals.lines, 'line')}"
        facts.append(("checked", f"{size}; {wording.coverage(totals)}"))
    if results.reached:
        facts.append(("reached", f"{count(results.reached, 'unchanged file')}, checked too"))
    facts += [("examples", text) for text in _examples(results)]
    if results.exit_status == NOTHING_FOUND and totals.whole and not notes:
        return [_in_brief(results, style), f"{style.good(wording.verdict(results))}{caveat}"]
    rows += [f"{style.dim(f'{label:<8}')} {printable(text)}" for label, text in facts]
    if results.exit_status != NOTHING_FOUND:
        return [*rows, style.bad(wording.verdict(results))]
    return [*rows, style.unsure(wording.verdict(results)) + caveat]


def _in_brief(results: Results, style: Style) -> str:
    """All that a clean run has to say besides its verdict."""
    totals, asked = results.totals, wording.who_was_asked(interpreters(results.reports))
    examples = f"{count(totals.held, 'example')} held" if totals.held else "no example run"
    facts = [count(totals.files + results.reached, "file"), wording.coverage(totals), examples]
    return style.dim(f"{', '.join(facts)}. {asked}".strip())


def _examples(results: Results) -> Iterator[str]:
    contracts = [report.contracts for report in results.reports if report.contracts]
    if fared := wording.examples(results.totals):
        status = gravest({each.status for each in contracts})
        levels = ", ".join(sorted({each.sandbox for each in contracts if each.sandbox}))
        yield f"{status}: {fared}" + (f" (sandbox: {levels})" if levels else "")
    for reason in sorted({each.reason for each in contracts if each.status is Status.SKIPPED}):
        yield f"{Status.SKIPPED}: {reason}"
