"""Follows a path such as `team__name__icontains` through models, fields and look-ups."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from refute.libraries.django import additions, tables
from refute.libraries.django.queries import Query
from refute.libraries.django.tables import Field
from refute.semantic import HELD, Absent, Class, Held, Instance, Model, SourceClass, Unknown, reason

ANNOTATED = reason("annotated", "a query may have annotated its rows with the name")
EXTENDED_MODEL = reason("extended-model", "the model may have fields that its classes do not show")
CUSTOM_LOOKUP = reason("custom-lookup", "the project or an app may register the look-up")
UNSEEN_FIELD = reason("unseen-field", "the kind of the field, or the model behind it, is not known")
SEPARATOR = "__"
NO_FIELD = "`{}` is an attribute of the model, which the database does not know."


class Use(Enum):
    FILTER = auto()
    """Fields, then transforms and a look-up."""
    VALUE = auto()
    """Fields, then transforms."""
    JOIN = auto()
    """Relations to one row."""
    PREFETCH = auto()
    """Attributes of rows."""
    STORE = auto()
    """A field of the model itself."""
    ATTRIBUTE = auto()
    """The same, or a property."""


class Wrong(NamedTuple):
    number: int
    """Of the false part."""
    detail: str
    cls: Class
    real: Callable[[], Iterable[str]]
    evidence: tuple[str, ...] = ()


def follow(model: Model, query: Query, path: str, use: Use) -> Held | Unknown | Wrong:
    parts, known = path.split(SEPARATOR), query.annotations
    prefixes = [SEPARATOR.join(parts[: n + 1]) for n in range(len(parts))]
    if known and not known.added.isdisjoint(prefixes):
        return HELD
    if known and known.has_unnamed and not set(parts[1:]).isdisjoint(additions.AGGREGATES):
        return ANNOTATED
    found = _through_models(model, query.table, parts, use)
    if not isinstance(found, Wrong) or use in (Use.STORE, Use.ATTRIBUTE):
        return found
    if known is None or use is Use.PREFETCH:
        is_annotated = any(additions.is_annotated(model, each) for each in prefixes)
    else:
        is_annotated = known.is_open or (known.has_unnamed and found.number > 0)
    return ANNOTATED if is_annotated else found


def _through_models(
    model: Model, table: Instance, parts: list[str], use: Use
) -> Held | Unknown | Wrong:
    cls = table.cls
    field: Field | None = None
    for number, name in enumerate(parts):
        before = field
        find = tables.on_row if use is Use.PREFETCH else tables.in_query
        if (field := find(model, cls, name)) is None:
            if before and use in (Use.FILTER, Use.VALUE) and name in _lookups(model, before):
                return _after_field(model, cls, before, parts, number)
            key = tables.in_query(model, cls, "pk") if before and use is Use.VALUE else None
            if key and (key.cls is None or name in _lookups(model, key)):
                return HELD  # a relation stands for the key of its target
            return _missing(model, Instance(cls, table.exact or number > 0), parts, number, use)
        if field.cls is None:
            return HELD if number == len(parts) - 1 else UNSEEN_FIELD
        if use in (Use.JOIN, Use.PREFETCH) and (problem := _unfit(field, use)):
            detail = f"`{name}` of `{cls.name}` {problem}"
            return Wrong(number, detail, cls, _names(model, cls, use))
        if number == len(parts) - 1:
            break
        if field.to is None:
            return _after_field(model, cls, field, parts, number + 1)
        if (other := tables.target(model, field)) is None:
            return UNSEEN_FIELD
        cls = other
    return HELD


def _unfit(field: Field, use: Use) -> str:
    if field.to is None:
        return "is not a relation"
    is_many = field.is_many and use is Use.JOIN
    return "leads to many rows, which only `prefetch_related` can fetch" * is_many


def _missing(
    model: Model, table: Instance, parts: list[str], number: int, use: Use
) -> Held | Unknown | Wrong:
    cls, name = table.cls, parts[number]
    if use in (Use.PREFETCH, Use.ATTRIBUTE):
        found = model.member((table,), name)
        if not isinstance(found, Absent):
            return found
    if additions.may_be_field(model, cls, name) or _subclass_may_have(model, table, name):
        return EXTENDED_MODEL
    if number and use is Use.FILTER and additions.may_be_lookup(model, name):
        return CUSTOM_LOOKUP
    kind = "relation" if use in (Use.JOIN, Use.PREFETCH) else "field"
    evidence = (NO_FIELD.format(name),) * bool(model.holder(cls, name))
    detail = f"`{cls.name}` has no {kind} `{name}`"
    return Wrong(number, detail, cls, _names(model, cls, use), evidence)


def _subclass_may_have(model: Model, table: Instance, name: str) -> bool:
    cls = table.cls
    if not tables.has_rows(model, cls):
        return True
    if table.exact:
        return False
    return type(cls) is not SourceClass or any(
        tables.in_query(model, each, name) or tables.table(model, each).is_open
        for each in model.subclasses(cls)
    )


def _names(model: Model, cls: Class, use: Use) -> Callable[[], list[str]]:
    def names() -> list[str]:
        fields = [each for each in tables.fields(model, cls) if each.cls]
        if use in (Use.JOIN, Use.PREFETCH):
            fields = [each for each in fields if not _unfit(each, use)]
        found = [each.accessor if use is Use.PREFETCH else each.name for each in fields]
        return [each for each in found if each.isidentifier()]

    return names


def _lookups(model: Model, field: Field) -> list[str]:
    order = model.mro(field.cls) if field.cls else []
    base = next((each for each in order if each.package == "django"), None)
    if field.to is not None:
        base = model.library_class(tables.RELATED[:-1], "ForeignKey")
    path = base.qualified.rsplit(".", 1) if base else None
    return model.ask("django", "libraries.django.lookups", *path).get("names", []) if path else []


def _takes_any_name(model: Model, cls: Class) -> bool:
    """As a JSON field does, for its keys."""
    holders = [model.holder(cls, name) for name in ("get_lookup", "get_transform")]
    plain = ("RegisterLookupMixin", "ForeignObject")
    is_foreign = any(each.package not in ("", "django", "builtins") for each in model.mro(cls))
    is_wrapper = model.inherits(cls, "django.db.models.fields.generated.GeneratedField")
    return is_foreign or is_wrapper or any(not each or each.name not in plain for each in holders)


def _after_field(
    model: Model, cls: Class, field: Field, parts: list[str], start: int
) -> Held | Unknown | Wrong:
    assert field.cls
    real = _lookups(model, field)
    if not real or (field.to is None and _takes_any_name(model, field.cls)):
        return HELD if real else UNSEEN_FIELD
    if parts[start] not in real:
        if additions.may_be_lookup(model, parts[start]):
            return CUSTOM_LOOKUP
        detail = f"the `{field.cls.name}` `{field.name}` has no look-up `{parts[start]}`"
        return Wrong(start, detail, cls, lambda: real)
    # What a transform gives is not followed, so any of Django's look-ups may come after it.
    every = additions.all_lookups(model)
    for number in range(start + 1, len(parts)):
        if parts[number] not in every:
            if additions.may_be_lookup(model, parts[number]):
                return CUSTOM_LOOKUP
            return Wrong(number, f"Django has no look-up `{parts[number]}`", cls, lambda: every)
    return HELD
