"""What a record's constructor is given, or a container gets, against an attribute's annotation."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic.inference import call_sites, hierarchy, namespaces, record_classes
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame, only
from refute.semantic.inference.values import ANY, NEVER, ClassObject, Instance, Type, join, known
from refute.syntax import terms as t

ADDERS = ("append", "appendleft", "add", "insert")


def given(at: Frame, value: Instance | ClassObject, name: str, stated: Type) -> Type:
    cls = value.cls
    if type(value) is not Instance or type(cls) is not SourceClass or cls.package:
        return NEVER
    if not any(type(each) is Instance and each.basis for each in stated):
        return NEVER
    frame = at.visit(cls.scope, SEARCHING)
    actual = frame.remember(("given", name), NEVER, _given, frame, cls, name)
    lists = [v for v in stated if type(v) is Instance and len(v.args) == 1 and v.items is None]
    items = frame.remember(("added", name), NEVER, _added, frame, cls, name) if lists else NEVER
    unrelated = [(each, _unrelated(at, each.args[0], items)) for each in lists]
    filled = [replace(each, args=(others,)) for each, others in unrelated if others]
    return join([call_sites.other_than(at, stated, actual), tuple(filled)])


def _unrelated(at: Frame, stated: Type, items: Type) -> Type:
    return NEVER if ANY in stated else call_sites.other_than(at, stated, items)


def _added(at: Frame, cls: SourceClass, name: str) -> Type:
    """By the class's own methods, as in `self.rows.append(row)`."""
    file, found = cls.scope.file, []
    for scope, site in (each for word in ADDERS for each in at.read_uses(file, word).calls(word)):
        caller = at.visit(scope, TRUSTING)
        method, *given = t.operands(caller.terms[site.term])
        for holder in (caller.terms[ref] for ref in t.sources(caller.terms, method)):
            is_named = type(holder) is t.Attribute and holder.name == name
            if is_named and namespaces.is_receiver(scope, t.operands(holder)[0], cls.scope):
                found.append(known(caller.values(given[-1:])))
    return join(found)


def _given(at: Frame, cls: SourceClass, name: str) -> Type:
    order = hierarchy.mro(at, cls)[:-1]
    is_plain = not any(namespaces.holder_of(at, order, n) for n in ("__init__", "__post_init__"))
    parameters = record_classes.parameters(at, cls) if is_plain else None
    names = [each[0] for each in parameters or ()]
    if name not in names or not record_classes.writes_constructor(at, cls):
        return NEVER
    calls = [(at.visit(scope, TRUSTING), call) for scope, call in call_sites.constructions(at, cls)]
    return join(known(_argument(*each, name, names.index(name))) for each in calls)


def _argument(caller: Frame, call: t.Call, name: str, position: int) -> Type:
    if name in dict(call.keywords):
        return caller.value(dict(call.keywords)[name])
    written = [caller.terms[ref] for ref in call.arguments[: position + 1]]
    if not any(type(each) is t.Spread for each in written):
        return caller.values(call.arguments[position : position + 1])
    row = only(caller.value(written[0].items)) if type(written[0]) is t.Spread else None
    if type(row) is not Instance:
        return NEVER
    if row.items is not None:
        return join(row.items[position : position + 1])
    stated = hierarchy.static_mro(caller, row.cls)
    tuples = [each for each in stated if "NamedTuple" in hierarchy.bases(caller, each).forms]
    fields = list(tuples[0].scope.unit.fields) if tuples else []
    return join(caller.member(row, each) for each in fields[position : position + 1])
