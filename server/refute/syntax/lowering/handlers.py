"""What the text of a `try` shows of the names that are bound when a handler runs."""

import ast

from refute.syntax.lowering.builder import last_name

LOG_LEVELS = frozenset({"debug", "info", "warning", "warn", "error", "exception", "critical"})
ALWAYS_RETURN = frozenset({"print", "print_exc", "append", "echo", "sleep", "rollback", "close"})
RISKS = (ast.Call, ast.Subscript, ast.Attribute, ast.Await, ast.BinOp, ast.Yield, ast.YieldFrom)


def bound_last(body: list[ast.stmt]) -> list[str]:
    """The names that it assigns only after all that can raise."""
    names: list[str] = []
    for statement in reversed(body):
        if isinstance(statement, ast.With | ast.AsyncWith):
            return names + bound_last(statement.body)
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            names += _assigned(statement)
        if _may_raise(statement):
            return names
    return []


def only_reports(handler: ast.ExceptHandler) -> bool:
    """Whether it surely goes on after its last statement. A helper that it calls might not."""
    return all(
        isinstance(statement, ast.Pass | ast.Assign | ast.AugAssign) or _is_report(statement)
        for statement in handler.body
    )


def _assigned(statement: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    parts = [part for target in targets for part in getattr(target, "elts", [target])]
    names = [part.id for part in parts if isinstance(part, ast.Name)]
    return names if len(names) == len(parts) else []


def _is_report(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner, "error"))):
            return "log" in ast.unparse(owner).lower()  # a parser's `error` exits
        case ast.Expr(ast.Call(callee) | ast.Await(ast.Call(callee))):
            return last_name(callee) in LOG_LEVELS | ALWAYS_RETURN
    return False


def _may_raise(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Name()], value):
            parts = [value]
        case ast.Expr(ast.Call(callee, parts, [])) if last_name(callee) in {*LOG_LEVELS, "print"}:
            pass
        case _:
            return True
    return any(isinstance(node, RISKS) for part in parts for node in ast.walk(part))
