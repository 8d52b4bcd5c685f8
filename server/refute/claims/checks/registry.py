"""Maps each kind of claim to its check. A check returns None if the words are no claim."""

from collections.abc import Callable

from refute.claims.checks import (
    additions,
    behaviour,
    callers,
    compatibility,
    counts,
    dependencies,
    docs,
    edits,
    files,
    removals,
    renames,
    scope,
    summary,
    tests,
    undecidable,
    version,
)
from refute.claims.claim import Claim, Kind
from refute.claims.diff import Diff
from refute.claims.results import Ruling

Check = Callable[[Claim, Diff], Ruling | None]


CHECKS: dict[str, Check] = {
    Kind.RENAME: renames.renamed,
    Kind.CALL_SITES: callers.call_sites,
    Kind.TESTS_EXIST: tests.tests_exist,
    Kind.NO_BREAKING: compatibility.nothing_breaks,
    Kind.DOCS_UPDATED: docs.docs_updated,
    Kind.REMOVED_CODE: removals.removed,
    Kind.REFACTOR: behaviour.same_behaviour,
    Kind.NEW_SYMBOL: additions.added,
    Kind.SYMBOL_CHANGED: edits.changed,
    Kind.MOVED: removals.moved,
    Kind.REPLACED: edits.replaced,
    Kind.VALUE: edits.new_value,
    Kind.FILE_TOUCHED: files.touched,
    Kind.DEPENDENCY: dependencies.dependency,
    Kind.VERSION: version.own_version,
    Kind.COUNT: counts.counted,
    Kind.SCOPE: scope.within_scope,
    Kind.SUMMARY: summary.is_about_the_diff,
    Kind.ISSUE_REF: undecidable.issue,
    **dict.fromkeys(undecidable.ADVICE, undecidable.for_the_reviewer),
}
