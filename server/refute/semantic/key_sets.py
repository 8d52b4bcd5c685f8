"""The keys of a TypedDict, and of a dict that is written out where no code can have added one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from refute.semantic import call_results, mentions
from refute.semantic.expressions import Attribute, Display, Expression
from refute.semantic.inference import aliasing, hierarchy, outside_stores
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import NO_LITERAL, Instance
from refute.syntax import terms as t
from refute.syntax.summary import Unit

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

READING_METHODS = frozenset({"get", "items", "keys", "values", "copy", "pop"})
READING_FUNCTIONS = frozenset({"len", "print", "sorted", "list", "dict", "str", "dumps", "dump"})
ONLY_READING = (t.Truth, t.Item, t.Opaque, t.Index, t.Spread)


def typed_keys(value: Expression) -> set[str] | None:
    """None unless it is declared to be some of the project's TypedDicts."""
    model, found, values = value.model, set[str](), value.receivers
    # The dicts that are seen to be passed for it are plain ones.
    classes = [each.cls for each in values if type(each) is Instance]
    typed = [cls for cls in classes if cls.qualified != "builtins.dict"]
    for cls in typed if len(classes) == len(values) else ():
        if type(cls) is not SourceClass or cls.package or not model.knows_bases(cls):
            return None
        if not hierarchy.has_form(model.frame, cls, "TypedDict"):
            return None
        for each in (cls, *(model.subclasses(cls) if model.is_sceptical else ())):
            definitions = model.own_classes(each)
            if any(set(one.keywords) - {"total"} for one in definitions):
                return None
            found.update(name for one in definitions for name in one.names)
    return found or None


def written_keys(value: Expression) -> set[object] | None:
    """None unless it is surely one of some literals. What may change them is not looked at."""
    keys = {key.literal for display in _literals(value) for key, _ in display.entries}
    return keys if keys and NO_LITERAL not in keys else None


def may_gain_key(value: Expression, key: object) -> bool:
    """Whether any code does more with those literals than read them, or store under other keys."""
    origin, search = value.origin, Search(value.model.frame, key)
    if isinstance(origin, Attribute):
        return search.as_member(origin.name)
    returned = [] if isinstance(origin, Display) else _literals(value)
    return search.from_maker(origin) or any(search.from_maker(each, True) for each in returned)


def _literals(value: Expression) -> list[Display]:
    """Nothing unless they are all that it may be."""
    sources = [origin := value.origin]
    if isinstance(origin, Attribute):
        stored = origin.assigned_values
        sources = [e.part(e.term.value) if type(e.term) is t.Declared else e for e in stored]
    elif not isinstance(origin, Display):
        sources = _returned(origin)
    found = [each for each in sources if isinstance(each, Display) and each.kind == "dict"]
    return found if len(found) == len(sources) else []


def _returned(value: Expression) -> list[Expression]:
    made, found = call_results.maker(value), []
    for function in call_results.functions_run(made[0]) if made else ():
        # A cache would hand the same dict to each caller.
        is_shared = {each.name for each in function.decorators} - {"staticmethod", "classmethod"}
        if is_shared or function.model.in_library or not made or function.is_async != made[1]:
            return []
        results = [each.origin for each in function.results if each.literal is not None]
        if any(each.model.frame.scope is not function.scope for each in results):
            return []
        found += results
    return found


@dataclass
class Search:
    """For code that could put `key` into a dict."""

    at: Frame
    key: object
    member: str = ""
    """The attribute of a module or an object that holds the dict."""

    def from_maker(self, made: Expression, may_return: bool = False) -> bool:
        scope = made.model.frame.scope
        if self._in_scope(scope, {made.ref}, set(), may_return):
            return True
        names = aliasing.names_of(scope.unit, aliasing.aliases(scope.unit, {made.ref}))
        exported = names if scope.parent is None else ()
        return any(outside_stores.stores(self.at, n) or self.as_member(n, True) for n in exported)

    def as_member(self, name: str, is_global: bool = False) -> bool:
        at, search = self.at, Search(self.at, self.key, name)
        if mentions.matches(at, name, rf"""["'.]{name}["']"""):
            return True  # as `getattr` and `patch.dict` name it
        files = dict.fromkeys([at.read_whole(at.file), *at.file.world.mentioning(at, name)])
        names = {name} if is_global else set()
        return any(search._in_scope(file.scope, set(), names, False) for file in files)

    def _in_scope(self, scope: Scope, refs: set[t.Ref], names: set[str], may_return: bool) -> bool:
        """`refs` are the dict in this scope, and `names` its variables further out."""
        unit = self.at.visit(scope, TRUSTING).scope.unit
        refs = aliasing.aliases(unit, refs | self._reads(unit, names))
        own = aliasing.names_of(unit, refs)
        reads = self._reads(unit, names | own)
        refs = aliasing.aliases(unit, refs | reads)
        kept = {*aliasing.kept(unit), *self._stored_into(unit)}
        if not refs.isdisjoint(kept if may_return else [*kept, *unit.returns]):
            return True
        if unit.mutated & (own | names) or (own and (scope.is_class or unit.is_dynamic)):
            return True
        if not all(_only_reads(unit, each, refs) for each in aliasing.users(unit, refs)):
            return True
        # What a lambda gives leaves no term.
        late = {ref for ref in reads if type(term := unit.terms[ref]) is t.Name and term.late}
        if late - {ref for term in unit.terms for ref in aliasing.inputs(term)}:
            return True
        outer = own | {name for name in names if scope.parent is None or name not in unit.bound}
        inner = map(scope.child, range(len(unit.bodies))) if outer or self.member else ()
        return any(self._in_scope(each, set(), outer, False) for each in inner)

    def _reads(self, unit: Unit, names: set[str]) -> set[t.Ref]:
        return {
            ref
            for ref, term in enumerate(unit.terms)
            if (isinstance(term, t.Name | t.Starred) and term.name in names)
            or (isinstance(term, t.Imported | t.Attribute) and term.name == self.member != "")
        }

    def _stored_into(self, unit: Unit) -> list[t.Ref]:
        keys = [(owner, unit.terms[key]) for owner, key in aliasing.stored_into(unit)]
        return [owner for owner, key in keys if type(key) is not t.Constant or key[0] == self.key]


def _only_reads(unit: Unit, user: t.Term, refs: set[t.Ref]) -> bool:
    match user:
        case t.Attribute(_, name):
            return name in READING_METHODS
        case t.Call(callee, arguments, keywords):
            is_unpacked = refs.isdisjoint([*arguments, *(ref for name, ref in keywords if name)])
            return is_unpacked or t.last_name(unit.terms, callee) in READING_FUNCTIONS
    return isinstance(user, ONLY_READING) or t.is_comparison(user)
