"""How refute's verdicts compare with a user's labels."""

import json
from typing import Any

from markdown_it import MarkdownIt

from refute.claims.calibration import FORMAT, Calibration, Outcome
from refute.output import claims, markdown
from refute.output.page import page
from refute.output.style import count, printable


def as_json(calibration: Calibration) -> dict[str, Any]:
    return {
        "cases": len(calibration.outcomes),
        **calibration.totals(),
        "kinds": {kind: calibration.totals(kind) for kind in calibration.kinds},
        "disagreements": [vars(each) for each in calibration.disagreements],
        "errors": [{"name": each.case.name, "error": each.error} for each in calibration.failed],
    }


def as_text(calibration: Calibration) -> str:
    rows = [
        f"{each.name}: [{each.kind}] labelled {each.label}, ruled {each.verdict or 'nothing'}"
        for each in calibration.disagreements
    ]
    rows += [f"{each.case.name}: not checked: {each.error}" for each in calibration.failed]
    rows += [f"{kind}: {_agreement(calibration.totals(kind))}" for kind in calibration.kinds]
    rows.append(f"{count(len(calibration.outcomes), 'case')}: {_agreement(calibration.totals())}")
    return "\n".join(map(printable, rows))


def _agreement(totals: dict[str, int]) -> str:
    if not totals["labels"]:
        return "no labels"
    return (
        f"{totals['agreed']} of {count(totals['labels'], 'label')} agree; "
        f"{count(totals['false_accusations'], 'false accusation')}, {totals['missed']} missed"
    )


def as_markdown(calibration: Calibration) -> str:
    parts = ["# Claims against their diffs", markdown.block(as_text(calibration))]
    for outcome in calibration.outcomes:
        heading = f"## {markdown.plain(outcome.case.name)}"
        failure = f"{heading}: not checked\n\n{markdown.sentence(outcome.error)}"
        parts.append(claims.as_markdown(outcome.audit, heading) if outcome.audit else failure)
    return "\n\n".join(parts) + "\n"


def as_html(calibration: Calibration) -> str:
    return page("Claims against their diffs", MarkdownIt().render(as_markdown(calibration)))


def worksheet(calibration: Calibration) -> str:
    """The cases again, each with its claims and an empty label for every kind found."""
    return "".join(json.dumps(_row(outcome)) + "\n" for outcome in calibration.outcomes)


def _row(outcome: Outcome) -> dict[str, Any]:
    case, found = outcome.case, outcome.audit.claims if outcome.audit else ()
    return {
        "version": FORMAT,
        **vars(case),
        "repo": str(case.repo),
        "labels": {claim.kind: "" for claim in found} | case.labels,
        "claims": [claims.claim_json(claim) for claim in found],
    }
