"""Adds or removes `await` and `async`."""

import ast
import re

from refute.edits.text import Editable
from refute.finding import Edit, Span

Edits = tuple[Edit, ...]
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
KEYWORD = re.compile(r"(?:await|async)\s*")


def added(source: Editable, span: Span) -> Edits:
    """Adds `await` to the call at `span`, or to the one assigned to the variable there."""
    around = source.nodes_around(span)
    function = _async_function(around)
    if function is None:
        return ()
    node, outer = around[-1], around[:-1]
    if isinstance(outer[-1], ast.Expr | ast.Call) and source.span(node) != span:
        node = outer.pop()  # the span is the last name of the callee
    elif isinstance(call := outer[-1], ast.Call) and call.func is node and _is_statement(outer):
        node = outer.pop()
    elif isinstance(node, ast.Name) or isinstance(getattr(node, "ctx", None), ast.Store):
        assigned = _assigned_value(function, node)
        return (source.insert(source.extent(assigned)[0], "await "),) if assigned else ()
    if not isinstance(node, ast.Call):
        return ()
    start, end = source.extent(node)
    chain = [each for each in outer if _starts_with(each, node)]
    if not chain:
        return (source.insert(start, "await "),)
    # In `await f()[0]`, the `await` was meant for the call.
    misplaced = outer[-len(chain) - 1]
    is_moved = isinstance(misplaced, ast.Await) and not isinstance(misplaced.value, ast.Call)
    opening = source.extent(misplaced)[0] if is_moved else start
    return source.replace(opening, start, "(await "), source.insert(end, ")")


def removed(source: Editable, span: Span) -> Edits:
    """Removes the `await` at `span`, unless it precedes a bare name that may lack its call."""
    *_, outer, node = source.nodes_around(span)
    if not isinstance(outer, ast.Await) or not isinstance(node, ast.Call | ast.Attribute):
        return ()
    return (_without_keyword(source, outer),)


def other_form(source: Editable, span: Span) -> tuple[str, Edits]:
    """Turns the `with` or `for` of the value at `span` into its `async` form, or back."""
    around = source.nodes_around(span)
    statement = [node for node in around if isinstance(node, ast.stmt)][-1]
    items = getattr(statement, "items", [])
    values = [item.context_expr for item in items] or [getattr(statement, "iter", None)]
    if len(values) != 1 or values[0] is not around[-1]:
        return "", ()
    if isinstance(statement, ast.AsyncWith | ast.AsyncFor):
        return "Remove `async`", (_without_keyword(source, statement),)
    edit = source.insert(source.extent(statement)[0], "async ")
    return "Add `async`", (edit,) if _async_function(around) else ()


def _async_function(around: list[ast.expr | ast.stmt | ast.arg]) -> ast.AsyncFunctionDef | None:
    scope = next((node for node in reversed(around) if isinstance(node, SCOPES)), None)
    return scope if isinstance(scope, ast.AsyncFunctionDef) else None


def _is_statement(outer: list[ast.expr | ast.stmt | ast.arg]) -> bool:
    return isinstance(outer[-2], ast.Expr)


def _starts_with(outer: ast.AST, node: ast.expr) -> bool:
    """Whether `outer` is attributes, subscripts and calls that are applied to `node`."""
    while outer is not node and isinstance(outer, ast.Attribute | ast.Subscript | ast.Call):
        outer = outer.func if isinstance(outer, ast.Call) else outer.value
    return outer is node


def _assigned_value(function: ast.AsyncFunctionDef, target: ast.AST) -> ast.Call | None:
    """None unless it is assigned once, and is not awaited later."""
    values = []
    for node in ast.walk(function):
        if isinstance(node, ast.Await) and _is_same(node.value, target):
            return None
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            values += [node.value for each in targets if _is_same(each, target)]
    return values[0] if len(values) == 1 and isinstance(values[0], ast.Call) else None


def _is_same(node: ast.expr, target: ast.AST) -> bool:
    if isinstance(node, ast.Name) and isinstance(target, ast.Name):
        return node.id == target.id
    return node is target


def _without_keyword(source: Editable, node: ast.expr | ast.stmt) -> Edit:
    keyword = KEYWORD.match(source.text, source.extent(node)[0])
    assert keyword
    return source.replace(*keyword.span(), "")
