"""How a `pytest.mark.parametrize` can miss its test's signature, or its own names."""

from collections.abc import Iterator
from functools import partial

from refute.finding import Suggestion
from refute.libraries._patches import api_name
from refute.libraries._pytest_fixtures import installed, providers
from refute.libraries._pytest_tests import MARK, applied, parametrized, requests, supplied
from refute.semantic import (
    Call,
    Definition,
    Display,
    Expression,
    FunctionDefinition,
    Model,
    Refuted,
    Verdict,
    Where,
    reason,
)

FOR_A_FIXTURE = reason("parameter-of-fixture", "a fixture of the test may take the parameter")


def faults(holder: Definition, test: FunctionDefinition, model: Model) -> Iterator[Verdict]:
    """Of the marks that decorate `holder`, which is the test or its class."""
    taken: set[str] = set()
    for name, call in map(applied, holder.decorators):
        if name != f"{MARK}parametrize" or not call or not (names := parametrized(call)):
            continue
        for each, string in names:
            if each in taken:
                yield Refuted(_place(string, each), f"`{each}` is parametrized twice")
            elif verdict := _is_taken(each, string, test, model):
                yield verdict
            taken.add(each)
        yield from _rows(call, len(names))


def _place(string: Expression, name: str) -> Where:
    parts = (string.text or "").split(",")
    before = parts[: [part.strip() for part in parts].index(name)]
    return string.piece(name, len(",".join(before)))


def _is_taken(
    name: str, string: Expression, test: FunctionDefinition, model: Model
) -> Verdict | None:
    wanted = [each.name for each in requests(test)]
    if name in wanted or (given := supplied(test, model)) is None:
        return None
    if _may_reach_a_fixture(name, test, model):
        return FOR_A_FIXTURE
    if any(each.name == name and each.default for each in test.parameters):
        return Refuted(_place(string, name), f"`{test.name}` has a default for `{name}`")
    own = [provided.fixtures for provided in providers(test, model)]
    known = given.union(installed(model).get("fixtures", ()), *own)
    free = [each for each in wanted if each not in known]
    suggest = partial(model.similar, name, free)
    return Refuted(
        _place(string, name),
        f"`{test.name}` has no parameter `{name}`",
        suggest=(lambda: [Suggestion(free[0])]) if len(free) == 1 else suggest,
    )


def _may_reach_a_fixture(name: str, test: FunctionDefinition, model: Model) -> bool:
    for provided in providers(test, model):
        fixtures = filter(None, provided.fixtures.values())
        if provided.is_open or name in provided.fixtures:
            return True
        if any(each.name == name for fixture in fixtures for each in fixture.parameters):
            return True
    plugins = installed(model)
    return "pytest" not in plugins.get("distributions", ()) or name in plugins["fixtures"]


def _rows(call: Call, width: int) -> Iterator[Refuted]:
    names, rows = call.argument(0, "argnames"), call.argument(1, "argvalues")
    table = rows and rows.origin
    if not rows or not isinstance(table, Display) or table.kind not in ("list", "tuple"):
        return
    if rows.may_have_changed:
        return
    ids = call.keywords.get("ids")
    if isinstance(ids, Display) and table.length and ids.length not in (None, 0, table.length):
        yield Refuted(ids.where, f"there are {ids.length} ids for {table.length} rows")
    # One name in a string takes each row whole.
    is_bare = width == 1 and bool(names and names.text)
    for row in table.items:
        count = _length(row, is_bare)
        if count not in (None, width):
            detail = f"this row has {count} value{'s' * (count != 1)}, but needs {width}"
            yield Refuted(row.where, detail)
            if not isinstance(rows, Display):
                return


def _length(row: Expression, is_bare: bool) -> int | None:
    written = row.origin
    if isinstance(written, Call) and api_name(written.callee) == "pytest.param":
        return None if written.spreads else len(written.positional)
    if is_bare:
        return None
    if isinstance(written, Display) and written.kind in ("list", "tuple"):
        return written.length
    return 1 if isinstance(row.literal, int | float) else None
