"""Evaluates the terms that need no more than their operands."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic.inference import (
    call_sites,
    contents,
    members,
    namespaces,
    type_forms,
    variables,
)
from refute.semantic.inference.frames import Frame, evaluates, only
from refute.semantic.inference.values import (
    ANY,
    NONE,
    REPLACED,
    UNKNOWN,
    Basis,
    Function,
    Instance,
    Type,
    Value,
    Variable,
    join,
    known,
    unspecific,
    without_contents,
)
from refute.syntax import terms as t

LONGEST_DISPLAY = 48
LOOP_ROUNDS = 3
DEEPEST_LOOP = 3


@evaluates(t.Opaque, t.Lambda, t.Spread)
def opaque(at: Frame, term: t.Term) -> Type:
    return UNKNOWN


@evaluates(t.Constant)
def constant(at: Frame, term: t.Constant) -> Type:
    if term.value is None:
        return (NONE,)
    if term.value is ...:
        return (type_forms.ELLIPSIS,)
    return (Instance(at.env.live_class("builtins", term.type), literal=term.value),)


@evaluates(t.Truth)
def truth(at: Frame, term: t.Truth) -> Type:
    return at.env.instance("bool")


@evaluates(t.Namespace)
def namespace(at: Frame, term: t.Namespace) -> Type:
    # A class's is a read-only view, and an instance's may be any kind of dict.
    return (Instance(at.env.live_class("builtins", "dict"), False),)


@evaluates(t.TypeParameter)
def type_parameter(at: Frame, term: t.TypeParameter) -> Type:
    return (Variable(term.name),)


@evaluates(t.Merge)
def merge(at: Frame, term: t.Merge) -> Type:
    options = term.options
    if t.Tested in [type(at.terms[ref]) for ref in options]:
        options = tuple(_untested(at.terms, ref, options) for ref in options)
    return at.values(options)


def _untested(terms: list[t.Term], ref: t.Ref, options: tuple[t.Ref, ...]) -> t.Ref:
    """Where both outcomes of a test meet again, the value is what it was before."""
    term = terms[ref]
    if type(term) is not t.Tested:
        return ref
    has_twin = term.predicate and any(each != ref and terms[each] == term for each in options)
    return term.value if has_twin or term.value in options else ref


@evaluates(t.NotNone)
def not_none(at: Frame, term: t.NotNone) -> Type:
    values = at.value(term.value)
    if at.binding and at.is_sceptical:
        # An argument such as False or "" holds a place, as None does.
        values = tuple(value for value in values if not _is_empty(value))
    return tuple(value for value in values if value is not NONE) if NONE in values else values


def _is_empty(value: Value) -> bool:
    return type(value) is Instance and (not value.literal or value.items == ())


@evaluates(t.Attribute)
def attribute(at: Frame, term: t.Attribute) -> Type:
    receivers = namespaces.receivers(at.value(term.receiver))
    return at.each(receivers, members.member, term.name) or UNKNOWN


@evaluates(t.Assigned)
def assigned(at: Frame, term: t.Assigned) -> Type:
    place, found = at.terms[term.place], at.value(term.place)
    if ANY in found:
        return UNKNOWN
    assert type(place) is t.Attribute or type(place) is t.Index
    name = place.name if type(place) is t.Attribute else "__setitem__"
    owners = namespaces.receivers(at.value(place.receiver))
    is_converted = all(namespaces.is_set_by_library(at, owner, name) for owner in owners)
    return found if is_converted else join([found, at.value(term.value)])


@evaluates(t.Held)
def held(at: Frame, term: t.Held) -> Type:
    values = at.value(term.value)
    if at.scope.is_class:
        return without_contents(values, declared_too=True)
    return variables.after_changes(values, at.scope.unit, term.name, declared_too=True)


@evaluates(t.Declared)
def declared(at: Frame, term: t.Declared) -> Type:
    if type_forms.is_bare(at, term):
        return at.value(term.value)
    stated = type_forms.instances(at, at.value(term.annotation), variables.own_self(at), Basis())
    if at.is_sceptical and term.value != t.NOTHING:
        if call_sites.is_mock(at, term.value):
            return REPLACED
        actual = known(at.value(term.value))
        if type(proxy := only(actual)) is Instance and proxy.cls.name.endswith("Proxy"):
            return tuple(replace(v, proxy=proxy.cls) if type(v) is Instance else v for v in stated)
        stated = contents.of_variable(at, stated, term)
        return join([stated, call_sites.other_than(at, stated, actual)])
    return stated


@evaluates(t.Display)
def display(at: Frame, term: t.Display) -> Type:
    is_generator = term.type == "generator"
    path = ("types", "GeneratorType") if is_generator else ("builtins", term.type)
    plain = Instance(at.env.live_class(*path))
    if not term.items or len(term.items) > LONGEST_DISPLAY or term.type in ("str", "slice"):
        return (replace(plain, items=()) if term.type == "tuple" and not term.items else plain,)
    items = tuple([_element(at, ref) or UNKNOWN for ref in term.items])
    groups = (items[::2], items[1::2]) if term.type == "dict" else (items,)
    plain.args = tuple(join([tuple(map(unspecific, each)) for each in group]) for group in groups)
    if term.type == "tuple" and not any(type(at.terms[ref]) is t.Spread for ref in term.items):
        plain.items = items
    return (plain,)


def _element(at: Frame, ref: t.Ref) -> Type:
    term = at.terms[ref]
    return at.item_of(term.items) if type(term) is t.Spread else at.value(ref)


@evaluates(t.FunctionDef)
def function(at: Frame, term: t.FunctionDef) -> Type:
    at = at.real
    binds = "instance"
    if at.scope.is_class and term.name in namespaces.IMPLICIT_CLASS_METHODS:
        binds = "" if term.name == "__new__" else "class"
    closure = at if at.binding or at.closure else None
    return (Function(at.scope.child(term.body), closure, binds=binds),)


@evaluates(t.Loop)
def loop(at: Frame, term: t.Loop) -> Type:
    """Runs the loop's body on trial until the variable's type stops growing."""
    assumed = at.assumed or {}
    if id(term) in assumed:
        return assumed[id(term)]
    found = at.value(term.entry)
    if len(assumed) >= DEEPEST_LOOP:
        return UNKNOWN
    for _ in range(LOOP_ROUNDS):
        trial = Frame(at.scope, at.mode, at.node)
        trial.terms, trial.depth, trial.base, trial.start = at.terms, at.depth, at, term.start
        trial.assumed = {**assumed, id(term): found}
        grown = join([found, trial.value(term.again)])
        if len(grown) == len(found) and set(grown) == set(found):
            return found
        found = grown
    return UNKNOWN
