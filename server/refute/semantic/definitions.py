"""A module, class or function as its source defines it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from refute.semantic import sites
from refute.semantic.answers import Where
from refute.semantic.expressions import WHOLE, Call, Expression, expression
from refute.semantic.inference import namespaces
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.values import Module, Type
from refute.syntax import terms as t
from refute.syntax.summary import Deferred

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope
    from refute.semantic.model import Model

Wanted = TypeVar("Wanted", bound=sites.Site)


class Parameter(NamedTuple):
    name: str
    kind: int
    """Numbered as `inspect` does."""
    annotation: Expression | None
    default: Expression | None
    where: Where


class Field(NamedTuple):
    """A name that a class's body annotates."""

    annotation: Expression
    value: Expression | None


class Definition:
    where = WHOLE
    """Its name."""

    def __init__(self, asker: Model, scope: Scope) -> None:
        self.scope = scope
        self.model = asker.inside(scope)
        """That of its body."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and other.scope is self.scope

    def __hash__(self) -> int:
        return hash(self.scope)

    @property
    def name(self) -> str:
        return self.scope.definition.name if self.scope.definition else self.scope.file.module

    @property
    def qualified(self) -> str:
        return self.scope.qualified

    @property
    def path(self) -> str:
        return self.scope.file.path

    @property
    def module_value(self) -> Module:
        """The module that it is in."""
        file = self.scope.file
        return Module(file.module, file, (os.path.dirname(file.path),) * file.is_package)

    @property
    def imports(self) -> set[str]:
        """The top-level packages that its file imports."""
        return self.model.frame.notes(self.scope.file).imports

    @property
    def parent(self) -> Definition | None:
        return definition(self.model, self.scope.parent) if self.scope.parent else None

    @property
    def children(self) -> list[Definition]:
        count = len(self._listed().unit.bodies)
        return [definition(self.model, self.scope.child(number)) for number in range(count)]

    def child(self, name: str) -> Definition | None:
        """The last class or function of this name that its body defines."""
        self.model.frame.read_uses(self.scope.file, name)
        scopes = map(self.scope.child, reversed(range(len(self.scope.unit.bodies))))
        found = (each for each in scopes if each.definition and each.definition.name == name)
        return next((definition(self.model, each) for each in found), None)

    def walk(self) -> Iterator[Definition]:
        return (definition(self.model, scope) for scope in self._listed().walk())

    def _listed(self) -> Scope:
        """Who lists what a module defines must hear of each function that is added to it."""
        if self.scope.parent is None:
            self.model.frame.read_whole(self.scope.file)
        return self.scope

    @property
    def bindings(self) -> dict[str, list[Expression]]:
        """Every value that each of its names ever gets."""
        bound = self._listed().unit.bound
        return {name: [expression(self.model, ref) for ref in bound[name]] for name in bound}

    def final(self, name: str) -> Expression | None:
        """What a name of a module or class is once its body has run."""
        self.model.frame.read_uses(self.scope.file, name)
        ref = self.scope.unit.final.get(name)
        return None if ref is None else expression(self.model, ref)

    @property
    def expressions(self) -> list[Expression]:
        """All in its own body, without the definitions in that."""
        return [expression(self.model, ref) for ref in range(1, len(self._listed().unit.terms))]

    @property
    def constants(self) -> set[object]:
        return {term.value for term in self._listed().unit.terms if type(term) is t.Constant}

    @property
    def calls(self) -> list[Call]:
        terms = enumerate(self.scope.unit.terms)
        return [Call(self.model, ref) for ref, term in terms if type(term) is t.Call]

    def sites(self, kind: type[Wanted]) -> list[Wanted]:
        """Those of its own body; only the project's code has them."""
        raws = [raw for raw in self.scope.unit.sites if sites.kind_of(raw) is kind]
        return [site for raw in raws if isinstance(site := sites.site_of(self.model, raw), kind)]

    @property
    def decorators(self) -> list[Expression]:
        refs = self.scope.definition.decorators if self.scope.definition else ()
        return [self._header(ref, "decorator_list", n) for n, ref in enumerate(refs)]

    @cached_property
    def _outer(self) -> Model:
        return self.model.inside(self.scope.parent or self.scope)

    def _header(self, ref: t.Ref, *steps: str | int) -> Expression:
        return expression(self._outer, ref, Where(steps))

    def _optional(self, ref: t.Ref, *steps: str | int) -> Expression | None:
        return None if ref == t.NOTHING else self._header(ref, *steps)


class FunctionDefinition(Definition):
    @property
    def parameters(self) -> list[Parameter]:
        return [
            Parameter(
                each.name,
                each.kind,
                self._optional(each.annotation, "parameters", number, "annotation"),
                self._optional(each.default, "parameters", number),
                Where(("parameters", number)),
            )
            for number, each in enumerate(self.scope.function.parameters)
        ]

    @property
    def returns(self) -> Expression | None:
        """Its annotation."""
        return self._optional(self.scope.function.returns, "returns")

    @property
    def results(self) -> list[Expression]:
        """What its `return` statements give, and None if it can run to its end."""
        return [expression(self.model, ref) for ref in self.scope.unit.returns]

    @property
    def yields(self) -> list[Expression]:
        return [expression(self.model, ref) for ref in self.scope.unit.yields]

    @property
    def is_async(self) -> bool:
        return self.scope.function.is_async

    @property
    def is_overloaded(self) -> bool:
        return bool(self.scope.function.overloads)

    @property
    def is_method(self) -> bool:
        """Whether its first parameter gets an instance or a class."""
        return bool(namespaces.method_kind(self.scope))

    @property
    def undecorated(self) -> Type:
        return self._header(self.scope.body.definition).values


class ClassDefinition(Definition):
    @property
    def cls(self) -> SourceClass:
        return SourceClass.of(self.scope)

    @property
    def bases(self) -> list[Expression]:
        return [self._header(ref, "bases", n) for n, ref in enumerate(self.cls.definition.bases)]

    @property
    def keywords(self) -> dict[str, Expression]:
        """A `**mapping` has the empty name."""
        given = enumerate(self.cls.definition.keywords)
        return {name: self._header(ref, "keywords", n, "value") for n, (name, ref) in given}

    @property
    def fields(self) -> dict[str, Field]:
        found, unit = {}, self.scope.unit
        for name, ref in unit.fields.items():
            term = unit.terms[ref]
            assert type(term) is t.Declared
            value = None if term.value == t.NOTHING else expression(self.model, term.value)
            found[name] = Field(expression(self.model, term.annotation), value)
        return found

    def declared(self, name: str) -> Type:
        """What the annotation of one of its fields says; nothing if there is none."""
        ref = self.scope.unit.fields.get(name)
        return () if ref is None else expression(self.model, ref).receivers

    def calls_named(self, name: str) -> list[Call]:
        """Those in its methods. A library's method that lacks the word is not even parsed."""
        contents = enumerate(body.content for body in self.scope.unit.bodies)
        numbers = [n for n, x in contents if type(x) is not Deferred or f".{name}(" in x.text]
        methods = [definition(self.model, self.scope.child(number)) for number in numbers]
        return [call for each in methods for call in each.calls if call.name == name]

    @property
    def names(self) -> list[str]:
        """Those that its body annotates or binds."""
        return list({**self.scope.unit.fields, **self.scope.unit.final})


def definition(asker: Model, scope: Scope) -> Definition:
    if scope.is_function:
        return FunctionDefinition(asker, scope)
    return (ClassDefinition if scope.is_class else Definition)(asker, scope)
