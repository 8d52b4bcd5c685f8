"""What the calls and names in a test's expressions do: assert, sleep, skip or run code."""

import ast
import re

from refute.suite.python.assertions import CATCH_ALLS, OUTCOMES, Place, Record
from refute.suite.python.conditions import as_condition
from refute.suite.python.helpers import Helpers
from refute.suite.python.local_values import PURE_BUILTINS
from refute.suite.python.modules import Definition
from refute.syntax.nodes import Function, keyword, last_name, strings

ASSERTS = re.compile(r"_*(assert|fail(If|Unless|$)|raise_for_status|(no_)?(fn|re_)match_lines?)")
MAY_ASSERT = re.compile(r"_*(check|verify|expect|ensure|compare|should|must|eq_$|ok_$|is_$|test)")
SLEEPS = frozenset({"time.sleep", "asyncio.sleep", "trio.sleep", "anyio.sleep", "gevent.sleep"})
INERT = re.compile(r"(time|logging|logger|log|warnings|traceback|typing)\.|print$|range$")
SKIPS = frozenset({"skip", "skipTest", "xfail", "SkipTest"})


class Expressions:
    def __init__(self, record: Record, helpers: Helpers) -> None:
        self.record, self.helpers, self.modules = record, helpers, helpers.modules
        self.definition, self.values, self.found = record.definition, record.values, record.found

    def walk(self, root: ast.expr, place: Place) -> None:
        pending: list[ast.AST] = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Call) and self._call(node, place):
                pending += [*node.args, *node.keywords]
                if not self.values.dotted(node.func):
                    pending.append(node.func)
            elif isinstance(node, ast.Name | ast.Attribute) and self._reference(node, place):
                continue
            else:
                if isinstance(node, ast.Yield | ast.YieldFrom) and self.record.is_test:
                    self.record.assertion(node, place)
                elif isinstance(node, ast.Subscript | ast.BinOp) and not self.record.is_constant(
                    node
                ):
                    self.record.runs(place)
                pending += ast.iter_child_nodes(node)

    def _call(self, call: ast.Call, place: Place) -> bool:
        """Notes what a call does, and tells whether its callee needs no further look."""
        name, full = last_name(call.func), self.values.dotted(call.func)
        if full in SLEEPS and call.args and self.values.constant(call.args[0]) != 0:
            if not (place.deferred or place.unreachable or self._patches_time()):
                self.found.sleeps.append(self.record.source.span(call))
            return True
        if full.startswith(("pytest.", "self.")) and name in {*SKIPS, "importorskip"}:
            self.record.skip(call)
        elif full.startswith("pytest.") and name in OUTCOMES:
            self.record.assertion(call, place, raised="BaseException", weak=_too_broad(call))
        elif helper := self._helper(call.func):
            self._follow(call, helper, place)
        elif ASSERTS.match(name):
            weak = _too_broad(call) if name == "assertRaises" else ""
            self.record.assertion(call, place, as_condition(call), weak=weak)
        elif self._may_assert(call, name):
            self.record.assertion(call, place, raised="Exception")
            self.record.runs(place)
        else:
            return bool(INERT.match(full)) or call in self.record.mocks.calls
        return True

    def _may_assert(self, call: ast.Call, name: str) -> bool:
        """A call made for its effect alone, to something that may well be an assertion."""
        parent = self.values.parents[call]
        parent = self.values.parents[parent] if isinstance(parent, ast.Await) else parent
        if name == "expect" or (name.startswith("check_") and "subprocess" in self.values.imports):
            return True
        if not isinstance(parent, ast.Expr | ast.withitem):
            return False
        match call.func:
            case _ if MAY_ASSERT.match(name) or name in OUTCOMES or keyword(call, "check"):
                return True
            case ast.Name(id=local) if local in self.values.bindings:
                is_method = self.values.dotted(self.values.assigned(call.func) or call).startswith(
                    "self."
                )
                return is_method or isinstance(self.values.bindings[local][0], ast.arg)
            case ast.Attribute(value=ast.Name(id="self" | "cls") | ast.Call(ast.Name(id="super"))):
                return name not in ("subTest", "addCleanup", "setUp")
        return "test" in self.values.imports.get(name, "").rpartition(".")[0]

    def _patches_time(self) -> bool:
        return any(text.endswith("sleep") for text in strings(self.definition.node))

    def _reference(self, node: ast.Name | ast.Attribute, place: Place) -> bool:
        """Notes what using a name does, and tells whether its parts need no further look."""
        if isinstance(node, ast.Attribute) and node.attr.startswith("assert"):
            if isinstance(self.values.parents[node], ast.Expr):
                self.record.assertion(node, place, dead="is never called")
                return True
            self.record.assertion(node, place)
        elif not isinstance(node.ctx, ast.Load):
            pass
        elif helper := self._helper(node):
            self.record.runs(place)
            self.found.asserts_indirectly |= self.helpers.may_assert(helper)
        elif isinstance(node, ast.Attribute):
            self.record.runs(place)
        elif node.id not in self.values.bindings:
            if not (node.id in PURE_BUILTINS and self._is_constant_use(node)):
                self.record.runs(place)
        elif isinstance(self.values.parents[node], ast.Call) and not self.record.is_constant(node):
            self.record.runs(place)
        return False

    def _is_constant_use(self, builtin: ast.Name) -> bool:
        parent = self.values.parents[builtin]
        return not isinstance(parent, ast.Call) or self.record.is_constant(parent)

    def _helper(self, node: ast.expr) -> Definition | None:
        """The function or class of test code that an expression names."""
        found = None
        match node:
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name):
                owner = self.definition.owner
                found = self.modules.members(owner).get(name) if owner else None
            case ast.Name(id=name) if name in self.values.bindings:
                pass
            case _:
                found = self.modules.resolve(self.definition.module, node)
        return found if found and isinstance(found.node, Function | ast.ClassDef) else None

    def _follow(self, call: ast.Call, helper: Definition, place: Place) -> None:
        effects = self.helpers.effects(helper)
        if isinstance(helper.node, ast.ClassDef):
            self.found.asserts_indirectly |= self.helpers.may_assert(helper)
            self.record.runs(place)
            return
        live = [found for found in effects.assertions if not found.dead]
        if live or (
            ASSERTS.match(last_name(call)) and (effects.may_raise or not effects.assertions)
        ):
            weak = live and all(found.weak for found in live)
            reason = "asserts only that a value exists, or its type" if weak else ""
            self.record.assertion(call, place, raised="BaseException", weak=reason)
        elif effects.assertions and not effects.may_raise:
            self.record.assertion(call, place, dead="has no assertion that can fail")
        self.found.asserts_indirectly |= effects.asserts_indirectly
        self.found.skips += effects.skips
        if effects.may_raise or getattr(helper.node, "decorator_list", None):
            self.record.runs(place)


def _too_broad(call: ast.Call) -> str:
    broad = call.args and last_name(call.args[0]) in CATCH_ALLS and not keyword(call, "match")
    return "passes for any error at all, a typo included" if broad else ""
