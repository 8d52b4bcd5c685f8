"""KEY: no such key

The dict is a `TypedDict` that declares no such key, or is written out without it and never changed,
so reading it raises `KeyError`. So does a key that Django's `values` or `aggregate` did not select.
An index past the end of a tuple raises `IndexError`.

## Example

```python
def summary(times):
    return {"count": len(times), "mean": sum(times) / len(times)}


print(summary([1.0, 2.0])["average"])
```

## When it stays quiet

- Any code stores into the written dict, keeps it, or hands it to a function that might.
- The project puts that key into a dict like the `TypedDict`, or a subclass declares it.
- The function asks for the key with `in` or `get` as well.
- A `try` catches `KeyError`.

## What to do

Take the suggested key if it is the one that you meant. Otherwise add it where the dict is made.
"""

from collections.abc import Iterator
from functools import partial

from refute.rules import Rule
from refute.semantic import (
    NO_LITERAL,
    Call,
    Constant,
    Display,
    Expression,
    Instance,
    LiveFunction,
    Model,
    Refuted,
    Subscript,
    Varies,
    Verdict,
    listed,
    may_gain_key,
    reason,
    tuple_lengths,
    typed_keys,
    written_keys,
)

RULE = Rule("KEY", raises="KeyError")
MAY_CHANGE = reason("keys-may-change", "some code may put the key into the dict")
ASKED_FOR = reason("key-tested", "the function asks whether the key is there")
MOST_SHOWN = 8


@RULE.checks(Subscript)
def check(item: Subscript, model: Model) -> Iterator[Verdict]:
    if (
        item.is_stored
        or not isinstance(item.key, Constant)
        or (key := item.key.literal) is NO_LITERAL
    ):
        return
    value = item.receiver
    if type(key) is int and (lengths := tuple_lengths(value)):
        if key >= max(lengths):
            detail = f"a tuple of {max(lengths)} has no item {key}"
            yield Refuted(item.key.where, detail, raises=("IndexError",), varies=Varies.NEVER)
        return
    written = written_keys(value)
    keys = written or typed_keys(value)
    if not keys or key in keys:
        return
    texts = sorted(each for each in keys if isinstance(each, str))
    if _is_asked_for(key, model):
        yield ASKED_FOR
    elif model.is_sceptical and (
        may_gain_key(value, key) if written else _is_added(key, texts, value)
    ):
        yield MAY_CHANGE
    else:
        owner = "the dict" if written else f"`{model.label(value.receivers[0])}`"
        yield Refuted(
            item.key.piece(key) if isinstance(key, str) else item.key.where,
            f"{owner} has no key `{key}`",
            (f"Its keys are {listed(texts)}.",)
            if 0 < len(texts) == len(keys) <= MOST_SHOWN
            else (),
            partial(model.similar, str(key), texts),
            () if written else value.receivers,
            varies=Varies.NEVER,
        )


def _is_asked_for(key: object, model: Model) -> bool:
    """Whether the scope has the key elsewhere than between brackets or before a colon."""
    expressions = model.here.expressions
    subscripts = {each.key.ref for each in expressions if isinstance(each, Subscript)}
    displays = [each for each in expressions if isinstance(each, Display)]
    subscripts |= {name.ref for each in displays for name, _ in each.entries}
    others = (each for each in expressions if isinstance(each, Constant))
    return any(each.ref not in subscripts and each.literal == key for each in others)


def _is_added(key: object, declared: list[str], value: Expression) -> bool:
    """Whether the project stores the key, or writes it in a dict beside a declared one."""
    model = value.model
    for item in (each for each in model.here.sites(Subscript) if each.is_stored):
        if item.receiver.receivers == value.receivers and item.key.may_spell(str(key)):
            return True
    modules = dict.fromkeys([model.module, *model.modules_with(str(key))])
    for scope in (each for module in modules for each in module.walk()):
        if any(item.is_stored and item.key.literal == key for item in scope.sites(Subscript)):
            return True
        groups = [set(call.keywords) for call in scope.calls if call.name == "dict"]
        displays = [each for each in scope.expressions if isinstance(each, Display)]
        # One that is filled from this very value is another dict.
        displays = [each for each in displays if not _is_made_of(each, value)]
        groups += [{name.text or "" for name, _ in display.entries} for display in displays]
        if any(key in group and not group.isdisjoint(["", *declared]) for group in groups):
            return True
        for call in scope.calls:
            given = (
                [*call.keywords, *(e.literal for each in call.positional for e in each.walk())]
                if call.name in ("update", "setdefault") and not _is_of_other_class(call)
                else []
            )
            if key in given:
                return True
    return False


def _is_made_of(display: Display, value: Expression) -> bool:
    is_beside = display.model.here == value.model.here
    return is_beside and any(each.ref == value.ref for each in display.walk())


def _is_of_other_class(method: Call) -> bool:
    """As the `update` of a query set is."""
    owners = [each.receiver for each in method.callee.receivers if type(each) is LiveFunction]
    classes = [each.cls for each in owners if type(each) is Instance]
    return bool(classes) and not any(method.model.holder(cls, "keys") for cls in classes)
