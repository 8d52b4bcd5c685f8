"""Tells when an assertion sees only what the test itself told a mock to say."""

import ast
from functools import cached_property

from refute.libraries._patches import api_name, patch_of
from refute.suite.python.local_values import PURE_BUILTINS, Values
from refute.suite.python.modules import Definition
from refute.syntax.nodes import Function, keyword, last_name

# With these, a mock runs or mirrors real code.
REAL_BEHAVIOUR = frozenset({"wraps", "spec", "spec_set", "autospec"})


class Mocks:
    def __init__(self, definition: Definition, values: Values) -> None:
        self.definition, self.values = definition, values
        module = definition.module
        nodes = values.nodes if "mock" in module.source.text else []
        calls = ((node, module.nodes.call(node)) for node in nodes if isinstance(node, ast.Call))
        self.calls = {
            node: call
            for node, call in calls
            if call and api_name(call.callee).startswith(("mock.", "mocker."))
        }
        """The calls of a mock library."""

    def echoes(self, left: ast.expr, right: ast.expr) -> bool:
        """Whether `left` is a mock's answer, and `right` is what it was told to answer."""
        answer = self.values.assigned(left) or left
        answer = answer.value if isinstance(answer, ast.Await) else answer
        match answer:
            case ast.Call(func=mock) | ast.Attribute(value=mock, attr="return_value"):
                told = [] if self._is_real(mock) else self._told.get(self.values.dotted(mock), [])
                is_told = len(told) == 1 and ast.dump(told[0]) == ast.dump(right)
                return is_told and not self._may_be_replaced(mock, told[0])
        return False

    def _may_be_replaced(self, mock: ast.expr, answer: ast.expr) -> bool:
        """Whether the mock was stored on an object which was then used, and may have changed."""
        name = self.values.dotted(mock)
        is_stored = any(
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and self.values.dotted(node) == name
            for node in self.values.nodes
        )
        uses = self.values.uses.get(name.partition(".")[0], ())
        return is_stored and any(answer.lineno < use.lineno < mock.lineno for use in uses)

    def _is_real(self, node: ast.expr) -> bool:
        """A name that was imported before a patch is still the real thing."""
        return isinstance(node, ast.Name) and node.id in self.values.imports

    @cached_property
    def _told(self) -> dict[str, list[ast.expr]]:
        """Every answer that the test sets, by the full name of the mock."""
        told: dict[str, list[ast.expr]] = {}
        for call in self.calls:
            if value := keyword(call, "return_value"):
                for name in self._names(call):
                    told.setdefault(name, []).append(value)
        for node in self.values.nodes:
            match node:
                case ast.Assign(targets=[ast.Attribute(value=mock, attr="return_value")]):
                    told.setdefault(self.values.dotted(mock), []).append(node.value)
                case ast.Attribute(attr="side_effect") | ast.keyword(arg="side_effect" | "wraps"):
                    return {}
        told.pop("", None)
        return told

    def _names(self, call: ast.Call) -> list[str]:
        """The names under which the mock that `call` makes can be reached."""
        names = []
        if (patch := patch_of(self.calls[call])) and patch.form == "patch":
            names = [patch.path or ""]
        elif patch and call.args:
            names = [f"{self.values.dotted(call.args[0])}.{name}" for name in patch.names]
        match self.values.parents[call]:
            case ast.Assign(targets=[holder]) | ast.withitem(optional_vars=ast.expr() as holder):
                names.append(self.values.dotted(holder))
        return names

    @cached_property
    def are_all_that_runs(self) -> bool:
        """Whether the test makes mocks, and touches nothing but them and literals."""
        test = self.values.function
        if not self.calls or not isinstance(test, Function):
            return False
        if set(self.definition.fixture_names) - {"mocker"}:
            return False
        if any(mark not in self.calls for mark in test.decorator_list):
            return False
        if any(given.arg in REAL_BEHAVIOUR for call in self.calls for given in call.keywords):
            return False
        if any(last_name(call) in ("spy", "create_autospec", "dict") for call in self.calls):
            return False
        patched = {name for call in self.calls for name in self._names(call) if name}
        return all(
            self._is_staged(use, patched) for uses in self.values.uses.values() for use in uses
        )

    def _is_staged(self, use: ast.Name, patched: set[str]) -> bool:
        if self.values.is_builtin(use.id):
            return use.id in PURE_BUILTINS or use.id.endswith(("Error", "Exception", "print"))
        if use.id in self.values.bindings and use.id not in ("self", "cls", "mocker"):
            return True
        node: ast.expr = use
        while True:
            name = self.values.dotted(node)
            if name in patched and not self._is_real(node):
                return True
            if name.startswith(("self.assert", "pytest.raises", "unittest.mock.")):
                return True
            parent = self.values.parents[node]
            if not isinstance(parent, ast.Attribute):
                return parent in self.calls and (
                    node is parent.func or last_name(parent) == "object"
                )
            node = parent
