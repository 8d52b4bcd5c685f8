"""An SQLModel is a pydantic model. On the class of a table, each field is a column."""

from __future__ import annotations

from refute.libraries._mappers import is_added_by_mapper
from refute.libraries.sqlalchemy import MAPPED_COLUMN
from refute.semantic import Class, ClassObject, Instance, Library, Model, Openness, Type


class Sqlmodel(Library):
    knows_reflection = True
    metaclasses = ("SQLModelMetaclass",)

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        if base.name != "SQLModel":
            return None
        is_reflected = any(each.final("__table__") for each in model.own_classes(cls))
        return Openness.OPEN if is_reflected else Openness.CLOSED

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        own = model.own_classes(value.cls) if type(value) is ClassObject and name[0] != "_" else []
        field = next((each.fields[name] for each in own if name in each.fields), None)
        if field and field.annotation.name != "ClassVar" and name != "model_config":
            return (Instance(model.library_class(*MAPPED_COLUMN)),)
        return None

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        return name.startswith("_sa_") or is_added_by_mapper(model, value.cls, name)


LIBRARY = Sqlmodel()
