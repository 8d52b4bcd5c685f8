"""What the project passes to a function, and how that differs from what annotations say."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.inference.arguments import Binding, bind, defining, parameters_of, written
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame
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
from refute.syntax.summary import CallSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


def other_than(at: Frame, stated: Type, actual: Type, position: int | None = None) -> Type:
    """The values that an annotation does not allow for, with a parameter's arguments."""
    if position is not None:
        passed = [b.named[position]() for b in all_calls(at, at.scope) if position in b.named]
        actual = (*actual, *(value for each in passed for value in known(each)))
    return tuple(dict.fromkeys(value for value in actual if _adds(value, stated)))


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


def all_calls(at: Frame, function: Scope) -> list[Binding]:
    frame = at.visit(function, SEARCHING)
    return frame.remember("calls", [], _all_calls, frame)


def _all_calls(at: Frame) -> list[Binding]:
    name, found = call_name(at.scope), []
    for file in dict.fromkeys([at.file, *at.file.world.mentioning(at, name)]):
        for scope, site in at.read_whole(file).calls(name):
            if binding := call_binding(at.visit(scope, TRUSTING), site, at.scope):
                found.append(binding)
    return found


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
