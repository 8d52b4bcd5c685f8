"""ABSTRACT: the class cannot be made

The class has abstract methods that it does not implement, or is a `Protocol`, so calling it raises
`TypeError`.

## Example

```python
from abc import ABC, abstractmethod


class Store(ABC):
    @abstractmethod
    def save(self): ...


class Disk(Store):
    def write(self): ...


store = Disk()
```

## When it stays quiet

- The class may be any subclass, as `cls` may, or its metaclass is not `ABCMeta`.
- A base, a metaclass or a class decorator is not known, or the class has its own `__new__`.
- A test changes the class's `__abstractmethods__`.
- A `try` or `pytest.raises` catches the error.

## What to do

Implement the methods that the finding names. One of them may be there under another name.
"""

from collections.abc import Iterator

from refute.rules import Rule
from refute.semantic import Call, ClassObject, Model, Refuted, listed

RULE = Rule("ABSTRACT", raises="TypeError")


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Refuted]:
    classes = call.callee.receivers
    if not classes or type(classes[0]) is not ClassObject:
        return
    lacking = [
        model.unimplemented(each.cls) if type(each) is ClassObject and each.exact else []
        for each in classes
    ]
    if all(lacking):
        detail = (
            f"`{model.label(classes[0])}` is abstract: it does not implement {listed(lacking[0])}"
        )
        yield Refuted(call.where, detail, about=classes)
    elif all(type(c) is ClassObject and c.exact and model.is_protocol(c.cls) for c in classes):
        yield Refuted(call.where, f"`{model.label(classes[0])}` is a protocol", about=classes)
