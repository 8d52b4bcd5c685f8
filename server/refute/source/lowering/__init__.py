"""Turns a syntax tree into a summary, in one pass that follows scopes and control flow."""

import ast
import contextlib

from refute.source.lowering.builder import File, Lowered
from refute.source.lowering.definitions import Scope, rebound_by_others
from refute.source.lowering.forwarding import Function
from refute.source.summary import UNGUARDED, Deferred, Summary, Target, Unit
from refute.source.terms import UNKNOWN
from refute.source.text import Source, Unreadable, parse

Functions = dict[object, Lowered]
LAZY_ANNOTATIONS_SINCE = (3, 14)


def summarise(
    source: Source, target: Target, is_stub: bool, is_library: bool, functions: Functions | None
) -> Summary:
    """`functions` carries lowered functions from one version of a text to the next."""
    tree = source.tree
    lazy = is_stub or target.version >= LAZY_ANNOTATIONS_SINCE or _asks_for_lazy_annotations(tree)
    file = File(source.lines, target, is_stub, lazy, is_library, earlier=functions or {})
    scope = Scope(file, "module", 0)
    scope.evaluated = not is_stub and not is_library
    scope.shared = rebound_by_others(source.text, "global")
    try:
        scope.run(tree.body)
    except RecursionError as error:
        raise Unreadable("nested too deeply to check") from error
    if functions is not None:
        functions.clear()
        functions.update(file.functions)
    lowered = scope.finish()
    lowered.unit.rebound = frozenset(scope.shared)
    lowered.unit.is_dynamic |= lowered.notes.writes_globals
    return Summary(lowered.unit, lowered.notes, is_stub, lazy)


def summarise_function(
    node: Function, lines: list[str], target: Target, lazy_annotations: bool, class_name: str
) -> Lowered:
    """The body of one function, which starts on the second of `lines`."""
    file = File(lines, target, False, lazy_annotations)
    try:
        return Scope(file, "class", 0, class_name).function_body(node, 2)
    except RecursionError as error:
        raise Unreadable("nested too deeply to check") from error


def summarise_deferred(deferred: Deferred) -> Unit:
    lines = deferred.text.split("\n")
    with contextlib.suppress(Unreadable):
        if node := function_in(lines):
            return summarise_function(node, ["", *lines], *deferred[1:]).unit
    return Unit(returns={UNKNOWN: UNGUARDED})


def function_in(lines: list[str]) -> Function | None:
    """The one function that fills these lines, parsed as if they began on line 2."""
    is_indented = bool(lines) and lines[0][:1].isspace()
    try:
        body = parse("\n".join(["if 1:" * is_indented, *lines, ""])).body
    except Unreadable:
        return None
    if is_indented and len(body) == 1 and isinstance(body[0], ast.If) and not body[0].orelse:
        body = body[0].body
    if len(body) != 1 or not isinstance(body[0], ast.FunctionDef | ast.AsyncFunctionDef):
        return None
    return body[0] if body[0].end_lineno == len(lines) + 1 else None


def _asks_for_lazy_annotations(tree: ast.Module) -> bool:
    futures = [
        s for s in tree.body[:8] if isinstance(s, ast.ImportFrom) and s.module == "__future__"
    ]
    return any(alias.name == "annotations" for statement in futures for alias in statement.names)
