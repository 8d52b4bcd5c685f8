"""Jest, Vitest, Mocha, Jasmine, AVA, tape and node:test."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from refute.suite.languages.bodies import Body, arguments
from refute.suite.verdicts import JudgedTest
from refute.syntax.languages import Tree, ancestors, descendants, field_text, line, text

if TYPE_CHECKING:
    from tree_sitter import Node

MODIFIERS = (
    r"(\.(only|skip|todo|concurrent|serial|sequential|each|for|skipIf|runIf|fails|failing))*"
)
TEST = re.compile(rf"([xf]?it|x?test|specify|Deno\.test){MODIFIERS}")
GROUP = re.compile(rf"([xf]?describe|x?context|suite|test\.describe){MODIFIERS}")
ALWAYS_SKIPS = re.compile(r"^x|\.(skip|todo)\b")
FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
# Testing Library's `getBy` and `findBy` throw when they find nothing.
ASSERTS = re.compile(r"(^|\.)(assert|expect|should|must|fail|(get|find)(All)?By|waitFor$)", re.I)
MAY_ASSERT = re.compile(r"(^|\.)(check|verify|ensure|test|run|compare|equal|deepEqual|strict|ok$)")
EQUALS = re.compile(r"toBe|to(Strict)?Equal|(deep)?(strict)?equals?|eql?|is|same", re.I)
TRUTHY = frozenset({"toBeTruthy", "toBeTrue", "ok", "true", "truthy", "assert", "isTrue"})
VAGUE = frozenset({"toBeDefined", "toBeInstanceOf", "toBeTypeOf", "exist", "not.toBeNull"})
CONTEXT_CHORES = frozenset({"log", "end", "comment", "diagnostic", "timeout", "teardown", "after"})
FRAMEWORK = frozenset({"expect", "assert", "jest", "vi", "sinon", "console", "undefined"})
GLOBALS = frozenset({"Array", "Error", "JSON", "Math", "Number", "Object", "Promise", "String"})
EXPECTATIONS = frozenset(
    {"assertions", "hasAssertions", "fail", "unreachable", "poll", "soft", "element"}
)
LOADERS = frozenset({"vi.importActual", "jest.requireActual"})
SLEEPS = re.compile(r"sleep|delay|.*\.waitForTimeout|Bun\.sleep")


def javascript_tests(path: str, tree: Tree) -> list[JudgedTest]:
    helpers = _asserting_helpers(tree.root)
    tests = []
    for call in descendants(tree.root, "call_expression"):
        given = arguments(call)
        if not TEST.fullmatch(_path(call)) or not given or _is_called(call):
            continue
        function = next((node for node in given if node.type in FUNCTIONS), None)
        groups = [
            outer
            for outer in ancestors(call)
            if outer.type == "call_expression" and GROUP.fullmatch(_path(outer))
        ]
        is_pending = len(given) == 1 and "string" in given[0].type
        if function or is_pending:
            test = _Test(tree, function or given[0], helpers)
            tests.append(test.judge(path, call, groups[::-1], is_pending))
    return tests


def _path(node: Node | None) -> str:
    """The names along a chain, without its arguments: `expect.not.toBe` for a whole assertion."""
    names = []
    while node and node.type in ("call_expression", "member_expression"):
        names += [field_text(node, "property")] if node.type == "member_expression" else []
        node = node.child_by_field_name("function") or node.child_by_field_name("object")
    root = text(node) if node and node.type in ("identifier", "this") else ""
    return ".".join([root, *reversed(names)])


def _is_called(node: Node) -> bool:
    return bool(node.parent and node.parent.child_by_field_name("function") == node)


def _is_chain_end(node: Node) -> bool:
    continues = node.parent and node.parent.child_by_field_name("object") == node
    return node.type in ("call_expression", "member_expression") and not (
        continues or _is_called(node)
    )


def _title(call: Node) -> str:
    first = next(iter(arguments(call)), None)
    return text(first)[1:-1] if first and "string" in first.type else text(first)[:40]


def _asserting_helpers(root: Node) -> set[str]:
    """The file's own functions that assert or throw, or call one that does."""
    bodies = {
        field_text(node, "name"): node
        for node in descendants(root, "function_declaration", "variable_declarator")
        if node.type == "function_declaration" or any(c.type in FUNCTIONS for c in node.children)
    }
    calls = {
        name: {
            "assert" if node.type == "throw_statement" else _path(node)
            for node in descendants(body, "call_expression", "throw_statement")
        }
        for name, body in bodies.items()
    }
    helpers = {name for name, paths in calls.items() if any(map(ASSERTS.search, paths))}
    while more := {name for name, paths in calls.items() if paths & helpers} - helpers:
        helpers |= more
    return helpers


class _Test(Body):
    def __init__(self, tree: Tree, function: Node, helpers: set[str]) -> None:
        super().__init__(tree, function)
        self.helpers = helpers
        listed = function.child_by_field_name("parameters")
        first = listed.named_children[:1] if listed else [function.child_by_field_name("parameter")]
        self.context = re.split(r"\W", text(first[0]))[0] if first else ""
        self.outside = self.free_names() - FRAMEWORK - {self.context}
        paths = {_path(node) for node in self.nodes if node.type == "call_expression"}
        if any(node.type == "import" for node in self.nodes) or not paths.isdisjoint(LOADERS):
            self.outside.add("import")
        has_mock = not paths.isdisjoint({"jest.fn", "vi.fn", "sinon.stub", "sinon.spy"})
        self.only_mocks = has_mock and not self.outside and not self.context

    def judge(self, path: str, call: Node, groups: list[Node], is_pending: bool) -> JudgedTest:
        effects = self.effects
        skips = [node for node in (*groups, call) if ALWAYS_SKIPS.search(_path(node))]
        effects.skipped = bool(skips) or is_pending
        effects.skips = len(skips) + is_pending + ("If" in _path(call))
        effects.asserts_indirectly = "@ts-expect-error" in text(call) or "fail" in _path(call)
        for node in self.nodes:
            self._visit(node)
        if self.outside and not effects.swallows:
            effects.may_raise = True
        name = " > ".join(map(_title, (*groups, call)))
        is_generated = any(outer.type.startswith("for") for outer in ancestors(call))
        is_plain = TEST.fullmatch(field_text(call, "function")) and not is_generated
        setting = f"{path}:{line(call.parent.parent or call)}" if is_plain and call.parent else ""
        has_markup = any(node.type.startswith("jsx_") for node in self.nodes)
        reaches = bool(self.outside - GLOBALS or self.context or has_markup)
        return self.judged(name, call, self.tree.span(arguments(call)[0]), setting, reaches)

    def _visit(self, node: Node) -> None:
        if node.type == "throw_statement":
            self._note(node)
        elif _is_chain_end(node):
            self._chain(node, _path(node))
        elif node.type == "identifier" and node.parent and node.parent.type == "arguments":
            self.effects.asserts_indirectly |= text(node) in (self.context, *self.helpers)
        elif node.type in ("type_alias_declaration", "satisfies_expression"):
            self.effects.asserts_indirectly = True  # The type checker is what runs this test.
        elif node.type == "new_expression" and not self._is_swallowed(node):
            self.effects.may_raise = True

    def _chain(self, node: Node, path: str) -> None:
        root, _, rest = path.partition(".")
        is_call = node.type == "call_expression"
        is_statement = bool(node.parent and re.match("expression_st|await|arrow", node.parent.type))
        on_context = bool(root) and root == self.context and is_call
        if path in ("this.skip", f"{self.context}.skip", "test.skip"):
            self.effects.skips += 1
            self.effects.skipped |= len(self.enclosing(node)) == 3
        elif SLEEPS.fullmatch(path) or (path == "setTimeout" and self._only_waits(node)):
            self.effects.sleeps.append(self.tree.span(node))
        elif root == "expect" and self._subject(node):
            self._expectation(node, rest)
        elif is_call and (root == "assert" or (on_context and rest and rest not in CONTEXT_CHORES)):
            self._note(node, self._why_certain(path.rpartition(".")[2], arguments(node)))
        elif path in self.helpers or (ASSERTS.search(path) and (is_call or is_statement)):
            if root != "expect" or rest.partition(".")[0] in EXPECTATIONS:
                self._note(node)
        elif is_call and (MAY_ASSERT.search(path) if is_statement else False):
            self.effects.asserts_indirectly = True
        elif on_context:
            self.effects.asserts_indirectly |= bool(arguments(node))
        elif is_call and root != "console":
            if self._is_swallowed(node):
                self.effects.swallows = True
            else:
                self.effects.may_raise = True

    def _only_waits(self, timer: Node) -> bool:
        given = arguments(timer)
        in_promise = any(field_text(n, "constructor") == "Promise" for n in self.enclosing(timer))
        return in_promise and len(given) == 2 and bool(self.constant(given[1]))

    def _subject(self, node: Node | None) -> list[Node]:
        """What is passed to `expect` at the start of a chain."""
        while node and field_text(node, "function") != "expect":
            node = node.child_by_field_name("function") or node.child_by_field_name("object")
        return arguments(node)[:1] if node else []

    def _expectation(self, node: Node, matchers: str) -> None:
        last = matchers.rpartition(".")[2]
        is_statement = node.parent and node.parent.type == "expression_statement"
        is_unfinished = not matchers or (
            node.type != "call_expression" and re.match("to[A-Z]", last)
        )
        if is_unfinished and is_statement:
            self._note(node, "never calls a matcher")
        elif re.search(r"\b(not|re(solve|ject)s|and|length|lengthOf|property|have)\b", matchers):
            self._note(node, weak="passes for almost any value" if matchers in VAGUE else "")
        else:
            dead = self._why_certain(last, [*self._subject(node), *arguments(node)])
            self._note(node, dead, "passes for almost any value" if last in VAGUE else "")

    def _why_certain(self, matcher: str, given: list[Node]) -> str:
        if EQUALS.fullmatch(matcher) and len(given) >= 2:
            return self.why_equal(given[0], given[1]) or self._why_echo(given[0], given[1])
        if given and (matcher in TRUTHY or matcher == "toBeDefined") and self.truth(given[0]):
            return "is always true"
        return ""

    def _why_echo(self, actual: Node, expected: Node) -> str:
        mock = field_text(self.value_of(actual), "function")
        told = [
            text(argument)
            for node in self.nodes
            if node.type == "call_expression" and _path(node).startswith(f"{mock}.mock")
            for argument in arguments(node)
        ]
        echoes = mock and told == [text(expected)]
        return "only checks what the test told a mock to do" if echoes else ""

    def _note(self, node: Node, dead: str = "", weak: str = "") -> None:
        if self._is_swallowed(node) and not (self.context and _path(node).startswith(self.context)):
            dead = "is swallowed: its failure is caught and dropped"
        elif self.only_mocks:
            dead = dead or "only checks what the test told a mock to do"
        if dead == "is always true" and self._follows_bare_call(node):
            return  # "It got this far": a test that nothing throws, which can fail.
        self.note(node, dead, weak)

    def _follows_bare_call(self, node: Node) -> bool:
        previous = node.parent.prev_named_sibling if node.parent else None
        while previous and previous.type == "comment":
            previous = previous.prev_named_sibling
        if not previous or previous.type != "expression_statement":
            return False
        return not text(previous).startswith((*FRAMEWORK, f"{self.context}."))

    def _is_swallowed(self, node: Node) -> bool:
        for inner in self.enclosing(node):
            if inner.type in FUNCTIONS:
                return False
            handler = inner.parent.child_by_field_name("handler") if inner.parent else None
            body = handler.child_by_field_name("body") if handler else None
            if body and inner.type == "statement_block":
                return all(
                    statement.type == "comment" or text(statement).startswith("console.")
                    for statement in body.named_children
                )
        return False
