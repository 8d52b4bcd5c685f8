"""A Django model gains attributes from other models and from queries, but few methods."""

from __future__ import annotations

import re
from dataclasses import replace

from refute.libraries._mappers import constructor_refusal
from refute.semantic import (
    UNKNOWN,
    Answer,
    Arguments,
    Class,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
    Openness,
    Type,
    Value,
)

MODEL = "django.db.models.base.Model"
MANAGER = ("django.db.models.manager", "Manager")
QUERY_SET = ("django.db.models.query", "QuerySet")
GENERATED = re.compile(
    r"get_\w+_display|get_(next|previous)_\w+|[gs]et_\w+_order|\w+_set|\w*(DoesNotExist|Returned)"
    r"|NotUpdated|objects|_\w+"
)
ONE_ROW = ("get", "create", "first", "last", "latest", "earliest")
OTHER_ROWS = ("values", "values_list", "dates", "datetimes")


class Django(Library):
    knows_reflection = True
    metaclasses = ("ModelBase",)

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        if base.qualified == MODEL:
            return Openness.DATA
        return Openness.CLOSED if base.name in ("AltersData", "BaseManager") else None

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        return model.inherits(value.cls, MODEL) and bool(GENERATED.fullmatch(name))

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        if (
            type(value) is ClassObject
            and name == "objects"
            and self._has_plain_manager(model, value)
        ):
            return (
                Instance(
                    model.library_class(*MANAGER), True, ((Instance(value.cls, value.exact),),)
                ),
            )
        if type(value) is Instance and value.exact and value.cls.qualified == ".".join(MANAGER):
            rows = Instance(model.library_class(*QUERY_SET), True, value.args)
            is_delegated = model.holder(rows.cls, name)
            return model.plain_attribute(rows, name) if is_delegated and name[0] != "_" else None
        return None

    def _has_plain_manager(self, model: Model, table: ClassObject) -> bool:
        order = model.mro(table.cls)
        is_known = model.knows_bases(table.cls) and model.inherits(table.cls, MODEL)
        is_plain = is_known and table.exact and not model.holder(table.cls, "objects")
        return is_plain and all(each.package in ("", "django", "builtins") for each in order)

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        rows = callee.receiver if type(callee) is LiveFunction else None
        if type(callee) is not LiveFunction or type(rows) is not Instance or not rows.args:
            return None
        if rows.cls.qualified != ".".join(QUERY_SET):
            return None
        if callee.name in ONE_ROW:
            return rows.args[0]
        found = model.plain_result(callee, arguments)
        if all(type(each) is Instance and each.cls.live is rows.cls.live for each in found):
            return (replace(rows, args=()) if callee.name in OTHER_ROWS else rows,)
        return UNKNOWN if callee.name.startswith("_") else found

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not ClassObject or not model.inherits(callee.cls, MODEL):
            return None
        return constructor_refusal(model, callee, arguments, _is_implied)


def _is_implied(name: str) -> bool:
    return name in ("id", "pk") or name.endswith(("_id", "_ptr"))


LIBRARY = Django()
