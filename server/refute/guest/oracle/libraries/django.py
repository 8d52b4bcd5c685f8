"""Django's own models and look-ups."""

from __future__ import annotations

import importlib

from .. import django_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _class(module: str, name: str) -> Any:
    django_settings.configure()
    return getattr(importlib.import_module(module), name)


def _path(cls: object) -> list[str] | None:
    return [cls.__module__, cls.__name__] if isinstance(cls, type) else None


def table(module: str, name: str) -> dict[str, Any]:
    """The fields of a library's model, with the relations that lead to it."""
    meta = _class(module, name)._meta
    own = [*meta.local_fields, *meta.local_many_to_many, *meta.private_fields]
    fields = []
    for field in own if meta.abstract else meta.get_fields():
        is_reverse = hasattr(field, "get_accessor_name")
        remote = None if is_reverse else getattr(field, "remote_field", None)
        to = field.related_model if is_reverse else remote and remote.model
        fields.append(
            {
                "name": field.name,
                "cls": _path(type(field.field if is_reverse else field)),
                "to": to if isinstance(to, str) else _path(to),
                "is_many": bool(field.many_to_many or field.one_to_many),
                "is_reverse": is_reverse,
                "accessor": field.get_accessor_name() if is_reverse else field.name,
                "column": getattr(field, "attname", ""),
                "is_primary": getattr(field, "primary_key", False),
                "related_name": (remote and remote.related_name) or "",
                "query_name": (remote and remote.related_query_name) or "",
            }
        )
    managers = {each.name: _path(type(each)) for each in meta.managers}
    return {"fields": fields, "is_abstract": meta.abstract, "managers": managers}


def lookups(module: str, name: str) -> dict[str, Any]:
    """Those of a field's class, transforms included."""
    return {"names": sorted(_class(module, name).get_lookups())}


def all_lookups() -> dict[str, Any]:
    """The name of each look-up and transform that Django has, registered or not."""
    classes = [_class("django.db.models", name) for name in ("Lookup", "Transform")]
    for cls in classes:
        classes += cls.__subclasses__()
    return {"names": sorted({getattr(cls, "lookup_name", None) or "exact" for cls in classes})}
