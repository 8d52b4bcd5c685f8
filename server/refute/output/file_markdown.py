"""The report of one file as Markdown that also reads well as plain text."""

from refute.finding import Finding
from refute.output import markdown, wording
from refute.output.check_rows import gaps
from refute.output.marked_source import Line, Mark, facts, listing
from refute.output.style import legible, shown
from refute.session.summary import Results, all_findings


def render(results: Results) -> str:
    (report,) = results.reports
    parts = [
        f"# refute: {markdown.code(shown(report.path))}",
        f"**{wording.verdict(results)}**",
        "\n".join(f"- {label}: {markdown.sentence(text)}" for label, text in facts(results)),
    ]
    if findings := all_findings(report):
        parts += ["## Findings", *(_finding(*numbered) for numbered in enumerate(findings, 1))]
    unsettled = [
        f"- {wording.line(gap.span, gap.cell)}: {markdown.sentence(gap.text)}"
        for gap in gaps(results, report)
    ]
    if unsettled:
        parts += ["## Not checked", "\n".join(unsettled)]
    if cells := listing(results, report):
        parts += ["## Source", "\n".join(f"- `{mark.sign}` {mark.meaning}" for mark in Mark)]
        for cell, lines in cells.items():
            parts += [f"### Cell {cell}" if cell else "", _source(lines)]
    return "\n\n".join(filter(None, [*parts, wording.LIMITS])) + "\n"


def _finding(number: int, finding: Finding) -> str:
    where = wording.line(finding.span, finding.cell)
    rows = [f"{label}: {text}" for label, text in wording.details(finding)]
    indent = " " * len(f"{number}. ")
    return "\n".join(
        [
            f"{number}. {where}, **{finding.kind}**: {markdown.sentence(finding.detail)}",
            *(f"{indent}- {markdown.sentence(row)}" for row in [*rows, wording.advice(finding)]),
        ]
    )


def _source(lines: list[Line]) -> str:
    keys = {line.number: "".join(f"[{n}]" for n in line.findings) for line in lines}
    key_width = max(map(len, keys.values()), default=0)
    number_width = len(str(len(lines)))
    rows = (
        f"{line.mark.sign} {keys[line.number]:<{key_width}} {line.number:>{number_width}} | "
        + legible(line.text)
        for line in lines
    )
    return markdown.block("\n".join(row.rstrip() for row in rows))
