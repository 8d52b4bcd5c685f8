"""Test modules and their helpers, as syntax trees. The semantic model says what a name means."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from refute import semantic
from refute.libraries import _pytest_tests as pytest_tests
from refute.libraries._pytest_fixtures import providers_above
from refute.suite.layout import Reader, is_test_code
from refute.syntax.nodes import (
    Function,
    definitions,
    dotted_name,
    imported_names,
    last_name,
    statements,
)
from refute.syntax.scopes import Scopes
from refute.syntax.text import Source

RAISES = re.compile("raises|assertRaises")


class Module:
    def __init__(self, path: str, source: Source, meaning: semantic.Definition) -> None:
        self.path, self.source, self.meaning = path, source, meaning
        self.nodes = semantic.NodeMap(meaning, source.tree)
        self.statements = list(statements(source.tree.body))
        self.imports = imported_names(self.statements)
        self.definitions = definitions(self.statements)
        self.has_star = "*" in self.imports

    @cached_property
    def validators(self) -> set[str]:
        """The callees that it expects to raise somewhere, and whose result it never uses."""
        nodes = list(ast.walk(self.source.tree))
        dropped = {getattr(n.value, "value", n.value) for n in nodes if isinstance(n, ast.Expr)}
        used = {last_name(n) for n in nodes if isinstance(n, ast.Call) and n not in dropped}
        raising = set()
        for node in nodes:
            match node:
                case ast.With(items=[item], body=[*_, ast.Expr(value=call)]):
                    if RAISES.match(last_name(item.context_expr)):
                        raising.add(last_name(getattr(call, "value", call)))
                case ast.Call(args=[_, callee, *_]) if RAISES.match(last_name(node)):
                    raising.add(last_name(callee))
        return raising - used - {""}

    @cached_property
    def classes(self) -> list[ast.ClassDef]:
        return [node for node in self.statements if isinstance(node, ast.ClassDef)]

    @cached_property
    def base_names(self) -> set[str]:
        return {last_name(base) for node in self.classes for base in node.bases}


@dataclass(frozen=True)
class Definition:
    """A function, class or assignment in test code. `owner` is the class that `self` has there."""

    module: Module
    node: ast.stmt
    owner: "Definition | None" = None

    @cached_property
    def scopes(self) -> Scopes:
        """The scopes inside the definition."""
        return Scopes(ast.Module([self.node], []))

    @cached_property
    def function(self) -> semantic.FunctionDefinition | None:
        found = self.module.nodes.definition(self.node) if isinstance(self.node, Function) else None
        return found if isinstance(found, semantic.FunctionDefinition) else None

    @cached_property
    def fixture_names(self) -> list[str]:
        """The parameters that no decorator fills, and the names given to `usefixtures`."""
        if not (function := self.function):
            return []
        names = [parameter.name for parameter in pytest_tests.requests(function)]
        for mark, call in map(pytest_tests.applied, pytest_tests.marks(function, function.model)):
            if call and mark.endswith(".usefixtures"):
                names += filter(None, (each.text for each in call.positional))
            elif call and mark.endswith(".parametrize") and "indirect" not in call.keywords:
                filled = dict(pytest_tests.parametrized(call) or ())
                names = [name for name in names if name not in filled]
        return names


class Modules:
    """Asks the semantic model what a name means, and gives the test code that it leads to."""

    def __init__(self, read: Reader, paths: Iterable[str], also: str = "") -> None:
        """Only test code and the file `also` are read. The rest count as blank."""
        self._read_any, self._also = read, also
        self._parsed: Callable[[str], Source] = cache(Source)
        self._tree = semantic.model_of_tree(paths, self._read, parsed=self._parsed)
        self.load = cache(self._load)
        self.lineage, self.members = cache(self._lineage), cache(self._members)
        self.lookup = cache(self._lookup)

    def _read(self, path: str) -> str:
        is_wanted = path == self._also or is_test_code(path)
        return (self._read_any(path) or "") if is_wanted else ""

    def _load(self, path: str) -> Module:
        """Raises Unreadable."""
        return Module(path, self._parsed(self._read(path)), self._tree.module(path))

    def _of(
        self, meaning: semantic.Definition, owner: Definition | None = None
    ) -> Definition | None:
        if meaning.model.in_library or meaning.parent is None:
            return None
        module = self.load(self._tree.path(meaning))
        return Definition(module, module.nodes.node(meaning), owner)

    def is_own(self, module: Module, dotted: str) -> bool:
        """Whether an import of that name may mean one of the repository's modules."""
        found = semantic.Import(module.meaning.model, dotted, []).found
        return isinstance(found, list) and not all(each.is_live for each in found)

    def resolve(self, module: Module, node: ast.expr) -> Definition | None:
        """What a global, or an attribute of an imported module, is bound to in test code."""
        dotted = dotted_name(node, {})
        is_imported = dotted.partition(".")[0] in module.imports
        return self.lookup(module, dotted) if is_imported or "." not in dotted else None

    def _lookup(self, module: Module, dotted: str) -> Definition | None:
        model, (*steps, name) = module.meaning.model, dotted.split(".")
        owners: semantic.Type = (module.meaning.module_value,)
        for step in steps:
            values = (value for owner in owners for value in model.attribute(owner, step))
            owners = tuple(v for v in values if isinstance(v, semantic.Module) and v.file)
        holders = filter(None, map(model.definition, owners))
        return next(filter(None, (self._bound(holder, name) for holder in holders)), None)

    def _bound(self, holder: semantic.Definition, name: str) -> Definition | None:
        model, bound = holder.model, holder.final(name)
        if bound and (defined := model.defined_by(bound)):
            return self._of(defined)
        # A constant has no definition in the model, so it is sought where its value is written.
        for reference, value in pairwise(bound.chain()) if bound else ():
            if value.model.module != holder:
                holder, name = value.model.module, reference.name
        if bound and name not in (home := self.load(self._tree.path(holder))).imports:
            return Definition(home, home.definitions[name]) if name in home.definitions else None
        values = model.attribute(holder.module_value, name)
        made = (v for v in values if isinstance(v, semantic.Function | semantic.ClassObject))
        return next(filter(None, map(self._of, filter(None, map(model.definition, made)))), None)

    def _lineage(self, owner: Definition) -> tuple[list[Definition], list[str]]:
        """A class with its bases in test code, and the names of the bases that are elsewhere."""
        assert isinstance(owner.node, ast.ClassDef)
        meaning = owner.module.nodes.definition(owner.node)
        assert isinstance(meaning, semantic.ClassDefinition)
        classes = meaning.model.own_classes(meaning.cls)
        bases = [base for cls in classes for base in cls.bases]
        foreign = [
            base.dotted or base.name or "?"
            for base in bases
            if not any(base.model.definition(value) in classes for value in base.values)
        ]
        known = list(filter(None, map(self._of, classes)))
        return known, [name for name in foreign if name not in ("builtins.object", "abc.ABC")]

    def _members(self, owner: Definition) -> dict[str, Definition]:
        return {
            name: Definition(holder.module, node, owner)
            for holder in reversed(self.lineage(owner)[0])
            for name, node in definitions(statements(getattr(holder.node, "body", ()))).items()
        }

    def fixture(self, asker: Definition, name: str) -> Definition | None:
        """The fixture that pytest would hand to `asker`, if it is in the repository."""
        function = asker.function
        for provided in providers_above(function, function.model) if function else ():
            # A fixture that asks for its own name gets the one that it overrides.
            if provided.has(name) and (found := provided.fixtures[name]) != function:
                return self._of(found, asker.owner if found.is_method else None) if found else None
        return None
