"""Small questions about Python syntax, which need no scopes."""

import ast
from collections.abc import Iterable, Iterator

from refute.claims.code.outline import Parameter
from refute.syntax.nodes import Function, last_name, statements, strings


def statements_of(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Those of one scope, but for a script's main block."""
    return statements(node for node in body if not _is_main_block(node))


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and last_name(getattr(node.test, "left", node)) == "__name__"


def exports_of(body: list[ast.stmt]) -> set[str] | None:
    for node in body:
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__all__":
            return set(strings(node))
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


def literal(node: ast.expr | None) -> str:
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    return ast.unparse(node) if node and isinstance(inner, ast.Constant) else ""


def lines_of(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def block_size(nodes: list[ast.AST]) -> int:
    return sum(not (is_docstring(node) or isinstance(node, ast.Pass)) for node in nodes)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
