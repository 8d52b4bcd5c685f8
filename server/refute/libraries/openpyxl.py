"""A workbook keeps its sheets in a list, which does not show their classes."""

from __future__ import annotations

from refute.semantic import (
    ClassObject,
    Instance,
    Library,
    Model,
    Type,
)

SHEETS = (
    ("openpyxl.worksheet.worksheet", "Worksheet"),
    ("openpyxl.worksheet._read_only", "ReadOnlyWorksheet"),
    ("openpyxl.worksheet._write_only", "WriteOnlyWorksheet"),
)


class Openpyxl(Library):
    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        if type(value) is not Instance or (value.cls.name, name) != ("Workbook", "active"):
            return None
        return tuple(Instance(model.library_class(*path), exact=False) for path in SHEETS)


LIBRARY = Openpyxl()
