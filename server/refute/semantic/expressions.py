"""An expression as rules and library modules see it: what it is, and how it was written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from refute.finding import Kind
from refute.semantic import bindings, labels, running, unknown_values, value_uses
from refute.semantic.answers import Answer, Refusal, Refuted, Unknown, Varies, Where
from refute.semantic.calls import refusals, signatures
from refute.semantic.guards import nesting
from refute.semantic.inference import computed_names, modules, namespaces, outside_stores
from refute.semantic.inference.arguments import Arguments, Parameters, written
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import (
    ANY,
    NO_LITERAL,
    Instance,
    Module,
    Type,
    join,
    literal,
)
from refute.semantic.suggestions import ranking
from refute.syntax import terms as t
from refute.syntax.modules import absolute_name
from refute.syntax.nodes import joined_name
from refute.syntax.summary import ITEMS, UNGUARDED, CallSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope
    from refute.semantic.model import Model

WHOLE = Where()
LONGEST_CHAIN = 16


class Expression:
    def __init__(self, model: Model, ref: t.Ref, where: Where = WHOLE) -> None:
        self.model = model
        """That of the scope in which it is written."""
        self.ref = ref
        self.where = where
        self.term: t.Term = model.frame.terms[ref]

    @property
    def values(self) -> Type:
        """All that it may be, None included."""
        views = self.model.views
        return (
            views[0].value(self.ref) if len(views) == 1 else join(v.value(self.ref) for v in views)
        )

    @property
    def receivers(self) -> Type:
        """Without None and sentinels, which working code rules out in ways not followed."""
        return namespaces.receivers(self.values)

    @property
    def why_unknown(self) -> Unknown:
        return unknown_values.cause(self.model.views[0], self.ref)

    @property
    def literal(self) -> object:
        """The one constant that it is, else NO_LITERAL."""
        term = self.term
        return term.value if type(term) is t.Constant else literal(self.values)

    @property
    def text(self) -> str | None:
        return found if isinstance(found := self.literal, str) else None

    @property
    def spellings(self) -> list[str]:
        """Regular expressions for the strings that it may be, with `.*` for a computed piece."""
        text = self.text
        return [re.escape(text)] if text else computed_names.of_key(self.model.views[0], self.ref)

    def may_spell(self, name: str) -> bool:
        return any(re.fullmatch(each, name) for each in self.spellings)

    @property
    def may_be_true(self) -> bool:
        return self.literal is NO_LITERAL or bool(self.literal)

    @property
    def is_builtin(self) -> bool:
        """Whether it is surely an instance of a built-in class."""
        values = self.receivers
        return bool(values) and all(
            type(each) is Instance and each.cls.package == "builtins" for each in values
        )

    @property
    def is_tested(self) -> bool:
        """Whether its scope compares it with something, or asks whether it is true."""
        return value_uses.is_tested(self.model.frame.scope.unit, self.term)

    @property
    def is_only_looked_at(self) -> bool:
        """Whether its function keeps it in a variable or a text, and at most tests it."""
        return value_uses.is_only_looked_at(self.model.frame.scope, self.ref)

    def piece(self, text: str, start: int = 0) -> Where:
        """The place of `text`, which stands at `start` in this string."""
        return Where(self.where.path, text, (self.text or "").count(text, 0, start))

    @property
    def name(self) -> str:
        """Its last name as written: `skip` for `pytest.mark.skip(...)`."""
        return t.last_name(self.model.frame.terms, self.ref)

    @property
    def origin(self) -> Expression:
        """What was written for it, followed through variables and imports that bind it once."""
        *_, last = self.chain()
        return last

    @property
    def options(self) -> list[Expression]:
        """Where branches meet, what each of them gave; otherwise nothing."""
        return list(map(self.part, self.term.options)) if type(self.term) is t.Merge else []

    @property
    def may_have_changed(self) -> bool:
        """Whether a scope that holds this container, on the way to its origin, puts into it."""
        held = [(e.model.frame.scope.unit, e.term) for e in self.chain()]
        names = [(unit, term.name) for unit, term in held if isinstance(term, t.Held | t.Name)]
        return any(not unit.mutated.isdisjoint((name, name + ITEMS)) for unit, name in names)

    @property
    def dotted(self) -> str:
        """Its full name by imports alone, so that the package need not be installed."""
        origin = self.origin
        match origin.term:
            case t.Imported(module, name):
                file = origin.model.frame.file
                whole = joined_name(module, name) if name else module
                return absolute_name(whole, file.module, file.is_package)
            case t.Attribute(receiver, name):
                return (owner := origin.part(receiver).dotted) and f"{owner}.{name}"
            case t.Name(name) if not bindings.binder(origin.model.frame, name):
                return f"builtins.{name}"
        return ""

    def is_one_of(self, *dotted: str) -> bool:
        """Whether it is one of these, by whichever name it was imported."""
        if self.dotted in dotted:
            return True
        value = only(self.receivers)
        top = labels.top_package(self.model.frame, value) if value else ""
        same_package = [each for each in dotted if each.partition(".")[0] == top]
        return any(self.model.is_same(value, self.model.resolve(each)) for each in same_package)

    def walk(self) -> Iterator[Expression]:
        """Itself, and all in its scope that it is computed from."""
        pending, seen = [self.ref], {self.ref}
        for ref in pending:
            yield self.part(ref)
            fresh = [each for each in t.operands(self.model.frame.terms[ref]) if each not in seen]
            pending += fresh
            seen.update(fresh)

    def part(self, ref: t.Ref, *steps: str | int) -> Expression:
        return expression(self.model, ref, self.where.then(*steps) if steps else self.where)

    def chain(self) -> Iterator[Expression]:
        """Itself, and each step to its `origin`."""
        current: Expression | None = self
        for _ in range(LONGEST_CHAIN):
            if current is None:
                return
            yield current
            current = current._earlier()

    def _earlier(self) -> Expression | None:
        at = self.model.frame
        term = self.term
        if isinstance(term, t.Held | t.Declared | t.NotNone):
            return self.part(term.value) if term.value > 0 else None
        if isinstance(term, t.Merge):
            return self.part(term.options[0]) if len(term.options) == 1 else None
        match term:
            case t.Name(name):
                return self._bound_once(bindings.binder(at, name), name)
            case t.Imported(module, name) if name:
                owner = only(modules.resolve(at.in_mode(TRUSTING), at.file, module))
            case t.Attribute(receiver, name):
                owner = only(self.model.views[0].value(receiver))
            case _:
                return None
        file = owner.file if type(owner) is Module else None
        return self._bound_once(file.scope, name) if file and not file.is_library else None

    def _bound_once(self, scope: Scope | None, name: str) -> Expression | None:
        if scope is None:
            return None
        model = self.model.inside(scope)
        refs = scope.unit.bound.get(name, [])
        is_once = len(refs) == 1 and name not in scope.unit.rebound
        return expression(model, refs[0], self.where) if is_once else None


class Constant(Expression):
    """A literal, written out."""


class Display(Expression):
    """A list, tuple, set or dict that is written out, a comprehension, or an f-string."""

    term: t.Display

    @property
    def kind(self) -> str:
        return self.term.type

    @property
    def items(self) -> list[Expression]:
        """A comprehension has one, which stands for all."""
        return [self.part(ref, "elts", n) for n, ref in enumerate(self.term.items)]

    @property
    def length(self) -> int | None:
        """None if it has a `*items`, or may be a comprehension."""
        terms, refs = self.model.frame.terms, self.term.items
        is_open = any(type(terms[ref]) is t.Spread for ref in refs)
        return None if is_open or (len(refs) == 1 and self.kind != "tuple") else len(refs)

    @property
    def pieces(self) -> list[Expression | None]:
        """Of an f-string: its texts, and the value of each field; None for one with a spec."""
        terms = self.model.frame.terms
        inner = [t.operands(terms[ref]) or (ref,) for ref in self.term.items]
        return [self.part(refs[0]) if len(refs) == 1 else None for refs in inner]

    @property
    def entries(self) -> list[tuple[Expression, Expression]]:
        """Of a dict. For a `**mapping`, both key and value are unknown."""
        refs = self.term.items if self.kind == "dict" else ()
        pairs = enumerate(zip(refs[::2], refs[1::2], strict=True))
        return [(self.part(k, "keys", n), self.part(v, "values", n)) for n, (k, v) in pairs]


class Attribute(Expression):
    """`receiver.name` is read."""

    term: t.Attribute
    is_deferred = False
    """It stands in an annotation that is evaluated only on demand."""
    _receiver: Expression | None = None

    @property
    def receiver(self) -> Expression:
        if self._receiver is None:
            self._receiver = self.part(self.term.receiver, "value")
        return self._receiver

    @property
    def call(self) -> Call | None:
        """The call whose callee it is."""
        terms = self.model.frame.terms
        for site in self.model.frame.scope.unit.sites:
            if type(site) is CallSite and t.operands(terms[site.term])[0] == self.ref:
                call = Call(self.model, site.term)
                call.is_discarded = site.discarded
                return call
        return None

    @property
    def assigned_values(self) -> list[Expression]:
        """All that the attribute is ever given; nothing unless its class's methods show all."""
        stores = value_uses.all_stores(self.model.frame, only(self.receiver.receivers), self.name)
        return [expression(self.model.inside(scope), ref) for scope, ref in stores]

    @property
    def is_called(self) -> bool:
        return self.ref in self.model.callees


class Subscript(Expression):
    """`receiver[key]` is read or assigned."""

    term: t.Index
    is_stored = False

    @property
    def receiver(self) -> Expression:
        return self.part(self.term.receiver, "value")

    @property
    def key(self) -> Expression:
        return self.part(self.term.key, "slice")


class Operation(Expression):
    """An operator is applied, or two values are ordered."""

    term: t.Operation

    @property
    def method(self) -> str:
        """Its special method's name without the underscores, such as `add` or `lt`."""
        return self.term.method

    @property
    def left(self) -> Expression:
        return self.part(self.term.left, "left")

    @property
    def right(self) -> Expression:
        return self.part(max(self.term.right, t.UNKNOWN), "right")


class Argument(Expression):
    """What the function that it stands in gets for one parameter."""

    term: t.Argument

    @property
    def position(self) -> int:
        return self.term.position


class Entered(Expression):
    """What `with manager as …` binds."""

    term: t.Entered

    @property
    def manager(self) -> Expression:
        return self.part(self.term.manager)


class Item(Expression):
    """What a loop or an unpacking takes from `items`."""

    term: t.Item

    @property
    def items(self) -> Expression:
        return self.part(self.term.items)


class Lambda(Expression):
    term: t.Lambda

    @property
    def parameters(self) -> Parameters:
        return [(name, kind, "..." if has else None) for name, kind, has in self.term.parameters]


class Reread(Expression):
    """An attribute or item is read just after it was assigned."""

    term: t.Assigned

    @property
    def value(self) -> Expression:
        return self.part(self.term.value)


class Call(Expression):
    term: t.Call
    is_discarded = False
    """It is a statement, so nothing gets its result."""
    _callee: Expression | None = None

    @property
    def callee(self) -> Expression:
        if self._callee is None:
            self._callee = self.part(self.term.callee, "func")
        return self._callee

    @property
    def callee_names(self) -> set[str]:
        """Its last name here and, since a bare name can be an alias, at its origin."""
        callee = self.callee
        return {callee.name} if type(callee) is Attribute else {callee.name, callee.origin.name}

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
    def is_guarded(self) -> bool:
        """Whether a handler is there for the `TypeError` of arguments that are refused."""
        return nesting.is_caught(self.model.frame.scope, self._guard, "TypeError", False)

    @property
    def _guard(self) -> int:
        sites = self.model.frame.scope.unit.sites
        return next((site.guard for site in sites if site[0] == self.ref), UNGUARDED)

    @property
    def read_too_early(self) -> list[str]:
        """For a call in a module's body: the names that it needs before the module binds them."""
        at = self.model.frame
        return [] if at.scope.parent else bindings.read_too_early(at, self.ref)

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
        return Refuted(
            self.keyword(refusal.keyword),
            f"`{refusal.callee}` {refusal.problem}",
            (taken, *refusal.evidence) if refusal.taker else refusal.evidence,
            lambda: ranking.for_keyword(self.model.frame, self.callee.receivers, refusal, free),
            self.callee.receivers,
            refusals.errors_of(refusal),
            # The keywords may have gone on to any library.
            None if refusal.is_direct else Varies.ANYHOW,
            refusal.callee,
            refusal.package,
            refusal.signature,
            refusal.mismatch,
            refusal.keyword,
        )

    @property
    def _first_spread(self) -> int | None:
        terms = self.model.frame.terms
        return next(
            (n for n, r in enumerate(self.term.arguments) if type(terms[r]) is t.Spread), None
        )

    def _answer(self, without: list[str]) -> Answer:
        answers = [self._answer_in(view, without) for view in self.model.views]
        return answers[0] if len(answers) == 1 else refusals.united(answers)

    def _answer_in(self, view: Frame, without: list[str]) -> Answer:
        term = self.term
        callees = namespaces.receivers(view.value(term.callee))
        if not callees or ANY in callees:
            return unknown_values.cause(view, term.callee)
        arguments = written(view, term)
        for keyword in without:
            arguments.keywords.pop(keyword, None)
        return signatures.judge(self.model.frame, callees, arguments)


BY_TERM: dict[type, type[Expression]] = {
    t.Constant: Constant,
    t.Display: Display,
    t.Attribute: Attribute,
    t.Index: Subscript,
    t.Operation: Operation,
    t.Call: Call,
    t.Argument: Argument,
    t.Entered: Entered,
    t.Item: Item,
    t.Lambda: Lambda,
    t.Assigned: Reread,
}


def expression(model: Model, ref: t.Ref, where: Where = WHOLE) -> Expression:
    """Of the subclass that fits how it is written."""
    return BY_TERM.get(type(model.frame.terms[ref]), Expression)(model, ref, where)
