"""AWAIT: `await` or `async` is missing, or is one too many

A coroutine is used as if it were its result, or is never awaited and so never runs. The other way
round, `await` gets something that is not awaitable. Or a `with` or `for` is plain where it must be
`async`, or the reverse. Or an `async def` calls `asyncio.run`.

## Example

```python
async def load() -> dict:
    return {"id": 1}


async def show():
    row = load()
    return row["id"]
```

## When it stays quiet

- It is not known what the call gives, or a library's decorator stands around the function.
- The coroutine is kept in an attribute, returned or passed on, since it may be awaited later. An
  annotation of that parameter, or of the `async def` that returns it, can rule that out.
- A plain function returns an awaitable, or a test such as `inspect.isawaitable` comes first.
- A subclass or a mock replaces the function.
- A `try` catches the error.

## What to do

Add `await`, or take it away. `await f()[0]` subscripts first: write `(await f())[0]`. To start a
coroutine without waiting for it, give it to `asyncio.create_task` and keep the task.
"""

from collections.abc import Iterator, Sequence

from refute.edits import awaits
from refute.edits.text import Editable, Fix
from refute.finding import Finding
from refute.rules import Rule, _needs
from refute.rules._needs import AWAITED, ENTERED, ITERATED_ASYNC, OTHER_FORM, Need
from refute.semantic import (
    HELD,
    NONE,
    Absent,
    Attribute,
    Call,
    Expression,
    Function,
    FunctionDefinition,
    Instance,
    LiveFunction,
    Model,
    Operation,
    Refuted,
    Testing,
    Type,
    Varies,
    Verdict,
    call_giving_none,
    functions_run,
    is_coroutine,
    is_never_awaited,
    is_placeholder,
    maker,
    may_call_mock,
    reason,
)
from refute.syntax.summary import OTHER_ERROR

RULE = Rule("AWAIT", raises="TypeError")
MAY_PASS_ON = reason("may-be-awaitable", "its annotation may describe the result once awaited")
NEVER_RUNS = "Without `await`, the function's body never runs."
NOT_THE_RESULT = "An `async def` gives a coroutine, and only `await` gives its result."
NOT_ASYNC = "Only a coroutine, a task, a future or an object with `__await__` can be."
NESTED_LOOP = "`asyncio.run` cannot start a loop inside an `async def`: use `await`"
# Each takes an awaitable first; `gather` takes nothing else.
RUNNERS = ("run", "create_task", "ensure_future", "wait_for", "shield", "gather")
KEYWORDS = {
    _needs.ITERATED: "for",
    ITERATED_ASYNC: "async for",
    ENTERED: "with",
    _needs.ENTERED_ASYNC: "async with",
}
UNAWAITED = ("TypeError", "RuntimeWarning")


def _missing(value: Expression, words: str, *errors: str) -> Refuted:
    made = maker(value)
    name = made[0].name if made else value.name
    detail = f"`await` is missing: the coroutine {f'of `{name}` ' * bool(name)}{words}"
    return Refuted(value.where, detail, (NOT_THE_RESULT,), about=_callees(value), raises=errors)


def _callees(value: Expression) -> Type:
    made = maker(value)
    return made[0].callee.receivers if made and functions_run(made[0]) else value.receivers


@RULE.checks(Attribute)
def read(attribute: Attribute, model: Model) -> Iterator[Refuted]:
    value, name = attribute.receiver, attribute.name
    if is_coroutine(value):
        coroutine = Instance(model.library_class("types", "CoroutineType"))
        if isinstance(model.member((coroutine,), name), Absent):
            yield _missing(value, f"has no attribute `{name}`", "AttributeError")


@RULE.checks(Call)
def called(call: Call, model: Model) -> Iterator[Refuted]:
    if _may_be_async(call) and is_coroutine(call) and (call.is_discarded or is_never_awaited(call)):
        detail = f"`await` is missing: the coroutine of `{call.name}` is never awaited"
        yield Refuted(call.where, detail, (NEVER_RUNS,), about=_callees(call), raises=UNAWAITED)
    elif is_coroutine(callee := call.callee):
        yield _missing(callee, "cannot be called", "TypeError")


def _may_be_async(call: Call) -> bool:
    """This spares working out the result of most calls."""
    for callee in call.callee.receivers[:1]:
        if type(callee) is Function:
            return callee.definition.is_async or (call.is_discarded and _returns_a_call(call))
        return type(callee) is LiveFunction and "is_async" in callee.entry
    return False


def _returns_a_call(call: Call) -> bool:
    return any(maker(result) for each in functions_run(call) for result in each.results)


@RULE.checks(Call, named=("dumps", "dump", "int", "float"))
def converted(call: Call, model: Model) -> Iterator[Refuted]:
    for value in call.positional[:1]:
        if is_coroutine(value) and call.callee.dotted.partition(".")[0] in ("json", "builtins"):
            yield _missing(value, f"cannot be given to `{call.name}`", "TypeError")


@RULE.checks(Testing)
def tested(test: Testing, model: Model) -> Iterator[Refuted]:
    if is_coroutine(test.value):
        yield _missing(test.value, "is tested in the place of its result", *UNAWAITED)


@RULE.checks(Operation)
def operated(operation: Operation, model: Model) -> Iterator[Refuted]:
    for value, other in ((operation.left, operation.right), (operation.right, operation.left)):
        is_formatted = operation.method == "mod"
        if is_coroutine(value) and not is_formatted and (other.is_builtin or is_coroutine(other)):
            yield _missing(value, "cannot be an operand", "TypeError")


@RULE.checks(Call, named=RUNNERS)
def handed_to_asyncio(call: Call, model: Model) -> Iterator[Verdict]:
    if call.callee.dotted == f"asyncio.{call.name}":
        for value in call.positional[: None if call.name == "gather" else 1]:
            yield from _awaited(value, model, "TypeError", "ValueError")


@RULE.checks(Call, to=["asyncio.run"])
def run_in_a_loop(call: Call, model: Model) -> Iterator[Refuted]:
    here = model.here
    if isinstance(here, FunctionDefinition) and here.is_async and not call.is_in_lambda:
        asks = any(each.name in ("is_running", "get_running_loop") for each in here.calls)
        if not asks and not model.paths_with("nest_asyncio"):
            yield Refuted(call.where, NESTED_LOOP, raises=("RuntimeError",), varies=Varies.NEVER)


@_needs.checks_needs(RULE)
def needed(value: Expression, need: Need, model: Model) -> Iterator[Verdict]:
    if need is AWAITED:
        yield from _awaited(value, model, "TypeError")
    elif is_coroutine(value):
        if need is not ITERATED_ASYNC or not _stands_for_generator(value):
            yield _missing(value, f"cannot be {need.words}", *_needs.errors_of(need))
    elif (other := OTHER_FORM.get(need)) and _only_supports(value, other, need):
        detail = f"{_needs.described(value)} needs `{KEYWORDS[other]}`, not `{KEYWORDS[need]}`"
        note = f"It has `{other.methods[0]}`, and only the `async` form can `await`."
        # An `__enter__` that is there only to refuse raises an error of its own choice.
        refuses = model.special_method(value.receivers, *need.methods) is HELD
        errors = (*_needs.errors_of(need), *[OTHER_ERROR] * refuses)
        yield Refuted(value.where, detail, (note,), about=value.receivers, raises=errors)


def _stands_for_generator(value: Expression) -> bool:
    """An interface's `async def` without `yield` is often meant as an async generator."""
    made = maker(value)
    return made is not None and any(map(is_placeholder, functions_run(made[0])))


def _only_supports(value: Expression, other: Need, need: Need) -> bool:
    model, values = value.model, value.receivers
    if model.special_method(values, *other.methods) is not HELD:
        return False
    if need is ENTERED:
        # Some classes have an `__enter__` only to say that it is the wrong one.
        found = [m for each in values for m in model.attribute(each, "__enter__")]
        methods = [model.definition(each) for each in found]
        if methods and all(isinstance(m, FunctionDefinition) and not m.results for m in methods):
            return True
    return model.special_method(values, *need.methods) is None


def _awaited(value: Expression, model: Model, *errors: str) -> Iterator[Verdict]:
    if may_call_mock(value):
        return
    values, made = value.receivers, maker(value)
    gives_none = call_giving_none(value) or _declared_none(value)
    if gives_none and not value.is_tested:
        what, about = "None", gives_none.callee.receivers
    elif not values or model.special_method(values, "__await__") or _has_generator(value):
        return
    elif any(type(each) is Instance and not each.exact for each in values) and _may_pass_on(value):
        yield MAY_PASS_ON
        return
    else:
        what, about = _needs.described(value), values
    giver = f"what `{made[0].name}` gives: " if made and made[0].name and not made[1] else ""
    detail = f"{'asyncio' if value.where.path else 'Python'} cannot `await` {giver}{what}"
    yield Refuted(value.where, detail, (NOT_ASYNC,), about=about, raises=errors)


def _declared_none(value: Expression) -> Call | None:
    """The call of a library's plain function that is annotated to give None."""
    made = maker(value) if value.values == (NONE,) else None
    functions = functions_run(made[0]) if made and not made[1] else []
    is_none = all(f.model.in_library and f.returns and f.returns.literal is None for f in functions)
    return made[0] if made and functions and is_none and not _may_pass_on(value) else None


def _has_generator(value: Expression) -> bool:
    """`types.coroutine` makes a generator awaitable."""
    names = [each.cls.name for each in value.receivers if type(each) is Instance]
    return "GeneratorType" in names or "Generator" in names


def _may_pass_on(value: Expression) -> bool:
    """Code that a plain and an async client share is annotated for the plain one."""
    made = maker(value)
    if made is None or made[1] or all(type(v) is Instance and not v.basis for v in value.values):
        return False
    functions = functions_run(made[0])
    callees = made[0].callee.receivers
    # A decorator's wrapper hides what the function inside it returns.
    if not functions or any("wrapped" in getattr(each, "entry", ()) for each in callees):
        return any(type(each) is not LiveFunction or "code" in each.entry for each in callees)
    # Overloads may tell the two apart by the class of `self`.
    stated = [f for each in callees if type(each) is LiveFunction for f in value.model.stated(each)]
    if any(each.is_overloaded and each.is_method for each in stated + functions):
        return True
    return any(_calls_own_method(result) for each in functions for result in each.results)


def _calls_own_method(result: Expression) -> bool:
    made = maker(result)
    callee = made[0].callee if made else None
    if not isinstance(callee, Attribute):
        return False
    is_own = any(type(each) is Instance and each.is_self for each in callee.receiver.values)
    return is_own and result.model.in_library


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    if NEVER_RUNS in finding.evidence or NOT_THE_RESULT in finding.evidence:
        title, edits = "Add `await`", awaits.added(source, finding.span)
    elif NOT_ASYNC in finding.evidence:
        title, edits = "Remove `await`", awaits.removed(source, finding.span)
    elif finding.detail == NESTED_LOOP:
        return
    else:
        title, edits = awaits.other_form(source, finding.span)
    yield Fix(title, edits, (finding,), preferred=True)
