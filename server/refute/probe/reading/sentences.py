"""Cuts a docstring into sentences, each with the section that it stands in.

Parsers for one style drop the text that they cannot place, and here a dropped sentence may be the
precondition that prevents a false alarm. So this reads Google, NumPy and Sphinx styles at once,
and keeps as prose whatever fits none.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto


class Section(Enum):
    PROSE = auto()
    PARAMETER = auto()
    REQUIRES = auto()
    RETURNS = auto()
    RAISES = auto()
    EXAMPLES = auto()


@dataclass(frozen=True)
class Sentence:
    text: str
    section: Section = Section.PROSE
    about: tuple[str, ...] = ()
    """The parameters or exceptions that its entry names."""

    @property
    def quoted(self) -> str:
        return f"{', '.join(self.about)}: {self.text}" if self.about else self.text


TITLES = {
    title: section
    for section, titles in {
        Section.PARAMETER: "args|arguments|parameters|params|keyword args|keyword arguments|"
        "other parameters|attributes|fields|inputs|input|param|parameter|arg|argument|key|keyword|"
        "type|ivar|var",
        Section.REQUIRES: "precondition|preconditions|pre|requires|requirements|constraints|"
        "assumes|assumptions",
        Section.RETURNS: "returns|return|yields|yield|rtype|output|postcondition|postconditions|"
        "post|ensures",
        Section.RAISES: "raises|raise|throws|exceptions|exception|except",
        Section.EXAMPLES: "example|examples|usage|see also|references",
        Section.PROSE: "note|notes|warning|warnings",
    }.items()
    for title in titles.split("|")
}
HEADING = re.compile(r"\**([A-Za-z ]+?):?\**(?::\s*(.*))?")
FIELD = re.compile(r"[:@](\w+)((?: [^:]+)?):\s*(.*)")
NAMES = r"\*{0,2}[\w.]+(?:(?:,| or| and) \*{0,2}[\w.]+)*"
ENTRY = re.compile(rf"(?:[-*] )?[`*]*({NAMES})[`*]*\s*(?:\((.*?)\))?\s*(?::|--?\s|$)\s*(.*)")
ROLE = re.compile(r":(?:\w+:)+(?=`)")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\.\.)(?<=[^.\s])[.!?]\s+")
PLAIN_TYPE = re.compile(r"(?:[\w.\[\]|]+(?:,? (?:of|or|\|) |, )?)*")


def sentences(docstring: str, parameters: tuple[str, ...] = ()) -> list[Sentence]:
    """All but the examples. `parameters` lets `name: text` be an entry without any heading."""
    return [
        Sentence(text.strip().rstrip("."), block.section, block.about)
        for block in _blocks(ROLE.sub("", docstring).expandtabs().split("\n"), parameters)
        if block.section is not Section.EXAMPLES
        for text in SENTENCE_END.split(" ".join(block.text.split()))
        if text.strip(". ")
    ]


def _blocks(lines: list[str], parameters: tuple[str, ...]) -> Iterator[Sentence]:
    """Paragraphs and entries."""
    section, floor, entry_indent = Section.PROSE, 0, None
    block = Sentence("")
    in_example = is_fenced = False
    code_floor = 0
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        in_example = text.startswith(">>>") or (in_example and bool(text))
        code_floor = code_floor if indent >= code_floor or not text else 0
        is_fenced ^= text.startswith("```")
        is_code = in_example or is_fenced or code_floor or text.startswith("```")
        if not is_code and (text.endswith("::") or text.startswith(".. code")):
            code_floor = 0 if re.match(r"\.\. (?!code)", text) else indent + 1
        if is_code or _is_underline(text):
            continue
        started: Sentence | None = None
        heading, field = HEADING.fullmatch(text), FIELD.fullmatch(text)
        titled = heading and (":" in text or _is_underline(below.strip()))
        if not text:
            started = Sentence("", block.section, block.about)
        elif field and field[1] in TITLES:
            section, floor, entry_indent = TITLES[field[1]], indent + 1, indent
            names = re.findall(r"\w+", field[2])
            about = names if section is Section.RAISES else names[-1:]
            described = _informative(field[3]) if field[1] in ("type", "rtype") else field[3]
            started = Sentence(described, section, tuple(about))
        elif heading and titled and heading[1].lower() in TITLES and heading[1] not in parameters:
            section, entry_indent = TITLES[heading[1].lower()], None
            is_flush = not heading[2] and len(below) - len(below.lstrip()) <= indent
            floor = indent + (not is_flush)
            started = _entry(heading[2] or "", section, below) or Sentence(
                heading[2] or "", section
            )
        else:
            if indent < floor:
                section, floor, entry_indent = Section.PROSE, 0, None
                started = Sentence(text)
            if section is Section.PROSE:
                entry = _entry(text, Section.PARAMETER, "") if re.search(":| --? ", text) else None
                if entry and set(entry.about) <= set(parameters):
                    started = entry
                elif text.startswith(("- ", "* ")) or (block.about and not indent):
                    started = Sentence(text.lstrip("-* "))
            elif entry_indent is None or indent <= entry_indent:
                entry_indent = indent
                started = _entry(text, section, below)
                if not started and (block.about or text.startswith(("- ", "* "))):
                    started = Sentence(text.lstrip("-* "), section)
        if started:
            yield block
        block = started or Sentence(f"{block.text} {text}", block.section, block.about)
    yield block


def _entry(text: str, section: Section, below: str) -> Sentence | None:
    if section is Section.RETURNS:
        # `int: the count`, or NumPy's `int` or `count : int` on a line of its own.
        typed = re.fullmatch(r"[\w.]+(?:\[.*\])?(?: (?:\||or|of) \S+)*(?: : .*|: (.*))?", text)
        is_type = typed and (":" in text or below.startswith(" "))
        return Sentence(typed[1] or "", section) if typed and is_type else None
    entry = ENTRY.fullmatch(text)
    if not entry or section not in (Section.PARAMETER, Section.RAISES):
        return None
    about = tuple(
        name.rpartition(".")[2] for name in re.findall(r"\b(?!or\b|and\b)[\w.]+", entry[1])
    )
    if " : " in text[: entry.start(3)]:
        return Sentence(_informative(entry[3]), section, about)
    return Sentence(f"{_informative(entry[2] or '')} {entry[3]}", section, about)


def _informative(type_text: str) -> str:
    """A documented type as a sentence, if it says more than a hint could."""
    return "" if PLAIN_TYPE.fullmatch(type_text) else f"{type_text}. "


def _is_underline(text: str) -> bool:
    return len(text) > 2 and set(text) <= set("-=~")
