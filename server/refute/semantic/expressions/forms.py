"""The forms of expression other than a call, each with its parts."""

from __future__ import annotations

from refute.semantic import value_uses
from refute.semantic.expressions.base import Expression, expression
from refute.semantic.expressions.call import Call
from refute.semantic.inference.arguments import Parameters
from refute.semantic.inference.frames import only
from refute.syntax import terms as t
from refute.syntax.summary import CallSite


class Constant(Expression, of=t.Constant):
    """A literal, written out."""


class Display(Expression, of=t.Display):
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


class Attribute(Expression, of=t.Attribute):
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
    def first_receiver(self) -> Expression:
        """Where a loop has only `rows = rows.add(…)`, what `rows` is before it."""
        return self.part(value_uses.before_loop(self.model.frame.terms, self.term), "value")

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


class Subscript(Expression, of=t.Index):
    """`receiver[key]` is read or assigned."""

    term: t.Index
    is_stored = False

    @property
    def receiver(self) -> Expression:
        return self.part(self.term.receiver, "value")

    @property
    def key(self) -> Expression:
        return self.part(self.term.key, "slice")


class Operation(Expression, of=t.Operation):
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


class Argument(Expression, of=t.Argument):
    """What the function that it stands in gets for one parameter."""

    term: t.Argument

    @property
    def position(self) -> int:
        return self.term.position


class Entered(Expression, of=t.Entered):
    """What `with manager as …` binds."""

    term: t.Entered

    @property
    def manager(self) -> Expression:
        return self.part(self.term.manager)


class Item(Expression, of=t.Item):
    """What a loop or an unpacking takes from `items`."""

    term: t.Item

    @property
    def items(self) -> Expression:
        return self.part(self.term.items)


class Lambda(Expression, of=t.Lambda):
    term: t.Lambda

    @property
    def parameters(self) -> Parameters:
        return [(name, kind, "..." if has else None) for name, kind, has in self.term.parameters]


class Reread(Expression, of=t.Assigned):
    """An attribute or item is read just after it was assigned."""

    term: t.Assigned

    @property
    def value(self) -> Expression:
        return self.part(self.term.value)
