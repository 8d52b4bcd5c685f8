"""ATTR: no such attribute

The module, class or object is real, but it has no attribute of this name, so reading or calling it
raises `AttributeError`.

## Example

```python
import json

text = json.serialise({"id": 1})
```

refute works out from the source what stands before the dot, and asks the project's interpreter what
that has. Where the answer rests on an annotation, the finding says so.

## When it stays quiet

- It is not known what stands before the dot, or one of the things that it may be has the name.
- A base class, a method's assignment, a stub or `__getattr__` supplies the name, or the project
  assigns it from outside.
- The value is only declared to be of a class, and a known subclass has the name.
- `self` may be another object: a class borrows the method, or a decorator passes its own.
- An unused class tells its subclasses to supply the name, or a library's base counts on it.
- A test may have given a constructor an object of its own class, which has the name, or has
  replaced the object's class or module.
- The name exists on another platform. A name from another Python version is reported.
- The use is guarded by `hasattr`, `isinstance`, a `try` that catches its error, or a test of the
  platform or version.

## What to do

Take a suggested name if it does what you meant; each one exists in the installed version. Otherwise
read the owner's real API, since the feature may not be there under any name. If the attribute is
added in a way that refute cannot see, end the line with `# refute: ignore[ATTR]`.
"""

from collections.abc import Iterator

from refute.finding import Kind
from refute.libraries._pydantic_models import field_names, refuses_store
from refute.rules import Rule, _rewrites
from refute.semantic import (
    ANY,
    HAS_IT_WHEN_TRIED,
    Absent,
    Attribute,
    AttributeStore,
    Instance,
    Model,
    Refuted,
    Unknown,
    Varies,
    Verdict,
    is_coroutine,
    is_misdescribed,
    reason,
    tried_attribute,
)

RULE = Rule(Kind.ATTR, raises="AttributeError")
RULE.fixes(_rewrites.offers)
FOR_TYPE_CHECKERS = reason(
    "lazy-annotation", "the annotation is never evaluated, and a stub may have the name"
)
REPLACED_CLASS = reason("replaced-class", "the test patches the class that would make the object")
DEFERRED = "The annotation is evaluated only on demand, as by `get_type_hints`, and then fails."
NO_FIELD = "A pydantic model raises `ValueError` when a name that is no field is assigned."
NO_DICT = "Its instances have no `__dict__`, so no new attribute can be assigned."


@RULE.checks(Attribute)
def read(attribute: Attribute, model: Model) -> Iterator[Verdict]:
    receivers, name = attribute.receiver.receivers, attribute.name
    if ANY in receivers or model.is_sceptical:
        receivers = attribute.first_receiver.receivers
    if not receivers or ANY in receivers:
        yield tried_attribute(attribute, attribute.receiver.why_unknown)
    elif not isinstance(found := model.member(receivers, name, attribute.is_called), Absent):
        yield tried_attribute(attribute, found) if isinstance(found, Unknown) else found
    elif attribute.is_deferred and not all(model.no_stub_has(each, name) for each in receivers):
        yield FOR_TYPE_CHECKERS
    elif model.is_sceptical and any(map(model.is_class_patched, receivers)):
        yield REPLACED_CLASS
    elif model.is_sceptical and is_misdescribed(attribute):
        yield HAS_IT_WHEN_TRIED
    elif not is_coroutine(attribute.receiver):  # AWAIT reports that
        refuted = found.refuted(attribute.where, evidence=(DEFERRED,) * attribute.is_deferred)
        yield _rewrites.with_rewrites(refuted, attribute.call, model)


@RULE.checks(AttributeStore)
def stored(attribute: AttributeStore, model: Model) -> Iterator[Refuted]:
    receivers = attribute.receiver.receivers
    if receivers and all(model.cannot_store(each, attribute.name) for each in receivers):
        refuted = model.absent(receivers, attribute.name).refuted(attribute.where, "", (NO_DICT,))
        refuted.varies = Varies.ANYHOW
        yield refuted
    elif receivers and all(refuses_store(model, each, attribute.name) for each in receivers):
        name, absent = attribute.name, model.absent(receivers, attribute.name)
        detail = f"`{absent.owners[0]}` has no field `{name}` to assign"
        refuted = absent.refuted(attribute.where, detail, (NO_FIELD,))
        classes = [each.cls for each in receivers if type(each) is Instance]
        fields = [field for cls in classes for field in field_names(model, cls) or ()]
        refuted.suggest = lambda: model.similar(name, fields)
        refuted.raises = ("ValueError", "ValidationError")
        yield refuted
