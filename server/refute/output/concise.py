"""One line for each thing to look at, for logs, editors' error lists and agents."""

from pathlib import Path

from refute.finding import Finding
from refute.output import wording
from refute.output.gaps import Gap, gaps
from refute.output.style import printable
from refute.session.summary import Results, all_findings


def render(results: Results, quiet: bool = False) -> str:
    rows = []
    for report in results.reports:
        rows += [finding_line(report.path, finding) for finding in all_findings(report)]
        rows += [
            gap_line(report.path, gap) for gap in gaps(results, report) if gap.fails or not quiet
        ]
    last = wording.left_out(results) if quiet else wording.conclusion(results)
    return "\n".join(filter(None, [*rows, printable(last)]))


def gap_line(path: Path, gap: Gap) -> str:
    return printable(f"{wording.place(path, gap.span, gap.cell)}: {gap.label} {gap.text}")


def finding_line(path: Path, finding: Finding) -> str:
    where = wording.place(path, finding.span, finding.cell)
    cause = f"; {wording.cause(finding.cause)}" if finding.cause else ""
    return printable(f"{where}: {finding.kind} {finding.detail}{cause} [{wording.advice(finding)}]")
