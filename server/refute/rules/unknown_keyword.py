"""KWARG: no such keyword argument

The function or class is real, but it does not accept this keyword, so the call raises `TypeError`.

## Example

```python
import re

re.sub("a", "b", "banana", greedy=True)
```

The finding shows the real signature. When the target passes `**kwargs` on, refute follows them to
the function that finally refuses the keyword. A click option counts as a keyword that its command's
function gets. A function that one branch defines, such as a fallback, has to take the calls that
follow all branches.

## When it stays quiet

- It is not known what is being called, or one of the things that it may be accepts the keyword.
- The target takes `**kwargs` and uses them itself, or passes them where refute cannot follow, and
  no trial of the library in the sandbox shows that it rejects the keyword.
- A decorator may have changed the signature.
- The target is written in C and has no signature, unless every overload in its stub refuses the
  keyword.
- The call is guarded by a `try` that catches its error, or by a test of the platform or version.

## What to do

Rename the keyword if a suggested one means the same. Before you drop it, find out how the library
really does what the keyword asked for: without it the call runs, but may do something else.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from refute.edits import calls, patterns, renames
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Kind, Suggestion
from refute.libraries import _commands
from refute.rules import Rule, _rewrites
from refute.semantic import (
    Call,
    FunctionDefinition,
    Model,
    Refusal,
    Refuted,
    Varies,
    Verdict,
    tried_keywords,
)

RULE = Rule(Kind.KWARG, raises="TypeError")


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Verdict]:
    if tried := list(tried_keywords(call)):
        yield from tried
        return
    for answer in call.answers:
        if not isinstance(answer, Refusal):
            yield answer
        elif answer.kind == Kind.KWARG:
            yield _rewrites.with_rewrites(call.refuted(answer), call, model)


@RULE.checks(FunctionDefinition)
def command(function: FunctionDefinition, model: Model) -> Iterator[Verdict]:
    found = _commands.command_of(function)
    if found and not found.is_seen:
        yield _commands.UNSEEN_OPTIONS
    elif found:
        free = [name for name in found.names if name not in found.given]
        for name in found.surplus:
            string, flag = found.given[name], _commands.flag(found.given[name])
            detail = f"click passes `{name}` to `{function.name}`, which has no such parameter"
            real = free if flag == string.text else [each.replace("_", "-") for each in free]
            suggest = (
                partial(map, Suggestion, real)
                if len(real) == 1
                else partial(model.similar, flag, real)
            )
            yield Refuted(string.piece(flag), detail, (), suggest, varies=Varies.NEVER)


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    if finding.rewrites:
        yield from patterns.offers(source, finding)
        return
    yield from renames.offers(source, finding, alike, "Fix the call: rename")
    title = f"Fix the call: drop `{source.written(finding.span)}`"
    yield Fix(title, calls.drop_keyword(source, finding), (finding,))
