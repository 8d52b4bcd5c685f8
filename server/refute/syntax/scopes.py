"""Which scope each name of a syntax tree belongs to, and what binds it there."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Binding(NamedTuple):
    node: ast.AST
    """The definition, `alias`, `arg`, stored `Name`, handler or pattern."""
    target: str = ""
    """For an import, what the name stands for: `os.path`, or `..util.slug` if relative."""


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: "Scope | None" = None
    qualname: str = ""
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    """The modules of `from … import *`."""
    outer: dict[str, "Scope"] = field(default_factory=dict)
    """Names declared `global` or `nonlocal`, with the scope where their search starts."""

    def resolve(self, name: str) -> "Scope | None":
        """The scope that binds `name` as it is read here; None for builtins and unbound names."""
        scope: Scope | None = self
        while scope is not None:
            visible = scope is self or not isinstance(scope.node, ast.ClassDef)
            if visible and name in scope.outer:
                return scope.outer[name].resolve(name)
            if visible and name in scope.bindings:
                return scope
            scope = scope.parent
        return None


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.module = Scope(tree)
        self._scope_of: dict[ast.AST, Scope] = {}
        self._opened_by: dict[ast.AST, Scope] = {tree: self.module}
        pending: list[tuple[ast.AST, Scope]] = [(tree, self.module)]
        while pending:
            node, scope = pending.pop()
            self._scope_of[node] = scope
            self._bind_names(node, scope)
            pending += reversed(self._children(node, scope))

    @property
    def all(self) -> list[Scope]:
        return list(self._opened_by.values())

    def of(self, node: ast.AST) -> Scope:
        """The scope in which `node` is evaluated."""
        return self._scope_of[node]

    def inside(self, node: ast.AST) -> Scope:
        """The scope that a function, class or comprehension opens."""
        return self._opened_by[node]

    def bindings(self, node: ast.Name) -> list[Binding]:
        scope = self.of(node).resolve(node.id)
        return scope.bindings[node.id] if scope else []

    def imported(self, node: ast.expr) -> str | None:
        """The dotted name behind `np.linalg.norm`, if its root is bound by imports alone."""
        if isinstance(node, ast.Attribute):
            owner = self.imported(node.value)
            return owner and f"{owner}.{node.attr}"
        targets = {b.target for b in self.bindings(node)} if isinstance(node, ast.Name) else set()
        return (targets.pop() or None) if len(targets) == 1 else None

    def _bind_names(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                _bind(scope, name, Binding(node))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                _bind(scope, node.name, Binding(node))
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                _bind(scope, name, Binding(node))
            case ast.Import():
                for alias in node.names:
                    target = alias.name if alias.asname else alias.name.partition(".")[0]
                    _bind(scope, alias.asname or target, Binding(alias, target))
            case ast.ImportFrom():
                module = "." * node.level + (node.module or "")
                for alias in node.names:
                    if alias.name == "*":
                        scope.stars.append(module)
                    else:
                        target = module + "." * bool(node.module) + alias.name
                        _bind(scope, alias.asname or alias.name, Binding(alias, target))
            case ast.Global() | ast.Nonlocal() if scope.parent:
                start = self.module if isinstance(node, ast.Global) else scope.parent
                scope.outer.update(dict.fromkeys(node.names, start))

    def _children(self, node: ast.AST, scope: Scope) -> list[tuple[ast.AST, Scope]]:
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.NamedExpr):
            holder = scope
            while isinstance(holder.node, COMPREHENSIONS) and holder.parent:
                holder = holder.parent
            return [(node.value, scope), (node.target, holder)]
        if isinstance(node, ast.arguments):
            return [
                (child, scope if isinstance(child, ast.arg) else _above(scope))
                for child in children
            ]
        if isinstance(node, ast.arg):
            return [(child, _above(scope)) for child in children]
        if isinstance(node, ast.comprehension):
            assert isinstance(scope.node, COMPREHENSIONS)
            outside = node.iter if node is scope.node.generators[0] else None
            return [(child, _above(scope) if child is outside else scope) for child in children]
        if not isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
            return [(child, scope) for child in children]
        name = getattr(node, "name", "")
        inner = Scope(node, scope, ".".join(filter(None, (scope.qualname, name))))
        self._opened_by[node] = inner
        if isinstance(node, (*COMPREHENSIONS, ast.Lambda)):
            return [(child, inner) for child in children]
        within = ast.stmt | ast.arguments
        return [(child, inner if isinstance(child, within) else scope) for child in children]


def _above(scope: Scope) -> Scope:
    return scope.parent or scope


def _bind(scope: Scope, name: str, binding: Binding) -> None:
    if start := scope.outer.get(name):
        scope = start.resolve(name) or start
    scope.bindings.setdefault(name, []).append(binding)
