"""`db.Model` is a declarative base with a `query`."""

from __future__ import annotations

from refute.semantic import UNKNOWN, ClassObject, Instance, Library, Model, Type

BASE = """
from sqlalchemy.orm import DeclarativeBase
class Model(DeclarativeBase):
    query = query_class = unseen()
"""
# Its `Query` does not say what these give.
OR_404 = """
from typing import Generic, TypeVar
Row = TypeVar("Row")
class Query(Generic[Row]):
    def get_or_404(self, ident, description=None) -> Row: ...
    def first_or_404(self, description=None) -> Row: ...
    def one_or_404(self, description=None) -> Row: ...
"""


class FlaskSqlalchemy(Library):
    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        if name != "Model" or value.cls.name != "SQLAlchemy":
            return None
        is_custom = not value.cls.package or model.paths_with("model_class")
        return UNKNOWN if is_custom else (ClassObject(model.made_class(BASE)),)


LIBRARY = FlaskSqlalchemy()
