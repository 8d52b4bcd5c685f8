"""The promises that a docstring or a name plainly makes, less those that it takes back."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from refute.probe import conditions as tests
from refute.probe.catalogue import (
    Bounded,
    Exemptions,
    Idempotent,
    Inverse,
    Promise,
    Sorted,
    Unchanged,
    Unique,
)
from refute.probe.conditions import Condition
from refute.probe.reading.clauses import Reader, blanked
from refute.probe.reading.phrases import NUMBER, normalised
from refute.probe.reading.preconditions import DEMAND, RAISING
from refute.probe.reading.raise_promises import cases, raise_promises
from refute.probe.reading.result_promises import OutputReader, is_hedged
from refute.probe.reading.sentences import Section, Sentence, sentences
from refute.probe.reading.standard_functions import standard_promise
from refute.probe.shapes import (
    COLLECTIONS,
    NUMBERS,
    SIZED,
    Parameter,
    Shape,
    Signature,
)
from refute.probe.targets import Target

Stretch = tuple[Sentence, int, int]
# Words with which another sentence may take back a promise of each kind.
RETRACTS = {
    Sorted: r"\bby\b|\b(?:first|last|end|front|then|within|each|natural\w*|numeric\w*|length"
    r"|absolute|magnitude|topolog\w+|semantic\w*|chronolog\w+|appear\w*|according"
    r"|original order|frequen\w+|common)\b|\b(?:ignoring|regardless of) (?!case(?:$|[;,)]))",
    Unique: r"\b(?:consecutive|adjacent|neighbou?ring|runs?|in a row|within each|more than"
    r"|allowed|repeated as|multiplicit\w+)\b|duplicates (?:are|is) (?:kept|preserved|retained)",
    Bounded: r"\b(?:may|can|might|could|will) (?:\w+ ){0,2}(?:exceed|longer|shorter|negative"
    r"|greater|larger|outside|fewer|more|less|above|below|overflow)|extrapolat|not clamped"
    r"|\b(?:words?|items?) (?:\w+ ){0,2}longer|\blong words|\b(?:suffix|ellipsis) is (?:not|extra)",
}
ASSURES = re.compile(r"\b(?:(?:is|are|will) always|guaranteed to)(?: be)? $")
CONDITIONAL = re.compile(r"\b(?:if|when|whenever|unless|except|for|on) ([^,;]+)")
INPUT = r"(?:inputs?|arguments?|originals?|caller's \w+|(?:given|passed|source) \w+)"
CONTAINER = r"(?:(?:the|its|either|both) )?\b(?:it|them|lists?|dict\w*|sequences?|matrix|sets?)\b"
CLAUSE = r"[^; ][^;]*"
TOUCH = r"(?:modif|mutat|chang|alter|touch)\w+"
LEAVES_ALONE = (
    rf"\b(?:not|never|without) {TOUCH} (?P<what>(?:the |its |their |either |any |both )?[^,;]+)",
    rf"(?P<what>[^,;]+?) (?:is|are|will|must)(?: be)? (?:not|never)(?: be)? {TOUCH}",
    r"(?P<what>[^,;]+?) (?:(?:is|are) left|remains?|stays?) (?:unchanged|untouched|unmodified"
    r"|intact|alone)",
    r"\bleav\w+ (?P<what>[^,;]+?) (?:unchanged|untouched|unmodified|intact|alone)",
    rf"(?P<what>neither [^,;]+?) (?:is|are) {TOUCH}",
    rf"(?P<what>[^,;]*\b{INPUT}[^,;]*?) (?:is|are) (?:unchanged|untouched|unmodified)",
)
COPY = re.compile(
    r"(?:return|make|create|build)s? an? (?:(?:\w+ )?copy|new (?:list|dict\w*|set))\b"
    r"|.*\b(?:into|as|returning) a new (?:list|dict\w*|set)\b"
)
IS_PURE = re.compile(r"\b(?:is pure|is a pure function|(?:has|with|and) no side[ -]effects)\b")
MUTATES = re.compile(
    r"in[ -]place|mutat|modif|consum|\bpop|drain|empties|side effect|(?:remov|tak)\w+ (?:\w+ )?from"
)
IDEMPOTENT = re.compile(
    r"(?<!not )(?<!non-)\bidempotent\b|\b(?:appl|call|runn)\w+ .*\b(?:twice|again|a second time)\b"
    r".*\b(?:as (?:\w+ it )?once|no (?:\w+ )?effect|changes nothing)"
    r"|\bsecond (?:call|application|pass) (?:changes nothing|has no (?:\w+ )?effect|is a no-op)"
)
UNDOES = re.compile(
    r"(?:^|\b(?:the|an?|exact|is) |[;(] ?)(?:inverse(?: function| operation)? (?:of|to)|undo(?:es)?"
    r"|reverses?|inverts?|round-?trips? with) (?:the )?([\w.]+)(?:\(\))?(?P<rest>.*)"
)
DECODER = re.compile(r"(?:^|_)(?:de(?!lta)|un(?!it|i)|from|pars|load|expand|restor)")
ENCODER = re.compile(r"(?:^|_)(?:en(?:cod|cry)|escap|quot|pack|compress|seriali|dump|format)")
LOSES = re.compile(r"case|ignor|drop|skip|round(?!.?trip)|normali|strip|truncat|discard|lossy")
NAMED_PROMISES = {
    r"(?:get_)?sorted_(?!by|ind|pos|key)\w+": Sorted,
    r"(?:get_)?(?:sorted_)?(?:unique|distinct)_(?!count|len|size|sum|total|per)\w+|unique|dedupe?|deduplicate"
    r"|(?:remove|drop|without)_duplicates": Unique,
}


class PromiseReader:
    def __init__(self, target: Target, signature: Signature) -> None:
        self._target, self._returns = target, signature.returns
        self._signature, self._parameters = signature, signature.arguments
        self._reader = Reader(self._parameters, is_of_method=target.owner is not None)
        self._book = self._reader.book
        self._outputs = OutputReader(target, signature, self._reader)
        self._sentences = sentences(target.docstring, tuple(self._reader.shapes))
        self._texts = {sentence: normalised(sentence.text) for sentence in self._sentences}
        self._prose = "; ".join(
            text for each, text in self._texts.items() if each.section is not Section.RAISES
        )
        self.stretches: list[Stretch] = []
        """The parts of sentences that are about the result, and so exclude no input."""

    def promises(self) -> list[Promise]:
        found: list[Promise] = []
        for sentence, text in self._texts.items():
            source = f'the docstring says "{sentence.quoted}"'
            found += raise_promises(sentence, self._reader, source)
            if sentence.section is not Section.RAISES:
                found += self._of_inputs(sentence, text, source)
                found += self._of_calls(sentence, text, source)
            if sentence.section in (Section.PROSE, Section.RETURNS):
                found += self._of_result(sentence, text, source)
        name = self._target.node.name
        is_of_lists = "list" in self._returns.element.kinds  # `sorted_runs` are each sorted
        for pattern, kind in NAMED_PROMISES.items():
            if re.fullmatch(pattern, name) and self._outputs.is_row and not is_of_lists:
                found.append(kind(f"its name is `{name}`"))
        found += filter(None, [standard_promise(self._target, self._signature)])
        exemptions = self._exemptions()
        kept = {replace(each, source=""): each for each in reversed(found) if self._stands(each)}
        return [replace(each, exemptions=exemptions) for each in reversed(kept.values())]

    def _of_result(self, sentence: Sentence, text: str, source: str) -> Iterator[Promise]:
        is_entry = sentence.section is Section.RETURNS
        for clause in re.finditer(CLAUSE, text):
            start = clause.start()
            for promise, (first, last) in self._outputs.read(clause[0], is_entry, source):
                assured = ASSURES.search(clause[0][:first])
                first = assured.start() if assured else first
                self.stretches.append((sentence, start + first, start + last))
                if not is_hedged(clause[0]):
                    yield promise

    def _of_inputs(self, sentence: Sentence, text: str, source: str) -> Iterator[Promise]:
        mutable = [p.name for p in self._parameters if is_mutable(p.shape)]
        is_entry = sentence.section is Section.PARAMETER
        own = [rf"(?P<what>)^(?:it is |is )?(?:not|never) {TOUCH}$"] * is_entry
        for clause in re.finditer(CLAUSE, text):
            said = next(
                filter(None, (re.search(f, clause[0]) for f in (*own, *LEAVES_ALONE))), None
            )
            if not said or re.search(r"\b(?:if|when|unless|except|other|rest|else)\b", clause[0]):
                continue
            what = re.split(r"\b(?:and|but) (?=the|its)", said["what"])[-1].strip()
            plain = re.sub(rf"{self._book.name}|{INPUT}|{CONTAINER}|in[ -]place", "", what)
            if self._reader.leftovers(re.sub(r"\b(?:neither|nor|itself|passed)\b", "", plain)):
                continue  # "the order of items is not changed"
            named = self._book.mentions(what) or sentence.about
            is_whole = re.search(rf"{INPUT}|^{CONTAINER}$|^neither", what)
            chosen = [name for name in mutable if name in named or (is_whole and not named)]
            if chosen:
                self.stretches.append((sentence, *clause.span()))
                yield Unchanged(source, tuple(chosen))
        copies = COPY.match(text) and not MUTATES.search(self._prose)
        pure = None if is_hedged(text) else IS_PURE.search(text)
        if pure:
            self.stretches.append((sentence, *pure.span()))
        if mutable and (copies or pure):
            yield Unchanged(source, tuple(mutable))

    def _of_calls(self, sentence: Sentence, text: str, source: str) -> Iterator[Promise]:
        is_said = IDEMPOTENT.search(text)
        if is_said and not is_hedged(text) and (fed := feedable(self._parameters, self._returns)):
            self.stretches.append((sentence, 0, len(text)))
            yield Idempotent(source, fed)
        undoes = UNDOES.search(text)
        other = undoes and self._target.sibling(undoes[1].rstrip("."))
        if undoes and other:
            is_plain = not re.search(r"\b(?:for|up to|modulo|only)\b", undoes["rest"])
            if not is_hedged(text) and not re.search(r"\b(?:not|almost|partial)", text):
                yield _inverse(source, self._target, other, is_plain)

    def _stands(self, promise: Promise) -> bool:
        """Whether nothing else in the docstring, the name or the signature takes it back."""
        rest = dict(self._texts)
        for sentence, start, end in self.stretches:
            rest[sentence] = blanked(rest[sentence], start, end)
        said = "; ".join([self._target.node.name.replace("_", " "), *rest.values()])
        if re.search(RETRACTS.get(type(promise), "(?!)"), said):
            return False
        if not isinstance(promise, Sorted):
            return True
        required = [p for p in self._parameters if not p.optional]
        is_steered = any(p.shape.kinds & {"bool", "choice"} or "order" in p.name for p in required)
        has_key = any(isinstance(n, ast.keyword) and n.arg == "key" for n in self._target.reach)
        # Text and tuples have many orders, and a `key` picks one; numbers have only theirs.
        is_numeric = self._returns.element.is_one_of(NUMBERS)
        is_indirect = re.search(r"\b(?:ind(?:ex|ices)|positions?|ranks?|keys|ids)\b", said)
        is_own_order = (is_numeric and not is_indirect) or "alphabetical" in self._prose
        return not is_steered and (is_own_order or not has_key)

    def _exemptions(self) -> Exemptions:
        special = [text for text in self._prose.split("; ") if not RAISING.search(text)]
        special = [text for text in special if not DEMAND.search(text)]
        special = [
            text for text in special if re.search(r"\b(?:if|when|unless|(?<!non-)empty)\b", text)
        ]
        conditions = [match[1] for text in special for match in CONDITIONAL.finditer(text)]
        said = " ".join(special)
        sentinels: list[object] = [float(number) for number in re.findall(NUMBER, said)]
        sentinels += [(), ""] * bool(re.search(r"empty|\[\]", said))
        switches = [
            parameter.name
            for parameter in self._parameters
            if parameter.optional
            and (parameter.shape.kinds & {"bool", "choice"} or parameter.name in ("order", "mode"))
        ]
        apart = [case for text in conditions for case in cases(text, self._reader)]
        if "empty" in said:
            sized = [each.name for each in self._parameters if each.shape.is_one_of(SIZED)]
            apart += [(Condition(name, tests.EMPTY),) for name in sized]
        return Exemptions(
            tuple(apart),
            tuple(sentinels),
            bool(re.search(r"unchanged|as is|as it is|itself|original|untouched", said)),
            tuple(switches),
            bool(re.search(r"unicode|utf|non-ascii|any (?:string|text)", self._prose)),
        )


def is_mutable(shape: Shape) -> bool:
    kinds = (COLLECTIONS - {"tuple", "frozenset"}) | {"object", "record"}
    return shape.holds_any(kinds) and not shape.maker.endswith("iter")


def feedable(parameters: tuple[Parameter, ...], returns: Shape) -> str:
    """The first parameter, if a result can be passed back in as that."""
    fits = parameters and returns.kinds and returns.kinds <= parameters[0].shape.kinds
    return parameters[0].name if fits and parameters[0].passing.startswith("positional") else ""


def _inverse(source: str, target: Target, other: Target, is_plain: bool) -> Inverse:
    """Decoding undoes encoding, while many texts may decode alike. Names tell which is which."""

    def decodes(one: Target, another: Target) -> bool:
        return bool(DECODER.search(one.node.name) or ENCODER.search(another.node.name))

    outer, inner = (other, target) if decodes(other, target) else (target, other)
    is_known = decodes(other, target) != decodes(target, other)
    is_lossy = LOSES.search(f"{outer.docstring} {inner.docstring}".lower())
    return Inverse(source, outer.name, inner.name, is_known and is_plain and not is_lossy)
