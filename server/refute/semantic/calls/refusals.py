"""Words refusals, and unites the answers of all that a callee may be."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from refute.finding import Kind
from refute.semantic import labels
from refute.semantic.answers import HELD, Answer, Refusal, Unknown, reason
from refute.semantic.inference.arguments import Arguments, Parameters, shown
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Type, Value
from refute.syntax.summary import OTHER_ERROR

Judge = Callable[[Frame, Type, Arguments], Answer]
"""Judges a call of any callee, for the parts of this package that meet one on their way."""
UNKNOWN_CALLEE = reason("unknown-callee", "it is not known what finally gets the arguments")
SUBSTITUTED = reason("substituted", "the project replaces a method that the arguments go through")
CALLEES_DISAGREE = reason(
    "callees-disagree", "it may be several callees, which refuse different things"
)


def united(answers: Sequence[Answer]) -> Answer:
    """A refusal only if all refuse the same thing."""
    refusals = [each for each in answers if type(each) is Refusal]
    if not answers:
        return UNKNOWN_CALLEE
    if len(refusals) < len(answers):
        return next((each for each in answers if type(each) is Unknown), HELD)
    is_agreed = len({(each.kind, each.keyword) for each in refusals}) == 1
    return refusals[0] if is_agreed else CALLEES_DISAGREE


def errors_of(refusal: Refusal) -> tuple[str, ...]:
    return ("TypeError",) if refusal.is_type_error else ("TypeError", OTHER_ERROR)


def described(
    at: Frame, refusal: Refusal, callee: Value, parameters: Parameters, hidden: int = 0
) -> Refusal:
    refusal.callee, refusal.package = labels.label(at, callee), labels.package(at, callee)
    refusal.signature = shown(refusal.callee.rpartition(".")[2], parameters, hidden)
    return refusal


def of_keyword(at: Frame, callee: Value, name: str, accepted: Sequence[str], why: str) -> Refusal:
    """Of a keyword that the callee takes in `**kwargs`, and then rejects."""
    return Refusal(
        Kind.KWARG,
        f"takes no keyword `{name}`",
        name,
        accepted=accepted,
        callee=labels.label(at, callee),
        package=labels.package(at, callee),
        evidence=(why,),
        is_unknown_keyword=True,
        is_direct=False,
    )
