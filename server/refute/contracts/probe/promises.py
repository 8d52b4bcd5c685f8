"""The promises that a docstring or a name plainly makes.

Here the danger is the reverse of that in `preconditions`: reading too much makes a false alarm. So
a phrase counts only where the words before it tie it to the result, and no hedge follows.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from refute.contracts.probe import conditions as tests
from refute.contracts.probe.catalogue import (
    Bounded,
    Exemptions,
    Idempotent,
    Inverse,
    OfResult,
    Promise,
    Sorted,
    Unchanged,
    Unique,
    same_length,
)
from refute.contracts.probe.conditions import Range, Term
from refute.contracts.probe.docstrings import Section, Sentence, sentences
from refute.contracts.probe.phrases import NUMBER, UNITS, Phrase, SameLength, normalised
from refute.contracts.probe.raising import cases, raise_promises
from refute.contracts.probe.shapes import (
    COLLECTIONS,
    NUMBERS,
    SEQUENCES,
    SIZED,
    TEXTS,
    Parameter,
    Shape,
    Signature,
)
from refute.contracts.probe.statements import Reader
from refute.contracts.probe.targets import Target, last_name

Stretch = tuple[Sentence, int, int]
GIVES = (
    r"(?:always )?(?:return|yield|compute|calculate|get|give|build|produce|generate|create|list"
    r"|collect|find|extract|gather|make)s? "
)
RESULT = (
    r"(?:the |its )?(?:results?|output|return value|answer|(?:returned|resulting|output|result"
    r"|final|new) \w+)"
)
LEAD = re.compile(rf"(?:(?P<result>{RESULT}|it(?= is| never| has))\b|{GIVES})")
# All that may stand between the start of a description and an adjective of the result.
HEAD = re.compile(
    r"(?:(?:the|an?|all|only|its|new|fresh|single|1|of|and|sorted|unique|distinct|de-?duplicated"
    r"|list|tuple|sequence|array|copy|flat|merged|combined|lowercased?|normali[sz]ed|cleaned),? )*"
)
QUANTITY = (
    r"(?:number|value|float|int|integer|score|ratio|fraction|percentage|percent|probability|index"
    r"|angle|string|list|text|slug|result)s?"
)
LINK = re.compile(
    r"(?:(?:is|are|will|be|must|should|has|have|contains?|lies?|stays?|falls?|remains?|always"
    r"|guaranteed to|kept|returned|also|still|an?|the|exactly|therefore|\w+ and|\w+,) )*"
    rf"(?:{QUANTITY} )?"
)
JOINT = re.compile(
    r"(?:(?:,| and|:) | \()(?:(?:which |it )?(?:is|are) )?(?:always |keeping (?:it|them|\w+ \w+) )?"
    rf"(?:with |an? {QUANTITY} )?$"
)
INSISTS = re.compile(r"\b(?:always|never|guaranteed|clamp|clip|capp|floor|wrap|normali[sz]|limit)")
CONFINES = re.compile(
    r"\b(?:clamp|clip|wrap|normali[sz]|(?:re)?scal|constrain|restrict|limit|bound|cap|truncat"
    r"|shorten|trim)\w*\b[^,;]*?(?:\b(?:to|into|so (?:that )?(?:it|they|the result))\b"
    r"(?: (?:an?|the|be|is|are|lies?|falls?|stays?|fits?|has|values?))* ?)?$"
)
HEDGE = re.compile(
    r"\b(?:if|when|unless|except|otherwise|optionally|may|might|usually|typically|normally"
    r"|generally|roughly|approximately|about|default|whether|plus|excluding|not counting|but"
    r"|depending|either|before|ideally|possible|tries|try|necessarily|not guaranteed)\b"
)
# Words with which another sentence may take back a promise of each kind.
RETRACTS = {
    Sorted: r"\bby\b|\b(?:first|last|end|front|then|within|each|natural\w*|numeric\w*|length"
    r"|absolute|magnitude|topolog\w+|semantic\w*|chronolog\w+|appear\w*|according"
    r"|original order)\b",
    Unique: r"\b(?:consecutive|adjacent|neighbou?ring|runs?|in a row|each|every|per|more than"
    r"|allowed|repeated as|multiplicit\w+)\b|duplicates (?:are|is) (?:kept|preserved|retained)",
    Bounded: r"\b(?:may|can|might|could|will) (?:\w+ ){0,2}(?:exceed|longer|shorter|negative"
    r"|greater|larger|outside|fewer|more|less|above|below|overflow)|extrapolat|not clamped"
    r"|\b(?:words?|items?) (?:\w+ ){0,2}longer|\blong words|\b(?:suffix|ellipsis) is (?:not|extra)",
}
CONDITIONAL = re.compile(r"\b(?:if|when|whenever|unless|except|for|on) ([^,;]+)")
INPUT = r"(?:inputs?|arguments?|originals?|caller's \w+|(?:given|passed|source) \w+)"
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
)
MUTATES = re.compile(r"in[ -]place|mutat|modif|consum|\bpop|drain|empties|side effect")
ONE_EACH = re.compile(r"\b1 \w+ (?:per|for each|for every) (?:input )?(?:item|element|value|entry)")
IDEMPOTENT = re.compile(
    r"(?<!not )(?<!non-)\bidempotent\b|\b(?:appl|call|runn)\w+ .*\b(?:twice|again|a second time)\b"
    r".*\b(?:as (?:\w+ it )?once|no (?:\w+ )?effect|changes nothing)"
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
    r"(?:get_)?(?:sorted_)?(?:unique|distinct)_\w+|unique|dedupe?|deduplicate"
    r"|(?:remove|drop|without)_duplicates": Unique,
}


class PromiseReader:
    def __init__(self, target: Target, signature: Signature) -> None:
        self._target, self._returns = target, signature.returns
        self._parameters = signature.arguments
        self._reader = Reader(self._parameters)
        self._book = self._reader.book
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
        for pattern, kind in NAMED_PROMISES.items():
            if re.fullmatch(pattern, name) and self._is_row():
                found.append(kind(f"its name is `{name}`"))
        exemptions = self._exemptions()
        kept = {replace(each, source=""): each for each in reversed(found) if self._stands(each)}
        return [replace(each, exemptions=exemptions) for each in reversed(kept.values())]

    def _of_result(self, sentence: Sentence, text: str, source: str) -> Iterator[Promise]:
        for clause in re.finditer(r"[^; ][^;]*", text):
            # The alternative in "…, or -1 if there is none" is an exemption, not a hedge.
            said = re.split(r",? or (?:an? |the )?(?:none|-?\d+|empty|\[\])\b.*\bif", clause[0])[0]
            is_hedged = bool(HEDGE.search(re.sub(r"\b(?:even )?if (?:needed|necessary)", "", said)))
            for phrase in self._book.scan(said):
                promise = self._promised(phrase, said, sentence.section is Section.RETURNS, source)
                if promise:
                    start = clause.start()
                    self.stretches.append((sentence, start + phrase.start, start + phrase.end))
                    yield from [promise] * (not is_hedged)
            if not is_hedged:
                yield from self._of_verb(said, source)

    def _of_verb(self, clause: str, source: str) -> Iterator[Promise]:
        if self._is_row() and re.match(r"sorts? ", clause):
            yield Sorted(source)
        removes = r"(?:^|\band |, )(?:remov|drop|eliminat|discard)\w+ (?:all |any |the )?duplicate"
        if self._is_row() and re.search(rf"{removes}|duplicates (?:are )?removed", clause):
            yield Unique(source)
        sized = [p.name for p in self._parameters if p.shape.is_one_of(SIZED)]
        keeps = ONE_EACH.search(clause) or re.search(r"(?:preserv|keep)\w+ (?:\w+ )?length", clause)
        if keeps and len(sized) == 1 and self._returns.is_one_of(SEQUENCES | TEXTS):
            yield same_length(source, sized[0])

    def _promised(
        self, phrase: Phrase | SameLength, clause: str, is_entry: bool, source: str
    ) -> OfResult | None:
        before = clause[: phrase.start]
        lead = LEAD.match(before)
        described = before[lead.end() :].lstrip() if lead else before
        is_subject = bool(lead and lead["result"] and LINK.fullmatch(described))
        is_bare = before in ("", "always ") and not self._book.mentions(clause[phrase.end :])
        is_first = bool(lead or is_entry) and not (lead and lead["result"])
        is_head = is_first and bool(HEAD.fullmatch(described))
        is_named = is_first and bool(
            re.fullmatch(rf"(?:an? )?(?:\w+ )?{QUANTITY} (?:of )?", described)
        )
        is_made = bool(
            re.search(rf"\b(?:as|into) (?:{HEAD.pattern})(?:{QUANTITY} (?:of )?)?$", before)
        )
        is_joined = bool(JOINT.search(before)) and not self._may_be_input(phrase, before)
        is_kept = bool(re.search(rf"\b(?:keep\w* (?:it|them|the \w+)|{RESULT} \w+) $", before))
        is_tied = is_subject or is_made or is_joined or is_kept
        is_tied = is_tied or (is_bare and (is_entry or clause.startswith(("never", "always"))))
        if isinstance(phrase, SameLength):
            sized = [p.name for p in self._parameters if p.shape.is_one_of(SIZED)]
            is_meant = is_tied or is_named or is_head
            if is_meant and not phrase.negated and len(sized) == 1 and self._is_sized():
                return same_length(source, sized[0])
            return None
        test, words = phrase.test, clause[phrase.start : phrase.end]
        if test in (tests.ASCENDING, tests.DESCENDING) and not phrase.negated and self._is_row():
            trails = words.startswith(("in ", "sorted ", "from ")) and self._sorts()
            if is_tied or is_head or is_bare or (trails and not re.search(r"\ba \w+ $", before)):
                direction = "descending" if test is tests.DESCENDING else "ascending"
                is_loose = re.fullmatch(r"(?:in )?sorted(?: order)?", words)
                return Sorted(source, "" if is_loose else direction)
        elif test is tests.UNIQUE and not phrase.negated and self._is_row():
            trails = is_first and (words.startswith("without") or before.endswith("with "))
            if is_tied or is_head or is_bare or (trails and not re.search(r" of a ", before)):
                return Unique(source)
        elif isinstance(test, Range) and not (phrase.negated or phrase.is_state):
            is_confined = bool(CONFINES.search(before))
            is_sign = test.high is None and test.low == 0
            is_count = bool(phrase.unit) or test.of_length
            if is_tied or is_named or is_confined or (is_head and (is_sign or is_count)):
                return self._bounded(phrase, test, clause, source)
            if is_count and re.search(
                r"\b(?:into \w+ (?:of|with)|each \w+(?: is| has)?) $", before
            ):
                return self._bounded(phrase, test, clause, source)
        return None

    def _bounded(self, phrase: Phrase, test: Range, clause: str, source: str) -> Bounded | None:
        returns, before = self._returns, clause[: phrase.start]
        if phrase.is_vague or (test.low == 1 and test.high is None and test.of_length):
            return None  # "non-empty" nearly always says which items are kept
        if phrase.unit and returns.is_one_of(SIZED) and not self._counts_items(phrase.unit):
            return None
        is_count = test.of_length or (bool(phrase.unit) and returns.is_one_of(SIZED))
        adapted = self._reader.adapted(replace(phrase, unit=""), returns, is_count)
        if not isinstance(adapted, Range):
            return None
        if is_count:
            each = re.search(
                r"\b(?:each|every|(?:chunk|line|batche|group|piece|page|part)s)\b", before
            )
            of_items = returns.element.is_one_of(SIZED) and bool(
                each or re.fullmatch(UNITS, phrase.unit)
            )
            is_last_short = of_items and adapted.low is not None
            return (
                Bounded(source, adapted, of_items)
                if self._is_sized() and not is_last_short
                else None
            )
        of_items = returns.is_one_of(SEQUENCES)
        if not (returns.element if of_items else returns).is_one_of(NUMBERS):
            return None
        insists = INSISTS.search(clause) or "negative" in self._prose
        return Bounded(source, adapted, of_items, takes_negatives=bool(insists))

    def _counts_items(self, unit: str) -> bool:
        """ "At most 3 words" does not bound the length of a string."""
        return not self._returns.is_one_of(TEXTS) or (
            bool(re.fullmatch(UNITS, unit)) and (not unit.startswith(("byte", "letter")))
        )

    def _may_be_input(self, phrase: Phrase | SameLength, before: str) -> bool:
        """ "The grade for score, between 0 and 100" may bound either."""
        if isinstance(phrase, SameLength) or not isinstance(phrase.test, Range):
            return bool(
                re.search(r"\b(?:of|in|from|given|2) (?:an? )?(?:sorted|unique)\W*$", before)
            )
        said = before[-12:] + " " * phrase.end
        if INSISTS.search(said) or phrase.test.of_length or phrase.test == Range(low=0):
            return False
        is_indefinite = re.search(r"\b(?:of|for|from|given|to|at|with|by) an? [\w -]+\W+$", before)
        last = re.search(rf"({self._book.name})\W+$", before)
        named = self._book.mentions(last[1]) if last else []
        is_numeric = any(self._reader.shapes[name].holds_any(NUMBERS) for name in named)
        has_numbers = any(p.shape.holds_any(NUMBERS) for p in self._parameters)
        is_span = any(isinstance(end, Term) for end in (phrase.test.low, phrase.test.high))
        return is_span or is_numeric or (has_numbers and bool(is_indefinite))

    def _of_inputs(self, sentence: Sentence, text: str, source: str) -> Iterator[Promise]:
        mutable = [p.name for p in self._parameters if is_mutable(p.shape)]
        is_entry = sentence.section is Section.PARAMETER
        own = [rf"(?P<what>)^(?:it is |is )?(?:not|never) {TOUCH}$"] * is_entry
        for clause in re.finditer(r"[^; ][^;]*", text):
            said = next(
                filter(None, (re.search(f, clause[0]) for f in (*own, *LEAVES_ALONE))), None
            )
            if not said or re.search(r"\b(?:if|when|unless|except|other|rest|else)\b", clause[0]):
                continue
            what = re.split(r"\b(?:and|but) (?=the|its)", said["what"])[-1].strip()
            kind = (
                r"(?:the |its |either |both |neither )?(?:it|them|lists?|dict\w*|sequence|matrix)"
            )
            plain = re.sub(rf"{self._book.name}|{INPUT}|{kind}|in[ -]place", "", what)
            if self._reader.leftovers(re.sub(r"\b(?:neither|nor|itself|passed)\b", "", plain)):
                continue  # "the order of items is not changed"
            named = self._book.mentions(what) or sentence.about
            is_whole = re.search(rf"{INPUT}|^{kind}$|^neither", what)
            chosen = [name for name in mutable if name in named or (is_whole and not named)]
            if chosen:
                self.stretches.append((sentence, *clause.span()))
                yield Unchanged(source, tuple(chosen))
        if COPY.match(text) and not MUTATES.search(self._prose) and len(mutable) == 1:
            yield Unchanged(source, tuple(mutable))

    def _of_calls(self, sentence: Sentence, text: str, source: str) -> Iterator[Promise]:
        is_said = IDEMPOTENT.search(text)
        if (
            is_said
            and not HEDGE.search(text)
            and (fed := feedable(self._parameters, self._returns))
        ):
            self.stretches.append((sentence, 0, len(text)))
            yield Idempotent(source, fed)
        undoes = UNDOES.search(text)
        other = undoes and self._target.sibling(undoes[1].rstrip("."))
        if undoes and other:
            is_plain = not re.search(r"\b(?:for|up to|modulo|only)\b", undoes["rest"])
            if not HEDGE.search(text) and not re.search(r"\b(?:not|almost|partial)", text):
                yield _inverse(source, self._target, other, is_plain)

    def _stands(self, promise: Promise) -> bool:
        """Whether nothing else in the docstring, the name or the signature takes it back."""
        said = f"{self._target.node.name.replace('_', ' ')}; {self._prose}"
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
        is_own_order = (is_numeric and not is_indirect) or "alphabetical" in said
        return not is_steered and (is_own_order or not has_key)

    def _exemptions(self) -> Exemptions:
        special = [text for text in self._prose.split("; ") if CONDITIONAL.search(text)]
        special = [text for text in special if re.search(r"\b(?:if|when|unless|empty)\b", text)]
        conditions = [match[1] for text in special for match in CONDITIONAL.finditer(text)]
        said = " ".join(special)
        sentinels: list[object] = [float(number) for number in re.findall(NUMBER, said)]
        sentinels += [[], ""] * bool(re.search(r"empty|\[\]", said))
        switches = [
            parameter.name
            for parameter in self._parameters
            if parameter.optional
            and (parameter.shape.kinds & {"bool", "choice"} or parameter.name in ("order", "mode"))
        ]
        return Exemptions(
            tuple(case for text in conditions for case in cases(text, self._reader)),
            tuple(sentinels),
            bool(re.search(r"unchanged|as is|as it is|itself|original|untouched", said)),
            tuple(switches),
            bool(re.search(r"unicode|utf|non-ascii|any (?:string|text)", self._prose)),
        )

    def _is_row(self) -> bool:
        return self._returns.is_one_of(SEQUENCES)

    def _is_sized(self) -> bool:
        return self._returns.is_one_of(SIZED)

    def _sorts(self) -> bool:
        """Whether it cannot be relying on the order that it is given."""
        calls = [last_name(node.func) for node in self._target.reach if isinstance(node, ast.Call)]
        takes_row = any(p.shape.is_one_of(SEQUENCES) for p in self._parameters)
        is_sorter = "sort" in self._target.node.name or self._prose.startswith("sort")
        return (
            is_sorter or not takes_row or any(re.search("sort|largest|smallest", c) for c in calls)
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
