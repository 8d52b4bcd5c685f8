"""The JSON of the suite's four commands. Fields may be added, never removed or renamed."""

from collections.abc import Iterable
from dataclasses import asdict

from refute.output.json import Json
from refute.output.suite_wording import audit_summary, clones_summary, mutation_summary
from refute.suite.clones import Clones
from refute.suite.files import Unchecked
from refute.suite.lint import Audit
from refute.suite.mutation.results import Mutation, Outcome
from refute.suite.score import Score
from refute.suite.smells import SmellKind

RATIOS = {
    SmellKind.VACUOUS: "vacuous_ratio",
    SmellKind.DUPLICATE: "duplicate_ratio",
    SmellKind.WEAK_ASSERT: "weak_assert_ratio",
    SmellKind.NO_PRODUCTION: "no_production_ratio",
}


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
    shares[SmellKind.WEAK_ASSERT] += shares[SmellKind.NO_ASSERT]
    last = score.audit.last_mutation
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
        "last_mutation": asdict(last) if last else None,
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
