"""Whether a test can get at production code. Whatever is not known might, so it counts."""

import ast
import builtins
import sys
import unittest
from functools import cache

from refute.suite.layout import is_among_tests
from refute.suite.python.modules import Definition, Module, Modules
from refute.suite.python.statements import INERT_FIXTURES
from refute.syntax.nodes import Function, imported_names

TOOLS = frozenset({"pytest", "mock", "hypothesis", "pytest_mock", "freezegun"})
# These run or read code by name, or talk to it in another process.
INDIRECT = frozenset(
    {"subprocess", "importlib", "runpy", "pkgutil", "doctest", "multiprocessing", "pickle"}
    | {"socket", "urllib", "http", "sys", "os", "pathlib", "glob", "codecs", "ctypes", "gc"}
    | {"__import__", "__file__", "eval", "exec", "open", "globals"}
)
BY_NAME = frozenset({"importorskip", "getfixturevalue", "main"})
PLAIN_BASES = frozenset({"unittest.TestCase", "unittest.IsolatedAsyncioTestCase"})


class ProductionUse:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._used_by, self._setters = cache(self._find_used), cache(self._find_setters)

    def reaches_production(self, test: Definition) -> bool:
        seen = [test]
        for current in seen:
            used = self._used_by(current)
            if used is None:
                return True
            seen += [found for found in dict.fromkeys(used) if found not in seen]
        return False

    def _find_used(self, user: Definition) -> list[Definition] | None:
        """The test code that `user` refers to, or None if it may refer to anything else."""
        nodes = list(ast.walk(user.node))
        imported = imported_names(nodes)
        if any(self._is_beyond_tools(user.module, name) for name in imported.values()):
            return None
        names = (node for node in nodes if isinstance(node, ast.Name))
        used: list[Definition | None] = []
        for name in {node.id for node in names if not user.scopes.bindings(node)}:
            if found := self.modules.lookup(user.module, name):
                if found.module is not user.module and not is_among_tests(found.module.path):
                    return None
                used.append(found)
            elif name in user.module.imports:
                if self._is_beyond_tools(user.module, user.module.imports[name]):
                    return None
            elif name in INDIRECT or user.module.has_star or not hasattr(builtins, name):
                return None
        for node in nodes:
            match node:
                case ast.Attribute(attr=name) if name in BY_NAME:
                    return None
                case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name) if user.owner:
                    used += self._state(user.owner, name)
        if isinstance(user.node, Function):
            wanted = set(user.fixture_names) - INERT_FIXTURES
            is_injected = user.node.name.startswith("test") or user.node.decorator_list
            used += [self.modules.fixture(user, name) for name in wanted if is_injected]
        return None if None in used else [found for found in used if found]

    def _state(self, owner: Definition, name: str) -> list[Definition | None]:
        """What can have put an attribute on `self`; None stands for code elsewhere."""
        members = self.modules.members(owner)
        if name not in members and hasattr(unittest.TestCase, name):
            return []
        is_base = getattr(owner.node, "name", "") in owner.module.base_names
        if is_base or set(self.modules.lineage(owner)[1]) - PLAIN_BASES:
            return [None]
        if name in members:
            return [members[name] if isinstance(members[name].node, Function) else None]
        return [*self._setters(owner).get(name, [None])]

    def _find_setters(self, owner: Definition) -> dict[str, list[Definition]]:
        setters: dict[str, list[Definition]] = {}
        for member in self.modules.members(owner).values():
            for node in ast.walk(member.node):
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                    setters.setdefault(node.attr, []).append(member)
        return setters

    def _is_beyond_tools(self, module: Module, dotted: str) -> bool:
        top = dotted.partition(".")[0]
        if top in INDIRECT or (top not in TOOLS and top not in sys.stdlib_module_names):
            return True
        return self.modules.is_own(module, top)
