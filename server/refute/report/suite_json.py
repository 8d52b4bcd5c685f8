"""The JSON of the suite's four commands. Fields may be added, never removed or renamed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from refute.report.style import count
from refute.suite.clones import Clones
from refute.suite.files import Unchecked
from refute.suite.lint import Audit
from refute.suite.mutation.results import Mutation, Outcome, Status
from refute.suite.score import Score
from refute.suite.smells import SmellKind

Json = dict[str, Any]
RATIOS = {
    SmellKind.VACUOUS: "vacuous_ratio",
    SmellKind.DUPLICATE: "duplicate_ratio",
    SmellKind.WEAK_ASSERT: "weak_assert_ratio",
    SmellKind.NO_PRODUCTION: "no_production_ratio",
}


def audit_summary(audit: Audit) -> str:
    found = [f"{number:,} {kind}" for kind, number in audit.counts.items() if number]
    tests = count(audit.tests_total, "test") if audit.tests_total else "no tests found"
    skipped = f" ({audit.tests_skipped:,} more always skipped)" * bool(audit.tests_skipped)
    smells = ", ".join(found) or "no smells found" * bool(audit.tests_total)
    return ": ".join(filter(None, [tests + skipped, smells])) + _left_out(audit.unchecked)


def score_summary(score: Score) -> str:
    return f"{score.value}/100 ({score.band}), {audit_summary(score.audit)}"


def clones_summary(clones: Clones) -> str:
    found = count(len(clones.clusters), "cluster") + " of" if clones.clusters else "no"
    return f"{found} copied code in {count(clones.files_scanned, 'file')}" + _left_out(
        clones.unchecked
    )


def mutation_summary(mutation: Mutation) -> str:
    tried, found = len(mutation.outcomes), mutation.mutants_found
    if not tried:
        return "no mutant to try" + _left_out(mutation.unchecked)
    ends = Counter(outcome.status for outcome in mutation.outcomes)
    return (
        f"{tried:,} of " * (tried < found)
        + f"{count(found, 'mutant')}: {ends[Status.KILLED]:,} killed, "
        + f"{ends[Status.TIMEOUT]:,} timed out, " * bool(ends[Status.TIMEOUT])
        + f"{ends[Status.SURVIVED]:,} survived{_left_out(mutation.unchecked)}"
    )


def _left_out(unchecked: tuple[Unchecked, ...]) -> str:
    return f"; {count(len(unchecked), 'file')} not checked" if unchecked else ""


def audit_json(audit: Audit) -> Json:
    return {
        "summary": audit_summary(audit),
        "tests_total": audit.tests_total,
        "tests_skipped": audit.tests_skipped,
        "public_functions": audit.public_symbols,
        "covered_functions": audit.public_symbols - audit.counts[SmellKind.ORPHAN_SOURCE],
        "counts": audit.counts,
        "issues": [
            {
                "kind": smell.kind,
                "path": smell.path,
                **asdict(smell.span),
                "test": smell.test,
                "message": smell.message,
            }
            for smell in audit.smells
        ],
        "not_checked": _not_checked(audit.unchecked),
    }


def score_json(score: Score) -> Json:
    shares = {deduction.kind: deduction.share for deduction in score.deductions}
    return {
        "score": score.value,
        "band": score.band,
        "breakdown": {
            **{name: round(shares[kind], 4) for kind, name in RATIOS.items()},
            "coverage_by_reference": round(1 - shares[SmellKind.ORPHAN_SOURCE], 4),
        },
        "summary": audit_summary(score.audit),
        "deductions": [{**asdict(d), "points": round(d.points, 2)} for d in score.deductions],
        "baseline": asdict(score.baseline) if score.baseline else None,
        "regressions": score.regressions,
        "not_checked": _not_checked(score.audit.unchecked),
    }


def clones_json(clones: Clones) -> Json:
    return {
        "summary": clones_summary(clones),
        "files_scanned": clones.files_scanned,
        "clusters": list(map(asdict, clones.clusters)),
        "not_checked": _not_checked(clones.unchecked),
    }


def mutation_json(mutation: Mutation) -> Json:
    return {
        "test_cmd": list(mutation.test_command),
        "summary": mutation_summary(mutation),
        "score": mutation.score,
        "mutants_found": mutation.mutants_found,
        "results": list(map(_outcome_json, mutation.outcomes)),
        "notes": list(mutation.notes),
        "not_checked": _not_checked(mutation.unchecked),
    }


def _outcome_json(outcome: Outcome) -> Json:
    mutant = outcome.mutant
    return {
        "path": mutant.path,
        **asdict(mutant.span),
        "mutation": mutant.description,
        "original": mutant.original,
        "replacement": mutant.replacement,
        "status": outcome.status,
        "killed_by": outcome.killed_by or None,
        "tests_reaching": outcome.tests_reaching,
    }


def _not_checked(unchecked: Iterable[Unchecked]) -> list[Json]:
    return list(map(asdict, unchecked))
