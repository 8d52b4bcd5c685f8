"""What a condition shows of the values that it tests, and how it guards the code behind it."""

import ast
from abc import ABC

from refute.syntax import terms as t
from refute.syntax.lowering import version_tests
from refute.syntax.lowering.builder import last_name, path_of
from refute.syntax.lowering.expressions import Expressions
from refute.syntax.summary import Guard
from refute.syntax.terms import UNKNOWN, Ref

# Calls that say nothing of their argument's type.
MEASURES = frozenset({"len", "any", "all", "bool", "int", "float", "str", "abs", "min", "max"})
TYPE_CHECKING = "TYPE_CHECKING"


class Conditions(Expressions, ABC):
    def decide(self, test: ast.expr) -> bool | None:
        """What the Python version and platform alone make of a test."""
        if test not in self.decided:
            self.decided[test] = version_tests.decide(test, self.file.target)
        return self.decided[test]

    def guard_by(self, test: ast.expr, term: Ref, holds: bool) -> int:
        decided = self.decide(test)
        if decided is holds or (holds and is_main_test(test)):
            return self.guard
        return self.add_guard(Guard(self.guard, term, elsewhere=decided is not None, holds=holds))

    def assume(self, test: ast.expr, holds: bool) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.assume(operand, not holds)
            case ast.BoolOp(op, values):
                self._assume_each(values, holds, all_of_them=isinstance(op, ast.And) == holds)
            case ast.Compare(left, [op], [right]):
                self._assume_comparison(left, op, right, holds)
            case ast.Call():
                self._assume_call(test, holds)
            case ast.NamedExpr(target, value):
                self.assume(value, holds)
                self.assume(target, holds)
            case ast.Name(name) if holds and name != TYPE_CHECKING:
                self.narrow(test, t.NotNone(self.again(test)))

    def _assume_each(self, tests: list[ast.expr], holds: bool, all_of_them: bool) -> None:
        if all_of_them:
            for test in tests:
                self.assume(test, holds)
            return
        ends = []
        for test in tests:
            outer = self.branch()
            self.assume(test, holds)
            ends.append(self.flow)
            self.flow = outer
        self.flow.join(ends, self.merge)

    def _assume_comparison(
        self, left: ast.expr, op: ast.cmpop, right: ast.expr, holds: bool
    ) -> None:
        same = isinstance(op, ast.Is | ast.Eq | ast.In) == holds
        match left, right:
            case (_, ast.Constant(None)) if isinstance(left, ast.Name | ast.NamedExpr):
                none = t.Constant(None, "NoneType")
                if isinstance(op, ast.Is | ast.IsNot):
                    self.narrow(left, none if same else t.NotNone(self.again(left)))
            case (ast.Call(ast.Name("type"), [subject]) | ast.Attribute(subject, "__class__"), _):
                if same:
                    self.narrow(subject, t.Narrowed(self.again(subject), self.again(right), True))
                else:
                    self.narrow(subject, t.Opaque())
            case (ast.Attribute(ast.Call(ast.Name("type"), [subject]), "__name__"), _):
                self.narrow(subject, t.Opaque())
            case (ast.Attribute(ast.Attribute(subject, "__class__"), "__name__"), _):
                self.narrow(subject, t.Opaque())
            case (_, ast.Name() | ast.Attribute()) if same and isinstance(op, ast.Is | ast.IsNot):
                self.narrow(left, t.Merge((self.again(left), self.again(right))))
            case (ast.Call(ast.Name("getattr")), _) | (ast.Call(), ast.Constant(None)):
                self._assume_call(left, True)

    def _assume_call(self, call: ast.Call, holds: bool) -> None:
        name, term = last_name(call.func), self.terms[self.calls.get(call, UNKNOWN)]
        if not call.args or not isinstance(term, t.Call):
            return
        subject = call.args[0]
        if name == "isinstance" and len(term.arguments) == 2:
            self.narrow(subject, t.Narrowed(self.again(subject), term.arguments[1], holds))
        elif name in ("hasattr", "getattr", "callable", "issubclass"):
            if holds:
                asked = self.terms[term.arguments[1]] if len(term.arguments) > 1 else None
                text = asked.value if type(asked) is t.Constant and name == "hasattr" else ""
                self.narrow(subject, t.Tested(term.arguments[0], UNKNOWN, str(text)))
        elif name in ("all", "any") and isinstance(subject, ast.GeneratorExp | ast.ListComp):
            # The items were tested, perhaps for their type.
            items = subject.generators[0].iter
            self.unit.mutated.add(last_name(items))
            self.narrow(items, t.Held(last_name(items), self.again(items)))
        elif name not in MEASURES:
            self.narrow(subject, t.Tested(term.arguments[0], term.callee))

    def widen(self, subject: ast.expr, classes: Ref) -> None:
        if path_of(subject):
            self.narrow(subject, t.Suspected(self.again(subject), classes))

    def again(self, node: ast.expr) -> Ref:
        """The value of an expression whose claims are already noted."""
        evaluated, self.evaluated = self.evaluated, False
        value = self.lower(node.target if isinstance(node, ast.NamedExpr) else node)
        self.evaluated = evaluated
        return value

    def narrow(self, subject: ast.expr, term: t.Term) -> None:
        path = path_of(subject)
        if not path:
            return
        value = self.flow.names[path] = self.add(term)
        if not path.isidentifier():
            self.paths.setdefault(path.partition(".")[0], set()).add(path)
        elif not isinstance(term, t.NotNone | t.Constant) and self.kind == "function":
            # A closure made in this branch sees the narrowed value too.
            self.unit.bound.get(path, []).append(value)
        if self.lambda_names is not None:
            self.lambda_names = self.lambda_names | {path}


def is_main_test(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and last_name(test.left) == "__name__"
