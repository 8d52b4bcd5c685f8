"""NAME: undefined name

Nothing binds this name: not its function, a function around that, its module, or `builtins`.
Reading it raises `NameError`.

## Example

```python
print(json.dumps({"id": 1}))
```

## When it stays quiet

- A `from … import *` may bind the name, or the module fills its own `globals()`.
- Other code assigns it to the module or to `builtins`, as `gettext.install` does.
- It is bound for another platform or version, or is read under a test of those.
- A `try` catches `NameError`.

## What to do

Add the import that is offered, or correct the spelling. If a helper of this name was never written,
write it.
"""

from collections.abc import Iterator, Sequence

from refute.edits import imports, renames
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Suggestion
from refute.rules import Rule
from refute.semantic import HELD, Model, NameRead, Refuted, Verdict

RULE = Rule("NAME", raises="NameError")
MOST_IMPORTS = 2


@RULE.checks(NameRead)
def check(read: NameRead, model: Model) -> Iterator[Verdict]:
    name = read.name

    def suggest() -> list[Suggestion]:
        importable = model.importable(name)[:MOST_IMPORTS]
        return [*importable, *model.similar(name, model.names_in_scope())][:3]

    found = model.binding(name)
    if found is not HELD:
        yield found or Refuted(read.where, f"`{name}` is not defined", suggest=suggest)


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    importable = [each for each in finding.suggestions if each.module or each.name == finding.token]
    for real in importable:
        statement = imports.statement_for(real, finding.token)
        edit = imports.added(source, statement, alike[0].span.line)
        yield Fix(f"Add `{statement}`", (edit,), tuple(alike), preferred=len(importable) == 1)
    others = [each for each in finding.suggestions if each not in importable]
    yield from renames.offers(source, finding, alike, among=others)
