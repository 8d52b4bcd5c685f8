"""What a function's locals hold, where reading alone can tell."""

import ast
import builtins
import contextlib
import warnings
from collections import defaultdict
from functools import cached_property
from typing import Any

from refute.suite.python.modules import Definition
from refute.syntax.nodes import dotted_name, imported_names

PURE_BUILTINS = frozenset(
    {"abs", "all", "any", "bool", "callable", "dict", "float", "frozenset", "int", "isinstance"}
    | {"len", "list", "max", "min", "object", "repr", "set", "sorted", "str", "sum", "tuple"}
    | {"type"}
)
PURE_METHODS = frozenset(
    {"count", "endswith", "get", "items", "keys", "lower", "split", "startswith", "strip"}
    | {"upper", "values"}
)
# Without powers, shifts, repetition or `%` formatting, no value can be much larger than its source.
EVALUABLE = (
    *(ast.Tuple, ast.List, ast.Set, ast.Dict, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.BinOp),
    *(ast.Subscript, ast.Slice, ast.IfExp, ast.Call, ast.Constant, ast.keyword, ast.Load),
    *(ast.unaryop, ast.boolop, ast.cmpop, ast.Add, ast.Sub, ast.Div, ast.FloorDiv),
)
MAX_NODES = 500
UNKNOWN: Any = object()


class Values:
    def __init__(self, definition: Definition) -> None:
        function, module = definition.node, definition.module
        self.function, self.module = function, module
        self.nodes = list(ast.walk(function))
        self.parents = {child: n for n in self.nodes for child in ast.iter_child_nodes(n)}
        self.uses: dict[str, list[ast.Name]] = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.uses[node.id].append(node)
        # Nested scopes count as one, so that a name which any of them binds again is not known.
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)
        for scope in definition.scopes.all:
            for name, bound in scope.bindings.items():
                nodes = [
                    each.node for each in bound if not each.target and each.node is not function
                ]
                if nodes:
                    # Other code may bind a global too.
                    self.bindings[name] += nodes * (1 if scope.parent else 2)
        outer = {name: full for name, full in module.imports.items() if name not in self.bindings}
        self.imports = outer | imported_names(self.nodes)

    def dotted(self, node: ast.expr) -> str:
        return dotted_name(node, self.imports)

    def mentions(self, name: str) -> bool:
        """Whether anything here may get hold of the local `name`."""
        if not self.uses.keys().isdisjoint({name, "locals", "vars", "eval", "exec"}):
            return True
        return any(isinstance(node, ast.Attribute) and node.attr == name for node in self.nodes)

    def is_builtin(self, name: str) -> bool:
        shadowed = name in self.bindings or name in self.imports or name in self.module.definitions
        return not shadowed and hasattr(builtins, name)

    def assigned(self, node: ast.expr) -> ast.expr | None:
        """The value of a local that is bound exactly once."""
        if not isinstance(node, ast.Name) or len(self.bindings.get(node.id, ())) != 1:
            return None
        target = self.bindings[node.id][0]
        match self.parents[target]:
            case ast.Assign(targets=[_], value=value) | ast.AnnAssign(value=ast.expr() as value):
                return value if target.lineno <= node.lineno else None  # type: ignore[attr-defined]
        return None

    def unaliased(self, node: ast.expr) -> ast.expr:
        """`a`, for a `b` that is only ever bound by `b = a`, and an `a` that is never rebound."""
        value = self.assigned(node)
        if isinstance(value, ast.Name) and len(self.bindings.get(value.id, ())) == 1:
            return self.unaliased(value) if value.lineno < node.lineno else value
        return node

    def constant(self, node: ast.expr) -> Any:
        """The value of an expression made of literals alone, or UNKNOWN."""
        names: dict[str, Any] = {}
        for count, part in enumerate(ast.walk(node)):
            if count > MAX_NODES or not self._is_evaluable(part, names):
                return UNKNOWN
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            code = compile(ast.fix_missing_locations(ast.Expression(node)), "<test>", "eval")
            return eval(code, {"__builtins__": {}}, names)
        return UNKNOWN

    def _is_evaluable(self, node: ast.AST, names: dict[str, Any]) -> bool:
        match node:
            case ast.Name(id=name) if self.is_builtin(name):
                names[name] = getattr(builtins, name)
                return name in PURE_BUILTINS
            case ast.Name(id=name):
                names[name] = self._constants.get(name, UNKNOWN)
                return names[name] is not UNKNOWN
            case ast.Attribute(attr=name):
                return name in PURE_METHODS
            case ast.BinOp(op=ast.Mult() | ast.Mod()):
                sides = (self.constant(node.left), self.constant(node.right))
                return all(isinstance(side, int | float) and abs(side) < 2**64 for side in sides)
        return isinstance(node, (*EVALUABLE, ast.Mult, ast.Mod))

    @cached_property
    def _constants(self) -> dict[str, Any]:
        self.__dict__["_constants"] = known = {}  # Later locals are computed from earlier ones.
        for name, uses in self.uses.items():
            expression = self.assigned(uses[-1]) if uses else None
            value = UNKNOWN if expression is None else self.constant(expression)
            if value is UNKNOWN or len(repr(value)) > 10 * MAX_NODES:
                continue
            if _is_immutable(value) or all(map(self._only_reads, uses)):
                known[name] = value
        return known

    def _only_reads(self, node: ast.AST) -> bool:
        """Whether this use of a container can neither change it nor let anything else hold it."""
        match parent := self.parents[node]:
            case ast.Compare() | ast.Assert() | ast.UnaryOp():
                return True
            case ast.For() if isinstance(node, ast.Name):
                return getattr(self.assigned(node), "elts", None) == []
            case ast.Subscript(ctx=ast.Load()):
                return self._only_reads(parent)
            case ast.Call(func=ast.Name(id="len" | "sum" | "isinstance" | "bool" | "str")):
                return True
            case ast.Call(func=ast.Name(id="sorted" | "max" | "min")):
                return self._only_reads(parent)
            case ast.Call(func=ast.Attribute(attr="assertEqual" | "assertIn" | "assertTrue")):
                return True
        return False


def _is_immutable(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_immutable, value))
    return value is None or isinstance(value, int | float | str | bytes)
