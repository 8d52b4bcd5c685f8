"""Whether the real program may get a library to take a keyword or value that a trial's rejects."""

from __future__ import annotations

import re

from refute.semantic import mentions, surveys
from refute.semantic.answers import Unknown
from refute.semantic.calls.refusals import SUBSTITUTED
from refute.semantic.inference import outside_stores
from refute.semantic.inference.frames import Frame
from refute.semantic.trials import asking
from refute.semantic.trials.recipes import Recipe

LITERAL = r"""(?:"[^"\n]*"|'[^'\n]*')"""
WRITTEN_OUT = rf"\s*(?:\)|(?:\w+=|\d+, )?{LITERAL}\s*[,)]|\w+=\d|\{{\s*{LITERAL}\s*:[^*{{}}]*\}})"
ADDS = r"(?:\.(?:update|append|add|setdefault|extend|insert))?"
# After the name of a table, or of a function that fills or gives one: a key that is computed.
FILLS = rf"(?:\(\))?(?:\[(?!{LITERAL}\]).*\] *=[^=]| *[|+]=|{ADDS}\((?!{WRITTEN_OUT}))"
ONLY_READ = "print|len|list|tuple|set|dict|sorted|enumerate|zip"
# The table is filled under its own name or another, or it is replaced, or handed to other code.
FILLINGS = (
    rf"\bNAME{FILLS}",
    rf"\b(\w+)(?:: .+)? = [\w.]*\bNAME(?:\(\))?\s[\s\S]*\b\1{FILLS}",
    rf"\bNAME as (\w+)\b[\s\S]*\b\2{FILLS}",
    r"(?<!self)\.NAME = ",
    rf"\b(?!(?:{ONLY_READ})\()\w+\((?:[^()]*, *)?(?:[\w.]*\.NAME|[\w.]*\bNAME\(\))[,)]",
)
# The word itself is among the arguments, on whichever line.
BEFORE_WORD = rf"\bNAME(?:\(\))?{ADDS}\((?:[^()]|\([^()]*\))*?"


def excuse(
    at: Frame, recipe: Recipe, place: object, word: str, rejection: asking.Answer, uses: str
) -> Unknown | None:
    """`uses` matches the lines that only pass the word; it is empty where nothing can teach it."""
    if asking.may_differ(at, recipe):
        return asking.MAY_BE_DATA
    if not at.is_sceptical:
        return None
    if any(outside_stores.stores_from_outside(at, name) for name in rejection["through"]):
        return SUBSTITUTED
    if not uses and recipe.is_exact:
        return None
    passing = tuple(rejection["passing"])
    grounds = asking.ask(at, "grounds", recipe, place, word, passing, is_final=True)
    if not grounds or grounds["may_select"]:
        return asking.MAY_BE_DATA
    if not uses:
        return None
    if grounds["reads_input"] or (grounds["is_of_one_object"] and not recipe.is_exact):
        return asking.MAY_BE_DATA
    # A package that is not installed here may be a plug-in that fills the table.
    ways_in = grounds["ways_in"]
    if (ways_in and surveys.lacks_some(at)) or may_be_registered(at, word, uses, ways_in):
        return asking.MAY_BE_REGISTERED
    return None


def may_be_registered(at: Frame, word: str, uses: str, ways_in: list[str]) -> bool:
    """`ways_in` are the names of the library's tables, and of what fills or gives them."""
    filling, whole = "|".join([*FILLINGS, BEFORE_WORD]), rf"\b{re.escape(word)}\b"
    patterns = {name: filling.replace("NAME", re.escape(name)) + whole for name in ways_in}
    return asking.is_taught(at, word, uses) or any(
        mentions.matches(at, name.rpartition(".")[2], each) for name, each in patterns.items()
    )
