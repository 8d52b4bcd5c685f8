"""Reads "Return the median of the values" as a promise to agree with the standard library."""

import ast
import re
from collections.abc import Sequence

from refute.probe.catalogue import SameAs
from refute.probe.reading.sentences import Section, sentences
from refute.probe.shapes import NUMBERS, SEQUENCES, Parameter, Signature
from refute.probe.standard_library import STANDARD
from refute.probe.targets import Target
from refute.syntax.nodes import last_name

GIVES = (
    r"(?:(?:return|compute|calculate|calc|get|find|give|determine)s? (?:and returns? )?)?(?:the )?"
)
ASKS = r"(?:(?:return|check|tell|say|determine|test)s? )?(?:true )?(?:if|whether) "
FILLERS = frozenset(
    {"a", "an", "the", "of", "in", "for", "from", "and", "all", "some", "two", "given", "input"}
    | {"list", "sequence", "collection", "array", "series", "numeric", "non-empty", "non-negative"}
    | {"value", "number", "integer", "int", "float", "item", "element", "sample", "data", "dataset"}
)
# Words that make it another thing than the standard one.
QUALIFIES = re.compile(
    r"\b(?:low(?:er)?|high(?:er)?|upper|left|right|smaller|larger|first|last|ties?|weight\w*|trim\w*"
    r"|moving|rolling|running|ignor\w+|skip\w*|exclud\w+|drop\w*|only|except|distinct|unique|floor\w*"
    r"|truncat\w+|approxim\w+|estimat\w+|cap\w*|clamp\w*|percent\w*|mod|modulo|absolute|julian"
    r"|nearest|outliers?|0-\w+|zero-\w+|integer division|rounded (?:down|up))\b"
)


def standard_promise(target: Target, signature: Signature) -> SameAs | None:
    said = [each for each in sentences(target.docstring) if each.section is not Section.RAISES]
    name = target.node.name
    opening = said[0].text if said else name.replace("_", " ")
    source = f'the docstring says "{opening}"' if said else f"its name is `{name}`"
    first, *rest = re.split(
        r"[,;(]| or (?=\S+ (?:if|for|when))", opening.lower().replace("`", ""), maxsplit=1
    )
    others = " ".join([*rest, *(each.text.lower() for each in said[1:]), name.replace("_", " ")])
    if QUALIFIES.search(others):
        return None
    required = [each for each in signature.arguments if not each.optional]
    for key, standard in STANDARD.items():
        told = re.fullmatch(rf"{GIVES}(?:{standard.words})\b(.*)", first.strip())
        told = told or re.fullmatch(rf"{ASKS}(.*) (?:{standard.words})", first.strip())
        if told and _is_plain(told[1], required):
            if "sample" in others or "population" in others:
                key = standard.variants.get("sample" if "sample" in others else "population", key)
            if promise := same_as(key, source, target, signature):
                return promise
    return None


def same_as(key: str, source: str, target: Target, signature: Signature) -> SameAs | None:
    """None if the function's parameters are not those of the standard one."""
    standard = STANDARD[key]
    required = [each for each in signature.arguments if not each.optional]
    if standard.integers:
        fits = len(required) == standard.integers and all(
            p.shape.kinds == {"int"} for p in required
        )
    else:
        rows = [p for p in required if p.shape.is_one_of(SEQUENCES)]
        fits = len(required) == len(rows) == 1 and rows[0].shape.element.is_one_of(NUMBERS)
    if not fits or (target.takes_instance and _reads_its_object(target)):
        return None
    calls = {last_name(node) for node in target.reach if isinstance(node, ast.Call)}
    return SameAs(
        source,
        key,
        tuple(each.name for each in required),
        rounds=not calls.isdisjoint({"round", "quantize"}),
        is_whole=signature.returns.kinds == {"int"},
    )


def _reads_its_object(target: Target) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "self" for node in target.reach)


def _is_plain(words: str, parameters: Sequence[Parameter]) -> bool:
    """Whether the words only name the arguments, as "of a list of prices" does for `prices`."""
    named = {part for each in parameters for part in (each.name, *each.name.split("_"))}
    stems = {re.sub(r"(?:ies|y|s)$", "", word.lower()) for word in (*FILLERS, *named)}
    return all(re.sub(r"(?:ies|y|s)$", "", word) in stems for word in words.split())
