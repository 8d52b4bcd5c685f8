"""Finds the tests that pytest or unittest would collect from a module."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from refute.libraries._pytest_tests import fixture_decorator
from refute.project.pytest_config import PytestConfig
from refute.suite.python.modules import Definition, Module, Modules
from refute.syntax.nodes import Function, definitions, last_name, statements

CASE_BASE = re.compile(r"TestCase|Test(s|Base)?$")


@dataclass(frozen=True)
class Collected:
    name: str
    definition: Definition
    marks: tuple[ast.expr, ...]
    """The decorators and `pytestmark`s of what encloses it."""
    replaced_on: int = 0
    """The line of a later definition of the same name, which is the one that runs."""


class Collector:
    def __init__(self, module: Module, modules: Modules, config: PytestConfig) -> None:
        self.module, self.modules, self.config = module, modules, config
        self.by_pytest = config.is_test_module(module.path)
        self._runners = cache(self._find_runners)

    def collect(self) -> list[Collected]:
        return list(self._scope(self.module.source.tree.body, None, "", ()))

    def _scope(
        self,
        body: list[ast.stmt],
        owner: Definition | None,
        prefix: str,
        marks: tuple[ast.expr, ...],
    ) -> Iterator[Collected]:
        nodes = list(statements(body))
        if _opts_out(nodes, ""):
            nodes = nodes if owner and self._heirs(owner) else []
        if isinstance(given := definitions(nodes).get("pytestmark"), ast.Assign):
            marks += tuple(getattr(given.value, "elts", [given.value]))
        replaced = _replaced(body)
        for node in nodes:
            found: list[Collected] = []
            if isinstance(node, Function) and self._is_test(node, owner):
                found = [Collected(prefix + node.name, Definition(self.module, node, owner), marks)]
            elif isinstance(node, ast.ClassDef) and self._holds_tests(node, owner):
                inner, name = Definition(self.module, node), f"{prefix}{node.name}."
                found = list(self._scope(node.body, inner, name, (*marks, *node.decorator_list)))
            if found and not _opts_out(nodes, getattr(node, "name", "") + "."):
                for test in found:
                    yield replace(test, replaced_on=replaced[node]) if node in replaced else test

    def _holds_tests(self, node: ast.ClassDef, owner: Definition | None) -> bool:
        in_case = owner and self._is_case(owner)  # No runner looks for classes there.
        return not in_case and bool(self._runners(Definition(self.module, node)))

    def _is_test(self, node: Function, owner: Definition | None) -> bool:
        by_name = self.by_pytest and self.config.is_test_function(node.name)
        by_unittest = node.name.startswith("test") or node.name == "runTest"
        function = (by_name or by_unittest) and Definition(self.module, node).function
        if not function or fixture_decorator(function):
            return False
        if any(last_name(mark) in ("property", "nottest") for mark in node.decorator_list):
            return False
        if owner is None:
            return by_name and not self._serves_cases(node)
        return any(
            (by_unittest if self._is_case(runner) else by_name)
            and (runner == owner or self._inherits(runner, node))
            for runner in self._runners(owner)
        )

    def _serves_cases(self, node: Function) -> bool:
        """Whether it gives a value in a module of unittest's, which collects no functions."""
        last = node.body[-1]
        if not (isinstance(last, ast.Return) and last.value and node.args.args):
            return False
        return any(self._is_case(Definition(self.module, found)) for found in self.module.classes)

    def _inherits(self, heir: Definition, node: Function) -> bool:
        return self.modules.members(heir)[node.name].node is node

    def _find_runners(self, owner: Definition) -> list[Definition]:
        """The collected classes through which the methods of `owner` run."""
        return [found for found in (owner, *self._heirs(owner)) if self._is_collected(found)]

    def _heirs(self, owner: Definition) -> list[Definition]:
        classes = (Definition(self.module, node) for node in self.module.classes if node.bases)
        return [heir for heir in classes if owner in self.modules.lineage(heir)[0][1:]]

    def _is_case(self, owner: Definition) -> bool:
        return any(map(CASE_BASE.search, self.modules.lineage(owner)[1]))

    def _is_collected(self, owner: Definition) -> bool:
        assert isinstance(owner.node, ast.ClassDef)
        members = self.modules.members(owner)
        if "__test__" in members and _opts_out([members["__test__"].node], ""):
            return False
        named = self.by_pytest and self.config.is_test_class(owner.node.name)
        return self._is_case(owner) or (
            named and members.keys().isdisjoint({"__init__", "__new__"})
        )


def _opts_out(nodes: list[ast.stmt], prefix: str) -> bool:
    return any(
        isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Constant)
        and not node.value.value
        and ast.unparse(node.targets[0]) == f"{prefix}__test__"
        for node in nodes
    )


def _replaced(body: list[ast.stmt]) -> dict[ast.stmt, int]:
    """Definitions that a later one overwrites before anything has kept hold of them."""
    earlier: dict[str, ast.stmt] = {}
    replaced = {}
    for index, node in enumerate(body):
        if isinstance(node, Function | ast.ClassDef):
            if old := earlier.get(node.name):
                since = (
                    part for s in body[body.index(old) + 1 : index + 1] for part in ast.walk(s)
                )
                if not any(isinstance(part, ast.Name) and part.id == node.name for part in since):
                    replaced[old] = node.lineno
            earlier[node.name] = node
    return replaced
