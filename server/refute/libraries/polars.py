"""polars has a `__getattr__` only to explain the names that it has removed."""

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

TABLES = ("DataFrame", "LazyFrame", "Series", "Expr")


class Polars(Library):
    knows_reflection = True

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        # A plug-in registers its namespace under a name that it spells out.
        is_closed = (
            cls.name in TABLES or base.name in TABLES or cls.name.endswith(("NameSpace", "GroupBy"))
        )
        return Openness.SPELLED if is_closed else None

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        cls = value.cls.live
        if type(cls) is not LiveClass or not any(
            "__getattr__" in c.table["members"] for c in cls.mro
        ):
            return False
        answer = model.ask("polars", "libraries.polars.serves", cls.path, name)
        return bool(answer.get("serves", True))


LIBRARY = Polars()
