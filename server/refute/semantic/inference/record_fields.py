"""What the project gives to a field of a dataclass or a named tuple, against its annotation."""

from __future__ import annotations

from collections.abc import Iterator

from refute.semantic.inference import call_sites, hierarchy, namespaces, record_classes
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame, only
from refute.semantic.inference.values import NEVER, ClassObject, Instance, Type, join, known
from refute.syntax import terms as t


def given(at: Frame, value: Instance | ClassObject, name: str, stated: Type) -> Type:
    cls = value.cls
    if type(value) is not Instance or type(cls) is not SourceClass or cls.package:
        return NEVER
    if not any(type(each) is Instance and each.basis for each in stated):
        return NEVER
    frame = at.visit(cls.scope, SEARCHING)
    actual = frame.remember(("given", name), NEVER, _given, frame, cls, name)
    return call_sites.other_than(at, stated, actual)


def _given(at: Frame, cls: SourceClass, name: str) -> Type:
    order = hierarchy.mro(at, cls)[:-1]
    is_plain = not any(namespaces.holder_of(at, order, n) for n in ("__init__", "__post_init__"))
    parameters = record_classes.parameters(at, cls) if is_plain else None
    names = [each[0] for each in parameters or ()]
    if name not in names or not record_classes.writes_constructor(at, cls):
        return NEVER
    return join(known(_argument(*each, name, names.index(name))) for each in _calls(at, cls))


def _calls(at: Frame, cls: SourceClass) -> Iterator[tuple[Frame, t.Call]]:
    for file in at.file.world.mentioning(at, cls.name):
        for scope, site in file.calls(cls.name) if at.file.is_test or not file.is_test else ():
            caller = at.visit(scope, TRUSTING)
            call = caller.terms[site.term]
            if type(call) is t.Call and ClassObject(cls) in caller.value(call.callee):
                yield caller, call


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
