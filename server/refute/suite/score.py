"""Grades a suite, and holds it to a committed baseline."""

import json
from dataclasses import dataclass
from pathlib import Path

from refute.finding import RefuteError
from refute.suite.files import Progress
from refute.suite.lint import Audit, lint_suite
from refute.suite.smells import SmellKind

WEIGHTS = {
    SmellKind.VACUOUS: 40,
    SmellKind.ORPHAN_SOURCE: 30,
    SmellKind.DUPLICATE: 15,
    SmellKind.NO_ASSERT: 10,
    SmellKind.WEAK_ASSERT: 10,
    SmellKind.NO_PRODUCTION: 5,
}
BANDS = {"A": 85, "B": 70, "C": 55, "D": 0}
BASELINE_FILE = ".refute-baseline.json"
BASELINE_VERSION = 1


@dataclass(frozen=True)
class Deduction:
    kind: SmellKind
    count: int
    total: int
    weight: int

    @property
    def share(self) -> float:
        return self.count / self.total if self.total else 0.0

    @property
    def points(self) -> float:
        return self.weight * self.share


@dataclass(frozen=True)
class Baseline:
    score: int
    counts: dict[str, int]


@dataclass(frozen=True)
class Score:
    audit: Audit
    baseline: Baseline | None = None

    @property
    def deductions(self) -> list[Deduction]:
        audit, counts = self.audit, self.audit.counts
        totals = {SmellKind.ORPHAN_SOURCE: audit.public_symbols}
        return [
            Deduction(kind, counts[kind], totals.get(kind, audit.tests_total), weight)
            for kind, weight in WEIGHTS.items()
        ]

    @property
    def value(self) -> int:
        """No tests have no smells, but earn nothing."""
        lost = sum(deduction.points for deduction in self.deductions)
        return round(100 - lost) if self.audit.tests_total else 0

    @property
    def band(self) -> str:
        return next(band for band, least in BANDS.items() if self.value >= least)

    @property
    def regressions(self) -> list[str]:
        """Such as `vacuous: 2 → 5`. A kind that the baseline does not know cannot have grown."""
        if not self.baseline:
            return []
        before, now = self.baseline.counts, self.audit.counts
        fell = self.value < self.baseline.score
        if SmellKind.NO_ASSERT not in before:
            # Its rules counted `no-assert` as `weak-assert`, and took a misnamed module for a test.
            now[SmellKind.WEAK_ASSERT] += now[SmellKind.NO_ASSERT]
            if self.audit.misnamed:
                del now[SmellKind.ORPHAN_SOURCE]
                fell = False
        grown = [
            f"{kind}: {before[kind]} → {count}"
            for kind, count in now.items()
            if count > before.get(kind, count)
        ]
        return grown + [f"score: {self.baseline.score} → {self.value}"] * fell

    def as_baseline(self) -> str:
        stored = {"version": BASELINE_VERSION, "score": self.value, "counts": self.audit.counts}
        return json.dumps(stored, indent=2) + "\n"


def score_suite(
    root: Path, use_baseline: bool = True, on_progress: Progress | None = None
) -> Score:
    baseline = read_baseline(root / BASELINE_FILE) if use_baseline and root.is_dir() else None
    return Score(lint_suite(root, None, on_progress), baseline)


def read_baseline(path: Path) -> Baseline | None:
    remedy = "restore it, or replace it with `refute score --save-baseline`"
    try:
        stored = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RefuteError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise RefuteError(f"{path} is not valid JSON ({error}); {remedy}") from error
    match stored:
        case {"version": int(version)} if version > BASELINE_VERSION:
            raise RefuteError(f"{path} was saved by a later refute (format {version}); upgrade")
        case {"version": int(), "score": int(score), "counts": dict(counts)}:
            if all(isinstance(count, int) for count in counts.values()):
                return Baseline(score, counts)
    raise RefuteError(f"{path} does not hold a version, a score and whole counts; {remedy}")
