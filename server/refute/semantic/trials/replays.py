"""A recipe that repeats all that a scope does between the making of an object and one place.

It adds the steps `after`, which lists what is done first; `made`, the result of one of those;
`assign`, to an attribute or item; and `operate`.
"""

from __future__ import annotations

from refute.semantic.expressions import Attribute, Call, Display, Expression
from refute.semantic.guards import nesting
from refute.semantic.inference import outside_stores
from refute.semantic.inference.frames import only
from refute.semantic.inference.values import ClassObject
from refute.semantic.trials import recipes
from refute.semantic.trials.recipes import Recipe, Steps
from refute.syntax import terms as t
from refute.syntax.summary import AttributeSite, CallSite, UseSite

MOST_TERMS = 500
RUN_OTHER_CODE = (t.Entered, t.Awaited, t.Decorated, t.ClassDef, t.Spread)
LINKS = (t.Attribute, t.Call, t.Index, t.Held, t.Item, t.Operation, t.Assigned)


class _Unrepeatable(Exception):
    pass


def of(site: Attribute | Call) -> Recipe | None:
    """Of a call, or of an attribute's receiver. None unless all before it can be repeated."""
    if _maker(site) is None or site.model.frame.scope.unit.yields:
        return None
    replay = _Replay(site)
    try:
        last = replay.step(site) if isinstance(site, Call) else replay.part(site.receiver)
        replay.add_effects()
    except _Unrepeatable:
        return None
    done = tuple((site.ref - ref, replay.done[ref]) for ref in sorted(replay.done))
    return last._replace(steps=("after", done, last.steps)) if last.module else None


def starts_afresh(site: Attribute) -> bool:
    """Unlike what `current_span()` or `connection("main")` gives, which others may have set up."""
    maker = _maker(site)
    given = [*maker.positional, *maker.keywords.values()] if maker else []
    is_class = maker is not None and type(only(maker.callee.receivers)) is ClassObject
    return is_class or any(each.text is None for each in given)


def _maker(site: Expression) -> Call | None:
    """The first call in the chain that leads to the site, if the chain starts at a global name."""
    terms, ref, first = site.model.frame.terms, site.ref, 0
    while type(term := terms[ref]) in LINKS:
        first = ref if type(term) is t.Call else first
        ref = t.operands(term)[0]
    is_global = type(term) is t.Name or type(term) is t.Imported
    return Call(site.model, first) if first and is_global else None


class _Replay:
    def __init__(self, site: Expression) -> None:
        self.site, self.at = site, site.model.frame
        self.done: dict[t.Ref, Steps] = {}
        self._made: dict[t.Ref, Recipe] = {}

    def part(self, expression: Expression) -> Recipe:
        """Each term is done once and in its turn, so that all its uses get the same object."""
        ref, term = expression.ref, expression.term
        if ref in self._made:
            return self._made[ref]
        if type(term) is t.Assigned:
            return self.step(expression.part(term.place))
        found = self.step(expression)
        if type(term) not in LINKS or found.steps[0] == "at":
            return found
        if self.site.ref - ref > MOST_TERMS:
            raise _Unrepeatable
        label = term.name if type(term) is t.Held else recipes.shown(found.steps)
        self.done[ref] = found.steps
        self._made[ref] = found._replace(steps=("made", self.site.ref - ref, label))
        return self._made[ref]

    def step(self, expression: Expression) -> Recipe:
        at = self.at
        found = recipes.named(at, only(expression.receivers)) or self._built(expression)
        name = expression.name if at.is_sceptical and isinstance(expression, Call) else ""
        is_replaced = name and (
            outside_stores.is_patched(at, name) or outside_stores.stores_from_outside(at, name)
        )
        if is_replaced or not found.is_exact:
            raise _Unrepeatable
        return found

    def _built(self, expression: Expression) -> Recipe:
        if isinstance(expression, Call):
            return recipes.of_call(expression, self.part)
        if isinstance(expression, Display):
            return recipes.of_display(expression, self.part)
        match expression.term:
            case t.Held(_, value):
                return self.part(expression.part(value))
            case t.Attribute(receiver, name) if (
                owner := self.part(expression.part(receiver))
            ).module:
                return recipes.made_of(("get", owner.steps, name), owner)
            case t.Item(items, int(position)):
                subject = self.part(expression.part(items))
                return recipes.made_of(("nth", subject.steps, position), subject)
            case t.Index() | t.Operation() as term:
                parts = [self.part(expression.part(ref)) for ref in t.operands(term)]
                start: Steps = ("item",)
                if type(term) is t.Operation:
                    start = ("operate", "i" * term.in_place + term.method)
                subject = max(parts, key=lambda each: bool(each.module))
                return recipes.made_of((*start, *(each.steps for each in parts)), subject)
        found = recipes.of(expression)
        # What is imported by name is the library's own object, such as an Enum's class or member.
        return found._replace(is_exact=True) if found.is_import else found

    def add_effects(self) -> None:
        """Any call or assignment in between may bear on the object, and may need earlier ones."""
        terms, ref = self.at.terms, self.site.ref
        while (ref := ref - 1) > min(self.done, default=ref):
            term, each = terms[ref], self.site.part(ref)
            # An operation that nothing uses is an update in place, as in `table["n"] += 1`.
            is_update = type(term) is t.Operation and ref not in self.done
            is_loop = type(term) is t.Item and term.position is None
            if is_update or is_loop or type(term) in RUN_OTHER_CODE:
                raise _Unrepeatable
            if type(term) is t.Assigned:
                place, value = self.step(each.part(term.place)), self.part(each.part(term.value))
                self.done[ref] = ("assign", place.steps, value.steps)
            elif isinstance(each, Call) and each.callee.dotted != "builtins.print":
                self.part(each)
        self._check_sites(range(ref, self.site.ref + 1))

    def _check_sites(self, stretch: range) -> None:
        """Each call and assignment must run just once before the site, and none may be left out."""
        scope, terms = self.at.scope, self.at.terms
        sites = [each for each in scope.unit.sites if each.term in stretch]
        own = next((each.guard for each in sites if each.term == self.site.ref), None)
        if own is None or any(guard.is_loop for _, guard in nesting.chain(scope, own)):
            raise _Unrepeatable
        assigned = {term.place for ref in stretch if type(term := terms[ref]) is t.Assigned}
        for each in sites:
            is_stored = (type(each) is AttributeSite and each.stored) or (
                type(each) is UseSite and each.use == "subscript" and each.detail
            )
            if is_stored and each.term not in assigned:
                raise _Unrepeatable
            is_effect = is_stored or type(each) is CallSite
            is_aside = is_effect and each.guard != own
            if is_aside and not nesting.is_unconditional(scope, each.guard, for_each_call=True):
                raise _Unrepeatable
