"""MODPATH: no such submodule

The package is real, but the dotted path leads to a module that it does not have, so the import
raises `ModuleNotFoundError`.

## Example

```python
from json.fast import load
```

`json` exists and has no submodule `fast`. The finding covers the first false segment of the path.
A literal that is given to `importlib.import_module` is checked in the same way.
A module that only another Python's standard library has, as `cgi` on 3.13, is reported too. So is a
module of the project's own package that an entry point, or a file outside its folder, imports
without the package's name.

## When it stays quiet

- The top-level package is not installed, raised on import or timed out. The import is then a
  DEPENDENCY, or is listed as NOT CHECKED with the reason.
- The package is a namespace, to which another distribution may add the module.
- The submodule exists on disk, even if nothing has imported it or it fails to import, unless
  its own error says that there is no such module.
- An edit of `sys.path`, a script or a setting may put the module's folder on the import path.
- The import is guarded by a `try` that catches its error, or by a test of the platform or version.

## What to do

Take the suggested path if it is the module that you meant. Otherwise look at what the installed
version holds: a module may have moved, or may have come with a later release. If the code is meant
for another environment, name that one with `--python`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from refute.finding import Kind
from refute.rules import Rule
from refute.semantic import (
    HELD,
    BrokenPath,
    Call,
    Expression,
    Import,
    Model,
    NoSubmodule,
    Refuted,
    Unknown,
    Varies,
    Verdict,
)

RULE = Rule(Kind.MODPATH, raises="ImportError")


@RULE.checks(Import)
def check(statement: Import, model: Model) -> Iterator[Verdict]:
    found = statement.found
    if not isinstance(found, NoSubmodule):
        yield HELD if isinstance(found, list) else found
        return
    parent, name = found.parent.name, found.name
    wanted = statement.names if statement.module.endswith(f".{name}") else []
    evidence = (f"`{parent}.{name}` exists, but is not a module.",) * found.is_attribute
    yield Refuted(
        statement.segment(found.segment),
        f"`{parent}` has no submodule `{name}`",
        (found.message,) if found.message else evidence,
        partial(found.similar, wanted),
        about=(found.parent,),
        varies=Varies.ANYHOW,
    )


@RULE.checks(Call, to=["importlib.import_module", "builtins.__import__", "runpy.run_module"])
def by_name(call: Call, model: Model) -> Iterator[Verdict]:
    name, package = call.argument(0, "name"), call.argument(1, "package")
    if name is None or not name.text or call.argument(4, "level"):
        return
    start = ""
    if name.text[0] == "." and package and (base := _package_name(package, model)):
        start = base.rsplit(".", len(name.text) - len(name.text.lstrip(".")) - 1)[0] + "."
    path = start + name.text.lstrip(".") if start else name.text
    found = model.follow(path, attributes=0)
    if not isinstance(found, BrokenPath):
        yield found if isinstance(found, Unknown) else HELD
    elif found.start >= len(start):
        yield replace(found.refuted(name, len(name.text) - len(path)), varies=Varies.ANYHOW)


def _package_name(given: Expression, model: Model) -> str | None:
    if given.dotted not in ("builtins.__package__", "builtins.__name__"):
        return given.text
    module = model.module
    is_whole = given.name == "__name__" or module.path.endswith("__init__.py")
    return module.name if is_whole else module.name.rpartition(".")[0]
