"""PROTOCOL: the value cannot be used that way

The value is subscripted, iterated, unpacked, measured or entered, and its class has no special
method for that, so the line raises `TypeError`. Unpacking a tuple into the wrong number of names
raises `ValueError`. An operator is reported where one side is written out, as in `path + "/a"`,
`"rows: " + len(rows)` or the annotation `"User" | None`.

## Example

```python
from dataclasses import dataclass


@dataclass
class User:
    name: str


print(User("ann")["name"])
```

## When it stays quiet

- It is not known what the value is, or one of the things that it may be has the method.
- The value is only declared to be of a class, and a subclass may have the method.
- A metaclass or a class decorator may add the method.
- One of the tuples that a function may return has the right length.
- A `try` catches the error.

## What to do

Read the attribute instead of a key, or call the method that gives the items. If a function now
returns something else, change its callers.
"""

import operator
from collections.abc import Callable, Iterator

from refute.rules import Rule, _needs
from refute.rules._needs import AWAITED, OTHER_FORM, Need
from refute.semantic import (
    ANY,
    HELD,
    ClassObject,
    Constant,
    Display,
    Expression,
    Instance,
    Model,
    Operation,
    Refuted,
    Unpacking,
    Verdict,
    is_coroutine,
    tuple_lengths,
)

RULE = Rule("PROTOCOL", raises="TypeError")
ARITHMETIC = {"add": "+", "sub": "-", "truediv": "/"}
SYMBOLS = ARITHMETIC | {"or": "|", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
SAMPLES = {each.__name__: each for each in (str, int, float, bool, list, tuple, dict, set)}


@_needs.checks_needs(RULE)
def check(value: Expression, need: Need, model: Model) -> Iterator[Verdict]:
    values = value.receivers
    # The call of a built-in is counted once, by the rule for keywords.
    is_argument = "args" in value.where.path
    if need is AWAITED or not values:
        return
    if ANY in values:
        if not is_argument:
            yield value.why_unknown
    elif found := model.special_method(values, *need.methods):
        if not is_argument:
            yield found
    elif not is_coroutine(value) and not _has_other_form(value, need):
        detail = f"{_needs.described(value)} cannot be {need.words}"
        evidence = (f"It has no `{need.methods[0]}`.",)
        yield Refuted(value.where, detail, evidence, about=values, raises=_needs.errors_of(need))


def _has_other_form(value: Expression, need: Need) -> bool:
    """AWAIT reports those."""
    other = OTHER_FORM.get(need)
    return other is not None and value.model.special_method(value.receivers, *other.methods) is HELD


@RULE.checks(Unpacking)
def counted(unpacking: Unpacking, model: Model) -> Iterator[Refuted]:
    lengths, wanted = tuple_lengths(unpacking.value), unpacking.count - unpacking.has_star
    fits = any(n >= wanted if unpacking.has_star else n == wanted for n in lengths)
    if lengths and not fits:
        have = " or ".join(map(str, sorted(lengths)))
        least = "at least " * unpacking.has_star
        detail = f"a tuple of {have} cannot be unpacked into {least}{wanted} names"
        about = unpacking.value.receivers
        about = () if ANY in about else about
        yield Refuted(unpacking.where, detail, about=about, raises=("ValueError",))


@RULE.checks(Operation)
def operated(operation: Operation, model: Model) -> Iterator[Refuted]:
    method, left, right = operation.method, operation.left, operation.right
    is_written = isinstance(left, Constant | Display) or isinstance(right, Constant | Display)
    if method not in SYMBOLS or not is_written:
        return
    own = [f"__{method}__", *[f"__i{method}__"] * operation.term.in_place]
    lefts, rights = _samples(left), _samples(right)
    if lefts and rights:
        fails = all(_fails(getattr(operator, own[-1]), a, b) for a in lefts for b in rights)
    elif method not in ARITHMETIC:
        return
    elif rights:
        fails = _lacks(left, own)
    else:
        # Bytes take any buffer, and a list that grows in place any iterable.
        is_strict = lefts and type(lefts[0]) is not bytes and not operation.term.in_place
        fails = bool(is_strict) and _lacks(right, [f"__r{method}__"])
    if fails:
        named = [_needs.described(each) if each.receivers else "None" for each in (left, right)]
        detail = f"`{SYMBOLS[method]}` cannot take {' and '.join(named)}"
        yield Refuted(operation.where, detail, about=(*left.receivers, *right.receivers))


def _lacks(operand: Expression, methods: list[str]) -> bool:
    """Whether it has none of them, and is of no class that a built-in's operator takes."""
    model, values = operand.model, operand.receivers
    classes = [each.cls for each in values if type(each) is Instance]
    if len(classes) < len(values) or is_coroutine(operand):
        return False
    is_other = all(base.package != "builtins" for cls in classes for base in model.mro(cls)[:-1])
    return is_other and model.special_method(values, *methods) is None


def _samples(operand: Expression) -> list[object]:
    """An object for each class that it may have, if all are surely built-in ones."""
    if isinstance(operand, Constant):
        return [operand.literal]
    found = [
        (v.cls.name if v.exact and v.cls.package == "builtins" else "")
        if type(v) is Instance or type(v) is ClassObject
        else ""
        for v in operand.receivers
    ]
    if not SAMPLES.keys() >= set(found):
        return []
    pairs = zip(found, operand.receivers, strict=True)
    return [SAMPLES[name] if type(v) is ClassObject else SAMPLES[name]() for name, v in pairs]


def _fails(apply: Callable[[object, object], object], left: object, right: object) -> bool:
    try:
        apply(left, right)
    except (TypeError, ArithmeticError) as error:
        return isinstance(error, TypeError)
    return False
