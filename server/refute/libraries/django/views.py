"""What a generic view, of Django or of its REST framework, queries."""

from __future__ import annotations

from dataclasses import replace

from refute.libraries.django import apps, queries
from refute.semantic import (
    UNKNOWN,
    Arguments,
    AttributeStore,
    ClassObject,
    Instance,
    LiveFunction,
    Model,
    SourceClass,
    Type,
    only,
)

VIEW = "django.views.generic.base.View"
SOURCES = ("queryset", "model")
CHOOSERS = (*SOURCES, "get_queryset", "filter_queryset")


def result(model: Model, method: LiveFunction, arguments: Arguments) -> Type | None:
    view = method.receiver
    if method.name not in ("get_queryset", "get_object") or type(view) is not Instance:
        return None
    if not model.inherits(view.cls, VIEW) or arguments.positional or arguments.keywords:
        return None
    if method.name == "get_queryset" or not _is_settled(model, view):
        return query_set(model, view)
    getter = only(model.plain_attribute(view, "get_queryset"))
    query = queries.query_of(model, getter and only(model.result(getter, Arguments())))
    return query.rows if query else UNKNOWN


def query_set(model: Model, view: Instance) -> Type:
    """By the `queryset` or the `model` that its class states."""
    own = model.own_classes(view.cls) if _is_settled(model, view) else []
    stated = next((found for name in SOURCES for cls in own if (found := cls.final(name))), None)
    value = only(stated.values) if stated else None
    if type(value) is ClassObject and apps.is_model(model, value.cls):
        value = only(queries.manager(model, value) or UNKNOWN)
    query = queries.query_of(model, value)
    if query is None or type(value) is not Instance:
        return UNKNOWN
    return (replace(queries.query_set(model, value, query), exact=False),)


def _is_settled(model: Model, view: Instance) -> bool:
    """Whether no method and no subclass chooses other rows."""
    cls = view.cls
    if type(cls) is not SourceClass or cls.package or not model.knows_bases(cls):
        return False
    own = model.own_classes(cls)
    methods = [method for each in own for method in each.children]
    if any(store.name in SOURCES for each in methods for store in each.sites(AttributeStore)):
        return False
    below = [] if view.exact else model.subclasses(cls)
    others = {each for sub in below for each in model.own_classes(sub)}.difference(own)
    return not any(each.final(name) for each in others for name in CHOOSERS)
