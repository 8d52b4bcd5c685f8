"""Whether words that were not understood may yet restrict the input.

There is no end to the ways of wording a precondition, so the burden lies the other way. The first
words of a docstring or an entry only name a thing, and restrict if they qualify it. Whatever is
said after them restricts if it touches on a parameter or on size, order or membership, unless it
plainly tells what the function does or what it tolerates.
"""

import re

from refute.probe.reading.clauses import Reader, blanked
from refute.probe.reading.phrases import NUMBER, QUOTED

ACTION_STEMS = """
    add allocat append appl(?:y|i) be(?:com|gin) break build calculat call cancel cap capitali[sz]
    clamp clip collaps collect combin compar comput convert cop(?:y|i) cost count creat cut decreas
    default delet discard display divid drop emit end escap fall fill find flatten format get giv go
    group grow handl ignor implement includ increas indicat insert interpret join keep leav log
    lowercas mak map match mean merg modif[yi] mov multipl[yi] mutat omit pad pick plac prefer
    prepend preserv print process produc put read reduc remov repeat replac report resolv retain
    return revers rotat round run scal search separat shift show skip split stop strip subtract sum
    swap treat trim truncat updat uppercas us win wrap writ yield
"""
ACTION = rf"(?:{'|'.join(ACTION_STEMS.split())})"
DONE = (
    rf"(?:{ACTION}\w?ed|kept|left|shown|broken|split|cut|put|read|written|made|found|chosen|built)"
)
DOES = rf"(?:{ACTION}(?:e?s|e)?|comes? (?:back|first|last)|pass(?:es)? through|results? in)"
ADVERBS = r"(?:(?:\w+ly|not|never|also|then|all|both|just|still|first|always|be|being) )*"
IS = r"(?:is|are|was|were|be)"
STATIVE = (
    rf"{IS}|has|have|holds?|contains?|consists?|lies?|stays?|ranges?|comes? from|covers?"
    r"|(?:run|go|count|start|begin)e?s? (?:from|at)(?! the)|uses? .* only"
)
DETERMINER = r"the|an?|its|their|this|each|every|any|no|of|in|to|for|with|per|by|from|\d+"
# The word after a determiner is a noun, so it is matched only to be passed over.
VERB = re.compile(
    rf"\b(?:(?:{DETERMINER}) )+(?!(?:{IS}|has) )\w+"
    rf"|\b(?:(?P<stative>{STATIVE})|(?P<action>{DOES}))\b(?!-)"
)
ASIDE = re.compile(r"(?<!\w)\(((?:[^()]|\([^()]*\))*)\)")
BREAK = re.compile(
    r";|: |,? (?=(?:where|who|assuming|provided|because)\b)|, (?=(?:so|but|which|since)\b)"
    rf"|(?:, and| and(?= (?:the|its?|they)\b)) (?=(?:[\w'-]+ ){{1,3}}(?:{STATIVE}|{DOES})\b)"
)
JOINT = re.compile(r"\W*(?:(?:where|who|which|so|but|and|since|because|note that|note) )*")
# It speaks to the caller, or of something going wrong.
WARNS = re.compile(
    r"\b(?:upstream|elsewhere|beforehand|already|earlier|in advance|before (?:call|us|invok)\w+"
    r"|calling code|responsib\w+|avoid|beware|careful|problem|bug|mistake|errors?|illegal|outside"
    r"|crash\w*|fail\w*|blows?|(?:reject|refus|exclud|disallow|prohibit|rul)ed|meaning\w*"
    r"|sens(?:e|ible)|impossible|garbage|for ?ever|hangs?|infinite|endless)\b"
    r"|^(?:use|call|pass|check|ensure|see to|keep|give)\b"
)
DENIES = re.compile(
    rf"\b(?:no|not|never|none|neither|nothing)\b(?! {ADVERBS}(?:{DONE}|{DOES}|matter|effect|chang))"
)
# What preconditions are about.
LIMITS = re.compile(
    r"\d|\b(?:some\w*|any\w*|every\w*|all|each|both|only|always|already|there|several|enough|or"
    r"|empty|blank|populated|filled|items?|elements?|entries|inputs?|arguments?|values?|data"
    r"|positive|negative|non-\w+|least|most|m(?:in|ax)imum|than|above|below|under|over|beyond|up"
    r"|within|inside|between|bounds?|bounded|range|exceeds?|fits?|\w+er of|length|long|size|width"
    r"|same|equal\w*|match\w*|differ\w*|distinct|unique|sorted|ordered|order|before|after|one"
    r"|precedes?|follows?|exists?|present|belongs?|covers?|contains?|holds?|includes?|lists?|keys?"
    r"|satisf\w+|obeys?|forms?|valid\w*|well-\w+|proper\w*|real|whole|ha(?:s|ve))\b"
)
PERMITS = re.compile(
    r"\b(?:optional\w*|(?<!not )(?:allowed|permitted|supported|accepted|fine|ok|okay)|arbitrary"
    r"|(?:may|can|might) (?!not|only)\w+|need not|not (?:need|have) to|(?:in|of) any \w+"
    r"|matters?|irrelevant|case-\w+|(?:in|ex)clusive|e\.g|i\.e|for (?:example|instance))\b"
)
SPECIAL_CASE = (
    r"empty|blank|negative|0|missing|absent|unknown|unrecogni[sz]ed|invalid|malformed|duplicates?"
    r"|ties?|equal|extra|other|leading|trailing|leftover|short|long|single|1-\w+|non-\w+|none"
    r"|anything|everything|out-of-range|odd|consecutive|repeated"
)
OF_A_CASE = re.compile(
    rf"(?:(?:the|an?|any|all|\d) )?(?:{SPECIAL_CASE})\b"
    r"|\w+ of (?:length|size) \d|.*\b(?:if|when|unless)\b"
)
NEVER_A_CASE = re.compile(rf"\w (?:never|not) (?!{DONE})\w+ (?:an? )?(?:{SPECIAL_CASE})\b")
OF_THE_WORK = re.compile(
    r"(?:the |its |this |an? )?(?:\w+ )?(?:results?|output|function|method|algorithm|approach"
    r"|implementation|comparison|search|sort|complexity|rounding|return|returned|resulting)\b"
    rf"|(?:this|it)(?: {ADVERBS}{DOES}| is (?:useful|used))\b|this is (?:an?|the)\b"
    r"|useful\b|.*\bo\("
)
# "Returns 0 for an empty list", or just "0 for no values".
ANSWERS = re.compile(r"(?:returns?|yields?|gives?) |\S+ (?:for|if|when|otherwise)\b")
CONDITION = re.compile(r"\b(?:if|when|unless)\b[^,]*")
NUMBER_RANGE = re.compile(r"\d ?(?:to|through|-|\.\.) ?\d")
# Such an aside says how, in what unit, or by what names.
MANNER = re.compile(
    rf"{ADVERBS}(?:{DONE}|{ACTION}\w?ing|or|as|like|such as)\b|(?:\w+ )?first$"
    rf"|(?:.* {IS} )?in (?!bounds|range|order)\w+$|\w+(?:, \w+)*$"
)

A_THING = r"(?:an?|\d) (?:[\w-]+ +){1,3}?"
OF = r"\b(?:of|for|from|in|on|given)"
MAKES = (
    r"(?:^(?:return|yield|give|build|create|make|generate|produce|get)s?|\b(?:in)?to|\bas|\bwith) "
)
QUALIFIED = re.compile(
    rf"{OF} {A_THING}with\b(?P<with>.*)"
    rf"|(?P<made>{MAKES})?\b{A_THING}(?:that|which|whose|having|containing|holding|known|given as"
    r"|(?:stored|written|represented|expressed) (?:as|in|by))\b(?P<that>.*)"
    rf"|{OF} {A_THING}(?P<state>\w{{3,}}ed) (?:in|by|on|from)\b"
    rf"|{OF} an? (?!(?:nest|link|mix|sign|specifi)ed)(?P<kind>\w{{3,}}ed|\w\w+-\w+|\w+:\w+) "
)
# Words that restrict wherever they stand.
RESTRICTS = re.compile(
    r"(?<!to a )(?<!into a )\b(?:valid|well-formed|an existing|(?<!is )(?<!are )supported|known"
    r"|recogni[sz]ed|(?:returned|produced|created|generated|made|written|encoded) by"
    r"|(?:output|result) of \w+\(\)"
    r"|non-(?!empty|negative|zero|blank|overlap|letter|alpha|digit|ascii|word|numeric|space)\w+"
    r"|(?:made up|consisting|composed|made|string|sequence) of (?:only |the )?(?:\w(?=,)|letters)"
    r"|alphabet of|over the alphabet|permutation of|distribution|probabilities|one of(?! them)"
    r"|(?:with|2) (?:different|distinct)|aware|acyclic|dag|invertible|coprime|(?:pre-?)?validated"
    r"|[01]-(?:based|indexed)|tripl(?:e|et)|fits? in|(?:counting|natural) numbers?"
    r"|(?:of|in|for|given|from) an? (?:complete|prime|even|odd|permutation|perfect|proper|negative"
    r"|\d+ ?x ?\d+|(?:binary|octal|numeric|decimal) string))\b"
    r"|[<>]=? ?\w|\bout of \d|\b\d-?d (?:vector|point|coord)|\d-(?:bit|digit|tuple)|\ban? \d+-\w"
    r"|\bof \d+s\b|(?:from |\()(?!x)[a-z](?: to | through |-)(?!x)[a-z]\b"
)
RESTRICTS_ENTRY = re.compile(
    r"\d|\b(?:either|only|between|least|most|than|within|exactly|same|equal|parallel"
    r"|corresponding|matching|aligned|permutation|prime|even|odd|normali[sz]ed|sums? to|power of"
    r"|range|(?:keys?|ind(?:ex|exes|ices)|positions?)(?= in| of)|present|containing|contains"
    r"|with keys?|subset|never|always|not|no)\b"
)
# "0 is Monday" numbers some choices, and so limits an integer.
NUMBERING = re.compile(
    rf"(?<!return )(?<!returns ){NUMBER} ?(?:=|(?:for|is|being|means)\b(?! (?:no|an? empty|empty"
    rf"|{DONE})\b))|\w ?= ?\d|\bas [01]\b.* as \d"
)
FORMAT = re.compile(
    rf"\b(?:(?:in|of) the (?:form|format)|formatted (?:as|like)|in \S+ (?:format|form|notation)"
    rf"|(?:such as|like) (?:{QUOTED}|\S*\d)|(?:from|of|in|given) an? {QUOTED}|yyyy|hh:mm)"
)


def may_restrict(text: str, rest: str, is_opening: bool, reader: Reader) -> bool:
    """`text` is a normalised sentence, and `rest` has blanks for all of it that was understood."""
    for aside in ASIDE.finditer(text):
        if may_restrict(aside[1], rest[aside.start(1) : aside.end(1)], False, reader):
            return True
        text = text.replace(aside[0], "_" * len(aside[0]))
        rest = blanked(rest, *aside.span())
    edges = [0, *(edge for found in BREAK.finditer(text) for edge in found.span()), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        part = JOINT.sub("", re.sub(" ?__+", "", text[start:end]), count=1)
        if is_opening and start == 0:
            if _qualifies(rest[:end], reader):
                return True
        elif reader.leftovers(rest[start:end]) and not _is_harmless(part, reader):
            return True
    return False


def _qualifies(opening: str, reader: Reader) -> bool:
    """As in "the last visit of a user who has called", or "of a populated list"."""
    found = (each for each in QUALIFIED.finditer(opening) if not each["made"])
    return any(reader.leftovers(each[each.lastgroup or 0]) for each in found)


def _is_harmless(part: str, reader: Reader) -> bool:
    holds_a_promise = "  " in part
    if holds_a_promise or PERMITS.search(part) or re.search(r"\b(?:rais|throw)", part):
        return True
    if WARNS.search(part):
        return False
    # After "Say whether …", "The empty word does not" gives the answer for one case.
    is_short_answer = OF_A_CASE.match(part) and re.search(
        r"\b(?:does|do|is|are) not$", part.strip()
    )
    if ANSWERS.match(part) or is_short_answer:
        return True
    main = CONDITION.sub("", part).strip()
    verb = next((found for found in VERB.finditer(main) if found.lastgroup), None)
    # What a verb of action gives may well be nothing, but what it never gives is a guarantee.
    if NEVER_A_CASE.search(main) or (DENIES.search(main) and not (verb and verb["action"])):
        return False
    if OF_THE_WORK.match(part):
        return not re.search(r"\b(?:takes|accepts|works|for use)\b", main)
    if NUMBER_RANGE.search(main):
        return False
    if not (LIMITS.search(part) or reader.book.mentions(part)):
        return True
    is_of_parameter = bool(re.match(reader.book.name, part))
    if OF_A_CASE.match(part) or (MANNER.match(part) and not is_of_parameter):
        return True
    if verb and verb["stative"]:
        is_done = re.match(rf"{IS} {ADVERBS}{DONE}\b", main[verb.start() :])
        return bool(is_done or re.match("for |with |without ", part))
    return verb is not None and not is_of_parameter
