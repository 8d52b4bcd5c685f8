"""Which of a project's names depend on a step of the import that went differently in the sandbox.

It goes by names across all the modules that were loaded, so it errs towards finding too many.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from refute.syntax.nodes import Function, first_line

# A step that reads a hidden file, as `load_dotenv()` does, may fill the environment from it.
ENVIRONMENT = ("environ", "getenv")


@dataclass(frozen=True)
class Step:
    """A line of the project's that ran, at the top level, while something was withheld."""

    path: str
    line: int
    reason: str
    fills_environment: bool = False


@dataclass(frozen=True, eq=False)
class _Statement:
    path: str
    lines: range
    reads: frozenset[str]
    changes: frozenset[str]
    calls: frozenset[str]
    """What it calls when it runs."""


class Dependence:
    def __init__(self, modules: Mapping[str, ast.Module], steps: Iterable[Step]) -> None:
        self._statements: list[_Statement] = []
        self._calling: dict[str, list[_Statement]] = {}
        """What a call of each top-level function or class may change, and call."""
        self._readers: dict[str, list[_Statement]] = {}
        self._names: dict[str, str] = {}
        self._affected: dict[_Statement, str] = {}
        self._unplaced = ""
        for path, tree in modules.items():
            self._index(path, tree)
        for step in steps:
            found = self._at(step.path, step.line)
            self._unplaced = self._unplaced or step.reason * (not found)
            if step.fills_environment:
                found += [each for name in ENVIRONMENT for each in self._readers.get(name, ())]
            self._spread(found, step.reason)

    def of_words(self, words: Iterable[str]) -> str:
        """Why code that holds these words may go differently; empty if it cannot."""
        return next((self._names[word] for word in words if word in self._names), self._unplaced)

    def of_line(self, path: str, line: int) -> str:
        found = (self._affected[each] for each in self._at(path, line) if each in self._affected)
        return next(found, self._unplaced)

    def _at(self, path: str, line: int) -> list[_Statement]:
        return [each for each in self._statements if each.path == path and line in each.lines]

    def _index(self, path: str, tree: ast.Module) -> None:
        own = {name for node in tree.body for name in _bound(_running(node))}
        for node in _one_name_at_a_time(tree.body):
            first = first_line(node)
            lines, reads = range(first, (node.end_lineno or first) + 1), frozenset(_read(node))
            running = list(_running(node))
            changes = frozenset([*_bound(running), *own.intersection(_mutated(running))])
            statement = _Statement(path, lines, reads, changes, _called(running))
            self._statements.append(statement)
            for name in reads:
                self._readers.setdefault(name, []).append(statement)
            if isinstance(node, Function | ast.ClassDef):
                inside = list(ast.walk(node))
                changes = frozenset(own.intersection(_mutated(inside)))
                call = _Statement(path, lines, reads, changes, _called(inside))
                self._calling.setdefault(node.name, []).append(call)

    def _spread(self, pending: list[_Statement], reason: str) -> None:
        for statement in pending:
            if statement in self._affected:
                continue
            self._affected[statement] = reason
            for name in (*statement.changes, _whole(Path(statement.path).stem)):
                if name not in self._names:
                    self._names[name] = reason
                    pending += self._readers.get(name, ())
            pending += [call for name in statement.calls for call in self._calling.get(name, ())]


def _one_name_at_a_time(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.ImportFrom):
            yield from (
                ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
                for alias in node.names
            )
        else:
            yield node


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run with a top-level statement: all but the bodies of its functions."""
    pending = [node]
    for each in pending:
        yield each
        deferred = each.body if isinstance(each, Function) else []
        pending += [child for child in ast.iter_child_nodes(each) if child not in deferred]


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                yield name
            case ast.ClassDef(name=name):
                yield name
            case ast.alias(name=name, asname=other):
                yield other or name.partition(".")[0]


def _mutated(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names of what is assigned into, or is part of a call that is made for its effect."""
    for node in nodes:
        match node:
            case ast.Global(names=names):
                yield from names
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                yield _root(node)
            case ast.Expr(ast.Call(func=callee, args=arguments)):
                yield _root(callee)
                yield from (each.id for each in arguments if isinstance(each, ast.Name))


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "")


def _called(nodes: list[ast.AST]) -> frozenset[str]:
    callees = [node.func for node in nodes if isinstance(node, ast.Call)]
    callees += [mark for node in nodes for mark in getattr(node, "decorator_list", ())]
    return frozenset(getattr(callee, "attr", "") or _root(callee) for callee in callees)


def _read(statement: ast.stmt) -> Iterator[str]:
    nodes = list(ast.walk(statement))
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                yield from (name,) if node in owners else (name, _whole(name))
            case ast.Attribute(attr=name) | ast.alias(name=name):
                yield name


def _whole(module: str) -> str:
    """Stands for a module that is used as a value, as in `getattr(config, key)`."""
    return f"all of {module}"
