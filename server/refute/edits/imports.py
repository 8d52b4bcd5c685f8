"""Adds an import to a file."""

import ast

from refute.edits.text import Editable, first_line
from refute.finding import Edit, Suggestion


def statement_for(real: Suggestion, name: str) -> str:
    """The import that binds `real` as `name`."""
    statement = f"from {real.module} import {real.name}" if real.module else f"import {real.name}"
    return statement if real.name == name else f"{statement} as {name}"


def added(source: Editable, statement: str, needed_on: int) -> Edit:
    """After the imports that stand before that line, or else before the first code."""
    above = [each for each in source.tree.body if first_line(each) <= needed_on]
    imports = [each for each in above[:-1] if isinstance(each, ast.Import | ast.ImportFrom)]
    if imports:
        return source.append(source.span(imports[-1]).end_line, f"\n{statement}")
    has_docstring = len(above) > 1 and ast.get_docstring(source.tree, clean=False) is not None
    return source.insert(source.offset(first_line(above[has_docstring])), f"{statement}\n")
