"""Adds an import to a file, or takes one out."""

import ast

from refute.edits.text import Editable
from refute.finding import Edit, Span, Suggestion
from refute.syntax.nodes import Function, first_line


def statement_for(real: Suggestion, name: str) -> str:
    """The import that binds `real` as `name`."""
    statement = f"from {real.module} import {real.name}" if real.module else f"import {real.name}"
    return statement if real.name == name else f"{statement} as {name}"


def added(source: Editable, statement: str, needed_on: int) -> Edit:
    """Inserts the import after those above `needed_on`, or else before the first code."""
    above = [each for each in source.tree.body if first_line(each) <= needed_on]
    imports = [each for each in above[:-1] if isinstance(each, ast.Import | ast.ImportFrom)]
    if imports:
        return source.append(source.span(imports[-1]).end_line, f"\n{statement}")
    has_docstring = len(above) > 1 and ast.get_docstring(source.tree, clean=False) is not None
    return source.insert(source.offset(first_line(above[has_docstring])), f"{statement}\n")


def without_repeats(source: Editable, line: int, name: str) -> tuple[Edit, ...]:
    """Removes the imports of `name`, in the function around `line`, that the module has too."""
    around = source.nodes_around(Span(line, len(source.indent(line)) + 1, line, 1))
    functions = [n for n in around if isinstance(n, Function)]
    usual = {each for statement in source.tree.body for each in _bindings(statement)}
    edits = []
    for node in ast.walk(functions[-1]) if functions else ():
        bound = _bindings(node)
        if isinstance(node, ast.stmt) and name in dict(bound) and usual.issuperset(bound):
            span = source.span(node)
            if "\n".join(source.lines[span.line - 1 : span.end_line]).strip() == source.written(
                span
            ):
                edits.append(Edit(Span(span.line, 1, span.end_line + 1, 1), ""))
    return tuple(edits)


def _bindings(node: ast.AST) -> list[tuple[str, str]]:
    """Each name that an import binds, with what it stands for."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    home = f"{'.' * node.level}{node.module}:" if isinstance(node, ast.ImportFrom) else ""
    return [(each.asname or each.name, home + each.name) for each in node.names]
