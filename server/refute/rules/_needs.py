"""What each kind of site needs of the value that it uses. Several rules judge the same needs."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from refute.rules import Rule
from refute.semantic import (
    Attribute,
    Awaiting,
    Call,
    ClassObject,
    Entering,
    Expression,
    Function,
    Iteration,
    LiveFunction,
    Model,
    Module,
    Searching,
    Spreading,
    Subscript,
    Unpacking,
    Value,
    Verdict,
    listed,
)


class Need(NamedTuple):
    words: str
    """Completes "It cannot be …"."""
    methods: tuple[str, ...]
    """Any one of these meets it."""


ITERABLE = ("__iter__", "__getitem__")
AWAITED = Need("awaited", ("__await__",))
SUBSCRIPTED = Need("subscripted", ("__getitem__",))
ASSIGNED_INTO = Need("given an item by `[…] =`", ("__setitem__",))
ITERATED = Need("iterated", ITERABLE)
UNPACKED = Need("unpacked", ITERABLE)
SEARCHED = Need("searched by `in`", ("__contains__", *ITERABLE))
MEASURED = Need("measured by `len`", ("__len__",))
ADVANCED = Need("given to `next`", ("__next__",))
REVERSED = Need("reversed", ("__reversed__", "__getitem__"))
SPREAD = Need("unpacked by `**`", ("__getitem__",))
ENTERED = Need("used in `with`", ("__enter__",))
ITERATED_ASYNC = Need("used in `async for`", ("__aiter__",))
ENTERED_ASYNC = Need("used in `async with`", ("__aenter__",))
OTHER_FORM = {ITERATED: ITERATED_ASYNC, ENTERED: ENTERED_ASYNC}
OTHER_FORM |= {after: before for before, after in OTHER_FORM.items()}
ITERATING_BUILTINS = ("list", "tuple", "set", "sorted", "enumerate", "sum", "any", "all", "zip")
BY_BUILTIN = {"len": MEASURED, "next": ADVANCED, "reversed": REVERSED}
BY_BUILTIN |= dict.fromkeys(ITERATING_BUILTINS, ITERATED)
"""What each needs of its first argument."""
ITERATING_METHODS = ("join", "extend")

Test = Callable[[Expression, Need, Model], Iterable[Verdict]]
NEEDS: dict[type, Callable[[Any], tuple[Expression, Need]]] = {
    Subscript: lambda site: (site.receiver, ASSIGNED_INTO if site.is_stored else SUBSCRIPTED),
    Iteration: lambda site: (site.value, ITERATED_ASYNC if site.is_async else ITERATED),
    Entering: lambda site: (site.value, ENTERED_ASYNC if site.is_async else ENTERED),
    Unpacking: lambda site: (site.value, UNPACKED),
    Searching: lambda site: (site.value, SEARCHED),
    Spreading: lambda site: (site.value, SPREAD),
    Awaiting: lambda site: (site.value, AWAITED),
}


def checks_needs(rule: Rule) -> Callable[[Test], Test]:
    """Has the rule test the value of each statement and built-in that needs a special method."""

    def register(test: Test) -> Test:
        def at_statement(site: Any, model: Model) -> Iterable[Verdict]:
            return test(*NEEDS[type(site)](site), model)

        def at_builtin(call: Call, model: Model) -> Iterable[Verdict]:
            given = call.positional
            is_builtin = given and call.callee.dotted == f"builtins.{call.name}"
            return test(given[0], BY_BUILTIN[call.name], model) if is_builtin else ()

        def at_method(call: Call, model: Model) -> Iterable[Verdict]:
            given, callee = call.positional, call.callee
            is_builtin = given and isinstance(callee, Attribute) and callee.receiver.is_builtin
            return test(given[0], ITERATED, model) if is_builtin else ()

        for kind in NEEDS:
            rule.checks(kind)(at_statement)
        rule.checks(Call, named=BY_BUILTIN)(at_builtin)
        rule.checks(Call, named=ITERATING_METHODS)(at_method)
        return test

    return register


def errors_of(need: Need) -> tuple[str, ...]:
    # Before Python 3.11, `with` raises AttributeError.
    return ("TypeError", "AttributeError") if need in (ENTERED, ENTERED_ASYNC) else ("TypeError",)


def described(value: Expression) -> str:
    """Such as "the module `json`", or "a `list` or `set` object"."""
    values: tuple[Value, ...] = value.receivers
    names = listed(list(dict.fromkeys(map(value.model.label, values))), "or")
    kinds = {Module: "module", ClassObject: "class", Function: "function", LiveFunction: "function"}
    kind = kinds.get(type(values[0]))
    return f"the {kind} {names}" if kind else f"an instance of {names}"
