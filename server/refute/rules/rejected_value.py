"""VALUE: no such option

The parameter is real, but the installed library rejects the string that is passed for it: the
option is misspelt, or this version has removed it.

## Example

```python
with open("notes.txt", "rw") as notes:
    print(notes.read())
```

For an installed library, refute tries the call in the sandbox. It reports a word only if the
library says of it what it says of nonsense, and lets another word pass. Of the standard library, it
checks encodings, file modes and logging levels. It also reports SQL that SQLAlchemy 2 is given
without `text(…)`.

## When it stays quiet

- The value is not a short, literal word, or it is not known what is being called.
- The project has the word elsewhere, or a file of that name, and so may have registered it. A
  plug-in that the project imports counts too, and so does a package that is not installed.
- The project adds options with computed names to the table in which the library looks the word up,
  replaces that table, or hands it to other code.
- A subclass or a decorated definition is named after the word, and so may have registered itself.
- The word may name a part of the data, such as a column, or the library looked for a file or an
  environment variable that the call names.
- An argument that is not known may choose other code, which takes the word.
- The kernel enforces no sandbox here, so no library is tried.
- The call is guarded by a `try` that catches its error, or by a test of the platform or version.

## What to do

Read the library's own error in the finding. A suggested word has passed the same check, but may
mean something else.
"""

import re
from collections.abc import Iterator

from refute.rules import Rule
from refute.semantic import (
    Call,
    LiveFunction,
    Model,
    Refuted,
    Verdict,
    only,
    standard_value,
    tried_values,
)

RULE = Rule("VALUE", raises="ValueError")
# For each function, the position of each option that the standard library can check by itself.
OPENING = {"mode": 1, "encoding": 3}
FUNCTIONS = {
    "builtins.open": OPENING,
    "io.open": OPENING,
    "builtins.str": {"encoding": 1},
    "builtins.bytes": {"encoding": 1},
    "logging.basicConfig": {"level": -1},
}
METHODS = {
    "str.encode": {"encoding": 0},
    "bytes.decode": {"encoding": 0},
    "pathlib.Path.open": {"mode": 0, "encoding": 2},
    "pathlib.Path.read_text": {"encoding": 0},
    "pathlib.Path.write_text": {"encoding": 1},
    "logging.Logger.setLevel": {"level": 0},
}
# Only Windows has the first four, and `open` reads the last by itself.
NOT_LOOKED_UP = ("mbcs", "dbcs", "ansi", "oem", "locale")
TAKE_STATEMENTS = tuple(f"sqlalchemy.{each}." for each in ("orm", "engine.base", "ext.asyncio"))


@RULE.checks(Call)
def of_library(call: Call, model: Model) -> Iterator[Verdict]:
    return tried_values(call)


@RULE.checks(Call, to=list(FUNCTIONS))
def of_standard_function(call: Call, model: Model) -> Iterator[Verdict]:
    for name, options in FUNCTIONS.items():
        if call.callee.is_one_of(name):
            return _of_options(call, options)
    return iter(())


@RULE.checks(Call, named=[name.rpartition(".")[2] for name in METHODS])
def of_standard_method(call: Call, model: Model) -> Iterator[Verdict]:
    # Called on its class, a method gets its object first.
    bound = [each if getattr(each, "receiver", None) else None for each in call.callee.receivers]
    labels = {model.label(each) if each else "" for each in bound}
    return _of_options(call, METHODS.get(labels.pop(), {}) if len(labels) == 1 else {})


@RULE.checks(Call, named=["execute", "scalar", "scalars"])
def of_sqlalchemy(call: Call, model: Model) -> Iterator[Refuted]:
    statement, method = call.argument(0, "statement"), only(call.callee.receivers)
    if type(method) is not LiveFunction or not method.qualified.startswith(TAKE_STATEMENTS):
        return
    is_text = statement and {model.label(each) for each in statement.values} == {"str"}
    if statement and is_text and not re.search(r"\b[01]\.\d+\.", model.distribution("sqlalchemy")):
        detail = f"since SQLAlchemy 2, `{call.name}` takes plain SQL only inside `text(…)`"
        errors = ("ArgumentError", "ObjectNotExecutableError", "SQLAlchemyError")
        yield Refuted(statement.where, detail, about=(method,), raises=errors)


def _of_options(call: Call, options: dict[str, int]) -> Iterator[Verdict]:
    for option, position in options.items():
        argument = call.argument(position, option)
        if argument and argument.text and argument.text.lower() not in NOT_LOOKED_UP:
            yield from standard_value(call, option, argument)
