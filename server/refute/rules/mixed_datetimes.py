"""TIMEZONE: naive against aware

One datetime has a time zone and the other has none, so ordering or subtracting them raises
`TypeError`. So does ordering a `date` against a `datetime`.

## Example

```python
from datetime import datetime, timedelta, timezone

expires = datetime.utcnow() + timedelta(hours=1)
print(expires < datetime.now(timezone.utc))
```

Each side is followed through variables, the project's functions and the attributes of `self`, back
to the call that made it.

## When it stays quiet

- One side comes from a parameter, from parsed text or from a library, or may be of either kind.
- The code looks at its `tzinfo`, or a `try` catches `TypeError`.

## What to do

Make both aware: `datetime.now(timezone.utc)` takes the place of `datetime.utcnow()`.
"""

import contextlib
from collections.abc import Iterator
from datetime import datetime

from refute.rules import Rule
from refute.semantic import (
    NONE,
    Attribute,
    Call,
    Constant,
    Expression,
    Instance,
    Model,
    Operation,
    Refuted,
    functions_run,
    maker,
)

RULE = Rule("TIMEZONE", raises="TypeError")
NAIVE, AWARE, DATE = "a naive datetime", "an aware datetime", "a date"
VERBS = {"sub": "subtracted", **dict.fromkeys(("lt", "le", "gt", "ge"), "ordered")}
# For each maker: the position and the keyword of its time zone.
ZONES = {
    "datetime.datetime": (7, "tzinfo"),
    "datetime.datetime.now": (0, "tz"),
    "datetime.datetime.fromtimestamp": (1, "tz"),
}
ALWAYS = dict.fromkeys(
    (f"datetime.datetime.{name}" for name in ("utcnow", "today", "utcfromtimestamp")), NAIVE
)
ALWAYS |= dict.fromkeys(("datetime.date", "datetime.date.today"), DATE)
ZONE_MAKERS = ("datetime.timezone", "zoneinfo.ZoneInfo", "pytz.timezone")
DEEPEST = 6


@RULE.checks(Operation)
def check(operation: Operation, model: Model) -> Iterator[Refuted]:
    if operation.method in VERBS and (left := _kind(operation.left, 0)):
        right = _kind(operation.right, 0)
        if right and right != left and not _asks_for_zone(operation, model):
            detail = f"{left} and {right} cannot be {VERBS[operation.method]}"
            about = (Instance(model.library_class("datetime", "datetime")),)
            yield Refuted(operation.where, detail, about=about)


def _asks_for_zone(operation: Operation, model: Model) -> bool:
    reads = (each for each in model.here.expressions if isinstance(each, Attribute))
    asked = {each.receiver.ref for each in reads if each.name in ("tzinfo", "utcoffset")}
    return not asked.isdisjoint((operation.left.ref, operation.right.ref))


def _is_a(value: Expression, *classes: str) -> bool:
    values = value.receivers
    return bool(values) and all(
        type(each) is Instance and each.cls.package == "datetime" and each.cls.name in classes
        for each in values
    )


def _kind(value: Expression, depth: int) -> str:
    """Empty unless all that it may come from agree."""
    if depth > DEEPEST or not _is_a(value, "datetime", "date"):
        return ""
    origin = value.origin
    made = maker(origin)
    if made and not made[1] and (found := _made_by(made[0], depth)) is not None:
        return found
    sources = origin.options
    if made:
        sources = [result for each in functions_run(made[0]) for result in each.results]
    elif isinstance(origin, Attribute):
        sources = origin.assigned_values
    elif isinstance(origin, Operation) and origin.method in ("add", "sub"):
        sources = [each for each in (origin.left, origin.right) if not _is_a(each, "timedelta")]
    kinds = {_kind(each, depth + 1) for each in sources if each.values != (NONE,)}
    return kinds.pop() if len(kinds) == 1 else ""


def _made_by(call: Call, depth: int) -> str | None:
    """None if it is no function of `datetime`."""
    callee = call.callee
    name = callee.dotted
    if name in ZONES:
        return _by_zone(call.argument(*ZONES[name]))
    if name == "datetime.datetime.strptime":
        pattern = (given := call.argument(1)) and given.text
        return "" if not pattern or "%Z" in pattern else AWARE if "%z" in pattern else NAIVE
    if name == "datetime.datetime.fromisoformat" and (given := call.argument(0)) and given.text:
        with contextlib.suppress(ValueError):
            return AWARE if datetime.fromisoformat(given.text).tzinfo else NAIVE
    if isinstance(callee, Attribute) and _is_a(callee.receiver, "datetime", "date"):
        if callee.name == "replace":
            zone = call.argument(7, "tzinfo")
            return _by_zone(zone) if zone else _kind(callee.receiver, depth + 1)
        return {"astimezone": AWARE, "date": DATE}.get(callee.name, "")
    return ALWAYS.get(name)


def _by_zone(zone: Expression | None) -> str:
    if zone is None or (isinstance(zone.origin, Constant) and zone.literal is None):
        return NAIVE
    is_zone = zone.dotted in ("datetime.UTC", "datetime.timezone.utc", "pytz.UTC", "pytz.utc")
    made = zone.origin
    return (
        AWARE if is_zone or (isinstance(made, Call) and made.callee.dotted in ZONE_MAKERS) else ""
    )
