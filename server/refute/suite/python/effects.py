"""Walks a test's body, and the helpers that it calls, for all that could fail it."""

import ast
import re
from dataclasses import dataclass, replace

from refute.suite.python.conditions import ALWAYS, ECHO, ITSELF, Conditions, as_condition
from refute.suite.python.mocks import Mocks
from refute.suite.python.modules import (
    Definition,
    Function,
    Modules,
    blocks,
    keyword,
    last_name,
    requested_fixtures,
    strings,
)
from refute.suite.python.values import PURE_BUILTINS, UNKNOWN, Values
from refute.suite.verdicts import Assertion, Effects, quoted

# pytest's outcomes derive from BaseException, so `except Exception` lets them through.
OUTCOMES = frozenset({"raises", "warns", "deprecated_call", "fail", "RaisesGroup"})
ASSERTS = re.compile(r"_*(assert|fail(If|Unless|$)|raise_for_status|(no_)?(fn|re_)match_lines?)")
MAY_ASSERT = re.compile(r"_*(check|verify|expect|ensure|compare|should|must|eq_$|ok_$|is_$|test)")
SLEEPS = frozenset({"time.sleep", "asyncio.sleep", "trio.sleep", "anyio.sleep", "gevent.sleep"})
INERT = re.compile(r"(time|logging|logger|log|warnings|traceback|typing)\.|print$|range$")
SKIPS = frozenset({"skip", "skipTest", "xfail", "SkipTest"})
INERT_FIXTURES = frozenset(
    {"tmp_path", "tmpdir", "tmp_path_factory", "monkeypatch", "capsys", "capfd", "caplog"}
    | {"mocker", "request", "recwarn"}
)
MAX_DEPTH = 12


@dataclass(frozen=True)
class Place:
    """What becomes of a failure at some point in a body."""

    unreachable: bool = False
    catches: str = ""
    """The widest of AssertionError, Exception and BaseException that is discarded here."""
    in_loop: bool = False
    deferred: bool = False
    """In a nested function or a polling loop."""


WIDTHS = ["", "AssertionError", "Exception", "BaseException"]


class Helpers:
    """The effects of helpers and fixtures, each worked out once."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._known: dict[Definition, Effects] = {}
        self._depth = 0

    def effects(self, helper: Definition) -> Effects:
        if helper not in self._known:
            self._known[helper] = Effects(may_raise=True, asserts_indirectly=True)  # If it recurs.
            if self._depth < MAX_DEPTH:
                self._depth += 1
                self._known[helper] = Walker(helper, self).walk()
                self._depth -= 1
        return self._known[helper]

    def may_assert(self, helper: Definition) -> bool:
        effects = self.effects(helper)
        return effects.asserts_indirectly or any(not found.dead for found in effects.assertions)


class Walker:
    def __init__(self, definition: Definition, helpers: Helpers, test_name: str = "") -> None:
        self.definition, self.helpers, self.is_test = definition, helpers, bool(test_name)
        self.modules, self.source = helpers.modules, definition.module.source
        self.values = Values(definition.node, definition.module)
        self.mocks = Mocks(self.values)
        subject = test_name or getattr(definition.node, "name", "")
        self.conditions = Conditions(self.values, self.mocks, subject)
        self.found = Effects()

    def walk(self) -> Effects:
        node = self.definition.node
        self._block(node.body if isinstance(node, Function | ast.ClassDef) else [node], Place())
        if self.is_test and isinstance(node, Function):
            self._surroundings(node)
        return self.found

    def _surroundings(self, test: Function) -> None:
        """Fixtures, decorators and doctests can fail a test whose own body cannot."""
        for name in set(requested_fixtures(test)) - INERT_FIXTURES:
            self._uses(self.modules.fixture(self.definition, name))
        for mark in test.decorator_list:
            callee = mark.func if isinstance(mark, ast.Call) else mark
            name = self.values.dotted(callee)
            if ".mark." not in name and not name.startswith(("unittest.", "mock.")):
                self._uses(self.modules.resolve(self.definition.module, callee))
                self.found.asserts_indirectly |= not name.startswith("hypothesis.")
            elif last_name(mark) == "filterwarnings":
                self.found.asserts_indirectly |= any("error" in text for text in strings(mark))
        members = self.modules.members(self.definition.owner) if self.definition.owner else {}
        for name in members.keys() & {"tearDown", "teardown_method", "asyncTearDown"}:
            self.found.asserts_indirectly |= self.helpers.may_assert(members[name])
        # A class's only test may be there so that its set-up runs.
        if sum(name.startswith("test") for name in members) == 1:
            for name in members.keys() & {"setUpClass", "setup_class"}:
                self._uses(members[name])
        self.found.asserts_indirectly |= ">>>" in (ast.get_docstring(test) or "")

    def _uses(self, helper: Definition | None) -> None:
        self.found.may_raise = True
        self.found.asserts_indirectly |= bool(helper and self.helpers.may_assert(helper))

    def _block(self, body: list[ast.stmt], place: Place) -> None:
        previous = None
        for node in body:
            self._statement(node, place, previous)
            if self._ends_block(node):
                place = replace(place, unreachable=True)
            previous = node

    def _ends_block(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.If) and (value := self.values.constant(node.test)) is not UNKNOWN:
            return any(map(self._ends_block, node.body if value else node.orelse))
        return isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue)

    def _statement(self, node: ast.stmt, place: Place, previous: ast.stmt | None) -> None:
        match node:
            case ast.Assert(test=condition):
                self._expression(condition, place)
                if not (_runs_for_effect(previous) and self._is_true(condition)):
                    self._assertion(node, place, condition)
            case ast.Expr(value=ast.Call() as call) if (
                _runs_for_effect(previous)
                and last_name(call) == "assertTrue"
                and self._is_true(as_condition(call))
            ):
                pass  # "It got this far": a test that nothing raises, which can fail.
            case ast.Raise(exc=error):
                if error and last_name(error) in SKIPS:
                    self._skip(node)
                elif error is None or last_name(error) == "AssertionError":
                    self._assertion(node, place)
                elif self.is_test and not (place.deferred or place.unreachable or place.catches):
                    self._assertion(node, place, raised="Exception")
                else:
                    self._runs(place)
            case ast.If(test=condition) | ast.While(test=condition):
                self._branches(node, condition, place)
            case ast.For(iter=items) | ast.AsyncFor(iter=items):
                self._expression(items, place)
                never = place.unreachable or self._is_empty(items)
                self._block(node.body, replace(place, in_loop=True, unreachable=never))
                self._block(node.orelse, place)
            case ast.Try() | ast.TryStar():
                self._block(node.body, _catching(place, self._discarded(node)))
                for block in (node.orelse, node.finalbody, *(h.body for h in node.handlers)):
                    self._block(block, place)
            case ast.With(items=items) | ast.AsyncWith(items=items):
                for manager in (item.context_expr for item in items):
                    if last_name(manager) == "suppress" and isinstance(manager, ast.Call):
                        place = _catching(place, [last_name(error) for error in manager.args])
                    else:
                        self._expression(manager, place)
                self._block(node.body, place)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._nested(node, place)
            case ast.Import() | ast.ImportFrom():
                self._runs(place)
            case _:
                for part in ast.iter_child_nodes(node):
                    if isinstance(part, ast.expr):
                        self._expression(part, place)
                for block in blocks(node):
                    self._block(block, place)

    def _is_true(self, condition: ast.expr | None) -> bool:
        return isinstance(condition, ast.Constant) and condition.value is True

    def _is_empty(self, items: ast.expr) -> bool:
        return self.values.constant(items) in ([], (), {}, "") or ast.unparse(items) == "range(0)"

    def _branches(self, node: ast.If | ast.While, condition: ast.expr, place: Place) -> None:
        self._expression(condition, place)
        value, dead = self.values.constant(condition), replace(place, unreachable=True)
        inside = replace(place, in_loop=True, deferred=True) if type(node) is ast.While else place
        self._block(node.body, inside if value is UNKNOWN or value else dead)
        self._block(node.orelse, place if value is UNKNOWN or not value else dead)

    def _nested(self, node: Function | ast.ClassDef, place: Place) -> None:
        if isinstance(node, ast.ClassDef):
            given = [*node.bases, *(option.value for option in node.keywords)]
        else:
            given = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        for part in (*node.decorator_list, *given):
            self._expression(part, place)
        is_method = isinstance(self.values.parents[node], ast.ClassDef)
        is_called = is_method or node.decorator_list or self.values.mentions(node.name)
        never = place.unreachable or not (is_called or isinstance(node, ast.ClassDef))
        self._block(node.body, Place(unreachable=never, deferred=True))

    def _discarded(self, node: ast.Try | ast.TryStar) -> list[str]:
        """The exceptions that the handlers drop without a trace."""
        if node.orelse and not all(map(self._is_idle, node.orelse)):
            return []
        names = []
        for handler in node.handlers:
            caught = getattr(handler.type, "elts", [handler.type])
            kinds = [last_name(kind) if kind else "BaseException" for kind in caught]
            if all(map(self._is_idle, handler.body)):
                names += kinds
            elif not set(WIDTHS).isdisjoint(kinds):
                break
        # Leaving early on success means that what follows the `try` can tell that it failed.
        leaves = isinstance(node.body[-1], ast.Return | ast.Break | ast.Continue | ast.Assign)
        return [] if leaves and len(node.body) > 1 else names

    def _is_idle(self, node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Continue() | ast.Expr(value=ast.Constant()):
                return True
            case ast.Return(value=None):
                return self.is_test
            case ast.Assert(test=condition):
                return self._is_true(condition)
            case ast.Expr(value=ast.Call(func=callee)):
                return bool(INERT.match(self.values.dotted(callee))) or last_name(callee) in SKIPS
        return False

    def _expression(self, root: ast.expr, place: Place) -> None:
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
                if isinstance(node, ast.Yield | ast.YieldFrom) and self.is_test:
                    self._assertion(node, place)
                elif isinstance(node, ast.Subscript | ast.BinOp) and not self._is_constant(node):
                    self._runs(place)
                pending += ast.iter_child_nodes(node)

    def _is_constant(self, node: ast.expr) -> bool:
        return self.values.constant(node) is not UNKNOWN

    def _call(self, call: ast.Call, place: Place) -> bool:
        """Notes what a call does, and tells whether its callee needs no further look."""
        name, full = last_name(call.func), self.values.dotted(call.func)
        if full in SLEEPS and call.args and self.values.constant(call.args[0]) != 0:
            if not (place.deferred or place.unreachable or self._patches_time()):
                self.found.sleeps.append(self.source.span(call))
            return True
        if full.startswith(("pytest.", "self.")) and name in {*SKIPS, "importorskip"}:
            self._skip(call)
        elif full.startswith("pytest.") and name in OUTCOMES:
            self._assertion(call, place, raised="BaseException", weak=_too_broad(call))
        elif helper := self._helper(call.func):
            self._follow(call, helper, place)
        elif ASSERTS.match(name):
            weak = _too_broad(call) if name == "assertRaises" else ""
            self._assertion(call, place, as_condition(call), weak=weak)
        elif self._may_assert(call, name):
            self._assertion(call, place, raised="Exception")
            self._runs(place)
        else:
            return bool(INERT.match(full)) or call in self.mocks.calls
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
                return isinstance(self.values.bindings[local][0], ast.arg)
            case ast.Attribute(value=ast.Name(id="self" | "cls") | ast.Call(ast.Name(id="super"))):
                return name not in ("subTest", "addCleanup", "setUp")
        return "test" in self.values.imports.get(name, "").rpartition(".")[0]

    def _patches_time(self) -> bool:
        return any(text.endswith("sleep") for text in strings(self.definition.node))

    def _reference(self, node: ast.Name | ast.Attribute, place: Place) -> bool:
        """Notes what using a name does, and tells whether its parts need no further look."""
        if isinstance(node, ast.Attribute) and node.attr.startswith("assert"):
            if isinstance(self.values.parents[node], ast.Expr):
                self._assertion(node, place, dead="is never called")
                return True
            self._assertion(node, place)
        elif not isinstance(node.ctx, ast.Load):
            pass
        elif helper := self._helper(node):
            self._runs(place)
            self.found.asserts_indirectly |= self.helpers.may_assert(helper)
        elif isinstance(node, ast.Attribute):
            self._runs(place)
        elif node.id not in self.values.bindings:
            if not (node.id in PURE_BUILTINS and self._is_constant_use(node)):
                self._runs(place)
        elif isinstance(self.values.parents[node], ast.Call) and not self._is_constant(node):
            self._runs(place)
        return False

    def _is_constant_use(self, builtin: ast.Name) -> bool:
        parent = self.values.parents[builtin]
        return not isinstance(parent, ast.Call) or self._is_constant(parent)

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
            self._runs(place)
            return
        live = [found for found in effects.assertions if not found.dead]
        if live or (
            ASSERTS.match(last_name(call)) and (effects.may_raise or not effects.assertions)
        ):
            weak = live and all(found.weak for found in live)
            reason = "asserts only that a value exists, or its type" if weak else ""
            self._assertion(call, place, raised="BaseException", weak=reason)
        elif effects.assertions and not effects.may_raise:
            self._assertion(call, place, dead="has no assertion that can fail")
        self.found.asserts_indirectly |= effects.asserts_indirectly
        self.found.skips += effects.skips
        if effects.may_raise or getattr(helper.node, "decorator_list", None):
            self._runs(place)

    def _skip(self, node: ast.stmt | ast.Call) -> None:
        self.found.skips += 1
        statement = node if isinstance(node, ast.stmt) else self.values.parents[node]
        if self.values.parents.get(statement) is self.definition.node:
            if isinstance(node, ast.Call) and last_name(node) == "importorskip":
                self.found.may_raise = True
            else:
                self.found.skipped = True

    def _runs(self, place: Place) -> None:
        if place.catches in WIDTHS[2:]:
            self.found.swallows = True
        elif not place.unreachable:
            self.found.may_raise = True

    def _assertion(
        self,
        node: ast.stmt | ast.expr,
        place: Place,
        condition: ast.expr | None = None,
        raised: str = "AssertionError",
        weak: str = "",
        dead: str = "",
    ) -> None:
        harmless = False
        if place.unreachable:
            dead, harmless = "is never reached", not condition or self._is_constant(condition)
        elif WIDTHS.index(place.catches) >= WIDTHS.index(raised):
            dead, harmless = "is swallowed: its failure is caught and dropped", place.in_loop
            # A helper that may assert is often called for the error that it lets through.
            harmless |= raised != "AssertionError" and last_name(node) not in OUTCOMES
        elif self.is_test and self.mocks.are_all_that_runs:
            dead = dead or ECHO
        elif condition:
            dead = self.conditions.why_certain(condition)
            harmless = dead == ITSELF or (dead == ALWAYS and self._is_constant(condition))
            weak = self.conditions.why_weak(condition)
        code = quoted(ast.unparse(node)) if dead or weak else ""
        dead, weak = dead and f"{code} {dead}", weak and f"{code} {weak}"
        self.found.assertions.append(Assertion(self.source.span(node), dead, weak, harmless))


def _catching(place: Place, names: list[str]) -> Place:
    widest = max((place.catches, *(name for name in names if name in WIDTHS)), key=WIDTHS.index)
    return replace(place, catches=widest)


def _runs_for_effect(node: ast.stmt | None) -> bool:
    """Whether a statement runs code and keeps no result that an assertion could look at."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Call | ast.Await) and last_name(node.value) != "print"
    if isinstance(node, ast.With | ast.For | ast.AsyncWith | ast.Try):
        return _runs_for_effect(node.body[-1])
    return isinstance(node, ast.Import | ast.ImportFrom)


def _too_broad(call: ast.Call) -> str:
    broad = call.args and last_name(call.args[0]) in WIDTHS[2:] and not keyword(call, "match")
    return "passes for any error at all, a typo included" if broad else ""
