"""The words that the grammar knows."""

import re
from enum import Enum

from refute.claims.claim import Action, Sort


class Form(Enum):
    BASE = "add"
    THIRD = "adds"
    PAST = "added"
    GERUND = "adding"


_VERBS = {
    Action.ADD: "add introduce create implement write include expose define export ship provide "
    "backfill",
    Action.REMOVE: "remove delete drop eliminate strip retire purge rip kill prune axe",
    Action.RENAME: "rename",
    Action.MOVE: "move relocate",
    Action.EXTRACT: "extract factor pull split hoist",
    Action.REPLACE: "replace swap switch migrate convert port",
    Action.CHANGE: "update modify change edit refactor rewrite tweak adjust extend expand simplify "
    "rework revise refresh enhance touch amend adapt restructure reorganize reorganise regenerate "
    "clean tidy clarify polish overhaul reword",
    Action.FIX: "fix correct repair patch improve harden",
    Action.SET: "bump upgrade downgrade pin increase raise reduce lower decrease set double",
    Action.DOCUMENT: "document describe mention explain note record",
    Action.COVER: "cover",
    Action.OTHER: "handle make use allow support prevent avoid ensure enable disable resolve "
    "address accept reject validate guard skip restore revert deprecate merge consolidate unify "
    "optimize optimise speed cache wire inline apply stop keep preserve tighten normalize",
}
_IRREGULAR = {
    "write": "wrote written",
    "rewrite": "rewrote rewritten",
    "make": "made",
    "keep": "kept",
    "speed": "sped",
    "set": "set",
    "split": "split",
}
_DOUBLED = {"drop", "strip", "rip", "swap", "pin", "ship", "skip", "stop", "set", "split"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _forms(verb: str) -> dict[str, Form]:
    stem = verb + verb[-1] if verb in _DOUBLED else verb.removesuffix("e")
    ied = verb[:-1] + "ie" if verb.endswith("y") else ""
    third = ied + "s" if ied else verb + ("es" if verb.endswith(("x", "h", "s")) else "s")
    past = _IRREGULAR.get(verb, ied + "d" if ied else stem + "ed").split()
    forms = {verb: Form.BASE, third: Form.THIRD, stem + "ing": Form.GERUND}
    return forms | dict.fromkeys(past, Form.PAST)


VERBS = {
    word: (action, form)
    for action, verbs in _VERBS.items()
    for verb in verbs.split()
    for word, form in _forms(verb).items()
}
PHRASAL_VERBS = {
    "got rid of": (Action.REMOVE, Form.PAST),
    "get rid of": (Action.REMOVE, Form.BASE),
    "gets rid of": (Action.REMOVE, Form.THIRD),
    "took out": (Action.REMOVE, Form.PAST),
    "takes out": (Action.REMOVE, Form.THIRD),
    "put in": (Action.ADD, Form.PAST),
    "brought in": (Action.ADD, Form.PAST),
    "brings in": (Action.ADD, Form.THIRD),
    "pulled in": (Action.ADD, Form.PAST),
    "pulls in": (Action.ADD, Form.THIRD),
}
NOMINALS = {
    "addition": Action.ADD,
    "introduction": Action.ADD,
    "removal": Action.REMOVE,
    "deletion": Action.REMOVE,
    "renaming": Action.RENAME,
    "rename": Action.RENAME,
}

_NOUNS = {
    Sort.DEFINITION: "function func fn method helper class struct interface type constant const "
    "enum decorator utility util wrapper exception dataclass fixture hook component shim alias "
    "constructor factory routine symbol definition",
    Sort.MEMBER: "field property attribute variable var flag option switch setting key command "
    "subcommand endpoint tool column",
    Sort.PARAMETER: "parameter param argument arg kwarg keyword",
    Sort.FILE: "file module script directory folder dir workflow",
    Sort.DEPENDENCY: "dependency dependencies dep requirement package library libraries crate "
    "devdependency devdependencies",
    Sort.VERSION: "version",
}
NOUNS = {
    form: sort
    for sort, nouns in _NOUNS.items()
    for noun in nouns.split()
    for form in (noun, noun + ("es" if noun.endswith(("s", "h")) else "s"))
}
DETERMINERS = _words("a an the this these those its our all both some any each every")
UNUSED = _words("unused dead unreferenced obsolete orphaned now-unused now-dead")
# Words that can stand beside a name and leave the phrase about the thing so named.
ADJECTIVES = UNUSED | _words(
    "new brand-new old legacy deprecated stale outdated public private internal exported shared "
    "common small simple tiny little optional required static async existing missing top-level "
    "module-level dedicated reusable generic convenience boolean bool cli command-line config "
    "configuration environment env dev development runtime direct keyword-only positional custom "
    "global default entire whole unneeded unnecessary now long-deprecated standalone pure "
    "minimum project python go npm instance handy thin"
)
GLUE = _words(
    "with from when which into instead also only more than then they them their there were been "
    "have will would should could after before while where what about over under other such same "
    "between without within through does done like just still even never always because since"
)
COMMON_WORDS = frozenset({*VERBS, *NOUNS, *ADJECTIVES, *DETERMINERS, *GLUE})
# One word of running text, or one part of a name.
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Words are cut so that "cached" meets "caching". The short ones are in any text by chance.
STEM, MIN_LENGTH = 5, 4


def stems(text: str) -> set[str]:
    """The words of a text or of code that could tell one change from another."""
    words = {word.lower() for word in WORD.findall(text)} - COMMON_WORDS
    return {word[:STEM] for word in words if len(word) >= MIN_LENGTH and not word.isdigit()}


_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
NUMBERS = {word: number for number, word in enumerate(_COUNTING.split(), 1)}
NUMBERS |= {"single": 1, "dozen": 12}
NUMBER = rf"(?:\d{{1,6}}|{'|'.join(NUMBERS)})"


def number(word: str) -> int:
    return NUMBERS.get(word.lower()) or int(word)


TESTS = (
    r"(?:pytest cases?|(?:unit|doc)?tests?(?:\(s\))?(?: (?:cases?|suites?|coverage|functions?))?"
    r"|testcases?"
    r"|specs)"
)
DOCS = (
    r"(?:docs?|documentation|readme|change ?log|release notes|docstrings?|doc ?comments?|jsdocs?"
    r"|godocs?|(?:user|usage|migration) guide)"
)
CALLERS = (
    r"(?:callers?|call[- ]?sites?|usages?|uses|references?|refs|imports|importers|consumers"
    r"|occurrences|invocations|calls)"
)
THIS_CHANGE = r"(?:this|the) (?:pr|mr|pull request|commit|change(?:set)?|patch|diff|branch)"
