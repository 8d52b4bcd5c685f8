"""The base class of the outlines that are parsed with tree-sitter."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from refute.claims.code.outline import Definition, Files, Lexeme, Outline, Role, Token, Use
from refute.syntax.languages import Tree, descendants, last_line, line, text

if TYPE_CHECKING:
    from tree_sitter import Node

STRINGS = frozenset(
    {"string", "string_fragment", "jsx_text", "regex", "rune_literal"}
    | {"interpreted_string_literal", "raw_string_literal"}
)
CONSTANTS = frozenset({"number", "true", "false", "int_literal", "float_literal"})
OPERATIONS = frozenset({"binary_expression", "augmented_assignment_expression"})
# A formatter may add or drop these.
LAYOUT = frozenset({"comment", ";", ",", "\n", ""})


class TreeOutline(Outline):
    stars: list[str]
    """The modules whose every name it imports."""
    is_open: bool = False
    """It can have names that no definition shows."""
    package: str = ""

    def __init__(self, path: str, tree: Tree) -> None:
        self.path, self._tree, self.stars = path, tree, []
        self._nodes: dict[Definition, Node] = {}

    @abstractmethod
    def uses(self, name: str) -> Iterator[Use]: ...

    @abstractmethod
    def locate(self, module: str, files: Files) -> list[str]:
        """The files of a module; none if it is not the project's, or could be several."""

    def _definition(self, node: Node, name: str, role: Role, **more: Any) -> Definition:
        """`node` is the whole declaration, which its comment stands above."""
        first, before = line(node), node.prev_named_sibling
        while before and before.type in ("comment", "decorator") and last_line(before) >= first - 1:
            first, before = line(before), before.prev_named_sibling
        lines, doc = range(first, last_line(node) + 1), range(first, line(node))
        found = Definition(self.path, name, role, line(node), lines, doc=doc, **more)
        self._nodes[found] = node
        return found

    def _tokens(self) -> Iterator[Token]:
        pending = self._tree.root.children[::-1]
        while pending:
            node = pending.pop()
            if node.type in STRINGS:
                yield Token(text(node).strip("\"'"), Lexeme.STRING, line(node))
            elif node.child_count:
                pending += node.children[::-1]
            elif node.type not in LAYOUT:
                yield Token(text(node), _lexeme(node), line(node))

    def _prose(self) -> Iterator[int]:
        lines = self._tree.data.split(b"\n")
        for node in descendants(self._tree.root, "comment"):
            follows_code = lines[line(node) - 1][: node.start_point[1]].strip()
            first = line(node) + 1 if follows_code else line(node)
            yield from range(first, last_line(node) + 1)

    def _mentions(self, name: str) -> Iterator[Node]:
        """The identifiers that spell `name`."""
        for match in re.finditer(rb"%s(?![\w$])" % re.escape(name.encode()), self._tree.data):
            node = self._tree.root.named_descendant_for_byte_range(*match.span())
            if node and "identifier" in node.type and text(node) == name:
                yield node


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def literal(node: Node | None) -> str:
    return text(node) if node and node.type in STRINGS | CONSTANTS else ""


def argument_count(callee: Node) -> int | None:
    """That of the call that `callee` is the function of, if its arguments can be counted."""
    listed = field(callee.parent, "arguments")
    if (
        listed is None
        or field(callee.parent, "function") != callee
        or "argument" not in listed.type
    ):
        return None
    kinds = [node.type for node in listed.named_children if node.type != "comment"]
    # In Go, one call may give several arguments.
    is_open = kinds == ["call_expression"] or {"spread_element", "variadic_argument"} & set(kinds)
    return None if is_open else len(kinds)


def _lexeme(node: Node) -> Lexeme:
    if node.type in CONSTANTS:
        return Lexeme.CONSTANT
    if "identifier" in node.type:
        return Lexeme.NAME
    is_operator = not node.is_named and node.parent and node.parent.type in OPERATIONS
    return Lexeme.OPERATOR if is_operator else Lexeme.SYNTAX
