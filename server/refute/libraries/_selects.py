"""Carries the class that SQLAlchemy's `select` names on to the rows that a session gives."""

from __future__ import annotations

from dataclasses import dataclass, replace

from refute.libraries._mappers import ADD_ENTITY, KEEP_ENTITIES, is_mapped
from refute.semantic import (
    UNKNOWN,
    Arguments,
    Class,
    ClassObject,
    Instance,
    LiveFunction,
    Model,
    Special,
    Type,
    Value,
    only,
)

SESSIONS = ("Session", "AsyncSession", "scoped_session", "async_scoped_session")
SCALARS = ("sqlalchemy.engine.result", "ScalarResult")
RESULT = ("sqlalchemy.engine.result", "Result")
SELECT = ("sqlalchemy.sql.selectable", "Select")
ONE_SCALAR = ("scalar", "scalar_one", "scalar_one_or_none")
GIVE_ROWS = ("first", "one", "one_or_none", "all", "fetchall", "fetchmany", "__iter__")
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
    if name not in (*GIVE_ROWS, "fetchone") or not selected.is_alone:
        return None
    # A row holds the entity under the name of its class, and is not the entity.
    row = Instance(model.made_class(ROW.format(selected.cls.name)))
    alike = Instance(model.library_class(*SCALARS), True, ((row,),))
    method = only(model.plain_attribute(alike, "first" if name == "fetchone" else name))
    return model.plain_result(method, arguments) if method else None
