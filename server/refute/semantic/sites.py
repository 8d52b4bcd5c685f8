"""The places in code that a rule can check. Calls, attributes and the like are expressions."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from refute.semantic import bindings, imports
from refute.semantic.absence import Absent
from refute.semantic.answers import Held, Unavailable, Unknown, Where
from refute.semantic.expressions import (
    WHOLE,
    Attribute,
    Call,
    Expression,
    Operation,
    Subscript,
    expression,
)
from refute.syntax import summary, terms

if TYPE_CHECKING:
    from refute.semantic.model import Model


class NameRead(Expression):
    """A name is read that has no binding at this point of its own scope."""

    name = ""

    def __init__(self, model: Model, raw: summary.NameSite) -> None:
        super().__init__(model, raw.term)
        self.name, self._raw = raw.name, raw

    @property
    def is_late(self) -> bool:
        """Whether it stands in an annotation or a lambda."""
        return type(self.term) is terms.Name and self.term.late

    @property
    def binding(self) -> Held | Unknown | bindings.Unbound:
        return bindings.binding(self.model.frame, self._raw)


class AttributeStore(Attribute):
    """`receiver.name` is assigned."""

    @property
    def value(self) -> Expression:
        after = self.model.frame.terms[self.ref + 1 : self.ref + 2]
        found = [each.value for each in after if type(each) is terms.Assigned]
        return expression(self.model, found[0] if found else terms.UNKNOWN, self.where)


class Use:
    """A statement does something with a value. Its place is that of the value."""

    where = WHOLE

    def __init__(self, value: Expression) -> None:
        self.value = value


class Iteration(Use):
    """By `for`, a comprehension or `*`."""

    is_async = False


class Entering(Use):
    """By `with`."""

    is_async = False


class Awaiting(Use):
    """By `await`."""


class Searching(Use):
    """By `in`."""


class Spreading(Use):
    """By `**`."""


class Testing(Use):
    """A call's result is only tested for truth, or compared by `==`."""


class Updating(Use):
    """An attribute is assigned by `+=` or its like."""


class Unpacking(Use):
    """Its place is that of the targets."""

    count = 0
    has_star = False
    """One of the `count` targets takes any number of items."""


class Assignment(Use):
    """To a name of a module or class, by `=` or `+=`."""

    name = ""


class Import:
    where = WHOLE

    def __init__(self, model: Model, module: str, names: list[str], ref: int = 0) -> None:
        self._at = model.frame
        self.ref = ref
        """The first term of its scope that is made after it."""
        self.module = module
        """As written: a relative one starts with dots."""
        self.names = names
        """What a `from` statement takes from it."""

    @cached_property
    def found(self) -> imports.Found:
        return imports.find_module(self._at, self.module)

    def find(self, name: str) -> Held | Absent | imports.NoSubmodule | Unavailable | Unknown:
        assert isinstance(self.found, list)
        return imports.find_name(self._at, self.module, self.found, name)

    def segment(self, number: int) -> Where:
        return Where(("segment", number))

    def imported(self, number: int) -> Where:
        return Where(("names", number))


Site = Expression | Use | Import


def _at_use(model: Model, raw: summary.UseSite) -> Site:
    if raw.use == "operate":
        return Operation(model, raw.term)
    if raw.use == "subscript":
        subscript = Subscript(model, raw.term)
        subscript.is_stored = bool(raw.detail)
        return subscript
    use = USES[raw.use](expression(model, raw.term))
    if isinstance(use, Iteration | Entering):
        use.is_async = bool(raw.detail)
    elif isinstance(use, Unpacking):
        use.count, use.has_star = abs(int(raw.detail)), int(raw.detail) < 0
    elif isinstance(use, Assignment):
        use.name = str(raw.detail)
    return use


USES: dict[str, type[Use]] = {
    "iterate": Iteration,
    "enter": Entering,
    "await": Awaiting,
    "search": Searching,
    "spread": Spreading,
    "test": Testing,
    "update": Updating,
    "unpack": Unpacking,
    "assign": Assignment,
}


def kind_of(raw: summary.Site) -> type[Site]:
    if type(raw) is summary.AttributeSite:
        return AttributeStore if raw.stored else Attribute
    if type(raw) is summary.UseSite:
        return USES.get(raw.use) or (Operation if raw.use == "operate" else Subscript)
    return (
        Call
        if type(raw) is summary.CallSite
        else NameRead
        if type(raw) is summary.NameSite
        else Import
    )


def site_of(model: Model, raw: summary.Site) -> Site:
    if isinstance(raw, summary.AttributeSite):
        attribute = (AttributeStore if raw.stored else Attribute)(model, raw.term)
        attribute.is_deferred = raw.deferred
        return attribute
    if isinstance(raw, summary.CallSite):
        call = Call(model, raw.term)
        call.is_discarded = raw.discarded
        return call
    if isinstance(raw, summary.NameSite):
        return NameRead(model, raw)
    if isinstance(raw, summary.UseSite):
        return _at_use(model, raw)
    return Import(model, raw.module, [name for name, _ in raw.names], raw.term)


def subject_of(raw: summary.Site, unit: summary.Unit) -> terms.Ref:
    """The value that the site does something with."""
    if isinstance(raw, summary.ImportSite | summary.NameSite):
        return terms.UNKNOWN
    is_part = not isinstance(raw, summary.UseSite) or raw.use == "subscript"
    return terms.operands(unit.terms[raw.term])[0] if is_part else raw.term
