"""What the code is seen to put into a container, whatever its annotation says of the items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import aliasing, call_sites, namespaces
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    Instance,
    Type,
    Value,
    join,
    known,
    unspecific,
)
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

CONTAINERS = ("list", "set", "dict", "defaultdict", "OrderedDict", "deque")
ADDS_LAST_ARGUMENT = ("append", "appendleft", "add", "insert", "setdefault")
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
    for name in unit.mutated & unit.bound.keys():
        if not aliasing.aliases(unit, refs := set(unit.bound[name])).isdisjoint(unit.returns):
            yield frame, refs


def _filled(at: Frame, stated: Type, holders: Iterable[Holder]) -> Type:
    if not any(map(_states_items, stated)):
        return stated
    put = join(known(each) for holder in holders for each in _put_into(*holder))
    return tuple(_with_items(at, each, tuple(map(unspecific, put))) for each in stated)


def _states_items(value: Value) -> bool:
    if type(value) is not Instance or not value.cls.package or value.cls.name not in CONTAINERS:
        return False
    return bool(value.args) and ANY not in value.args[-1]


def _with_items(at: Frame, value: Value, put: Type) -> Value:
    if type(value) is not Instance or not _states_items(value):
        return value
    *keys, items = value.args
    return replace(value, args=(*keys, join([items, call_sites.other_than(at, items, put)])))


def _put_into(frame: Frame, refs: set[t.Ref]) -> Iterator[Type]:
    terms, refs = frame.terms, aliasing.aliases(frame.scope.unit, refs)
    for term in terms:
        if type(term) is t.Assigned:
            if type(place := terms[term.place]) is t.Index and place.receiver in refs:
                is_slice = terms[place.key][:1] == ("slice",)
                yield frame.item_of(term.value) if is_slice else frame.value(term.value)
        elif type(term) is t.Call and term.arguments:
            if type(method := terms[term.callee]) is t.Attribute and method.receiver in refs:
                if method.name in ADDS_LAST_ARGUMENT:
                    yield frame.value(term.arguments[-1])
                elif method.name == "extend":
                    yield frame.item_of(term.arguments[0])
