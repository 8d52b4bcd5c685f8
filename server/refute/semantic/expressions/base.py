"""An expression as rules and library modules see it: what it is, and how it was written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic import bindings, labels, unknown_values, value_uses
from refute.semantic.answers import Unknown, Where
from refute.semantic.inference import computed_names, modules, namespaces
from refute.semantic.inference.frames import TRUSTING, only
from refute.semantic.inference.values import (
    NO_LITERAL,
    Instance,
    Module,
    Type,
    join,
    literal,
)
from refute.syntax import terms as t
from refute.syntax.modules import absolute_name
from refute.syntax.nodes import joined_name
from refute.syntax.summary import ITEMS

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope
    from refute.semantic.model import Model

WHOLE = Where()
LONGEST_CHAIN = 16
BY_TERM: dict[type, type[Expression]] = {}


class Expression:
    _receivers: Type | None = None

    def __init_subclass__(cls, of: type | None = None) -> None:
        """`of` is the kind of term for which `expression` makes this subclass."""
        if of:
            BY_TERM[of] = cls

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
        if self._receivers is None:
            self._receivers = namespaces.receivers(self.values)
        return self._receivers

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


def expression(model: Model, ref: t.Ref, where: Where = WHOLE) -> Expression:
    """Of the subclass that fits how it is written."""
    return BY_TERM.get(type(model.frame.terms[ref]), Expression)(model, ref, where)
