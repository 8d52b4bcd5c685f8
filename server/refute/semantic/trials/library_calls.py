"""A call of an installed library, as trials of its arguments need it."""

from __future__ import annotations

from functools import cached_property

from refute.environment.tables import LiveParameter
from refute.semantic import labels
from refute.semantic.answers import Refuted, Varies, Where
from refute.semantic.expressions import Call, Expression
from refute.semantic.inference import live_values
from refute.semantic.inference.arguments import defining, parameters_of
from refute.semantic.inference.frames import only
from refute.semantic.inference.values import ANY, ClassObject, Instance, LiveFunction, Value
from refute.semantic.trials import asking, recipes, replays
from refute.semantic.trials.recipes import Recipe
from refute.syntax.terms import EITHER, KEYWORD_ONLY


class LibraryCall:
    def __init__(self, call: Call, callee: Value | None) -> None:
        """`callee` is None where only running the code before it would tell."""
        self.call, self.callee, self.at = call, callee, call.model.frame

    @cached_property
    def written(self) -> Recipe:
        return recipes.of_call(self.call)

    @cached_property
    def replayed(self) -> Recipe:
        """As exact as it can be made, which may cost the trial more."""
        return self.written if self.written.is_exact else replays.of(self.call) or self.written

    @cached_property
    def parameters(self) -> list[LiveParameter]:
        function = self.callee
        if type(function) is ClassObject:
            function = only(self.at.member(Instance(function.cls), "__init__"))
        if type(function) is not LiveFunction:
            return []
        if found := function.entry.get("wrapped") or function.entry["parameters"]:
            return found
        stated = live_values.declared(self.at, function)
        return [p for f in stated for p in parameters_of(defining(self.at, f), f.definition)]

    @cached_property
    def named(self) -> list[str]:
        """The keywords that it states."""
        stated = [name for name, kind, _ in self.parameters if kind in (EITHER, KEYWORD_ONLY)]
        return [name for name in stated if name not in ("self", "cls")]

    @cached_property
    def documented_words(self) -> list[str]:
        path = live_values.path_of(self.callee)
        answer = self.at.env.oracle.ask(str(path[0]), "advice.quoted_words", path) if path else {}
        return list(answer.get("words", ()))

    def general(self, place: int | str, value: Recipe, is_close: bool = False) -> Recipe:
        """The least call that has `value` at this place, so that many calls share its trial.

        A close one keeps how the callee was made, and the words that may select what it does.
        """

        def argument(given: Expression) -> Recipe:
            is_kept = is_close and (given.text or "").isidentifier()
            return recipes.of(given) if is_kept else recipes.general(given)

        call, needed = self.call, [name for name, _, default in self.parameters if default is None]
        positional = list(map(argument, call.positional))
        keywords = {k: argument(v) for k, v in call.keywords.items() if k in needed}
        if isinstance(place, int):
            positional[place] = value
        else:
            keywords[place] = value
        callee = (recipes.general if self.callee and not is_close else recipes.of)(call.callee)
        return recipes.called(callee, positional, keywords)

    def refuted(
        self, where: Where, problem: str, evidence: tuple[str, ...], answer: asking.Answer
    ) -> Refuted:
        at, callee = self.at, self.callee
        label = labels.label(at, callee) if callee else self.call.name
        return Refuted(
            where,
            f"`{label}` {problem}",
            evidence,
            about=(callee,) if callee else (),
            raises=asking.errors(answer),
            varies=Varies.ANYHOW,
            owner=label,
            package=at.env.installed.distribution(self.written.package).label,
        )


def may_be_one(call: Call) -> bool:
    """The cheap part of `of`, which spares a look at the arguments of most calls."""
    at, callees = call.model.frame, call.callee.receivers
    if callees != (ANY,):
        callee = only(callees)
        if callee is None or not at.env.installed.has(labels.top_package(at, callee)):
            return False
    return not call.spreads and not call.unpacks


def of(call: Call) -> LibraryCall | None:
    """None if it may call anything else, or has arguments that are not written out."""
    if not may_be_one(call):
        return None
    callee = call.callee.receivers[0]
    found = LibraryCall(call, None if callee is ANY else callee)
    library = found.written.module and found.at.env.library(found.written.package)
    if library and library.is_set_up_by_project:
        return None
    if found.written.module and found.callee is None:
        # With stand-ins, the code before it might give a callee of another class.
        found.written = found.replayed
    return found if found.written.module and (found.callee or found.written.is_exact) else None
