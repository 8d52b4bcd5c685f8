"""A library's function whose keywords reach another function by a way that cannot be followed."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic import labels
from refute.semantic.answers import HELD, Answer, Refusal
from refute.semantic.calls import refusals
from refute.semantic.calls.refusals import Judge
from refute.semantic.inference import live_values, namespaces
from refute.semantic.inference.arguments import Arguments, Binding, defining
from refute.semantic.inference.classes import LiveClass
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import Form, Function, LiveFunction, Variable
from refute.syntax.terms import DOUBLE_STAR, EITHER, KEYWORD_ONLY, STAR, last_name

BEHIND_DECORATORS = "The function inside its decorators refuses it, and none of them takes it."


def answer(
    at: Frame, callee: LiveFunction, binding: Binding, judge: Judge, is_followed: bool
) -> Answer | None:
    """None if it is no such function."""
    if "wrapped" in callee.entry:
        return HELD if is_followed else _behind_decorators(at, callee, list(binding.extra))
    stated = live_values.declared(at, callee) if binding.named else []
    return _for_given_function(at, callee, stated[0], binding, judge) if len(stated) == 1 else None


def _behind_decorators(at: Frame, callee: LiveFunction, keywords: list[str]) -> Answer | None:
    parameters = callee.entry["wrapped"]
    own = [name for name, kind, _ in parameters if kind in (EITHER, KEYWORD_ONLY)]
    unknown = [each for each in keywords if each not in own]
    if not unknown or not callee.holder:
        return None if unknown else HELD
    owner = callee.holder.path if type(callee.holder) is LiveClass else (callee.holder,)
    found = at.env.oracle.ask(str(owner[0]), "wrappers.known_words", owner, callee.name)
    refused = [each for each in unknown if "words" in found and each not in found["words"]]
    if not refused:
        return None
    refusal = refusals.of_keyword(at, callee, refused[0], own, BEHIND_DECORATORS)
    return refusals.described(at, refusal, callee, parameters, int(callee.receiver is not None))


def _for_given_function(
    at: Frame, callee: LiveFunction, stated: Function, binding: Binding, judge: Judge
) -> Answer | None:
    """As in `to_thread(function: Callable[P, R], *args: P.args, **kwargs: P.kwargs)`."""
    outer, parameters = defining(at, stated), stated.definition.parameters
    if [each.kind for each in parameters[-2:]] != [STAR, DOUBLE_STAR] or len(parameters) < 3:
        return None
    taker, place = parameters[-3], len(parameters) - 3
    form = only(outer.value(taker.annotation))
    takes = (
        only(form.args[0]) if type(form) is Form and form.name == "Callable" and form.args else None
    )
    is_own = [p[0] for p in callee.entry["parameters"] or ()][place : place + 1] == [taker.name]
    is_forwarded = last_name(outer.terms, parameters[-1].annotation) == "kwargs"
    if type(takes) is not Variable or not is_forwarded or not is_own or place not in binding.named:
        return None
    given = binding.arguments
    arguments = Arguments(binding.star, binding.extra, given.spreads, given.unpacks)
    found = judge(at, namespaces.receivers(binding.named[place]()), arguments)
    if not isinstance(found, Refusal):
        return found
    note = f"`{labels.label(at, callee)}` calls it with the arguments that follow."
    return replace(found, mismatch=None, is_direct=False, evidence=(note, *found.evidence))
