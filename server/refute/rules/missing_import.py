"""IMPORT: no such name in the module

The module is real, but it has no attribute or submodule of the imported name, so the statement
raises `ImportError`.

## Example

```python
from itertools import flatten
```

The project's interpreter imported `itertools` and found no `flatten` there. The project's own
modules are read instead, and never imported.

## When it stays quiet

- The module is not installed, raised on import or timed out. The import is then listed as
  NOT CHECKED, with the reason.
- The module's `__getattr__` supplies the name, or the project assigns it from outside.
- The name exists on another platform. A name from another Python version is reported.
- The import is guarded by a `try` that catches its error, or by a test of the platform or version.

## What to do

Take the suggested name, or import it from the module that really has it. If the name belongs to
another release of the package, change either the code or the installed version.
"""

from collections.abc import Iterator
from dataclasses import replace

from refute.finding import Kind
from refute.rules import Rule
from refute.semantic import Absent, Import, Model, NoSubmodule, Refuted, Varies, Verdict, reason

RULE = Rule(Kind.IMPORT, raises="ImportError")
NO_MODULE = reason("no-module", "its module was not found, or could not be imported")


@RULE.checks(Import)
def check(statement: Import, model: Model) -> Iterator[Verdict]:
    for number, name in enumerate(statement.names):
        found = statement.find(name) if isinstance(statement.found, list) else NO_MODULE
        if isinstance(found, Absent):
            detail = f"`{found.owners[0]}` has no `{name}` to import"
            yield replace(found.refuted(statement.imported(number), detail), varies=Varies.ANYHOW)
        elif isinstance(found, NoSubmodule):
            detail = f"`{found.parent.name}` has no `{name}` to import"
            evidence = (found.message,) if found.message else ()
            span, about = statement.imported(number), (found.parent,)
            yield Refuted(span, detail, evidence, about=about, varies=Varies.ANYHOW)
        else:
            yield found
