"""Walks the statements of a test, and of the helpers that it calls, for all that could fail it."""

import ast
from dataclasses import replace

from refute.suite.python.assertions import WIDTHS, Place, Record
from refute.suite.python.conditions import ALWAYS, as_condition
from refute.suite.python.expressions import INERT, SKIPS, Expressions
from refute.suite.python.helpers import Helpers
from refute.suite.python.local_values import UNKNOWN
from refute.suite.python.modules import Definition
from refute.suite.verdicts import Effects
from refute.syntax.nodes import Function, blocks, last_name, strings

INERT_FIXTURES = frozenset(
    {"tmp_path", "tmpdir", "tmp_path_factory", "monkeypatch", "capsys", "capfd", "caplog"}
    | {"mocker", "request", "recwarn"}
)
PROTOCOLS = frozenset({"hash", "iter", "repr", "sorted"})


def effects_of(definition: Definition, helpers: Helpers, test_name: str = "") -> Effects:
    """What running a definition can do. `test_name` is empty for a helper or fixture."""
    return _Walker(definition, helpers, test_name).walk()


class _Walker:
    def __init__(self, definition: Definition, helpers: Helpers, test_name: str) -> None:
        self.definition, self.helpers, self.modules = definition, helpers, helpers.modules
        self.record = record = Record(definition, test_name)
        self.values, self.found, self.is_test = record.values, record.found, record.is_test
        self.expressions = Expressions(record, helpers)

    def walk(self) -> Effects:
        node = self.definition.node
        self._block(node.body if isinstance(node, Function | ast.ClassDef) else [node], Place())
        if self.is_test and isinstance(node, Function):
            self._surroundings(node)
            if not self.found.assertions:
                self.found.expects_no_error |= _only_imports(node) or self._ends_in_a_trial(node)
        return self.found

    def _ends_in_a_trial(self, test: Function) -> bool:
        """Whether its last call can tell nothing but that it did not raise, as `hash(x)` can."""
        match test.body[-1]:
            case ast.Expr(value=ast.Call() as call) | ast.Expr(value=ast.Await(value=call)):
                name = last_name(call)
                return (
                    self.values.is_builtin(name) and name in PROTOCOLS
                ) or name in self.definition.module.validators
        return False

    def _surroundings(self, test: Function) -> None:
        """Fixtures, decorators and doctests can fail a test whose own body cannot."""
        for name in set(self.definition.fixture_names) - INERT_FIXTURES:
            self._uses(self.modules.fixture(self.definition, name))
        for mark in test.decorator_list:
            callee = mark.func if isinstance(mark, ast.Call) else mark
            name = self.values.dotted(callee)
            if ".mark." not in name and not name.startswith(("unittest.", "mock.")):
                self._uses(self.modules.resolve(self.definition.module, callee))
                self.found.asserts_indirectly |= not name.startswith("hypothesis.")
                self.found.expects_no_error |= name == "hypothesis.given"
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
                self.expressions.walk(condition, place)
                if _runs_for_effect(previous) and self._is_true(condition):
                    self.record.near_miss(node, ALWAYS, harmless=True)
                else:
                    self.record.assertion(node, place, condition)
            case ast.Expr(value=ast.Call() as call) if (
                _runs_for_effect(previous)
                and last_name(call) == "assertTrue"
                and self._is_true(as_condition(call))
            ):
                self.record.near_miss(node, ALWAYS, harmless=True)
            case ast.Expr(value=ast.Compare() as comparison):
                self.expressions.walk(comparison, place)
                self.record.near_miss(node, "lacks its `assert`")
            case ast.Raise(exc=error):
                if error and last_name(error) in SKIPS:
                    self.record.skip(node)
                elif error is None or last_name(error) == "AssertionError":
                    self.record.assertion(node, place)
                elif self.is_test and not (place.deferred or place.unreachable or place.catches):
                    self.record.assertion(node, place, raised="Exception")
                else:
                    self.record.runs(place)
                    # A helper raises to fail its caller.
                    is_heard = not (self.is_test or place.unreachable or place.catches)
                    is_stub = last_name(error) == "NotImplementedError"
                    self.found.asserts_indirectly |= is_heard and not is_stub
            case ast.If(test=condition) | ast.While(test=condition):
                self._branches(node, condition, place)
            case ast.For(iter=items) | ast.AsyncFor(iter=items):
                self.expressions.walk(items, place)
                never = place.unreachable or self._is_empty(items)
                self._block(node.body, replace(place, in_loop=True, unreachable=never))
                self._block(node.orelse, place)
            case ast.Try() | ast.TryStar():
                self._block(node.body, place.catching(self._discarded(node)))
                for block in (node.orelse, node.finalbody, *(h.body for h in node.handlers)):
                    self._block(block, place)
            case ast.With(items=items) | ast.AsyncWith(items=items):
                for manager in (item.context_expr for item in items):
                    if last_name(manager) == "suppress" and isinstance(manager, ast.Call):
                        place = place.catching([last_name(error) for error in manager.args])
                    else:
                        self.expressions.walk(manager, place)
                self._block(node.body, place)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._nested(node, place)
            case ast.Import() | ast.ImportFrom():
                self.record.runs(place)
            case _:
                for part in ast.iter_child_nodes(node):
                    if isinstance(part, ast.expr):
                        self.expressions.walk(part, place)
                for block in blocks(node):
                    self._block(block, place)

    def _is_true(self, condition: ast.expr | None) -> bool:
        return isinstance(condition, ast.Constant) and condition.value is True

    def _is_empty(self, items: ast.expr) -> bool:
        return self.values.constant(items) in ([], (), {}, "") or ast.unparse(items) == "range(0)"

    def _branches(self, node: ast.If | ast.While, condition: ast.expr, place: Place) -> None:
        self.expressions.walk(condition, place)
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
            self.expressions.walk(part, place)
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


def _only_imports(test: Function) -> bool:
    imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(test))
    calls = {last_name(n) for part in test.body for n in ast.walk(part) if isinstance(n, ast.Call)}
    loaders = calls & {"import_module", "__import__", "importorskip", "reload"}
    return bool(imports or loaders) and calls <= {*loaders, "print"}


def _runs_for_effect(node: ast.stmt | None) -> bool:
    """Whether a statement runs code and keeps no result that an assertion could look at."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Call | ast.Await) and last_name(node.value) != "print"
    if isinstance(node, ast.With | ast.For | ast.AsyncWith | ast.Try):
        return _runs_for_effect(node.body[-1])
    return isinstance(node, ast.Import | ast.ImportFrom)
