"""PROTOCOL: the value cannot be used that way

The value is subscripted, iterated, unpacked, measured or entered, and its class has no special
method for that, so the line raises `TypeError`. Unpacking a tuple into the wrong number of names
raises `ValueError`.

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

from collections.abc import Iterator

from refute.rules import Rule, _needs
from refute.rules._needs import AWAITED, OTHER_FORM, Need
from refute.semantic import (
    ANY,
    HELD,
    Expression,
    Model,
    Refuted,
    Unpacking,
    Verdict,
    is_coroutine,
    tuple_lengths,
)

RULE = Rule("PROTOCOL", raises="TypeError")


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
