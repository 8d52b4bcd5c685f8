"""The exceptions that are a function's way of saying no, and so are no crash."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass

from refute.probe.reading.sentences import Section, sentences
from refute.probe.shapes import TEXTS, Parameter
from refute.probe.targets import Target

EXCEPTION = r"\b(?:[A-Z]\w*(?:Error|Exception|Exit)|Exception|StopIteration|InvalidOperation)\b"
ANY_EXCEPTION = re.compile(
    r"\b(?:(?:raise|throw)(?:s|ing)? (?:an? )?(?:\w+ )?(?:error|exception)s?"
    r"|(?:raises|throws|fails|errors|crashes|breaks|blows up)(?: out)?"
    r" (?:if|when|on|for|otherwise|unless)"
    r"|(?:error|exception)s? (?:is|are|will be|may be) (?:raised|thrown|propagated)"
    r"|(?:errors|exceptions) propagate|propagates|is an error)\b",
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
# A call that hands the text, as it is, to a library's parser.
PARSER_CALL = (
    r"(?:\w+\.)*(?:int|float|Decimal|Fraction|UUID|literal_eval|loads|from\w+|strptime|ip_\w+"
    r"|\w*decode|shlex\.split)\({0}[,)]|{0}\.decode\("
)
# It says that bad text gets an answer, so an exception is not one.
COPES = re.compile(
    r"\b(?:invalid|malformed|valid|or none|or \S+ (?:if|when|for)|default\w*|otherwise)\b|_valid"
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


def refusals(target: Target, parameters: Sequence[Parameter]) -> Refusals:
    docstrings = [ast.get_docstring(node) or "" for node in (target.node, target.owner) if node]
    named = {name for docstring in docstrings for name in documented(docstring)}
    texts = [parameter.name for parameter in parameters if parameter.shape.holds_any(TEXTS)]
    return Refusals(frozenset(named), bool(texts) and _parses(target, texts))


def _parses(target: Target, texts: list[str]) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", target.node.name).lower()
    prose = (each.text for each in sentences(target.docstring) if each.section != Section.RAISES)
    said = " ".join([words, *prose]).lower()
    if READS_TEXT.search(said) or CONVERTING_NAME.search(words):
        return True
    calls = (ast.unparse(node) for node in target.reach if isinstance(node, ast.Call))
    hands_on = any(re.match(PARSER_CALL.format(text), call) for call in calls for text in texts)
    is_implied = hands_on or FORMATS.search(" ".join([said, *texts]))
    return bool(is_implied) and not COPES.search(said)


def documented(docstring: str) -> set[str]:
    # "Never raises KeyError" documents nothing.
    denial = r"(?i:\b(?:never|not|n't|without|instead of|rather than) rais\w+)[^.;]*"
    text = re.sub(denial, "", docstring)
    named = set(re.findall(EXCEPTION, text))
    listed = [s for s in sentences(docstring) if s.section is Section.RAISES]
    named.update(name for sentence in listed for name in sentence.about)
    named.update(["ValueError"] * bool(re.search(r"\b(?:[Rr]efus|[Rr]eject)(?:es|s|ing)\b", text)))
    is_vague = ANY_EXCEPTION.search(" ".join(text.split())) or listed
    return named or ({"Exception"} if is_vague else set())
