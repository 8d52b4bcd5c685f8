"""Why a call that ended badly may still be no finding. Each prevents a kind of false alarm."""

import ast
import re

from refute.probe.executor import End, Outcome
from refute.probe.reading.expected_errors import documented
from refute.probe.reading.implied_conditions import HANDLES_ODD_INPUT
from refute.probe.specification import Specification
from refute.probe.targets import TRANSPARENT_DECORATORS, Target
from refute.probe.values import Arguments, Built, magnitude, parts
from refute.syntax.nodes import last_name

SMALL = 20
"""Beyond numbers and lengths of this size, running out of stack is fair."""
MODEST = 1000
"""Beyond this, so is a long run."""
SURROUNDINGS = frozenset({"OSError", "EOFError", "ImportError", "MemoryError"})
# Of stack, or of a Decimal's digits.
RUNS_OUT = frozenset({"RecursionError", "InvalidOperation"})
TOO_LARGE = re.compile(r"Exceeds the limit|year -?\d+ is out of range|year must be in|too large")
POSITION = re.compile(r"i|\w*(?:index|idx|pos|position|offset|line|lineno|start|begin)", re.I)
ABSENCE = re.compile(
    r"\b(?:missing|optional|absent|default|lacks?|without|if (?:\w+ )?present|no )"
)


def for_exception(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    types, target = set(outcome.types), spec.target
    if outcome.deliberate or spec.refusals.cover(outcome.types) or types & SURROUNDINGS:
        return True
    if not outcome.lines:
        return True  # it never got as far as the function's own code
    if "OverflowError" in types or TOO_LARGE.search(outcome.message):
        return True
    if types & RUNS_OUT and magnitude(arguments) > SMALL:
        return True
    if outcome.message.startswith("zip() argument"):
        return True  # `strict=True` asks for it
    if types & {"ZeroDivisionError", "ValueError"} and _has_saturated(target, arguments):
        return True
    helpers = [each for each in target.helpers if _holds(each, outcome.lines)]
    if any(types & documented(ast.get_docstring(each) or "") for each in helpers):
        return True
    if types & {"TypeError", "AttributeError"} and _is_loosely_typed(spec, arguments):
        return True
    if "KeyError" in types and _lacks_a_field(spec, arguments, outcome):
        return True
    if HANDLES_ODD_INPUT.search(target.docstring.lower()):
        return False
    if "KeyError" in types:
        return _names_no_option(spec, arguments, outcome)
    return "IndexError" in types and _points_into_an_object(spec, arguments)


def for_misfit(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    if spec.target.decorators - TRANSPARENT_DECORATORS:
        return True  # the annotation describes the function inside the wrapper
    return outcome.misfit != "None" and _is_loosely_typed(spec, arguments)


def looks_endless(target: Target, arguments: Arguments, outcome: Outcome) -> bool:
    """Only a loop that need not end can hang: recursion and `for` over a range are just slow."""
    if outcome.end not in (End.LONG, End.BUSY, End.WAITING) or magnitude(arguments) > MODEST:
        return False
    if outcome.end == End.WAITING:
        calls = (last_name(node.func) for node in target.reach if isinstance(node, ast.Call))
        return "sleep" not in calls
    is_recursive = len(outcome.lines) > len(set(outcome.lines))
    return not is_recursive and open_loop(target, outcome) is not None


def open_loop(target: Target, outcome: Outcome) -> ast.While | ast.For | None:
    """The outermost loop with no fixed end that the call was in when it was stopped."""
    loops = [node for node in target.reach if isinstance(node, ast.While | ast.For)]
    return next((each for each in loops if _holds(each, outcome.lines) and _is_open(each)), None)


def _is_open(loop: ast.While | ast.For) -> bool:
    if isinstance(loop, ast.While):
        return True
    calls = [node.func for node in ast.walk(loop) if isinstance(node, ast.Call)]
    growers = {f"{ast.unparse(loop.iter)}.{method}" for method in ("append", "extend", "insert")}
    source = last_name(loop.iter.func) if isinstance(loop.iter, ast.Call) else ""
    return source in ("count", "cycle") or not growers.isdisjoint(map(ast.unparse, calls))


def _holds(node: ast.stmt, lines: list[int]) -> bool:
    return any(node.lineno <= line <= (node.end_lineno or 0) for line in lines)


def _has_saturated(target: Target, arguments: Arguments) -> bool:
    """`1 + exp(-37)` is exactly 1, which is a limit of floats and not of the function."""
    calls = {last_name(node.func) for node in target.reach if isinstance(node, ast.Call)}
    return bool(calls & {"exp", "tanh", "erf"}) and magnitude(arguments) > SMALL // 4


def _is_loosely_typed(spec: Specification, arguments: Arguments) -> bool:
    """Whether refute had to guess a type, as for the values of `dict[str, Any]`."""
    guessed = frozenset({"any", "variable"})
    loose = [p.name for p in spec.signature.parameters if p.shape.holds_any(guessed)]
    keywords = (node for node in spec.target.reach if isinstance(node, ast.keyword))
    is_unpacked = any(not each.arg and ast.unparse(each.value) in loose for each in keywords)
    return is_unpacked or any(type(p) is int for name in loose for p in parts(arguments.get(name)))


def _names_no_option(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    """`unit: str = "seconds"` takes one of a few words, which its hint does not list."""
    passed = (arguments.get(each.name) for each in spec.signature.arguments if each.optional)
    return any(type(v) is str and repr(v).lower() == outcome.message.lower() for v in passed)


def _points_into_an_object(spec: Specification, arguments: Arguments) -> bool:
    """In `line_of(state, line)`, refute cannot see which lines the state has."""
    is_position = any(POSITION.fullmatch(name) for name, v in arguments.items() if type(v) is int)
    return is_position and any(isinstance(value, Built) for value in arguments.values())


def _lacks_a_field(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    """`user["name"]` makes a dict a record, whose keys its hint has no way to state."""
    if not any(p.shape.holds_any(frozenset({"dict"})) for p in spec.signature.parameters):
        return False
    reads = [node.slice for node in spec.target.reach if isinstance(node, ast.Subscript)]
    is_field = any(isinstance(k, ast.Constant) and repr(k.value) == outcome.message for k in reads)
    return is_field and not ABSENCE.search(spec.target.docstring.lower())
