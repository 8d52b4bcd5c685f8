"""Carries the class that SQLAlchemy's `select` names on to the rows that a session gives."""

from __future__ import annotations

from dataclasses import dataclass, replace

from refute.libraries._mappers import ADD_ENTITY, KEEP_ENTITIES, is_column, is_from_orm, is_mapped
from refute.semantic import (
    UNKNOWN,
    Arguments,
    Attribute,
    Call,
    Class,
    ClassObject,
    Expression,
    Instance,
    Item,
    LiveFunction,
    Model,
    Special,
    Type,
    Value,
    maker,
    only,
)

SESSIONS = ("Session", "AsyncSession", "scoped_session", "async_scoped_session")
SCALARS = ("sqlalchemy.engine.result", "ScalarResult")
RESULT = ("sqlalchemy.engine.result", "Result")
SELECT = ("sqlalchemy.sql.selectable", "Select")
ONE_SCALAR = ("scalar", "scalar_one", "scalar_one_or_none")
ONE_ROW = ("first", "one", "one_or_none", "fetchone")
GIVE_ROWS = (*ONE_ROW, "all", "fetchall", "fetchmany", "__iter__")
OF_EVERY_ROW = ("t", "tuple", "count", "index")
# The real class serves its names through `__getattr__`.
ROW = """
class Row(tuple):
    {} = t = tuple = _t = _tuple = _mapping = _asdict = _fields = _data = _parent = unseen()
"""


@dataclass(frozen=True)
class Selected(Special):
    """Stands as the type argument of a statement or a result."""

    cls: Class
    is_alone: bool


def _selected(value: Value | None) -> Selected | None:
    found = only(value.args[0]) if type(value) is Instance and value.args else None
    return found if type(found) is Selected else None


def result(model: Model, callee: LiveFunction, arguments: Arguments) -> Type | None:
    receiver, name = callee.receiver, callee.name
    if receiver is None and name == "select":
        first = only(arguments.get(0) or UNKNOWN)
        if type(first) is not ClassObject or not is_mapped(model, first.cls):
            return None
        is_alone = len(arguments.positional) == 1 and not arguments.spreads and first.exact
        marked = (Selected(first.cls, is_alone),)
        return (Instance(model.library_class(*SELECT), False, (marked,)),)
    if type(receiver) is not Instance:
        return None
    if selected := _selected(receiver):
        if name in (*KEEP_ENTITIES, *ADD_ENTITY, "unique"):
            return (receiver,)
        found = (
            _of_result(model, selected, name, arguments) if receiver.cls.name == "Result" else None
        )
        plain = replace(callee, receiver=replace(receiver, args=()))
        return found or model.plain_result(plain, arguments)
    if name not in ("execute", "scalars", "scalar"):
        return None
    selected = _selected(only(arguments.get(0, "statement") or UNKNOWN))
    if not selected or not any(each.name in SESSIONS for each in model.mro(receiver.cls)):
        return None
    found = _of_result(model, selected, name, Arguments())
    found = found or (Instance(model.library_class(*RESULT), False, ((selected,),)),)
    plain_value = only(model.plain_result(callee, arguments))
    if type(plain_value) is Instance and plain_value.cls.name.startswith("Coroutine"):
        return (replace(plain_value, args=(UNKNOWN, UNKNOWN, found)),)
    is_async = any("async" in each.name.lower() for each in model.mro(receiver.cls))
    return None if is_async else found


def _of_result(model: Model, selected: Selected, name: str, arguments: Arguments) -> Type | None:
    rows = (Instance(selected.cls, False),)
    if name in ONE_SCALAR:
        return rows
    if name == "scalars" and not arguments.positional and not arguments.keywords:
        return (Instance(model.library_class(*SCALARS), False, (rows,)),)
    if name not in GIVE_ROWS or not selected.is_alone:
        return None
    # A row holds the entity under the name of its class, and is not the entity.
    row = Instance(model.made_class(ROW.format(selected.cls.name)))
    alike = Instance(model.library_class(*SCALARS), True, ((row,),))
    method = only(model.plain_attribute(alike, "first" if name == "fetchone" else name))
    return model.plain_result(method, arguments) if method else None


def labels(row: Expression) -> list[str]:
    """Those of a row of several columns, by how its statement is written; none if one is unseen."""
    written = row.origin
    made = maker(written.items if isinstance(written, Item) else row)
    call = made[0] if made else None
    if call is None or isinstance(written, Item) == (call.name in ONE_ROW):
        return []
    while call and call.name not in ("select", "query"):
        inner = call.callee.receiver if isinstance(call.callee, Attribute) else None
        if call.name == "execute":
            inner = call.argument(0, "statement")
        elif call.name not in (*KEEP_ENTITIES, *ADD_ENTITY, *GIVE_ROWS):
            return []
        call = made[0] if inner and (made := maker(inner)) else None
    if call is None or call.spreads or len(call.positional) < 2 or not is_from_orm(call.callee):
        return []
    found = list(map(_label, call.positional))
    # A name that comes twice is numbered.
    return found if all(found) and len(set(found)) == len(found) else []


def _label(selected: Expression) -> str:
    written = selected.origin
    if isinstance(written, Call) and written.name == "label" and written.positional:
        return written.positional[0].text or ""
    return written.name if isinstance(written, Attribute) and is_column(written) else ""
