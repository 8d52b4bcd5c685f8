"""A call: its arguments, when it runs, and whether its callee takes it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from refute.finding import Kind
from refute.semantic import bindings, running, unknown_values
from refute.semantic.answers import Answer, Refusal, Refuted, Varies, Where
from refute.semantic.calls import refusals, signatures
from refute.semantic.expressions.base import Expression
from refute.semantic.guards import environment_tests, nesting, outcomes
from refute.semantic.inference import namespaces, outside_stores
from refute.semantic.inference.arguments import Arguments, written
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import ANY
from refute.semantic.suggestions import ranking
from refute.syntax import terms as t
from refute.syntax.summary import UNGUARDED

IN_A_BRANCH = "That is how one branch above defines it, so the call fails whenever that is taken."


class Call(Expression, of=t.Call):
    term: t.Call
    is_discarded = False
    """It is a statement, so nothing gets its result."""
    _callee: Expression | None = None
    _callee_names: set[str] | None = None

    @property
    def callee(self) -> Expression:
        if self._callee is None:
            self._callee = self.part(self.term.callee, "func")
        return self._callee

    @property
    def callee_names(self) -> set[str]:
        """Its last name here and, since a bare name can be an alias, at its origin."""
        if self._callee_names is None:
            callee = self.callee
            origin = callee if type(callee.term) is t.Attribute else callee.origin
            self._callee_names = {callee.name, origin.name}
        return self._callee_names

    @property
    def positional(self) -> list[Expression]:
        """Those before any `*items`."""
        refs = self.term.arguments[: self._first_spread]
        return [self.part(ref, "args", n) for n, ref in enumerate(refs)]

    @property
    def keywords(self) -> dict[str, Expression]:
        given = enumerate(self.term.keywords)
        return {name: self.part(ref, "keywords", n, "value") for n, (name, ref) in given if name}

    @property
    def spreads(self) -> bool:
        """It has a `*items`."""
        return self._first_spread is not None

    @property
    def unpacks(self) -> bool:
        """It has a `**mapping`."""
        return any(not name for name, _ in self.term.keywords)

    def argument(self, position: int, name: str = "") -> Expression | None:
        """None if it is certainly not passed. A negative position is none."""
        spread = self._first_spread
        if 0 <= position < (len(self.term.arguments) if spread is None else spread):
            return self.part(self.term.arguments[position], "args", position)
        for number, (keyword, ref) in enumerate(self.term.keywords) if name else ():
            if keyword == name:
                return self.part(ref, "keywords", number, "value")
        may_come = (spread is not None and position >= 0) or (bool(name) and self.unpacks)
        return self.part(t.UNKNOWN) if may_come else None

    @property
    def is_always_reached(self) -> bool:
        """On every call of its function."""
        return any(site.term == self.ref for site in running.always_reached(self.model.frame.scope))

    @property
    def is_in_branch(self) -> bool:
        """Whether it runs only on one side of a test in its own scope."""
        scope = self.model.frame.scope
        around = [guard for where, guard in nesting.chain(scope, self._guard) if where is scope]
        return any(each.test > 0 and not each.validated for each in around)

    @property
    def is_in_lambda(self) -> bool:
        around = nesting.chain(self.model.frame.scope, self._guard)
        return any(guard.is_lambda for _, guard in around)

    @property
    def is_guarded(self) -> bool:
        """Whether a handler, or a look at a signature, allows for arguments that are refused."""
        at = self.model.frame
        if nesting.is_caught(at.scope, self._guard, "TypeError", False):
            return True
        return environment_tests.OBJECT in environment_tests.around(at, at.scope, self._guard)

    @property
    def _guard(self) -> int:
        sites = self.model.frame.scope.unit.sites
        return next((site.guard for site in sites if site[0] == self.ref), UNGUARDED)

    @property
    def read_too_early(self) -> list[str]:
        """For a call in a module's body: the names that it needs before the module binds them."""
        at = self.model.frame
        names = [] if at.scope.parent else bindings.read_too_early(at, self.ref)
        return [] if names and self.is_in_lambda else names

    def keyword(self, name: str) -> Where:
        """The place of a keyword's name; of the callee if it is not written out."""
        names = [each for each, _ in self.term.keywords]
        return (
            self.where.then("keywords", names.index(name)) if name and name in names else self.where
        )

    @property
    def arguments(self) -> Arguments:
        return written(self.model.views[0], self.term)

    @cached_property
    def answers(self) -> list[Answer]:
        """Whether the callee takes the arguments: one answer, or one for each false keyword."""
        answer = self._answer([])
        if type(answer) is not Refusal:
            return [answer]
        at, found = self.model.frame, [answer]
        if at.is_sceptical and any(
            outside_stores.stores_from_outside(at, n) for n in answer.through
        ):
            return [refusals.SUBSTITUTED]
        while found[-1].keyword in self.keywords:
            answer = self._answer([each.keyword for each in found])
            if type(answer) is not Refusal or answer.kind != Kind.KWARG:
                break
            found.append(answer)
        return list(found)

    def refuted(self, refusal: Refusal) -> Refuted:
        free = [name for name in refusal.accepted if name not in self.keywords]
        taken = f"Its arguments go on to `{refusal.taker}`, which refuses them."
        varies = Varies.NEVER if refusal.is_own else None
        return Refuted(
            self.keyword(refusal.keyword),
            f"`{refusal.callee}` {refusal.problem}",
            (taken, *refusal.evidence) if refusal.taker else refusal.evidence,
            lambda: ranking.for_keyword(self.model.frame, self.callee.receivers, refusal, free),
            self.callee.receivers,
            refusals.errors_of(refusal),
            varies if refusal.is_direct else Varies.ANYHOW,  # they may have gone to any library
            refusal.callee,
            refusal.package,
            refusal.signature,
            refusal.mismatch,
            refusal.keyword,
        )

    @property
    def _first_spread(self) -> int | None:
        terms = self.model.frame.terms
        for number, ref in enumerate(self.term.arguments):
            if type(terms[ref]) is t.Spread:
                return number
        return None

    def _answer(self, without: list[str]) -> Answer:
        answers = [self._answer_in(view, without) for view in self.model.views]
        return answers[0] if len(answers) == 1 else refusals.united(answers)

    def _answer_in(self, view: Frame, without: list[str]) -> Answer:
        term, at = self.term, self.model.frame
        callees = namespaces.receivers(view.value(term.callee))
        is_known = bool(callees) and ANY not in callees
        in_branches = self._defined_in_branches() if type(at.terms[term.callee]) is t.Merge else []
        if not is_known and not in_branches:
            return unknown_values.cause(view, term.callee)
        arguments = written(view, term)
        for keyword in without:
            arguments.keywords.pop(keyword, None)
        for ref in in_branches:
            if type(answer := signatures.judge(at, view.value(ref), arguments)) is Refusal:
                return replace(answer, evidence=(*answer.evidence, IN_A_BRANCH))
        if not is_known:
            return unknown_values.cause(view, term.callee)
        return signatures.judge(at, callees, arguments)

    def _defined_in_branches(self) -> list[t.Ref]:
        """The callee's `def`s that stand in a branch which the call is sure to follow."""
        at, found = self.model.frame, []
        unit = at.scope.unit
        for option in (each for each in self.callee.options if type(each.term) is t.FunctionDef):
            guard, tests = unit.conditional.get(option.ref, UNGUARDED), []
            while guard > self._guard:
                tests.append(unit.guards[guard])
                guard = unit.guards[guard].outer
            is_dead = any(outcomes.is_never(at, at.scope, each) for each in tests)
            found += [option.ref] * (bool(tests) and guard == self._guard and not is_dead)
        return found
