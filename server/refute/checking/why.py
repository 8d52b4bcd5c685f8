"""Tells how each name on some lines was judged, and why."""

from __future__ import annotations

from collections.abc import Container, Iterator

from refute.checking.files import scopes, withdrawn
from refute.checking.judging import DEFINITION, TOO_DEEP, Accusation, Judge, Ruling, site_numbers
from refute.checking.placing import Placer
from refute.checking.results import Explanation
from refute.semantic import ANY, Call, Import, Instance, Unavailable, Unknown, Where, reason, sites
from refute.semantic.expressions import expression
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import JUDGING, frame_of
from refute.syntax.text import Source

UNAVAILABLE = reason("unavailable", "the import could not be checked")
CLAIMS: dict[type, str] = {Call: "the call of `{}`", Import: "the import of `{}`"}


def explain(file: File, source: Source, lines: Container[int]) -> list[Explanation]:
    found: list[Explanation] = []
    for scope, placer in scopes(file, source):
        judge = Judge(frame_of(scope, JUDGING))
        for number in site_numbers(scope):
            if number == DEFINITION or any(line in lines for line in placer.lines(number)):
                found += _of_site(judge, number, placer, source)
    return sorted((each for each in found if each.span.line in lines), key=lambda each: each.span)


def _of_site(judge: Judge, number: int, placer: Placer, source: Source) -> Iterator[Explanation]:
    rulings: list[Ruling] = judge.rulings(number)
    has_subject = rulings and number != DEFINITION and TOO_DEEP not in rulings
    subject = _subject(judge, number) if has_subject else ""
    claim = CLAIMS.get(type(judge.site(number, judge.general)), "`{}`")
    for ruling in dict.fromkeys(rulings):
        span, name = placer.place(number, ruling.where if type(ruling) is Accusation else Where())
        name = claim.format(name) if name else "the call"
        if type(ruling) is Accusation:
            ruling = withdrawn(ruling, source, placer.function_up_to(span.line)) or ruling
        if type(ruling) is Accusation:
            why = " ".join([f"{ruling.finding.detail}.", *ruling.finding.evidence])
            yield Explanation(span, name, subject, "refuted", why.removesuffix("."))
        elif type(ruling) is Unavailable:
            why = f"{UNAVAILABLE.text}: {ruling.reason}"
            yield Explanation(span, name, subject, "unknown", why, UNAVAILABLE.key)
        elif type(ruling) is Unknown:
            yield Explanation(span, name, subject, "unknown", ruling.text, ruling.key)
        else:
            yield Explanation(span, name, subject, "held")


def _subject(judge: Judge, number: int) -> str:
    model, unit = judge.general, judge.scope.unit
    values = expression(model, sites.subject_of(unit.sites[number], unit)).receivers
    if not values or ANY in values:
        return ""
    words = [
        f"an instance of `{model.label(each)}`" + (f", by {each.basis}" if each.basis else "")
        if type(each) is Instance
        else f"`{model.label(each)}`"
        for each in values
    ]
    return " or ".join(dict.fromkeys(words))
