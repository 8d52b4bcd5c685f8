"""The outline of a Go file. Its module is the package, which is every file of its folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.claims.code.outline import Address, Definition, Files, Parameter, Role, Use
from refute.claims.code.tree_outline import TreeOutline, argument_count, field, literal
from refute.syntax.languages import Tree, ancestors, descendants, field_text, line, text

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = ("function_declaration", "method_declaration")
DECLARING = (
    *("parameter_declaration", "variadic_parameter_declaration", "type_parameter_declaration"),
    *("short_var_declaration", "range_clause", "receive_statement", "type_switch_statement"),
    *("var_spec", "const_spec", "type_spec"),
)
# A type, a literal of it, or the function that is called to make one.
MAKER = re.compile(r"[&*]?(?:(\w+)\.)?(\w+)(?:\[\w+\])?")
PREDECLARED = (
    "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 "
    "int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap "
    "clear close complex copy delete imag len make max min new panic print println real recover"
)
BUILTINS = frozenset(PREDECLARED.split())


class GoOutline(TreeOutline):
    def __init__(self, path: str, tree: Tree) -> None:
        super().__init__(path, tree)
        top = tree.root.named_children
        self.package = next((text(n).split()[-1] for n in top if n.type == "package_clause"), "")
        self._imports: dict[str, str] = {}
        for node in (node for node in top if node.type == "import_declaration"):
            for spec in descendants(node, "import_spec"):
                module = field_text(spec, "path").strip('"`')
                self._imports[field_text(spec, "name") or posixpath.basename(module)] = module
        self._locals: dict[Node, list[tuple[str, str]]] = {}
        self.stars = [self._imports["."]] if "." in self._imports else []
        self.definitions = [found for node in top for found in self._defined(node)]

    def _defined(self, node: Node) -> Iterator[Definition]:
        if node.type in FUNCTIONS:
            receiver = re.search(r"(\w+)(?:\[.*\])?\)$", field_text(node, "receiver"))
            yield self._function(node, receiver[1] if receiver else "")
            return
        specs = list(
            descendants(node, "type_spec", "type_alias", "var_spec", "const_spec", skip=("block",))
        )
        for spec in specs:
            role = Role.CLASS if spec.type.startswith("type") else Role.VALUE
            values = field(spec, "value")
            value = literal(values.named_children[0]) if values and values.child_count == 1 else ""
            for name in map(text, spec.children_by_field_name("name")):
                members = list(descendants(spec, "field_declaration", "method_elem", "type_elem"))
                embeds = spec.type == "type_alias" or not all(field(m, "name") for m in members)
                yield self._definition(
                    node if len(specs) == 1 else spec,
                    name,
                    role,
                    public=self._is_public(name),
                    value=value,
                    bases=(None,) * embeds,
                )
                yield from self._members(members if role is Role.CLASS else [], name)

    def _members(self, members: list[Node], owner: str) -> Iterator[Definition]:
        for member in members:
            if member.type == "method_elem":
                yield self._function(member, owner)
                continue
            for name in map(text, member.children_by_field_name("name")):
                public, kind = self._is_public(name, owner), field_text(member, "type")
                yield self._definition(
                    member, name, Role.VALUE, owner=owner, public=public, returns=kind
                )

    def _function(self, node: Node, owner: str) -> Definition:
        name, result = field_text(node, "name"), field(node, "result")
        results = [p.type for p in _parameters(result)] or [text(result)]
        return self._definition(
            node,
            name,
            Role.FUNCTION,
            owner=owner,
            public=self._is_public(name, owner),
            parameters=_parameters(field(node, "parameters")),
            returns=", ".join(results),
        )

    def _is_public(self, name: str, owner: str = "") -> bool:
        return self.package != "main" and name[:1].isupper() and (owner or name)[:1].isupper()

    def locals_of(self, definition: Definition) -> set[str]:
        return {name for name, _ in _declarations(self._nodes[definition])}

    def uses(self, name: str) -> Iterator[Use]:
        for node in self._mentions(name):
            parent = node.parent
            assert parent is not None
            if parent.type == "qualified_type" and field(parent, "name") == node:
                yield Use(line(node), self._imports.get(field_text(parent, "package")))
            elif parent.type == "selector_expression" and field(parent, "field") == node:
                module, owner = self._home(parent) or (None, "")
                yield Use(line(node), module, owner, argument_count(parent))
            elif node.type in ("identifier", "type_identifier") and self._is_global(node):
                yield Use(line(node), "", arguments=argument_count(node))

    def _is_global(self, node: Node) -> bool:
        parent, name = node.parent, text(node)
        assert parent is not None
        is_key = parent.type == "literal_element" and text(parent.next_sibling) == ":"
        is_declared = node in parent.children_by_field_name("name")
        is_local = bool(self._declared(node, name))
        return not (is_key or is_declared or is_local or name in BUILTINS or name in self._imports)

    def _home(self, selector: Node) -> Address | None:
        operand = field_text(selector, "operand")
        kinds = self._declared(selector, operand) or [
            *filter(None, [_maker(field(selector, "operand"))])
        ]
        if not kinds:
            return Address(self._imports[operand], "") if operand in self._imports else None
        named = MAKER.fullmatch(kinds[0]) if len(set(kinds)) == 1 else None
        if named is None or (named[1] and named[1] not in self._imports):
            return None
        return Address(self._imports[named[1]] if named[1] else "", named[2])

    def _declared(self, node: Node, name: str) -> list[str]:
        """The types that the function around `node` declares `name` with; empty where unwritten."""
        *_, outermost, _ = (node, *ancestors(node))
        if outermost not in self._locals:
            has_function = outermost.type in FUNCTIONS or b"func" in (outermost.text or b"")
            self._locals[outermost] = list(_declarations(outermost)) if has_function else []
        return [kind for declared, kind in self._locals[outermost] if declared == name]

    def locate(self, module: str, files: Files) -> list[str]:
        folders = [] if module else [posixpath.dirname(self.path)]
        for manifest in files.named("go.mod") if module else ():
            declared = re.search(r'(?m)^module\s+"?([^\s"]+)', files.text(manifest))
            if declared and f"{module}/".startswith(f"{declared[1]}/"):
                below = module.removeprefix(declared[1])
                folders.append(f"{posixpath.dirname(manifest)}{below}".strip("/"))
        return [path for folder in folders for path in files.beside(folder) if path.endswith(".go")]


def _declarations(function: Node) -> Iterator[tuple[str, str]]:
    for node in descendants(function, *DECLARING):
        left, right = field(node, "left") or field(node, "alias"), field(node, "right")
        names = left.named_children if left else node.children_by_field_name("name")
        is_assigned = right and node.type == "short_var_declaration"
        made = _maker(right.named_children[0]) if right and is_assigned else ""
        kind = "" if node.type.startswith(("variadic", "type")) else field_text(node, "type")
        yield from ((text(name), kind or made * (name == names[0])) for name in names)


def _maker(value: Node | None) -> str:
    if value and value.type == "unary_expression" and text(value).startswith("&"):
        return _maker(field(value, "operand"))
    if value is None or value.type not in ("composite_literal", "call_expression"):
        return ""
    return field_text(value, "type") or field_text(value, "function")


def _parameters(listed: Node | None) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    for node in listed.named_children if listed and listed.type == "parameter_list" else ():
        variadic, kind = node.type.startswith("variadic"), field_text(node, "type")
        names = [text(name) for name in node.children_by_field_name("name")]
        for name in (names or [f"argument {len(found) + 1}"]) if kind else ():
            found.append(Parameter(name, not variadic, variadic=variadic, type=kind))
    return tuple(found)
