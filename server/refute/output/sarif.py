"""SARIF 2.1.0, for code scanning. What was not checked is a notification, never a result."""

import json
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from refute import __version__, manual
from refute.finding import Cause, Span, category
from refute.output import wording
from refute.output.gaps import gaps
from refute.output.github import repository_path
from refute.output.json import Json
from refute.session.results import FileReport
from refute.session.summary import Results, all_findings

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub rejects a run with more.
MAX_RESULTS = 25_000


def render(results: Results) -> str:
    found = [(r.path, finding) for r in results.reports for finding in all_findings(r)]
    kinds = sorted({finding.kind for _, finding in found})
    notes = [note for report in results.reports for note in _notifications(results, report)]
    if left_out := len(found[MAX_RESULTS:]):
        text = f"{left_out:,} more findings are past the limit of {MAX_RESULTS:,} results."
        notes.insert(0, {"level": "error", "message": {"text": text}})
    invocation = {
        "executionSuccessful": not results.totals.unreadable,
        "exitCode": results.exit_status,
        "exitCodeDescription": wording.conclusion(results),
        "toolExecutionNotifications": notes,
    }
    run = {
        "tool": {
            "driver": {"name": "refute", "version": __version__, "rules": list(map(_rule, kinds))}
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [
            {
                "ruleId": str(finding.kind),
                "ruleIndex": kinds.index(finding.kind),
                **_entry("error", wording.message(finding), path, finding.span, finding.cell),
                **({"relatedLocations": [_related(finding.cause)]} if finding.cause else {}),
            }
            for path, finding in found[:MAX_RESULTS]
        ],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(kind: str) -> Json:
    page = manual.page(kind)
    return {
        "id": str(kind),
        "shortDescription": {"text": f"{kind}: {manual.title(kind)}"},
        "fullDescription": {"text": manual.summary(kind)},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": [category(kind)], "precision": "very-high"},
    }


def _related(cause: Cause) -> Json:
    location: Json = {"artifactLocation": {"uri": _uri(cause.path)}}
    if cause.line:
        location["region"] = {"startLine": cause.line}
    return {"physicalLocation": location, "message": {"text": wording.cause(cause)}}


def _notifications(results: Results, report: FileReport) -> Iterator[Json]:
    for gap in gaps(results, report):
        level = "error" if gap.fails else "warning"
        yield _entry(level, f"{gap.label}: {gap.text}", report.path, gap.span, gap.cell)


def _entry(level: str, text: str, path: Path, span: Span | None, cell: int) -> Json:
    location: Json = {"artifactLocation": {"uri": _uri(path)}}
    if span and cell:
        # A cell's lines are not the lines of the notebook's file.
        text = f"cell {cell}, line {span.line}: {text}"
        location["region"] = {"startLine": 1}
    elif span:
        location["region"] = {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        }
    # In a SARIF message, square brackets make a link.
    message = {"text": text.replace("[", r"\[").replace("]", r"\]")}
    return {"level": level, "message": message, "locations": [{"physicalLocation": location}]}


def _uri(path: Path) -> str:
    name = repository_path(path)
    return path.as_uri() if Path(name).is_absolute() else quote(name, errors="surrogateescape")
