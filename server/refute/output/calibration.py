"""How refute's verdicts compare with a user's labels."""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from refute.claims.calibration import FORMAT, Calibration, Case, Outcome
from refute.output import claims, markdown
from refute.output.html_page import page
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


def worksheet(calibration: Calibration, folder: Path, earlier: Sequence[Case]) -> str:
    """The cases again, each with its claims and a label, perhaps empty, for every kind found.

    It is to lie in `folder`. All that the user filled in on the `earlier` worksheet there is kept.
    """
    unmatched: dict[object, list[Case]] = {}
    for case in earlier:
        unmatched.setdefault(_identity(case), []).append(case)
    rows = []
    for outcome in calibration.outcomes:
        same = unmatched.get(_identity(outcome.case))
        rows.append(_row(outcome, folder, same.pop(0) if same else outcome.case))
    rows += [case.row for cases in unmatched.values() for case in cases if case.labels]
    return "".join(json.dumps(row) + "\n" for row in rows)


def _identity(case: Case) -> object:
    return case.repo.resolve(), case.base, case.head, case.description


def _row(outcome: Outcome, folder: Path, earlier: Case) -> dict[str, Any]:
    case, found = outcome.case, outcome.audit.claims if outcome.audit else ()
    repo = case.row["repo"]
    if not Path(repo).expanduser().is_absolute():
        with contextlib.suppress(ValueError):  # on Windows, it may be on another drive
            repo = str(case.repo)
            repo = Path(os.path.relpath(case.repo.resolve(), folder.resolve())).as_posix()
    return {
        "version": FORMAT,
        "name": case.name,
        "base": case.base,
        "head": case.head,
        **case.row,
        **earlier.row,
        "repo": repo,
        "labels": {claim.kind: "" for claim in found} | case.labels | earlier.labels,
        "claims": [claims.claim_json(claim) for claim in found],
    }
