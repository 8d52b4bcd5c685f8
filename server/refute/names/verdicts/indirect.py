"""A library's function whose keywords reach another function by a way that cannot be followed."""

from __future__ import annotations

from dataclasses import replace

from refute.finding import Kind
from refute.names.inference import calls, live, members
from refute.names.inference.arguments import Arguments, Binding, Refusal
from refute.names.inference.classes import LiveClass
from refute.names.inference.declarations import last_name
from refute.names.inference.frames import Frame, only
from refute.names.inference.values import Form, Function, LiveFunction, Variable
from refute.names.verdicts import labels, signatures
from refute.syntax.terms import DOUBLE_STAR, EITHER, KEYWORD_ONLY, STAR

BEHIND_DECORATORS = "The function inside its decorators refuses it, and none of them takes it."


def answer(at: Frame, callee: LiveFunction, binding: Binding, is_followed: bool) -> Refusal | bool:
    if "wrapped" in callee.entry:
        return is_followed or _behind_decorators(at, callee, list(binding.extra))
    stated = live.declared(at, callee) if binding.named else []
    return len(stated) == 1 and _for_given_function(at, callee, stated[0], binding)


def unknown_to_wrapped(callee: LiveFunction, keywords: list[str]) -> list[str]:
    return [each for each in keywords if each not in _wrapped_keywords(callee)]


def refused_by_wrapped(at: Frame, callee: LiveFunction, keyword: str) -> Refusal:
    accepted = _wrapped_keywords(callee)
    refusal = Refusal(Kind.KWARG, f"takes no keyword `{keyword}`", keyword, accepted=accepted)
    refusal.evidence = (BEHIND_DECORATORS,)
    is_method = int(callee.receiver is not None)
    return signatures.described(at, refusal, callee, callee.entry["wrapped"], is_method)


def _wrapped_keywords(callee: LiveFunction) -> list[str]:
    return [name for name, kind, _ in callee.entry["wrapped"] if kind in (EITHER, KEYWORD_ONLY)]


def _behind_decorators(at: Frame, callee: LiveFunction, keywords: list[str]) -> Refusal | bool:
    unknown = unknown_to_wrapped(callee, keywords)
    if not unknown or not callee.holder:
        return not unknown
    owner = callee.holder.path if type(callee.holder) is LiveClass else (callee.holder,)
    found = at.env.oracle.ask(str(owner[0]), "wrappers.known_words", owner, callee.name)
    refused = [each for each in unknown if "words" in found and each not in found["words"]]
    return bool(refused) and refused_by_wrapped(at, callee, refused[0])


def _for_given_function(
    at: Frame, callee: LiveFunction, stated: Function, binding: Binding
) -> Refusal | bool:
    """As in `to_thread(function: Callable[P, R], *args: P.args, **kwargs: P.kwargs)`."""
    outer, parameters = calls.defining(at, stated), stated.definition.parameters
    if [each.kind for each in parameters[-2:]] != [STAR, DOUBLE_STAR] or len(parameters) < 3:
        return False
    taker, place = parameters[-3], len(parameters) - 3
    form = only(outer.value(taker.annotation))
    takes = (
        only(form.args[0]) if type(form) is Form and form.name == "Callable" and form.args else None
    )
    is_own = [p[0] for p in callee.entry["parameters"] or ()][place : place + 1] == [taker.name]
    is_forwarded = last_name(outer.terms, parameters[-1].annotation) == "kwargs"
    if type(takes) is not Variable or not is_forwarded or not is_own or place not in binding.named:
        return False
    given = binding.arguments
    arguments = Arguments(binding.star, binding.extra, given.spreads, given.unpacks)
    found = signatures.judge(at, members.receivers(binding.named[place]()), arguments)
    if not isinstance(found, Refusal):
        return found
    note = f"`{labels.label(at, callee)}` calls it with the arguments that follow."
    return replace(found, mismatch=None, evidence=(note, *found.evidence))
