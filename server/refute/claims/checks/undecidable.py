"""Lists the claims that no diff can settle, with what a reviewer could ask for."""

from refute.claims.changed_tests import test_lines
from refute.claims.claim import Claim, Kind
from refute.claims.diff import Diff
from refute.claims.results import Ruling, unverifiable

ADVICE: dict[str, str] = {
    Kind.TESTS_PASS: "the tests were not run; `--run-tests` runs them",
    Kind.PERFORMANCE: "a diff cannot show speed or memory; ask for the measurement",
    Kind.EDGE_CASES: "a diff cannot show that every case is handled; ask which were tried",
    Kind.THREAD_SAFETY: "a diff cannot show the absence of races; read the locking",
    Kind.SECURITY: "a diff cannot show that an attack fails; ask for a test of it",
    Kind.BRAVADO: "nothing in a repository could show this",
}


def for_the_reviewer(claim: Claim, diff: Diff) -> Ruling:
    return unverifiable(ADVICE[claim.kind])


def issue(claim: Claim, diff: Diff) -> Ruling:
    note = "" if test_lines(diff) else ", and the diff adds no test for it"
    return unverifiable(f"the issue cannot be read offline{note}")
