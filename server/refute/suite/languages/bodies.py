"""What the bodies of JavaScript and Go tests have in common: constants, reach and names."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from refute.finding import Span
from refute.suite.verdicts import Assertion, Effects, JudgedTest, quoted
from refute.syntax.languages import Tree, ancestors, descendants, field_text, text

if TYPE_CHECKING:
    from tree_sitter import Node

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("==", "==="), operator.eq),
    **dict.fromkeys(("!=", "!=="), operator.ne),
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    ">": operator.gt,
}
STRINGS = ("string", "interpreted_string_literal")
# By type of node: the fields that hold what is bound, and what it is bound to.
DECLARATIONS = {
    "variable_declarator": ("name", "value"),
    "short_var_declaration": ("left", "right"),
    "var_spec": ("name", "value"),
    "const_spec": ("name", "value"),
}
REBINDINGS = {
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "assignment_statement": "left",
    "update_expression": "argument",
    "range_clause": "left",
    "for_in_statement": "left",
}
CHANGES_IN_PLACE = ("inc_statement", "dec_statement", "formal_parameters", "parameter_list")


def arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return [node for node in listed.named_children if node.type != "comment"] if listed else []


def code(node: Node) -> str:
    """A node's tokens, without comments or layout."""
    tokens, pending = [], [node]
    while pending:
        current = pending.pop()
        if current.children and current.type not in STRINGS:
            pending += reversed(current.children)
        elif current.type != "comment":
            tokens.append(text(current))
    return " ".join(tokens)


def _identifiers(node: Node | None) -> list[str]:
    below = descendants(node, "identifier", "shorthand_property_identifier_pattern") if node else ()
    return [text(node)] if node and node.type == "identifier" else list(map(text, below))


class Body:
    """One test function, and the effects found in it so far."""

    def __init__(self, tree: Tree, function: Node) -> None:
        self.tree, self.function, self.effects = tree, function, Effects()
        self.nodes = list(descendants(function))
        self.declared: dict[str, Node | None] = {}
        bound: Counter[str] = Counter()
        for node in self.nodes:
            if node.type in DECLARATIONS:
                target, value = map(node.child_by_field_name, DECLARATIONS[node.type])
                names = _identifiers(target)
                self.declared |= dict.fromkeys(names, value if text(target) in names else None)
                bound.update(names)
            elif node.type in REBINDINGS:
                bound.update(_identifiers(node.child_by_field_name(REBINDINGS[node.type])) * 2)
            elif node.type in CHANGES_IN_PLACE or field_text(node, "operator") == "&":
                bound.update(_identifiers(node) * 2)
        self._fixed = {name: value for name, value in self.declared.items() if bound[name] == 1}

    def free_names(self) -> set[str]:
        kinds = ("identifier", "type_identifier", "shorthand_property_identifier", "this")
        body = self.function.child_by_field_name("body") or self.function
        used = {text(node) for node in (body, *descendants(body)) if node.type in kinds}
        return used - set(self.declared)

    def value_of(self, node: Node, depth: int = 0) -> Node:
        """The expression behind parentheses, and behind a local that is bound once."""
        inner = self._fixed.get(text(node)) if node.type == "identifier" else None
        if node.type in ("parenthesized_expression", "expression_list"):
            inner = node.named_children[0] if node.named_child_count == 1 else None
        return self.value_of(inner, depth + 1) if inner and depth < 8 else node

    def constant(self, node: Node | None, depth: int = 0) -> bool | int | str | None:
        """The value of an expression of plain literals, or None."""
        if node is None or depth > 8:
            return None
        node = self.value_of(node)
        if node.type in ("true", "false"):
            return node.type == "true"
        if node.type in ("number", "int_literal") and text(node).isdecimal():
            return int(text(node))
        if node.type in STRINGS and "\\" not in text(node):
            return text(node)[1:-1]
        if node.type == "unary_expression" and field_text(node, "operator") == "!":
            inner = self.constant(node.named_children[-1], depth + 1)
            return None if inner is None else not inner
        if node.type == "binary_expression" and field_text(node, "operator") in OPERATORS:
            sides = map(node.child_by_field_name, ("left", "right"))
            left, right = (self.constant(side, depth + 1) for side in sides)
            if left is not None and type(left) is type(right):
                is_defined = not isinstance(left, str) or field_text(node, "operator") != "-"
                return OPERATORS[field_text(node, "operator")](left, right) if is_defined else None
        return None

    def why_equal(self, left: Node, right: Node) -> str:
        """Why two expressions cannot differ; empty if they can."""
        first, second = self.constant(left), self.constant(right)
        if first is not None and (type(first), first) == (type(second), second):
            return "is always true"
        same = left.type == "identifier" and text(left) == text(right)
        return "compares a value with itself" if same else ""

    def truth(self, condition: Node | None) -> bool | None:
        if (value := self.constant(condition)) is not None or condition is None:
            return None if value is None else bool(value)
        node = self.value_of(condition)
        left, right = map(node.child_by_field_name, ("left", "right"))
        sign = field_text(node, "operator")
        if left and right and sign[:2] in ("==", "!=") and self.why_equal(left, right):
            return sign[0] == "="
        return None

    def enclosing(self, node: Node) -> list[Node]:
        """`node` and what is around it, up to the test function."""
        return [node, *takewhile(lambda outer: outer != self.function, ancestors(node))]

    def is_unreachable(self, node: Node) -> bool:
        for inner in self.enclosing(node):
            outer = inner.parent
            if inner.type in ("function_declaration", "labeled_statement") or outer is None:
                return False  # Hoisted, or the target of a jump.
            if outer.type == "if_statement":
                taken = self.truth(outer.child_by_field_name("condition"))
                untaken = "alternative" if taken else "consequence"
                if taken is not None and inner == outer.child_by_field_name(untaken):
                    return True
            earlier = takewhile(inner.__ne__, outer.named_children)
            in_block = "block" in outer.type or outer.type == "statement_list"
            if in_block and any(sibling.type == "return_statement" for sibling in earlier):
                return True
        return False

    def note(self, node: Node, dead: str = "", weak: str = "") -> None:
        """Records an assertion; `dead` and `weak` finish a sentence that starts with its code."""
        dead = "is never reached" if self.is_unreachable(node) else dead
        shown = quoted(text(node))
        self.effects.assertions.append(
            Assertion(
                self.tree.span(node),
                dead and f"{shown} {dead}",
                weak and f"{shown} {weak}",
                harmless=dead.startswith(("is always", "compares")),
            )
        )

    def judged(
        self, name: str, whole: Node, name_span: Span, setting: str, reaches_production: bool
    ) -> JudgedTest:
        verdict, reason, reason_span = self.effects.conclusion(name_span)
        body = self.function.child_by_field_name("body") or self.function
        return JudgedTest(
            name,
            self.tree.span(whole),
            name_span,
            verdict,
            reason,
            reason_span,
            self.effects,
            setting and f"{setting} {code(body)}",
            reaches_production,
        )
