"""Finds the public functions and classes that no test reaches, directly or through calls.

References are matched by name. That may join two things of one name, which errs towards calling a
function tested.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from refute.finding import Span
from refute.syntax import languages
from refute.syntax.nodes import (
    Function,
    definitions,
    exported_names,
    imported_names,
    is_main_block,
    name_span,
    statements,
)
from refute.syntax.text import Source

if TYPE_CHECKING:
    from tree_sitter import Node

SCRIPT_DECLARATIONS = (
    *("function_declaration", "generator_function_declaration"),
    *("class_declaration", "abstract_class_declaration"),
)
SCRIPT_VALUES = ("arrow_function", "function_expression", "class")
GO_DECLARATIONS = ("function_declaration", "method_declaration", "type_spec", "var_spec")
ON_IMPORT = "<module>"
ANY_FILE = ""

Key = tuple[str, str]
"""A file, or ANY_FILE, and a name at its top level."""


@dataclass
class Outline:
    """The top level of one production file."""

    path: str
    public: dict[str, Span] = field(default_factory=dict)
    uses: dict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))
    """What each name's code refers to."""


def outline(path: str, text: str) -> Outline:
    """Raises Unreadable."""
    found = Outline(path)
    if path.endswith(".py"):
        _read_python(found, Source(text))
    else:
        tree = languages.parse(path, text)
        (_read_go if tree.language == "go" else _read_script)(found, tree)
    return found


def unreached(outlines: list[Outline], tested: Iterable[str]) -> Iterator[tuple[str, str, Span]]:
    """The path, name and place of each public symbol that the `tested` names do not lead to."""
    edges: dict[Key, set[Key]] = defaultdict(set)
    for file in outlines:
        for name, used in file.uses.items():
            edges[file.path, name] = {*used, (file.path, ON_IMPORT)}
            edges[ANY_FILE, name].add((file.path, name))
    reached = {(ANY_FILE, name) for name in tested}
    pending = list(reached)
    while pending:
        new = edges[pending.pop()] - reached
        reached |= new
        pending += new
    for file in outlines:
        for name, span in file.public.items():
            if (file.path, name) not in reached:
                yield file.path, name, span


def _read_python(found: Outline, source: Source) -> None:
    body = [node for node in source.tree.body if not is_main_block(node)]
    nodes = list(statements(body))
    own = definitions(nodes)
    imports = imported_names(ast.walk(source.tree))

    def references(root: ast.AST) -> Iterator[Key]:
        for node in ast.walk(root):
            if isinstance(node, ast.Name):
                if node.id in own:
                    yield found.path, node.id
                if node.id in imports or (node.id not in own and ".*" in imports.get("*", "")):
                    yield ANY_FILE, imports.get(node.id, node.id).rpartition(".")[2]
            elif isinstance(node, ast.Attribute) and _root(node) in imports:
                yield ANY_FILE, node.attr

    for name, full in imports.items():
        if name != (original := full.rpartition(".")[2]):
            found.uses[name].add((ANY_FILE, original))
    for name in own:
        found.uses.setdefault(name, set())
    exported = exported_names(nodes)
    for node in nodes:
        if not isinstance(node, Function | ast.ClassDef):
            for part in ast.iter_child_nodes(node):
                if isinstance(part, ast.expr | ast.withitem):
                    found.uses[ON_IMPORT].update(references(part))
            continue
        found.uses[node.name].update(references(node))
        for mark in node.decorator_list:
            found.uses[ON_IMPORT].update(references(mark))
            callee = mark.func if isinstance(mark, ast.Call) else mark
            # `@app.get(...)` hands the function to `app`, so whoever has `app` can call it.
            if isinstance(callee, ast.Attribute) and _root(callee) in {*own, *imports}:
                holder = imports.get(_root(callee), _root(callee)).rpartition(".")[2]
                if holder not in sys.stdlib_module_names:
                    found.uses[holder].add((found.path, node.name))
        if not node.name.startswith("_") and (not exported or node.name in exported):
            found.public[node.name] = name_span(node, source)


def _root(node: ast.expr) -> str:
    """The first name of `a.b.c`."""
    return _root(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _read_go(found: Outline, tree: languages.Tree) -> None:
    for node in languages.descendants(tree.root, *GO_DECLARATIONS, skip=GO_DECLARATIONS):
        if name := node.child_by_field_name("name"):
            word = languages.text(name)
            found.uses[ON_IMPORT if word == "init" else word].update(_identifiers(node))
            if node.type == "function_declaration" and word[:1].isupper():
                found.public[word] = tree.span(name)


def _read_script(found: Outline, tree: languages.Tree) -> None:
    for statement in tree.root.named_children:
        exported = statement.child_by_field_name("declaration")
        # Whoever imports a default export chooses its name.
        is_public = exported and all(child.type != "default" for child in statement.children)
        declared, is_code = exported or statement, False
        for node in (declared, *declared.named_children):
            name, value = map(node.child_by_field_name, ("name", "value"))
            is_function = value and value.type in SCRIPT_VALUES
            if name and (is_function or node.type in SCRIPT_DECLARATIONS):
                is_code = True
                found.uses[languages.text(name)].update(_identifiers(node))
                if is_public:
                    found.public[languages.text(name)] = tree.span(name)
            elif name:
                found.uses.setdefault(languages.text(name), set())
        for renamed in languages.descendants(statement, "import_specifier", "export_specifier"):
            alias, original = (languages.field_text(renamed, part) for part in ("alias", "name"))
            if alias:
                found.uses[alias].add((ANY_FILE, original))
        only_names = statement.type == "import_statement" or any(
            child.type == "export_clause" for child in statement.children
        )
        if not (is_code or only_names):
            found.uses[ON_IMPORT].update(_identifiers(statement))


def _identifiers(node: "Node") -> Iterator[Key]:
    below = languages.descendants(node)
    return ((ANY_FILE, languages.text(each)) for each in below if each.type.endswith("identifier"))
