"""The catalogue checks that a caller names, as in `--property within-bounds=0..1`."""

import re
from dataclasses import dataclass

from refute.finding import RefuteError
from refute.probe import catalogue
from refute.probe.catalogue import CATALOGUE, Bounded, Promise
from refute.probe.conditions import Bound, Range, Term
from refute.probe.executor import Halt
from refute.probe.reading.clauses import Reader
from refute.probe.reading.phrases import NUMBER
from refute.probe.reading.promises import feedable, is_mutable
from refute.probe.reading.raise_promises import raise_promises
from refute.probe.reading.sentences import Section, Sentence
from refute.probe.reading.standard_functions import same_as
from refute.probe.shapes import NUMBERS, SEQUENCES, SIZED, Signature
from refute.probe.standard_library import STANDARD
from refute.probe.targets import Target

END = rf"(?:{NUMBER}|[^\W\d]\w*)".replace(r"(?<![\w.])", "")
VALUES = {
    "sorted": "|ascending|descending",
    "same-length": r"\w*",
    "within-bounds": rf"{END}\.\.{END}?|\.\.{END}",
    "input-unchanged": r"\w*",
    "raises": r"[\w.]+ (?:if|when) .+",
    "inverse-of": r"[\w.]+",
    "same-as": "|".join(re.escape(name) for name in STANDARD if " " not in name),
}


@dataclass(frozen=True)
class Request:
    name: str
    value: str = ""

    @classmethod
    def parse(cls, text: str) -> "Request":
        name, _, value = (part.strip() for part in text.partition("="))
        name = re.sub("[ _]", "-", name.lower())
        if name not in CATALOGUE:
            raise RefuteError(f"no property `{name}`; the catalogue has {', '.join(CATALOGUE)}")
        if not re.fullmatch(VALUES.get(name, ""), value):
            raise RefuteError(f"cannot read the property `{text}`. {name}: {CATALOGUE[name]}")
        return cls(name, value)

    def __str__(self) -> str:
        return f"{self.name}={self.value}" if self.value else self.name

    def promises(self, target: Target, signature: Signature) -> list[Promise]:
        """Raises Halt if the check does not fit the function."""
        found = self._promises(target, signature, f"`{self}` was asked for")
        if not found:
            raise Halt(f"the property `{self}` does not fit its signature")
        return found

    def _promises(self, target: Target, signature: Signature, source: str) -> list[Promise]:
        parameters, returns = signature.arguments, signature.returns
        chosen = [p for p in parameters if self.value in ("", p.name)]
        match self.name:
            case "sorted":
                return [catalogue.Sorted(source, self.value or "ascending")]
            case "no-duplicates":
                return [catalogue.Unique(source)]
            case "same-length":
                sized = [p.name for p in chosen if p.shape.is_one_of(SIZED)]
                return [catalogue.same_length(source, name) for name in sized[:1]]
            case "within-bounds" | "never-negative":
                low, high = map(_bound, (self.value or "0..").split(".."))
                bounds = Range(low, high)
                numeric = {p.name for p in parameters if p.shape.is_one_of(NUMBERS)}
                is_known = all(term.name in numeric for term in bounds.terms)
                return [Bounded(source, bounds, returns.is_one_of(SEQUENCES))] if is_known else []
            case "input-unchanged":
                names = tuple(p.name for p in chosen if is_mutable(p.shape))
                return [catalogue.Unchanged(source, names)] if names else []
            case "raises":
                exception, _, case = self.value.partition(" ")
                sentence = Sentence(case, Section.RAISES, (exception.rpartition(".")[2],))
                reader = Reader(parameters, is_of_method=target.owner is not None)
                if promised := list(raise_promises(sentence, reader, source)):
                    return [*promised]
                raise Halt(f"refute cannot read `{case}` as a condition on its parameters")
            case "same-as":
                return [*filter(None, [same_as(self.value, source, target, signature)])]
            case "idempotent":
                fed = feedable(parameters, returns)
                return [catalogue.Idempotent(source, fed)] if fed else []
        if other := target.sibling(self.value):
            return [catalogue.Inverse(source, target.name, other.name)]
        raise Halt(f"there is no other function `{self.value}` beside it")


def _bound(text: str) -> Bound | None:
    if re.fullmatch(NUMBER, text):
        return float(text) if "." in text else int(text)
    return Term(text) if text else None
