"""Which errors a handler, or a test's `raises`, is there for."""

import ast

from refute.syntax.lowering.builder import last_name
from refute.syntax.summary import ANY_ERROR, OTHER_ERROR

EXPECTS_ERRORS = frozenset({"raises", "suppress", "assertRaises", "assertRaisesRegex"})


def expected_errors(call: ast.Call, classes: int | None = None) -> list[str]:
    """Nothing unless it is such a call. Its first `classes` arguments name the errors."""
    name = last_name(call.func)
    if name not in EXPECTS_ERRORS and "raises" not in name.lower():
        return []
    named = [error for argument in call.args[:classes] for error in error_names(argument)]
    return named or [OTHER_ERROR if call.args else ANY_ERROR]


def error_names(classes: ast.expr | None) -> list[str]:
    if isinstance(classes, ast.Tuple):
        return [name for part in classes.elts for name in error_names(part)]
    if isinstance(classes, ast.Constant):
        return []
    name = last_name(classes) if classes else ""
    # A variable may hold any classes.
    is_variable = not name.lstrip("_")[:1].isupper() or name.isupper()
    is_any = is_variable and not isinstance(classes, ast.Attribute)
    return [ANY_ERROR] if is_any or name in (ANY_ERROR, "BaseException") else [name]
