"""Trials of a string that is passed where a library has a fixed set of options."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from refute.finding import Suggestion
from refute.semantic import mentions
from refute.semantic.answers import Refusal, Refuted, Unknown, Varies
from refute.semantic.expressions import Call, Expression
from refute.semantic.suggestions import ranking
from refute.semantic.trials import asking, library_calls, recipes, rejections
from refute.semantic.trials.library_calls import LibraryCall

OPTION = re.compile(r"(?=.{1,40}$)(?=.*[A-Za-z])\w[\w+-]*(?: [\w+-]+)?")
# With stand-ins, the library must speak of options: the real data may have that key.
OF_OPTIONS = re.compile(
    r"must be|should be|one of|valid|unknown|support|expected|recogni[sz]ed|allowed|understood",
    re.IGNORECASE,
)
OF_ARGUMENTS = {"ValueError", "TypeError"}
LEFT_TO_OTHERS = {"ImportError", "FileNotFoundError", "PermissionError", "Warning"}


def tried_values(call: Call) -> Iterator[Refuted | Unknown]:
    if not library_calls.may_be_one(call):
        return
    given: list[tuple[int | str, Expression]] = [
        *enumerate(call.positional),
        *call.keywords.items(),
    ]
    words = [(place, each) for place, each in given if OPTION.fullmatch(each.text or "")]
    target = library_calls.of(call) if words else None
    if target and not any(type(each) is Refusal for each in call.answers):
        for place, argument in words:
            if _is_suspect(target, place, argument.text or ""):
                yield from _at_this_call(target, place, argument)


def standard_value(call: Call, option: str, argument: Expression) -> Iterator[Refuted | Unknown]:
    """`option` is `encoding`, `mode` or `level`, which the standard library checks by itself."""
    at, text = call.model.frame, argument.text or ""
    answer = at.env.oracle.ask("codecs", "validators.refusal", option, text)
    if "message" not in answer:
        return
    if (
        at.is_sceptical
        and option != "mode"
        and rejections.may_be_registered(at, text, _uses(call, option, argument), answer["ways_in"])
    ):
        yield asking.MAY_BE_REGISTERED
        return
    yield Refuted(
        argument.where,
        f"`{text}` is not a valid {option}",
        (asking.library_says(answer),),
        partial(ranking.among, text, answer["usual"]),
        call.callee.receivers,
        asking.errors(answer),
        Varies.ANYHOW,
    )


def _is_suspect(target: LibraryCall, place: int | str, text: str) -> bool:
    """From cheap to dear: the docstring, a trial for the parameter, then one for the word."""

    def general(word: str) -> asking.Answer:
        recipe = target.general(place, recipes.literal(word))
        return asking.ask(target.at, "value", recipe, place, word) if recipe.module else {}

    if text in target.documented_words:
        return False
    nonsense = general(asking.NONSENSE)
    if "message" in nonsense:
        return "message" in general(text)
    return asking.is_open(nonsense) and target.written.is_exact


def _at_this_call(
    target: LibraryCall, place: int | str, argument: Expression
) -> Iterator[Refuted | Unknown]:
    at, text, recipe = target.at, argument.text or "", target.written
    answer = asking.ask(at, "value", recipe, place, text, is_final=True)
    if "message" not in answer or not LEFT_TO_OTHERS.isdisjoint(answer["errors"]):
        return
    if "install" in answer["message"]:  # the option is real, and needs another package
        return
    is_of_options = not OF_ARGUMENTS.isdisjoint(answer["errors"]) and OF_OPTIONS.search(
        answer["message"]
    )
    uses = _uses(target.call, place, argument)
    if not recipe.is_exact and not is_of_options:
        yield asking.MAY_BE_DATA
    elif excuse := rejections.excuse(at, recipe, place, text, answer, uses):
        yield excuse
    elif at.is_sceptical and _names_a_definition(target, text):
        yield asking.MAY_BE_REGISTERED
    else:
        passing = answer["passing"]
        problem = f"rejects `{text}`" + (f" for `{place}`" if isinstance(place, str) else "")
        control = f"With `{passing[0]}` in its place, that error does not come."
        refuted = target.refuted(
            argument.where, problem, asking.evidence(recipe, answer, control), answer
        )
        yield replace(refuted, suggest=lambda: map(Suggestion, answer["near"]))


def _names_a_definition(target: LibraryCall, text: str) -> bool:
    """Whether a subclass or a decorated definition may have registered under its own name."""
    words = re.findall(r"[^\W_]+", text)
    name = "_?".join(words)
    start = r"(?:@.*\s+(?:async )?(?:def|class) |class (?=\w+\())"
    pattern = rf"(?i){start}(?:{name}|\w*{name}\b)|\btype\([^()]+, *\("
    spellings = (target.written.package, "".join(map(str.title, words)))
    return any(mentions.matches(target.at, each, pattern) for each in spellings)


def _uses(call: Call, place: int | str, argument: Expression) -> str:
    """Matches the lines that pass the word as this call does, and so teach nothing."""
    spaces = "" if argument.origin is argument else " *"  # it may come through a variable
    return rf"""\b{call.name}\(|\b{place}{spaces}=|^\s*["'][^"']*["'],?\s*$"""
