"""What the code is seen to put into a container, whatever its annotation says of the items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import aliasing, call_sites, namespaces
from refute.semantic.inference.arguments import Arguments
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    NEVER,
    Instance,
    Type,
    Value,
    join,
    known,
    unspecific,
)
from refute.syntax import terms as t
from refute.syntax.summary import ITEMS

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

CONTAINERS = ("list", "set", "dict", "defaultdict", "OrderedDict", "deque")
ADDS_LAST_ARGUMENT = ("append", "appendleft", "add", "insert", "setdefault")
COPIERS = ("dict", "list", "set", "sorted")
Holder = tuple[Frame, set[t.Ref]]
"""The terms of one scope that are the container."""


def of_variable(at: Frame, stated: Type, term: t.Declared) -> Type:
    return _filled(at, stated, _variables(at, term))


def of_attribute(at: Frame, stated: Type, cls: Scope, name: str) -> Type:
    return _filled(at, stated, _attributes(at, cls, name))


def of_result(at: Frame, stated: Type, function: Scope) -> Type:
    return _filled(at, stated, _results(at.visit(function, TRUSTING)))


def _variables(at: Frame, declared: t.Declared) -> Iterator[Holder]:
    own = {ref for ref, term in enumerate(at.terms) if term is declared}
    yield at.visit(at.scope, TRUSTING), own
    for name in aliasing.names_of(at.scope.unit, aliasing.aliases(at.scope.unit, own)):
        at.read_uses(at.file, name)
        for scope in at.scope.walk(name):
            if name not in scope.unit.bound:
                terms = enumerate(scope.unit.terms)
                if refs := {ref for ref, x in terms if type(x) is t.Name and x.name == name}:
                    yield at.visit(scope, TRUSTING), refs


def _attributes(at: Frame, cls: Scope, name: str) -> Iterator[Holder]:
    at.read_uses(cls.file, name)
    for scope in cls.walk(name):
        reads = [(ref, x) for ref, x in enumerate(scope.unit.terms) if type(x) is t.Attribute]
        named = [(ref, x.receiver) for ref, x in reads if x.name == name]
        if refs := {ref for ref, owner in named if namespaces.is_receiver(scope, owner, cls)}:
            yield at.visit(scope, TRUSTING), refs


def _results(frame: Frame) -> Iterator[Holder]:
    unit = frame.scope.unit
    returned = {_copied(unit.terms, ref) for ref in unit.returns}
    for name in {each.removesuffix(ITEMS) for each in unit.mutated} & unit.bound.keys():
        if not aliasing.aliases(unit, refs := set(unit.bound[name])).isdisjoint(returned):
            yield frame, refs


def _copied(terms: list[t.Term], ref: t.Ref) -> t.Ref:
    call = terms[ref]
    if type(call) is t.Call and call.arguments and t.last_name(terms, call.callee) in COPIERS:
        return call.arguments[0]
    return ref


def _filled(at: Frame, stated: Type, holders: Iterable[Holder]) -> Type:
    if not any(map(_states_items, stated)):
        return stated
    put = join(
        frame.remember(("put into", *sorted(refs)), NEVER, _all_put_into, frame, refs)
        for frame, refs in holders
    )
    return tuple(_with_items(at, each, tuple(map(unspecific, put))) for each in stated)


def _states_items(value: Value) -> bool:
    if type(value) is not Instance or not value.cls.package or value.cls.name not in CONTAINERS:
        return False
    return bool(value.args and known(value.args[-1]))


def _with_items(at: Frame, value: Value, put: Type) -> Value:
    if type(value) is not Instance or not _states_items(value):
        return value
    *keys, items = value.args
    return replace(value, args=(*keys, join([items, call_sites.other_than(at, items, put)])))


def _all_put_into(frame: Frame, refs: set[t.Ref]) -> Type:
    return join(map(known, _put_into(frame, refs)))


def _put_into(frame: Frame, refs: set[t.Ref]) -> Iterator[Type]:
    terms, refs = frame.terms, aliasing.aliases(frame.scope.unit, refs)
    for ref, term in enumerate(terms):
        if type(term) is t.Held and ref in refs:
            yield _items(frame.value(term.value)) or _defaults(frame, term.value)
        elif type(term) is t.Assigned:
            if type(place := terms[term.place]) is t.Index and place.receiver in refs:
                is_slice = terms[place.key][:1] == ("slice",)
                yield frame.item_of(term.value) if is_slice else frame.value(term.value)
        elif type(term) is t.Call and term.arguments:
            method = terms[term.callee]
            name = method.name if type(method) is t.Attribute and method.receiver in refs else ""
            if name in ADDS_LAST_ARGUMENT:
                yield frame.value(term.arguments[-1])
            elif name in ("extend", "update"):
                yield _items(frame.value(term.arguments[0]))


def _defaults(frame: Frame, ref: t.Ref) -> Type:
    call = frame.terms[ref]
    if type(call) is t.Call and call.arguments and t.last_name(frame.terms, ref) == "defaultdict":
        return frame.each(frame.value(call.arguments[0]), Frame.result, Arguments())
    return NEVER


def _items(values: Type) -> Type:
    """Those of a list or a set, or the values of a dict."""
    return join(v.args[-1] for v in values if type(v) is Instance and _states_items(v))
