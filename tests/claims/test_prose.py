"""What must hold of any text at all."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refute.claims.prose.extract import MAX_DESCRIPTION, extract
from refute.finding import RefuteError
from refute.syntax.text import LINE_BREAK

PIECES = [
    *("Added ", "renamed ", "Removed", " tests ", "for ", " to ", " and ", "no breaking changes"),
    *("`a`", "`", "b_c ", "x.py", "--f ", "1.2 ", "3 ", "→", " is now ", "from ", "new ", "docs"),
    *("\n", "\r\n", "\n\n", "- ", "- [x] ", "- [rename] ", "## ", "| ", "|---|", "(", ")", ": "),
    *(". ", ", ", "**", '"', "<!--", "\t", "\0", "é", "😀", "\u2028", "\\", "bump ", "fix: "),
]


def stated(text):
    return [claim for claim in extract(text) if not claim.is_implied]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_every_claim_has_a_place_in_its_text(text):
    lines = LINE_BREAK.split(text)
    for claim in extract(text):
        span = claim.span
        assert (span.line, span.column) < (span.end_line, span.end_column)
        assert span.end_column <= len(lines[span.end_line - 1]) + 2


def test_a_wrapped_claim_spans_its_lines():
    (claim,) = stated(
        "Title\n\n😀 The parser was hard to follow, so it has been rewritten. Renamed\n`a_b` to "
        "`c_d`."
    )
    assert (claim.span.line, claim.span.column, claim.span.end_line, claim.span.end_column) == (
        3,
        60,
        4,
        15,
    )


def test_a_huge_description_is_refused():
    with pytest.raises(RefuteError, match="longer than the limit"):
        extract("a" * (MAX_DESCRIPTION + 1))


def test_deep_in_an_essay_only_listed_changes_can_be_accused():
    essay = "Title\n\n" + "Some words.\n\n" * 70 + "- Added `a_b`\n\n## Changes\n- Add `c_d`\n"
    assert [bool(claim.context_doubt) for claim in stated(essay)] == [True, False]
