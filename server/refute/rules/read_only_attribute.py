"""READONLY: the attribute cannot be assigned

The attribute is a property without a setter, or a field of a frozen dataclass or a named tuple, so
assigning it raises `AttributeError`.

## Example

```python
from pathlib import Path

report = Path("report.txt")
report.suffix = ".csv"
```

## When it stays quiet

- It is not known what stands before the dot, or one of the things that it may be allows it.
- A subclass gives the attribute a setter, or the class has its own `__setattr__`.
- A test replaces the property on its class.
- A `try` or `pytest.raises` catches the error.

## What to do

Assign what the property is computed from, or give it a setter. Make a changed copy of a frozen
object, with `dataclasses.replace` or `_replace`. In a test, patch the property on the class.
"""

from collections.abc import Iterator
from dataclasses import replace

from refute.rules import Rule
from refute.semantic import Attribute, AttributeStore, Model, Refuted, Updating, Where, listed

RULE = Rule("READONLY", raises="AttributeError")
ERRORS = ("AttributeError", "FrozenInstanceError")


@RULE.checks(AttributeStore)
def assigned(attribute: AttributeStore, model: Model) -> Iterator[Refuted]:
    return _check(attribute, attribute.where, model)


@RULE.checks(Updating)
def updated(update: Updating, model: Model) -> Iterator[Refuted]:
    if isinstance(update.value, Attribute):
        # The operator comes first, and its TypeError may be what a handler is there for.
        found = _check(update.value, update.where, model)
        yield from (replace(each, raises=(*ERRORS, "TypeError")) for each in found)


def _check(attribute: Attribute, where: Where, model: Model) -> Iterator[Refuted]:
    owners, name = attribute.receiver.receivers, attribute.name
    found = [model.read_only(each, name) for each in owners]
    if found and all(found):
        classes = listed(list(dict.fromkeys(map(model.label, owners))), "or")
        detail = f"`{name}` of {classes} cannot be assigned: it is {found[0]}"
        yield Refuted(where, detail, about=owners, raises=ERRORS)
