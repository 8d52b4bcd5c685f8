"""A workbook keeps its sheets in a list, which does not show their classes."""

from __future__ import annotations

from refute.names.inference.frames import Frame
from refute.names.inference.values import ClassObject, Instance, Type
from refute.names.libraries.library import Library

SHEETS = (
    ("openpyxl.worksheet.worksheet", "Worksheet"),
    ("openpyxl.worksheet._read_only", "ReadOnlyWorksheet"),
    ("openpyxl.worksheet._write_only", "WriteOnlyWorksheet"),
)


class Openpyxl(Library):
    knows_reflection = False

    def member(self, at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
        if type(value) is not Instance or (value.cls.name, name) != ("Workbook", "active"):
            return None
        return tuple(Instance(at.env.live_class(*path), exact=False) for path in SHEETS)


LIBRARY = Openpyxl()
