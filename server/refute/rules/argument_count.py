"""ARITY: wrong number of arguments

The function or class is real, but the call gives it too many positional arguments or leaves out a
required one, so it raises `TypeError`.

## Example

```python
import math

cube_root = math.sqrt(27, 3)
```

The finding covers the name that is called, and shows the real signature. Constructors are checked
like any other call. A dataclass is reported where a field without a default follows one that has
one, since no constructor can be written for that.

## When it stays quiet

- It is not known what is being called, or one of the things that it may be accepts the call.
- The call unpacks `*args` or `**kwargs` that could make up the difference.
- A decorator may have changed the signature.
- The target is written in C and has no signature, unless every overload in its stub refuses the
  call.
- The call is guarded by a `try` that catches its error, or by a test of the platform or version.

## What to do

Compare the call with the signature. A surplus argument is often meant for a keyword-only parameter,
and only needs its name. If the target cannot do what the extra argument asked for, use another one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from refute.edits import calls
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Kind
from refute.libraries._commands import command_of
from refute.rules import Rule
from refute.semantic import (
    Call,
    ClassDefinition,
    FunctionDefinition,
    Model,
    Refusal,
    Refuted,
    Varies,
)
from refute.syntax.terms import EITHER

RULE = Rule(Kind.ARITY, raises="TypeError")


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Refuted]:
    """The rule for keywords counts the calls that hold or are unknown."""
    answer = call.answers[0]
    if isinstance(answer, Refusal) and answer.kind == Kind.ARITY:
        yield call.refuted(answer)


@RULE.checks(FunctionDefinition)
def command(function: FunctionDefinition, model: Model) -> Iterator[Refuted]:
    """An option that fills no parameter is the rule for keywords' to report."""
    found = command_of(function)
    if found and found.is_seen and not found.may_get_more and not found.surplus:
        for each in found.unfilled:
            detail = f"`{function.name}` needs `{each.name}`, which no option or argument gives it"
            yield Refuted(each.where, detail, varies=Varies.NEVER)


@RULE.checks(ClassDefinition)
def field_order(cls: ClassDefinition, model: Model) -> Iterator[Refuted]:
    makers = [each.callee if isinstance(each, Call) else each for each in cls.decorators]
    if any(each.dotted == "dataclasses.dataclass" for each in makers):
        fields = [each for each in model.record_fields(cls.cls) or () if each[1] == EITHER]
        for (before, _, default), (name, _, own) in pairwise(fields):
            if default and not own:
                detail = f"the field `{name}` has no default, but follows `{before}`, which has one"
                yield Refuted(cls.where, detail, varies=Varies.NEVER)
                return


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    return calls.arity_fixes(source, finding)
