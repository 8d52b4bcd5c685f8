"""CYCLE: the modules need each other too early

The modules import each other, and one needs a name before the other has come to defining it. That
raises `ImportError` or `AttributeError`, whichever of them is imported first.

## Example

```python
# orders.py
from users import User


class Order: ...


# users.py
from orders import Order


class User: ...
```

refute plays the imports through without running them, with the functions that a module calls as it
is imported. Each statement that fails for some order is reported.

## When it stays quiet

- Some order works, as when a package's `__init__.py` sets it, or the import stands below the name.
- The import is in a function that is called later, or under `TYPE_CHECKING` or a `__main__` test.
- `import module` is used, and its attributes are read only later.
- A `try` catches the error, or the cycle passes through another module's `if` or function.

## What to do

Move what both need into a third module. Otherwise import the name in the function that uses it, or
under `TYPE_CHECKING` if only annotations do.
"""

from collections.abc import Iterator

from refute.rules import Rule
from refute.semantic import (
    Attribute,
    Cycle,
    Import,
    Model,
    Module,
    Refuted,
    Varies,
    Where,
    cycle_at,
    only,
)

RULE = Rule("CYCLE", raises="ImportError")


@RULE.checks(Import)
def imported(statement: Import, model: Model) -> Iterator[Refuted]:
    found = statement.found
    owner = only(tuple(found)) if isinstance(found, list) else None
    if type(owner) is Module and (cycle := cycle_at(model, statement.ref, owner, statement.names)):
        where = statement.imported(statement.names.index(cycle.name))
        yield _refuted(cycle, where, "ImportError")


@RULE.checks(Attribute)
def read(attribute: Attribute, model: Model) -> Iterator[Refuted]:
    owner = only(attribute.receiver.values)
    if type(owner) is Module and (cycle := cycle_at(model, attribute.ref, owner, [attribute.name])):
        yield _refuted(cycle, attribute.where, "AttributeError")


def _refuted(cycle: Cycle, where: Where, error: str) -> Refuted:
    names = [file.module for file in cycle.files]
    return Refuted(
        where,
        f"`{names[0]}` has not defined `{cycle.name}` yet, because of an import cycle",
        (f"The cycle is {' → '.join([*names, names[0]])}. It fails whichever comes first.",),
        raises=(error,),
        varies=Varies.NEVER,
    )
