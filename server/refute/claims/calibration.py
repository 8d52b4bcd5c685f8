"""Compares verdicts with labels that a user gave to changes from their own history."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from refute.claims.audit import Options, audit_description
from refute.claims.results import Audit, Verdict
from refute.finding import RefuteError
from refute.syntax.text import LINE_BREAK

FORMAT = 1
ACCUSING = [verdict for verdict in Verdict if verdict.accuses]


@dataclass(frozen=True)
class Case:
    name: str
    repo: Path
    base: str | None
    head: str
    description: str
    labels: dict[str, str]
    row: dict[str, Any]
    """As the user wrote it."""


@dataclass(frozen=True)
class Outcome:
    case: Case
    audit: Audit | None
    error: str = ""


@dataclass(frozen=True)
class Comparison:
    name: str
    kind: str
    label: str
    verdict: str | None
    """The worst among the case's claims of this kind; None if it has none."""


@dataclass(frozen=True)
class Calibration:
    outcomes: list[Outcome]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        found = []
        for outcome in self.outcomes:
            for kind, label in outcome.case.labels.items() if outcome.audit else ():
                claims = outcome.audit.claims if outcome.audit else ()
                ruled = [claim.verdict for claim in claims if claim.kind == kind]
                worst = max(ruled, key=lambda verdict: verdict.rank, default=None)
                found.append(Comparison(outcome.case.name, kind, label, worst))
        return found

    @property
    def kinds(self) -> list[str]:
        return sorted({each.kind for each in self.comparisons})

    @property
    def disagreements(self) -> list[Comparison]:
        return [each for each in self.comparisons if each.label != each.verdict]

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.audit is None]

    def totals(self, kind: str | None = None) -> dict[str, int]:
        chosen = [each for each in self.comparisons if kind in (None, each.kind)]
        pairs = [(each.label in ACCUSING, each.verdict in ACCUSING) for each in chosen]
        return {
            "labels": len(chosen),
            "agreed": sum(each.label == each.verdict for each in chosen),
            "false_accusations": pairs.count((False, True)),
            "missed": pairs.count((True, False)),
        }


def calibrate(cases: Sequence[Case], options: Options) -> Calibration:
    def outcome(case: Case) -> Outcome:
        try:
            audit = audit_description(
                case.repo, case.description, base=case.base, head=case.head, options=options
            )
        except RefuteError as error:
            return Outcome(case, None, str(error))
        return Outcome(case, audit)

    return Calibration([outcome(case) for case in cases])


def parse_cases(text: str, path: Path) -> Iterator[Case]:
    """JSON Lines. A relative `repo` starts from the folder of `path`."""
    for number, line in enumerate(LINE_BREAK.split(text), 1):
        try:
            if line.strip():
                yield _case(json.loads(line), f"line {number}", path.absolute().parent)
        except json.JSONDecodeError as error:
            raise RefuteError(
                f"{path}:{number}: not one JSON object on one line: {error.msg}"
            ) from error
        except ValueError as error:
            raise RefuteError(f"{path}:{number}: {error}") from error


def _case(row: object, fallback_name: str, folder: Path) -> Case:
    if not isinstance(row, dict):
        raise ValueError("expected an object")
    if row.get("version", FORMAT) != FORMAT:
        raise ValueError(
            f"this refute reads version {FORMAT} of the format, not {row['version']!r}"
        )
    for key in ("name", "repo", "base", "head", "description"):
        is_needed = key in ("repo", "description")
        if not isinstance(row.get(key), str) and (is_needed or row.get(key) is not None):
            raise ValueError(f"`{key}` must be a string")
    written = row.get("labels") or {}
    if not isinstance(written, dict):
        raise ValueError("`labels` must be an object")
    labels = {kind: str(label).strip().lower() for kind, label in written.items() if label}
    for kind, label in labels.items():
        if label not in list(Verdict):
            raise ValueError(f"`{kind}` is labelled {label!r}; use one of {', '.join(Verdict)}")
    return Case(
        row.get("name") or fallback_name,
        folder / Path(row["repo"]).expanduser(),
        row.get("base"),
        row.get("head") or "HEAD",
        row["description"],
        labels,
        row,
    )
