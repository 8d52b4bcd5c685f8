"""Which names a `setattr` or its like may assign, as far as its key shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from refute.semantic.inference import aliasing, call_sites, extensions, hierarchy, namespaces
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import ClassObject, Function, Instance, literal
from refute.syntax import terms as t
from refute.syntax.terms import last_name

if TYPE_CHECKING:
    from refute.syntax.summary import Store

Names = list[str]
"""Regular expressions. None at all if only names that the object has already are assigned."""
ANY_NAME = ".*"
WRAPPERS = (t.Held, t.NotNone, t.Tested, t.Suspected, t.Narrowed, t.Declared)
CHANGE_CASE = ("lower", "upper", "title", "capitalize", "casefold")
KEEP_ITEMS = ("sorted", "list", "tuple", "set", "frozenset", "reversed")
ADD_NO_KEY = ("items", "keys", "values", "get", "pop", "copy")
FIELD_LISTS = ("__slots__", "__annotations__", "__dataclass_fields__", "_fields")
DEEPEST, MOST = 12, 400


def of_store(frame: Frame, store: Store) -> Names:
    key = ("computed names", store)
    return frame.remember(key, [ANY_NAME], _of_store, frame, store)


def matches(names: Names, name: str) -> bool:
    """Whether one of them singles the name out, which `ANY_NAME` does not."""
    return any(each != ANY_NAME and re.fullmatch(each, name) for each in names)


def is_data(frame: Frame, store: Store) -> bool:
    """Whether the value is taken out of a container, and not made or looked up as a method is."""
    return type(frame.terms[_plain(frame, store.value)]) in (t.Item, t.Index, t.Argument)


def _of_store(frame: Frame, store: Store) -> Names:
    receiver, key = (_plain(frame, ref) for ref in (store.receiver, store.key))
    names = of_key(frame, store.key)
    for test, holds in _tests_before(frame, store):
        given = [_plain(frame, ref) for ref in t.operands(test)]
        if type(test) is t.Call and holds and given[1:] == [receiver, key]:
            if last_name(frame.terms, test.callee) == "hasattr":
                return []
        elif type(test) is t.Truth and test.operator == ("In" if holds else "NotIn"):
            is_about_key = key > 0 and given[0] == key and ANY_NAME in names
            names = _members(frame, test.parts[1], 0) if is_about_key else names
    return list(dict.fromkeys(names))


def _tests_before(frame: Frame, store: Store) -> Iterator[tuple[t.Term, bool]]:
    """Each with the outcome that it must have had."""
    guards, number = frame.scope.unit.guards, store.guard
    while number:
        guard = guards[number]
        yield from _settled(frame, guard.test, guard.holds) if guard.test > 0 else ()
        number = guard.outer


def _settled(frame: Frame, test: t.Ref, holds: bool) -> list[tuple[t.Term, bool]]:
    match frame.terms[test]:
        case t.Truth((operand,), "Not"):
            return _settled(frame, operand, not holds)
        case t.Merge(options):
            # All parts of an `and` hold, and none of an `or`, whose parts are marked as not None.
            is_or = type(frame.terms[options[0]]) is t.NotNone
            parts = [_plain(frame, each) for each in options] if is_or != holds else []
            return [found for each in parts for found in _settled(frame, each, holds)]
    return [(frame.terms[test], holds)]


def _plain(frame: Frame, ref: t.Ref) -> t.Ref:
    while ref > 0:
        term = frame.terms[ref]
        if isinstance(term, WRAPPERS):
            ref = term.value
        elif type(term) is t.Loop:
            # A test inside the loop narrows the variable, and binds nothing new.
            if type(frame.terms[term.entry]) is not t.Argument:
                break
            ref = term.entry
        elif type(term) is t.Merge and len(term.options) == 1:
            ref = term.options[0]
        else:
            break
    return max(ref, t.UNKNOWN)


def of_key(frame: Frame, ref: t.Ref, depth: int = 0) -> Names:
    term, deeper = frame.terms[_plain(frame, ref)], depth + 1
    if depth > DEEPEST:
        return [ANY_NAME]
    match term:
        case t.Constant(str(written)):
            return [re.escape(written)]
        case t.Merge(options):
            return [name for each in options for name in of_key(frame, each, deeper)]
        case t.Display("str", parts) if parts:
            inner = [(t.operands(frame.terms[each]) or (each,))[0] for each in parts]
            return _joined([of_key(frame, each, deeper) for each in inner])
        case t.Operation("add", left, right):
            return _joined([of_key(frame, left, deeper), of_key(frame, right, deeper)])
        case t.Operation("mod", left) if isinstance(text := literal(frame.value(left)), str):
            return [ANY_NAME.join(map(re.escape, re.split(r"%\W*\w", text)))]
        case t.Call(callee) if type(method := frame.terms[callee]) is t.Attribute:
            text = literal(frame.value(method.receiver))
            if method.name == "format" and isinstance(text, str):
                return [ANY_NAME.join(map(re.escape, re.split(r"\{.*?\}", text)))]
            if method.name in CHANGE_CASE:
                found = of_key(frame, method.receiver, deeper)
                return [each if each == ANY_NAME else f"(?i:{each})" for each in found]
        case t.Attribute(owner, "name" | "_name_" | "__name__"):
            return _own_names(frame, owner)
        case t.Item(items, None):
            return _members(frame, items, deeper)
        case t.Item(pair, 0) if type(each := frame.terms[pair]) is t.Item:
            call = frame.terms[_plain(frame, each.items)]
            method = frame.terms[call.callee] if type(call) is t.Call else call
            if type(method) is t.Attribute and method.name == "items":
                return _members(frame, method.receiver, deeper)
            return _column(frame, each.items, 0, deeper)
        case t.Item(row, int(position)) if type(each := frame.terms[row]) is t.Item:
            return _column(frame, each.items, position, deeper)
        case t.Argument(position):
            places = call_sites.passed(frame, position)
            return [name for at, each in places for name in of_key(at, each, deeper + 3)] or [
                ANY_NAME
            ]
    text = literal(frame.value(ref))
    return [re.escape(text) if isinstance(text, str) else ANY_NAME]


def _column(frame: Frame, rows: t.Ref, position: int, depth: int) -> Names:
    """One item of each of the tuples that a loop runs over."""
    held, table = frame.terms[rows], frame.terms[_plain(frame, rows)]
    if type(table) is not t.Display or (
        type(held) is t.Held and held.name in frame.scope.unit.mutated
    ):
        return [ANY_NAME]
    written = [frame.terms[each] for each in table.items]
    cells = [r.items if type(r) is t.Display and r.type == "tuple" else () for r in written]
    refs = [each[position] if 0 <= position < len(each) else t.UNKNOWN for each in cells]
    return [name for ref in refs for name in of_key(frame, ref, depth)] or [ANY_NAME]


def _joined(parts: list[Names]) -> Names:
    count = 1
    for each in parts:
        count *= len(each) or 1
    options = [each if each and count <= MOST else [ANY_NAME] for each in parts]
    found = ["".join(each) for each in product(*options)]
    return [ANY_NAME if not each.replace(ANY_NAME, "") else each for each in found]


def _own_names(frame: Frame, owner: t.Ref) -> Names:
    """The `name` of a member of an enum or of a field, or the `__name__` of a function."""
    item = frame.terms[_plain(frame, owner)]
    listing = frame.terms[_plain(frame, item.items)] if type(item) is t.Item else item
    if type(listing) is t.Call and last_name(frame.terms, listing.callee) == "fields":
        return []
    found: Names = []
    for value in frame.value(owner):
        if type(value) is Function:
            found.append(value.definition.name)
        elif type(value) is ClassObject:
            found.append(value.cls.name if value.exact else ANY_NAME)
        else:
            found += _enum_members(frame, value)
    return found


def _enum_members(frame: Frame, value: object) -> Names:
    cls = value.cls if isinstance(value, Instance | ClassObject) else None
    if cls is None or not hierarchy.inherits(frame, cls, "enum.Enum"):
        return [ANY_NAME]
    if type(cls) is SourceClass and not cls.package:
        return list(hierarchy.home(frame, cls).scope.unit.final) or [ANY_NAME]
    return list(cls.live.table["members"]) if cls.live else [ANY_NAME]


def _members(frame: Frame, ref: t.Ref, depth: int) -> Names:
    """The items of a sequence, or the keys of a mapping."""
    unit, held = frame.scope.unit, frame.terms[ref]
    while isinstance(held, WRAPPERS) and type(held) is not t.Held and held.value > 0:
        held = frame.terms[held.value]
    if depth > DEEPEST or (type(held) is t.Name and held.name in unit.mutated):
        return [ANY_NAME]
    if type(held) is t.Held and held.name in unit.mutated:
        return [*_added_keys(frame, held, depth), *_members(frame, held.value, depth + 1)]
    match frame.terms[_plain(frame, ref)]:
        case t.Display("dict" | "list" | "tuple" | "set" | "generator" as kind, items) if items:
            keys = items[::2] if kind == "dict" else items
            return [name for each in keys for name in of_key(frame, each, depth + 1)]
        case t.Call(callee, (inner, *_)) if last_name(frame.terms, callee) in KEEP_ITEMS:
            return _members(frame, inner, depth + 1)
        case t.Call(callee, ()) if type(method := frame.terms[callee]) is t.Attribute:
            if (dumped := _dumped_keys(frame, method)) is not None:
                return list(map(re.escape, dumped))
            text = literal(frame.value(method.receiver))
            if method.name == "split" and isinstance(text, str):
                return list(map(re.escape, text.split()))
            if method.name == "keys":
                return _members(frame, method.receiver, depth + 1)
        case t.Attribute(owner, "__members__"):
            return _enum_members(frame, only(frame.value(owner)))
        case t.Attribute(_, name) if name in FIELD_LISTS:
            # An annotation or a slot declares the name already, where the list is written out.
            return [] if name != "__slots__" else [ANY_NAME]
        case t.Name(name):
            module = frame.visit(frame.file.scope, TRUSTING)
            refs = module.scope.unit.bound.get(name, [])
            if len(refs) == 1 and name not in module.scope.unit.rebound and _is_global(frame, name):
                return _members(module, refs[0], depth + 1)
        case t.Argument(position) if frame.scope.function.parameters[position].kind < t.STAR:
            places = call_sites.passed(frame, position)
            return [n for at, each in places for n in _members(at, each, depth + 4)] or [ANY_NAME]
    return [ANY_NAME]


def _added_keys(frame: Frame, held: t.Held, depth: int) -> Names:
    """What a function puts into a dictionary of its own, if it does no more than set items."""
    unit = frame.scope.unit
    reads = {ref for ref, x in enumerate(unit.terms) if type(x) is t.Held and x.name == held.name}
    same = aliasing.aliases(unit, reads)
    if unit.bodies or not frame.scope.is_function or frame.file.is_library:
        return [ANY_NAME]
    if not same.isdisjoint(aliasing.kept(unit)) or not _is_dictionary(frame, held.value):
        return [ANY_NAME]
    for user in aliasing.users(unit, same):
        is_read = type(user) is t.Attribute and user.name in ADD_NO_KEY
        if not is_read and not isinstance(user, t.Index | t.Truth | t.Item):
            return [ANY_NAME]
    keys = [key for container, key in aliasing.stored_into(unit) if container in same]
    return [name for key in keys for name in of_key(frame, key, depth + 4)]


def _is_dictionary(frame: Frame, ref: t.Ref) -> bool:
    return all(type(each) is Instance and each.cls.name == "dict" for each in frame.value(ref))


def _dumped_keys(frame: Frame, method: t.Attribute) -> list[str] | None:
    """Those of the dictionary that a library makes of an object."""
    found: list[str] = []
    for value in namespaces.receivers(frame.value(method.receiver)):
        cls = value.cls if type(value) is Instance else None
        if type(cls) is not SourceClass or cls.package:
            return None
        for each in (cls, *hierarchy.subclasses(frame, cls)):
            if (keys := extensions.keys(frame, each, method.name)) is None:
                return None
            found += keys
    return found or None


def _is_global(frame: Frame, name: str) -> bool:
    scope = frame.scope
    while scope.parent:
        if name in scope.unit.bound:
            return False
        scope = scope.parent
    return True
