"""Managers and query sets as values that know their model, their rows and their annotations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from keyword import iskeyword
from typing import NamedTuple

from refute.libraries.django import apps, tables
from refute.semantic import (
    UNKNOWN,
    Arguments,
    Attribute,
    Call,
    Class,
    ClassObject,
    Expression,
    Instance,
    Model,
    Special,
    Type,
    Value,
    join,
    literal,
    only,
)

MANAGER = ("django.db.models.manager", "Manager")
QUERY_SET = ("django.db.models.query", "QuerySet")
ONE_ROW = ("get", "create", "first", "last", "latest", "earliest", "create_user")
OTHER_ROWS = ("values", "values_list", "dates", "datetimes")
ANNOTATING = ("annotate", "alias", "values")
COMBINING = ("__or__", "__and__", "__xor__")
CHAINING = {"all", "filter", "exclude", "order_by", "reverse", "distinct", "none", "union", "extra"}
CHAINING |= {"intersection", "difference", "select_related", "prefetch_related", "defer", "only"}
CHAINING |= {"using", "select_for_update", "complex_filter", *OTHER_ROWS, *ANNOTATING, *COMBINING}
# What Django's source does not say of the methods that wrap rows in something else.
WRAPPING = """
from typing import AsyncIterator, Generic, Iterator, TypeVar
Row = TypeVar("Row")
class QuerySet(Generic[Row]):
    def __iter__(self) -> Iterator[Row]: ...
    def iterator(self) -> Iterator[Row]: ...
    def __aiter__(self) -> AsyncIterator[Row]: ...
    def aiterator(self) -> AsyncIterator[Row]: ...
    def get_or_create(self) -> tuple[Row, bool]: ...
    def update_or_create(self) -> tuple[Row, bool]: ...
    async def aget(self) -> Row: ...
    async def acreate(self) -> Row: ...
    async def afirst(self) -> Row: ...
    async def alast(self) -> Row: ...
    async def aget_or_create(self) -> tuple[Row, bool]: ...
    async def aupdate_or_create(self) -> tuple[Row, bool]: ...
"""
KEYED = "from typing import Any, TypedDict\nclass Row(TypedDict):\n"
NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)
# Django makes the class of a relation's manager when it is first used.
RELATED_MANAGER = """
from django.db.models import Manager
class RelatedManager(Manager):
    add = aadd = remove = aremove = clear = aclear = set = aset = do_not_call_in_templates = ...
    instance = field = through = core_filters = symmetrical = related_val = pk_field_names = ...
    source_field = target_field = source_field_name = target_field_name = query_field_name = ...
    prefetch_cache_name = get_prefetch_queryset = get_prefetch_querysets = constrained_target = ...
    content_type = content_type_field_name = object_id_field_name = pk_val = get_content_type = ...
"""


@dataclass(frozen=True)
class Annotations(Special):
    """All the names that a query has added to those of its model."""

    added: frozenset[str] = frozenset()
    has_unnamed: bool = False
    """An aggregate got its default name, such as `book__count`."""
    is_open: bool = False


class Query(NamedTuple):
    table: Instance
    rows: Type
    annotations: Annotations | None
    """None if the query set was made out of sight."""

    @property
    def args(self) -> tuple[Type, ...]:
        return (self.table,), self.rows, (self.annotations,) if self.annotations else UNKNOWN


def whole(cls: Class, exact: bool = True) -> Query:
    return Query(Instance(cls, exact), (Instance(cls, exact),), Annotations())


def query_of(model: Model, value: Value | None) -> Query | None:
    if type(value) is not Instance or not value.args or value.cls.package == "builtins":
        return None
    table = only(value.args[0])
    if type(table) is not Instance or not _is_plain(model, value.cls):
        return None
    if not apps.is_model(model, table.cls):
        return None
    if len(value.args) < 3:  # from an annotation
        return Query(table, value.args[-1], None)
    annotations = only(value.args[2])
    return Query(table, value.args[1], annotations if type(annotations) is Annotations else None)


def _is_plain(model: Model, cls: Class) -> bool:
    """Whether it is a manager or query set that no other library has a part in."""
    if not model.inherits(cls, tables.MANAGER, ".".join(QUERY_SET)) or not model.knows_bases(cls):
        return False
    return all(each.package in ("", "django", "builtins", "typing") for each in model.mro(cls))


def is_manager(model: Model, value: Instance) -> bool:
    return model.inherits(value.cls, tables.MANAGER)


def managers(model: Model, cls: Class) -> dict[str, Instance | None]:
    """A model's managers, the default one first; None for one that is not followed."""
    found: dict[str, Instance | None] = {}
    for base in model.mro(cls):
        if not base.package:
            source = model.own_classes(base)[0]
            for name, values in source.bindings.items():
                written = values[-1].origin
                if isinstance(written, Call) and name not in found:
                    found |= _declared(name, written)
                elif name == "objects":
                    found.setdefault(name, None)
        elif base.qualified != apps.MODEL and apps.is_model(model, base):
            for name, path in tables.live_facts(model, base).get("managers", {}).items():
                found.setdefault(name, Instance(model.library_class(*path)))
        else:
            continue
        # A concrete parent gets `objects`, and hands it down.
        if base is not cls and tables.has_rows(model, base) and not base.package:
            found |= {n: v for n, v in managers(model, base).items() if n not in found}
    if all(each is None for each in found.values()) and "objects" not in found:
        found["objects"] = Instance(model.library_class(*MANAGER), not found)
    return found


def _declared(name: str, call: Call) -> dict[str, Instance | None]:
    model = call.model
    match call.callee.origin:
        case Attribute(name="as_manager") as method:
            return {name: _made_of(method.receiver)}
        case Call(callee=Attribute(name="from_queryset") as method, positional=[rows, *_]):
            is_plain = method.receiver.dotted.startswith("django.")
            return {name: _made_of(rows) if is_plain else None}
    value = only(call.values)
    if type(value) is Instance and model.knows_bases(value.cls):
        return {name: value} if is_manager(model, value) else {}
    return {name: None}


def _made_of(rows: Expression) -> Instance | None:
    """A query set stands for the manager that is made of it, which has the same methods."""
    value, proxy = only(rows.values), rows.model.library_class(*MANAGER)
    return Instance(value.cls, proxy=proxy) if type(value) is ClassObject else None


def manager(model: Model, table: ClassObject, name: str = "") -> Type | None:
    """The default one unless it is named. None if the model has no such manager."""
    found = managers(model, table.cls)
    if not name and (stated := apps.option(model, table.cls, "default_manager_name")):
        name = stated.text or "?"
    if name and name not in found:
        return None
    value = found[name] if name else next(iter(found.values()))
    if value is None or not model.knows_bases(table.cls):
        return UNKNOWN
    return (replace(value, args=whole(table.cls, table.exact).args),)


def related_manager(model: Model, cls: Class) -> Type:
    value = only(manager(model, ClassObject(cls)) or UNKNOWN)
    if type(value) is not Instance:
        return UNKNOWN
    # Where a query set stands for the manager, the manager's own names come by the proxy too.
    return (replace(value, proxy=model.made_class(RELATED_MANAGER)),)


def query_set(model: Model, value: Instance, query: Query) -> Instance:
    """That on which a method of a manager runs."""
    if not is_manager(model, value):
        return replace(value, proxy=None)
    plain = Instance(model.library_class(*QUERY_SET), value.exact, query.args)
    holder = model.holder(value.cls, "get_queryset")
    if not holder or holder.package:
        return plain
    method = only(model.plain_attribute(value, "get_queryset"))
    made = only(model.result(method, Arguments())) if method else None
    if type(made) is Instance and not is_manager(model, made) and _is_plain(model, made.cls):
        is_followed = len(made.args) == len(query.args)
        return made if is_followed else replace(made, args=query._replace(annotations=None).args)
    return replace(plain, exact=False, args=query._replace(annotations=None).args)


def result(model: Model, value: Instance, name: str, arguments: Arguments) -> Type | None:
    """Of one of Django's own methods."""
    query = query_of(model, value)
    if query is None:
        # A manager's methods pass for a query set's, whose source would give the manager again.
        # A method of the project's own query set is followed for each model that it is called on.
        is_followed = value.is_self and name in CHAINING and _is_plain(model, value.cls)
        return UNKNOWN if is_followed or is_manager(model, value) else None
    if name == "get_queryset":
        return (Instance(model.library_class(*QUERY_SET), value.exact, query.args),)
    if name == "db_manager":
        return (value,)
    rows = query_set(model, value, query)
    query = query_of(model, rows)
    if query is None:
        return UNKNOWN
    if name in CHAINING:
        return (replace(rows, args=_after(model, query, name, arguments).args),)
    if name == "aggregate":
        is_named = not (arguments.positional or arguments.spreads or arguments.unpacks)
        return _keyed(model, list(arguments.keywords)) if is_named else None
    if name in ONE_ROW:
        return query.rows
    if name == "__getitem__":
        return join(_item(model, rows, query, key) for key in arguments.get(0) or UNKNOWN)
    wrapping = model.made_class(WRAPPING)
    if model.holder(wrapping, name) is wrapping:
        method = only(model.plain_attribute(Instance(wrapping, True, (query.rows,)), name))
        return model.result(method, Arguments()) if method else UNKNOWN
    return UNKNOWN if name.startswith("_") else None


def _item(model: Model, rows: Instance, query: Query, key: Value) -> Type:
    kind = key.cls.qualified if type(key) is Instance else ""
    # A slice is a list if it has a step, or if the query has been run.
    listed = Instance(model.library_class("builtins", "list"), True, (query.rows,))
    return {"builtins.int": query.rows, "builtins.slice": (rows, listed)}.get(kind, UNKNOWN)


def _after(model: Model, query: Query, method: str, arguments: Arguments) -> Query:
    known = query.annotations
    if method == "extra" or (method in ANNOTATING and arguments.unpacks):
        return Query(query.table, UNKNOWN, Annotations(is_open=True))
    if known and method in ANNOTATING:
        unnamed = method != "values" and bool(arguments.positional or arguments.spreads)
        added = known.added | arguments.keywords.keys()
        known = Annotations(frozenset(added), known.has_unnamed or unnamed, known.is_open)
    if method in COMBINING:
        # An empty query set gives way to the other one.
        other = query_of(model, only(arguments.get(0) or UNKNOWN))
        if other is None or other.table != query.table or other.rows != query.rows:
            return Query(query.table, UNKNOWN, Annotations(is_open=True))
        known = known if other.annotations == known else None
    return Query(query.table, _rows_after(model, query, method, arguments), known)


def _rows_after(model: Model, query: Query, method: str, arguments: Arguments) -> Type:
    if method in ("values", "values_list") and arguments.positional and not arguments.spreads:
        if method == "values":
            names = [literal(each()) for each in arguments.positional]
            return _keyed(model, [*names, *arguments.keywords])
        if not arguments.keywords and not arguments.unpacks:
            items = (UNKNOWN,) * len(arguments.positional)
            return (Instance(model.library_class("builtins", "tuple"), items=items),)
    row = only(query.rows)
    if method == "annotate" and type(row) is Instance and not apps.is_model(model, row.cls):
        is_named = not (row.cls.package or arguments.positional or arguments.spreads)
        keys = list(model.own_classes(row.cls)[0].fields) if is_named else []
        return _keyed(model, [*keys, *arguments.keywords]) if keys else UNKNOWN
    return UNKNOWN if method in OTHER_ROWS else query.rows


def _keyed(model: Model, keys: Sequence[object]) -> Type:
    """A dictionary with just these keys."""
    names = [key for key in keys if isinstance(key, str) and NAME.fullmatch(key)]
    if not names or len(names) < len(keys) or any(map(iskeyword, names)):
        return UNKNOWN
    return (Instance(model.made_class(KEYED + "".join(f"    {n}: Any\n" for n in names))),)
