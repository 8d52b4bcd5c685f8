"""SARIF 2.1.0, for code scanning. What was not checked is a notification, never a result."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from refute import __version__, manual
from refute.finding import Cause, category
from refute.output import wording
from refute.output.github import repository_path
from refute.output.json import Json
from refute.output.rows import UNREADABLE, Row

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub rejects a run with more.
MAX_RESULTS = 25_000


def render(rows: Sequence[Row], conclusion: str, exit_status: int) -> str:
    found = [row for row in rows if not row.is_gap]
    kinds = sorted({row.label for row in found})
    notes = [_entry(row, f"{row.label}: {row.text}") for row in rows if row.is_gap]
    if left_out := len(found[MAX_RESULTS:]):
        text = f"{left_out:,} more findings are past the limit of {MAX_RESULTS:,} results."
        notes.insert(0, {"level": "error", "message": {"text": text}})
    invocation = {
        "executionSuccessful": all(row.label != UNREADABLE for row in rows),
        "exitCode": exit_status,
        "exitCodeDescription": conclusion,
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
                "ruleId": row.label,
                "ruleIndex": kinds.index(row.label),
                **_entry(row, row.in_full or row.text),
                **({"relatedLocations": [_related(row.cause)]} if row.cause else {}),
            }
            for row in found[:MAX_RESULTS]
        ],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(kind: str) -> Json:
    rule: Json = {"id": kind, "shortDescription": {"text": kind}}
    if kind in manual.topics():
        page = manual.page(kind)
        rule["shortDescription"] = {"text": f"{kind}: {manual.title(kind)}"}
        rule["fullDescription"] = {"text": manual.summary(kind)}
        rule["help"] = {"text": page, "markdown": page}
    if kind in manual.kinds():
        rule["defaultConfiguration"] = {"level": "error"}
        rule["properties"] = {"tags": [category(kind)], "precision": "very-high"}
    return rule


def _related(cause: Cause) -> Json:
    location: Json = {"artifactLocation": {"uri": _uri(cause.path)}}
    if cause.line:
        location["region"] = {"startLine": cause.line}
    return {"physicalLocation": location, "message": {"text": wording.cause(cause)}}


def _entry(row: Row, text: str) -> Json:
    location: Json = {"artifactLocation": {"uri": _uri(row.path)}}
    if (span := row.span) and row.cell:
        # A cell's lines are not the lines of the notebook's file.
        text = f"cell {row.cell}, line {span.line}: {text}"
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
    level = "error" if row.fails else "warning"
    return {"level": level, "message": message, "locations": [{"physicalLocation": location}]}


def _uri(path: Path) -> str:
    name = repository_path(path)
    return Path(name).as_uri() if os.path.isabs(name) else quote(name, errors="surrogateescape")
