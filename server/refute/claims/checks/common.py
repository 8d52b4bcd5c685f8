"""Looks up the names of a claim in a diff, for several checks."""

import re

from refute.claims import paths
from refute.claims.claim import Claim, Name, Sort
from refute.claims.code.outline import Definition, Role
from refute.claims.diff import Diff, Lines, folded
from refute.claims.diff_side import Side
from refute.claims.prose.lexicon import WORD
from refute.claims.results import MAX_EVIDENCE, Evidence, unverifiable

NAMES_NOTHING = unverifiable("it names nothing that can be looked up in the code")


def plural(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def still_used(name: Name, lines: list[Evidence]) -> str:
    """The search stops once it has more lines than can be shown."""
    extent = plural(len(set(lines)), "line") if len(lines) <= MAX_EVIDENCE else "many lines"
    return f"{name} is still used on {extent}"


def constant(text: str) -> float | None:
    """The value of a number or a boolean, as any language or a sentence writes it."""
    try:
        return float({"true": "1", "false": "0"}.get(text.lower(), text.replace(",", "")))
    except ValueError:
        return None


def key(name: Name) -> str:
    """The part of a name that code must spell."""
    return name.last.lstrip("-") if name.is_flag else name.last


def meant(definitions: list[Definition], name: Name, place: Name | None = None) -> list[Definition]:
    """Those that agree with the owner and the place that the sentence gives."""

    def is_in(found: Definition, where: str) -> bool:
        module = where.replace(".", "/")
        in_file = paths.matching(where, [found.path]) or paths.matching(module, [found.path])
        return folded(found.owner) == folded(where.rpartition(".")[2]) or bool(in_file)

    for where in filter(None, (name.owner, place.text if place and not place.plain else "")):
        definitions = [found for found in definitions if is_in(found, where)]
    return definitions


def defined(side: Side, name: Name, place: Name | None = None) -> list[Definition]:
    if not name.is_identifier:
        return []
    files = side.containing(name.last)
    if name.owner:
        owners = {*side.containing(name.owner), *paths.matching(name.owner, files)}
        files = [path for path in files if path in owners]
    return meant(side.definitions(name.last, files), name, place)


def is_symbol(name: Name, diff: Diff) -> bool:
    """Whether a word is code: by its shape, or because it names a function or a class."""
    if name.is_certain:
        return True
    if name.sort is Sort.OTHER:
        return False
    return any(
        not found.owner and found.role is not Role.VALUE for found in defined(diff.old, name)
    )


def spelled(lines: Lines, name: Name) -> list[Evidence]:
    """The lines of code that have the name, as it is or as code derives it."""
    exact = lines.code(lines.having(name.last))
    if exact or not (name.is_flag or name.sort is Sort.MEMBER):
        return exact
    wanted = folded(name.last)
    similar = lines.resembling(key(name))
    return lines.code(e for e in similar if wanted in map(folded, re.findall(r"[\w-]+", e.text)))


def may_be_derived(name: Name, lines: Lines) -> bool:
    """Whether code may build the name from parts: `--no-cache`, `APP_PORT`, `get_{field}`."""
    words = WORD.findall(name.last)
    is_setting = name.is_flag or name.sort is Sort.MEMBER or name.last.isupper()
    endings = ["".join(words[start:]) for start in range(1, min(len(words), 3))]
    if is_setting and any(len(end) > 3 and lines.code(lines.resembling(end)) for end in endings):
        return True
    stem = re.escape(words[0]) if len(words) > 1 else ""
    return bool(
        stem and lines.where(re.compile(rf"""(?i)["'`]{stem}_?(?:\$?\{{|%s|["'] ?\+)""").search)
    )


def says(claim: Claim, words: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{words})\b", claim.text))
