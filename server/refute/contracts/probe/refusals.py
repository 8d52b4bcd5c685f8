"""The exceptions that are a function's way of saying no, and so are no crash."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from refute.contracts.probe.docstrings import Section, sentences
from refute.contracts.probe.shapes import TEXTS, Parameter

EXCEPTION = r"\b(?:[A-Z]\w*(?:Error|Exception|Exit)|Exception|StopIteration|InvalidOperation)\b"
ANY_EXCEPTION = re.compile(
    r"\b(?:(?:raise|throw)(?:s|ing)? (?:an? )?(?:\w+ )?(?:error|exception)s?"
    r"|(?:raises|throws|fails|errors)(?: out)? (?:if|when|on|for|otherwise|unless)"
    r"|(?:error|exception)s? (?:is|are|will be|may be) (?:raised|thrown|propagated)"
    r"|(?:errors|exceptions) propagate|is an error)\b",
    re.IGNORECASE,
)
READS_TEXT = re.compile(
    r"(?<![a-z])(?:pars(?:e[sdr]?|ing)|decod(?:e[sdr]?|ing)|conver(?:ts?|ted|ting|sion)|loads?"
    r"|(?:de|un)(?:seriali[sz]|marshal|pack|escap|quot|hexlif)\w*|interprets?|coerces?|casts?"
    r"|turn(?:s|ed)?(?= .*\binto\b)|reads?)"
    r"(?![a-z])"
)
# To take text in one of these formats is to parse it.
FORMATS = re.compile(
    r"(?<![a-z])(?:iso|rfc|ipv?[46]?|cidr|regex\w*|regular expression|pattern|template"
    r"|format string|json|xml|toml|base ?\d+|hex\w*|uuid|utf-?8|timestamp|date_?str\w*)(?![a-z])"
)
CONVERTING_NAME = re.compile(r"(?:^|_)(?:to|from|as|read)_|[a-z]2[a-z]|^from[a-z]")
# What the standard library's parsers raise for bad text. `error` is that of struct, zlib and re.
BAD_TEXT = frozenset({"ValueError", "InvalidOperation", "SyntaxError", "ParseError", "error"})


@dataclass(frozen=True)
class Refusals:
    documented: frozenset[str]
    """`Exception` stands for a docstring that speaks of raising, and names no class."""
    parses_text: bool = False

    def cover(self, types: Sequence[str]) -> bool:
        """`types` holds the names of an exception's class and its bases."""
        is_bad_text = self.parses_text and not BAD_TEXT.isdisjoint(types)
        return is_bad_text or not self.documented.isdisjoint(types)


def refusals(
    name: str, docstring: str, parameters: Sequence[Parameter], others: Iterable[str] = ()
) -> Refusals:
    """`others` holds further docstrings that speak for the function, such as its class's."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    summary = " ".join(s.text for s in sentences(docstring) if s.section is not Section.RAISES)
    parses = READS_TEXT.search(f"{words} {summary.lower()}") or CONVERTING_NAME.search(words)
    texts = [parameter.name for parameter in parameters if parameter.shape.holds_any(TEXTS)]
    parses = parses or FORMATS.search(" ".join([words, *texts, summary.lower()]))
    named = {each for text in (docstring, *others) for each in documented(text)}
    return Refusals(frozenset(named), bool(texts and parses))


def documented(docstring: str) -> set[str]:
    # "Never raises KeyError" documents nothing.
    denial = r"(?i:\b(?:never|not|n't|without|instead of|rather than) rais\w+)[^.;]*"
    text = re.sub(denial, "", docstring)
    named = set(re.findall(EXCEPTION, text))
    listed = [s for s in sentences(docstring) if s.section is Section.RAISES]
    named.update(name for sentence in listed for name in sentence.about)
    is_vague = ANY_EXCEPTION.search(" ".join(text.split())) or listed
    return named or ({"Exception"} if is_vague else set())
