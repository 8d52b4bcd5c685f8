"""Moves annotations along with an edit of their document."""

from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from refute.edits.text import Editable
from refute.finding import Span
from refute.lsp.annotations import Annotation

MOST_LINES_COMPARED = 400


def moved_with_edit(
    annotations: Iterable[Annotation], old: Editable, new: Editable
) -> list[Annotation]:
    """The annotations whose text is still there, in its new place."""
    annotations = list(annotations)
    if not annotations or old.text == new.text:
        return annotations
    move = _mover(old, new)
    moved = ((annotation, move(annotation.span)) for annotation in annotations)
    return [
        annotation if span == annotation.span else annotation.at(span)
        for annotation, span in moved
        if span and new.text.startswith(annotation.must_precede, new.offsets(span)[1])
    ]


def _mover(old: Editable, new: Editable) -> Callable[[Span], Span | None]:
    blocks = _blocks(old.lines, new.lines)

    def move(span: Span) -> Span | None:
        for equal, first, end, new_first, new_end in blocks:
            if first < span.line <= end:
                if equal:
                    moved = span.moved(new_first - first)
                else:
                    was = old.offset(first + 1), old.offset(end + 1)
                    now = new.offset(new_first + 1), new.offset(new_end + 1)
                    moved = within(span, was, now)
                return moved if new.written(moved) == old.written(span) else None
        return None

    def within(span: Span, was: tuple[int, int], now: tuple[int, int]) -> Span:
        start, end = old.offsets(span)
        unchanged = _common(old.text[slice(*was)], new.text[slice(*now)])
        shift = now[0] - was[0] if end <= was[0] + unchanged else now[1] - was[1]
        return new.between(max(start + shift, 0), max(end + shift, 0))

    return move


def _blocks(old: list[str], new: list[str]) -> list[tuple[bool, int, int, int, int]]:
    """Runs of old lines and their successors: whether they are equal, and their indices."""
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    blocks = [(True, 0, head, 0, head), (True, old_end, len(old), new_end, len(new))]
    if max(old_end, new_end) - head > MOST_LINES_COMPARED:
        return [*blocks, (False, head, old_end, head, new_end)]
    for tag, a, b, c, d in SequenceMatcher(
        None, old[head:old_end], new[head:new_end]
    ).get_opcodes():
        blocks.append((tag == "equal", head + a, head + b, head + c, head + d))
    return blocks


def _common(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
