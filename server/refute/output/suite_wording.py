"""The summaries of the suite's four commands, and what they left out, for every front end."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from refute.output.rows import Row, unreadable
from refute.output.style import count
from refute.suite.clones import Clones
from refute.suite.files import Unchecked
from refute.suite.last_mutation import LastMutation
from refute.suite.lint import Audit
from refute.suite.mutation.results import Mutation, Status
from refute.suite.score import Score


def audit_summary(audit: Audit) -> str:
    none = "no tests in these paths" if audit.tests_elsewhere else "no tests found"
    said = count(audit.tests_total, "test") if audit.tests_total else none
    if audit.tests_skipped:
        said += f" ({audit.tests_skipped:,} more always skipped)"
    if found := [f"{number:,} {kind}" for kind, number in audit.counts.items() if number]:
        said += f": {', '.join(found)}"
    elif audit.tests_total:
        said += ": no smells found"
    return said + _left_out(audit.unchecked)


def score_summary(score: Score) -> str:
    said = f"{score.value}/100 ({score.band}) for test smells, {audit_summary(score.audit)}"
    last = score.audit.last_mutation
    return f"{said}; {last_mutation_summary(last)}" if last else said


def last_mutation_summary(last: LastMutation) -> str:
    where = last.paths[0] if len(last.paths) == 1 else count(len(last.paths), "file")
    noticed = f"{last.noticed:,} of {count(last.tried, 'mutant')}"
    share = f"{100 * last.noticed // last.tried}%"
    stale = ", but the code has changed since" if last.stale else ""
    return f"the tests last noticed {noticed} ({share}) in {where}{stale}"


def clones_summary(clones: Clones) -> str:
    found = f"{count(len(clones.clusters), 'cluster')} of" if clones.clusters else "no"
    files = count(clones.files_scanned, "file")
    in_tests = sum(cluster.in_tests for cluster in clones.clusters)
    tests = f" ({in_tests:,} wholly in tests)" if in_tests else ""
    return f"{found} copied code in {files}{tests}{_left_out(clones.unchecked)}"


def mutation_summary(mutation: Mutation) -> str:
    tried, mutants = len(mutation.outcomes), count(mutation.mutants_found, "mutant")
    if not tried:
        return "no mutant to try" + _left_out(mutation.unchecked)
    if tried < mutation.mutants_found:
        mutants = f"{tried:,} of {mutants}"
    ends = Counter(outcome.status for outcome in mutation.outcomes)
    timed_out = f"{ends[Status.TIMEOUT]:,} timed out, " if ends[Status.TIMEOUT] else ""
    fates = f"{ends[Status.KILLED]:,} killed, {timed_out}{ends[Status.SURVIVED]:,} survived"
    return f"{mutants}: {fates}{_left_out(mutation.unchecked)}"


def unchecked_rows(root: Path, unchecked: Iterable[Unchecked], fails: bool) -> list[Row]:
    return [unreadable(root / each.path, each.reason, fails) for each in unchecked]


def _left_out(unchecked: tuple[Unchecked, ...]) -> str:
    return f"; {count(len(unchecked), 'file')} not checked" if unchecked else ""
