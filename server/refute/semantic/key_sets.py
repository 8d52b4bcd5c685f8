"""The keys of a dict that is written out, where no code can have added one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic import call_results, mentions
from refute.semantic.expressions import Display, Expression
from refute.semantic.inference import hierarchy, outside_stores
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import NO_LITERAL, Instance
from refute.syntax import terms as t
from refute.syntax.summary import UseSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

READING_METHODS = frozenset({"get", "items", "keys", "values", "copy", "pop"})
READING_FUNCTIONS = frozenset({"len", "print", "sorted", "list", "dict", "str", "dumps", "dump"})
SAME_VALUE = (t.Held, t.NotNone, t.Merge, t.Loop, t.Declared, t.Starred, t.Tested, t.Narrowed)
ONLY_READING = (t.Truth, t.Item, t.Opaque)


def written_keys(value: Expression) -> set[object] | None:
    """None unless it is surely one of some literals. What may change them is not looked at."""
    keys: set[object] = set()
    for display in _literals(value) or ():
        keys.update(key.literal for key, _ in display.entries)
    return keys if keys and NO_LITERAL not in keys else None


def may_gain_keys(value: Expression) -> bool:
    """Whether any code does more with those literals than read them."""
    at, origin = value.model.frame, value.origin
    if _escapes_from(at, origin, may_return=False):
        return True
    literals = [] if isinstance(origin, Display) else _literals(value) or []
    return any(_escapes_from(at, each, may_return=True) for each in literals)


def _literals(value: Expression) -> list[Display] | None:
    origin = value.origin
    if isinstance(origin, Display):
        return [origin] if _is_dict(origin) else None
    made = call_results.maker(origin)
    functions = call_results.functions_run(made[0]) if made else []
    found = []
    for function in functions:
        # A cache would hand the same dict to each caller.
        is_shared = any(
            each.name not in ("staticmethod", "classmethod") for each in function.decorators
        )
        if is_shared or function.model.in_library or not made or function.is_async != made[1]:
            return None
        for result in (each.origin for each in function.results if each.literal is not None):
            is_fresh = result.model.frame.scope is function.scope
            if not (isinstance(result, Display) and _is_dict(result) and is_fresh):
                return None
            found.append(result)
    return found


def _is_dict(display: Display) -> bool:
    return display.kind == "dict"


def _escapes_from(at: Frame, made: Expression, may_return: bool) -> bool:
    scope = made.model.frame.scope
    if _escapes(at, scope, {made.ref}, set(), may_return):
        return True
    if scope.parent:
        return False
    for name in _names_of(scope, _aliases(scope, {made.ref})):
        if outside_stores.stores(at, name) or mentions.matches(at, name, rf"""\b{name}["']"""):
            return True
        for file in at.file.world.mentioning(at, name):
            if file is not scope.file and _escapes(at, file.scope, set(), {name}, False, name):
                return True
    return False


def _escapes(
    at: Frame, scope: Scope, refs: set[t.Ref], names: set[str], may_return: bool, exported: str = ""
) -> bool:
    """`refs` are the dict in this scope, `names` its variables outside, `exported` its member."""
    unit = at.visit(scope, TRUSTING).scope.unit
    seen = names | _names_of(scope, _aliases(scope, refs))
    reads = {ref for ref, term in enumerate(unit.terms) if _is_read_of(term, seen, exported)}
    refs = _aliases(scope, refs | reads)
    own = _names_of(scope, refs)
    kept = {store.value for store in unit.stores} | {
        *unit.yields,
        *(() if may_return else unit.returns),
    }
    kept.update(ref for values in unit.outer_stores.values() for ref in values)
    stored = (s for s in unit.sites if type(s) is UseSite and s.use == "subscript" and s.detail)
    kept.update(t.operands(unit.terms[site.term])[0] for site in stored)
    if kept & refs or unit.mutated & (own | names) or (own and scope.is_class) or unit.is_dynamic:
        return True
    users = [term for term in unit.terms if not refs.isdisjoint(_inputs(term))]
    if not all(_only_reads(unit.terms, term, refs) for term in users):
        return True
    # What a lambda gives leaves no term.
    late = {ref for ref in reads if type(term := unit.terms[ref]) is t.Name and term.late}
    if late - {ref for term in users for ref in _inputs(term)}:
        return True
    outer = own | {name for name in names if scope.parent is None or name not in unit.bound}
    inner = map(scope.child, range(len(unit.bodies))) if outer or exported else ()
    return any(_escapes(at, each, set(), outer, False, exported) for each in inner)


def _is_read_of(term: t.Term, names: set[str], exported: str) -> bool:
    if isinstance(term, t.Name | t.Starred):
        return term.name in names
    return isinstance(term, t.Imported | t.Attribute) and term.name == exported != ""


def _aliases(scope: Scope, refs: set[t.Ref]) -> set[t.Ref]:
    """A loop's variable comes before the terms that it may be, so this goes round until it ends."""
    same = [
        (ref, _inputs(x)) for ref, x in enumerate(scope.unit.terms) if isinstance(x, SAME_VALUE)
    ]
    while more := {ref for ref, inputs in same if ref not in refs and not refs.isdisjoint(inputs)}:
        refs = refs | more
    return refs


def _names_of(scope: Scope, refs: set[t.Ref]) -> set[str]:
    return {name for name, values in scope.unit.bound.items() if not refs.isdisjoint(values)}


def _inputs(term: t.Term) -> tuple[t.Ref, ...]:
    match term:
        case t.FunctionDef(parameters=parameters):
            return tuple(each.default for each in parameters)
        case t.Loop(one, other) | t.Assigned(one, other) | t.Suspected(one, other):
            return one, other
        case t.Namespace(one):
            return (one,)
    return t.operands(term)


def _only_reads(terms: list[t.Term], user: t.Term, refs: set[t.Ref]) -> bool:
    match user:
        case t.Attribute(_, name):
            return name in READING_METHODS
        case t.Call(callee, arguments, keywords):
            is_unpacked = refs.isdisjoint([*arguments, *(ref for name, ref in keywords if name)])
            return is_unpacked or t.last_name(terms, callee) in READING_FUNCTIONS
    return isinstance(user, (*SAME_VALUE, *ONLY_READING, t.Index)) or t.is_comparison(user)


def typed_keys(value: Expression) -> set[str] | None:
    """None unless it is declared to be some of the project's TypedDicts."""
    model, found = value.model, set[str]()
    # The dicts that are seen to be passed for it are plain ones.
    classes = [each.cls for each in value.receivers if type(each) is Instance]
    typed = [cls for cls in classes if cls.qualified != "builtins.dict"]
    for cls in typed if len(classes) == len(value.receivers) else ():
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
