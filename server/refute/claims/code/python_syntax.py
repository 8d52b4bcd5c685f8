"""Small questions about Python syntax, which need no scopes."""

import ast
from collections.abc import Iterable, Iterator

from refute.claims.code.outline import (
    Address,
    Parameter,
)

Function = ast.FunctionDef | ast.AsyncFunctionDef
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def statements_of(body: Iterable[ast.AST]) -> Iterator[ast.stmt]:
    """Those of one scope, through `if`, `try` and the like, but not a script's main block."""
    for node in body:
        match node:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                continue
            case ast.stmt():
                yield node
        for block in () if isinstance(node, Function | ast.ClassDef) else BLOCKS:
            if inner := getattr(node, block, None):
                yield from statements_of(inner)


def exports_of(statements: list[ast.stmt]) -> set[str] | None:
    for node in statements:
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__all__":
            return {str(n.value) for n in ast.walk(node) if isinstance(n, ast.Constant)}
    return None


def attributes_set_by(method: Function) -> Iterator[tuple[str, ast.stmt]]:
    for statement in statements_of(method.body):
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            for node in (node for target in targets for node in getattr(target, "elts", [target])):
                match node:
                    case ast.Attribute(value=ast.Name(id="self" | "cls"), ctx=ast.Store()):
                        yield node.attr, statement


def parameters_of(arguments: ast.arguments) -> tuple[Parameter, ...]:
    def parameter(arg: ast.arg, default: ast.expr | None, **how: bool) -> Parameter:
        return Parameter(
            arg.arg,
            required=default is None and "variadic" not in how,
            default=ast.unparse(default) if default else "",
            type=ast.unparse(arg.annotation) if arg.annotation else "",
            **how,
        )

    in_order = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(in_order) - len(arguments.defaults)), *arguments.defaults]
    found = [
        parameter(arg, default, by_name=arg not in arguments.posonlyargs)
        for arg, default in zip(in_order, defaults, strict=True)
    ]
    if arguments.vararg:
        found.append(parameter(arguments.vararg, None, variadic=True))
    for arg, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        found.append(parameter(arg, default, by_position=False, by_name=True))
    if arguments.kwarg:
        how = {"by_position": False, "by_name": True, "variadic": True}
        found.append(parameter(arguments.kwarg, None, **how))
    return tuple(found)


def without_none(annotation: ast.expr) -> ast.expr:
    match annotation:
        case ast.BinOp(left=kind, op=ast.BitOr(), right=ast.Constant(value=None)):
            return kind
        case ast.Subscript(value=ast.Name(id="Optional"), slice=kind):
            return kind
    return annotation


def literal(node: ast.expr | None) -> str:
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    return ast.unparse(node) if node and isinstance(inner, ast.Constant) else ""


def module_of(node: ast.AST) -> str:
    assert isinstance(node, ast.ImportFrom)
    return "." * node.level + (node.module or "")


def address_of(dotted: str) -> Address:
    name = dotted.rpartition(".")[2]
    module = dotted.removesuffix(name)
    return Address(module.removesuffix(".") if module.strip(".") else module, name)


def last_name(node: ast.expr, calls: bool = True) -> str:
    if isinstance(node, ast.Subscript):
        return last_name(node.value)
    if isinstance(node, ast.Call) and calls:
        return last_name(node.func)
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def lines_of(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def block_size(nodes: list[ast.AST]) -> int:
    return sum(not (is_docstring(node) or isinstance(node, ast.Pass)) for node in nodes)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
