"""Whether a callable written in C takes some arguments."""

from __future__ import annotations

from collections.abc import Iterator

from refute.finding import Kind
from refute.semantic import labels
from refute.semantic.answers import HELD, Answer, Refusal, reason
from refute.semantic.calls import refusals
from refute.semantic.inference.arguments import (
    Arguments,
    Parameters,
    bind,
    defining,
    overloads,
    parameters_of,
)
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ANY,
    Function,
    LiveFunction,
    Value,
)
from refute.syntax.terms import DOUBLE_STAR, EITHER, POSITIONAL_ONLY, STAR

NO_SIGNATURE = reason("no-signature", "it is compiled, and states no signature to go by")
BY_TYPESHED = "It is written in C and states no signature. Every overload in typeshed refuses this."


def answer(
    at: Frame, callee: Value, own: Parameters | None, stated: list[Function], arguments: Arguments
) -> Answer:
    """A callable written in C. Its stub must agree with what it says of itself."""
    receiver = callee.receiver if type(callee) is LiveFunction else None
    hidden = int(receiver is not None)
    is_vague = own is None or {STAR, DOUBLE_STAR} <= {kind for _, kind, _ in own}
    refusal = None
    if own is not None and not is_vague:
        refusal = bind(own, arguments.after((ANY,)) if hidden else arguments, hidden).refusal
        if refusal is None:
            return HELD
    by_stub = []
    for found in (each for function in stated for each in _overloads(at, function, arguments)):
        if found[0] is None:
            return NO_SIGNATURE if refusal else HELD
        by_stub.append(found)
    if own is not None and refusal:
        # A library writes such a signature by hand, and may mark as keyword-only what is not.
        is_library = at.env.installed.has(labels.top_package(at, callee))
        if is_library and refusal.mismatch and refusal.mismatch.keyword_only:
            return NO_SIGNATURE
        return refusals.described(at, refusal, callee, own, hidden)
    typeshed = at.env.installed.typeshed
    if not by_stub or not all(each.scope.file.path.startswith(typeshed) for each in stated):
        return NO_SIGNATURE
    refused = [(found, parameters, skip) for found, parameters, skip in by_stub if found]
    # The overload that comes nearest: one that takes the keywords, and most arguments.
    refusal, parameters, hidden = max(refused, key=lambda r: (r[0].kind == Kind.ARITY, len(r[1])))
    doc = callee.entry["doc"] if type(callee) is LiveFunction else ""
    if refusal.mismatch and refusal.mismatch.missing and arguments.positional and "[" in doc:
        # Its own first line shows optional arguments, which a stub may insist on.
        return NO_SIGNATURE
    if refusal.keyword and not arguments.positional and _may_name_first(refusal.keyword, refused):
        return NO_SIGNATURE
    refusal.evidence = (BY_TYPESHED,)
    return refusals.described(at, refusal, callee, parameters, hidden)


def _may_name_first(keyword: str, refused: list[tuple[Refusal, Parameters, int]]) -> bool:
    """It parses keywords, and typeshed may not know that of its first: `bytes(source=…)`."""
    given = [each for _, parameters, hidden in refused for each in parameters[hidden:]]
    kinds = {kind for _, kind, _ in given}
    return {POSITIONAL_ONLY, EITHER} <= kinds and all(name != keyword for name, _, _ in given)


def _overloads(
    at: Frame, function: Function, arguments: Arguments
) -> Iterator[tuple[Refusal | None, Parameters, int]]:
    outer, hidden = defining(at, function), int(function.receiver is not None)
    passed = arguments.after((ANY,)) if hidden else arguments
    for each in overloads(outer, function.definition):
        parameters = parameters_of(outer, each)
        parameters = _with_unnamed_receiver(parameters) if hidden else parameters
        yield bind(parameters, passed, hidden).refusal, parameters, hidden


def _with_unnamed_receiver(parameters: Parameters) -> Parameters:
    """In C the receiver has no name that a keyword could clash with."""
    if not parameters or parameters[0][1] != EITHER:
        return parameters
    return [(parameters[0][0], POSITIONAL_ONLY, None), *parameters[1:]]
