"""The change is said to keep to docs, to tests, to CI, or to one path."""

import re
from collections.abc import Callable

from refute.claims import paths
from refute.claims.checks.behaviour import differences, is_same_code, operators, pieces
from refute.claims.claim import Claim
from refute.claims.code.outline import Lexeme
from refute.claims.diff import Diff, whole_files
from refute.claims.results import Evidence, Ruling, contradicted, corroborated, unverifiable
from refute.project.git import Change

WITHIN: dict[str, Callable[[str], object]] = {
    "docs": paths.is_docs,
    "tests": paths.is_test,
    "ci": paths.CI.search,
}
QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')
TEST_SUPPORT = re.compile(r"(?i)(?<!la)test|mock|fake|fixture|harness")
LABELS = {"docs": "docs and comments", "tests": "tests", "ci": "CI files"}


def within_scope(claim: Claim, diff: Diff) -> Ruling | None:
    if claim.topic == "path" and claim.target:
        inside = paths.matching(claim.target.text, diff.by_path)
        outside = [change for change in diff.changes if change.path not in inside]
        if not outside:
            return corroborated(f"only {claim.target} has changed", whole_files(diff.changes))
        rule = (
            contradicted if any(change in diff.production for change in outside) else unverifiable
        )
        return rule(f"more than {claim.target} has changed", whole_files(outside))
    is_within = WITHIN.get(claim.topic, lambda _: False)
    outside = [change for change in diff.changes if not is_within(change.path)]
    code = [c for c in outside if c in diff.production and not is_same_code(c, diff)]
    if logic := [line for change in code for line in _logic(change, diff)]:
        # A commit's type names its main concern, and few take it to promise more.
        hides = claim.emphatic and any(_alters_a_function(claim, change, diff) for change in code)
        may_serve_tests = all(TEST_SUPPORT.search(line.path) for line in logic)
        rule = unverifiable if (claim.qualified and not hides) or may_serve_tests else contradicted
        return rule("the diff changes code that ships", logic)
    if claim.topic == "docs":
        outside = [c for c in outside if not paths.is_source(c.path) or not is_same_code(c, diff)]
    elif claim.topic not in WITHIN:
        outside = code
    if outside:
        return unverifiable("these files have changed too", whole_files(outside))
    reason = (
        f"only {LABELS[claim.topic]} have changed"
        if claim.topic in LABELS
        else "no code that ships has changed"
    )
    return corroborated(reason, whole_files(diff.changes))


def _alters_a_function(claim: Claim, change: Change, diff: Diff) -> bool:
    """Whether a one-line `docs:` or `test:` message is silent on a change of logic."""
    if (
        claim.topic == "ci"
        or re.search(r",|\b(?:and|with)\b", claim.text)
        or change.path.endswith("x")
    ):
        return False
    if any(differences(change, diff)):
        return True
    before, after = pieces(diff.old.outline(change.old_path)), pieces(diff.new.outline(change.path))
    return claim.topic == "docs" and any(
        operators(before[place].tokens) != operators(after[place].tokens)
        for place in before.keys() & after.keys()
    )


def _logic(change: Change, diff: Diff) -> list[Evidence]:
    """A changed line of code, unless the file differs in its strings alone or holds tests."""
    before, after = diff.old.outline(change.old_path), diff.new.outline(change.path)
    if before and after:
        old, new = (
            [token.text for token in each.tokens if token.lexeme is not Lexeme.STRING]
            for each in (before, after)
        )
        if old == new:
            return []
    elif change.status == "modified" and _unquoted(change.removed) == _unquoted(change.added):
        return []
    text = diff.new.text(change.path)
    if "#[cfg(test)]" in text or "import.meta.vitest" in text:
        return []
    added = diff.added.code(diff.added.where(within=[change.path]))
    return (added or diff.removed.code(diff.removed.where(within=[change.old_path])))[:1]


def _unquoted(lines: dict[int, str]) -> list[str]:
    return [QUOTED.sub("", text) for text in lines.values()]
