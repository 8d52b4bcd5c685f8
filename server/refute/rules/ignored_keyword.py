"""IGNORED: the keyword is silently dropped

A pydantic model takes a keyword that fills none of its fields. Nothing raises: the value is lost,
and the field that was meant keeps its default.

## Example

```python
from pydantic import BaseModel


class Job(BaseModel):
    retries: int = 0


job = Job(max_retries=3)
```

The name of a field that has an alias is dropped too, unless the model validates by name.

## When it stays quiet

- The model sets `extra`, to whatever value. One that forbids extras is reported as `KWARG`.
- A constructor, a model validator or the project's own alias generator may read the keyword.
- The keyword comes out of a `**mapping`.
- A test means it: it has the keyword in a string, or says that it is about extra fields.

## What to do

Rename the keyword, or give the model the field. If dropping it is meant, say so with
`model_config = ConfigDict(extra="ignore")`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from refute.edits import calls, renames
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Suggestion
from refute.libraries import _pydantic_models as models
from refute.rules import Rule
from refute.semantic import (
    Call,
    ClassObject,
    Model,
    Refusal,
    Refuted,
    Varies,
    Verdict,
    only,
    reason,
)

RULE = Rule("IGNORED")
MEANT = reason("drop-is-meant", "the model or a test means that the keyword is dropped")
MAY_BE_READ = reason("keyword-may-be-read", "an alias or a validator may take the keyword")
ABOUT_EXTRAS = re.compile(r"(?i)(?<![a-z])(extra|ignor|unknown|unexpected|drop)(?!ct)")
BY_ALIAS = "The field has an alias, and the model does not validate by name."


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Verdict]:
    callee = only(call.callee.receivers) if call.term.keywords else None
    if type(callee) is not ClassObject or not callee.exact:
        return
    fields = models.field_names(model, callee.cls)
    if fields is None or (setting := models.extra(model, callee.cls)) in ("allow", "forbid"):
        return
    taken = models.keywords(model, callee.cls)
    for name in (each for each in call.keywords if each not in (taken or fields)):
        if setting == "ignore" or _is_meant(model, name):
            yield MEANT
        elif taken is None or setting is None or models.is_alias_elsewhere(model, name):
            yield MAY_BE_READ
        elif not any(isinstance(each, Refusal) for each in call.answers):
            free = {key: field for key, field in taken.items() if key not in call.keywords}
            yield Refuted(
                call.keyword(name),
                f"`{callee.cls.name}` silently drops the keyword `{name}`",
                (BY_ALIAS,) * (name in fields),
                partial(_similar, model, name, free),
                (callee,),
                varies=None if callee.cls.package else Varies.NEVER,
            )


def _similar(model: Model, name: str, free: dict[str, str]) -> Sequence[Suggestion]:
    aliases = [Suggestion(key) for key, field in free.items() if field == name]
    return aliases or model.similar(name, free)


def _is_meant(model: Model, name: str) -> bool:
    here = model.here
    if not here.name.startswith("test"):
        return False
    return name in here.constants or bool(ABOUT_EXTRAS.search(here.name))


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    yield from renames.offers(source, finding, alike, "Fix the call: rename")
    title = f"Fix the call: drop `{source.written(finding.span)}`"
    yield Fix(title, calls.drop_keyword(source, finding), (finding,))
