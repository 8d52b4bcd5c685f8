"""Test modules and their helpers: what each name is bound to, across files."""

import ast
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import PurePosixPath

from refute import semantic
from refute.suite.layout import Lister, Reader, is_test_code
from refute.syntax.nodes import (
    Function,
    definitions,
    dotted_name,
    imported_names,
    joined_name,
    keyword,
    last_name,
    statements,
    strings,
)
from refute.syntax.scopes import Scopes
from refute.syntax.text import Source, Unreadable

RAISES = re.compile("raises|assertRaises")


class Module:
    def __init__(self, path: str, source: Source) -> None:
        self.path, self.folder, self.source = path, posixpath.dirname(path), source
        self.statements = list(statements(source.tree.body))
        self.imports = imported_names(self.statements)
        self.definitions = definitions(self.statements)
        self.starred = [
            "." * node.level + (node.module or "")
            for node in self.statements
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        ]

    @cached_property
    def fixtures(self) -> dict[str, Function]:
        return fixtures(self.statements)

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
        """Those within it."""
        return Scopes(ast.Module([self.node], []))


class Modules:
    """Asks the semantic model what a name means, and gives the test code that it leads to."""

    def __init__(self, read: Reader, paths: Lister) -> None:
        self.read, self._paths = cache(read), paths
        self.load = cache(self._load)
        self.imported = cache(self._imported)
        self._global = cache(self._find_global)
        self.lineage = cache(self._lineage)
        self.members = cache(self._all_members)
        self._fixtures_of = cache(lambda holder: fixtures(_members(holder.node).values()))
        self.conftests = cache(self._conftests)

    def _load(self, path: str) -> Module | None:
        text = self.read(path) if is_test_code(path) else None
        try:
            return None if text is None else Module(path, Source(text))
        except Unreadable:
            return None

    @cached_property
    def _tree(self) -> semantic.Tree:
        """Production code is blank in it, since its logic is not needed."""
        paths = (path for path in self._paths() if path.endswith(".py"))
        return semantic.model_of_tree(paths, lambda p: self.read(p) if is_test_code(p) else "")

    def _imported(self, folder: str, dotted: str) -> list[semantic.Module]:
        """The repository's modules that an import in `folder` may mean."""
        # Any file of the folder would do, and one that does not exist need not be parsed.
        importer = self._tree.module(posixpath.join(folder, "_.py")).model
        found = semantic.Import(importer, dotted, []).found
        return [each for each in found if not each.is_live] if isinstance(found, list) else []

    def resolve(self, module: Module, node: ast.expr) -> Definition | None:
        """What a global, or an attribute of an imported module, is bound to in test code."""
        if isinstance(node, ast.Name):
            return self.lookup(module, node.id)
        return self._global(module.folder, dotted_name(node, module.imports))

    def lookup(self, module: Module, name: str) -> Definition | None:
        if name in module.definitions and name not in module.imports:
            return Definition(module, module.definitions[name])
        starred = [joined_name(star, name) for star in module.starred]
        origins = [module.imports[name]] if name in module.imports else starred
        return next(filter(None, (self._global(module.folder, each) for each in origins)), None)

    def _find_global(self, folder: str, dotted: str) -> Definition | None:
        name, model = dotted.rpartition(".")[2], self._tree.model
        parent = re.sub(r"(?<=\w)\.$", "", dotted.removesuffix(name))
        for owner in self.imported(folder, parent) if parent else ():
            # A constant or a decorated function is found where it is bound, and others by value.
            bound = (module := model.definition(owner)) and module.final(name)
            homes = [(bound.origin.model.module, name)] if bound else []
            made = filter(None, map(model.definition, model.attribute(owner, name)))
            for home, own_name in chain(homes, ((each, each.name) for each in made)):
                found = self.load(self._tree.path(home))
                if found and own_name in found.definitions:
                    return Definition(found, found.definitions[own_name])
        return None

    def _lineage(self, owner: Definition) -> tuple[list[Definition], list[str]]:
        """A class with its bases in test code, and the names of the bases that are elsewhere."""
        known, foreign = [owner], []
        for current in known:
            assert isinstance(current.node, ast.ClassDef)
            for base in current.node.bases:
                found = self.resolve(current.module, base)
                if not found or not isinstance(found.node, ast.ClassDef) or found == current:
                    foreign.append(dotted_name(base, current.module.imports) or "?")
                elif found not in known:
                    known.append(found)
        return known, [name for name in foreign if name not in ("object", "abc.ABC")]

    def _all_members(self, owner: Definition) -> dict[str, Definition]:
        return {
            name: Definition(holder.module, node, owner)
            for holder in reversed(self.lineage(owner)[0])
            for name, node in _members(holder.node).items()
        }

    def fixture(self, asker: Definition, name: str) -> Definition | None:
        """The fixture that pytest would hand to `asker`, if it is in the repository."""
        for holder in self.lineage(asker.owner)[0] if asker.owner else []:
            node = self._fixtures_of(holder).get(name)
            if node and node is not asker.node:
                return Definition(holder.module, node, asker.owner)
        for module in (asker.module, *self.conftests(asker.module.path)):
            if (node := module.fixtures.get(name)) and node is not asker.node:
                return Definition(module, node)
        return self.lookup(asker.module, name) if name in asker.module.imports else None

    def _conftests(self, path: str) -> list[Module]:
        paths = (posixpath.join(up, "conftest.py") for up in folders_up(posixpath.dirname(path)))
        return [module for module in map(self.load, paths) if module]


def _members(node: ast.stmt) -> dict[str, ast.stmt]:
    return definitions(statements(node.body)) if isinstance(node, ast.ClassDef) else {}


def folders_up(folder: str) -> list[str]:
    """`folder` and those above it, down to the root, which is the empty string."""
    path = PurePosixPath(folder)
    return ["/".join(place.parts) for place in (path, *path.parents)]


def fixture_mark(node: Function) -> ast.expr | None:
    return next((mark for mark in node.decorator_list if last_name(mark) == "fixture"), None)


def fixtures(nodes: Iterable[ast.stmt]) -> dict[str, Function]:
    found = {}
    for node in nodes:
        if isinstance(node, Function) and (mark := fixture_mark(node)):
            renamed = keyword(mark, "name")
            found[str(renamed.value) if isinstance(renamed, ast.Constant) else node.name] = node
    return found


def requested_fixtures(node: Function) -> list[str]:
    """The parameters that no decorator fills, and the names given to `usefixtures`."""
    positional = node.args.args[: len(node.args.args) - len(node.args.defaults)]
    names = [arg.arg for arg in (*positional, *node.args.kwonlyargs)]
    names = [name for name in names if name not in ("self", "cls")]
    for mark in node.decorator_list:
        match last_name(mark), mark:
            case "parametrize", ast.Call(args=[given, *_]) if not keyword(mark, "indirect"):
                filled = ",".join(strings(given)).replace(" ", "").split(",")
                names = [name for name in names if name not in filled]
            case "usefixtures", _:
                names += strings(mark)
            case "patch" | "object", ast.Call(args=args) if not keyword(mark, "new"):
                if len(args) == (1 if last_name(mark) == "patch" else 2):
                    names = names[1:]
    return names
