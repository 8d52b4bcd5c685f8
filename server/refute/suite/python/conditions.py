"""Whether an asserted condition can be false, and how much it says when it is true."""

import ast
import re

from refute.suite.python.local_values import UNKNOWN, Values
from refute.suite.python.mocks import Mocks
from refute.syntax.nodes import last_name

ALWAYS = "is always true"
ITSELF = "compares a value with itself"
ECHO = "only checks what the test told a mock to do"
COMPARISONS: dict[str, type[ast.cmpop]] = {
    **dict.fromkeys(("assertEqual", "assertEquals", "assertAlmostEqual"), ast.Eq),
    **{f"assert{kind}Equal": ast.Eq for kind in ("List", "Dict", "Set", "Tuple", "Count")},
    "assertNotEqual": ast.NotEq,
    "assertIs": ast.Is,
    "assertIsNot": ast.IsNot,
    "assertIn": ast.In,
    "assertNotIn": ast.NotIn,
    "assertLess": ast.Lt,
    "assertGreater": ast.Gt,
    "assertLessEqual": ast.LtE,
    "assertGreaterEqual": ast.GtE,
}
OPPOSITES = {(ast.Is, ast.IsNot), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)}
# Tests whose subject is that a thing equals itself, or stays the same from one read to the next.
ABOUT_EQUALITY = re.compile(r"(?<![a-z])(eq|cmp|ne|le|ge)(?![a-z])|equal|compar|order|hash|ident")
ABOUT_REFLEXIVITY = re.compile(r"reflex|(?<![a-z])nan(?![a-z])|__eq__")
ABOUT_STABILITY = re.compile(
    r"cach|lazy|memo|stab|determin|consisten|idempot|singleton|repeat|seed"
)
PREDICATE = re.compile(
    r"_?(is|has|can|should|was|match|search|contains|exists|check|valid|ok|succ)"
)
MISSPELT_MOCK_ASSERTION = re.compile(r"(called|awaited)_(once|with|once_with)|not_called|has_calls")


def as_condition(call: ast.Call) -> ast.expr | None:
    """The condition that a unittest assertion states."""
    name = last_name(call)
    if any(isinstance(arg, ast.Starred) for arg in call.args):
        return None
    match name, call.args:
        case _, [left, right, *_] if name in COMPARISONS:
            return ast.Compare(left, [COMPARISONS[name]()], [right])
        case "assertTrue", [value, *_]:
            return value
        case "assertFalse", [value, *_]:
            return ast.UnaryOp(ast.Not(), value)
        case "assertIsNone" | "assertIsNotNone", [value, *_]:
            operator = ast.Is() if name == "assertIsNone" else ast.IsNot()
            return ast.Compare(value, [operator], [ast.Constant(None)])
        case "assertIsInstance", [value, kind, *_]:
            return ast.Call(ast.Name("isinstance", ast.Load()), [value, kind], [])
    return None


class Conditions:
    def __init__(self, values: Values, mocks: Mocks, subject: str) -> None:
        self.values, self.mocks, self.subject = values, mocks, subject.lower()

    def why_certain(self, condition: ast.expr) -> str:
        """Why the condition cannot be false, as the rest of a sentence; empty if it can be."""
        match condition:
            case ast.Tuple(elts=[ast.expr() as first, *_]) if not isinstance(first, ast.Starred):
                return "asserts a tuple, which is always true"
            case ast.List(elts=[first, *_]) if not isinstance(first, ast.Starred):
                return "asserts a list, which is always true"
            case ast.GeneratorExp() | ast.Lambda():
                return "asserts a generator or a lambda, which is always true"
            case ast.JoinedStr(values=parts) if any(isinstance(p, ast.Constant) for p in parts):
                return "asserts a string, which is always true"
            case ast.BoolOp(op=ast.Or(), values=parts):
                if any(map(self.why_certain, parts)) or _covers_both_cases(parts):
                    return ALWAYS
            case ast.BoolOp(op=ast.And(), values=parts) if all(map(self.why_certain, parts)):
                return ALWAYS
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, ast.Name(id="object")]):
                return ALWAYS
            case ast.Call(func=ast.Attribute(attr=name)) if MISSPELT_MOCK_ASSERTION.fullmatch(name):
                if self.mocks.calls:
                    return "is not one of a mock's assertions, so it is always true"
        value = self.values.constant(condition)
        if value is not UNKNOWN:
            return ALWAYS if value else ""
        if isinstance(condition, ast.Compare) and len(condition.ops) == 1:
            return self._why_comparison(condition.left, condition.ops[0], condition.comparators[0])
        return ""

    def _why_comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        match left, operator, right:
            case ast.Call(func=ast.Name(id="len")), ast.GtE(), ast.Constant(value=0):
                return ALWAYS
        if isinstance(operator, ast.Eq | ast.Is) and (
            self.mocks.echoes(left, right) or self.mocks.echoes(right, left)
        ):
            return ECHO
        left, right = self.values.unaliased(left), self.values.unaliased(right)
        reflexive = isinstance(operator, ast.Eq | ast.Is | ast.LtE | ast.GtE)
        same = reflexive and ast.dump(left) == ast.dump(right)
        return ITSELF if same and self._is_settled(left, operator) else ""

    def _is_settled(self, value: ast.expr, operator: ast.cmpop) -> bool:
        """Whether comparing `value` with itself tests neither `__eq__` nor a property's cache."""
        if ABOUT_REFLEXIVITY.search(self.subject):
            return False
        match value:
            case ast.Name() if isinstance(operator, ast.Is):
                return True
            case ast.Name():
                made = self.values.assigned(value)
                by_function = isinstance(made, ast.Call) and last_name(made).islower()
                about_equality = ABOUT_EQUALITY.search(self.subject)
                return not about_equality or (by_function and isinstance(operator, ast.Eq))
            case ast.Call(func=ast.Name(id="len" | "type"), args=[inner]):
                return self._is_settled(inner, ast.Is())
            case ast.Attribute() | ast.Subscript() if not isinstance(operator, ast.Is):
                has_call = any(isinstance(part, ast.Call) for part in ast.walk(value))
                return not (has_call or self._expects_sameness())
        return False

    def _expects_sameness(self) -> bool:
        return bool(ABOUT_EQUALITY.search(self.subject) or ABOUT_STABILITY.search(self.subject))

    def why_weak(self, condition: ast.expr) -> str:
        """How little the condition says, as the rest of a sentence; empty if it pins a value."""
        match condition:
            case ast.Compare(ops=[ast.IsNot() | ast.NotEq()], comparators=[ast.Constant(None)]):
                return "passes for any value but None"
            case ast.Compare(
                left=ast.Call(func=ast.Name(id="len")),
                ops=[ast.Gt() | ast.NotEq()],
                comparators=[ast.Constant(value=0)],
            ):
                return "passes for anything that is not empty"
            case ast.Compare(left=ast.Call() as left, ops=[ast.Eq()], comparators=[right]):
                constructs = not last_name(left).islower() or last_name(left) == "hash"
                if ast.dump(left) == ast.dump(right) and not constructs:
                    return "" if self._expects_sameness() else "compares a call with itself"
            case ast.Call(func=ast.Name(id="isinstance" | "callable" | "hasattr")):
                return "checks what kind of thing a value is, not the value"
            case ast.Name():
                made = self.values.assigned(condition)
                if isinstance(made, ast.Call) and last_name(made) not in ("all", "any", "bool"):
                    names = (last_name(made), condition.id)
                    return "" if any(map(PREDICATE.match, names)) else "passes for any truthy value"
            case ast.BoolOp(op=ast.And(), values=parts) if all(map(self.why_weak, parts)):
                return self.why_weak(parts[0])
        return ""


def _covers_both_cases(parts: list[ast.expr]) -> bool:
    """`x or not x`, or `x is None or x is not None`."""
    for one in parts:
        if any(isinstance(part, ast.Call) for part in ast.walk(one)):
            continue
        for other in parts:
            match one, other:
                case _, ast.UnaryOp(op=ast.Not()) if ast.dump(other.operand) == ast.dump(one):
                    return True
                case ast.Compare(a, [first], [b]), ast.Compare(c, [second], [d]):
                    same = (ast.dump(a), ast.dump(b)) == (ast.dump(c), ast.dump(d))
                    if same and (type(first), type(second)) in OPPOSITES:
                        return True
    return False
