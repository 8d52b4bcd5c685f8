"""Judges every site of one scope.

A rule first gets a model that trusts annotations, which settles nearly all. What it refutes must
pass the guards, and then a second look with all that the rest of the project does.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from refute.finding import Finding, Span
from refute.rules import Check, all_rules
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    ClassObject,
    Definition,
    Function,
    Import,
    Instance,
    LiveFunction,
    Model,
    Refuted,
    Site,
    Type,
    Unavailable,
    Unknown,
    Varies,
    Verdict,
    Where,
    labels,
    reason,
    sites,
)
from refute.semantic.calls.seen_calls import Route, seen_calls
from refute.semantic.guards import excuses, nesting, shadowing
from refute.semantic.guards.excuses import Failure
from refute.semantic.guards.variation import variation
from refute.semantic.inference.files import Scope
from refute.semantic.inference.frames import SCEPTICAL, Frame
from refute.syntax import terms as t
from refute.syntax.summary import UNGUARDED, CallSite

CONTRADICTED = reason(
    "contradicted", "the project's code shows other values there, for which it holds"
)
TOO_DEEP = reason("too-deep", "its value lies at the end of too long a chain")
BY_CALLER = "This rests on an argument that a call in the project passes."
HIDDEN = "The catch-all around it hides this failure at run time too."
DEFINITION = -1
"""The number of the site that is the scope's own `def` or `class`."""
NOWHERE = Span(0, 0, 0, 0)
COUNTED = (Attribute, Call, Import)
"""The sites that the summary counts as names even where they hold."""


@dataclass(frozen=True, slots=True)
class Accusation:
    finding: Finding
    """Still without its span and token."""
    where: Where
    rests_on_annotation: bool
    changed_in: str


@dataclass(slots=True)
class Verdicts:
    """Each with its site's number. They hold no positions, so they outlast an edit above them."""

    total: int = 0
    refuted: list[tuple[int, Accusation]] = field(default_factory=list)
    unavailable: list[tuple[int, Unavailable, bool]] = field(default_factory=list)
    """With whether the author expects that the import may fail."""
    undecided: list[int] = field(default_factory=list)


Ruling = Verdict | Accusation


def site_numbers(scope: Scope) -> range:
    return range(DEFINITION if scope.parent else 0, len(scope.unit.sites))


@cache
def _all_checks(kind: type) -> list[Check]:
    return [check for rule in all_rules().values() for check in rule.tests if check.site is kind]


@cache
def _names(kind: type) -> frozenset[str]:
    """Those for which some check is meant."""
    return frozenset().union(*(each.named | _last_names(each.to) for each in _all_checks(kind)))


@cache
def _checks(kind: type, name: str = "", callees: frozenset[str] = frozenset()) -> list[Check]:
    """Those that may apply to a site of this name, or to a call that goes by one of `callees`."""
    named = [check for check in _all_checks(kind) if not check.named or name in check.named]
    return [check for check in named if not check.to or callees & _last_names(check.to)]


def _checks_of(site: Site | Definition) -> list[Check]:
    kind: type = type(site)
    if not (names := _names(kind)):
        return _checks(kind)
    known = names & (site.callee_names if type(site) is Call else {getattr(site, "name", "")})
    if not known:
        return _checks(kind)
    name = getattr(site, "name", "")
    return _checks(kind, name if name in known else "", known)


def _last_names(targets: tuple[str, ...]) -> frozenset[str]:
    return frozenset(target.rpartition(".")[2] for target in targets)


class Judge:
    def __init__(self, at: Frame) -> None:
        self.at = at
        self.scope = at.scope
        self.general = Model(at, [at.visit(at.scope)])

    def verdicts(self, numbers: range) -> Verdicts:
        found, raws = Verdicts(), self.scope.unit.sites
        for number in numbers:
            if not (rulings := self.rulings(number)):
                continue
            is_counted = number != DEFINITION and sites.kind_of(raws[number]) in COUNTED
            for ruling in rulings:
                found.total += is_counted or type(ruling) is Accusation
                if ruling is HELD:
                    continue
                if type(ruling) is Accusation:
                    found.refuted.append((number, ruling))
                elif type(ruling) is Unavailable:
                    found.unavailable.append((number, ruling, self._is_optional(number, ruling)))
                if is_counted and type(ruling) in (Unknown, Unavailable):
                    found.undecided.append(number)
        return found

    def rulings(self, number: int) -> list[Ruling]:
        """For any call of the scope; where that leaves a doubt, for the calls that are seen."""
        try:
            found = self._in_view(number, self.general, None)
            if not found or (len(found) == 1 and found[0] is HELD):
                return found
            kinds = set(map(type, found))
            if Unknown in kinds and Accusation not in kinds and number != DEFINITION:
                for calls in self._callers(number):
                    seen = self._in_view(number, Model(self.at, list(calls.values())), calls)
                    if accused := [each for each in seen if type(each) is Accusation]:
                        return list(accused)
        except RecursionError:
            return [TOO_DEEP]
        return found

    def site(self, number: int, model: Model) -> Site | Definition:
        if number == DEFINITION:
            return model.here
        return sites.site_of(model, self.scope.unit.sites[number])

    def _in_view(self, number: int, model: Model, calls: dict[Route, Frame] | None) -> list[Ruling]:
        site = self.site(number, model)
        found: list[Ruling] = []
        for check in _checks_of(site):
            if check.to and not (type(site) is Call and site.callee.is_one_of(*check.to)):
                continue
            if not (verdicts := [*check.test(site, model)]):
                continue
            if Refuted in map(type, verdicts):
                found += self._confirmed(number, check, verdicts, calls)
            else:
                found += verdicts
        return found

    def _confirmed(
        self, number: int, check: Check, verdicts: list[Verdict], calls: dict[Route, Frame] | None
    ) -> Iterator[Ruling]:
        again: list[Verdict] | None = None
        for verdict in verdicts:
            if type(verdict) is not Refuted:
                yield verdict
            elif excuse := self._excuse(number, check, verdict):
                yield excuse
            else:
                again = self._second_look(number, check, calls) if again is None else again
                if any(type(each) is Refuted and each.where == verdict.where for each in again):
                    shadowed = shadowing.excuse(self.at, verdict.about)
                    yield shadowed or self._accusation(number, check, verdict, calls is not None)
                else:
                    yield next((each for each in again if type(each) is Unknown), CONTRADICTED)

    def _excuse(self, number: int, check: Check, refuted: Refuted) -> Unknown | None:
        at, about = self.at, refuted.about
        raw = self.scope.unit.sites[number] if number != DEFINITION else None
        if type(raw) is CallSite:
            if excuses.is_asked_for_error(self.scope, raw.term):
                return excuses.CAUGHT
            if refuted.signature and excuses.is_for_other_signature(at, raw):
                return excuses.ATTEMPTED
        shown = variation(at, about) if about else Varies.NEVER
        varies = (shown if about else Varies.ANYHOW) if refuted.varies is None else refuted.varies
        is_own = shown is Varies.NEVER or self._is_own_field(number, about)
        for error in refuted.raises or (check.rule.raises,):
            failure = Failure(error, varies, is_own, bool(refuted.changed_in), refuted.name)
            if found := excuses.excuse(at, self._guard(number), failure):
                return found
        return None

    def _is_own_field(self, number: int, about: Type) -> bool:
        """The data of a project's class is its own to declare, even below a library's base."""
        site = self.site(number, self.general)
        is_read = type(site) is Attribute and not site.is_called and site.name[0] != "_"
        return is_read and all(
            isinstance(each, Instance | ClassObject) and not each.cls.package for each in about
        )

    def _second_look(
        self, number: int, check: Check, calls: dict[Route, Frame] | None
    ) -> list[Verdict]:
        sceptic = self.at.in_mode(SCEPTICAL)
        views = [sceptic.visit(self.scope)]
        if calls is not None:
            found = seen_calls(sceptic, self.scope)
            if not calls.keys() <= found.keys():
                return [HELD]
            views = [found[route] for route in calls]
        model = Model(sceptic, views)
        return list(check.test(self.site(number, model), model))

    def _accusation(
        self, number: int, check: Check, refuted: Refuted, is_by_caller: bool
    ) -> Accusation:
        at, about, basis = self.at, refuted.about, _basis(refuted.about)
        notes = [BY_CALLER] * is_by_caller + [f"This rests on {basis}."] * bool(basis)
        notes += [HIDDEN] * (
            bool(check.rule.raises) and excuses.is_hidden(self.scope, self._guard(number))
        )
        finding = Finding(
            check.rule.kind,
            NOWHERE,
            "",
            refuted.detail,
            (*refuted.evidence, *notes),
            tuple(refuted.suggest()),
            owner=refuted.owner or " | ".join(dict.fromkeys(labels.label(at, v) for v in about)),
            package=refuted.package if refuted.owner or not about else labels.package(at, about[0]),
            signature=refuted.signature,
            mismatch=refuted.mismatch,
            rewrites=refuted.rewrites,
        )
        return Accusation(finding, refuted.where, bool(basis), refuted.changed_in)

    def _guard(self, number: int) -> int:
        return UNGUARDED if number == DEFINITION else self.scope.unit.sites[number].guard

    def _is_optional(self, number: int, unavailable: Unavailable) -> bool:
        guard, failure = self._guard(number), Failure("ImportError", Varies.ANYHOW, False, True)
        if excuses.excuse(self.at, guard, failure):
            return True
        return unavailable.missing and self.at.notes(self.at.file).alters_imports

    def _callers(self, number: int) -> Iterator[dict[Route, Frame]]:
        """Groups of the calls that are seen. A site is refuted if it fails in all of one group."""
        unit, guard = self.scope.unit, self._guard(number)
        if not self.scope.is_function:
            return
        given = _passed_in(unit.terms, sites.subject_of(unit.sites[number], unit))
        if not given or not nesting.is_unconditional(self.scope, guard, given=given):
            return
        if nesting.is_unconditional(self.scope, guard, for_each_call=True):
            yield from (dict([call]) for call in self._seen_calls.items())
        elif self._seen_calls:
            yield self._seen_calls

    @cached_property
    def _seen_calls(self) -> dict[Route, Frame]:
        return seen_calls(self.at, self.scope)


def _passed_in(terms: list[t.Term], ref: t.Ref) -> set[t.Ref]:
    """The parameters that have a bearing on the term."""
    pending, seen = [ref], {ref}
    while pending:
        term = terms[pending.pop()]
        inner = (term[0],) if isinstance(term, t.Entered | t.Awaited) else t.operands(term)
        pending += set(inner) - seen
        seen.update(inner)
    return {each for each in seen if type(terms[each]) is t.Argument}


def _basis(values: Type) -> object:
    """The annotation that says what the first of them, or of their receivers, is."""
    owners = [v.receiver if isinstance(v, Function | LiveFunction) else v for v in values]
    return next((each.basis for each in owners if type(each) is Instance and each.basis), None)
