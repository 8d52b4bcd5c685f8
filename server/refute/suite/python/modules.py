"""Test modules and their helpers: what each name is bound to, across files."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from refute.finding import Span
from refute.source.text import Source, Unreadable
from refute.suite.layout import Reader, is_test_code

Function = ast.FunctionDef | ast.AsyncFunctionDef
MAX_REEXPORTS = 8
BEFORE_NAME = re.compile(r"\b(def|class)\s+")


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
        found = (self.find(module, _joined(star, name), depth) for star in module.starred)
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


def statements(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope, those under `if`, `try` and the like included."""
    for node in body:
        yield node
        if not isinstance(node, Function | ast.ClassDef):
            for block in blocks(node):
                yield from statements(block)


def blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    own = [getattr(node, name) for name in ("body", "orelse", "finalbody") if hasattr(node, name)]
    return own + [clause.body for clause in clauses]


def imported_names(nodes: Iterable[ast.AST]) -> dict[str, str]:
    """Each name that these nodes import, with its full name; a relative one starts with dots."""
    names = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (node.module or "")
            names |= {a.asname or a.name: _joined(origin, a.name) for a in node.names}
    return names


def _joined(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


def definitions(nodes: Iterable[ast.stmt]) -> dict[str, ast.stmt]:
    names: dict[str, ast.stmt] = {}
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names[node.name] = node
            case ast.Assign(targets=targets):
                stored = (name for target in targets for name in ast.walk(target))
                names |= {
                    name.id: node
                    for name in stored
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
                }
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr()):
                names[name] = node
    return names


def dotted_name(node: ast.expr, imports: dict[str, str]) -> str:
    """`a.b.c` with its first name spelled out as imported; empty for other expressions."""
    if isinstance(node, ast.Name):
        return imports.get(node.id, node.id)
    if isinstance(node, ast.Attribute) and (owner := dotted_name(node.value, imports)):
        return f"{owner}.{node.attr}"
    return ""


def last_name(node: ast.AST) -> str:
    """The final name of a callee or decorator: `skip` for `pytest.mark.skip(reason=...)`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def keyword(node: ast.expr, name: str) -> ast.expr | None:
    keywords = node.keywords if isinstance(node, ast.Call) else []
    return next((given.value for given in keywords if given.arg == name), None)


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


def strings(node: ast.AST) -> list[str]:
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def name_span(node: Function | ast.ClassDef, source: Source) -> Span:
    before = BEFORE_NAME.search(source.lines[node.lineno - 1])
    start = before.end() + 1 if before else 1
    return Span(node.lineno, start, node.lineno, start + len(node.name))
