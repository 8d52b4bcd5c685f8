"""The results of scipy's statistics are tuples made at run time, with a property for each field."""

from __future__ import annotations

from refute.names.inference.classes import Class, LiveClass
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import ClassObject, Instance
from refute.names.libraries.library import Library


def _is_result(cls: Class | None) -> bool:
    return type(cls) is LiveClass and "_extra_fields" in cls.table["members"]


class Scipy(Library):
    knows_reflection = False

    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        return Openness.CLOSED if _is_result(base) else None

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        # Some functions add a field's older name to what they return.
        order = value.cls.live.mro if value.cls.live else []
        return any(map(_is_result, order)) and name in at.env.survey("scipy").outside_stores


LIBRARY = Scipy()
