"""Conditions that the Python version and platform alone decide."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from refute.syntax.summary import Target

COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda left, right: left in right,
    ast.NotIn: lambda left, right: left not in right,
}


def decide(test: ast.expr, target: Target) -> bool | None:
    match test:
        case ast.Compare(left, [op], [right]) if type(op) in COMPARISONS:
            known = _known(left, target)
            return None if known is None else _compare(known, COMPARISONS[type(op)], right)
        case ast.UnaryOp(ast.Not(), operand):
            inner = decide(operand, target)
            return None if inner is None else not inner
        case ast.BoolOp(op, values):
            settles = isinstance(op, ast.Or)
            answers = {decide(value, target) for value in values}
            return settles if settles in answers else None if None in answers else not settles
        case ast.Call(ast.Attribute(text, "startswith"), [prefix]):
            known = _known(text, target)
            return _compare(known, str.startswith, prefix) if isinstance(known, str) else None
        case ast.Constant(value):
            return bool(value)
    return None


def _compare(known: object, compare: Callable[[Any, Any], bool], other: ast.expr) -> bool | None:
    try:
        literal = ast.literal_eval(other)
        if isinstance(known, tuple) and len(known) == 3 and len(literal) > 2:
            # The micro version is not known, so it must make no difference.
            answers = {compare((*known[:2], micro, "final"), literal) for micro in (0, 999)}
            return answers.pop() if len(answers) == 1 else None
        return compare(known, literal)
    except (ValueError, TypeError):
        return None


def _known(node: ast.expr, target: Target) -> object:
    match node:
        case ast.Attribute(ast.Name("sys"), "version_info"):
            return (*target.version, 0)
        case ast.Attribute(ast.Name("sys"), "platform"):
            return target.platform
        case ast.Attribute(ast.Name("os"), "name"):
            return "nt" if target.platform == "win32" else "posix"
        case ast.Subscript(ast.Attribute(ast.Name("sys"), "version_info"), index):
            match index:
                case ast.Constant(0):
                    return target.version[0]
                case ast.Slice(None, ast.Constant(2), None):
                    return target.version
    return None
