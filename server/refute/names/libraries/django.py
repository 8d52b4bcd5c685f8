"""A Django model gains attributes from other models and from queries, but few methods."""

from __future__ import annotations

import re
from dataclasses import replace

from refute.names.inference import calls, hierarchy, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.classes import Class
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import (
    UNKNOWN,
    ClassObject,
    Instance,
    LiveFunction,
    Type,
    Value,
)
from refute.names.libraries.library import Library
from refute.names.libraries.models import constructor_refusal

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
    metaclasses = ("ModelBase",)

    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        if base.qualified == MODEL:
            return Openness.DATA
        return Openness.CLOSED if base.name in ("AltersData", "BaseManager") else None

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        return hierarchy.inherits(at, value.cls, MODEL) and bool(GENERATED.fullmatch(name))

    def member(self, at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
        if type(value) is ClassObject and name == "objects" and self._has_plain_manager(at, value):
            return (
                Instance(at.env.live_class(*MANAGER), True, ((Instance(value.cls, value.exact),),)),
            )
        if type(value) is Instance and value.exact and value.cls.qualified == ".".join(MANAGER):
            rows = Instance(at.env.live_class(*QUERY_SET), True, value.args)
            is_delegated = members.holder_of(at, hierarchy.mro(at, rows.cls), name)
            return members.lookup(at, rows, name) if is_delegated and name[0] != "_" else None
        return None

    def _has_plain_manager(self, at: Frame, model: ClassObject) -> bool:
        order = hierarchy.mro(at, model.cls)
        is_known = hierarchy.is_complete(order) and hierarchy.inherits(at, model.cls, MODEL)
        is_plain = is_known and model.exact and not members.holder_of(at, order, "objects")
        return is_plain and all(each.package in ("", "django", "builtins") for each in order)

    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        rows = callee.receiver if type(callee) is LiveFunction else None
        if type(callee) is not LiveFunction or type(rows) is not Instance or not rows.args:
            return None
        if rows.cls.qualified != ".".join(QUERY_SET):
            return None
        if callee.name in ONE_ROW:
            return rows.args[0]
        found = calls.plain_result(at, callee, arguments)
        if all(type(each) is Instance and each.cls.live is rows.cls.live for each in found):
            return (replace(rows, args=()) if callee.name in OTHER_ROWS else rows,)
        return UNKNOWN if callee.name.startswith("_") else found

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not ClassObject or not hierarchy.inherits(at, callee.cls, MODEL):
            return None
        return constructor_refusal(at, callee, arguments, _is_implied)


def _is_implied(name: str) -> bool:
    return name in ("id", "pk") or name.endswith(("_id", "_ptr"))


LIBRARY = Django()
