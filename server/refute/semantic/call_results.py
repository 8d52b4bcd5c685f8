"""What the functions behind a call show of its result, where the result's class is not enough."""

from __future__ import annotations

import builtins

from refute.semantic.annotated_mocks import may_be_mock
from refute.semantic.definitions import FunctionDefinition, definition
from refute.semantic.expressions import Attribute, Call, Expression
from refute.semantic.expressions.base import expression
from refute.semantic.inference import hierarchy, namespaces, operators, outside_stores
from refute.semantic.inference.classes import LiveClass, SourceClass
from refute.semantic.inference.values import (
    ANY,
    NONE,
    Function,
    Instance,
    LiveFunction,
    Type,
    Value,
)
from refute.syntax import terms as t

COROUTINE = "types.CoroutineType"
STATED_COROUTINES = ("typing.Coroutine", "collections.abc.Coroutine")
DEEPEST_SOURCE = 5
MAY_BE_MADE = frozenset({t.Call, t.Held, t.Awaited, t.Name, t.Declared})


def maker(value: Expression) -> tuple[Call, bool] | None:
    """The call that gave it, with no test since, and whether that was awaited."""
    is_awaited = False
    for each in value.chain() if type(value.term) in MAY_BE_MADE else ():
        if type(each.term) is t.Awaited:
            inner = maker(each.part(each.term.value))
            return (inner[0], True) if inner and not inner[1] else None
        if isinstance(each, Call):
            return each, is_awaited
        if type(each.term) not in MAY_BE_MADE:
            break
    return None


def functions_run(call: Call) -> list[FunctionDefinition]:
    """The very definitions that it may run; none unless all are known."""
    found = []
    for callee in call.callee.receivers:
        is_plain = type(callee) is LiveFunction or (
            type(callee) is Function and not callee.is_loose
        )
        definition = call.model.definition(callee) if is_plain else None
        if not isinstance(definition, FunctionDefinition) or definition.scope.file.is_stub:
            return []
        found.append(definition)
    return found


def is_callers_choice(value: Expression, depth: int = DEEPEST_SOURCE) -> bool:
    """Whether a library states its class, but got it from an argument that states none."""
    sources = _library_sources(value.origin) if depth else []
    # An argument that is only handed back has been followed from the call.
    kept = [e for e in sources if type(e.term) is t.Declared or isinstance(e.origin, Call)]
    return any(map(_is_unstated, kept)) or any(is_callers_choice(e, depth - 1) for e in sources)


def _library_sources(value: Expression) -> list[Expression]:
    """What a library's function or property returns, or what its class stores in the attribute."""
    model, at = value.model, value.model.frame
    if isinstance(value, Call):
        return [r for f in functions_run(value) if f.scope.file.is_library for r in f.results]
    found: list[Expression] = []
    owners = value.receiver.receivers if isinstance(value, Attribute) else ()
    for cls in (c for v in owners if type(v) is Instance for c in hierarchy.mro(at, v.cls)):
        source = cls.source if type(cls) is LiveClass else cls
        if type(source) is SourceClass and at.env.installed.has(cls.package):
            stores = namespaces.self_stores(at, source, value.name)
            found += [expression(definition(model, scope).model, ref) for scope, ref in stores]
            getter = definition(model, source.scope).child(value.name)
            found += getter.results if isinstance(getter, FunctionDefinition) else []
    return found


def _is_unstated(value: Expression, depth: int = DEEPEST_SOURCE) -> bool:
    """Whether it is an argument of no stated class, or is taken out of one or made by one."""
    origin = value.origin
    if type(origin.term) is t.Argument:
        parameter = origin.model.frame.scope.function.parameters[origin.term.position]
        return parameter.kind == t.DOUBLE_STAR or ANY in origin.values
    earlier = [origin.callee] if isinstance(origin, Call) else origin.options
    if isinstance(origin, Attribute) and origin.name in ("get", "pop"):
        earlier = [origin.receiver]
    return depth > 0 and any(_is_unstated(each, depth - 1) for each in earlier)


def may_call_mock(value: Expression) -> bool:
    """Whether it is the result of a method of what may be a mock."""
    made, at = maker(value), value.model.frame
    callees = made[0].callee.receivers if made and at.is_sceptical else ()
    return any(may_be_mock(at, getattr(each, "receiver", None)) for each in callees)


def is_coroutine(value: Expression) -> bool:
    """Whether it is surely what an `async def` gives."""
    values = value.receivers
    if not values or type(first := values[0]) is not Instance:
        return False
    if first.cls.qualified != COROUTINE and first.cls.qualified not in STATED_COROUTINES:
        return False
    names = {each.cls.qualified if type(each) is Instance else "" for each in values}
    made = maker(value) if names <= {COROUTINE, *STATED_COROUTINES} else None
    functions = functions_run(made[0]) if made and not made[1] else []
    if names == {COROUTINE}:
        # A function that runs another is often annotated to give whatever that one gives.
        return all(each.is_async or not each.returns for each in functions)
    # A stub says `async def` of a function that gives any kind of awaitable.
    return bool(functions) and all(each.is_async for each in functions)


def call_giving_none(value: Expression) -> Call | None:
    """The call that gave it, if all that the call may run always return None."""
    kind = type(value.term)
    if kind not in MAY_BE_MADE or (kind is not t.Declared and _is_something(value.values)):
        return None
    if (made := maker(value)) is None:
        return None
    call, is_awaited = made
    if may_call_mock(value):
        return None
    callees = call.callee.values
    is_none = bool(callees) and all(_gives_none(call, each, is_awaited) for each in callees)
    return call if is_none else None


def _is_something(values: Type) -> bool:
    return any(each is not NONE and each is not ANY for each in values)


def _gives_none(call: Call, callee: Value, is_awaited: bool) -> bool:
    at = call.model.frame
    if type(callee) is LiveFunction:
        stated = call.model.stated(callee)
        actual = call.model.definition(callee)
        if "code" in callee.entry and not _only_returns_none(actual, is_awaited):
            return False
        is_open = type(callee.receiver) is Instance and not callee.receiver.exact
        if is_open and isinstance(actual, FunctionDefinition) and is_placeholder(actual):
            return False
        says_none = all(f.returns and f.returns.literal is None for f in stated)
        if any(f.is_overloaded for f in stated) and call.values != (NONE,):
            return False
        return bool(stated) and says_none and all(f.is_async == is_awaited for f in stated)
    if type(callee) is not Function or callee.is_loose or callee.manages:
        return False
    actual = call.model.definition(callee)
    if callee.scope.file.is_stub or not _only_returns_none(actual, is_awaited):
        return False
    assert isinstance(actual, FunctionDefinition)
    receiver = callee.receiver
    is_open = receiver is not None and not getattr(receiver, "exact", False)
    if is_open and type(receiver) is Instance and outside_stores.is_abstract(at, receiver.cls):
        return False
    # A stub in a module's source may stand for a function that is put there later.
    return not is_placeholder(actual) or (receiver is not None and not is_open)


def _only_returns_none(function: object, is_awaited: bool) -> bool:
    if not isinstance(function, FunctionDefinition) or function.is_async != is_awaited:
        return False
    results = [each.term for each in function.results]
    is_plain = not function.scope.function.is_generator and not function.scope.unit.elsewhere
    is_none = is_plain and bool(results) and all(each == (None, "NoneType") for each in results)
    return is_none and not _ends_by_refusing(function)


def _ends_by_refusing(function: FunctionDefinition) -> bool:
    """Whether its last step is a call of a function that only raises."""
    last = function.calls[-1] if function.calls else None
    callees = functions_run(last) if last and last.is_always_reached else []
    return bool(callees) and not any(each.results or each.yields for each in callees)


def is_placeholder(function: FunctionDefinition) -> bool:
    """Whether its body does nothing, as that of a hook or an interface."""
    unit = function.scope.unit
    return not unit.stores and all(
        type(term) in (t.Argument, t.Constant) for term in unit.terms[1:]
    )


def tuple_lengths(value: Expression) -> set[int]:
    """All the lengths that it may have; none unless it is a tuple of which they are known."""
    if value.model.is_sceptical and _is_measured(value):
        return set()
    made = maker(value)
    functions = functions_run(made[0]) if made else []
    is_own = bool(functions) and not any(each.scope.file.is_library for each in functions)
    # What a function of the project returns counts, and not what its annotation says.
    sources = [result for each in functions for result in each.results] if is_own else [value]
    lengths = {_length(source, each) for source in sources for each in source.receivers}
    is_sure = all(_is_plain_tuple(each) or each is ANY for each in value.receivers)
    return set() if None in lengths or not is_sure else {n for n in lengths if n is not None}


def _is_measured(value: Expression) -> bool:
    """Whether a condition in its scope asks for its length, and so allows for several."""
    unit = value.model.frame.scope.unit
    parts = [unit.terms[ref] for guard in unit.guards for ref in t.sources(unit.terms, guard.test)]
    calls = [c for c in parts if type(c) is t.Call and t.last_name(unit.terms, c.callee) == "len"]
    return any(t.last_name(unit.terms, ref) == value.name for c in calls for ref in c.arguments)


def _is_plain_tuple(value: Value) -> bool:
    return type(value) is Instance and (value.items is not None or not value.cls.package)


def _length(source: Expression, value: Value) -> int | None:
    at = source.model.frame
    items = operators.items_of(at, value) if type(value) is Instance else None
    if type(value) is not Instance or items is None or value.cls.name == "list":
        return None
    if value.items is None:  # a named tuple
        is_plain = source.model.holder(value.cls, "__iter__") is not value.cls
        return len(items) if is_plain and (value.exact or not value.cls.package) else None
    giver = value.basis.of.partition(".")[0] if value.basis and value.basis.is_result else ""
    is_standard = hasattr(builtins, giver) or at.env.installed.is_standard(giver or "?")
    return len(items) if value.exact or is_standard else None
