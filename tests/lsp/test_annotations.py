"""How an annotation follows an edit."""

from hypothesis import given
from hypothesis import strategies as st

from refute.edits.text import Editable
from refute.lsp.annotations import Annotation
from refute.lsp.edit_tracking import moved_with_edit

lines = st.text("ab (é😀", max_size=6)
texts = st.lists(lines, max_size=4).map("\n".join)


def marked(text):
    source, start = Editable(text), text.index("NAME")
    return source, Annotation(source.between(start, start + 4), "ATTR", "", None)


@given(texts, texts, texts)
def test_a_annotation_follows_its_text_through_an_edit_on_either_side(before, after, typed):
    old, annotation = marked(f"{before}NAME{after}")
    for edited in (f"{before}\n{typed}\nNAME{after}", f"{before}NAME{after}{typed}"):
        new, expected = marked(edited)
        assert moved_with_edit([annotation], old, new) == [expected]


@given(texts, texts, texts, texts)
def test_a_annotation_never_lands_on_other_text(before, after, new_before, new_after):
    old, annotation = marked(f"{before}NAME{after}")
    assert moved_with_edit([annotation], old, Editable(f"{new_before}NAM{new_after}")) == []
