"""Judges every name of one scope.

A name is first looked at trustingly, which settles nearly all. One that seems false is looked at
again sceptically, with all that the rest of the project does, before it is accused.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from refute.finding import Finding, Kind
from refute.names import suggestions
from refute.names.inference import members, outside
from refute.names.inference.arguments import Refusal, written
from refute.names.inference.frames import SCEPTICAL, Frame
from refute.names.inference.values import ANY, Function, LiveFunction, Type, join
from refute.names.verdicts import additions, attributes, guards, signatures
from refute.names.verdicts.callers import Route, View, seen_calls
from refute.names.verdicts.imports import Import
from refute.names.verdicts.presence import ABSENT, PRESENT, UNSURE, can_be_assigned, presence
from refute.names.verdicts.results import Part, Verdicts
from refute.names.verdicts.variation import Varies, variation
from refute.syntax import terms as t
from refute.syntax.summary import AttributeSite, CallSite, ImportSite

if TYPE_CHECKING:
    from refute.names.inference.files import Scope

DEFERRED = "The annotation is evaluated only on demand, as by `get_type_hints`, and then fails."
NO_DICT = "Its instances have no `__dict__`, so no new attribute can be assigned."


def verdicts_of(frame: Frame) -> Verdicts:
    found: Verdicts | None = frame.memo.get("verdicts")
    if found is None:
        found = frame.memo["verdicts"] = Judge(frame).all_sites()
    return found


class Judge:
    def __init__(self, at: Frame) -> None:
        self.at = at
        self.scope = at.scope
        self.frame = at.visit(at.scope)
        self.verdicts = Verdicts()

    def all_sites(self) -> Verdicts:
        for number, site in enumerate(self.scope.unit.sites):
            try:
                if isinstance(site, ImportSite):
                    Import(self.at, site, number, self.verdicts).judge()
                    continue
                if isinstance(site, CallSite):
                    is_decided = self._call(site, number)
                elif site.stored:
                    self._store(site, number)
                    continue
                else:
                    is_decided = self._attribute(site, number)
            except RecursionError:
                is_decided = False
            self.verdicts.total += 1
            if not is_decided:
                self.verdicts.undecided.append(number)
        return self.verdicts

    @cached_property
    def _callees(self) -> set[t.Ref]:
        return {term.callee for term in self.frame.terms if type(term) is t.Call}

    @cached_property
    def _sceptic(self) -> Frame:
        return self.at.in_mode(SCEPTICAL)

    def _views(self, ref: t.Ref, guard: int) -> Iterator[View]:
        """The ways to look at a term: for any call of the scope, and then for the calls seen."""
        if ANY not in self.frame.value(ref):
            yield self._general
        if not guards.is_unconditional(self.scope, guard) or not self._is_passed_in(ref):
            return
        if guards.is_unconditional(self.scope, guard, loops_too=False):
            yield from (View(self.scope, dict([call])) for call in self._seen_calls.items())
        elif self._seen_calls:
            # A loop may not run for one call, but it is hardly meant to run for none.
            yield View(self.scope, self._seen_calls)

    def _is_passed_in(self, ref: t.Ref) -> bool:
        """Whether a caller's arguments can have a bearing on the term."""
        pending, seen = [ref], {ref}
        while pending:
            term = self.frame.terms[pending.pop()]
            if type(term) is t.Argument:
                return True
            inner = (term[0],) if isinstance(term, t.Entered | t.Awaited) else t.operands(term)
            pending += set(inner) - seen
            seen.update(inner)
        return False

    @cached_property
    def _general(self) -> View:
        return View(self.scope, {(): self.frame})

    @cached_property
    def _seen_calls(self) -> dict[Route, Frame]:
        return seen_calls(self.at, self.scope)

    def _attribute(self, site: AttributeSite, number: int) -> bool:
        term = self.frame.terms[site.term]
        assert type(term) is t.Attribute
        for view in self._views(term.receiver, site.guard):
            receivers = _values(view.trusting, term.receiver)
            if not receivers or ANY in receivers:
                continue
            answers = [presence(self.at, each, term.name, True) for each in receivers]
            if PRESENT in answers and view is self._general:
                return True
            is_absent = PRESENT not in answers and UNSURE not in answers
            if is_absent and (found := self._refuted(site, term, view, receivers)):
                self.verdicts.refuted.append((Part(number), found))
                return True
        return False

    def _refuted(
        self, site: AttributeSite, term: t.Attribute, view: View, receivers: Type
    ) -> Finding | None:
        name, is_called = term.name, site.term in self._callees
        if site.deferred and not all(
            additions.lacks_for_type_checkers(self.at, r, name) for r in receivers
        ):
            return None
        if any(presence(self.at, each, name, is_called) is UNSURE for each in receivers):
            return None
        varies = variation(self.at, receivers)
        if guards.excuses(self.at, site.guard, "AttributeError", varies):
            return None
        possible = _values(view.sceptical(self._sceptic), term.receiver)
        if not attributes.surely_lack(self._sceptic, possible, name, is_called):
            return None
        shown = outside.spelling(name) if name.startswith("_") and self._is_mangled(name) else name
        return attributes.finding(
            self.at, Kind.ATTR, receivers, shown, view.notes + [DEFERRED] * site.deferred
        )

    def _is_mangled(self, name: str) -> bool:
        scope: Scope | None = self.scope
        while scope and not scope.is_class:
            scope = scope.parent
        owner = scope.definition.name.lstrip("_") if scope and scope.definition else None
        return name.startswith(f"_{owner}__")

    def _store(self, site: AttributeSite, number: int) -> None:
        term = self.frame.terms[site.term]
        assert type(term) is t.Attribute
        receivers = members.receivers(self.frame.value(term.receiver))
        if not receivers or any(
            can_be_assigned(self.at, r, term.name) is not ABSENT for r in receivers
        ):
            return
        possible = members.receivers(self.at.visit(self.scope, SCEPTICAL).value(term.receiver))
        if not all(attributes.surely_refuses(self._sceptic, each, term.name) for each in possible):
            return
        if not guards.excuses(self.at, site.guard, "AttributeError", Varies.ANYHOW):
            self.verdicts.total += 1
            found = attributes.finding(self.at, Kind.ATTR, receivers, term.name, [NO_DICT])
            self.verdicts.refuted.append((Part(number), found))

    def _call(self, site: CallSite, number: int) -> bool:
        term = self.frame.terms[site.term]
        assert type(term) is t.Call
        for view in self._views(term.callee, site.guard):
            answer = self._answer(self.at, view.trusting, term, [])
            if answer is True and view is self._general:
                return True
            if isinstance(answer, Refusal) and self._confirm(site, term, view, answer, number):
                return True
        return False

    def _confirm(
        self, site: CallSite, term: t.Call, view: View, first: Refusal, number: int
    ) -> bool:
        callees = _values(view.trusting, term.callee)
        # The keywords may have gone on to any library.
        is_passed_on = first.evidence and first.evidence != (signatures.BY_TYPESHED,)
        varies = Varies.ANYHOW if is_passed_on else variation(self.at, callees)
        errors = signatures.errors_of(first)
        if any(guards.excuses(self.at, site.guard, error, varies) for error in errors):
            return False
        if any(outside.stores_from_outside(self._sceptic, name) for name in first.through):
            return False  # the project puts something of its own in the arguments' way
        methods = [each for each in callees if isinstance(each, Function | LiveFunction)]
        notes = view.notes + attributes.basis(tuple(m.receiver for m in methods if m.receiver))
        views = view.sceptical(self._sceptic)
        refused: list[str] = []
        # One call may have several false keywords.
        while isinstance(answer := self._answer(self._sceptic, views, term, refused), Refusal):
            if refused and answer.kind != Kind.KWARG:
                break
            self._refuse_call(term, number, answer, notes)
            refused.append(answer.keyword)
            if answer.keyword not in dict(term.keywords) or not answer.keyword:
                break
        return bool(refused)

    def _answer(
        self, at: Frame, views: list[Frame], term: t.Call, without: list[str]
    ) -> Refusal | bool:
        answers = []
        for view in views:
            callees = members.receivers(view.value(term.callee))
            arguments = written(view, term)
            for keyword in without:
                arguments.keywords.pop(keyword, None)
            answers.append(signatures.judge(at, callees, arguments))
        return answers[0] if len(answers) == 1 else signatures.united(answers)

    def _refuse_call(self, term: t.Call, number: int, refusal: Refusal, notes: list[str]) -> None:
        keywords = [name for name, _ in term.keywords]
        is_written = bool(refusal.keyword) and refusal.keyword in keywords
        part = Part(number, keyword=keywords.index(refusal.keyword) if is_written else None)
        finding = Finding(
            refusal.kind,
            attributes.NOWHERE,
            refusal.keyword,
            f"`{refusal.callee}` {refusal.problem}",
            (*refusal.evidence, *notes),
            suggestions.for_keyword(
                refusal.keyword, [n for n in refusal.accepted if n not in keywords], refusal.needed
            ),
            owner=refusal.callee,
            package=refusal.package,
            signature=refusal.signature,
            mismatch=refusal.mismatch,
        )
        self.verdicts.refuted.append((part, finding))


def _values(frames: list[Frame], ref: t.Ref) -> Type:
    values = frames[0].value(ref) if len(frames) == 1 else join([f.value(ref) for f in frames])
    return members.receivers(values)
