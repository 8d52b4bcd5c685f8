r"""REGEX: a regular expression does not compile, or lacks a group

The project's interpreter refuses the pattern, or a replacement or a match is asked for a group that
the pattern does not have. That raises `re.error` or `IndexError`.

## Example

```python
import re

year = re.compile(r"(?<year>\d{4})")
```

The syntax often comes from another language: Python writes `(?P<year>…)`, has no `\p{L}`, and wants
a look-behind of fixed width.

## When it stays quiet

- The pattern is computed, or is longer than 2,000 characters.
- Its flags are not known, and it compiles with `re.VERBOSE` or without.
- A `try` catches the error.

## What to do

Write the pattern in Python's syntax, or pass text that is meant literally through `re.escape`.
"""

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

from refute.finding import Suggestion
from refute.libraries._texts import text_of
from refute.rules import Rule
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    Constant,
    Expression,
    Instance,
    Item,
    Model,
    Operation,
    Refuted,
    Subscript,
    Varies,
    Verdict,
    only,
    reason,
)

RULE = Rule("REGEX", raises="error")
NOT_ASKED = reason("pattern-not-tried", "the interpreter could not be asked about the pattern")
ERRORS = ("error", "PatternError")
FLAGS_AT = {"compile": 1, "match": 2, "search": 2, "fullmatch": 2, "findall": 2, "finditer": 2}
FLAGS_AT |= {"split": 3, "sub": 4, "subn": 4}
MATCHING: tuple[str, ...] = ("match", "search", "fullmatch")
# What only a newer Python takes, so that refute's own cannot vouch for it.
NEWER_SYNTAX = re.compile(r"\(\?>|[*+?}]\+|\\z")
OTHER_NAMED_GROUP = re.compile(r"\?<(?=\w+>)")
REFERENCE = re.compile(r"\\(?:g<(\w+)>|0|[0-7]{3}|(\d\d?)|.)")


@RULE.checks(Call, to=[f"re.{name}" for name in FLAGS_AT])
def compiles(call: Call, model: Model) -> Iterator[Verdict]:
    if pattern := call.argument(0, "pattern"):
        yield from _compiles(pattern, _flags(call), model)


@RULE.checks(Call, to=["pytest.raises", "pytest.warns"])
def expected(call: Call, model: Model) -> Iterator[Verdict]:
    if len(call.positional) == 1 and (pattern := call.keywords.get("match")):
        yield from _compiles(pattern, [0], model)


@RULE.checks(Call, named=["sub", "subn"])
def replaces(call: Call, model: Model) -> Iterator[Verdict]:
    replacement = call.argument(int(call.callee.dotted.startswith("re.")), "repl")
    text = replacement and replacement.text
    if replacement and text and "\\" in text and (pattern := _pattern_of(call)):
        for found in REFERENCE.finditer(text):
            if name := found[1] or found[2]:
                group = int(name) if name.isdecimal() else name
                yield _has_group(pattern, group, replacement, found.start())


@RULE.checks(Call, named=["group", "start", "end", "span"])
def asked(call: Call, model: Model) -> Iterator[Verdict]:
    if isinstance(call.callee, Attribute):
        yield from _groups_of(call.callee.receiver, call.positional)


@RULE.checks(Subscript)
def indexed(subscript: Subscript, model: Model) -> Iterator[Verdict]:
    if isinstance(subscript.key, Constant):
        yield from _groups_of(subscript.receiver, [subscript.key])


def _groups_of(match: Expression, groups: list[Expression]) -> Iterator[Verdict]:
    value = only(match.receivers) if groups else None
    if type(value) is not Instance or value.cls.name != "Match":
        return
    made, makers = match.origin, MATCHING
    if isinstance(made, Item):
        made, makers = made.items.origin, ("finditer",)
    if isinstance(made, Call) and made.name in makers and (pattern := _pattern_of(made)):
        for group in groups:
            if isinstance(key := group.literal, int | str):
                yield _has_group(pattern, key, group, 0)


def _has_group(pattern: re.Pattern[str], group: int | str, at: Expression, start: int) -> Verdict:
    if group in pattern.groupindex or group in range(pattern.groups + 1):
        return HELD
    names = list(pattern.groupindex) if isinstance(at, Constant) else []
    return Refuted(
        at.piece(str(group), start),
        f"the pattern has no group `{group}`",
        (f"It has {pattern.groups} group{'s' * (pattern.groups != 1)}.",),
        lambda: at.model.similar(str(group), names),
        raises=("IndexError", *ERRORS),
        varies=Varies.NEVER,
    )


def _pattern_of(call: Call) -> re.Pattern[str] | None:
    """The one that a function of `re`, or a method of a compiled pattern, works with."""
    if not call.callee.dotted.startswith("re.") and isinstance(call.callee, Attribute):
        made = call.callee.receiver.origin
        if not isinstance(made, Call) or made.callee.dotted != "re.compile":
            return None
        call = made
    source = call.argument(0, "pattern") if call.callee.dotted.startswith("re.") else None
    text, flags = source and text_of(source), _flags(call)
    return _compiled(text, flags[0]) if text and len(flags) == 1 else None


def _flags(call: Call) -> list[int]:
    """Those that bear on the syntax: one choice, or both if they are not known."""
    name = call.callee.dotted.removeprefix("re.")
    flags = call.argument(FLAGS_AT[name], "flags") if name in FLAGS_AT else call
    is_verbose = _is_verbose(flags) if flags else False
    return [0, re.VERBOSE.value] if is_verbose is None else [re.VERBOSE.value * is_verbose]


def _is_verbose(flags: Expression) -> bool | None:
    written = flags.origin
    if isinstance(written, Operation) and written.method == "or":
        sides = _is_verbose(written.left), _is_verbose(written.right)
        return True if True in sides else None if None in sides else False
    flag = re.RegexFlag.__members__.get(written.dotted.removeprefix("re."))
    return None if flag is None else flag == re.VERBOSE


@lru_cache(256)
def _compiled(text: str, flags: int) -> re.Pattern[str] | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile(text, flags)
        except (re.error, OverflowError, ValueError):
            return None


def _compiles(pattern: Expression, flags: list[int], model: Model) -> Iterator[Verdict]:
    if not (text := text_of(pattern)):
        return
    if not NEWER_SYNTAX.search(text) and any(_compiled(text, each) for each in flags):
        yield HELD
        return
    answers = [model.ask("re", "patterns.refusal", text, each) for each in flags]
    if not all("message" in answer for answer in answers):
        yield NOT_ASKED if any("failure" in answer for answer in answers) else HELD
        return
    start, meant = answers[0]["position"], list[Suggestion]()
    piece = "" if start is None else text[start : start + 1 + text.startswith("\\", start)]
    if piece and OTHER_NAMED_GROUP.match(text, start) and isinstance(pattern, Constant):
        piece, meant = "?<", [Suggestion("?P<")]
    yield Refuted(
        pattern.piece(piece, start or 0),
        f"the pattern does not compile: {answers[0]['message']}",
        suggest=lambda: meant,
        raises=ERRORS,
        varies=Varies.BY_VERSION,
    )
