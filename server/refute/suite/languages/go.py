"""Go's `testing` package, and testify."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from refute.suite.languages.bodies import Body, arguments
from refute.suite.verdicts import JudgedTest
from refute.syntax.languages import Tree, descendants, field_text, text

if TYPE_CHECKING:
    from tree_sitter import Node

TEST_NAME = re.compile(r"Test(?![a-z]|Main$)\w*")
FAILS = re.compile(r"(Error|Fatal)f?|Fail(Now)?")
ASSERTS = re.compile(r"(assert|require|must|should|Expect|Eventually|Consistently|So\b|panic$)")
EXITS = re.compile(r"log\.(Fatal|Panic).*|os\.Exit")
EQUALS = frozenset({"Equal", "Equalf", "EqualValues", "Exactly", "Same", "DeepEqual"})
VAGUE = frozenset({"NotNil", "NotEmpty", "IsType", "NotZero"})
INERT = frozenset({"fmt", "time", "assert", "require", "testing", "len", "_", "int", "string"})


def go_tests(path: str, tree: Tree) -> list[JudgedTest]:
    tests = []
    for node in tree.root.named_children:
        name = node.child_by_field_name("name")
        if name is None or not TEST_NAME.fullmatch(text(name)):
            continue
        parameters, receiver = field_text(node, "parameters"), field_text(node, "receiver")
        if re.fullmatch(r"\(\w* *\*(\w+\.)?T\)", parameters) or (receiver and parameters == "()"):
            tests.append(_Test(tree, node).judge(path, name, re.findall(r"\w+", receiver)))
    return tests


class _Test(Body):
    def judge(self, path: str, name: Node, receiver: list[str]) -> JudgedTest:
        """`receiver` is the variable and type of a testify suite's method, else empty."""
        self.suite = receiver[0] if receiver else ""
        self.handles = {
            field_text(node, "name")
            for node in self.nodes
            if node.type == "parameter_declaration" and field_text(node, "type").endswith("T")
        }
        for node in self.nodes:
            if node.type == "call_expression":
                self._call(node)
            elif node.type == "identifier" and text(node) in self.handles and node.parent:
                self.effects.asserts_indirectly |= node.parent.type not in (
                    "selector_expression",
                    "parameter_declaration",
                )
        outside = self.free_names() - INERT - self.handles
        self.effects.may_raise = bool(outside)
        title = ".".join([*receiver[-1:], text(name)])
        setting = f"{posixpath.dirname(path)}/{receiver[-1:]}"
        return self.judged(title, self.function, self.tree.span(name), setting, bool(outside))

    def _call(self, call: Node) -> None:
        callee = field_text(call, "function")
        owner, _, name = callee.rpartition(".")
        given = arguments(call)
        values = [node for node in given if text(node) not in self.handles]
        is_statement = bool(call.parent and call.parent.type == "expression_statement")
        if owner in self.handles and name.startswith("Skip"):
            self.effects.skips += 1
            self.effects.skipped |= is_statement and self._depth(call) == 1
        elif callee == "time.Sleep":
            if not any(n.type in ("for_statement", "func_literal") for n in self.enclosing(call)):
                self.effects.sleeps.append(self.tree.span(call))
        elif owner in self.handles:
            if FAILS.fullmatch(name):
                self.note(call)
            elif name == "Run" and given and given[-1].type != "func_literal":
                self.effects.asserts_indirectly = True
        elif owner in ("assert", "require") and name != "New":
            weak = "passes for almost any value" if name in VAGUE else ""
            dead = self._why_certain(name, values)
            if not (dead == "is always true" and self._follows_bare_call(call)):
                self.note(call, dead, weak)
        elif (
            ASSERTS.match(callee)
            or EXITS.fullmatch(callee)
            or ASSERTS.match(name)
            or (is_statement and (len(values) < len(given) or self._is_on_tester(callee)))
        ):
            self.note(call)

    def _is_on_tester(self, callee: str) -> bool:
        """Whether the callee belongs to a suite, or to something that was made from `t`."""
        root = re.split(r"\W", callee)[0]
        made = self.declared.get(root)
        uses = map(text, descendants(made, "identifier")) if made else ()
        return (bool(root) and root == self.suite) or not self.handles.isdisjoint(uses)

    def _depth(self, node: Node) -> int:
        return sum(outer.type in ("block", "expression_case") for outer in self.enclosing(node))

    def _follows_bare_call(self, call: Node) -> bool:
        previous = call.parent.prev_named_sibling if call.parent else None
        is_bare = previous is not None and previous.type == "expression_statement"
        return is_bare and re.split(r"\W", text(previous))[0] not in INERT | self.handles

    def _why_certain(self, name: str, values: list[Node]) -> str:
        if name in EQUALS and len(values) >= 2:
            return self.why_equal(values[0], values[1])
        wanted = {"True": True, "False": False}.get(name)
        is_certain = values and wanted is not None and self.truth(values[0]) is wanted
        return "is always true" if is_certain else ""
