"""What a call gives."""

from __future__ import annotations

from refute.semantic.inference import (
    assignability,
    builtin_calls,
    constructors,
    extensions,
    live_values,
    members,
    namespaces,
    overrides,
    returns,
    type_forms,
)
from refute.semantic.inference.arguments import (
    Arguments,
    like,
    written,
)
from refute.semantic.inference.assignability import Found
from refute.semantic.inference.frames import SCEPTICAL, Frame, evaluates, only
from refute.semantic.inference.values import (
    ANY,
    NONE,
    UNKNOWN,
    Basis,
    ClassObject,
    Form,
    Function,
    Instance,
    LiveFunction,
    Partial,
    Signature,
    Special,
    Type,
    Value,
    join,
    known,
)
from refute.syntax import terms as t


@evaluates(t.Call)
def call(at: Frame, term: t.Call) -> Type:
    callees = namespaces.receivers(at.value(term.callee))
    if not callees or ANY in callees:
        return UNKNOWN
    return at.each(callees, result, written(at, term))


def result(at: Frame, callee: Value, arguments: Arguments) -> Type:
    found = builtin_calls.result(at, callee, arguments)
    found = extensions.result(at, callee, arguments) if found is None else found
    found = plain_result(at, callee, arguments) if found is None else found
    if type(callee) is not LiveFunction:
        return found
    if at.mode == SCEPTICAL:
        found = join([found, overrides.handed_back(at, callee)])
    return known(found) if callee.overrides else found


def plain_result(at: Frame, callee: Value, arguments: Arguments) -> Type:
    """The result by source and stubs alone."""
    if type(callee) is Function:
        return returns.function_result(at, callee, arguments)
    if type(callee) is LiveFunction:
        functions = [like(function, callee) for function in live_values.declared(at, callee)]
        if _is_other_than_named(callee, functions):
            return UNKNOWN
        if not functions and (path := callee.entry.get("returns")):
            # A null pointer comes back as None.
            return (Instance(at.env.live_class(*path), False), NONE)
        if not functions and isinstance(callee.holder, str) and at.env.stub(callee.holder):
            # A stub may describe a function as the class that it makes, or as a callable object.
            stated = live_values.stated(at, callee.holder, callee.name)
            if type(cls := only(stated)) is ClassObject and cls.cls.live:
                return (Instance(cls.cls, False),)
            return at.each(stated, Frame.method_result, "__call__", arguments)
        results = at.each(tuple(functions), returns.function_result, arguments)
        return UNKNOWN if any(_is_made_class(at, each) for each in results) else results
    if type(callee) is ClassObject:
        return constructors.constructed(at, callee, arguments)
    if type(callee) is Form:
        return type_forms.called(at, callee, arguments)
    if type(callee) is Signature:
        found: Found = {}
        for annotation, lazy in zip(callee.takes, arguments.positional, strict=False):
            if type_forms.variables(annotation):
                assignability.fit(at, annotation, lazy(), found)
        solution = dict(callee.solution) | assignability.solved(found)
        return type_forms.instances(at, callee.gives, solution, Basis())
    if type(callee) is Partial:
        return at.each(callee.callees, result, callee.given.followed_by(arguments))
    if isinstance(callee, Special):
        return callee.result(at.model, arguments)
    is_plain = type(callee) is Instance and at.depth < returns.DEEPEST_CALL
    methods = members.member(at, callee, "__call__") if is_plain else UNKNOWN
    functions_only = all(type(method) in (Function, LiveFunction) for method in methods)
    return at.each(methods, result, arguments) if functions_only else UNKNOWN


def _is_other_than_named(callee: LiveFunction, stated: list[Function]) -> bool:
    """Whether it is an async wrapper that has taken the name of a plain function."""
    is_wrapper = callee.entry.get("is_async") and callee.entry["code"][0] != callee.entry["module"]
    return bool(is_wrapper) and not any(each.definition.is_async for each in stated)


def _is_made_class(at: Frame, result: Value) -> bool:
    """A library's function that gives a `type[Base]` has often just made it, with any members."""
    if type(result) is not ClassObject or result.exact:
        return False
    return at.env.installed.has(result.cls.package)
