"""Splits a description into the passages that its author states, each with what introduces it.

Code, quotes, comments and unticked boxes state nothing, so they yield no passage.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from refute.claims.prose.phrase import Phrase, read_inline
from refute.syntax.text import LINE_BREAK

HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(pre|blockquote)\b.*?(?:</\1>|\Z)", re.DOTALL)
FANCY_BULLET = re.compile(r"(?m)^([ \t]*)[•◦▪‣·\u2013](?=[ \t\xa0])")
BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+")
BOX = re.compile(r"\[([ xX]?)\]\s*|([☐❌⬜⏳🚧])")
TRAILER = re.compile(r"(?i)[a-z]+(?:-[a-z]+)*-(?:by|id|to):|https?://\S+$")
LINE_OPENER = re.compile(r"[-*+] |\d+[.)] |[✅✓✔☑☐❌⬜⏳🚧]|\*\*[^*]+(?::\*\*|\*\*:)")
UNFINISHED = re.compile(
    r"(?i)(?:[,(]|\b(?:not|never|to|the|an?|and|or|of|in|on|for|with|from|by|as|that|is|are|was|"
    r"were|be|been|has|have|will|now|via|into|when|if))$"
)
# git wraps messages near 72 columns, so a much shorter line was ended on purpose.
SHORT_LINE = 50
MAX_LABEL_WORDS = 5


@dataclass(frozen=True)
class Passage:
    phrase: Phrase
    headings: tuple[Phrase, ...] = ()
    lead_ins: tuple[Phrase, ...] = ()
    """The labels, sentences and outer items that introduce it, outermost first."""
    item: bool = False
    """An item of a list, or a row of a table."""
    title: bool = False
    title_above: Phrase | None = None
    row: bool = False

    @property
    def introductions(self) -> tuple[Phrase, ...]:
        return *self.headings, *self.lead_ins


def passages(description: str) -> list[Passage]:
    return _Reader(description).passages


class _Reader:
    def __init__(self, description: str) -> None:
        # Every replacement keeps the length, so offsets hold for the original.
        text = HIDDEN.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), description)
        text = FANCY_BULLET.sub(r"\1-", text).replace("\xa0", " ").replace("\ufeff", " ")
        self.lines = LINE_BREAK.split(text)
        self.starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]
        self.passages: list[Passage] = []
        self.headings: dict[str, Phrase] = {}
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
        self._blocks(SyntaxTreeNode(parser.parse(text)).children, (), item=False)

    def _blocks(self, nodes: list[SyntaxTreeNode], outer: tuple[Phrase, ...], item: bool) -> None:
        lead_in: tuple[Phrase, ...] = ()
        for index, node in enumerate(nodes):
            if node.type == "heading":
                self._heading(node)
                lead_in = ()
            elif node.type == "paragraph":
                first_of_item = item and index == 0
                raw = node.children[0].content
                if first_of_item and (box := BOX.match(raw)) and box[1] not in ("x", "X"):
                    return
                label = lead_in if lead_in and _is_label(lead_in[-1]) else ()
                lead_in = self._paragraph(node, outer + label, first_of_item)
            elif node.type in ("bullet_list", "ordered_list"):
                for entry in node.children:
                    self._blocks(entry.children, outer + lead_in, item=True)
                lead_in = lead_in if item else ()
            elif node.type == "table":
                self._table(node, outer + lead_in)
            else:
                lead_in = ()

    def _heading(self, node: SyntaxTreeNode) -> None:
        self.headings = {tag: text for tag, text in self.headings.items() if tag < node.tag}
        phrase = _joined(list(self._located_lines(node)))
        self._add(phrase, (), item=False)
        self.headings[node.tag] = phrase

    def _paragraph(
        self, node: SyntaxTreeNode, outer: tuple[Phrase, ...], item: bool
    ) -> tuple[Phrase, ...]:
        """Adds its passages, and returns what it offers as a lead-in to the next block."""
        label: tuple[Phrase, ...] = ()
        phrase = Phrase()
        for run in _runs(self._located_lines(node)):
            text, start = run[0]
            bullet = BULLET.match(text)
            skip = bullet.end() if bullet else 0
            if box := BOX.match(text, skip):
                if box[1] not in ("x", "X"):
                    continue
                skip = box.end()
            if TRAILER.match(text):
                continue
            phrase = _joined([(text[skip:], start + skip), *run[1:]])
            self._add(phrase, outer + label, item or bool(bullet))
            if phrase.mask.endswith(":"):
                label = (phrase,)
        introduces = item or phrase.mask.endswith(":") or _is_label(phrase)
        return (phrase,) if introduces else ()

    def _table(self, node: SyntaxTreeNode, outer: tuple[Phrase, ...]) -> None:
        """A row reads as `first cell: the others`, under the header row."""
        first, last = node.map or (0, 0)
        rows = []
        for number in (first, *range(first + 2, last)):
            line = self.lines[number].rstrip("| \t")
            cells = line.lstrip("| \t")
            start = self.starts[number] + len(line) - len(cells)
            rows.append(_joined([(cells.replace("|", ":", 1).replace("|", ";"), start)]))
        for row in rows[1:]:
            self._add(row, (*outer, rows[0]), item=True, row=True)

    def _add(
        self, phrase: Phrase, lead_ins: tuple[Phrase, ...], item: bool, row: bool = False
    ) -> None:
        if phrase:
            headings, title = tuple(self.headings.values()), not self.passages and not item
            above = next((first.phrase for first in self.passages[:1] if first.title), None)
            self.passages.append(Passage(phrase, headings, lead_ins, item, title, above, row))

    def _located_lines(self, node: SyntaxTreeNode) -> Iterator[tuple[str, int]]:
        first = node.map[0] if node.map else 0
        for number, content in enumerate(node.children[0].content.split("\n"), first):
            text = content.strip()
            yield text, self.starts[number] + max(self.lines[number].rfind(text), 0)


def _is_label(phrase: Phrase) -> bool:
    return len(phrase.mask.split()) <= MAX_LABEL_WORDS and not phrase.mask.endswith((".", "!"))


def _runs(lines: Iterator[tuple[str, int]]) -> Iterator[list[tuple[str, int]]]:
    """Groups a paragraph's lines: a wrapped line continues the one before, others stand alone."""
    run: list[tuple[str, int]] = []
    for text, start in lines:
        before = run[-1][0] if run else ""
        capital = bool(re.match(r"[A-Z][a-z]+\b", text))
        opens = capital and (len(before) < SHORT_LINE or bool(re.match(r"\w+ed\b", text)))
        if run and (
            before.rstrip("*").endswith(":")
            or LINE_OPENER.match(text)
            or TRAILER.match(text)
            or (opens and not UNFINISHED.search(before[-20:]))
        ):
            yield run
            run = []
        run.append((text, start))
    if run:
        yield run


def _joined(lines: list[tuple[str, int]]) -> Phrase:
    offsets = [start + index for text, start in lines for index in range(len(text) + 1)]
    return read_inline(" ".join(text for text, _ in lines), offsets)
