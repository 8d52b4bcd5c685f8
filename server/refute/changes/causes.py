"""Picks, among the edits that reach a file, the one that made a finding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from refute.changes.definitions import WORD
from refute.changes.edits import Edit, module_name
from refute.changes.finding_identity import false_name
from refute.finding import Cause, Finding

# How far around a finding a changed name is looked for.
NEARBY_LINES = 40


class Causes:
    """Finds the cause of each new finding in one file."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._by_word = defaultdict[str, list[Edit]](list)
        self._by_lost = defaultdict[str, list[Edit]](list)
        for edit in edits:
            self._by_word[edit.word].append(edit)
            for name in edit.lost:
                self._by_lost[name].append(edit)

    def of(self, finding: Finding, lines: Sequence[str], is_on_new_line: bool) -> Cause | None:
        """A line that was just written is its own cause, unless what it names was taken away."""
        name, at = false_name(finding.token), finding.span.line
        said = " ".join([finding.owner, finding.function, *finding.detail.split("`")[1::2]])
        named = set(WORD.findall(f"{finding.token} {said}"))
        found = [edit for edit in self._by_lost.get(name, ()) if edit.word in named]
        if not (found or is_on_new_line):
            above = reversed(lines[max(at - NEARBY_LINES, 0) : at])
            places = [name, said, *above, *lines[at : at + NEARBY_LINES]]
            found = next(filter(None, map(self._mentioned_in, places)), [])
        return max(found, key=lambda edit: _fit(edit, named)).cause if found else None

    def _mentioned_in(self, text: str) -> list[Edit]:
        return [edit for word in WORD.findall(text) for edit in self._by_word.get(word, ())]


def _fit(edit: Edit, named: set[str]) -> tuple[int, ...]:
    return edit.owner in named, module_name(edit.cause.path) in named, edit.spread
