"""The outline of a JavaScript or TypeScript file."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from refute.claims.code.outline import Address, Definition, Files, Parameter, Role, Use
from refute.claims.code.tree_outline import TreeOutline, argument_count, field, literal
from refute.syntax.languages import Tree, ancestors, descendants, field_text, line, text

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature"}
    | {"arrow_function", "function_expression", "generator_function"}
    | {"method_definition", "method_signature", "abstract_method_signature"}
)
CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "interface_declaration"})
VARIABLES = frozenset({"lexical_declaration", "variable_declaration"})
NAMES = ("identifier", "shorthand_property_identifier_pattern")
# By node type, the field that holds the names which it binds.
BINDING = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "for_in_statement": "left",
}
ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
# By convention, these stand for the folder of the package or for its `src`.
ROOT_ALIASES = ("@/", "~/")
REQUIRE = re.compile(r"""require\(["']([^"']+)["']\)""")
WHOLE_MODULE = "*"


class ScriptOutline(TreeOutline):
    def __init__(self, path: str, tree: Tree) -> None:
        super().__init__(path, tree)
        self._exported: set[str] = set()
        self._declared_in = cache(_declarations)
        found = [each for node in tree.root.named_children for each in self._defined(node, node)]
        self._imports = {d.name: d.origin for d in found if d.origin and d.role is Role.IMPORT}
        self.definitions = []
        for each in found:
            offered = (each.owner or each.name) in self._exported
            final = replace(each, public=offered and (each.public or not each.owner))
            self._nodes[final] = self._nodes[each]
            self.definitions.append(final)

    def _defined(self, node: Node, whole: Node) -> Iterator[Definition]:
        name = field_text(node, "name")
        if node.type == "export_statement":
            yield from self._exports(node)
        elif node.type == "import_statement":
            yield from self._imported(node)
        elif node.type == "expression_statement":
            yield from self._assigned_exports(node)
        elif node.type in VARIABLES:
            for declarator in node.named_children:
                yield from self._variables(declarator, whole)
        elif node.type in CLASSES:
            heritage = [
                part for part in node.named_children if re.search("heritage|extends", part.type)
            ]
            yield self._definition(whole, name, Role.CLASS, bases=(None,) * len(heritage))
            yield from self._members(node, name)
        elif name:
            yield self._thing(node, whole, name)

    def _thing(self, node: Node | None, whole: Node, name: str, owner: str = "") -> Definition:
        if node is None or node.type not in FUNCTIONS:
            return self._definition(whole, name, Role.VALUE, owner=owner, value=literal(node))
        parameters = tuple(_parameters(node, self._tree.language == "typescript"))
        returns = field_text(node, "return_type").lstrip(": ")
        return self._definition(
            whole,
            name,
            Role.FUNCTION,
            owner=owner,
            parameters=parameters,
            returns=returns,
            is_async=any(child.type == "async" for child in node.children),
        )

    def _members(self, node: Node, owner: str) -> Iterator[Definition]:
        body = field(node, "body")
        assert body is not None
        for member in body.named_children:
            if name := field_text(member, "name") or field_text(member, "property"):
                hidden = re.match(r"(?:private|protected)\b|[#_]", text(member))
                found = self._thing(field(member, "value") or member, member, name, owner)
                self._nodes[found := replace(found, public=not hidden)] = member
                yield found
        assigned = (
            r"\bthis\.(\w+)(?=\s*[?|]{0,2}=[^=])|(?:private|public|protected|readonly) (\w+)"
            r"(?=\??:)"
        )
        for name in sorted({first or second for first, second in re.findall(assigned, text(body))}):
            yield self._definition(node, name, Role.VALUE, owner=owner)

    def _variables(self, declarator: Node, whole: Node) -> Iterator[Definition]:
        pattern, value = field(declarator, "name"), field(declarator, "value")
        required = REQUIRE.fullmatch(text(value))
        for name in _bound(pattern):
            if not required:
                yield self._thing(value if name == pattern else None, whole, text(name))
                continue
            key = field_text(name.parent, "key") if name.parent else ""
            origin = Address(required[1], WHOLE_MODULE if name == pattern else key or text(name))
            yield self._definition(name, text(name), Role.IMPORT, origin=origin)

    def _imported(self, node: Node) -> Iterator[Definition]:
        module = field_text(node, "source").strip("\"'")
        kinds = ("import_specifier", "namespace_import", "identifier")
        for part in descendants(node, *kinds, skip=kinds):
            whole = part.type == "namespace_import"
            original = field_text(part, "name") or (WHOLE_MODULE if whole else "default")
            origin = Address(module, original)
            yield self._definition(part, text(part).split()[-1], Role.IMPORT, origin=origin)

    def _exports(self, node: Node) -> Iterator[Definition]:
        module = field_text(node, "source").strip("\"'")
        is_default = any(child.type == "default" for child in node.children)
        found = []
        if declaration := field(node, "declaration"):
            found = list(self._defined(declaration, node))
        elif module and not any(
            c.type in ("export_clause", "namespace_export") for c in node.children
        ):
            self.stars.append(module)
        for part in (
            () if declaration else descendants(node, "export_specifier", "namespace_export")
        ):
            name, original = text(part).split()[-1], field_text(part, "name") or WHOLE_MODULE
            self._exported.add(name)
            if module or name != original:
                origin = Address(module, original)
                found.append(self._definition(part, name, Role.IMPORT, origin=origin))
        self._exported.update(["default"] if is_default else (d.owner or d.name for d in found))
        yield from found
        if is_default:
            yield self._definition(node, "default", Role.VALUE)

    def _assigned_exports(self, statement: Node) -> Iterator[Definition]:
        """CommonJS: `exports.a = …` and `module.exports = { a, b: c }`."""
        assignment = statement.named_children[0]
        target, value = field_text(assignment, "left"), field(assignment, "right")
        if named := re.fullmatch(r"(?:module\.)?exports\.(\w+)", target):
            self._exported.add(named[1])
            if text(value) != named[1]:
                yield self._thing(value, statement, named[1])
        elif target == "module.exports" and value and value.type == "object":
            for entry in value.named_children:
                name = field_text(entry, "key") or field_text(entry, "name")
                self._exported.add(name or text(entry))
                self.is_open |= entry.type == "spread_element"
                if name and field_text(entry, "value") != name:
                    yield self._thing(field(entry, "value") or entry, entry, name)
        else:
            self.is_open |= bool(
                re.match(r"module\.exports|Object\.\w+\((module\.)?exports", text(statement))
            )

    def locals_of(self, definition: Definition) -> set[str]:
        return _declarations(self._nodes[definition])

    def uses(self, name: str) -> Iterator[Use]:
        for found in self.definitions:
            if found.role is Role.IMPORT and found.origin and found.origin.name == name:
                yield Use(found.line, found.origin.module)
        origin = self._imports.get(name, Address("", name))
        for node in self._mentions(name):
            parent = node.parent
            assert parent is not None
            if parent.type == "member_expression" and field(parent, "property") == node:
                module, owner = self._home(field(parent, "object")) or (None, "")
                yield Use(line(node), module, owner, argument_count(parent))
            elif origin.name == name and self._is_free(node, parent):
                yield Use(line(node), origin.module, arguments=argument_count(node))

    def _home(self, receiver: Node | None) -> Address | None:
        if receiver is None:
            return None
        if receiver.type == "this":
            binds = (n for n in ancestors(receiver) if n.type in FUNCTIONS - {"arrow_function"})
            method = next(binds, None)
            owner = method.parent.parent if method and method.parent else None
            return (
                Address("", field_text(owner, "name")) if owner and owner.type in CLASSES else None
            )
        name = field_text(receiver, "constructor") or text(receiver)
        *_, outermost, root = (receiver, *ancestors(receiver))
        scope = outermost if name in self._declared_in(outermost) else root
        declarators = [
            d for d in descendants(scope, "variable_declarator") if field_text(d, "name") == name
        ]
        if len(declarators) == 1 and (made := field(field(declarators[0], "value"), "constructor")):
            name = text(made)
        elif not declarators and scope is not root and (kind := _parameter_type(receiver)):
            name = kind
        elif scope is not root and name not in self._imports:
            return None
        if origin := self._imports.get(name):
            return Address(origin.module, "") if origin.name == WHOLE_MODULE else origin
        is_class = any(d.name == name and d.role is Role.CLASS for d in self.definitions)
        return Address("", name) if is_class else None

    def _is_free(self, node: Node, parent: Node) -> bool:
        """Whether an identifier reads a name of the module."""
        if node.type not in ("identifier", "type_identifier", "shorthand_property_identifier"):
            return False
        *_, outermost, _ = ancestors(node)
        if parent.type == "export_specifier":
            return field(parent, "name") == node and not field(outermost, "source")
        declares = field(parent, "name") == node and not parent.type.startswith(("jsx", "generic"))
        return not (
            declares
            or outermost.type == "import_statement"
            or text(node) in self._declared_in(outermost)
        )

    def locate(self, module: str, files: Files) -> list[str]:
        if not module.startswith((".", *ROOT_ALIASES)):
            return [] if module else [self.path]
        wholes = [posixpath.join(posixpath.dirname(self.path), module)]
        if module.startswith(ROOT_ALIASES):
            above = PurePosixPath(self.path).parents
            wholes = [str(folder / root / module[2:]) for folder in above for root in ("", "src")]
        found = [path for whole in dict.fromkeys(wholes) for path in _file_of(whole, files)]
        return found if len(found) == 1 else []


def _file_of(module: str, files: Files) -> list[str]:
    stem = re.sub(r"\.[cm]?jsx?$", "", module)
    options = [module, *(f"{stem}{index}{end}" for index in ("", "/index") for end in ENDINGS)]
    return [path for path in map(posixpath.normpath, options) if path in files.files][:1]


def _parameter_type(receiver: Node) -> str:
    """The class that the nearest parameter of this name is annotated with."""
    for function in (node for node in ancestors(receiver) if node.type in FUNCTIONS):
        for parameter in _parameters(function, typed=True):
            if parameter.name == text(receiver):
                return parameter.type if parameter.type.isidentifier() else ""
    return ""


def _bound(pattern: Node | None) -> list[Node]:
    if pattern is None:
        return []
    return [pattern] if pattern.type in NAMES else list(descendants(pattern, *NAMES))


def _declarations(outermost: Node) -> set[str]:
    """Every name that is bound anywhere within a statement of the module."""
    names: set[str] = set()
    for node in descendants(outermost):
        if node.type in BINDING:
            names.update(map(text, _bound(field(node, BINDING[node.type]))))
        elif node.type == "formal_parameters":
            untyped = (child for child in node.named_children if child.type not in BINDING)
            names.update(text(name) for child in untyped for name in _bound(child))
        elif node.type.endswith(("_declaration", "function_expression", "type_parameter")):
            names.add(field_text(node, "name"))
    return names


def _parameters(function: Node, typed: bool) -> Iterator[Parameter]:
    listed, single = field(function, "parameters"), field(function, "parameter")
    for node in listed.named_children if listed else filter(None, [single]):
        name = text(field(node, "pattern") or field(node, "left") or node)
        default = text(field(node, "value") or field(node, "right"))
        variadic = name.startswith("...")
        required = not (default or variadic or node.type == "optional_parameter")
        if node.type != "comment" and name != "this":
            kind = field_text(node, "type").lstrip(": ")
            yield Parameter(name, required, variadic=variadic, default=default, type=kind)
    if not typed:
        yield Parameter("arguments", required=False, variadic=True)
