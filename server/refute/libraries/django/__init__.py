"""A Django model has its fields, the relations that lead to it, and what queries annotate."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from refute.finding import Kind
from refute.libraries import _columns
from refute.libraries.django import additions, apps, queries, query_paths, settings, tables, views
from refute.semantic import (
    HELD,
    UNKNOWN,
    Answer,
    Arguments,
    Class,
    ClassDefinition,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
    Openness,
    Refusal,
    Type,
    Value,
    only,
)

OF_EVERY_MODEL = ("DoesNotExist", "MultipleObjectsReturned", "_meta", "_state")
GENERATED = re.compile(r"get_(next|previous)_in_order|[gs]et_\w+_order|NotUpdated|_\w+")
CLOSED = ("AltersData", "BaseManager", "BaseManagerFromQuerySet", "SimpleTestCase")
"""They assign computed names, but none that is new."""
DATE_FIELD = "django.db.models.fields.DateField"


class Django(Library):
    is_set_up_by_project = True  # a trial has none of its apps, commands, routes or templates
    knows_reflection = True
    metaclasses = ("ModelBase", "ChoicesType", "ChoicesMeta")

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        is_known = apps.is_model(model, base) or base.name in CLOSED
        is_known |= cls.qualified == settings.LAZY
        return Openness.CLOSED if is_known else None

    def given_names(self, model: Model, value: Instance | ClassObject) -> Iterator[str]:
        if value.cls.qualified == settings.LAZY:
            yield from settings.defined(model)
        if not apps.is_model(model, value.cls):
            return
        yield from OF_EVERY_MODEL
        if type(value) is ClassObject:
            yield from queries.managers(model, value.cls)
        for each in tables.fields(model, value.cls):
            yield from filter(str.isidentifier, (each.accessor, each.column))
            yield from [f"get_{each.name}_display"] * each.has_choices
            if each.cls is None or model.inherits(each.cls, DATE_FIELD):
                yield from (f"get_next_by_{each.name}", f"get_previous_by_{each.name}")

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        cls = value.cls
        if cls.qualified == settings.LAZY:
            return settings.may_be_set(model, name)
        if not apps.is_model(model, cls):
            is_rows = model.inherits(cls, tables.MANAGER, ".".join(queries.QUERY_SET))
            return is_rows and (name[0] == "_" or additions.is_method_of_app(model, name))
        if GENERATED.fullmatch(name) or additions.may_be_field(model, cls, name):
            return True
        if not value.exact and self._subclass_may_have(model, value, name):
            return True
        return type(value) is Instance and additions.is_annotated(model, name)

    def _subclass_may_have(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        if not tables.has_rows(model, value.cls):
            return True  # an abstract model counts on what its subclasses have
        below = [each.cls for each in apps.catalog(model) if value.cls in model.mro(each.cls)]
        return any(name in self.given_names(model, replace(value, cls=each)) for each in below)

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        if apps.is_model(model, value.cls):
            return _of_model(model, value, name) if name[:2] != "__" else None
        if value.cls.qualified == settings.LAZY:
            return None if model.holder(value.cls, name) else UNKNOWN
        if name == "queryset" and type(value) is Instance and model.inherits(value.cls, views.VIEW):
            return views.query_set(model, value)
        query = queries.query_of(model, value)
        if type(value) is not Instance or query is None:
            return None
        holder = model.holder(value.cls, name)
        if holder is None:
            return UNKNOWN
        if holder.package and name[0] != "_" and queries.is_manager(model, value):
            rows = queries.query_set(model, value, query)
            if model.holder(model.library_class(*queries.QUERY_SET), name):
                return model.plain_attribute(rows, name)
        return None

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction:
            return None
        if type(callee.receiver) is Instance:
            found = queries.result(model, callee.receiver, callee.name, arguments)
            return found or views.result(model, callee, arguments)
        if callee.name == "get_user_model":
            user = apps.user_model(model)
            return (ClassObject(user),) if user else UNKNOWN
        if callee.name == "get_object_or_404":
            query = queried(model, only(arguments.get(0, "klass") or UNKNOWN), callee.name)
            return query.rows if query else UNKNOWN
        return None

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is ClassObject and apps.is_model(model, callee.cls):
            return _construction(model, callee, arguments)
        if type(callee) is not LiveFunction:
            return None
        query = queries.query_of(model, callee.receiver)
        if query and callee.name in ("create", "acreate"):
            keywords = {n: v for n, v in arguments.keywords.items() if n != query_paths.OF_LINK}
            table = ClassObject(query.table.cls, query.table.exact)
            return _construction(model, table, Arguments([], keywords))
        return HELD if query and callee.name in query_paths.METHODS else None  # see LOOKUP


def queried(model: Model, value: Value | None, method: str) -> queries.Query | None:
    """What one of Django's methods or shortcuts queries, given a model, a row or a query set."""
    if not isinstance(value, Instance | ClassObject) or value.cls.package == "builtins":
        return None
    is_shortcut = method in query_paths.SHORTCUTS
    holder = model.holder(value.cls, method)
    if not is_shortcut and (
        type(value) is not Instance or not holder or holder.package != "django"
    ):
        return None
    if type(value) is Instance and apps.is_model(model, value.cls):
        return queries.whole(value.cls, value.exact)
    if type(value) is ClassObject and apps.is_model(model, value.cls):
        value = only(queries.manager(model, value) or UNKNOWN)
    query = queries.query_of(model, value)
    if query is None or type(value) is not Instance:
        return None
    return queries.query_of(model, queries.query_set(model, value, query))


def _of_model(model: Model, value: Instance | ClassObject, name: str) -> Type | None:
    cls = value.cls
    holder = model.holder(cls, name)
    own = model.own_classes(holder)[0] if holder and not holder.package else None
    inner = own.child(name) if own and name != "Meta" else None
    if isinstance(inner, ClassDefinition) and tables.has_rows(model, cls):
        return UNKNOWN if inner.decorators else (ClassObject(inner.cls),)
    if type(value) is ClassObject:
        return queries.manager(model, value, "" if name == "_default_manager" else name)
    field = tables.table(model, cls).fields.get(name)
    if field is None or field.accessor != name:
        if holder or name[0] == "_":
            return model.plain_attribute(value, name) or UNKNOWN
        field = tables.on_row(model, cls, name)
    if field is None:
        return model.plain_attribute(value, name) or UNKNOWN
    if field.cls and field.to is None and not inner:
        # A choice that was just given is still a member of its enumeration.
        kind = field.cls.name if field.cls.package == "django" and not field.has_choices else ""
        return _columns.held_by(model, kind.removesuffix("Field"))
    other = tables.target(model, field) if field.cls and not inner else None
    if other is None:
        return UNKNOWN
    return queries.related_manager(model, other) if field.is_many else (Instance(other, False),)


def _construction(model: Model, callee: ClassObject, arguments: Arguments) -> Answer | None:
    cls = callee.cls
    maker = model.holder(cls, "__init__")
    if not callee.exact or maker is None or maker.qualified != apps.MODEL:
        return None
    for name in arguments.keywords:
        if tables.in_query(model, cls, name) or model.holder(cls, name):
            continue
        if additions.may_be_field(model, cls, name, is_column=True) or model.is_assigned(
            callee, name
        ):
            return None
        problem = f"has no field `{name}` to take as a keyword"
        real = [each.name for each in tables.table(model, cls).fields.values() if each.cls]
        return Refusal(Kind.KWARG, problem, name, accepted=real, callee=cls.name)
    return HELD


LIBRARY = Django()
