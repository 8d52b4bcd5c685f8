"""NONE: the result is always None

The function never returns anything but None, and its result is used as an object, so the line
raises `AttributeError` or `TypeError`.

## Example

```python
names = ["b", "a"].sort()
print(names.index("a"))
```

## When it stays quiet

- The function only may return None. refute is no type checker.
- A subclass overrides the method, a decorator wraps it, or its body is empty and waits for one.
- The code tests the result before it uses it.
- A `try` catches the error.

## What to do

If the function changes its object in place, go on with that object, or call the one that makes a
copy, such as `sorted`. If it is your own function, it probably lacks a `return`.
"""

from collections.abc import Iterator

from refute.rules import Rule, _needs
from refute.rules._needs import AWAITED, Need
from refute.semantic import (
    Attribute,
    AttributeStore,
    Call,
    Expression,
    Model,
    Operation,
    Refuted,
    Verdict,
    call_giving_none,
    reason,
)

RULE = Rule("NONE", raises="TypeError")
TESTED = reason("result-tested", "the code tests the result, so it may not be used as None")
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "lt", "le", "gt", "ge")


def _used(value: Expression, words: str, *errors: str) -> Iterator[Verdict]:
    if call := call_giving_none(value):
        if value.is_tested:
            yield TESTED
        else:
            detail = f"`{call.name}` always returns None, which {words}"
            yield Refuted(value.where, detail, about=call.callee.receivers, raises=errors)


@RULE.checks(AttributeStore)
@RULE.checks(Attribute)
def read(attribute: Attribute, model: Model) -> Iterator[Verdict]:
    if (name := attribute.name)[:2] != "__":
        yield from _used(attribute.receiver, f"has no attribute `{name}`", "AttributeError")


@_needs.checks_needs(RULE)
def needed(value: Expression, need: Need, model: Model) -> Iterator[Verdict]:
    if need is not AWAITED:
        yield from _used(value, f"cannot be {need.words}", *_needs.errors_of(need))


@RULE.checks(Call)
def called(call: Call, model: Model) -> Iterator[Verdict]:
    if not isinstance(callee := call.callee, Attribute):
        yield from _used(callee, "cannot be called", "TypeError")


@RULE.checks(Operation)
def operated(operation: Operation, model: Model) -> Iterator[Verdict]:
    if operation.method in ARITHMETIC:
        for value, other in ((operation.left, operation.right), (operation.right, operation.left)):
            # Another class's operator may take None.
            if call_giving_none(value) and other.is_builtin:
                yield from _used(value, "cannot be an operand", "TypeError")
