"""Test modules and their helpers: what each name is bound to, across files."""

import ast
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from refute.suite.layout import Reader, is_test_code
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
from refute.syntax.text import Source, Unreadable

MAX_REEXPORTS = 8


class Module:
    def __init__(self, path: str, source: Source) -> None:
        self.path, self.source = path, source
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


class Modules:
    """Loads the test code that a test refers to. Production code is never opened for its logic."""

    def __init__(self, read: Reader) -> None:
        self.read = cache(read)
        self.load = cache(self._load)
        self.locate = cache(self._locate)
        self._home = cache(self._find_home)
        self.lineage = cache(self._lineage)
        self.members = cache(self._all_members)
        self._fixtures_of = cache(lambda holder: fixtures(_members(holder.node).values()))
        self.conftests = cache(self._conftests)

    def _load(self, path: str) -> Module | None:
        text = self.read(path)
        try:
            return None if text is None else Module(path, Source(text))
        except Unreadable:
            return None

    def _locate(self, folder: str, dotted: str) -> str | None:
        """The repository's file for a module that is imported from `folder`."""
        name = dotted.lstrip(".")
        if level := len(dotted) - len(name):
            bases = folders_up(folder)[level - 1 : level]
        else:
            bases = [*folders_up(folder), "src"]
        for base in bases:
            stem = posixpath.join(base, *filter(None, name.split(".")))
            for path in (posixpath.join(stem, "__init__.py"), f"{stem}.py"):
                if self.read(path) is not None:
                    return path
        return None

    def find(self, module: Module, dotted: str, depth: int = 0) -> Definition | None:
        """What an imported name, written out in full, is bound to in test code."""
        parent, _, name = dotted.rpartition(".")
        if not parent.strip("."):
            parent = dotted[: -len(name)]
        helpers = self._home(module.path, parent) if parent else None
        return self.lookup(helpers, name, depth + 1) if helpers and depth < MAX_REEXPORTS else None

    def _find_home(self, importer: str, dotted: str) -> Module | None:
        path = self.locate(posixpath.dirname(importer), dotted)
        return self.load(path) if path and is_test_code(path) else None

    def lookup(self, module: Module, name: str, depth: int = 0) -> Definition | None:
        """What a global of `module` is bound to in test code."""
        if name in module.imports:
            return self.find(module, module.imports[name], depth)
        if name in module.definitions:
            return Definition(module, module.definitions[name])
        found = (self.find(module, joined_name(star, name), depth) for star in module.starred)
        return next(filter(None, found), None)

    def resolve(self, module: Module, node: ast.expr) -> Definition | None:
        if isinstance(node, ast.Name):
            return self.lookup(module, node.id)
        dotted = dotted_name(node, module.imports)
        return self.find(module, dotted) if dotted else None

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
