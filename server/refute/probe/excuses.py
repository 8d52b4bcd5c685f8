"""Why a call that ended badly may still be no finding. Each prevents a kind of false alarm."""

import ast
import re
import sys

from refute.probe.executor import End, Outcome
from refute.probe.purity import impurity
from refute.probe.reading.expected_errors import documented
from refute.probe.reading.implied_conditions import HANDLES_ODD_INPUT
from refute.probe.shapes import RECEIVER
from refute.probe.specification import Specification
from refute.probe.targets import MODULE, Target
from refute.probe.values import Arguments, Built, datetimes, magnitude, parts
from refute.syntax.nodes import keyword, last_name

SMALL = 20
"""Beyond numbers and lengths of this size, running out of stack is fair."""
MODEST = 1000
"""Beyond this, so is a long run."""
SURROUNDINGS = frozenset({"OSError", "EOFError", "ImportError", "MemoryError"})
# Compiled libraries pass on an OSError as one of another class.
OF_THE_DISK = re.compile(
    r"unable to open database file|Read-only file system|Permission denied|No such file or dir"
)
# Of stack, or of a Decimal's digits.
RUNS_OUT = frozenset({"RecursionError", "InvalidOperation"})
TOO_LARGE = re.compile(
    r"Exceeds the limit|year -?\d+ is out of range|year must be in|too large|too big"
)
EMPTY_ROWS = (["var_keyword"], ["var_positional", "var_keyword"])
WRONG_TYPE = frozenset({"TypeError", "AttributeError"})
WRONG_VALUE = WRONG_TYPE | {"ValueError", "KeyError", "InvalidOperation"}
TYPE_GUARD = re.compile(r"not (?:all\(+)?isinstance\((?P<value>.*?), (?P<types>.*)\)")
NEVER_RAISES = re.compile(r"\b[Nn]ever (?:raises|throws|crashes)(?:[.;]|$)", re.MULTILINE)
NOT_A_CONTAINER = re.compile(
    r"attribute '(?:get|items|keys|values)'|not (?:iterable|subscriptable)|indices must"
)
NAIVE_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?")
POSITION = re.compile(r"i|\w*(?:index|idx|pos|position|offset|line|lineno|start|begin)", re.I)
ABSENCE = re.compile(
    r"\b(?:missing|optional|absent|default|lacks?|without|if (?:\w+ )?present|no )"
)


def for_exception(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    types, target = set(outcome.types), spec.target
    if outcome.deliberate or spec.refusals.cover(outcome.types) or types & SURROUNDINGS:
        return True
    if OF_THE_DISK.search(outcome.message):
        return True
    if not any(map(target.holds, outcome.lines)):
        return True  # it never got as far as the function's own code
    if "Mock" in outcome.message or ("None" in outcome.message and _has_empty_row(arguments)):
        return True
    if "offset-naive" in outcome.message:
        return not _is_given_naive_time(arguments)
    if "OverflowError" in types or TOO_LARGE.search(outcome.message):
        return True
    if types & RUNS_OUT and magnitude(arguments) > SMALL:
        return True
    if outcome.message.startswith("zip() argument"):
        return True  # `strict=True` asks for it
    if types & {"ZeroDivisionError", "ValueError"} and _has_saturated(target, arguments):
        return True
    if "ValueError" in types and _is_refused_by_an_extension(target, outcome):
        return True
    if "IndexError" in types and _runs_no_command(target, arguments, outcome):
        return True
    helpers = [each for each in target.helpers if _holds(each, outcome.lines)]
    if any(types & documented(ast.get_docstring(each) or "") for each in helpers):
        return True
    takes_any = any(p.shape.holds_any(frozenset({"any"})) for p in spec.signature.parameters)
    if types & (WRONG_VALUE if takes_any else WRONG_TYPE) and _is_loosely_typed(spec, arguments):
        return not _misses_a_check(target, outcome) and not _needs_an_optional_key(target, outcome)
    if _trusts_its_json(target, outcome):
        return True
    if "KeyError" in types and _lacks_a_field(spec, arguments, outcome):
        return True
    if HANDLES_ODD_INPUT.search(target.docstring.lower()):
        return False
    if "KeyError" in types:
        return _names_no_option(spec, arguments, outcome) or _is_unknown_id(arguments, outcome)
    return "IndexError" in types and _points_into_an_object(spec, arguments)


def for_misfit(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    if spec.target.is_wrapped:
        return True  # the annotation describes the function inside the wrapper
    if _has_empty_row(arguments):
        return True
    is_passed_on = outcome.misfit != "None" or None in parts(arguments)
    return (
        outcome.is_mocked
        or bool(outcome.files)
        or (is_passed_on and _is_loosely_typed(spec, arguments))
    )


def looks_endless(target: Target, arguments: Arguments, outcome: Outcome) -> bool:
    """Only a loop that need not end can hang: recursion and `for` over a range are just slow."""
    if outcome.end not in (End.LONG, End.BUSY, End.WAITING) or magnitude(arguments) > MODEST:
        return False
    if outcome.is_paced or outcome.is_mocked:
        return False
    if outcome.end == End.WAITING:
        return not _waits_for_another(target, outcome)
    is_recursive = len(outcome.lines) > len(set(outcome.lines))
    loop = None if is_recursive else open_loop(target, outcome)
    if loop is None:
        return False
    # A loop that polls or serves ends when its surroundings change.
    nodes = list(ast.walk(loop))
    return not (impurity(nodes, target.dotted) or any(isinstance(n, ast.Await) for n in nodes))


def _waits_for_another(target: Target, outcome: Outcome) -> bool:
    """Whether it has a time-out, or waits for what another task does with the same object."""
    calls = [n for n in target.reach if isinstance(n, ast.Call) and _holds(n, outcome.lines[-1:])]
    is_timed = any(
        keyword(n, "timeout") or (last_name(n) == "acquire" and n.args[1:]) for n in calls
    )
    is_locking = all(last_name(call) == "acquire" for call in calls)
    return is_timed or (target.takes_instance and not is_locking)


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


def _holds(node: ast.stmt | ast.expr, lines: list[int]) -> bool:
    return any(node.lineno <= line <= (node.end_lineno or 0) for line in lines)


def _has_empty_row(arguments: Arguments) -> bool:
    """A class that takes only `**fields` is built with none, which no real one lacks."""
    built = (part for part in parts(arguments) if isinstance(part, Built))
    return any([p.passing for p in each.parameters] in EMPTY_ROWS for each in built)


def _has_saturated(target: Target, arguments: Arguments) -> bool:
    """`1 + exp(-37)` is exactly 1, which is a limit of floats and not of the function."""
    calls = {last_name(node.func) for node in target.reach if isinstance(node, ast.Call)}
    return bool(calls & {"exp", "tanh", "erf"}) and magnitude(arguments) > SMALL // 4


def _is_refused_by_an_extension(target: Target, outcome: Outcome) -> bool:
    """A compiled library's ValueError is as deliberate as the `raise` of one in Python."""
    calls = (node for node in target.reach if isinstance(node, ast.Call))
    failed = outcome.positions[-1] if outcome.is_innermost else []
    at = (n for n in calls if [n.lineno, n.end_lineno, n.col_offset, n.end_col_offset] == failed)
    callee = next((call.func for call in at), None)
    package = target.dotted(callee).partition(".")[0] if callee else ""
    return package not in ("", MODULE, *sys.stdlib_module_names)


def _runs_no_command(target: Target, arguments: Arguments, outcome: Outcome) -> bool:
    """Whether it only passed on an empty list, which `subprocess` refuses with an IndexError."""
    calls = (n for n in target.reach if isinstance(n, ast.Call) and _holds(n, outcome.lines[-1:]))
    commands = (
        call.args[0] if call.args else keyword(call, "args")
        for call in calls
        if target.dotted(call.func).startswith("subprocess.")
    )
    return any(isinstance(c, ast.Name) and arguments.get(c.id) in ([], ()) for c in commands)


def _is_loosely_typed(spec: Specification, arguments: Arguments) -> bool:
    """Whether refute had to guess a type, as for the values of `dict[str, Any]`."""
    guessed = frozenset({"any", "variable"})
    loose = [p.name for p in spec.signature.parameters if p.shape.holds_any(guessed)]
    keywords = (node for node in spec.target.reach if isinstance(node, ast.keyword))
    is_unpacked = any(not each.arg and ast.unparse(each.value) in loose for each in keywords)
    given = (arguments[name] for name in loose if name in arguments)
    is_bare = any("any" in p.shape.kinds and p.name in arguments for p in spec.signature.parameters)
    return is_unpacked or is_bare or any(value not in ([], {}, (), set()) for value in given)


def _trusts_its_json(target: Target, outcome: Outcome) -> bool:
    """Code that lets `json.loads` raise for bad text does not mean to cope with other JSON."""
    parses = any(isinstance(n, ast.Call) and last_name(n) == "loads" for n in target.reach)
    copes = any(isinstance(node, ast.ExceptHandler) for node in target.reach)
    is_of_shape = "KeyError" in outcome.types or NOT_A_CONTAINER.search(outcome.message)
    return parses and not copes and bool(is_of_shape)


def _misses_a_check(target: Target, outcome: Outcome) -> bool:
    """Code that turns away JSON of the wrong type means to cope with it, in every part."""
    if NEVER_RAISES.search(target.docstring):
        return True
    if WRONG_TYPE.isdisjoint(outcome.types) or not target.holds(outcome.lines[-1]):
        return False
    own = (ast.unparse(node) for node in ast.walk(target.node) if isinstance(node, ast.UnaryOp))
    guards = [found for text in own if (found := TYPE_GUARD.fullmatch(text))]
    # One that vets several of the values inside its arguments is a validator.
    if len({each["value"] for each in guards}.difference(target.places)) > 1:
        return True
    vets_containers = any(re.search(r"\b(?:dict|list|Mapping)\b", each["types"]) for each in guards)
    return vets_containers and bool(NOT_A_CONTAINER.search(outcome.message))


def _needs_an_optional_key(target: Target, outcome: Outcome) -> bool:
    """Whether it fails on `d["k"]`, having shown with `d.get("k")` that the key may be missing."""
    if "KeyError" not in outcome.types:
        return False
    own = list(ast.walk(target.node))
    reads = {
        f"{ast.unparse(node.value)}.get({outcome.message}"
        for node in own
        if isinstance(node, ast.Subscript) and _holds(node, outcome.lines[-1:])
        if ast.unparse(node.slice) == outcome.message
    }
    return any(
        ast.unparse(node).startswith((*reads,)) for node in own if isinstance(node, ast.Call)
    )


def _is_given_naive_time(arguments: Arguments) -> bool:
    """A mix of naive and aware times is the caller's fault, and an object sets its own times."""
    given = {name: value for name, value in arguments.items() if name != RECEIVER}
    if any(each.tzinfo for each in datetimes(arguments)) or datetimes(arguments.get(RECEIVER)):
        return False
    texts = (part for part in parts(given) if isinstance(part, str))
    return bool(datetimes(given)) or any(map(NAIVE_TIME.fullmatch, texts))


def _names_no_option(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    """`unit: str = "seconds"` takes one of a few words, which its hint does not list."""
    passed = (arguments.get(each.name) for each in spec.signature.arguments if each.optional)
    return any(type(v) is str and repr(v).lower() == outcome.message.lower() for v in passed)


def _is_unknown_id(arguments: Arguments, outcome: Outcome) -> bool:
    """An id comes of an earlier call on the same object, and a drawn one names nothing."""
    ids = (repr(value) for name, value in arguments.items() if name.endswith("_id"))
    return RECEIVER in arguments and outcome.message in ids


def _points_into_an_object(spec: Specification, arguments: Arguments) -> bool:
    """In `line_of(state, line)`, refute cannot see which lines the state has."""
    is_position = any(POSITION.fullmatch(name) for name, v in arguments.items() if type(v) is int)
    return is_position and any(isinstance(value, Built) for value in arguments.values())


def _lacks_a_field(spec: Specification, arguments: Arguments, outcome: Outcome) -> bool:
    """`user["name"]` makes a dict a record, whose keys its hint has no way to state."""
    if not any(p.shape.holds_any(frozenset({"dict"})) for p in spec.signature.parameters):
        return False
    constants = (node for node in spec.target.reach if isinstance(node, ast.Constant))
    is_field = any(repr(each.value) == outcome.message for each in constants)
    if _needs_an_optional_key(spec.target, outcome):
        return False
    return is_field and not ABSENCE.search(spec.target.docstring.lower())
