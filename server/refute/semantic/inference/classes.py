"""Classes, known from their source, from the interpreter, or from both."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

from refute.environment.tables import ClassTable, ObjectPath
from refute.semantic.inference import library_definitions
from refute.syntax.terms import ClassDef

if TYPE_CHECKING:
    from refute.semantic.inference.environment import Environment
    from refute.semantic.inference.files import File, Scope


class Class(ABC):
    name: str
    qualified: str
    package: str
    """Its top-level package; empty if the source is the authority, as for the project's."""

    @property
    @abstractmethod
    def live(self) -> LiveClass | None:
        """What the interpreter holds, if it has this class."""

    @property
    @abstractmethod
    def static(self) -> SourceClass | None:
        """Where its members' types are stated: a stub if there is one, else its source."""


class SourceClass(Class):
    def __init__(self, scope: Scope) -> None:
        assert type(scope.definition) is ClassDef
        self.scope = scope
        self.definition = scope.definition
        self.name = self.definition.name
        self.qualified = scope.qualified
        is_own = not scope.file.is_library or scope.file.is_made
        self.package = "" if is_own else self.qualified.partition(".")[0]

    @staticmethod
    def of(scope: Scope) -> SourceClass:
        if scope.cls is None:
            scope.cls = SourceClass(scope)
        return scope.cls

    @property
    def static(self) -> SourceClass:
        return self

    @cached_property
    def live(self) -> LiveClass | None:
        file = self.scope.file
        if not self.package or self.package == "_typeshed":
            return None
        steps = self.qualified[len(file.module) + 1 :].split(".")
        return file.world.env.live_class(file.module, *steps).live


class LiveClass(Class):
    def __init__(self, env: Environment, path: ObjectPath, table: ClassTable | None) -> None:
        self.env = env
        self.path = path
        self.package = str(path[0]).partition(".")[0]
        self._table = table
        is_address = all(
            isinstance(step, str) and step[:1] != "<" and step[:2] != "__" for step in path[1:]
        )
        self.name = str(path[-1])
        self.qualified = ".".join(map(str, path))
        if not is_address and (live := self.live):
            self.name = live.table["name"].rpartition(".")[2]
            self.qualified = f"{live.table['module']}.{live.table['name']}"

    @cached_property
    def live(self) -> LiveClass | None:
        if self._table is not None:
            return self
        tables = self.env.oracle.classes(self.path)
        found = [self._holder(table) for table in tables]
        return found[0] if found else None

    def _holder(self, table: ClassTable) -> LiveClass:
        path = tuple(table["path"])
        holder = self if path == self.path else self.env.live_class(*path, table=table)
        holder._table = holder._table or table
        return holder

    @property
    def table(self) -> ClassTable:
        """Only for a class that `live` gave."""
        assert self._table is not None
        return self._table

    @cached_property
    def mro(self) -> list[LiveClass]:
        bases = (self.env.live_class(*path).live for path in self.table["mro"][1:])
        return [self, *filter(None, bases)]

    @cached_property
    def metaclass(self) -> LiveClass:
        return self.env.live_class(*self.table["metaclass"])

    @cached_property
    def static(self) -> SourceClass | None:
        live = self.live
        if live is None or live is not self:
            return live.static if live else None
        if self.path[0] == "types" and len(self.path) == 2:
            return _class_in(self.env.stub("types"), [self.name], stubs=True)
        return self._find(stubs=True)

    @cached_property
    def source(self) -> SourceClass | None:
        """The class statement that made it, which shows what its methods assign."""
        return None if self.table["is_compiled"] else self._find(stubs=False)

    def _find(self, stubs: bool) -> SourceClass | None:
        table = self.table
        name = table["name"]
        # A library may name a public module as a class's home; its methods tell the real one.
        homes = [
            entry["code"][0]
            for entry in table["members"].values()
            if "code" in entry and entry["name"].startswith(f"{name}.")
        ]
        opened = self.env.declarations if stubs else self.env.source
        is_stubbed = stubs and self.env.stub(table["module"]) is not None
        for module in dict.fromkeys([table["module"]] * is_stubbed + homes[:1] + [table["module"]]):
            if found := _class_in(opened(module or ""), name.split("."), stubs):
                return found
        if stubs and all(isinstance(step, str) for step in self.path):
            return _class_in(opened(str(self.path[0])), list(map(str, self.path[1:])), stubs)
        return None


def _class_in(file: File | None, steps: list[str], stubs: bool) -> SourceClass | None:
    for scope, ref in library_definitions.nested(file, steps, stubs):
        if type(term := scope.unit.terms[ref]) is ClassDef:
            return SourceClass.of(scope.child(term.body))
    return None
