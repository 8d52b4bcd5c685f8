"""TYPE: the argument lacks what the callee uses

The argument is not of its parameter's class, and it lacks something that the function always uses,
so the call raises `AttributeError` or `TypeError`.

## Example

```python
from pathlib import Path


def size(path: Path) -> int:
    return path.stat().st_size


print(size("notes.txt"))
```

A constructor that keeps its argument counts too: if the caller goes on to a method that needs the
name, or if the argument has nothing of what the class uses.

## When it stays quiet

- The argument is of another class, but has what is used. A mere mismatch is not reported.
- The function uses the name only under a condition, or converts or tests the argument first.
- A test passes a partial fake, and calls no method that needs more.
- A `try` catches the error.

## What to do

Pass what the parameter asks for. That is often an attribute of the value that is passed now, or
the result of awaiting it.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from refute.edits import awaits
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Suggestion
from refute.rules import Rule, _needs
from refute.semantic import (
    NONE,
    Absent,
    Call,
    Demand,
    Instance,
    Misfit,
    Model,
    Refuted,
    is_coroutine,
    misfits,
)
from refute.syntax.summary import OTHER_ERROR

RULE = Rule("TYPE", raises="AttributeError")
NOT_AWAITED = "That is what an `async def` gives, so an `await` is missing."


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Refuted]:
    for misfit in misfits(call):
        if demand := _unmet(misfit, model):
            argument, [name, *_] = misfit.argument, demand.names
            detail = f"`{demand.user}` needs `{name}` of `{misfit.parameter}`"
            is_none = misfit.given == (NONE,)
            detail += f", which {'None' if is_none else _needs.described(argument)} lacks"
            # A test may pass it in order to see the function refuse it sooner, by its own error.
            other = [OTHER_ERROR] * model.in_test
            declared = f"`{misfit.parameter}` is declared as `{model.label(misfit.declared[0])}`."
            yield Refuted(
                argument.where,
                detail,
                (declared, *[NOT_AWAITED] * is_coroutine(argument)),
                partial(_fitting_members, misfit, model),
                call.callee.receivers if is_none else misfit.given,
                ("TypeError" if _is_special(demand) else "AttributeError", *other),
            )


def _is_special(demand: Demand) -> bool:
    return demand.names[0] in ("__getitem__", "__iter__")


def _unmet(misfit: Misfit, model: Model) -> Demand | None:
    given = misfit.given

    def lacks(demand: Demand) -> bool:
        if given == (NONE,):
            return not hasattr(None, demand.names[0])
        if _is_special(demand):
            return model.special_method(given, *demand.names) is None
        return isinstance(model.member(given, demand.names[0]), Absent)

    if sure := next((d for d in misfit.demands if d.is_called_here and lacks(d)), None):
        return sure
    # A test may fill a place that it never uses with anything.
    is_own = all(type(each) is Instance and not each.cls.package for each in given)
    is_useless = is_own and not model.in_test and all(map(lacks, misfit.demands))
    return misfit.demands[0] if misfit.demands and is_useless else None


def _fitting_members(misfit: Misfit, model: Model) -> Iterator[Suggestion]:
    """The argument's attributes that are of the declared class."""
    [value, *others] = misfit.given
    wanted = {each.cls for each in misfit.declared if type(each) is Instance}
    if type(value) is Instance and not value.cls.package and not others:
        for name in model.attribute_names(value):
            found = model.attribute(value, name) if name[0] != "_" else ()
            if found and all(type(each) is Instance and each.cls in wanted for each in found):
                yield Suggestion(name)


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    if NOT_AWAITED in finding.evidence:
        yield Fix("Add `await`", awaits.added(source, finding.span), (finding,), preferred=True)
    for member in finding.suggestions:
        edit = source.insert(source.offsets(finding.span)[1], f".{member.name}")
        yield Fix(f"Pass its `{member.name}`", (edit,), (finding,))
