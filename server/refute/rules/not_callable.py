"""CALL: the value cannot be called

What stands before the parentheses is a module, a property's value or other data, so calling it
raises `TypeError`.

## Example

```python
import datetime

start = datetime(2024, 1, 1)
```

A local variable that hides a function of the same name is reported too.

## When it stays quiet

- It is not known what the value is, or one of the things that it may be can be called.
- A subclass, a mock or other code puts something else there.
- The value is None, which often holds the place of a function that comes later.
- The call is guarded by `callable`, or by a `try` that catches its error.

## What to do

Drop the parentheses after a property. Call the class or function inside a module, not the module.
Rename a variable that hides a function.
"""

import ast
from collections.abc import Iterator, Sequence

from refute.edits.text import Editable, Fix
from refute.finding import Finding, Suggestion
from refute.rules import Rule, _needs
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    Instance,
    Model,
    Module,
    Refuted,
    Varies,
    Verdict,
    is_coroutine,
)

RULE = Rule("CALL", raises="TypeError")
NO_METHOD = "It is an attribute or a property, not a method."


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Verdict]:
    callee = call.callee
    values = callee.receivers
    if not values or type(values[0]) not in (Instance, Module):
        return
    if found := model.special_method(values, "__call__"):
        # At first look the rule for keywords answers for the call.
        if found is not HELD and model.is_sceptical:
            yield found
        return
    if is_coroutine(callee):
        return
    what, name = _needs.described(callee), call.name
    if type(module := values[0]) is Module:
        own = module.name.rpartition(".")[2].replace("_", "").lower()
        inside = [n for n in model.attribute_names(module) if n.replace("_", "").lower() == own]
        inside = [n for n in dict.fromkeys(inside) if _is_callable(model, module, n)]
        detail = f"{what} cannot be called"
        suggestions = [Suggestion(f"{name}.{each}") for each in inside]
        yield Refuted(call.where, detail, suggest=lambda: suggestions, about=values)
    else:
        detail = (
            f"`{name}` is {what}, which cannot be called" if name else f"{what} cannot be called"
        )
        evidence = (NO_METHOD,) * isinstance(callee, Attribute)
        # No version or platform makes a string or a list callable.
        varies = Varies.NEVER if callee.is_builtin else None
        yield Refuted(call.where, detail, evidence, about=values, varies=varies)


def _is_callable(model: Model, module: Module, name: str) -> bool:
    return model.special_method(model.attribute(module, name), "__call__") is HELD


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    name, is_sure = source.written(finding.span), len(finding.suggestions) == 1
    for real in finding.suggestions:
        edit = source.replace(*source.offsets(finding.span), real.name)
        yield Fix(f"Rewrite: `{name}` to `{real.name}`", (edit,), (finding,), is_sure)
    calls = [node for node in source.nodes_around(finding.span) if isinstance(node, ast.Call)]
    if NO_METHOD in finding.evidence and calls and not (calls[-1].args or calls[-1].keywords):
        edit = source.replace(source.offsets(finding.span)[1], source.extent(calls[-1])[1], "")
        yield Fix(f"Read `{name}` without calling it", (edit,), (finding,), preferred=True)
