"""The JSON of a check. Fields may be added, never removed or renamed."""

from dataclasses import asdict
from typing import Any

from refute.examples.results import Contracts, Status
from refute.finding import Cause, Finding, NotChecked
from refute.output import wording
from refute.output.style import shown
from refute.session.results import FileReport

Json = dict[str, Any]


def file_json(report: FileReport) -> Json:
    notes = report.interpreter.notes if report.interpreter else ()
    interpreter = (
        report.interpreter if report.interpreter and not report.interpreter.problem else None
    )
    return {
        "language": report.language,
        "status": "unreadable" if report.unreadable else "checked",
        "reason": report.unreadable or None,
        "python": shown(interpreter.executable) if interpreter else None,
        "python_version": ".".join(map(str, interpreter.version)) if interpreter else None,
        "python_notes": list(notes),
        "lines": report.lines,
        "rate": report.rate,
        "names": {"decided": report.decided, "total": report.total},
        "findings": [finding_json(finding) for finding in report.findings],
        "unchecked_imports": sorted({item.name for item in report.not_checked}),
        "not_checked": [_not_checked_json(item) for item in report.not_checked],
        "contracts": contracts_json(report.contracts or Contracts(Status.SKIPPED)),
    }


def finding_json(finding: Finding) -> Json:
    where_known = {
        "owner": finding.owner,
        "package": finding.package,
        "signature": finding.signature,
        "function": finding.function,
        "repro": finding.repro,
        "cell": finding.cell,
        "cause": finding.cause and _cause_json(finding.cause),
    }
    return {
        "kind": str(finding.kind),
        **asdict(finding.span),
        "token": finding.token,
        "detail": finding.detail,
        "action": finding.action,
        "suggestions": [str(suggestion) for suggestion in finding.suggestions],
        "evidence": list(finding.evidence),
        **{key: value for key, value in where_known.items() if value},
    }


def contracts_json(contracts: Contracts) -> Json:
    return {
        "status": contracts.status.value,
        "examples": contracts.examples,
        "findings": [finding_json(finding) for finding in contracts.findings],
        "error": contracts.reason or None,
        "outcomes": [
            {
                "function": outcome.function,
                "line": outcome.span.line,
                "status": outcome.status.value,
                "detail": outcome.detail,
            }
            for outcome in contracts.outcomes
        ],
        "unstated": list(contracts.unstated),
        "sandbox": contracts.sandbox or None,
    }


def _cause_json(cause: Cause) -> Json:
    return {"text": wording.cause(cause), "path": shown(cause.path), "line": cause.line or None}


def _not_checked_json(item: NotChecked) -> Json:
    return {
        **asdict(item.span),
        "name": item.name,
        "reason": item.reason,
        "guarded": item.guarded,
        **({"cell": item.cell} if item.cell else {}),
    }
