"""Follows `**kwargs` to the function that finally gets them."""

from __future__ import annotations

from dataclasses import replace

from refute.finding import Kind
from refute.semantic import labels
from refute.semantic.answers import HELD, Answer, Refusal, Unknown, reason
from refute.semantic.calls import refusals
from refute.semantic.calls.refusals import Judge
from refute.semantic.guards import nesting
from refute.semantic.inference import (
    live_values,
    namespaces,
)
from refute.semantic.inference.arguments import (
    Arguments,
    Binding,
    bind,
    defining,
    parameters_of,
    written,
)
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    Function,
    LiveFunction,
    Value,
)
from refute.syntax import terms as t
from refute.syntax.summary import CallSite
from refute.syntax.terms import EITHER, KEYWORD_ONLY

NOT_FOLLOWED = reason(
    "any-keyword", "it takes any keyword, and does more with them than pass them on"
)
DEEPEST_FORWARDING = 9
BY_OWN_CHECK = "It raises an error for any keyword that it does not take out itself."


def answer(at: Frame, callee: Function | LiveFunction, binding: Binding, judge: Judge) -> Answer:
    scope = callee.scope if isinstance(callee, Function) else live_values.code_of(at, callee.entry)
    forwarding = at.visit(scope).scope.unit.forwarding if scope else None
    if scope is None or forwarding is None or at.depth >= DEEPEST_FORWARDING:
        return NOT_FOLLOWED
    inner = at.enter(scope, callee.closure if isinstance(callee, Function) else None, binding)
    inner.closure = (
        live_values.closure_of(at, callee.entry) if isinstance(callee, LiveFunction) else None
    )
    ours = [keyword for keyword in binding.extra if keyword not in forwarding.taken]
    answers: list[Answer] = []
    if forwarding.refuses_rest and not forwarding.calls:
        return _left_over(at, callee, ours, forwarding.taken)
    onward = forwarding.calls
    if forwarding.returned:
        inner, onward = _returned(inner, forwarding.returned)
        scope = inner.scope
    for site in scope.unit.sites:
        if type(site) is CallSite and site.term in onward:
            term = inner.terms[site.term]
            assert type(term) is t.Call
            found = judge(
                inner, namespaces.receivers(inner.value(term.callee)), written(inner, term)
            )
            if isinstance(found, Refusal):
                is_ours = found.keyword in ours or _passes_all(inner, term, found)
                if type(method := inner.terms[term.callee]) is t.Attribute:
                    found.through += (method.name,)
                is_caught = any(
                    nesting.is_caught(scope, site.guard, e) for e in refusals.errors_of(found)
                )
                found = found if is_ours and not is_caught else NOT_FOLLOWED
            answers.append(found)
            if type(found) is Unknown:
                return found
    found = refusals.united(answers)
    if isinstance(found, Refusal) and found.is_unknown_keyword:
        found.accepted = [*found.accepted, *sorted(forwarding.taken)]
    return _passed_on(at, callee, found, binding) if isinstance(found, Refusal) else found


def _returned(maker: Frame, name: str) -> tuple[Frame, tuple[t.Ref, ...]]:
    """A call of the function that `maker` returns, and its calls that get the maker's keywords."""
    [definition] = [d for d in maker.terms if type(d) is t.FunctionDef and d.name == name][-1:]
    inner = maker.enter(maker.scope.child(definition.body), maker, bind([], Arguments()))
    keywords = t.Name(maker.scope.function.parameters[-1].name)
    made = {ref: term for ref, term in enumerate(inner.terms) if type(term) is t.Call}
    unpacked = {ref: [inner.terms[v] for k, v in c.keywords if not k] for ref, c in made.items()}
    return inner, tuple(ref for ref, terms in unpacked.items() if keywords in terms)


def _passes_all(inner: Frame, call: t.Call, refusal: Refusal) -> bool:
    """Whether the call hands on the caller's positional arguments, so that they are to blame."""
    forwarding = inner.scope.unit.forwarding
    spreads = [ref for ref in call.arguments if type(inner.terms[ref]) is t.Spread]
    is_plain = forwarding is not None and forwarding.keeps_positions and len(spreads) == 1
    return is_plain and refusal.kind == Kind.ARITY and not written(inner, call).spreads


def _left_over(at: Frame, callee: Value, ours: list[str], taken: frozenset[str]) -> Answer:
    if not ours:
        return HELD
    refusal = refusals.of_keyword(at, callee, ours[0], sorted(taken), BY_OWN_CHECK)
    return replace(refusal, is_type_error=False)


def _passed_on(
    at: Frame, callee: Function | LiveFunction, refusal: Refusal, binding: Binding
) -> Refusal:
    name = labels.label(at, callee)
    if isinstance(callee, Function):
        own = parameters_of(defining(at, callee), callee.definition)
    else:
        own = callee.entry["parameters"] or []
    unfilled = [parameter for place, parameter in enumerate(own) if place not in binding.named]
    free = [name for name, kind, _ in unfilled if kind in (EITHER, KEYWORD_ONLY)]
    accepted = [*free, *refusal.accepted] if refusal.is_unknown_keyword else ()
    is_wrapper = isinstance(callee, Function) and callee.closure is not None
    if is_wrapper or name.rpartition(".")[2] == refusal.callee.rpartition(".")[2]:
        return replace(refusal, accepted=accepted)
    refusal.taker = refusal.taker or refusal.callee
    package = labels.package(at, callee) or refusal.package
    return replace(refusal, callee=name, package=package, accepted=accepted, is_direct=False)
