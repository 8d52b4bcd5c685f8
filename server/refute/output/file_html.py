"""The report of one file as a page: the findings, then the source with each line marked."""

from collections.abc import Iterator
from itertools import groupby

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from refute.finding import Finding, Span
from refute.output import wording
from refute.output.check_rows import gaps
from refute.output.html_page import page, sentence, text
from refute.output.marked_source import Line, Mark, facts, listing
from refute.output.style import shown
from refute.session.results import FileReport
from refute.session.summary import Results, Totals, all_findings

SYNTAX = {
    Comment: "comment",
    Keyword: "keyword",
    Operator.Word: "keyword",
    String: "string",
    Number: "string",
    Name.Function: "defined",
    Name.Class: "defined",
}


def render(results: Results) -> str:
    (report,) = results.reports
    name = shown(report.path)
    head = "".join(f"<dt>{label}</dt><dd>{sentence(said)}</dd>" for label, said in facts(results))
    parts = [
        f'<header><p class="brand">refute</p><h1>{text(name)}</h1>',
        f'<p class="verdict {_tone(results)}">{text(wording.verdict(results))}</p></header>',
        "" if report.unreadable else _figures(results.totals),
        f"<dl>{head}</dl>",
        *_overview(results, report),
        *_source(results, report),
        f"<footer>{text(wording.LIMITS)}</footer>",
    ]
    return page(f"{name} - refute", "\n".join(parts), "file")


def _tone(results: Results) -> str:
    return "bad" if results.exit_status else "good" if results.totals.whole else "unsure"


def _figures(totals: Totals) -> str:
    judged = totals.held + totals.broken
    figures = [
        (
            f"{totals.findings:,}",
            "finding" if totals.findings == 1 else "findings",
            totals.findings and "bad",
        ),
        (f"{totals.rate:g}", "per 100 lines", totals.findings and "bad"),
        (
            f"{totals.broken:,} of {judged:,}" if judged else "none",
            "examples broken" if judged else "examples checked",
            totals.broken and "bad",
        ),
        (
            f"{totals.decided:,} of {totals.names:,}",
            "names decided",
            totals.decided < totals.names and "unsure",
        ),
    ]
    cards = "".join(
        f'<li><b class="{tone or "plain"}">{value}</b>{label}</li>'
        for value, label, tone in figures
    )
    return f'<ul class="figures">{cards}</ul>'


def _overview(results: Results, report: FileReport) -> Iterator[str]:
    if findings := all_findings(report):
        yield '<h2>Findings</h2><table class="index">'
        for number, finding in enumerate(findings, 1):
            yield (
                f'<tr><td><a class="key" href="#finding-{number}">{number}</a></td>'
                f"<td>{_link(finding.span, finding.cell)}</td>"
                f'<td class="kind">{finding.kind}</td><td>{sentence(finding.detail)}</td></tr>'
            )
        yield "</table>"
    if unsettled := list(gaps(results, report)):
        yield '<h2>Not checked</h2><table class="index">'
        for gap in unsettled:
            yield (
                f'<tr><td><span class="key unsure">?</span></td>'
                f"<td>{_link(gap.span, gap.cell)}</td><td>{sentence(gap.text)}</td></tr>"
            )
        yield "</table>"


def _link(span: Span | None, cell: int) -> str:
    label = wording.line(span, cell)
    return f'<a href="#{_anchor(cell, span.line)}">{label}</a>' if span else label


def _anchor(cell: int, line: int) -> str:
    return f"C{cell}L{line}" if cell else f"L{line}"


def _source(results: Results, report: FileReport) -> Iterator[str]:
    cells = listing(results, report)
    if not cells:
        return
    legend = "".join(
        f'<li class="{mark.name.lower()}"><i>{mark.sign}</i>{mark.meaning}</li>' for mark in Mark
    )
    yield f'<h2>Source</h2><ul class="legend">{legend}</ul>'
    for cell, lines in cells.items():
        if cell:
            yield f"<h3>Cell {cell}</h3>"
        yield '<div class="source">'
        for line, classes in zip(lines, _syntax(lines, report.language), strict=True):
            yield (
                f'<div class="line {line.mark.name.lower()}" id="{_anchor(cell, line.number)}">'
                f'<i data-number="{line.number}"></i><i data-mark="{line.mark.sign}"></i>'
                f"<code>{_code(line, classes)}</code></div>"
            )
            yield from (_card(*numbered) for numbered in line.findings.items())
        yield "</div>"


def _syntax(lines: list[Line], language: str) -> Iterator[list[str]]:
    """For each line, the CSS class of each of its characters."""
    source = "".join(f"{line.text}\n" for line in lines)
    classes = [""] * len(source)
    if language == "python":
        for at, token, value in PythonLexer().get_tokens_unprocessed(source):
            name = next(
                (SYNTAX[family] for family in SYNTAX if is_token_subtype(token, family)), ""
            )
            classes[at : at + len(value)] = [name] * len(value)
    start = 0
    for line in lines:
        yield classes[start : start + len(line.text)]
        start += len(line.text) + 1


def _code(line: Line, classes: list[str]) -> str:
    for finding in line.findings.values():
        span = finding.span
        false = slice(span.column - 1, span.end_column - 1 if span.end_line == span.line else None)
        classes[false] = ["false"] * len(classes[false])
    runs = groupby(zip(classes, line.text, strict=True), key=lambda pair: pair[0])
    pieces = ((name, text("".join(character for _, character in run))) for name, run in runs)
    return "".join(f'<span class="{name}">{run}</span>' if name else run for name, run in pieces)


def _card(number: int, finding: Finding) -> str:
    rows = "".join(
        f"<dt>{label}</dt><dd>{sentence(said)}</dd>" for label, said in wording.details(finding)
    )
    return (
        f'<div class="card" id="finding-{number}"><p><span class="key">{number}</span>'
        f'<span class="kind">{finding.kind}</span>{sentence(finding.detail)}</p>'
        f"<dl>{rows}<dt>action</dt>"
        f'<dd class="advice">{sentence(wording.advice(finding))}</dd></dl></div>'
    )
