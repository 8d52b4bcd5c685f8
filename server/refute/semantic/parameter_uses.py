"""What a function always does with an annotated parameter, or a class with one that it keeps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from refute.semantic import call_results, running
from refute.semantic.answers import HELD
from refute.semantic.attributes.presence import presence
from refute.semantic.expressions import Call, Constant, Expression
from refute.semantic.inference import hierarchy, namespaces, outside_stores, type_forms
from refute.semantic.inference.arguments import defining
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import (
    ANY,
    NONE,
    ClassObject,
    Function,
    Instance,
    Type,
    Value,
    known,
)
from refute.syntax import terms as t
from refute.syntax.summary import AttributeSite, Site, UseSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

SPECIAL_METHODS = {"subscript": ("__getitem__",), "iterate": ("__iter__", "__getitem__")}


class Demand(NamedTuple):
    """Something that a function surely needs of a value."""

    user: str
    """The function's name."""
    names: tuple[str, ...]
    """An attribute, or the special methods of which one will do."""
    is_called_here: bool = True
    """False for a method that the caller is not seen to call on the object that it makes."""


class Misfit(NamedTuple):
    """An argument that is not of its parameter's annotated class."""

    argument: Expression
    given: Type
    parameter: str
    declared: Type
    demands: list[Demand]


def misfits(call: Call) -> Iterator[Misfit]:
    """Of a call of the project's own function or class."""
    at, callee = call.model.frame, only(call.callee.receivers)
    made = callee if type(callee) is ClassObject and callee.exact else None
    if made and type(made.cls) is SourceClass and not made.cls.package:
        callee = only(at.member(Instance(made.cls), "__init__"))
    if type(callee) is not Function or callee.is_loose or callee.scope.file.is_library:
        return
    hidden = int(callee.receiver is not None)
    for position, parameter in enumerate(callee.definition.parameters[hidden:], hidden):
        if parameter.annotation == t.NOTHING or parameter.kind in (t.STAR, t.DOUBLE_STAR):
            continue
        place = position - hidden if parameter.kind <= t.EITHER else -1
        argument = call.argument(place, parameter.name)
        given = _given_values(argument) if argument else ()
        if not argument or not given or ANY in given:
            continue
        # Most arguments fit, and then an edit of the function's body does not concern this call.
        annotation = defining(at.in_mode(TRUSTING), callee).value(parameter.annotation)
        stated = known(namespaces.receivers(type_forms.instances(at, annotation)))
        if callee.scope.file.is_stub or any(_fits(at, each, stated) for each in given):
            continue
        body = at.visit(callee.scope, TRUSTING)
        ref = body.scope.unit.bound[parameter.name][0]
        declared = namespaces.receivers(body.value(ref))
        if declared and ANY not in declared and not any(_fits(at, v, declared) for v in given):
            demands = _demands(body.scope, {ref})
            demands += _of_kept(call, body, ref, made.cls, given == (NONE,)) if made else []
            meant = [d for d in demands if _is_met(at, declared, d)]
            yield Misfit(argument, given, parameter.name, declared, meant)


def _given_values(argument: Expression) -> Type:
    """None counts only where it is all that the argument can be."""
    is_written = isinstance(argument, Constant) and argument.literal is None
    if is_written or (call_results.call_giving_none(argument) and not argument.is_tested):
        return (NONE,)
    return argument.receivers


def _fits(at: Frame, value: Value, declared: Type) -> bool:
    return type(value) is Instance and any(
        type(each) is not Instance or hierarchy.derives(at, value.cls, each.cls)
        for each in declared
    )


def _is_met(at: Frame, declared: Type, demand: Demand) -> bool:
    """Otherwise the fault lies in the function, where it is reported."""
    return any(presence(at, each, name) is HELD for each in declared for name in demand.names)


def _demands(scope: Scope, refs: set[t.Ref], sites: list[Site] | None = None) -> list[Demand]:
    found, terms = [], scope.unit.terms
    for site in running.always_reached(scope) if sites is None else sites:
        if type(site) is AttributeSite and not site.stored and not site.deferred:
            term = terms[site.term]
            if type(term) is t.Attribute and term.receiver in refs:
                found.append(Demand(scope.function.name, (term.name,)))
        elif type(site) is UseSite and site.use in SPECIAL_METHODS and not site.detail:
            used = t.operands(terms[site.term])[0] if site.use == "subscript" else site.term
            if used in refs:
                found.append(Demand(scope.function.name, SPECIAL_METHODS[site.use]))
    return found


def _of_kept(
    call: Call, constructor: Frame, ref: t.Ref, cls: object, is_none: bool
) -> list[Demand]:
    """What the methods need of the attribute in which the constructor alone keeps the argument."""
    at, unit, found = call.model.frame, constructor.scope.unit, list[Demand]()
    assert type(cls) is SourceClass
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    called = _methods_called(call)
    for store in unit.stores:
        value = unit.terms[store.value]
        if ref != (value.value if type(value) is t.Declared else store.value) or not store.name:
            continue
        places = [place for each in own for place in namespaces.self_stores(at, each, store.name)]
        if len(places) != 1 or namespaces.holder_of(at, hierarchy.mro(at, cls), store.name):
            continue
        if at.is_sceptical and outside_stores.assigned(at, Instance(cls), store.name):
            continue
        for method in _methods(at, own):
            refs = {
                number
                for number, term in enumerate(method.unit.terms)
                if type(term) is t.Attribute and term.name == store.name
                if method.parent and namespaces.is_receiver(method, term.receiver, method.parent)
            }
            if is_none and _tests_for_none(method, refs):
                continue
            is_called = method.function.name in called
            found += _demands(method, refs) if is_called else []
            found += [
                d._replace(is_called_here=False) for d in _demands(method, refs, method.unit.sites)
            ]
    return found


def _tests_for_none(method: Scope, refs: set[t.Ref]) -> bool:
    """By `is`, `not` or the like."""
    return any(type(x) is t.Truth and not refs.isdisjoint(x.parts) for x in method.unit.terms)


def _methods(at: Frame, own: list[SourceClass]) -> Iterator[Scope]:
    for each in own:
        for scope in map(each.scope.child, range(len(each.scope.unit.bodies))):
            if (
                scope.is_function
                and namespaces.holder_of(at, list(own), scope.function.name) is each
            ):
                yield at.visit(scope, TRUSTING).scope


def _methods_called(call: Call) -> set[str]:
    """On the object that the call makes, in the same scope."""
    terms, callees = call.model.frame.terms, call.model.callees
    same = {call.ref}
    same |= {
        n for n, x in enumerate(terms) if isinstance(x, t.Held | t.Declared) and x.value == call.ref
    }
    attributes = (terms[ref] for ref in callees)
    return {each.name for each in attributes if type(each) is t.Attribute and each.receiver in same}
