"""The public functions and classes of production code."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from refute.finding import Span
from refute.syntax import languages
from refute.syntax.nodes import Function, name_span, statements, strings
from refute.syntax.text import Source

SCRIPT_DECLARATIONS = (
    *("function_declaration", "generator_function_declaration"),
    *("class_declaration", "abstract_class_declaration"),
)
SCRIPT_VALUES = ("arrow_function", "function_expression", "class")


@dataclass(frozen=True)
class Symbol:
    name: str
    span: Span


def public_symbols(path: str, text: str) -> list[Symbol]:
    """Each name once, where it is last defined. Raises Unreadable."""
    if path.endswith(".py"):
        found = _python(Source(text))
    else:
        tree = languages.parse(path, text)
        found = _go(tree) if tree.language == "go" else _script(tree)
    return list({symbol.name: symbol for symbol in found}.values())


def _python(source: Source) -> Iterator[Symbol]:
    nodes = list(statements(source.tree.body))
    exports = [
        node
        for node in nodes
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign)
        and source.lines[node.lineno - 1].lstrip().startswith("__all__")
    ]
    exported = {name for node in exports for name in strings(node)}
    for node in nodes:
        if isinstance(node, Function | ast.ClassDef):
            is_listed = not exported or node.name in exported
            if is_listed and not node.name.startswith("_"):
                yield Symbol(node.name, name_span(node, source))


def _go(tree: languages.Tree) -> Iterator[Symbol]:
    for node in tree.root.named_children:
        name = node.child_by_field_name("name") if node.type == "function_declaration" else None
        if name and languages.text(name)[:1].isupper():
            yield Symbol(languages.text(name), tree.span(name))


def _script(tree: languages.Tree) -> Iterator[Symbol]:
    for export in tree.root.named_children:
        declared = export.child_by_field_name("declaration")
        # Whoever imports a default export chooses its name.
        if not declared or any(child.type == "default" for child in export.children):
            continue
        for node in (declared, *declared.named_children):
            name, value = map(node.child_by_field_name, ("name", "value"))
            is_code = node.type in SCRIPT_DECLARATIONS or (value and value.type in SCRIPT_VALUES)
            if name and is_code:
                yield Symbol(languages.text(name), tree.span(name))
