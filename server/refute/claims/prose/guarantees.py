"""Finds guarantees about the whole change, such as "no breaking changes" and "docs only"."""

from collections.abc import Iterator
from dataclasses import replace

from refute.claims.claim import Action, Claim, Kind
from refute.claims.prose import lexicon
from refute.claims.prose.ambiguity import ONE_PART
from refute.claims.prose.clauses import NEGATED_OR_MODAL, Clause
from refute.claims.prose.lexicon import NUMBER, THIS_CHANGE
from refute.claims.prose.noun_phrases import parse_things
from refute.claims.prose.phrase import Phrase, pattern

# What may stand before a guarantee and leave it about the whole change.
WHOLE = (
    rf"(?:(?:so|and|with|note that|overall),? )?(?:(?:{THIS_CHANGE}|this|it|there|everything|we|I"
    r"|(?:all |these |the )+changes|changes|(?:this|the) (?:refactor(?:ing)?|update|release"
    r"|rename|cleanup))"
    r"(?:'s)? )?(?:(?:is|are|was|were|remains?|stays?|has|have|contains?|introduce[sd]?|makes?|made"
    r"|involves?|includes?|should be|adds?) )?(?:(?:an?|100%|\w+ly|still|just|all|full) )*"
)
# What may follow it.
UNQUALIFIED = pattern(
    r"(?: (?:(?:is|are|was|were|ha(?:s|ve) been) )?(?:changes?|pr|commit|update|fix|refactor"
    r"(?:ing)?"
    r"|release|cleanup|feature|intended|expected|introduced|made|here|at all|whatsoever|needed"
    r"|required|added|as before"
    rf"|involved|in any way|(?:in|by|with|from) {THIS_CHANGE}|(?:for|to|with|in|of) (?:the |any "
    r"|all |our )?"
    r"(?:(?:existing|library|downstream|current|public|api|external) )*(?:users?|callers?"
    r"|consumers?|clients?|code|apis?|interface|behaviou?r|functionality)))*$"
)
DOES_NOT = r"(?:does(?: not|n't)|do(?: not|n't)|did(?: not|n't)|without|won't|will not)"
STAYS = (
    r"(?:(?:is|are|was|were|remains?|stays?|has been|have been|should be) )?(?:(?:left|\w+ly"
    r"|otherwise) )*"
    r"(?:unchanged|untouched|identical|the same|preserved|maintained|intact|unaffected|unmodified"
    r"|kept|as before"
    r"|not (?:been )?(?:changed|modified|touched|affected|altered|edited))"
    r"|(?:is|are|was|were|has|have|does|did)(?:n't| not) (?:been )?(?:changed?|modified|touched"
    r"|affected)"
)
KEEPS = (
    r"(?:maintain|preserv|keep|kept|retain)\w* (?:(?:the|full|all|existing|same|exact|identical) )*"
)
COMPATIBILITY = r"(?:(?:backwards?|api|source)[- ]compat(?:ibility)?|back-compat)"
API = (
    r"(?:the |all )?(?:existing )?(?:public (?:apis?|interfaces?|surface|signatures)"
    r"|api(?: surface)?)"
)
BEHAVIOUR = (
    r"(?:(?:observable|runtime|existing|user-visible|external) )?(?:behaviou?r|functionality"
    r"|logic|semantics)"
)
CODE = r"(?:(?:production|source|runtime|application|library|non-test) )"
DEPENDENCIES = (
    r"(?:(?:new|additional|extra|runtime|external|third-party) )*(?:dependenc(?:y|ies)|deps)"
)
DOCS = r"(?:docs?|documentation|comments?|docstrings?|readme|markdown)"
ONLY = (
    r"{0}(?: changes?| updates?| files?)?[- ]only|only (?:(?:touch|chang|updat|modif|affect|add"
    r"|edit)\w+ )(?:the )?{0}(?: files)?"
    r"|(?:touch|chang|modif|affect)\w+ only (?:the )?{0}(?: files)?|only (?:the )?{0}"
    r"(?: files?)? (?:(?:is|are|was|were) )?"
    r"(?:changed?|touched|modified|affected|updated)|(?:limited|confined|restricted) to "
    r"(?:the )?{0}"
    r"|nothing but {0}|(?<=^just ){0}|(?<=purely ){0}|(?<=just a ){0}(?= change| update)"
)
GUARANTEES = [
    (kind, topic, pattern(rf"{WHOLE}(?:{source})(?![\w-])"))
    for kind, topic, source in [
        (
            Kind.NO_BREAKING,
            "",
            r"(?:no|zero) (?:known )?(?:api[- ])?(?:breaking|(?:backwards?[- ])?incompatible)"
            r"(?: api)?(?: changes?)?"
            r"|nothing public (?:was|is|has been) (?:removed|renamed|changed)(?: or \w+)?"
            rf"|nothing (?:was|is|has been) (?:removed|renamed|changed) (?:from|in) {API}"
            r"|api[- ]compatible|no public (?:signatures?|names?|symbols?|apis?|functions?|methods?"
            r"|exports?) (?:(?:is|are|was|were) )?"
            r"(?:changed|removed)(?: or \w+)?|non-?breaking|backwards?[- ]compatible"
            r"|not (?:a )?breaking|(?<=purely )additive"
            r"|drop-in (?:compatible|replacement)"
            r"|should(?: not|n't) break anything"
            r"|nothing changes(?= for (?:existing )?(?:call|user))"
            rf"|nothing breaks|breaks nothing|{DOES_NOT} (?:break (?:anything"
            rf"|(?:any )?existing \w+|{COMPATIBILITY}|compatibility|{API})"
            r"|(?:introduce|contain|make|include) (?:any |a )?breaking|(?:change|affect|alter"
            rf"|touch) {API})"
            rf"|{KEEPS}(?:{COMPATIBILITY}|{API})(?: intact| unchanged| as it is)?"
            rf"|(?:{COMPATIBILITY}|{API}) (?:{STAYS})"
            rf"|no (?:changes? (?:to|in) {API}|(?:public )?api (?:changes?|breaks?|breakage))"
            r"|(?:all )?existing (?:callers|code|users|imports|clients) (?:(?:will )?"
            r"(?:continues? to|keeps?|still) work(?:ing|s)?"
            r"(?: unchanged| as before)?|(?:are|is) (?:unaffected|not affected))",
        ),
        (
            Kind.REFACTOR,
            "",
            r"(?:no|zero) (?:(?:intended|observable|runtime|user-visible) )?(?:functional"
            r"|behaviou?r(?:al)?|logic(?:al)?|semantic)"
            r"(?: or \w+)? (?:changes?|differences?|impact)"
            rf"|no (?:changes?|differences?) (?:in|to|of) {BEHAVIOUR}|(?:the |all )?{BEHAVIOUR} "
            rf"(?:{STAYS})"
            rf"|{DOES_NOT} (?:chang|alter|affect)\w* (?:any |the )?{BEHAVIOUR}|{KEEPS}{BEHAVIOUR}"
            r"|(?:pure|mechanical|straight|no-op) (?:refactor(?:ing)?|rename|move|code motion"
            r"|cleanup)|behaviou?r[- ](?:preserving|neutral)"
            r"|(?:refactor(?:ing)?|cosmetic|style)(?: changes?)?[- ]only"
            r"|(?:(?<=strictly a )|(?<=purely a )|(?<=just a )|(?<=only a ))refactor(?:ing)?"
            r"|(?<=purely )(?:cosmetic|mechanical|structural)"
            r"|(?<=functionally )(?:identical|equivalent|unchanged)|same behaviou?r"
            r"(?: as before)?|nfc"
            r"|(?:the code )?behaves (?:exactly )?(?:the same|identically|as before)"
            r"(?: as before)?",
        ),
        (Kind.REFACTOR, "layout", ONLY.format("(?:formatting|whitespace)")),
        (Kind.SCOPE, "docs", ONLY.format(DOCS)),
        (Kind.SCOPE, "tests", ONLY.format(r"(?:tests?|test code)")),
        (Kind.SCOPE, "ci", ONLY.format("ci")),
        (
            Kind.SCOPE,
            "no-code",
            rf"no (?:{CODE}?code|source)(?: files?)? (?:(?:is|was|were|are) )?(?:changes?|changed"
            r"|touched|modified|affected)"
            rf"|no changes? to {CODE}?code|{DOES_NOT} (?:touch|chang|modify)\w* "
            rf"(?:any )?{CODE}?code|{CODE}code (?:{STAYS})",
        ),
        (
            Kind.DEPENDENCY,
            "none-added",
            rf"(?:no|zero) (?=new|additional|extra){DEPENDENCIES}|no {DEPENDENCIES} "
            r"(?:(?:was|were|are|is) )?(?:added|introduced)"
            rf"|(?:(?<=adds )|(?<=introduces ))no {DEPENDENCIES}"
            rf"|{DOES_NOT} (?:add|introduc|requir|pull)\w*(?: in)? (?:any |a )?{DEPENDENCIES}",
        ),
        (
            Kind.DEPENDENCY,
            "unchanged",
            rf"no dependency changes|no changes to {DEPENDENCIES}|{DEPENDENCIES} (?:{STAYS})",
        ),
    ]
]
NONE = pattern(r"(?:none|no|n/a|nope|nothing|there are none)(?: expected| known)?$")
ANSWERED = [
    (Kind.NO_BREAKING, "", pattern(r"(?:.* )?breaking(?: changes?)?\??$")),
    (Kind.REFACTOR, "", pattern(r"(?:behaviou?r(?:al)?|functional) changes?\??$")),
    (Kind.DEPENDENCY, "none-added", pattern(r"new dependencies\??$")),
]
UNTOUCHED = pattern(
    rf"(?P<before>.+?) (?:{STAYS})(?P<after>.*)"
    rf"|{WHOLE}(?:no (?:changes?|edits?) (?:(?:were |was )?made )?(?:to|in)|{DOES_NOT} (?:touch"
    r"|modify|chang|edit)\w*"
    r"|(?:leaves?|left)(?=.* (?:alone|untouched|unchanged)$)) (?P<object>.+?)(?: alone| untouched"
    r"| unchanged)?$"
)
ONLY_FILES = pattern(
    rf"{WHOLE}(?:(?<=only )(?:touch|chang|modif)\w+ (?P<a>.+)|(?:touch|chang|modif)\w+ only "
    r"(?P<b>.+)"
    r"|(?<=only )(?P<c>.+?) (?:(?:is|are|was|were) )?(?:changed|touched|modified)"
    r"|(?:(?:limited|confined) to|(?:no changes|nothing (?:changes|changed)) outside(?: of)?)"
    r" (?P<d>.+))$"
)
FILE_COUNT = pattern(
    rf"{WHOLE}(?:(?:touch|chang|modif|affect|span)\w+ (?:(?:only|just|exactly) )?(?:a )?"
    rf"(?P<a>{NUMBER}) files?"
    rf"|(?P<b>{NUMBER}) files? (?:(?:was|were|is|are) )?"
    r"(?:changed|touched|modified|affected)(?:, \d.*)?"
    rf"|(?P<c>{NUMBER})-file change)(?: in total)?$"
)
NO_LEFTOVERS = pattern(
    rf"(?:there are )?no (?:remaining |more |other |stale )?{lexicon.CALLERS} (?:to|of) (<name>)"
    r"(?: (?:remains?|are left|left))?$"
)
ALL_CALLERS = pattern(
    rf"(?:all|every) (?:\w+ )?{lexicon.CALLERS}(?: (?:of|to) (<name>))? now (?:use|call|pass"
    r"|point|import)"
)
NOTHING_IN = pattern(
    r"(?:nothing|no files?) (?:in|under|inside) (<name>) (?:(?:is|was|were|has been) )?"
    r"(?:changed|touched|modified)$"
)
ISSUE = pattern(
    r"\b(?:fix(?:e[sd])?|clos(?:e[sd]?)|resolve[sd]?|address(?:es|ed)?):? (?:issue )?"
    r"((?:[\w.-]+/[\w.-]+)?#\d+|(?-i:[A-Z]{2,10})-\d+|https://\S+/issues/\d+)"
)
UNDECIDABLE = {
    Kind.TESTS_PASS: pattern(
        r"\b(?:tests?|suite|specs|pytest|ci)\b[^.]{0,40}?\b(?:pass(?:es|ed|ing)?|green|succeeds?)\b"
        r"(?! (?:an?|the|it|them|<name>)\b)|\b\d+ passed\b|\bpasses (?:all |the )+(?:\w+ )?tests"
    ),
    Kind.PERFORMANCE: pattern(
        r"\b(?:faster|(?:twice|times) as fast|speed-?ups?|(?:speeds?|sped) up|(?:improv|better"
        r"|boost)\w* "
        r"(?:\w+ )?performance"
        r"|performance (?:improve|gain|boost|win)\w*|no performance|more efficient|less memory"
        r"|(?:reduc|cut|lower|halv)\w+ (?:\w+ ){0,2}(?:latency|memory|overhead|allocations|cpu))\b"
    ),
    Kind.EDGE_CASES: pattern(
        r"\b(?:(?:edge|corner)[- ]cases?|all (?:\w+ )?(?:cases|errors|inputs) (?:are )?handled"
        r"|handles? (?:all|every|any) )"
    ),
    Kind.THREAD_SAFETY: pattern(
        r"\b(?:(?:thread|goroutine|concurrency)[- ]safe(?:ty)?|race[- ]free"
        r"|safe\b.{0,30}\bconcurren\w+"
        r"|(?:fix|prevent|eliminat|avoid|no)\w* (?:\w+ ){0,2}(?:race conditions?|data races?"
        r"|deadlocks?))\b"
    ),
    Kind.SECURITY: pattern(
        r"\b(?:(?:prevent|fix|clos|mitigat|block|no)\w* (?:\w+ ){0,3}(?:injection|xss|csrf|ssrf"
        r"|traversal"
        r"|vulnerabilit\w+)|(?:is|now|more) secure|no security)\b"
    ),
    Kind.BRAVADO: pattern(
        r"\b(?:production[- ](?:ready|grade)|battle[- ]tested|bullet-?proof|rock[- ]solid"
        r"|bug[- ]free"
        r"|(?:fully|thoroughly|extensively) tested|works (?:perfectly|flawlessly)"
        r"|(?:no|zero) regressions"
        r"|(?:zero|no)[- ]risk|safe to merge|100% (?:test )?coverage)\b"
    ),
}
PREFIX_SCOPES = {"docs": "docs", "doc": "docs", "test": "tests", "tests": "tests", "ci": "ci"}
COMMA = pattern(r",? (?:and|but|so) |, | (?=with(?:out)? (?:no|chang|break|alter|touch|add))")
PREDICATE = pattern(r"(?:do|did|is|are|won't|will|has|have|remain|stay|keep|maintain|preserv)")
OTHER_SUBJECT = pattern(rf"(?!{THIS_CHANGE})(?:the|an?|these|those|existing|old|<name>) ")


def guarantees(clause: Clause) -> Iterator[tuple[Claim, Phrase]]:
    """Each claim, with the words that make it."""
    phrase = clause.phrase
    if clause.passage.title and clause.opens and clause.prefix in PREFIX_SCOPES:
        claim = Claim(Kind.SCOPE, topic=PREFIX_SCOPES[clause.prefix], qualified=True)
        yield claim, clause.passage.phrase
    if NONE.match(phrase.mask):
        for kind, topic, question in ANSWERED:
            if question.match(clause.label.mask):
                space = Phrase(": ", ": ", clause.label.offsets[-1:] * 2)
                yield Claim(kind, topic=topic), clause.label + space + phrase
    before = ""
    for part in phrase.split(COMMA):
        if not NEGATED_OR_MODAL.search(before) or pattern(r"no ").match(part.mask):
            for claim in _of_the_whole(part):
                # In "the warning shows but doesn't affect behaviour", the subject is the warning.
                borrows = PREDICATE.match(part.mask) and OTHER_SUBJECT.match(before)
                yield (replace(claim, doubt=ONE_PART) if borrows else claim), part
        before += part.mask
    yield from ((claim, phrase) for claim in _of_files(phrase))
    for issue in ISSUE.finditer(phrase.text):
        if not NEGATED_OR_MODAL.search(phrase.mask[: issue.start()]):
            yield Claim(Kind.ISSUE_REF, topic=issue[1]), phrase.group(issue)
    for kind, words in UNDECIDABLE.items():
        found = words.search(phrase.mask)
        if found and not NEGATED_OR_MODAL.search(phrase.mask[: found.end()]):
            sweeping = not pattern(r"fail|except|\bnew\b|<name>").search(phrase.mask)
            yield Claim(kind, emphatic=sweeping), phrase


def _of_the_whole(part: Phrase) -> Iterator[Claim]:
    for kind, topic, guarantee in GUARANTEES:
        if match := guarantee.match(part.mask):
            whole = UNQUALIFIED.match(part.mask, match.end())
            if not whole and kind is Kind.SCOPE:
                continue
            yield Claim(kind, topic=topic, doubt="" if whole else ONE_PART)
            return


def _of_files(phrase: Phrase) -> Iterator[Claim]:
    if match := FILE_COUNT.match(phrase.mask):
        number = lexicon.number(match["a"] or match["b"] or match["c"])
        yield Claim(Kind.COUNT, action=Action.CHANGE, topic="files", number=number)
    elif match := NO_LEFTOVERS.match(phrase.mask):
        name = phrase.group(match, 1).as_name()
        yield Claim(Kind.CALL_SITES, action=Action.REMOVE, target=name, emphatic=True)
    elif match := ALL_CALLERS.match(phrase.mask):
        subject = phrase.group(match, 1).as_name() if match[1] else None
        yield Claim(Kind.CALL_SITES, action=Action.CHANGE, target=subject, emphatic=True)
    elif match := NOTHING_IN.match(phrase.mask):
        yield Claim(Kind.FILE_TOUCHED, action=Action.KEEP, target=phrase.group(match, 1).as_name())
    elif (match := ONLY_FILES.match(phrase.mask)) and match.lastgroup:
        things = parse_things(phrase.group(match, match.lastgroup))
        if len(things) == 1 and things[0].named and things[0].named.is_path:
            yield Claim(Kind.SCOPE, topic="path", target=things[0].named)
    elif match := UNTOUCHED.match(phrase.mask):
        if "otherwise" in phrase.mask or not UNQUALIFIED.match(match["after"] or ""):
            return
        literal = pattern("touch|modif|chang|edit|alone").search(phrase.mask)
        for thing in parse_things(phrase.group(match, "before" if match["before"] else "object")):
            if literal and thing.named and not thing.named.plain:
                kind = Kind.FILE_TOUCHED if thing.named.is_path else Kind.SYMBOL_CHANGED
                yield Claim(kind, action=Action.KEEP, target=thing.named)
