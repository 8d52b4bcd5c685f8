"""Judges every name of one scope.

A name is first looked at trustingly, which settles nearly all. One that seems false is looked at
again sceptically, with all that the rest of the project does, before it is accused.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from refute.finding import Finding, Kind
from refute.names import suggestions
from refute.names.inference import members, outside
from refute.names.inference.arguments import Refusal, written
from refute.names.inference.frames import SCEPTICAL, TRUSTING, Frame
from refute.names.inference.values import ANY, Function, LiveFunction, join
from refute.names.verdicts import attributes, guards, labels, signatures
from refute.names.verdicts.imports import Import
from refute.names.verdicts.presence import ABSENT, PRESENT, UNSURE, can_be_assigned, presence
from refute.names.verdicts.results import Part, Verdicts
from refute.source import terms as t
from refute.source.summary import AttributeSite, CallSite, ImportSite

if TYPE_CHECKING:
    from refute.names.inference.files import Scope

JUDGING = 2
"""The key of the frame that keeps a scope's verdicts."""
MOST_CALLERS = 6
NO_DICT = "Its instances have no `__dict__`, so no new attribute can be assigned."
BY_CALLERS = "This rests on the arguments that each call in this file passes."


def judging_frame(scope: Scope) -> Frame:
    if (frame := scope.frames.get(JUDGING)) is None:
        frame = scope.frames[JUDGING] = Frame(scope, TRUSTING)
    return frame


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

    def _views(self, ref: t.Ref, guard: int, mode: int) -> list[Frame]:
        """The frames in which to look at a term: the scope's own, or one for each of its calls."""
        if ANY not in self.frame.value(ref):
            return [self.at.visit(self.scope, mode)]
        if not self._is_seen_called or not guards.is_unconditional(self.scope, guard):
            return []
        return self._called_trustingly if mode == TRUSTING else _calls(self._sceptic, self.scope)

    @cached_property
    def _is_seen_called(self) -> bool:
        return _depends_on_callers(self.scope) and bool(self._called_trustingly)

    @cached_property
    def _called_trustingly(self) -> list[Frame]:
        return _calls(self.at, self.scope)

    def _attribute(self, site: AttributeSite, number: int) -> bool:
        term = self.frame.terms[site.term]
        assert type(term) is t.Attribute
        views = self._views(term.receiver, site.guard, TRUSTING)
        receivers = members.receivers(join([view.value(term.receiver) for view in views]))
        if not receivers or ANY in receivers:
            return False
        name, is_general = term.name, views[0] is self.frame
        answers = [presence(self.at, each, name, True) for each in receivers]
        if PRESENT in answers or UNSURE in answers:
            return is_general and PRESENT in answers
        is_called = site.term in self._callees
        if any(presence(self.at, each, name, is_called) is UNSURE for each in receivers):
            return False
        varies = any(labels.varies(self.at, each) for each in receivers)
        if guards.excuses(self.at, site.guard, "AttributeError", varies):
            return False
        views = self._views(term.receiver, site.guard, SCEPTICAL)
        possible = members.receivers(join([view.value(term.receiver) for view in views]))
        if not attributes.surely_lack(self._sceptic, possible, name, is_called):
            return False
        notes = [] if is_general else [BY_CALLERS]
        shown = outside.spelling(name) if name.startswith("_") and self._is_mangled(name) else name
        found = attributes.finding(self.at, Kind.ATTR, receivers, shown, notes)
        self.verdicts.refuted.append((Part(number), found))
        return True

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
        if not guards.excuses(self.at, site.guard, "AttributeError", varies=True):
            self.verdicts.total += 1
            found = attributes.finding(self.at, Kind.ATTR, receivers, term.name, [NO_DICT])
            self.verdicts.refuted.append((Part(number), found))

    def _call(self, site: CallSite, number: int) -> bool:
        term = self.frame.terms[site.term]
        assert type(term) is t.Call
        views = self._views(term.callee, site.guard, TRUSTING)
        answer = self._answer(self.at, views, term, [])
        if not isinstance(answer, Refusal):
            return answer and views[0] is self.frame
        callees = members.receivers(join([view.value(term.callee) for view in views]))
        varies = bool(answer.package) or any(labels.varies(self.at, each) for each in callees)
        if guards.excuses(self.at, site.guard, "TypeError", varies):
            return False
        notes = [] if views[0] is self.frame else [BY_CALLERS]
        methods = [each for each in callees if isinstance(each, Function | LiveFunction)]
        notes += attributes.basis(tuple(each.receiver for each in methods if each.receiver))
        views = self._views(term.callee, site.guard, SCEPTICAL)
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
                refusal.keyword, [n for n in refusal.accepted if n not in keywords]
            ),
            owner=refusal.callee,
            package=refusal.package,
            signature=refusal.signature,
            mismatch=refusal.mismatch,
        )
        self.verdicts.refuted.append((part, finding))


def _depends_on_callers(scope: Scope) -> bool:
    if not scope.is_function or scope.function.decorators:
        return False
    return any(p.annotation == t.NOTHING and p.name != "self" for p in scope.function.parameters)


def _calls(at: Frame, function: Scope, depth: int = 0) -> list[Frame]:
    """A frame for each call of the function in its own file; none if one cannot be followed."""
    frames: list[Frame] = []
    for caller, site in at.read_whole(function.file).calls(outside.call_name(function)):
        if any(g.catches or g.elsewhere for _, g in guards.chain(caller, site.guard)):
            return []
        is_followed = depth < 2 and _depends_on_callers(caller) and caller is not function
        is_followed = is_followed and guards.is_unconditional(caller, site.guard)
        views = _calls(at, caller, depth + 1) if is_followed else []
        for view in views or [at.visit(caller)]:
            binding = outside.call_binding(view, site, function)
            if binding is None or binding.refusal or len(frames) == MOST_CALLERS:
                return []
            frames.append(at.enter(function, None, binding))
    return frames
