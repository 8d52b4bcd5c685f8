"""The results of scipy's statistics are tuples made at run time, with a property for each field."""

from __future__ import annotations

from refute.semantic import (
    Class,
    ClassObject,
    Instance,
    Library,
    LiveClass,
    Model,
    Openness,
)


def _is_result(cls: Class | None) -> bool:
    return type(cls) is LiveClass and "_extra_fields" in cls.table["members"]


class Scipy(Library):
    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        return Openness.CLOSED if _is_result(base) else None

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        # Some functions add a field's older name to what they return.
        order = value.cls.live.mro if value.cls.live else []
        return any(map(_is_result, order)) and name in model.survey("scipy").outside_stores


LIBRARY = Scipy()
