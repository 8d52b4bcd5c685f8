"""What the project passes to a function, and how that differs from what annotations say."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from refute.semantic.inference import hierarchy, namespaces
from refute.semantic.inference.arguments import Binding, bind, defining, parameters_of, written
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    NONE,
    REPLACED,
    UNKNOWN,
    WIDEST_UNION,
    Basis,
    ClassObject,
    Function,
    Instance,
    Type,
    Value,
    join,
    known,
    replacing,
)
from refute.syntax import terms as t
from refute.syntax.summary import CallSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


def other_than(at: Frame, stated: Type, actual: Type, position: int | None = None) -> Type:
    """The values that an annotation does not allow for, with a parameter's arguments."""
    if position is not None:
        actual = (*actual, *_given(at, position))
        if any(_is_named_after_maker(*each, stated) for each in passed(at, position)):
            return REPLACED
    others = tuple(dict.fromkeys(value for value in actual if _adds(value, stated)))
    # Subclasses are searched anyway, so any number of them may be left out.
    return others if len(others) <= WIDEST_UNION // 2 else replacing(_unrelated(at, stated, others))


def _given(at: Frame, position: int) -> list[Value]:
    """A caller that passes its own parameter on may be annotated just as wrongly."""
    pending, found = [(at.scope, position)], []
    for scope, place in pending:
        named = [call.binding.named for call in all_calls(at, scope)]
        found += [value for each in named if place in each for value in known(each[place]())]
        for caller, ref in passed(at.visit(scope, TRUSTING), place):
            while type(term := caller.terms[max(ref, t.UNKNOWN)]) is t.NotNone:
                ref = term.value
            if type(term) is t.Argument and (caller.scope, term.position) not in pending:
                pending.append((caller.scope, term.position))
    return found


def other_items(at: Frame, stated: Type, kind: int) -> Type:
    """The same for `*args` or `**kwargs`, whose annotation is often meant for the whole of it."""
    whole = ("builtins.tuple", "builtins.list") if kind == t.STAR else ("builtins.dict",)
    bindings = [call.binding for call in all_calls(at, at.scope)]
    lazies = [
        x for each in bindings for x in (each.star if kind == t.STAR else each.extra.values())
    ]
    given = [value for lazy in lazies for value in lazy()]
    is_for_whole = any(type(v) is Instance and v.cls.qualified in whole for v in stated)
    if is_for_whole and (not given or ANY in given):
        return REPLACED
    return other_than(at, stated, known(tuple(given)))


def behind_any(stated: Type, actual: Type) -> Type:
    """An `Any` that only ever holds the project's own objects is there to spare an import."""
    objects = [each for each in actual if each is not NONE]
    is_own = all(type(each) is Instance and not each.cls.package for each in objects)
    return join([known(stated), actual]) if objects and is_own else stated


def _is_named_after_maker(caller: Frame, ref: t.Ref, stated: Type) -> bool:
    """Whatever `Account.from_key(…)` gives tends to be annotated as an `Account`."""
    term = caller.terms[max(ref, t.UNKNOWN)]
    if type(term) is t.Held:
        return _is_named_after_maker(caller, term.value, stated)
    method = caller.terms[term.callee] if type(term) is t.Call else None
    if type(method) is not t.Attribute or ANY not in caller.value(ref):
        return False
    makers = {v.cls for v in caller.value(method.receiver) if type(v) is ClassObject}
    return any(type(each) is Instance and each.cls in makers for each in stated)


def _unrelated(at: Frame, stated: Type, values: Type) -> Type:
    bases = [each.cls for each in stated if type(each) is Instance]
    return tuple(
        v
        for v in values
        if type(v) is not Instance or not any(hierarchy.derives(at, v.cls, b) for b in bases)
    )


def _adds(value: Value, stated: Type) -> bool:
    instances = [each for each in stated if type(each) is Instance]
    if type(value) is not Instance:
        return value is not NONE and value is not ANY and bool(instances)
    # A test's mock stands in for the annotated class, and shows nothing about it.
    return value.cls.package != "unittest" and not any(_covers(each, value) for each in instances)


def _covers(stated: Instance, value: Instance) -> bool:
    held = [
        (each, allowed)
        for arg, allowed in zip(value.args, stated.args, strict=False)
        for each in arg
    ]
    is_same = stated.cls.qualified == value.cls.qualified
    return is_same and not any(
        ANY not in allowed and _adds(each, allowed) for each, allowed in held
    )


def call_name(function: Scope) -> str:
    name, parent = function.function.name, function.parent
    return parent.definition.name if name == "__init__" and parent and parent.definition else name


class SeenCall(NamedTuple):
    caller: Frame
    term: t.Call
    binding: Binding


def all_calls(at: Frame, function: Scope) -> list[SeenCall]:
    """What tests pass does not show what the code under test gets, so their calls are left out."""
    if function.file.is_library:
        return []
    frame = at.visit(function, SEARCHING)
    return frame.remember("calls", [], _all_calls, frame)


def _all_calls(at: Frame) -> list[SeenCall]:
    name, found = call_name(at.scope), []
    for file in dict.fromkeys([at.file, *at.file.world.mentioning(at, name)]):
        for scope, site in (
            at.read_uses(file, name).calls(name) if at.file.is_test or not file.is_test else ()
        ):
            caller = at.visit(scope, TRUSTING)
            term = caller.terms[site.term]
            if type(term) is t.Call and (binding := call_binding(caller, site, at.scope)):
                found.append(SeenCall(caller, term, binding))
    return found


def constructions(at: Frame, cls: SourceClass) -> list[tuple[Scope, t.Call]]:
    """The calls of a class by its name, and as `cls(…)` in its own methods."""
    frame = at.visit(cls.scope, SEARCHING)
    return frame.remember("constructions", [], _constructions, frame, cls)


def _constructions(at: Frame, cls: SourceClass) -> list[tuple[Scope, t.Call]]:
    files = dict.fromkeys([at.file, *at.file.world.mentioning(at, cls.name)])
    words = [(file, cls.name) for file in files if at.file.is_test or not file.is_test]
    found = []
    for file, word in (*words, (at.file, "cls")):
        for scope, site in at.read_uses(file, word).calls(word):
            caller = at.visit(scope, TRUSTING)
            if type(call := caller.terms[site.term]) is t.Call:
                makers = [v.cls for v in caller.value(call.callee) if type(v) is ClassObject]
                found += [(scope, call)] * (cls in makers)
    return found


def passed(frame: Frame, position: int) -> list[tuple[Frame, t.Ref]]:
    """What each call that is seen writes for a parameter of the frame's function."""
    parameter, found = frame.scope.function.parameters[position], []
    for caller, call, binding in all_calls(frame, frame.scope):
        given = binding.arguments
        place = position - (len(given.positional) - len(call.arguments))
        if given.spreads or given.unpacks or parameter.kind in (t.STAR, t.DOUBLE_STAR) or place < 0:
            found.append((caller, t.UNKNOWN))
        elif parameter.name in dict(call.keywords):
            found.append((caller, dict(call.keywords)[parameter.name]))
        elif position in binding.named and place < len(call.arguments):
            found.append((caller, call.arguments[place]))
        else:
            assert frame.scope.parent
            found.append((frame.visit(frame.scope.parent, TRUSTING), max(parameter.default, 0)))
    return found


def injected(frame: Frame, position: int) -> Type:
    """The objects that the project gives to a constructor's parameter that has no annotation."""
    owner, name = frame.scope.parent, frame.scope.function.parameters[position].name
    if owner is None or not owner.is_class or not (places := passed(frame, position)):
        return UNKNOWN
    values = namespaces.receivers(join([caller.value(ref) or UNKNOWN for caller, ref in places]))
    # Plain data comes from anywhere, and a subclass may pass on something else.
    objects = [v for v in values if type(v) is Instance and v.cls.package != "builtins"]
    if len(objects) < len(values) or hierarchy.subclasses(frame, SourceClass.of(owner)):
        return UNKNOWN
    basis = Basis(name, is_passed=True)
    return tuple(replace(v, is_self=False, basis=v.basis or basis) for v in objects)


def is_mock(frame: Frame, ref: t.Ref) -> bool:
    """Whether the term makes one of the standard library's mocks."""
    term = frame.terms[max(ref, t.UNKNOWN)]
    if type(term) is t.Held:
        return is_mock(frame, term.value)
    makers = frame.value(term.callee) if type(term) is t.Call else ()
    names = [
        v.cls.qualified if type(v) is ClassObject else getattr(v, "qualified", "") for v in makers
    ]
    return any(name.startswith(("unittest.mock.", "mock.mock.")) for name in names)


def call_binding(
    caller: Frame, site: CallSite, function: Scope, exactly: bool = False
) -> Binding | None:
    """The arguments with which a call may reach `function`; with `exactly`, surely does."""
    term = caller.terms[site.term]
    assert type(term) is t.Call
    callees = list(caller.value(term.callee))
    if exactly and (len(callees) != 1 or getattr(callees[0], "is_loose", False)):
        return None
    for made in [callee for callee in callees if type(callee) is ClassObject]:
        callees += caller.in_mode(TRUSTING).member(Instance(made.cls, made.exact), "__init__")
    for callee in callees:
        if type(callee) is Function and callee.scope is function:
            arguments = written(caller, term)
            arguments = arguments.after((callee.receiver,)) if callee.receiver else arguments
            parameters = parameters_of(defining(caller, callee), function.function)
            return bind(parameters, arguments)
    return None
