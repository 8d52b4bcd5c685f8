"""polars has a `__getattr__` only to explain the names that it has removed."""

from __future__ import annotations

from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.classes import Class, LiveClass
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import ClassObject, Instance, LiveFunction, Value
from refute.names.libraries.library import Library
from refute.names.verdicts import indirect

TABLES = ("DataFrame", "LazyFrame", "Series", "Expr")


class Polars(Library):
    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        # A plug-in registers its namespace under a name that it spells out.
        is_closed = (
            cls.name in TABLES or base.name in TABLES or cls.name.endswith(("NameSpace", "GroupBy"))
        )
        return Openness.SPELLED if is_closed else None

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        cls = value.cls.live
        if type(cls) is not LiveClass or not any(
            "__getattr__" in c.table["members"] for c in cls.mro
        ):
            return False
        answer = at.env.oracle.ask("polars", "libraries.polars.serves", cls.path, name)
        return bool(answer.get("serves", True))

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        # This decorator knows the removed parameters only in order to refuse them.
        if type(callee) is not LiveFunction or "wrapped" not in callee.entry:
            return None
        inside = [cell for cell in callee.entry.get("closure", {}).values() if "code" in cell]
        is_only = len(inside) == 1 and "wrapped" not in inside[0]
        if not is_only or not callee.entry["code"][0].endswith("_utils.expired"):
            return None
        unknown = indirect.unknown_to_wrapped(callee, list(arguments.keywords))
        return indirect.refused_by_wrapped(at, callee, unknown[0]) if unknown else None


LIBRARY = Polars()
