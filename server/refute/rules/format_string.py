"""FORMAT: a template does not fit its values

A format string is malformed, or has a field for which no value is given, so filling it raises
`KeyError`, `IndexError`, `ValueError` or `TypeError`.

## Example

```python
print("{name} owes {amount}".format(name="Ann", total=3))
```

refute checks `str.format`, `format_map`, the `%` operator, `string.Template.substitute`, and the
messages of `logging`, which reports such a fault and drops the message. The template may be a
literal, a constant, or one of the project's files that the code reads by a path from `__file__`.

## When it stays quiet

- The template is computed, or is longer than 2,000 characters and not in a file.
- The values come through `*items`, `**mapping`, or a mapping that is not written out.
- The project has loggers, records or formatters that fill a log message in their own way.
- Of several files that the template may come from, one fits.
- A `try` catches the error.

## What to do

Give the missing value, or correct the field's name. A brace that is meant as text, as in JSON, must
be doubled, and so must a `%`.
"""

import os
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from refute.libraries._texts import files_read, text_of
from refute.libraries.logging import fills_own_messages
from refute.rules import Rule
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    Constant,
    Display,
    Expression,
    Instance,
    LiveFunction,
    Model,
    Operation,
    Refuted,
    Varies,
    Verdict,
    listed,
    only,
    reason,
)

RULE = Rule("FORMAT", raises="KeyError")
OWN_LOG_RECORDS = reason("own-log-records", "the project fills log messages in its own way")
BRACES_AS_TEXT = "A brace that is meant as text must be doubled, as in `{{` and `}}`."
LOGGED = "`logging` reports the error and drops the message."
PERCENT = re.compile(r"%(?:\(([^)]*)\))?[-#0 +]*(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)", re.DOTALL)
FIELD = re.compile(r"([^.\[]*)(?:\.(\w+))?")
# What is too wide to try, or is allowed only by a newer Python.
UNTRIED_SPEC = re.compile(r"\d{4}|\.\d*[,_]|\{")
SAMPLES = {"builtins.str": "", "builtins.int": 0, "builtins.float": 0.0}
LEVELS = ("debug", "info", "warning", "error", "exception", "critical", "log")


class Fault(NamedTuple):
    piece: str
    start: int
    detail: str
    error: str
    evidence: tuple[str, ...] = ()
    meant: Sequence[str] = ()


@dataclass
class Values:
    """What a template is filled with. None where that is not known."""

    positional: Sequence[Expression] | None
    named: Mapping[str, Expression] | None


@RULE.checks(Call, named=["format", "format_map"])
def braces(call: Call, model: Model) -> Iterator[Verdict]:
    if not isinstance(call.callee, Attribute):
        return
    template = call.callee.receiver
    values = Values(
        None if call.spreads else call.positional, None if call.unpacks else call.keywords
    )
    if call.name == "format_map":
        values = Values([], _entries(call.argument(0)))
    if (text := text_of(template)) is not None:
        yield _verdict(template, next(_brace_faults(text, values, model), None))
    elif files := files_read(template, model):
        faults = [next(_brace_faults(text, values, model), None) for text in files.values()]
        names = listed([os.path.relpath(path, model.root) for path in files], "or")
        fault = faults[0] if all(faults) else None
        note = f"The template is read from {names}."
        yield _verdict(template, fault and fault._replace(evidence=(note, *fault.evidence)))


@RULE.checks(Operation)
def percent(operation: Operation, model: Model) -> Iterator[Verdict]:
    if operation.method == "mod" and (text := text_of(operation.left)) is not None:
        given, count = only(operation.right.values), None
        if type(given) is Instance and given.exact:
            is_one = given.cls.qualified in SAMPLES
            count = 1 if is_one else len(given.items) if given.items is not None else None
        yield _verdict(operation.left, _percent_fault(text, count, _entries(operation.right)))


@RULE.checks(Call, named=LEVELS)
def logged(call: Call, model: Model) -> Iterator[Verdict]:
    message, *given = call.positional[call.name == "log" :] or [call]
    if not given or call.spreads or message.text is None:
        return
    method = only(call.callee.receivers)
    if type(method) is not LiveFunction or not method.qualified.startswith("logging."):
        return
    if type(method.receiver) is Instance and method.receiver.cls.package != "logging":
        return
    fault = _percent_fault(message.text, len(given), _entries(given[0]))
    if fault and fills_own_messages(model):
        yield OWN_LOG_RECORDS
    else:
        yield _verdict(message, fault and fault._replace(evidence=(LOGGED,)))


@RULE.checks(Call, named=["substitute"])
def dollars(call: Call, model: Model) -> Iterator[Verdict]:
    made = call.callee.receiver.origin if isinstance(call.callee, Attribute) else None
    if not isinstance(made, Call) or made.callee.dotted != "string.Template" or not made.positional:
        return
    mapping = _entries(first) if (first := call.argument(0)) else {}
    if (text := text_of(made.positional[0])) is not None and isinstance(call.callee, Attribute):
        named = None if mapping is None or call.unpacks else {**mapping, **call.keywords}
        is_in_place = isinstance(call.callee.receiver, Call)
        template = made.positional[0] if is_in_place else call.callee.receiver
        yield _verdict(template, next(_dollar_faults(text, named), None))


def _verdict(template: Expression, fault: Fault | None) -> Verdict:
    if fault is None:
        return HELD
    similar = template.model.similar
    refuted = Refuted(
        template.where, fault.detail, fault.evidence, raises=(fault.error,), varies=Varies.NEVER
    )
    if not isinstance(template, Constant):
        return refuted
    where = template.piece(fault.piece, fault.start)
    return replace(refuted, where=where, suggest=lambda: similar(fault.piece, fault.meant))


def _entries(mapping: Expression | None) -> dict[str, Expression] | None:
    """Those of a dict that is written out in place, with literal keys."""
    if not isinstance(mapping, Display) or mapping.kind != "dict":
        return None
    entries = {key.text: value for key, value in mapping.entries}
    return None if None in entries else {str(key): value for key, value in entries.items()}


def _not_given(name: str, start: int, named: Mapping[str, Expression]) -> Fault:
    if not name.isidentifier():
        detail = f"the template has a field named `{' '.join(name.split())[:40]}`"
        return Fault(name.strip(), start, detail, "KeyError", (BRACES_AS_TEXT,))
    given = (f"It is given {listed(list(named), 'and')}.",) if named else ()
    return Fault(
        name, start, f"the field `{name}` is given no value", "KeyError", given, list(named)
    )


def _fields(text: str, start: int = 0) -> Iterator[tuple[str, int, str, str | None]]:
    """Each field's name, where that starts, its spec and its conversion. Raises ValueError."""
    place = 0
    for plain, name, spec, conversion in string.Formatter().parse(text):
        place += len(plain) + plain.count("{") + plain.count("}")
        if name is not None:
            yield name, start + place + 1, spec or "", conversion
            place += 1 + len(name) + 2 * bool(conversion)
            place += text[place] == ":"
            yield from _fields(spec or "", start + place)
            place += len(spec or "") + 1


def _brace_faults(text: str, values: Values, model: Model) -> Iterator[Fault]:
    automatic, is_numbered = 0, False
    try:
        for field, start, spec, conversion in _fields(text):
            parts = FIELD.match(field)
            assert parts
            name, value = parts[1], None
            if name and not name.isdecimal():
                if values.named is not None and not (value := values.named.get(name)):
                    yield _not_given(name, start, values.named)
            else:
                number = int(name) if name else automatic
                automatic, is_numbered = automatic + (not name), is_numbered or bool(name)
                if automatic and is_numbered:
                    raise ValueError("it mixes `{}` with numbered fields")
                if values.positional is not None and number >= len(values.positional):
                    detail = _miscount(number + 1, len(values.positional), "at least ")
                    yield Fault("{" + field + "}" * (not spec), start - 1, detail, "IndexError")
                value = values.positional[number] if values.positional else None
            if conversion not in (None, "r", "s", "a"):
                raise ValueError(f"there is no conversion `!{conversion}`")
            if value and parts[2]:
                lack = model.named_member(value.receivers, parts[2])
                if isinstance(lack, Refuted):
                    meant = model.attribute_names(lack.about[0])
                    place = start + parts.start(2)
                    yield Fault(parts[2], place, lack.detail, "AttributeError", (), meant)
            elif value and name == field and not conversion and (why := _refusal(value, spec)):
                yield Fault(
                    spec, start + len(field), f"`:{spec}` cannot be used: {why}", "ValueError"
                )
    except ValueError as error:
        yield Fault("", 0, f"the template is malformed: {error}", "ValueError", (BRACES_AS_TEXT,))


def _refusal(value: Expression, spec: str) -> str:
    """What Python says to this spec for a value of this built-in class."""
    given = only(value.values) if spec and not UNTRIED_SPEC.search(spec) else None
    if type(given) is Instance and given.exact and given.cls.qualified in SAMPLES:
        try:
            format(SAMPLES[given.cls.qualified], spec)
        except ValueError as error:
            return str(error)
    return ""


def _percent_fault(
    text: str, count: int | None, named: Mapping[str, Expression] | None
) -> Fault | None:
    fields = [each for each in PERCENT.finditer(text) if each[0] != "%%"]
    for field in fields:
        if not field[4] or field[4] not in "diouxXeEfFgGcrsa":
            detail = (
                f"`{field[0].strip()}` is no format; a `%` that is meant as text must be doubled"
            )
            return Fault(field[0].strip(), field.start(), detail, "ValueError")
        if field[1] and named is not None and field[1] not in named:
            return _not_given(field[1], field.start(1), named)
    if count is None or any(field[1] is not None for field in fields):
        return None
    takers = [field for field in fields for _ in range(1 + field.group(2, 3).count("*"))]
    if count == len(takers):
        return None
    piece, start = (takers[count][0], takers[count].start()) if count < len(takers) else ("", 0)
    return Fault(piece, start, _miscount(len(takers), count), "TypeError")


def _dollar_faults(text: str, named: Mapping[str, Expression] | None) -> Iterator[Fault]:
    for field in string.Template.pattern.finditer(text):
        name = field["named"] or field["braced"]
        if field["invalid"] is not None:
            yield Fault(
                "$", field.start(), "a `$` that is meant as text must be doubled", "ValueError"
            )
        elif name and named is not None and name not in named:
            yield _not_given(name, field.start(), named)


def _miscount(wanted: int, given: int, bound: str = "") -> str:
    return f"the template takes {bound}{wanted} value{'s' * (wanted != 1)}, but gets {given}"
