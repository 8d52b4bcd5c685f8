"""What a function returns, by its annotations or by its body."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import (
    assignability,
    call_sites,
    contents,
    generics,
    hierarchy,
    namespaces,
    narrowing,
    type_forms,
)
from refute.semantic.inference.arguments import (
    Arguments,
    Binding,
    Lazy,
    bind,
    defining,
    overloads,
    parameters_of,
)
from refute.semantic.inference.assignability import NO, YES, Found
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    REPLACED,
    UNKNOWN,
    Basis,
    ClassObject,
    Form,
    Function,
    Instance,
    Packed,
    Type,
    Value,
    join,
    known,
    unspecific,
)
from refute.syntax import terms as t
from refute.syntax.terms import DOUBLE_STAR, STAR, last_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope
    from refute.syntax.summary import Unit

DEEPEST_CALL = 4
OVERLOOKED_RETURN = rb"\breturn .*# *type: *ignore(?:\[return-value|\s*\n)"


def function_result(at: Frame, function: Function, arguments: Arguments) -> Type:
    definition, outer = function.definition, defining(at, function)
    if function.receiver is not None:
        arguments = arguments.after((function.receiver,))
    by_body = at.reads_bodies and not function.scope.file.is_library
    if by_body or (definition.returns == t.NOTHING and not definition.overloads):
        found = _returned(at, function, outer, arguments)
    else:
        found = stated_result(at, function, outer, arguments)
        if ANY in found and not function.scope.file.is_library and not definition.overloads:
            actual = _returned(at, function, outer, arguments)
            # The annotation of a decorator's wrapper stands for whatever it wraps.
            found = actual if function.closure else call_sites.behind_any(found, actual)
        if function.scope.file.module == "builtins":
            found = tuple([_exactly(value, _basis(function)) for value in found])
        if at.is_sceptical and not function.scope.file.is_library and not function.manages:
            actual = _returned(at.in_mode(TRUSTING), function, outer, arguments)
            found = contents.of_result(at, found, function.scope)
            found = join([found, call_sites.other_than(at, found, known(actual))])
            if ANY in actual and any(map(_is_loose_mapping, found)):
                found = (*found, Instance(at.env.live_class("builtins", "list"), True, (REPLACED,)))
            is_disowned = ANY in actual and _returns_against_annotation(at, function.scope)
            is_lost = is_disowned or _dispatches(at.visit(function.scope).scope.unit)
            found = REPLACED if is_lost else found
    if function.manages:
        return _manager(at, function, found)
    if not definition.is_async or definition.is_generator:
        return found
    is_plain = not function.scope.file.is_stub and not function.is_loose
    cls = at.env.live_class("types", "CoroutineType") if is_plain else None
    cls_or_protocol = cls or type_forms.typing_class(at, "Coroutine")
    args = (UNKNOWN, UNKNOWN, found)
    return (Instance(cls_or_protocol, is_plain, args),) if cls_or_protocol else UNKNOWN


def _is_loose_mapping(value: Value) -> bool:
    """Code often says `dict[str, Any]` of any parsed data, which may be a list as well."""
    is_dict = type(value) is Instance and value.cls.qualified == "builtins.dict"
    return is_dict and type(value) is Instance and value.args[1:] == (UNKNOWN,)


def _returns_against_annotation(at: Frame, function: Scope) -> bool:
    """Whether a `return` in it tells type checkers to overlook its value's type."""
    index, name = function.file.world.index, function.function.name
    text = index.text(at.read_uses(function.file, name).path) if index else b""
    start = rf"\bdef {name}\((?:(?!\bdef )[\s\S])*?".encode()
    return b"ignore" in text and re.search(start + OVERLOOKED_RETURN, text) is not None


def _dispatches(unit: Unit) -> bool:
    """Whether it gives the result of a method that it picks by name, whatever that gives."""
    called = [term.callee for ref in unit.returns if type(term := unit.terms[ref]) is t.Call]
    return any(last_name(unit.terms, _held(unit, ref)) == "getattr" for ref in called)


def _held(unit: Unit, ref: t.Ref) -> t.Ref:
    while type(term := unit.terms[ref]) is t.Held or type(term) is t.NotNone:
        ref = term.value
    return ref


def _basis(function: Function) -> Basis:
    return Basis(function.scope.qualified.removeprefix("builtins."), is_result=True)


def _exactly(value: Value, basis: Basis) -> Value:
    """A built-in that is said to give a `str` or a `list` gives no subclass of it."""
    if type(value) is Instance and value.basis == basis and value.cls.package == "builtins":
        return replace(value, exact=True, basis=None)
    return value


def _manager(at: Frame, function: Function, generator: Type) -> Type:
    protocol = "AsyncIterator" if function.definition.is_async else "Iterator"
    one = only(generator)
    entered = generics.argument_of(at, one, protocol) if type(one) is Instance else None
    return (
        Instance(at.env.live_class("contextlib", function.manages), True, (entered or UNKNOWN,)),
    )


def stated_result(
    at: Frame, function: Function, outer: Frame, arguments: Arguments, gives: Type = NEVER
) -> Type:
    """The result by annotations. For a constructor, `gives` is the class that it makes."""
    candidates = overloads(outer, function.definition)
    if gives:
        fixed = {"Self": type_forms.instances(at, gives)}
    else:
        fixed = _receiver_solution(at, function, arguments)
    basis = _basis(function)
    bound = [(each, bind(parameters_of(outer, each), arguments)) for each in candidates]
    if len(bound) > 1:
        bound = [(each, binding) for each, binding in bound if not binding.refusal]
    results = [_result_form(outer, each, gives) for each, _ in bound]
    is_generic = any(name not in fixed for each in results for name in type_forms.variables(each))
    if results and not is_generic and not arguments.strict and len(set(results)) == 1:
        return type_forms.instances(at, results[0], fixed, basis)
    annotated = [_annotations(outer, each, binding) for each, binding in bound]
    found: list[Type] = []
    for form, given in zip(results, annotated, strict=True):
        variables: Found = {}
        answer = YES
        for lazy, annotation in given.items():
            tells_apart = arguments.strict or any(o.get(lazy) != annotation for o in annotated)
            if tells_apart or type_forms.variables(annotation):
                fits = assignability.fit(at, annotation, lazy(), variables)
                answer = min(answer, fits) if tells_apart else answer
                if answer == NO:
                    break
        if answer != NO:
            solved = assignability.solved(variables)
            solution = {**solved, **fixed}
            # `get(key, default: V) -> V` fits any default, which may then be what it gives.
            for name in solved.keys() & fixed.keys() if len(bound) > 1 else ():
                others = call_sites.other_than(at, fixed[name], known(solved[name]))
                solution[name] = join([fixed[name], others])
            if arguments.spreads or arguments.unpacks:
                solution = dict(fixed)
            found.append(type_forms.instances(at, form, solution, basis))
            if answer == YES and not arguments.spreads and not arguments.unpacks:
                break
    return join(found) if found or arguments.strict else UNKNOWN


def _result_form(outer: Frame, definition: t.FunctionDef, gives: Type) -> Type:
    if not gives or definition.name == "__new__":
        stated = outer.value(definition.returns)
        return gives if gives and stated == (Form("Self"),) else stated
    own = definition.parameters[0].annotation if definition.parameters else t.NOTHING
    return gives if own == t.NOTHING else outer.value(own)


def _annotations(outer: Frame, definition: t.FunctionDef, binding: Binding) -> dict[Lazy, Type]:
    found = {}
    for position, parameter in enumerate(definition.parameters):
        if parameter.annotation == t.NOTHING or (definition.name == "__init__" and not position):
            continue
        if parameter.kind == STAR:
            passed = binding.star
        elif parameter.kind == DOUBLE_STAR:
            passed = list(binding.extra.values())
        else:
            passed = [binding.named[position]] if position in binding.named else []
        for lazy in passed:
            found[lazy] = outer.value(parameter.annotation)
    return found


def _receiver_solution(at: Frame, function: Function, arguments: Arguments) -> dict[str, Type]:
    owner = function.scope.parent
    if owner is None or not owner.is_class or not arguments.positional:
        return {}
    if function.receiver is None and not function.binds and function.definition.name != "__new__":
        return {}
    first, is_new = only(arguments.positional[0]()), function.qualified == "builtins.object.__new__"
    if type(first) is ClassObject:
        made = type_forms.instances(at, (replace(first, exact=True),))
        first = (
            replace(made[0], exact=first.exact and is_new, is_self=first.is_self)
            if type(made[0]) is Instance
            else ANY
        )
        if type(first) is Instance and not first.args:
            return {"Self": (first,)}
    cls = SourceClass.of(owner)
    if type(first) is not Instance or (solution := generics.seen_as(at, first, cls)) is None:
        return {}
    unsolved = dict.fromkeys(hierarchy.bases(at, cls).variables, UNKNOWN)
    return {**unsolved, **solution, "Self": (replace(unspecific(first), items=None),)}  # type: ignore[type-var]


def _returned(at: Frame, function: Function, outer: Frame, arguments: Arguments) -> Type:
    """The result by the function's body."""
    scope = function.scope
    if scope.file.is_stub:
        return UNKNOWN
    found = UNKNOWN
    if function.closure is None and not at.reads_bodies:
        general = at.visit(scope)
        found = general.remember("returned", UNKNOWN, _body_result, general)
    is_vague = any(type(value) is not Instance and value is not NONE for value in found)
    may_differ = arguments.positional or arguments.keywords or function.closure or at.reads_bodies
    if is_vague and may_differ and at.depth < DEEPEST_CALL:
        binding = bind(parameters_of(outer, function.definition), arguments)
        if not binding.refusal:
            return _body_result(at.enter(scope, function.closure, binding))
    first = only(arguments.positional[0]()) if _gives_self(found) and arguments.positional else None
    return _for_receiver(found, scope, first)


def _body_result(frame: Frame) -> Type:
    definition, unit = frame.scope.function, frame.scope.unit
    if definition.is_generator:
        name = "AsyncGeneratorType" if definition.is_async else "GeneratorType"
        return (Instance(frame.env.live_class("types", name), True, (frame.values(unit.yields),)),)
    found: list[Type] = []
    for ref, guard in unit.returns.items():
        if frame.binding and narrowing.is_ruled_out(frame, guard):
            continue
        found.append(frame.value(ref))
        if ANY in found[-1] or any(type(value) is Packed for value in found[-1]):
            return UNKNOWN
    returned = join(found)
    # A body that returns nothing, or a method that gives just `[]`, is there to be overridden.
    is_empty = all(type(x := unit.terms[r]) is t.Display and not x.items for r in unit.returns)
    is_default = is_empty and namespaces.method_kind(frame.scope)
    return returned if namespaces.receivers(returned) and not is_default else UNKNOWN


def _gives_self(found: Type) -> bool:
    return any(isinstance(value, Instance | ClassObject) and value.is_self for value in found)


def _for_receiver(found: Type, method: Scope, receiver: Value | None) -> Type:
    """`self` and `cls()` in a method's result stand for the class that it was called on."""
    if not isinstance(receiver, Instance | ClassObject):
        return found
    owner = method.parent and method.parent.cls
    adapted = []
    for value in found:
        if isinstance(value, Instance | ClassObject) and value.is_self and value.cls is owner:
            value = replace(value, cls=receiver.cls, exact=receiver.exact, is_self=receiver.is_self)
        adapted.append(value)
    return tuple(adapted)
