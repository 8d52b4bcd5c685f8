"""One line for each thing to look at, for logs, editors' error lists and agents."""

from pathlib import Path

from refute.checker.summary import Results, all_findings
from refute.contracts.results import Status
from refute.finding import Finding
from refute.report import wording
from refute.report.style import printable


def render(results: Results, quiet: bool = False) -> str:
    rows = []
    for report in results.reports:
        if report.unreadable:
            where = wording.place(report.path, report.unreadable_at)
            rows.append(f"{where}: UNREADABLE {report.unreadable}")
        rows += [finding_line(report.path, finding) for finding in all_findings(report)]
        for item in report.not_checked:
            if not quiet or results.fails_strict(report, item):
                where = wording.place(report.path, item.span, item.cell)
                rows.append(f"{where}: NOT CHECKED `{item.name}`: {item.reason}")
        for span, reason in [] if quiet else wording.unchecked_examples(report):
            rows.append(f"{wording.place(report.path, span)}: {Status.UNCHECKED} {reason}")
    return "\n".join(map(printable, rows if quiet else [*rows, wording.verdict(results)]))


def finding_line(path: Path, finding: Finding) -> str:
    where = wording.place(path, finding.span, finding.cell)
    return printable(f"{where}: {finding.kind} {finding.detail} [{wording.advice(finding)}]")
